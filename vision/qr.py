"""Reads the QR codes that a phone shows to the camera."""

import cv2
import numpy as np

from vision.reading import Image

# OpenCV misses codes whose squares are only a few pixels wide, so a smaller picture is enlarged to this.
LEAST_SIDE_PX = 1280
CLOSE_UP_PX = 480
# A screen is far brighter than the tray that the camera is exposed for, so its white eats into its black.
# In the close-up of a code that could not be read, the black is thickened by each of these in turn.
THICKENINGS_PX = (0, 2, 4)


def read_codes(image: Image) -> set[str]:
    """Return the text of each code in a BGR picture."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    if max(grey.shape) < LEAST_SIDE_PX:
        grey = _resized(grey, LEAST_SIDE_PX)
    return {text or _read_close_up(grey, corners) for text, corners in _find(grey)} - {""}


def _find(grey: Image) -> list[tuple[str, Image]]:
    """Return each code's text, which is empty if it could not be read, and its four corners."""
    try:
        found, texts, corners, _ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(grey)
    except (cv2.error, UnicodeDecodeError):  # OpenCV raises for some damaged codes, and for binary ones.
        return []
    return list(zip(texts, corners, strict=True)) if found else []


def _read_close_up(grey: Image, corners: Image) -> str:
    left, top, width, height = cv2.boundingRect(corners)
    side = round(1.4 * max(width, height))
    close_up = _resized(
        cv2.getRectSubPix(grey, (side, side), (left + width / 2, top + height / 2)), CLOSE_UP_PX
    )
    for thickening in THICKENINGS_PX:
        for text, _ in _find(cv2.erode(close_up, np.ones((thickening + 1, thickening + 1), np.uint8))):
            if text:
                return text
    return ""


def _resized(grey: Image, side_px: int) -> Image:
    scale = side_px / max(grey.shape)
    return cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
