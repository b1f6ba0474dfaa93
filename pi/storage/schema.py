"""The tables of the database, and the steps that bring an older one up to date."""

import sqlite3

from pi.storage.errors import DamagedError, NewerVersionError

APPLICATION_ID = int.from_bytes(b"dice")

# MIGRATIONS[n] takes version n to n + 1. Add to the end; never change one that has been released.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE games (
            id INTEGER PRIMARY KEY,     -- gives the order: a Pi's clock jumps
            uid TEXT NOT NULL UNIQUE,   -- stays the same through backup and restore
            started_at TEXT NOT NULL,
            game TEXT NOT NULL,
            rules TEXT NOT NULL,        -- JSON, as typed
            first TEXT NOT NULL,
            starter INTEGER NOT NULL,
            length INTEGER NOT NULL     -- the moves that stand; any later ones can be redone
        )""",
        """CREATE TABLE moves (
            game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            number INTEGER NOT NULL,
            move TEXT NOT NULL,         -- '3 4 6', 'stop' or 'pass'
            picture TEXT,
            PRIMARY KEY (game_id, number)
        ) WITHOUT ROWID""",
        """CREATE TABLE seats (
            game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            seat INTEGER NOT NULL,
            name TEXT NOT NULL,
            player TEXT,                -- a key of players; NULL once deleted
            score INTEGER NOT NULL,     -- from here on, worked out from the moves for quick lists
            won INTEGER NOT NULL,
            turns INTEGER NOT NULL,
            best_turn INTEGER NOT NULL,
            luck REAL NOT NULL,
            PRIMARY KEY (game_id, seat)
        ) WITHOUT ROWID""",
        """CREATE TABLE players (
            key TEXT PRIMARY KEY,       -- the name without regard to case
            name TEXT NOT NULL,
            colour TEXT NOT NULL
        ) WITHOUT ROWID""",
    ),
    (
        """CREATE TABLE corrections (
            game_id INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
            history TEXT NOT NULL       -- JSON, as corrections.py tells
        )""",
        """CREATE TABLE in_hand (       -- with no row, the game in hand has the highest id
            only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
            uid TEXT NOT NULL,
            left_uid TEXT               -- the game that Undo goes back to, until this one is played
        )""",
        # Format 1 let Undo go back from a rematch with no move to the win before it.
        """INSERT INTO in_hand
            SELECT 1, new.uid, old.uid FROM games AS new, games AS old
            WHERE new.id = (SELECT max(id) FROM games)
            AND old.id = (SELECT max(id) FROM games WHERE id < new.id)
            AND old.game = new.game
            AND NOT EXISTS (SELECT 1 FROM moves WHERE game_id = new.id)
            AND EXISTS (SELECT 1 FROM seats WHERE game_id = old.id AND won)
            AND (SELECT group_concat(name) FROM seats WHERE game_id = old.id)
                = (SELECT group_concat(name) FROM seats WHERE game_id = new.id)""",
    ),
)


def check_version(db: sqlite3.Connection, name: object) -> int:
    """Return the version of a database that we can use; 0 is a blank one. `name` is for messages."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise NewerVersionError(
            f"{name} was written by a newer dicecam (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}) and has not been touched. Upgrade dicecam."
        )
    kinds = {kind for (kind,) in db.execute("SELECT type FROM sqlite_master")}
    blank = version == 0 and not kinds
    ours = version > 0 and db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not (blank or ours):
        raise DamagedError(f"{name} is not a dicecam database.")
    return version


def is_current(version: int) -> bool:
    return version == len(MIGRATIONS)


def migrate(db: sqlite3.Connection, name: object) -> None:
    """Bring a database up to date, wholly or not at all."""
    version = check_version(db, name)
    if is_current(version):
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[version:]:
            for statement in statements:
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
