"""Opens SQLite connections, and says in plain words why one failed."""

import errno
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from pi.storage.data_folder import share_with_group
from pi.storage.errors import DamagedError
from pi.storage.schema import check_version, is_current, migrate
from scoring.message import msg

BUSY_TIMEOUT_S = 1.0
DISK_ERRORS = (sqlite3.Error, OSError, UnicodeDecodeError, DamagedError)

# Our writes break a UNIQUE constraint only when an index no longer matches its table.
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT}
_FULL = "the disk is full. Free some space"
_READ_ONLY = "the disk or folder is read-only. Make it writable"
_SQLITE_CAUSES = {
    sqlite3.SQLITE_CONSTRAINT: "one of its values can't be stored. Undo the last move",
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: msg("the disk is read-only or full, or the folder is not yours. Check it"),
    sqlite3.SQLITE_IOERR: msg("the disk is full or failing. Free some space, or check the card"),
    sqlite3.SQLITE_BUSY: "another program has locked the database. Close that program",
}
_OS_CAUSES = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EROFS: _READ_ONLY, errno.EACCES: _READ_ONLY}


def open_writer(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch()
        share_with_group(path)  # SQLite gives the log the same mode.
    db = _connect(path.absolute().as_uri())
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")  # A commit survives a pulled plug.
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA temp_store = MEMORY")
        migrate(db, path)
    except BaseException:
        db.close()
        raise
    return db


def open_reader(path: Path) -> sqlite3.Connection:
    """Read without changing or creating any file. A missing or older database reads as a current one."""
    log = beside(path, "-wal")
    has_log = log.exists() and log.stat().st_size > 0
    if not path.exists() or path.stat().st_size == 0:
        if has_log:
            raise DamagedError(f"{path} has lost its contents.")
        return open_memory()
    uri = path.absolute().as_uri()
    if not log.exists():
        # No one is writing. An ordinary reader would leave files behind that the service may not own.
        return _checked(_connect(f"{uri}?immutable=1"), path)
    try:
        return _checked(_connect(f"{uri}?mode=ro"), path)
    except sqlite3.OperationalError as error:
        if _code(error) == sqlite3.SQLITE_BUSY:
            raise
    # The log's index can't be made on a full or read-only disk. In exclusive mode it lives in memory.
    db = _connect(f"{uri}?mode=ro&vfs=unix-none")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return _checked(db, path)


def open_memory(copy_of: sqlite3.Connection | None = None) -> sqlite3.Connection:
    db = _connect("file::memory:")
    if copy_of is not None:
        copy_of.backup(db)
    migrate(db, "The copy")
    return db


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def is_damage(error: BaseException) -> bool:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CONSTRAINT_NOTNULL:
        return False  # The fault is in the value, such as a NaN, and not in the file.
    if isinstance(error, DamagedError | UnicodeDecodeError) or _code(error) in _DAMAGE:
        return True
    # A table or column that has gone, or text that is no longer UTF-8, comes with no code of its own.
    return isinstance(error, sqlite3.OperationalError) and _code(error) in {sqlite3.SQLITE_ERROR, None}


def explain(error: BaseException) -> str:
    """The cause and the cure, to follow a colon."""
    if is_damage(error):
        return msg("the file of games is damaged. Restart dicecam, which recovers the games that it can")
    if isinstance(error, OSError):
        return _OS_CAUSES.get(error.errno or 0, f"{error.strerror or error}. Check the disk")
    return _SQLITE_CAUSES.get(_code(error) or 0, str(error).rstrip("."))


def _code(error: BaseException) -> int | None:
    extended: int | None = getattr(error, "sqlite_errorcode", None)
    return None if extended is None else extended & 0xFF


def _connect(uri: str) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA foreign_keys = ON")
    # Bad UTF-8 is replaced, since one damaged byte would otherwise fail a query over every game.
    db.text_factory = partial(str, encoding="utf-8", errors="replace")
    return db


def _checked(db: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    try:
        version = check_version(db, path)
    except BaseException:
        db.close()
        raise
    if is_current(version):
        return db
    with closing(db):
        return open_memory(db)
