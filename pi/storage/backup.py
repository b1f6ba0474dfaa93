"""Backups: one SQLite file with every game and player, and how one is merged back in."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from pi.storage import players, records
from pi.storage.connections import beside, is_damage, open_reader
from pi.storage.database import DISK_ERRORS, Database
from pi.storage.errors import DamagedError, NewerVersionError, StorageError, UnplayableError
from pi.storage.records import Record
from scoring import BadSetup, words
from scoring.players import check_name

MAX_BACKUP_BYTES = 256 * 2**20
_GAMES_AT_ONCE = 20  # a move waits for at most one such batch to be written


def write(db: sqlite3.Connection, path: Path) -> None:
    """Copy the database, its log included. `path` appears whole or not at all."""
    partial = beside(path, ".partial")
    try:
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, readable from any disk
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def restore(path: Path, database: Database, game_in_hand: Callable[[], str]) -> int:
    """Merge a backup in, and return how many games that added or changed. No game is ever removed.

    A partly damaged file gives up the games that still replay, and then raises StorageError for the rest.
    """
    restored = unreadable = 0
    with _opened(path) as (source, ids):
        with database.write() as db:
            _merge_players(source, db)
        for start in range(0, len(ids), _GAMES_AT_ONCE):
            batch = [_read(source, game_id) for game_id in ids[start : start + _GAMES_AT_ONCE]]
            unreadable += batch.count(None)
            with database.write() as db:
                restored += sum(_merge_game(db, one) for one in batch if one and one.uid != game_in_hand())
    if unreadable:
        raise StorageError(
            f"Restored {words.count(restored, 'game')}, but {unreadable} more can't be replayed. They are "
            "damaged, or of a game that was added elsewhere: add it here too, and restore again."
        )
    return restored


@contextmanager
def _opened(path: Path) -> Iterator[tuple[sqlite3.Connection, list[int]]]:
    """The backup, and the ids of its games, newest first."""
    cure = "Choose a file that dicecam's backup made."
    if not path.is_file() or path.stat().st_size == 0:
        raise StorageError(f"The backup is missing or empty. {cure}")
    if path.stat().st_size > MAX_BACKUP_BYTES:
        raise StorageError(f"The backup is larger than {MAX_BACKUP_BYTES // 2**20} MB. {cure}")
    with ExitStack() as stack:
        try:
            source = stack.enter_context(closing(open_reader(path)))
            ids = _game_ids(source)
        except NewerVersionError as error:
            raise NewerVersionError("The backup is from a newer dicecam. Upgrade dicecam first.") from error
        except DISK_ERRORS as error:
            if not is_damage(error):
                raise
            raise StorageError(f"That file is damaged, or is no dicecam backup. {cure}") from error
        yield source, ids


def _game_ids(source: sqlite3.Connection) -> list[int]:
    source.execute("PRAGMA trusted_schema = OFF")
    # A view in place of a table could compute for ever.
    if source.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone():
        raise DamagedError("It holds a view.")
    source.execute("SELECT uid, move, seats.name, colour FROM games, moves, seats, players LIMIT 0")
    return [
        game_id for (game_id,) in source.execute("SELECT id FROM games WHERE length > 0 ORDER BY id DESC")
    ]


def _read(source: sqlite3.Connection, game_id: int) -> Record | None:
    with suppress(UnplayableError, *DISK_ERRORS):
        return records.read(source, game_id)
    return None


def _merge_players(source: sqlite3.Connection, db: sqlite3.Connection) -> None:
    rows = []
    with suppress(*DISK_ERRORS):  # then only their colours are lost: the games name the players too
        rows = source.execute("SELECT name, colour FROM players").fetchall()
    for name, colour in rows:
        with suppress(BadSetup):
            if players.is_colour(colour):
                players.remember(db, {check_name(name): colour})


def _merge_game(db: sqlite3.Connection, record: Record) -> bool:
    """Add a game that is missing, or give one back the names that were deleted from it."""
    game_id = records.find(db, record.uid)
    if game_id is None:
        # Below every id in use, so the game in hand stays the latest.
        lowest = db.execute("SELECT min(id) FROM games").fetchone()[0] or 0
        records.write(db, record, new_id=lowest - 1)
        known = players.read_colours(db)
        unknown = [name for name in record.game.players if players.player_key(name) not in known]
        players.remember(db, players.colours_for(unknown, known))
        return True
    names = record.game.players
    seats = db.execute(
        "SELECT name, player FROM seats WHERE game_id = ? ORDER BY seat", (game_id,)
    ).fetchall()
    if len(seats) != len(names) or any(
        player and old != new for (old, player), new in zip(seats, names, strict=True)
    ):
        return False
    returning = [
        (name, key, game_id, seat)
        for seat, name in enumerate(names)
        if (key := players.player_key(name)) and not seats[seat][1]
    ]
    db.executemany("UPDATE seats SET name = ?, player = ? WHERE game_id = ? AND seat = ?", returning)
    return bool(returning)
