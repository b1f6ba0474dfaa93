"""Borrow the camera or the panel from a running `serve`: the end inside doctor, calibrate and record."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hardware import packets
from hardware.errors import CameraError
from hardware.frames import CameraState, Frame, FrameSource
from hardware.link import VERSION, Link, socket_address
from hardware.panel import Channel, Panel

PATIENCE_S = 15.0
GONE = "dicecam serve stopped sharing its camera. Try again, or check it with: systemctl status dicecam"


def borrow_camera(data: Path, *, pause_game: bool = False) -> FrameSource | None:
    """Return the camera of the `serve` that runs on the folder `data`, or None if none runs."""
    link, answer = _connect(data, want="camera", pause_game=pause_game)
    return BorrowedCamera(link, f"{answer.get('name')}, shared by dicecam serve") if link else None


def borrow_panel(data: Path) -> Panel | None:
    """Return the buttons and LEDs of a running `serve`, whose game ignores them until this is closed."""
    link, answer = _connect(data, want="panel")
    if link and answer.get("lent"):
        return BorrowedPanel(link)
    if link:
        link.close()
    return None


class BorrowedCamera(FrameSource):
    """Its frames carry the presses of the service's buttons."""

    live = True

    def __init__(self, link: Link, name: str) -> None:
        self.name = name
        self._link = link

    def frames(self) -> Iterator[Frame]:
        index = 0
        while True:
            try:
                frame = packets.unpack(self._next_header(), self._link.stream, index)
            except (OSError, ValueError, packets.CutShortError) as error:
                raise CameraError(GONE) from error
            yield frame
            index += 1

    def lock(self, state: CameraState) -> None:
        with suppress(OSError):  # `frames` says so when the service has gone
            self._link.send(lock=asdict(state))

    def close(self) -> None:
        self._link.close()

    def _next_header(self) -> dict[str, Any]:
        deadline_s = time.monotonic() + PATIENCE_S
        while "fault" in (message := self._link.receive()):
            if message["fault"]:
                raise CameraError(str(message["fault"]))
            if time.monotonic() > deadline_s:
                raise CameraError("dicecam serve has no frames to share. Restart it with a live camera.")
        return message


class BorrowedPanel(Panel):
    """Plays its patterns on the service's pins."""

    wired = True

    def __init__(self, link: Link) -> None:
        self._link = link
        link.connection.settimeout(None)  # a person may take any time over a button
        super().__init__()
        threading.Thread(target=self._receive_edges, name="borrowed-panel", daemon=True).start()

    def close(self) -> None:
        super().close()
        self._link.close()

    def _write(self, channel: Channel, value: int) -> None:
        self._link.send(channel=channel, value=value)

    def _receive_edges(self) -> None:
        with suppress(OSError):
            while True:
                edge = packets.edge_from(self._link.receive())
                self.edge(edge.button, edge.down)


def _connect(data: Path, **wish: object) -> tuple[Link | None, dict[str, Any]]:
    if not hasattr(socket, "AF_UNIX"):
        return None, {}
    link = Link(socket.socket(socket.AF_UNIX))
    link.connection.settimeout(PATIENCE_S)
    try:
        with socket_address(data) as address:
            link.connection.connect(address)
        link.send(version=VERSION, **wish)
        answer = link.receive()
    except OSError as error:
        link.close()
        if isinstance(error, FileNotFoundError | NotADirectoryError | ConnectionRefusedError):
            return None, {}  # a socket that refuses was left behind by a pulled plug
        if isinstance(error, PermissionError):
            raise CameraError(
                f"You may not use {data}. Run: sudo usermod -aG dicecam $USER, and log in again."
            ) from error
        raise CameraError(GONE) from error
    if answer.get("version") != VERSION:
        link.close()
        raise CameraError("dicecam serve is of another version. Run: sudo systemctl restart dicecam")
    return link, answer
