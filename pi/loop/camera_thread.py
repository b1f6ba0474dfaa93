"""Waits for a live camera in a thread of its own, so that buttons and phones never wait for a frame."""

import threading
from collections.abc import Callable

from hardware.frames import Frame, FrameSource
from pi.loop.tray import Tray

# Enough to ride out one reading. Past that the camera drops frames, and the loop never falls behind.
FRAMES_AHEAD = 3
CLOSING_PATIENCE_S = 10.0  # a camera driver can hang for good


class CameraThread:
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
        self._room = threading.Semaphore(FRAMES_AHEAD)
        self._closing = False
        self._thread = threading.Thread(target=self._read, name="camera", daemon=True)
        self._thread.start()

    def took_frame(self) -> None:
        self._room.release()

    def close(self) -> None:
        self._closing = True
        self._room.release()
        self._source.interrupt()
        self._thread.join(CLOSING_PATIENCE_S)

    def _read(self) -> None:
        try:
            with self._source:
                for frame in self._source.frames():
                    self._room.acquire()
                    if self._closing:
                        return
                    self._on_frame(frame)
        except Exception as error:
            self._on_end(error)
        else:
            self._on_end(None)
