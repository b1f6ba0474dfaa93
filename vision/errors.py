"""The error that vision raises. Importing it does not load OpenCV."""

from dicecam.errors import DicecamError


class VisionError(DicecamError):
    """A picture can't be used. The message names the cause and the cure."""
