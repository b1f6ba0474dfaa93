"""The loop itself: takes frames and one queue of everything else, and tells the outputs what changed."""

import contextlib
import logging
import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from hardware.errors import HardwareError
from hardware.frames import Frame, FrameSource
from hardware.panel import Edge
from pi.errors import RefusedError
from pi.loop.camera_thread import CameraThread
from pi.loop.commands import Command
from pi.loop.controls import Controls
from pi.loop.events import Event, Stamps, notice, refusal
from pi.loop.gestures import Gesture, Gestures
from pi.loop.referee import Referee
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.snapshot import CameraView, Output, Pairing, Snapshot
from pi.loop.tray import Tray
from pi.settings import Settings
from pi.settings.live import LiveSettings
from pi.storage import Store
from pi.system.watchdog import Watchdog
from scoring import Game, ScoringError
from scoring.message import msg

T = TypeVar("T")
TICK_S = 0.1  # With no frames, long holds and the watchdog are looked at this often.
NOT_PAIRED = msg(
    "Not paired, and no move was made. Hold Stop for 5 seconds while the phone asks, or tap it to bank.",
    code="not_paired",
)
WORKS_AGAIN = {
    "camera": msg("The camera works again."),
    "reader": msg("The dice are being read again."),
    "storage": msg("The storage works again."),
}

log = logging.getLogger(__name__)


class Loop:
    """`run` belongs to one thread. Every other public method may be called from any."""

    def __init__(self, store: Store, game: Game, tray: Tray, settings: Settings) -> None:
        self.store = store
        self.settings = LiveSettings(settings)
        self.settings.follow(self._configure)
        self.pairing: Pairing | None = None
        self.watchdog = Watchdog({})
        self.snapshot = Snapshot(0, game, store.game_id)
        self.recorder = tray.recorder
        self._tray = tray
        self._idle_after_s = settings.idle_after_s
        self._keeper = Scorekeeper(store, game, self._announce)
        self._referee = Referee(self._keeper, tray, self._announce, settings.confirm)
        self._controls = Controls(
            self._referee, self._announce, {settings.game: settings.rules}, store.history.last_setup
        )
        self._buttons = Gestures(self._phone_asks)
        self._recorded_buttons = Gestures()  # A recording's presses are timed by its frames.
        self._queue: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._edges: deque[Edge] = deque()
        self._outputs: list[Output] = []
        self._failed_outputs: set[int] = set()
        self._events: list[Event] = []
        self._stamps = Stamps()
        self._faults: dict[str, str] = {}
        self._closing = self._closed = self._idle = False
        self._film_s: float | None = None  # This is the clock while a file plays.
        self._clock_offset_s = 0.0
        # This is when something last happened, on the frames' clock. None means just now.
        self._active_s: float | None = None

    @property
    def sight(self) -> CameraView | None:
        return self._tray.sight

    def add_output(self, output: Output) -> None:
        self._outputs.append(output)

    def submit(self, command: Command) -> Future[Snapshot]:
        """The future gives the state after the command, or raises RefusedError."""

        def execute() -> Snapshot:
            self._controls.execute(command, self._now_s())
            self._publish()
            return self.snapshot

        return self.run_soon(execute)

    def run_soon(self, work: Callable[[], T]) -> Future[T]:
        """Call `work` in the loop's thread, between two frames."""
        future: Future[T] = Future()

        def task() -> None:
            if not future.set_running_or_notify_cancel():
                return
            try:
                if self._closed:
                    raise RefusedError(msg("dicecam is shutting down.", code="closing"))
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        if self._closed:
            task()
        else:
            self._queue.put(task)
        return future

    def press(self, edge: Edge) -> None:
        """A button went down or came up."""
        self._edges.append(edge)
        self._queue.put(lambda: self._act(self._buttons.edge(self._edges.popleft())))

    def announce(self, event: Event) -> None:
        self._queue.put(partial(self._announce, event))

    def refuse(self, reason: str) -> None:
        """Tell the table that something was not understood or not allowed."""
        self.announce(refusal(reason))

    def say(self, text: str) -> None:
        self.announce(notice(text))

    def report_fault(self, part: str, reason: str | None) -> None:
        """Show that a part has failed or, with None, that it works again."""
        self._queue.put(partial(self._set_fault, part, reason))

    def close(self) -> None:
        """Make `run` return once it has done what is already queued. Safe in a signal handler."""
        self._queue.put(self._begin_closing)

    def run(self, source: FrameSource | None, resumed: bool = False, outlive_source: bool = False) -> None:
        """Play until `close` or, unless told to outlive it, until the source ends. Closes the source."""
        self._stamps = Stamps(replay=source is not None and not (source.live or outlive_source))
        try:
            self._referee.open(resumed)
            self._publish()
            if source is not None:
                self._follow(source, outlive_source)
            if source is None or outlive_source:
                self._wait_until(lambda: False)
        finally:
            self._shut_down()

    def _follow(self, source: FrameSource, outlive_source: bool) -> None:
        try:
            if source.live:
                self._watch(source)
            else:
                self._replay(source)
        except HardwareError as error:
            if not outlive_source:
                raise
            self._set_fault("camera", str(error))
        with self._telling_refusals():
            self._referee.lose_sight(for_good=not self._closing)
        self._publish()

    def _replay(self, source: FrameSource) -> None:
        """A file plays flat out in this thread, so the same file always gives the same events."""
        try:
            with source:
                source.skip_unless(self._tray.wants)
                for frame in source.frames():
                    self._film_s = frame.time_s
                    while not (self._queue.empty() or self._closing):
                        self._do(self._queue.get())
                    if self._closing:
                        return
                    self._see(frame, source)
                    self._tick()
        finally:
            self._clock_offset_s = self._now_s() - time.monotonic()
            self._film_s = None

    def _watch(self, source: FrameSource) -> None:
        endings: list[Exception | None] = []

        def take(frame: Frame) -> None:
            camera.took_frame()
            self.watchdog.camera_answered(time.monotonic())
            if not self._closing:
                self._see(frame, source)

        camera = CameraThread(
            source,
            self._tray,
            on_frame=lambda frame: self._queue.put(partial(take, frame)),
            on_end=lambda error: self._queue.put(partial(endings.append, error)),
        )
        try:
            self._wait_until(lambda: bool(endings))
        finally:
            camera.close()
        if endings and endings[0]:
            raise endings[0]

    def _wait_until(self, done: Callable[[], bool]) -> None:
        while not (self._closing or done()):
            with contextlib.suppress(queue.Empty):
                self._do(self._queue.get(timeout=TICK_S))
            self._tick()

    def _do(self, task: Callable[[], None]) -> None:
        task()
        self._publish()

    def _see(self, frame: Frame, source: FrameSource) -> None:
        for edge in frame.presses:
            self._act(self._recorded_buttons.edge(edge))
        self._act(self._recorded_buttons.tick(frame.time_s))
        with self._telling_refusals():
            self._referee.see(frame)
        for text in self._tray.take_notices():
            self._announce(notice(text))
        if self._active_s is None or self._tray.moving:
            self._active_s = frame.time_s
        idle = frame.time_s - self._active_s > self._idle_after_s
        if idle != self._idle:
            self._idle = idle
            source.set_idle(idle)

    def _tick(self) -> None:
        wall_s = time.monotonic()
        self.watchdog.loop_turned(wall_s)
        # A release may be queued behind slow work. Until it is taken, a tap would count as a hold.
        if not self._edges:
            self._act(self._buttons.tick(wall_s))
        with self._telling_refusals():
            self._controls.tick(self._now_s())
        self.store.retry()
        self._publish()

    def _act(self, gestures: list[Gesture]) -> None:
        for gesture in gestures:
            with self._telling_refusals():
                if gesture is Gesture.NOT_PAIRED:
                    self._announce(refusal(NOT_PAIRED))
                elif gesture is not Gesture.PAIR:
                    self._controls.act(gesture, self._now_s())
                elif self.pairing and self.pairing.approve():
                    self._announce(Event("paired", {}, msg("The phone is paired.")))

    @contextlib.contextmanager
    def _telling_refusals(self) -> Iterator[None]:
        """Neither a move that is not allowed nor a fault in someone's rulebook may end the loop."""
        try:
            yield
        except (RefusedError, ScoringError) as error:
            self._announce(refusal(str(error)))

    def _configure(self, settings: Settings) -> None:
        self._tray.configure(settings)
        if self._referee.confirm != settings.confirm:
            self._referee.confirm = settings.confirm
            self._keeper.revision += 1  # Whether Continue is needed may have changed.

    def _phone_asks(self) -> bool:
        return self.pairing is not None and self.pairing.asking()

    def _now_s(self) -> float:
        return time.monotonic() + self._clock_offset_s if self._film_s is None else self._film_s

    def _announce(self, event: Event) -> None:
        self._controls.notice(event, self._now_s())
        self._events.append(self._stamps.stamped(event))
        self._active_s = None

    def _set_fault(self, part: str, reason: str | None) -> None:
        if reason == self._faults.get(part):
            return
        others = {other: why for other, why in self._faults.items() if other != part}
        self._faults = {**others, part: reason} if reason else others
        call = reason or WORKS_AGAIN.get(part, f"The {part} works again.")
        self._announce(Event("fault", {"part": part, "reason": reason}, call))
        if part == "camera" and reason:
            with self._telling_refusals():
                self._referee.lose_sight(for_good=False)

    def _publish(self) -> None:
        self._referee.save_question()
        self._set_fault("storage", self.store.warning)
        self._set_fault("reader", self._tray.fault)
        keeper, referee, shown = self._keeper, self._referee, self.snapshot
        countdown = self._buttons.pairing_countdown
        if not self._events and (keeper.revision, countdown) == (shown.revision, shown.pairing_countdown):
            return
        events, self._events = tuple(self._events), []
        self.snapshot = Snapshot(
            keeper.revision,
            keeper.game,
            self.store.game_id,
            referee.question,
            referee.stop_waiting,
            referee.needs_continue,
            self._controls.menu,
            self._faults,
            keeper.can_undo or referee.stop_waiting,
            countdown,
            referee.offer,
            referee.turned_die.waiting,
        )
        for output in self._outputs:
            try:
                output.show(self.snapshot, events)
            except Exception as error:  # A dead screen or speaker must never stop the scoring.
                if id(output) not in self._failed_outputs:
                    self._failed_outputs.add(id(output))
                    log.warning("%s failed, and the game goes on: %r", type(output).__name__, error)

    def _begin_closing(self) -> None:
        self._closing = True

    def _shut_down(self) -> None:
        self._closing = True
        self._publish()
        self._keeper.close()
        self._publish()
        self._closed = True
        self._outputs = []
        while not self._queue.empty():
            self._queue.get()()  # Phones that still wait are refused.
