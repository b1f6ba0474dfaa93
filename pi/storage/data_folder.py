"""The data folder: one game at a time uses it, and two users may share it."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pi.storage.errors import StorageError

LOCK_FILE = "games.lock"


class FolderLock:
    """The operating system's lock on a file in the folder, which dies with the process."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / LOCK_FILE
        self._lock = FileLock(self._path, thread_local=False, blocking=False)
        self._held: os.stat_result | None = None

    def acquire(self) -> None:
        """Make the folder if need be, and hold it. Raises OSError if it can't be made."""
        self._folder.mkdir(parents=True, exist_ok=True)
        if self._held and self._path.exists() and os.path.samestat(self._held, self._path.stat()):
            return
        self.release()
        try:
            self._lock.acquire()
        except Timeout:
            raise StorageError(
                f"Another dicecam is already playing on {self._folder}. Stop it (on a Pi: sudo systemctl "
                "stop dicecam), or give this one another folder with --data."
            ) from None
        except OSError:
            # A full, read-only or network disk can't be locked. SQLite's own locks still keep the file sound.
            return
        self._held = self._path.stat()
        share_with_group(self._path)

    def release(self) -> None:
        self._lock.release()
        self._held = None


def check_folder(folder: Path) -> None:
    """Refuse a path that is a file. Unlike a full disk, that will not get better while the game goes on."""
    try:
        found = next((path for path in (folder, *folder.parents) if path.exists()), None)
    except PermissionError:
        return
    if found and not found.is_dir():
        raise StorageError(f"{found} is a file, so it can't hold games. Give --data a folder.")


def share_with_group(path: Path) -> None:
    """Where the service and a login user share the folder, let each write to what the other has made."""
    with suppress(OSError):  # A memory stick has no permissions.
        if path.parent.stat().st_mode & stat.S_IWGRP:
            path.chmod(path.stat().st_mode | stat.S_IRGRP | stat.S_IWGRP)
