"""Tells systemd that the service is ready, and that its loop is still turning."""

import contextlib
import os
import socket
from collections.abc import Mapping


class Watchdog:
    """Speaks the sd_notify protocol. Outside systemd it does nothing."""

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        timeout_us = environment.get("WATCHDOG_USEC", "")
        self._interval_s = int(timeout_us) / 1e6 / 4 if timeout_us.isdecimal() else None
        self._next_ping_s = 0.0

    def ready(self) -> None:
        self._send(b"READY=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def alive(self, now_s: float) -> None:
        if self._interval_s is not None and now_s >= self._next_ping_s:
            self._next_ping_s = now_s + self._interval_s
            self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if not self._address:
            return
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message, self._address)
