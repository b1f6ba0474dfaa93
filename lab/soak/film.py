"""A simulated table as a source of frames, and what dicecam says while it watches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hardware.frames import Frame, FrameSource
from hardware.panel import ButtonName, Edge
from pi import assembly
from pi.language.questions import worded
from pi.loop.events import Event
from pi.loop.loop import Loop
from pi.loop.snapshot import Snapshot
from pi.settings import Settings
from pi.storage import Store
from scoring import Game
from vision import tracking
from vision.simulator import SimTable


@dataclass(frozen=True)
class Said:
    """A roll or, if it has a `kind`, a question."""

    time_s: float
    values: tuple[int, ...]
    kind: str | None = None
    reason: str = ""

    def __str__(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        return f"{self.kind or 'roll'} {sorted(self.values)} at {self.time_s:.2f} s{reason}"


class Film(FrameSource):
    """Films what is scripted on `table` after each step of `script`, and keeps what is said about it."""

    name = "simulated table"

    def __init__(self, table: SimTable, script: Iterable[object] = (None,)) -> None:
        self.said: list[Said] = []
        self._table, self._script = table, script
        self._wanted: Callable[[float], bool] = lambda time_s: True
        self._cues: list[tuple[float, Callable[[], object]]] = []
        self._presses: tuple[Edge, ...] = ()
        self._now_s = 0.0

    def cue(self, time_s: float, action: Callable[[], object]) -> None:
        """Call `action` before the first frame from `time_s` on."""
        self._cues = sorted([*self._cues, (time_s, action)], key=lambda cue: cue[0])

    def tap(self, button: ButtonName) -> None:
        """The next frame brings a press of this button."""
        self._presses += (Edge(button, True, self._now_s), Edge(button, False, self._now_s))

    def skip_unless(self, wanted: Callable[[float], bool]) -> None:
        self._wanted = wanted

    def frames(self) -> Iterator[Frame]:
        for _ in self._script:
            for image, time_s in self._table.frames(self._wanted):
                self._now_s = time_s
                while self._cues and self._cues[0][0] <= time_s:
                    self._cues.pop(0)[1]()
                presses, self._presses = self._presses, ()
                yield Frame(round(time_s * self._table.rig.fps), time_s, image, presses=presses)

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        """Listen to the loop, as one of its outputs."""
        for event in events:
            if event.kind == "roll":
                self.said.append(Said(self._now_s, tuple(event.details["values"])))
            elif event.kind == "question":
                asking = snapshot.question
                values = tuple(die.value for die in asking.dice) if asking else ()
                kind = asking.kind if asking else "withdrawn"
                self.said.append(Said(self._now_s, values, kind, event.details["reason"]))

    def hear(self, event: tracking.Event | None) -> None:
        """Listen to a tray with no game."""
        if isinstance(event, tracking.Throw):
            self.said.append(Said(self._now_s, event.values))
        elif isinstance(event, tracking.Question):
            self.said.append(Said(self._now_s, event.values, event.kind.value, worded(event)))


@contextmanager
def serving(film: Film, game: Game) -> Iterator[Loop]:
    """The loop as `dicecam serve` builds it on a new Pi, ready to run."""
    with ExitStack() as stack:
        data, settings = Path(stack.enter_context(TemporaryDirectory(prefix="dicecam-soak-"))), Settings()
        store = stack.enter_context(Store.open(data))
        tray, _ = assembly.watch_tray(stack, film, settings, store, data, for_scoreboard=True)
        tray.recorder = None  # It only keeps frames for reports, and would take a tenth of the soak's time.
        store.start(game)
        loop = Loop(store, game, tray, settings)
        loop.add_output(film)
        yield loop


def watch_uncounted(film: Film) -> None:
    """Watch the whole film as `dicecam rolls` does without --dice."""
    with ExitStack() as stack:
        tray, _ = assembly.watch_tray(stack, film, Settings(), stack.enter_context(Store.open(None)), None)
        tray.expect(None)
        film.skip_unless(tray.wants)
        for frame in film.frames():
            film.hear(tray.see(frame))
        film.hear(tray.finish())
