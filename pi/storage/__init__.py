"""What dicecam keeps: the journal of games, the players, and the pictures of rolls.

The application uses `Store`, and `GameHistory` to read beside a running game. From the top down:

    store          the one object that a running game holds: the journal, the history and the pictures
    journal        saves the game in play after each move, and retries when the disk fails
    history        queries and exports of past games
    game_rows      turns a Game into SQL rows and back
    sqlite_file    transactions on games.db, and its repair
    pictures       which pictures of rolls are kept
    picture_files  their bytes, on disk or in memory
"""

from pi.storage.backup import MAX_BACKUP_BYTES
from pi.storage.errors import NotFoundError, StorageError
from pi.storage.history import GameHistory, LastSetup
from pi.storage.players import PALETTE
from pi.storage.store import Store

__all__ = [
    "MAX_BACKUP_BYTES",
    "PALETTE",
    "GameHistory",
    "LastSetup",
    "NotFoundError",
    "StorageError",
    "Store",
]
