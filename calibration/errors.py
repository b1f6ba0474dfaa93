"""The error that calibration raises. Importing it does not load OpenCV."""


class CalibrationError(Exception):
    """Something could not be learned, stored or used. The message names the cause and the cure."""
