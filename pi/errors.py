"""The errors that the application raises. Each message names the cause and the cure."""

# A plain DicecamError means that an input or a device failed: exit status 1.
from dicecam.errors import DicecamError as DicecamError


class WrongCallError(DicecamError):
    """The command line or a setting asks for something that can't be: exit status 2."""


class RefusedError(DicecamError):
    """A command is not allowed now. Nothing has changed, and play goes on."""


class StaleError(RefusedError):
    """A command was meant for a game that has since moved on."""
