"""Writes a backup: one sound SQLite file with every game and player."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from pi.storage import salvage
from pi.storage.connections import beside

MAX_BACKUP_BYTES = 256 * 2**20


def write(db: sqlite3.Connection, path: Path) -> None:
    """Copy the database, its log included, but never its damage. `path` appears whole or not at all."""
    partial, sound = beside(path, ".partial"), beside(path, ".salvaged")
    try:
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, readable from any disk
            is_sound = salvage.is_sound(copy)
        if not is_sound:
            salvage.copy_readable(partial, sound)
            sound.replace(partial)
        with partial.open("r+b") as file:  # Windows syncs only what is open for writing
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
