"""Frames from a video file, timed by the file's own frame times."""

import logging
import math
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2

from hardware.containers import is_cut_short
from hardware.errors import SourceError
from hardware.frames import Frame, FrameSource
from hardware.quiet import silence_opencv
from hardware.sources import PICTURE_SUFFIXES, USUAL_FPS

MAX_BAD_FRAMES = 300  # in a row; OpenCV reports a frame that won't decode just as it does the end
TEXT_AS_VIDEO = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg will play a text file, as a scrolling terminal

log = logging.getLogger(__name__)


class VideoFile(FrameSource):
    """Any film that OpenCV's FFmpeg decodes, turned the way a player shows it."""

    def __init__(self, path: Path) -> None:
        silence_opencv()
        self.name = str(path)
        self._cut_short = is_cut_short(path)
        self._warned = False
        self._wanted: Callable[[float], bool] = lambda time_s: True
        self._capture = cv2.VideoCapture(_safe_name(path), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if problem := self._problem_at_start(path):
            self.close()
            raise SourceError(f"{path} {problem}")

    def frames(self) -> Iterator[Frame]:
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / (fps if 0 < fps <= 1000 else USUAL_FPS)
        index, time_s, offset_s = 0, -math.inf, 0.0
        while True:
            stamp_s = max(0.0, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)  # negative is unknown
            if stamp_s + offset_s <= time_s:  # no times, or they start again as in joined films
                offset_s = time_s + step_s - stamp_s
            time_s = stamp_s + offset_s
            if self._wanted(time_s):  # turning a frame into BGR costs as much as decoding it
                ok, image = self._capture.retrieve()
                if ok:
                    yield Frame(index, time_s, image)
            index += 1
            if not self._grab():
                break
        if self._cut_short:
            raise SourceError(f"{self.name} is cut short after {index} frames. Copy or record it again.")

    def skip_unless(self, wanted: Callable[[float], bool]) -> None:
        self._wanted = wanted

    def close(self) -> None:
        self._capture.release()

    def _problem_at_start(self, path: Path) -> str | None:
        if self._capture.get(cv2.CAP_PROP_FOURCC) == TEXT_AS_VIDEO:
            return "is text, not a video. To play typed rolls, use --source keys."
        if not self._grab():
            if self._cut_short:
                return "is cut short. Copy or record it again."
            if self._capture.isOpened():
                return "is damaged, or in a coding that OpenCV lacks, such as AV1. Convert it to H.264."
            return "is not a video, or it is damaged. Copy or record it again."
        if path.suffix.lower() in PICTURE_SUFFIXES and self._capture.get(cv2.CAP_PROP_FRAME_COUNT) <= 1:
            return "is a photo, not a video. To read a photo, use dicecam read."
        return None

    def _grab(self) -> bool:
        """Move to the next frame that decodes, and return False at the end of the file."""
        for failures in range(MAX_BAD_FRAMES):
            if self._capture.grab():
                if failures and not self._warned and not self._cut_short:
                    self._warned = True
                    log.warning("%s is damaged: some frames are skipped. Copy it again.", self.name)
                return True
        return False


def _safe_name(path: Path) -> str:
    """An absolute path is never taken for an address, and OpenCV crashes on a name that is not UTF-8."""
    name = str(path.absolute())
    try:
        name.encode()
    except UnicodeEncodeError as error:
        raise SourceError(f"{name!r} has letters in an old encoding. Rename it.") from error
    return name
