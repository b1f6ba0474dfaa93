"""The camera and the panel of a running `serve`, for doctor, calibrate, record and rolls."""

import itertools
import json
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any

from hardware import packets
from hardware.errors import CameraError, ServiceError
from hardware.frames import CameraState, Frame, FrameSource
from hardware.panel import Channel, Panel
from hardware.service_socket import GONE, ServiceConnection, read_answer

NO_FRAMES_S = 15.0
_BROKEN = (OSError, ValueError, HTTPException, packets.CutShortError)


def borrow_camera(data: Path, *, pause_game: bool = False) -> FrameSource | None:
    """Return the camera of the `serve` that runs on the folder `data`, or None if none has one."""
    stream = _open_stream(data, "/local/camera?pause" if pause_game else "/local/camera")
    return BorrowedCamera(*stream) if stream else None


def borrow_panel(data: Path) -> Panel | None:
    """Return the buttons and LEDs of a running `serve`, whose game ignores them until this is closed."""
    stream = _open_stream(data, "/local/panel")
    return BorrowedPanel(*stream) if stream else None


class BorrowedCamera(FrameSource):
    """Its frames carry the presses of the service's buttons."""

    live = True

    def __init__(self, connection: ServiceConnection, stream: HTTPResponse) -> None:
        self.name = f"{json.loads(stream.headers['Camera-Name'])}, shared by dicecam serve"
        self._connection = connection
        self._stream = stream

    def frames(self) -> Iterator[Frame]:
        for index in itertools.count():
            try:
                frame = packets.unpack(self._next_header(), self._stream, index)
            except _BROKEN as error:
                raise ServiceError(GONE) from error
            yield frame

    def lock(self, state: CameraState) -> None:
        with suppress(ServiceError):  # If the service has gone, `frames` reports it.
            _put(self._connection.data, "/local/camera/lock", asdict(state))

    def close(self) -> None:
        self._connection.close()

    def _next_header(self) -> dict[str, Any]:
        deadline_s = time.monotonic() + NO_FRAMES_S
        while (header := packets.read_header(self._stream)) and "fault" in header:
            if header["fault"]:
                raise CameraError(str(header["fault"]))
            if time.monotonic() > deadline_s:
                raise CameraError("dicecam serve has no frames to share. Restart it with a live camera.")
        if header is None:
            raise ServiceError(GONE)
        return header


class BorrowedPanel(Panel):
    """Plays its patterns on the service's pins."""

    wired = True

    def __init__(self, connection: ServiceConnection, stream: HTTPResponse) -> None:
        self._connection = connection
        connection.sock.settimeout(None)  # A person may take any time over a button.
        super().__init__()
        self._receiver = threading.Thread(
            target=self._receive_edges, args=[stream], name="borrowed-panel", daemon=True
        )
        self._receiver.start()

    def close(self) -> None:
        super().close()
        if self._connection.sock:
            with suppress(OSError):
                self._connection.sock.shutdown(socket.SHUT_RDWR)  # This wakes the receiver.
        self._receiver.join()
        self._connection.close()

    def _write(self, channel: Channel, value: int) -> None:
        _put(self._connection.data, "/local/panel", {"channel": channel, "value": value})

    def _receive_edges(self, stream: HTTPResponse) -> None:
        with suppress(*_BROKEN):
            while fields := packets.read_header(stream):
                edge = packets.edge_from(fields)
                self.edge(edge.button, edge.down)


def _open_stream(data: Path, path: str) -> tuple[ServiceConnection, HTTPResponse] | None:
    """None if no service runs, or it has no such device to lend."""
    with ExitStack() as stack:
        connection = stack.enter_context(closing(ServiceConnection(data)))
        response = connection.call("GET", path)
        if response is None or response.status == HTTPStatus.NOT_FOUND:
            return None
        if response.status != HTTPStatus.OK:
            read_answer(response)  # This raises an error with the service's reason.
        stack.pop_all()
        return connection, response


def _put(data: Path, path: str, body: object) -> None:
    with closing(ServiceConnection(data)) as connection:
        if response := connection.call("PUT", path, body):
            read_answer(response)
