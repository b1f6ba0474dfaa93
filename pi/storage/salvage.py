"""Finds damage in a database, and copies the games that it has spared into a new one."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pi.storage import game_rows, players
from pi.storage.connections import DISK_ERRORS, beside, is_damage
from pi.storage.errors import DamagedError, UnplayableError
from pi.storage.schema import APPLICATION_ID, MIGRATIONS, check_version, migrate
from scoring.message import joined, msg, plural

Row = tuple[Any, ...]

_EVERY_TABLE = "SELECT uid, move, seats.name, colour FROM games, moves, seats, players LIMIT 0"
_ID_LISTS = (
    "SELECT id FROM games NOT INDEXED ORDER BY id",
    "SELECT id FROM games ORDER BY uid",
    "SELECT DISTINCT game_id FROM seats ORDER BY game_id",
)
_GAME_TABLES = {"games": "id", "seats": "game_id", "moves": "game_id"}
_WHOLE_GAMES = """
    SELECT id FROM games
    WHERE (SELECT count(*) = max(seat) + 1 FROM seats WHERE game_id = id)
    AND (
        SELECT count(*) = coalesce(max(number), 0) AND length BETWEEN 0 AND count(*)
        FROM moves WHERE game_id = id
    )
"""
# A larger id can only come from damage, so the ids below it are not searched.
_MAX_ID = 200_000

# From https://www.sqlite.org/fileformat.html.
_PAGE_BYTES = 4096
_JOURNAL_MODE, _PAGE_COUNT = slice(18, 20), slice(28, 32)
_ROWID_LEAF, _KEYED_LEAF = 0x0D, 0x0A  # The first byte of a page tells its kind.
_ROOT_PAGES = 5  # The first page is followed by one for each table and index.


@dataclass(frozen=True)
class Salvage:
    saved: int
    lost: int  # At least so many were lost, as a game may have left no trace.

    def describe(self) -> str:
        if not self.saved:
            return msg("No game could be read.")
        saved = plural("Recovered {n} game", "Recovered {n} games", self.saved)
        if not self.lost:
            return joined([saved, "."], "")
        return plural(
            "{saved}, but {n} could not be read.",
            "{saved}, but {n} could not be read.",
            self.lost,
            saved=saved,
        )


def is_sound(db: sqlite3.Connection) -> bool:
    """Reads every page."""
    with _skipping_damage():
        db.execute(_EVERY_TABLE)
        return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    return False


def has_view(db: sqlite3.Connection) -> bool:
    """dicecam creates no SQL views, and one in a foreign file could make a query run for ever."""
    return db.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone() is not None


def copy_readable(damaged: Path, target: Path) -> Salvage:
    """Write a sound database with each game whose rows are all there. `damaged` and its log are only read.

    Only games next to the damage are replayed: all of them would take minutes on a Pi.
    """
    scratch = beside(target, ".scratch")
    _remove(target)
    try:
        with closing(_open_copy(damaged, scratch)) as source, closing(sqlite3.connect(target)) as db:
            _create(db, check_version(source, damaged))
            with db:
                seen, doubtful = _copy_rows(source, db, scratch)
            migrate(db, target)
            db.execute("PRAGMA foreign_keys = ON")
            with db:
                _drop_broken_games(db, seen, doubtful)
                names = db.execute(
                    "SELECT DISTINCT name FROM seats WHERE player NOT IN (SELECT key FROM players)"
                )
                players.assign_colours(db, [name for (name,) in names if isinstance(name, str)])
            kept, with_moves = db.execute("SELECT count(*), total(length > 0) FROM games").fetchone()
        return Salvage(int(with_moves), len(seen) - kept)
    except BaseException:
        _remove(target)
        raise
    finally:
        _remove(scratch)


def _open_copy(damaged: Path, scratch: Path) -> sqlite3.Connection:
    def connect(first_page: bytes = b"") -> sqlite3.Connection:
        _remove(scratch)
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(beside(damaged, suffix), beside(scratch, suffix))
        scratch.touch()
        with scratch.open("r+b") as file:
            file.write(first_page)
        db = sqlite3.connect(scratch)
        try:
            # Without this, SQLite refuses the whole of a file that is cut short.
            db.execute("PRAGMA writable_schema = ON")
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA cell_size_check = ON")
            check_version(db, damaged)
            if has_view(db):
                raise DamagedError("It holds a view.")
            db.execute(_EVERY_TABLE)
        except BaseException:
            db.close()
            raise
        return db

    # The first page only says where the tables begin, which is the same in every dicecam database.
    for first_page in (b"", _blank_first_page()):
        with _skipping_damage():
            return connect(first_page)
    blank = sqlite3.connect(":memory:")
    _create(blank, 1)
    return blank


def _create(db: sqlite3.Connection, version: int) -> None:
    with db:
        db.execute("BEGIN")
        for statements in MIGRATIONS[:version]:
            for statement in statements:
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {version}")


def _blank_first_page() -> bytes:
    with closing(sqlite3.connect(":memory:")) as db:
        _create(db, 1)
        page = bytearray(db.serialize()[:_PAGE_BYTES])
    page[_JOURNAL_MODE] = b"\1\1"
    page[_PAGE_COUNT] = bytes(4)  # SQLite then goes by the size of the file.
    return bytes(page)


def _copy_rows(source: sqlite3.Connection, db: sqlite3.Connection, file: Path) -> tuple[set[int], set[int]]:
    """Copy every row that can be read. Return the ids of all games seen, and of any that may lack a seat."""
    seen = {
        game_id
        for query in _ID_LISTS
        for direction in ("ASC", "DESC")
        for (game_id,) in _until_damage(source, f"{query} {direction}")
        if isinstance(game_id, int) and abs(game_id) < _MAX_ID
    }
    # A scan stops at the first damaged page and a lookup by key does not, so every id in the range is tried.
    for game_id in range(min(seen, default=0) - 1, max(seen, default=0) + 2):
        for table, key in _GAME_TABLES.items():
            _insert(db, table, _until_damage(source, f"SELECT * FROM {table} WHERE {key} = ?", game_id))
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if table not in _GAME_TABLES:
            _insert(db, table, _until_damage(source, f"SELECT * FROM {table}"))
    doubtful = _copy_leaves(db, file, _whole_games(db))
    return seen | {game_id for (game_id,) in db.execute("SELECT id FROM games")}, doubtful


def _copy_leaves(db: sqlite3.Connection, file: Path, whole: set[int]) -> set[int]:
    """Copy the rows that no lookup reaches, because a page that leads to them is lost.

    SQLite reads each leaf page in turn as the whole of a table, in an otherwise blank database. A page does
    not say which table it is of, but moves have fewer columns than seats. Returns the games whose seats may
    go on beyond their page.
    """
    first_page, doubtful = _blank_first_page(), set()
    with file.open("rb") as pages, closing(sqlite3.connect(":memory:")) as one_page:
        while page := pages.read(_PAGE_BYTES):
            if page[0] not in (_ROWID_LEAF, _KEYED_LEAF):
                continue
            one_page.deserialize(first_page + page.ljust(_PAGE_BYTES, b"\0") * _ROOT_PAGES)
            if page[0] == _ROWID_LEAF:
                _insert(db, "games", _until_damage(one_page, "SELECT * FROM games NOT INDEXED"))
                continue
            rows = _until_damage(one_page, "SELECT * FROM seats")
            wanted = [row for row in rows if row[0] not in whole and type(row[0]) is type(row[1]) is int]
            _insert(db, "moves", [row[:4] for row in wanted if row[4] is None])
            if seats := [row for row in wanted if row[4] is not None]:
                _insert(db, "seats", seats)
                doubtful.add(seats[-1][0])
    return doubtful


def _whole_games(db: sqlite3.Connection) -> set[int]:
    return {game_id for (game_id,) in db.execute(_WHOLE_GAMES)}


def _drop_broken_games(db: sqlite3.Connection, seen: set[int], doubtful: set[int]) -> None:
    whole = _whole_games(db)
    # At the edge of the damage a game can look whole, and yet lack its last seat or half a row.
    doubtful = doubtful | {game_id + step for game_id in seen - whole for step in (-1, 1)}
    whole -= {game_id for game_id in doubtful & whole if not _replays_to_its_scores(db, game_id)}
    db.executemany("DELETE FROM games WHERE id = ?", [(game_id,) for game_id in seen - whole])
    for table in {row[0] for row in db.execute("PRAGMA foreign_key_check")}:
        db.execute(f"DELETE FROM {table} WHERE game_id NOT IN (SELECT id FROM games)")


def _replays_to_its_scores(db: sqlite3.Connection, game_id: int) -> bool:
    with suppress(UnplayableError), _skipping_damage():
        record = game_rows.read(db, game_id)
        stored = db.execute("SELECT score FROM seats WHERE game_id = ? ORDER BY seat", (game_id,))
        if tuple(score for (score,) in stored) == record.game.state.scores:
            game_rows.write(db, record)
            return True
    return False


def _insert(db: sqlite3.Connection, table: str, rows: Iterable[Row]) -> None:
    if found := list(rows):
        with _skipping_damage():
            db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(found[0]))})", found)


def _until_damage(db: sqlite3.Connection, query: str, *values: object) -> Iterator[Row]:
    with _skipping_damage():
        yield from db.execute(query, values)


@contextmanager
def _skipping_damage() -> Iterator[None]:
    try:
        yield
    except DISK_ERRORS as error:
        if not is_damage(error):
            raise


def _remove(database: Path) -> None:
    for suffix in ("", "-journal", "-wal", "-shm"):
        beside(database, suffix).unlink(missing_ok=True)
