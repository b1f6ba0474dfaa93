"""Copies a running camera's frames, with the button presses, to subscribers that never slow it."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from hardware.frames import CameraState, Frame, FrameSource
from hardware.panel import Edge, Panel

QUEUED_FRAMES = 4  # A slower subscriber loses the oldest.
QUEUED_EDGES = 256


class Subscription:
    """What is waiting for one subscriber. Adding to it never blocks."""

    def __init__(self, on_frame: Callable[[], object], pauses_game: bool) -> None:
        self.pauses_game = pauses_game
        self._on_frame = on_frame
        self._frames: deque[Frame] = deque(maxlen=QUEUED_FRAMES)
        self._edges: deque[Edge] = deque(maxlen=QUEUED_EDGES)

    def add_frame(self, frame: Frame) -> None:
        self._edges.extend(frame.presses)
        self._frames.append(frame)
        self._on_frame()

    def add_edge(self, edge: Edge) -> None:
        self._edges.append(edge)

    def take(self) -> Frame | None:
        """The oldest frame, with every press since the last one that was taken."""
        if not self._frames:
            return None
        presses = tuple(self._edges.popleft() for _ in range(len(self._edges)))
        return replace(self._frames.popleft(), presses=presses)


class SharedCamera(FrameSource):
    """Yields the frames of `source`, which runs at its full rate while anyone subscribes."""

    def __init__(self, source: FrameSource, panel: Panel) -> None:
        self.live, self.name = source.live, source.name
        self.source = source
        self._subscriptions: tuple[Subscription, ...] = ()
        self._idle = False
        self._changing = threading.RLock()
        panel.listen(self._pass_on_edge)

    @property
    def paused(self) -> bool:
        """Whether a subscriber is throwing dice that are no part of the game."""
        return any(each.pauses_game for each in self._subscriptions)

    @property
    def subscribers(self) -> int:
        return len(self._subscriptions)

    @contextmanager
    def subscribe(self, on_frame: Callable[[], object], pauses_game: bool) -> Iterator[Subscription]:
        """`on_frame` is called in the camera's thread, and must not block."""
        subscription = Subscription(on_frame, pauses_game)
        with self._changing:
            self._subscriptions += (subscription,)
            self.set_idle(self._idle)
        try:
            yield subscription
        finally:
            with self._changing:
                self._subscriptions = tuple(each for each in self._subscriptions if each is not subscription)
                self.set_idle(self._idle)

    def frames(self) -> Iterator[Frame]:
        for frame in self.source.frames():
            with self._changing:  # The lock ensures that no subscriber is called once it has left.
                for subscription in self._subscriptions:
                    subscription.add_frame(frame)
            yield frame

    def interrupt(self) -> None:
        self.source.interrupt()

    def set_idle(self, idle: bool) -> None:
        with self._changing:
            self._idle = idle
            self.source.set_idle(idle and not self._subscriptions)

    def skip_unless(self, wanted: Callable[[float], bool]) -> None:
        self.source.skip_unless(lambda time_s: bool(self._subscriptions) or wanted(time_s))

    def lock(self, state: CameraState) -> None:
        self.source.lock(state)

    def close(self) -> None:
        self.source.close()

    def _pass_on_edge(self, edge: Edge) -> None:
        for subscription in self._subscriptions:
            subscription.add_edge(edge)
