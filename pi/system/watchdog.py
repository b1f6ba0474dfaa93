"""Tells systemd that the service is ready, and that its loop is still turning."""

import contextlib
import socket
from collections.abc import Mapping

# A missing camera is tried again every few seconds. With neither a frame nor a try for this long, the driver
# hangs. Only a restart frees the camera, so the pings stop.
CAMERA_HUNG_S = 60.0


class Watchdog:
    """Speaks the sd_notify protocol. Outside systemd it does nothing."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        timeout_us = environment.get("WATCHDOG_USEC", "")
        self._interval_s = int(timeout_us) / 1e6 / 4 if timeout_us.isdecimal() else None
        self._next_ping_s = 0.0
        self._camera_s: float | None = None

    def ready(self) -> None:
        self._send(b"READY=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def camera_answered(self, now_s: float) -> None:
        """A frame came, or a camera that did close is being opened again. From any thread."""
        self._camera_s = now_s

    def loop_turned(self, now_s: float) -> None:
        if self._camera_s is not None and now_s - self._camera_s > CAMERA_HUNG_S:
            return
        if self._interval_s is not None and now_s >= self._next_ping_s:
            self._next_ping_s = now_s + self._interval_s
            self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if not self._address:
            return
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message, self._address)
