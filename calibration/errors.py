"""The error that calibration raises. Importing it does not load OpenCV."""

from dicecam.errors import DicecamError


class CalibrationError(DicecamError):
    """Something could not be learned, stored or used. The message names the cause and the cure."""
