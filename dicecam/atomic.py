"""Atomic file replacement. Any of dicecam's packages may import this, so it imports none of them."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_SUFFIX = ".partial"


@contextmanager
def replacing(path: Path, *, mode: int = 0o666, sync: bool = True) -> Iterator[Path]:
    """Yield an empty draft beside `path`, which takes its place if the block ends without an error.

    The draft is created with `mode`, less the umask. Its name is unique, as two processes may save at once.
    Without `sync` the caller does not wait for the disk, and a power cut may leave the file empty.
    """
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}{DRAFT_SUFFIX}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        # The draft is held open for the sync, since the caller may make it read-only.
        with os.fdopen(descriptor, "wb") as held:
            yield draft
            if sync:
                os.fsync(held)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
