"""A live camera that outlasts being missing, stalled or unplugged."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace

from hardware.closing import driver_hangs
from hardware.errors import HardwareError
from hardware.frames import CameraState, Frame, FrameSource

FIRST_WAIT_S = 0.5
LONGEST_WAIT_S = 8.0
HANGS = "The camera's driver hangs. If the camera is not back in two minutes, switch off and on again."


class ReopeningCamera(FrameSource):
    """Opens the camera again after each failure, waiting twice as long each time.

    `on_fault` gets the message when the camera fails in a new way, and None when frames are back.
    """

    live = True

    def __init__(self, opener: Callable[[], FrameSource], on_fault: Callable[[str | None], None]) -> None:
        self._opener = opener
        self._on_fault = on_fault
        self._camera: FrameSource | None = None
        self._idle = False
        self._state = CameraState()
        self._swapping = threading.Lock()
        self._ended = threading.Event()
        self._outdated = False

    def frames(self) -> Iterator[Frame]:
        index, wait_s = 0, FIRST_WAIT_S
        while not self._ended.is_set():
            try:
                for frame in self._open().frames():
                    if self._ended.is_set():
                        return
                    self._report(None)
                    yield replace(frame, index=index)
                    index, wait_s = index + 1, FIRST_WAIT_S
                    if self._outdated:
                        break
                else:
                    self._report("The camera stopped sending pictures. Check its cable.")
            except HardwareError as error:
                # While a driver hangs, its own error says only that the camera is busy.
                self._report(HANGS if driver_hangs() else str(error))
            except Exception as error:  # Whatever a driver throws, the game must go on.
                self._report(f"The camera failed ({error!r}). Check its cable, and run the checks.")
            finally:
                self._close_camera()
            self._ended.wait(wait_s)
            wait_s = min(2 * wait_s, LONGEST_WAIT_S)

    def interrupt(self) -> None:
        self._ended.set()

    def reopen(self) -> None:
        """Open the camera afresh, because the opener's options have changed. It is no fault."""
        self._outdated = True

    def set_idle(self, idle: bool) -> None:
        with self._swapping:
            self._idle = idle
            if self._camera:
                self._camera.set_idle(idle)

    def lock(self, state: CameraState) -> None:
        with self._swapping:
            self._state = state
            if self._camera:
                self._camera.lock(state)

    def close(self) -> None:
        self.interrupt()
        self._close_camera()

    def _open(self) -> FrameSource:
        self._outdated = False
        camera = self._opener()
        with self._swapping:
            self._camera, self.name = camera, camera.name
            camera.set_idle(self._idle)
            camera.skip_unless(lambda time_s: self._is_wanted(time_s))
            camera.lock(self._state)
        return camera

    def _close_camera(self) -> None:
        with self._swapping:
            camera, self._camera = self._camera, None
        if camera:
            camera.close()

    def _report(self, fault: str | None) -> None:
        if fault != self.fault and not self._ended.is_set():
            self.fault = fault
            self._on_fault(fault)
