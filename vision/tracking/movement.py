"""Remembers when each pixel of the thumbnail last moved."""

import bisect
from collections import deque

import cv2
import numpy as np

from vision.reading import Image
from vision.tracking.blobs import Blob
from vision.tray.thumbnail import grown

OLDEST = 255  # A byte counts no further. That is over eight seconds of unbroken movement.


class MovementMap:
    """Each pixel holds its age, in frames with movement. Unlike a time, that never runs out of digits."""

    def __init__(self, shape: tuple[int, ...], time_s: float) -> None:
        self.moved_s = time_s  # When anything last moved.
        self.count = 0  # So many pixels moved in the latest frame.
        self.unread = np.zeros(shape, np.uint8)  # What has moved since it was last handed on to be read.
        self._long_ago_s = time_s - 1
        self._ages: Image = np.full(shape, OLDEST, np.uint8)
        self._times = deque[float](maxlen=OLDEST)  # The oldest comes first.

    def add(self, moved: Image, time_s: float) -> None:
        self.count = cv2.countNonZero(moved)
        if self.count:
            self._ages = cv2.subtract(cv2.add(self._ages, np.ones_like(moved)), moved)
            self._times.append(time_s)
            self.unread |= grown(moved, 1)
            self.moved_s = time_s

    def since(self, time_s: float) -> Image:
        """A mask of what has moved after that time."""
        frames = len(self._times) - bisect.bisect_right(self._times, time_s)
        return cv2.threshold(self._ages, frames - 1, 255, cv2.THRESH_BINARY_INV)[1]

    def rest_s(self, blob: Blob) -> float:
        """When any part of the blob last moved. Before the first frame, if that is not remembered."""
        age = int(cv2.minMaxLoc(self._ages[blob.window], blob.mask)[0])
        return self._times[-1 - age] if age < len(self._times) else self._long_ago_s
