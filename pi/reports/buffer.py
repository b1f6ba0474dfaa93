"""Keeps the last seconds of movement as keyframes and thumbnails, at almost no cost to the live path."""

import math
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2

from pi.reports.file import StoredFrame
from vision.reading import Image
from vision.tracking import tuning
from vision.tracking.observation import Observation

STORED_BYTES = 8_000_000  # This keeps a report under 10 MB.
WAITING_BYTES = 12_500_000  # Keyframes that wait to be compressed may take this much: three at 1536x864.
WAITING_FRAMES = 90  # Each thumbnail takes 83 kB.
BATCH_FRAMES = 30
READING_S = 0.4  # Compression waits this long after dice rest, to leave the CPU to the reader.
ONE_REST_S = 0.25  # Dice that rest within this time share a keyframe.
KEYFRAME_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 90]
# The tracker tells skin from shadow by small steps of hue, so colour is kept at full resolution.
THUMBNAIL_JPEG = [
    *(cv2.IMWRITE_JPEG_QUALITY, 93),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
]


@dataclass(eq=False)
class _Waiting:
    time_s: float
    thumbnail: Image
    first: bool
    after_stall: bool
    keyframe: Image | None = None


class FrameBuffer:
    """`add` belongs to the thread that observes, and only passes references on. A worker compresses."""

    def __init__(self) -> None:
        self.now_s = -math.inf
        self._worker = ThreadPoolExecutor(1, "reports")
        self._waiting: deque[_Waiting] = deque(maxlen=WAITING_FRAMES)
        self._keyframes: list[_Waiting] = []  # These are the keyframes among the frames that wait.
        self._idle: _Waiting | None = None  # This is the newest frame, while nothing moves.
        self._active_s = self._rest_s = self._keyframe_s = self._group_s = -math.inf
        self._stored: deque[StoredFrame] = deque()
        self._stored_bytes = 0

    def add(self, seen: Observation, image: Image, thumbnail: Image, live: bool) -> None:
        now_s = self.now_s = seen.time_s
        frame = _Waiting(now_s, thumbnail, now_s == seen.began_s, seen.after_gap)
        if frame.first:
            self._idle, self._group_s = None, -math.inf
        if seen.regions or seen.changed is not None or seen.warp is not None or seen.after_gap:
            self._active_s = now_s
        if seen.regions:
            self._rest_s = now_s
            self._make_keyframe(frame, image)
        if now_s - self._active_s <= tuning.CALM_S:
            if self._idle:
                self._waiting.append(self._idle)
            self._idle = None
            self._waiting.append(frame)
        elif self._keyframe_s < self._active_s - ONE_REST_S:  # Keep the tray as a hand has left it.
            self._make_keyframe(frame, image)
            self._waiting.append(frame)
        else:
            self._idle = frame
        due = self._keyframes or len(self._waiting) >= BATCH_FRAMES or (self._idle and self._waiting)
        if due and now_s - self._rest_s >= READING_S:
            self._keyframes = []
            work = self._worker.submit(self._compress, now_s)
            if not live:  # A file is played faster than real time, and would overrun the worker.
                work.result()

    def frames(self) -> list[StoredFrame]:
        """All that is kept, oldest first. From any thread."""

        def collect() -> list[StoredFrame]:
            self._compress(self.now_s)
            return list(self._stored)

        return self._worker.submit(collect).result()

    def forget(self) -> None:
        """Drop all that has been seen so far. From any thread."""
        self._worker.submit(self._compress, self.now_s)
        self._worker.submit(self._clear)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _make_keyframe(self, frame: _Waiting, image: Image) -> None:
        if self._keyframes and frame.time_s - self._group_s < ONE_REST_S and not self._keyframes[-1].first:
            self._keyframes.pop().keyframe = None
        else:
            self._group_s = frame.time_s
        while self._keyframes and (len(self._keyframes) + 1) * image.nbytes > WAITING_BYTES:
            self._keyframes.pop(0).keyframe = None
        frame.keyframe, self._keyframe_s = image, frame.time_s
        self._keyframes.append(frame)

    def _clear(self) -> None:
        self._stored.clear()
        self._stored_bytes = 0

    def _compress(self, until_s: float) -> None:
        while self._waiting and (self._waiting[0].time_s <= until_s or self._waiting[0].time_s > self.now_s):
            frame = self._waiting.popleft()
            if frame.first:
                self._clear()
            keyframe, frame.keyframe = frame.keyframe, None
            picture, options = (
                (frame.thumbnail, THUMBNAIL_JPEG) if keyframe is None else (keyframe, KEYFRAME_JPEG)
            )
            jpeg = cv2.imencode(".jpg", picture, options)[1].tobytes()
            self._stored.append(StoredFrame(frame.time_s, jpeg, keyframe is not None, frame.after_stall))
            self._stored_bytes += len(jpeg)
            while self._stored_bytes > STORED_BYTES:
                self._stored_bytes -= len(self._stored.popleft().jpeg)
