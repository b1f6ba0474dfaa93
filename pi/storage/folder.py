"""The data folder: one game at a time uses it, and two users may share it."""

import fcntl
import os
import stat
from contextlib import suppress
from pathlib import Path

from pi.storage.errors import StorageError


class FolderLock:
    """Locks the folder itself: that works on a full or read-only disk, and dies with the process."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._handle: int | None = None

    def acquire(self) -> None:
        """Make the folder if need be, and hold it. Raises OSError if it can't be made or opened."""
        self._folder.mkdir(parents=True, exist_ok=True)
        if self._handle is not None and os.path.samestat(os.fstat(self._handle), self._folder.stat()):
            return
        self.release()
        self._handle = os.open(self._folder, os.O_RDONLY)
        try:
            fcntl.flock(self._handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.release()
            raise StorageError(
                f"Another dicecam is already playing on {self._folder}. Stop it (on a Pi: sudo systemctl "
                "stop dicecam), or give this one another folder with --data."
            ) from None
        except OSError:
            pass  # some network disks can't lock a folder; SQLite's own locks still keep the file sound

    def release(self) -> None:
        if self._handle is not None:
            os.close(self._handle)
            self._handle = None


def check_folder(folder: Path) -> None:
    """A file in the folder's place is a slip that waiting will not mend, unlike a full disk."""
    try:
        found = next((path for path in (folder, *folder.parents) if path.exists()), None)
    except PermissionError:
        return
    if found and not found.is_dir():
        raise StorageError(f"{found} is a file, so it can't hold games. Give --data a folder.")


def share_with_group(path: Path) -> None:
    """Where the service and a login user share the folder, let each write to what the other has made."""
    with suppress(OSError):  # a memory stick has no permissions
        if path.parent.stat().st_mode & stat.S_IWGRP:
            path.chmod(path.stat().st_mode | stat.S_IRGRP | stat.S_IWGRP)
