"""A USB camera, read by a thread that keeps only the newest frame, as the driver would queue old ones."""

import os
import sys
import threading
import time
from collections.abc import Iterator

import cv2

from hardware.closing import close_within
from hardware.errors import CameraError
from hardware.focus import FocusControl
from hardware.frames import CameraOptions, CameraState, Frame, FrameSource
from hardware.latest_value import LatestValue

USUAL_WIDTH_PX = 1280
MANUAL_EXPOSURE, AUTOMATIC_EXPOSURE = 1, 3  # These are V4L2's numbers.
EXPOSURE_UNIT_US = 100
ASK_FOCUS_S = 1.0  # The focus is asked for only this often, as that is a slow trip over USB.


class WebcamLens:
    """A webcam never says whether it is in focus, and some give their default in place of the position."""

    scan_s = 3.0
    scanning = False

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self.update()
        self.release()  # A program that was killed may have left it locked.

    def update(self) -> None:
        focus = self._capture.get(cv2.CAP_PROP_FOCUS)
        self.position = focus if focus >= 0 else None

    def scan(self) -> None:
        self.release()

    def hold(self, position: float) -> None:
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        self._capture.set(cv2.CAP_PROP_FOCUS, position)

    def release(self) -> None:
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)


class Webcam(FrameSource):
    """Camera number `number` of the operating system. After a CameraError, close it and open a new one."""

    live = True

    def __init__(self, number: int, options: CameraOptions) -> None:
        if "OPENCV_LOG_LEVEL" not in os.environ:  # OpenCV would print lines of its own ahead of our error.
            cv2.setLogLevel(0)
        self.name = f"webcam:{number}"
        self._options = options
        self._capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        if not self._capture.isOpened():
            raise CameraError(
                f"Can't open {self.name}. Plug it in, close any program that uses it, or try another number."
            )
        self._configure()
        self._lens = WebcamLens(self._capture)
        self._focus = None if self._lens.position is None else FocusControl(self._lens)
        self._idle = False
        self._wanted = self._locked = CameraState()
        self._latest: LatestValue[Frame] = LatestValue()
        self._thread = threading.Thread(target=self._run, name="webcam", daemon=True)
        self._thread.start()

    def frames(self) -> Iterator[Frame]:
        for index, frame in enumerate(self._latest.items(self._options.timeout_s)):
            yield Frame(index, frame.time_s, frame.image, camera=frame.camera)
        raise CameraError(f"{self.name} stopped sending pictures. Unplug it and plug it in again.")

    def set_idle(self, idle: bool) -> None:
        self._idle = idle

    def lock(self, state: CameraState) -> None:
        self._wanted = state
        if self._focus:
            self._focus.lock_wanted = state.lens_position is not None

    def close(self) -> None:
        self._latest.end()
        close_within(self._options.timeout_s, self._thread.join)

    def _configure(self) -> None:
        width = self._options.width or USUAL_WIDTH_PX
        # Uncompressed, USB 2 carries only about ten such frames a second.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, width * 9 // 16)
        self._capture.set(cv2.CAP_PROP_FPS, self._options.fps)

    def _run(self) -> None:
        try:
            self._read_frames()
        finally:
            self._latest.end()
            self._apply(CameraState())  # A webcam keeps its settings for the next program.
            self._lens.release()
            self._capture.release()

    def _read_frames(self) -> None:
        due_s = ask_s = 0.0
        while not self._latest.ended and self._capture.grab():
            now_s = time.monotonic()
            if (self._idle and now_s < due_s) or not self._is_wanted(now_s):
                continue  # Decoding is what costs, and changing the driver's rate would restart the stream.
            due_s = now_s + 0.9 / self._options.rate(idle=True)
            ok, image = self._capture.retrieve()
            if not ok:
                continue
            # Only the focus: on automatic, most drivers report an exposure that they are not using.
            frame = Frame(0, now_s, image, camera=CameraState(lens_position=self._lens.position))
            self._latest.put(frame)
            # The frame is on its way before anything slow is asked of the camera.
            self._apply(self._wanted)
            if self._focus:
                if now_s >= ask_s:
                    ask_s = now_s + ASK_FOCUS_S
                    self._lens.update()
                self._focus.see(frame)

    def _apply(self, state: CameraState) -> None:
        """Ask for each lock but the focus. A driver that lacks a control just refuses it."""
        if state == self._locked:
            return
        self._locked = state
        # A webcam has no colour gains to set, so any lock freezes its white balance.
        self._capture.set(cv2.CAP_PROP_AUTO_WB, int(state == CameraState()))
        exposure = AUTOMATIC_EXPOSURE if state.exposure_us is None else MANUAL_EXPOSURE
        self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, exposure)
        if state.exposure_us is not None:
            self._capture.set(cv2.CAP_PROP_EXPOSURE, round(state.exposure_us / EXPOSURE_UNIT_US))
