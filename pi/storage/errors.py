"""The errors of storage. Each message names the cause and the cure."""

from pi.errors import DicecamError


class StorageError(DicecamError):
    """The stored games can't be read or changed as asked."""


class NotFoundError(StorageError):
    """There is no such game or player."""


class NewerVersionError(StorageError):
    """A later dicecam wrote this database, so this one must not touch it."""


class DamagedError(StorageError):
    """The file is not a sound dicecam database."""


class BadBackupError(StorageError):
    """No game can be restored from this file."""


class UnplayableError(StorageError):
    """One stored game does not replay under the games that are installed."""
