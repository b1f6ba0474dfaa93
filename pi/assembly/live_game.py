"""Play a live film through the loop as `serve` builds it, in a process of its own, and mark the rolls."""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import cv2

import scoring
from hardware.panel import Panel
from pi import assembly
from pi.bench.live_film import FPS, LiveFilm
from pi.bench.memory import peak_mb
from pi.loop.events import Event
from pi.loop.loop import Loop
from pi.loop.snapshot import Snapshot
from pi.settings import Settings
from pi.storage import Store
from pi.system.browser import LOOPBACK
from pi.web.server import Scoreboard


class RollChecker:
    """An output of the loop. A roll is right if it is the first to match one of the last two throws."""

    def __init__(self, film: LiveFilm) -> None:
        self._film = film
        self.delays_ms: list[float | None] = [None] * len(film.throws)
        self.false = self.questions = 0

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        for event in events:
            self.questions += event.kind == "question"
            if event.kind == "roll":
                self._mark(sorted(event.details["values"]), self._film.now_s())

    def _mark(self, values: list[int], now_s: float) -> None:
        begun = [number for number, (start_s, _, _) in enumerate(self._film.throws) if start_s <= now_s]
        for number in begun[-2:]:  # A slow computer may still owe the throw before.
            _, rest_s, thrown = self._film.throws[number]
            if values == thrown and self.delays_ms[number] is None:
                self.delays_ms[number] = 1000 * (now_s - rest_s)
                return
        self.false += 1


def play_live(folder: Path, data: Path, throws: int, pace: float) -> dict[str, Any]:
    """The pins and the speaker are left alone, as the service may be using them."""
    cv2.setNumThreads(1)
    sys.setswitchinterval(sys.getswitchinterval() / pace)  # Waits for the GIL must shrink with the clock.
    film, settings = LiveFilm(folder, throws, pace), Settings()
    checker = RollChecker(film)
    with ExitStack() as stack:
        store = stack.enter_context(Store.open(data))
        tray, calibrator = assembly.watch_tray(stack, film, settings, store, data, for_scoreboard=True)
        game = scoring.new_game("drop-dead", ("Ann", "Ben"), {"target": 1_000_000})
        store.start(game)
        loop = Loop(store, game, tray, settings)
        assembly.connect(stack, loop, Panel(), settings, speak=False)
        loop.add_output(checker)
        assembly.open_scoreboard(stack, loop, Scoreboard(loop, data, LOOPBACK, 0, calibrator))
        start_s = time.process_time()
        loop.run(film)
    return {
        "delays_ms": checker.delays_ms,
        "false": checker.false,
        "questions": checker.questions,
        "lost_share": max(1 - (film.shown + 1) / (film.seconds * FPS), 0),
        "cpu_share": (time.process_time() - start_s) / film.seconds,
        "peak_mb": peak_mb() - film.own_mb,
    }
