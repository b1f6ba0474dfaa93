"""The error that vision raises. Importing it does not load OpenCV."""


class VisionError(Exception):
    """A picture can't be used. The message names the cause and the cure."""
