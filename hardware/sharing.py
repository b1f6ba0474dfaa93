"""Lend a running camera and panel to other commands on the same data folder: the end inside `serve`."""

import logging
import selectors
import socket
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from hardware import packets
from hardware.frames import CameraState, Frame, FrameSource
from hardware.link import SOCKET_NAME, VERSION, Link, socket_address
from hardware.panel import CHANNELS, Edge, Panel

MAX_BORROWERS = 8
QUEUED_FRAMES = 4  # a slower borrower loses the oldest
QUEUED_EDGES = 256
HEARTBEAT_S = 0.5

log = logging.getLogger(__name__)


class _Outbox:
    """What is waiting for one borrower. Adding to it never blocks."""

    def __init__(self, pauses_game: bool = False) -> None:
        self.pauses_game = pauses_game
        self.frames: deque[Frame] = deque(maxlen=QUEUED_FRAMES)
        self._edges: deque[Edge] = deque(maxlen=QUEUED_EDGES)
        self._filled = threading.Event()

    def add_frame(self, frame: Frame) -> None:
        self._edges.extend(frame.presses)
        self.frames.append(frame)
        self._filled.set()

    def add_edge(self, edge: Edge) -> None:
        self._edges.append(edge)
        self._filled.set()

    def take_edges(self) -> tuple[Edge, ...]:
        return tuple(self._edges.popleft() for _ in range(len(self._edges)))

    def wait(self) -> None:
        self._filled.wait(HEARTBEAT_S)
        self._filled.clear()


class SharedCamera(FrameSource):
    """Yields the frames of `source`, and sends them on to whoever may write to the folder `data`.

    Only the one program that owns the folder may make this: it replaces any socket that it finds there.
    """

    def __init__(self, source: FrameSource, data: Path, panel: Panel) -> None:
        self.live, self.name = source.live, source.name
        self._source = source
        self._panel = panel
        self._path = data / SOCKET_NAME
        self._links: set[Link] = set()
        self._outboxes: tuple[_Outbox, ...] = ()
        self._idle = False
        self._changing = threading.RLock()
        self._closed = False
        self._listener = _listen(data)
        if self._listener:
            panel.listen(self._pass_on_edge)
            threading.Thread(target=self._accept, args=[self._listener], name="share", daemon=True).start()

    @property
    def paused(self) -> bool:
        """Whether a borrower is throwing dice that are no part of the game."""
        return any(outbox.pauses_game for outbox in self._outboxes)

    def frames(self) -> Iterator[Frame]:
        for frame in self._source.frames():
            for outbox in self._outboxes:
                outbox.add_frame(frame)
            yield frame

    def interrupt(self) -> None:
        self._source.interrupt()

    def set_idle(self, idle: bool) -> None:
        with self._changing:
            self._idle = idle
            self._source.set_idle(idle and not self._outboxes)

    def lock(self, state: CameraState) -> None:
        self._source.lock(state)

    def close(self) -> None:
        with self._changing:
            was_closed, self._closed = self._closed, True
            links = list(self._links)
        if self._listener and not was_closed:
            with suppress(OSError):
                self._path.unlink()
        for link in links:
            link.close()
        self._source.close()

    def _pass_on_edge(self, edge: Edge) -> None:
        for outbox in self._outboxes:
            outbox.add_edge(edge)

    def _accept(self, listener: socket.socket) -> None:
        with listener, selectors.DefaultSelector() as selector:
            selector.register(listener, selectors.EVENT_READ)
            while not self._closed:
                if selector.select(HEARTBEAT_S):
                    with suppress(OSError):
                        self._admit(Link(listener.accept()[0]))

    def _admit(self, link: Link) -> None:
        with self._changing:
            if self._closed or len(self._links) >= MAX_BORROWERS:
                link.close()
                return
            self._links.add(link)
        threading.Thread(target=self._serve, args=[link], name="borrower", daemon=True).start()

    def _serve(self, link: Link) -> None:
        try:
            hello = link.receive()
            if hello.get("version") != VERSION:
                link.send(version=VERSION)
            elif hello.get("want") == "panel":
                self._lend_panel(link)
            else:
                self._lend_camera(link, _Outbox(bool(hello.get("pause_game"))))
        except (OSError, AttributeError, LookupError, TypeError, ValueError) as error:
            log.debug("A borrower left: %s", error)
        finally:
            link.close()
            with self._changing:
                self._links.discard(link)

    def _lend_camera(self, link: Link, outbox: _Outbox) -> None:
        self._change_outboxes(outbox, add=True)
        try:
            link.send(version=VERSION, name=self._source.name)
            threading.Thread(target=self._send_frames, args=[link, outbox], daemon=True).start()
            while True:
                self.lock(packets.camera_state_from(link.receive()["lock"]))
        finally:
            self._change_outboxes(outbox, add=False)

    def _change_outboxes(self, outbox: _Outbox, *, add: bool) -> None:
        with self._changing:
            others = tuple(other for other in self._outboxes if other is not outbox)
            self._outboxes = (*others, outbox) if add else others
            self.set_idle(self._idle)

    def _send_frames(self, link: Link, outbox: _Outbox) -> None:
        with suppress(OSError):
            while True:
                outbox.wait()
                if not outbox.frames:
                    link.send(fault=self._source.fault)
                while outbox.frames:
                    frame = replace(outbox.frames.popleft(), presses=outbox.take_edges())
                    link.connection.sendall(packets.pack(frame, "raw"))

    def _lend_panel(self, link: Link) -> None:
        outbox = _Outbox()
        if not (self._panel.wired and self._panel.lend(outbox.add_edge)):
            link.send(version=VERSION, lent=False)
            return
        try:
            link.send(version=VERSION, lent=True)
            threading.Thread(target=self._send_edges, args=[link, outbox], daemon=True).start()
            while (message := link.receive())["channel"] in CHANNELS:
                self._panel.show_lent(message["channel"], int(message["value"]))
        finally:
            self._panel.take_back()

    def _send_edges(self, link: Link, outbox: _Outbox) -> None:
        with suppress(OSError):
            while link in self._links:
                outbox.wait()
                for edge in outbox.take_edges():
                    link.send(**asdict(edge))


def _listen(data: Path) -> socket.socket | None:
    """Return the listening socket, or None with a warning: a full disk must not stop the game."""
    if not hasattr(socket, "AF_UNIX"):
        return None
    listener = socket.socket(socket.AF_UNIX)
    try:
        (data / SOCKET_NAME).unlink(missing_ok=True)
        with socket_address(data) as address:
            listener.bind(address)
        (data / SOCKET_NAME).chmod(0o660)  # the camera is private: the service's group, and no one else
        listener.listen()
    except OSError as error:
        listener.close()
        log.warning("Other commands can't share the camera: %s in %s.", error.strerror or error, data)
        return None
    return listener
