"""Writes a backup: one sound SQLite file with every game and player."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from dicecam.atomic import replacing
from pi.storage import salvage

MAX_BACKUP_BYTES = 256 * 2**20


def write(db: sqlite3.Connection, path: Path) -> None:
    """Copy the database, its log included, but never its damage. `path` appears whole or not at all."""
    with replacing(path) as draft:
        with closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
            # With no log beside it, the copy is one file that any disk can read.
            copy.execute("PRAGMA journal_mode = DELETE")
            is_sound = salvage.is_sound(copy)
        if not is_sound:
            with TemporaryDirectory(dir=path.parent) as folder:
                sound = Path(folder, "salvaged.db")
                salvage.copy_readable(draft, sound)
                shutil.copyfile(sound, draft)
