"""Frames from a video file, timed by the file's own frame times."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2

from hardware.errors import SourceError
from hardware.frames import Frame, FrameSource
from hardware.quiet import silence_opencv

USUAL_FPS = 30.0


class VideoFile(FrameSource):
    """Any film that FFmpeg decodes, turned the way a player shows it."""

    def __init__(self, path: Path) -> None:
        silence_opencv()
        self._path = path
        self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if not self._capture.grab():
            raise SourceError(f"{path} is not a video, or it is damaged. Copy or record it again.")

    def frames(self) -> Iterator[Frame]:
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / (fps if 0 < fps <= 1000 else USUAL_FPS)
        index, time_s = 0, -math.inf
        ok, image = self._capture.retrieve()
        while ok:
            stamp_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time_s = stamp_s if stamp_s > time_s else time_s + step_s
            yield Frame(index, time_s, image)
            index += 1
            ok, image = self._capture.read()

    def close(self) -> None:
        self._capture.release()
