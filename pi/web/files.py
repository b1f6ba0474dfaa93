"""The scoreboard's own small files in the data folder."""

import fcntl
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import TextIO

CODE_FILE = "pairing-code"
DEVICES_FILE = "paired-devices.json"

log = logging.getLogger(__name__)


def write_private(path: Path, text: str) -> bool:
    """Replace a file whole, for its owner and group alone. A full disk is no reason to stop the game."""
    draft = path.with_name(path.name + ".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o640), "w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        log.warning("Can't save %s: %s.", path, error.strerror)
        return False
    return True


def publish_code(folder: Path, code: str) -> TextIO | None:
    """Write the pairing code, which counts only while the returned file is open.

    A crash or a read-only disk leaves the file behind, but never its lock.
    """
    if not write_private(folder / CODE_FILE, code + "\n"):
        return None
    file = (folder / CODE_FILE).open()
    with suppress(OSError):  # a network disk that can't lock is no reason to stop the game
        fcntl.flock(file, fcntl.LOCK_EX)
    return file


def live_code(folder: Path) -> str | None:
    """The code that a running scoreboard would accept."""
    try:
        with (folder / CODE_FILE).open(errors="replace") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return file.read().strip()
    except FileNotFoundError:
        pass
    return None
