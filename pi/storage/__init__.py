"""What dicecam keeps: the journal of games, the players, and the pictures of rolls."""

from pi.storage.backup import MAX_BACKUP_BYTES
from pi.storage.errors import NotFoundError, StorageError
from pi.storage.history import History
from pi.storage.players import PALETTE
from pi.storage.store import Store

__all__ = ["MAX_BACKUP_BYTES", "PALETTE", "History", "NotFoundError", "StorageError", "Store"]
