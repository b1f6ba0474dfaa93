"""The scoreboard's own small files in the data folder."""

import logging
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from dicecam.atomic import replacing

CODE_FILE = "pairing-code"
DEVICES_FILE = "paired-devices.json"

log = logging.getLogger(__name__)


def write_private(path: Path, text: str) -> bool:
    """Replace a file whole, for its owner and group alone. A full disk is no reason to stop the game."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, mode=0o640) as draft:
            draft.write_text(text)
    except OSError as error:
        log.warning("Can't save %s: %s.", path, error.strerror)
        return False
    return True


def publish_code(folder: Path, code: str) -> BaseFileLock | None:
    """Write the pairing code, which counts only while the returned lock is held.

    A crash or a read-only disk leaves the file behind, but never its lock.
    """
    if not write_private(folder / CODE_FILE, code + "\n"):
        return None
    lock = _code_lock(folder)
    with suppress(OSError):  # A network disk that can't lock is no reason to stop the game.
        lock.acquire(timeout=1)  # `live_code` takes it for a moment.
    return lock


def live_code(folder: Path) -> str | None:
    """The code that a running scoreboard would accept."""
    try:
        code = (folder / CODE_FILE).read_text(errors="replace").strip()
    except FileNotFoundError:
        return None
    try:
        with _code_lock(folder).acquire(blocking=False):
            return None
    except Timeout:
        return code
    except OSError:  # On a read-only disk, the code was not written by this run.
        return None


def _code_lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / f"{CODE_FILE}.lock", mode=0o660, thread_local=False)
