"""Disks that fail, made with the operating system's own limits."""

import os
import resource
from contextlib import contextmanager

NOBODY = 65534


@contextmanager
def full_disk():
    """No file can be written to. Print nothing inside: pytest keeps output in a file."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    """Nothing in `folder` can be opened for writing. Anyone must be able to reach the folder."""
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path in modes:
        path.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # root would ignore the permissions
    try:
        yield
    finally:
        os.seteuid(user)
        for path, mode in modes.items():
            if path.exists():
                path.chmod(mode)


def contents(folder):
    return {
        path.name: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".lock"
    }
