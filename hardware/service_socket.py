"""HTTP to a running `serve`, over the Unix socket in its data folder. docs/api.md lists the routes."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse
from pathlib import Path

from hardware.errors import ServiceError

SOCKET_NAME = "serve.sock"
MAX_ADDRESS_BYTES = 100
TIMEOUT_S = 30.0
GONE = "dicecam serve stopped answering. Try again, or check it with: systemctl status dicecam"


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


class ServiceConnection(HTTPConnection):
    """To the `serve` that runs on the folder `data`."""

    def __init__(self, data: Path) -> None:
        super().__init__("localhost")
        self.data = data

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(TIMEOUT_S)
        with socket_address(self.data) as address:
            self.sock.connect(address)

    def call(self, method: str, path: str, body: object = None) -> HTTPResponse | None:
        """Return the answer with its body unread, or None if no `serve` runs there."""
        if not hasattr(socket, "AF_UNIX"):
            return None
        try:
            self.request(method, path, None if body is None else json.dumps(body))
            return self.getresponse()
        except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
            return None  # A socket that refuses was left behind by a power cut.
        except PermissionError as error:
            raise ServiceError(
                f"You may not use {self.data}. Run: sudo usermod -aG dicecam $USER, and log in again."
            ) from error
        except (OSError, HTTPException) as error:
            raise ServiceError(GONE) from error


def read_answer(response: HTTPResponse) -> bytes:
    """Return the whole body, or raise ServiceError in the service's own words."""
    try:
        body = response.read()
    except (OSError, HTTPException) as error:
        raise ServiceError(GONE) from error
    if response.status != 200:
        raise ServiceError(json.loads(body)["error"])
    return body
