"""Rebuilds whole frames from a report's keyframes and thumbnails."""

from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from hardware.frames import Frame, FrameSource
from pi.errors import DicecamError
from pi.reports.file import Report, StoredFrame
from vision.pictures import shrink, size_of
from vision.reading import Image

STILL_STEP_S = 0.1  # Nothing is stored while nothing moves, so the last frame is repeated this often.
SAME_LEVELS = 24  # A thumbnail's pixel that is this close to a keyframe's shows the same thing.


class ReportFilm(FrameSource):
    def __init__(self, report: Report) -> None:
        self._report = report

    def frames(self) -> Iterator[Frame]:
        for index, (time_s, image) in enumerate(self._pictures()):
            yield Frame(index, time_s, image)

    def _pictures(self) -> Iterator[tuple[float, Image]]:
        stored, before = self._report.frames, self._report.frames[0]
        for number, frame in enumerate(stored):
            later = stored[number + 1 :]
            if frame.whole:
                before, image = frame, _keyframe(frame.jpeg)
            else:
                after = next((each for each in later if each.whole), before)
                image = _rebuilt(frame, _keyframe(before.jpeg), _keyframe(after.jpeg))
            time_s, end_s = frame.time_s, later[0].time_s if later else self._report.until_s + STILL_STEP_S
            yield time_s, image
            while (time_s := time_s + STILL_STEP_S) < end_s - STILL_STEP_S / 2:
                if not (later and later[0].after_stall):
                    yield time_s, image


def _decoded(jpeg: bytes) -> Image:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if image is None:
        raise DicecamError("A frame of the report is damaged. Copy the report again.")
    return image


_keyframe = lru_cache(2)(_decoded)


def _rebuilt(frame: StoredFrame, before: Image, after: Image) -> Image:
    """Sharp wherever a keyframe shows the same, and with the very thumbnail that the tracker saw."""
    thumbnail = _decoded(frame.jpeg)
    image = cv2.resize(thumbnail, size_of(before), interpolation=cv2.INTER_LINEAR)

    def sampled(picture: Image) -> Image:
        return shrink(picture, size_of(thumbnail), cv2.INTER_NEAREST)

    for keyframe in before, after:
        same = (cv2.absdiff(sampled(keyframe), thumbnail).max(axis=2) < SAME_LEVELS).astype(np.uint8)
        if keyframe.shape == image.shape:
            cv2.copyTo(keyframe, _blocks(cv2.erode(same, np.ones((3, 3), np.uint8)), image), image)
    error = thumbnail.astype(np.int16) - sampled(image)
    return cv2.add(image, _blocks(error, image), dtype=cv2.CV_8U)


def _blocks(small: Image, like: Image) -> Image:
    """Each pixel spread over the block that it was sampled from. OpenCV's own enlarging is a pixel out."""
    for axis in 1, 0:
        edges = np.arange(small.shape[axis] + 1) * like.shape[axis] // small.shape[axis]
        small = small.repeat(np.diff(edges), axis)
    return small
