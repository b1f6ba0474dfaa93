"""The live camera of `serve`, which follows the settings and answers to systemd's watchdog."""

import time
from collections.abc import Callable

from hardware.closing import driver_hangs
from hardware.frames import FrameSource
from hardware.reopening import ReopeningCamera
from hardware.sources import open_source
from pi.settings import Settings
from pi.system.watchdog import Watchdog


class ServiceCamera(ReopeningCamera):
    """Nothing is opened until frames are asked for."""

    def __init__(
        self, settings: Settings, watchdog: Watchdog, on_fault: Callable[[str | None], None]
    ) -> None:
        super().__init__(self._open_device, on_fault)
        self._device, self._options, self._watchdog = settings.source, settings.camera, watchdog

    def configure(self, settings: Settings) -> None:
        if settings.camera != self._options:
            self._options = settings.camera
            self.reopen()

    def _open_device(self) -> FrameSource:
        # While the driver hangs the watchdog is left to run out, as only a restart frees the camera.
        if not driver_hangs():
            self._watchdog.camera_answered(time.monotonic())
        return open_source(self._device, self._options)
