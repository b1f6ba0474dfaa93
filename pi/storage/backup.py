"""Backups: one SQLite file with every game and player, and how one is merged back in."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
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
    """Merge a backup in, and return how many games that added or changed. No game is ever removed."""
    restored = unplayable = 0
    with _opened(path) as source:
        with database.write() as db:
            _merge_players(source, db)
        ids = [
            game_id for (game_id,) in source.execute("SELECT id FROM games WHERE length > 0 ORDER BY id DESC")
        ]
        for start in range(0, len(ids), _GAMES_AT_ONCE):
            batch = []
            for game_id in ids[start : start + _GAMES_AT_ONCE]:
                try:
                    batch.append(records.read(source, game_id))
                except UnplayableError:
                    unplayable += 1
            with database.write() as db:
                restored += sum(_merge_game(db, record) for record in batch if record.uid != game_in_hand())
    if unplayable:
        raise StorageError(
            f"Restored {words.count(restored, 'game')}, but {unplayable} more can't be replayed. If they are "
            "of a game that you added, add it here too and restore again."
        )
    return restored


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    cure = "Choose a file that dicecam's backup made."
    if not path.is_file() or path.stat().st_size == 0:
        raise StorageError(f"The backup is missing or empty. {cure}")
    if path.stat().st_size > MAX_BACKUP_BYTES:
        raise StorageError(f"The backup is larger than {MAX_BACKUP_BYTES // 2**20} MB. {cure}")
    try:
        source = _open_sound(path)
    except NewerVersionError as error:
        raise NewerVersionError("The backup was made by a newer dicecam. Upgrade dicecam first.") from error
    except DISK_ERRORS as error:
        if not is_damage(error):
            raise
        raise StorageError(f"That file is damaged, or is no dicecam backup. {cure}") from error
    with closing(source):
        yield source


def _open_sound(path: Path) -> sqlite3.Connection:
    source = open_reader(path)
    try:
        source.execute("PRAGMA trusted_schema = OFF")
        # A view in place of a table could compute for ever.
        has_views = source.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone()
        if has_views or source.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise DamagedError(f"{path} is damaged.")
        source.execute("SELECT uid, move, seats.name, colour FROM games, moves, seats, players LIMIT 0")
    except BaseException:
        source.close()
        raise
    return source


def _merge_players(source: sqlite3.Connection, db: sqlite3.Connection) -> None:
    for name, colour in source.execute("SELECT name, colour FROM players"):
        with suppress(BadSetup):
            players.remember(
                db, {check_name(name): colour if players.is_colour(colour) else players.PALETTE[0]}
            )


def _merge_game(db: sqlite3.Connection, record: Record) -> bool:
    """Add a game that is missing, or give one back the names that were deleted from it."""
    game_id = records.find(db, record.uid)
    if game_id is None:
        # Below every id in use, so the game in hand stays the latest.
        lowest = db.execute("SELECT min(id) FROM games").fetchone()[0] or 0
        records.write(db, record, new_id=lowest - 1)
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
