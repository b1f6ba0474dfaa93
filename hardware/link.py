"""The Unix socket in the data folder through which `serve` lends its camera and its panel.

A borrower opens with a line of JSON that says what it wants, and `serve` answers with one. Then:

    camera   serve sends frames, or {"fault": ...} when it has none; the borrower may send {"lock": ...}
    panel    serve sends button edges; the borrower sends {"channel": ..., "value": ...}
"""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hardware import packets

SOCKET_NAME = "camera.sock"
VERSION = 1
MAX_ADDRESS_BYTES = 100


@contextmanager
def socket_address(data: Path) -> Iterator[str]:
    """A socket's path must be short, so a deep folder is reached through its file descriptor."""
    path = data / SOCKET_NAME
    if len(os.fsencode(path)) <= MAX_ADDRESS_BYTES:
        yield str(path)
        return
    folder = os.open(data, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{folder}/{SOCKET_NAME}"
    finally:
        os.close(folder)


class Link:
    """One end of a connection. One thread may send while another receives."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.stream = connection.makefile("rb")

    def send(self, **message: object) -> None:
        self.connection.sendall(packets.json_line(message))

    def receive(self) -> dict[str, Any]:
        """Return the next message. Raise OSError if the other end has gone or talks nonsense."""
        try:
            message = packets.read_header(self.stream)
        except (packets.CutShortError, ValueError) as error:
            raise ConnectionError("the link broke") from error
        if message is None:
            raise ConnectionError("the other end has gone")
        return message

    def close(self) -> None:
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)  # wakes a thread that is waiting to receive
        self.stream.close()
        self.connection.close()
