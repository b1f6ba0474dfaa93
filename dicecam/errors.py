"""The root of every error that dicecam raises. All its packages import this, so it imports nothing."""


class DicecamError(Exception):
    """Something could not be done. The message names the cause and the cure."""
