"""Keep the chatter of OpenCV and the C libraries under it off the user's screen."""

import os

import cv2


def silence_opencv() -> None:
    """Leave it to us to say what went wrong. A log level that the user has set is kept."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.setLogLevel(0)
