"""Takes every frame of a live camera in a thread of its own, so that watching never waits for the loop."""

import threading
from collections.abc import Callable

from hardware.frames import Frame, FrameSource
from pi.loop.tray import Tray

CLOSING_PATIENCE_S = 10.0  # A camera driver can hang for good.


class CameraThread:
    """The tray watches each frame here. The loop is offered the newest, once it has taken the last."""

    def __init__(
        self,
        source: FrameSource,
        tray: Tray,
        on_frame: Callable[[Frame], None],
        on_end: Callable[[Exception | None], None],
    ) -> None:
        self._source = source
        self._tray = tray
        self._on_frame = on_frame
        self._on_end = on_end
        self._room = threading.Semaphore()
        self._newest: Frame | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._read, name="camera", daemon=True)
        self._thread.start()

    def took_frame(self) -> None:
        self._room.release()

    def close(self) -> None:
        self._closing = True
        self._source.interrupt()
        self._thread.join(CLOSING_PATIENCE_S)

    def _offer(self) -> None:
        if self._newest and not self._closing and self._room.acquire(blocking=False):
            self._on_frame(self._newest)

    def _read(self) -> None:
        try:
            with self._source:
                self._source.skip_unless(self._tray.wants)
                for frame in self._source.frames():
                    if self._closing:
                        return
                    self._newest = frame
                    self._tray.watch(frame, self._offer)
        except Exception as error:
            self._on_end(error)
        else:
            self._on_end(None)
