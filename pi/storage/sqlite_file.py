"""The SQLite file of games: transactions from any thread, reopening after a failure, and repair."""

import itertools
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pi.storage import salvage
from pi.storage.connections import DISK_ERRORS as DISK_ERRORS
from pi.storage.connections import beside, explain, is_damage, open_memory, open_reader, open_writer
from pi.storage.data_folder import FolderLock, share_with_group
from pi.storage.errors import DamagedError, StorageError
from scoring.message import joined, msg

FILE_NAME = "games.db"
SET_ASIDE = "games.damaged-{}.db"


class SqliteFile:
    """The games of one data folder or, with no folder, of this run only."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder / FILE_NAME if folder else None
        self._folder_lock = FolderLock(folder) if folder else None
        self._mutex = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        self._file: os.stat_result | None = None
        self._repairing = False

    def claim(self) -> None:
        """Become the folder's only writer, or raise StorageError."""
        if self._folder_lock:
            self._folder_lock.acquire()

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A read transaction. On disk it has its own connection, so a slow reader never holds up a move."""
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
        # Failing at once keeps a move from waiting for the repair. The journal tries again later.
        if self._repairing:
            raise StorageError(
                msg("The stored games are being repaired. That takes a moment.", code="repairing")
            )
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

    def is_sound(self) -> bool:
        try:
            with self.read() as db:
                return salvage.is_sound(db)
        except DISK_ERRORS as error:
            if not is_damage(error):
                raise
            return False

    def repair(self) -> str:
        """Put what can still be read in the place of a damaged file, and say how that went."""
        assert self.path is not None
        sound = beside(self.path, ".salvaged")
        with self._mutex:
            self._repairing = True
            try:
                found = salvage.copy_readable(self.path, sound)
                share_with_group(sound)
                aside = self._set_aside()
                sound.replace(self.path)
            finally:
                self._repairing = False
        cure = msg("A backup may hold the rest.") if found.lost or not found.saved else ""
        kept = msg("The old file is set aside as {file}.", file=aside.name)
        report = joined([msg("The stored games were damaged."), found.describe(), cure, kept])
        keep_report(aside, report)
        return report

    def _set_aside(self) -> Path:
        """Give a damaged database and its log a name that nothing else has, and return it."""
        assert self.path is not None
        names = (self.path.with_name(SET_ASIDE.format(number)) for number in itertools.count(1))
        aside = next(name for name in names if not name.exists() and not beside(name, "-wal").exists())
        report_of(aside).unlink(missing_ok=True)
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
            open_reader(self.path).close()  # This refuses a newer or foreign file before anything is written.
            self._writer = open_writer(self.path)
            self._file = self.path.stat()
        return self._writer

    def _disconnect(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            with suppress(sqlite3.Error):
                writer.close()


def set_aside_files(folder: Path) -> list[Path]:
    """The damaged databases in a folder, oldest first."""
    return sorted(folder.glob(SET_ASIDE.format("*")), key=lambda path: (len(path.name), path.name))


def is_sound_copy(aside: Path) -> bool:
    """Earlier releases took a rulebook's slip for damage, and set sound files aside."""
    with suppress(*DISK_ERRORS, StorageError), closing(open_reader(aside)) as db:
        return aside.stat().st_size > 0 and salvage.is_sound(db)
    return False


def report_of(aside: Path) -> Path:
    """Says what came back from a damaged file. One that has no report is yet to be salvaged."""
    return aside.with_suffix(".txt")


def keep_report(aside: Path, report: str) -> None:
    # If the report can't be written, the file is salvaged once more, which does no harm.
    with suppress(OSError):
        report_of(aside).write_text(f"{report}\n", encoding="utf-8")


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turn trouble with the disk into a StorageError that begins with `failure`."""
    try:
        yield
    except DISK_ERRORS as error:
        kind = DamagedError if is_damage(error) else StorageError
        raise kind(msg("{failure}: {why}.", code="storage", failure=failure, why=explain(error))) from error
