"""One database file: transactions from any thread, reopening after a failure, setting aside."""

import itertools
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pi.storage.connections import beside, explain, open_memory, open_reader, open_writer
from pi.storage.errors import DamagedError, StorageError
from pi.storage.folder import FolderLock

FILE_NAME = "games.db"
DISK_ERRORS = (sqlite3.Error, OSError, UnicodeDecodeError, DamagedError)


class Database:
    """The games of one data folder or, with no folder, of this run only."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder / FILE_NAME if folder else None
        self._folder_lock = FolderLock(folder) if folder else None
        self._mutex = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        self._file: os.stat_result | None = None

    def claim(self) -> None:
        """Become the folder's only writer, or raise StorageError."""
        if self._folder_lock:
            self._folder_lock.acquire()

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A steady view. On disk it has a connection of its own, so a slow reader never holds up a move."""
        if self.path is None:
            with self._mutex:
                yield self._connection()
        else:
            with closing(open_reader(self.path)) as db:
                db.execute("BEGIN")
                yield db

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on disk when the block ends."""
        with self._mutex:
            try:
                with self._connection() as db:
                    db.execute("BEGIN IMMEDIATE")
                    yield db
            except DISK_ERRORS as error:
                # A connection that was opened read-only stays so after the disk is mended.
                if isinstance(error, sqlite3.OperationalError) and self.path:
                    self._disconnect()
                raise

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the file or its log."""
        with self._mutex:
            db = self._connection()
            db.execute("VACUUM")
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StorageError(
                    "The data is deleted, but an export is still reading it. Its last traces go from the "
                    "disk when dicecam next stops."
                )

    def set_aside(self) -> Path:
        """Give a damaged database and its log a name that nothing else has, and return it."""
        assert self.path is not None
        names = (self.path.with_name(f"games.damaged-{number}.db") for number in itertools.count(1))
        aside = next(name for name in names if not name.exists() and not beside(name, "-wal").exists())
        with self._mutex:
            # Renaming comes first: closing would otherwise write the log into the damaged file.
            for suffix in ("", "-wal", "-shm"):
                with suppress(FileNotFoundError):
                    beside(self.path, suffix).rename(beside(aside, suffix))
            self._disconnect()
        return aside

    def close(self) -> None:
        with self._mutex:
            self._disconnect()
            if self._folder_lock:
                self._folder_lock.release()

    def _connection(self) -> sqlite3.Connection:
        if self.path is None:
            self._writer = self._writer or open_memory()
            return self._writer
        # SQLite would go on writing to a file that someone has deleted.
        if self._writer and not (
            self._file and self.path.exists() and os.path.samestat(self._file, self.path.stat())
        ):
            self._disconnect()
            if not self.path.exists():
                for suffix in ("-wal", "-shm"):
                    beside(self.path, suffix).unlink(missing_ok=True)
        if self._writer is None:
            self.claim()
            open_reader(self.path).close()  # refuses a newer or foreign file before anything is written
            self._writer = open_writer(self.path)
            self._file = self.path.stat()
        return self._writer

    def _disconnect(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            with suppress(sqlite3.Error):
                writer.close()


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turn trouble with the disk into a StorageError that begins with `failure`."""
    try:
        yield
    except DISK_ERRORS as error:
        raise StorageError(f"{failure}: {explain(error)}.") from error
