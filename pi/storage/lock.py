"""Lets one game at a time use a data folder."""

import fcntl
import os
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
