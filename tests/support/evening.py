"""Scripts a game at a simulated table, plays it through the production loop, and keeps what came out."""

import threading
from contextlib import contextmanager
from functools import cache

import numpy as np

from hardware.frames import Frame, FrameSource
from hardware.panel import Edge
from pi.loop.loop import Loop
from pi.loop.tray import Tray
from pi.loop.watched_tray import WatchedTray
from pi.settings import Settings
from pi.storage import Store
from scoring import new_game
from vision.reader import Reader
from vision.simulator import SimTable, habits

shared_reader = cache(Reader)


@contextmanager
def running(loop, source=None, **how):
    thread = threading.Thread(target=loop.run, args=[source], kwargs=how)
    thread.start()
    try:
        yield lambda command: loop.submit(command).result(60)
    finally:
        loop.close()
        thread.join()


class Log:
    """An output that keeps everything."""

    def __init__(self):
        self.events, self.snapshots = [], []

    def show(self, snapshot, events):
        self.events.extend(events)
        self.snapshots.append(snapshot)

    def of(self, *kinds):
        return [event for event in self.events if event.kind in kinds]

    @property
    def moves(self):
        """Such as ["Ann 12345", "Ann stop", "undo"], with the values of a roll in rising order."""
        return [move_text(event.as_json()) for event in self.of("roll", "stop", "undo", "redo")]


def move_text(line):
    what = "".join(map(str, sorted(line["values"]))) if line["event"] == "roll" else line["event"]
    return f"{line['player']} {what}" if "player" in line else what


class Evening(FrameSource):
    """Actions are scripted on the table's clock, and happen when `play` gets there."""

    def __init__(
        self, game="drop-dead", players=("Ann", "Ben"), *, camera=True, seed=1, store=None, **options
    ):
        rules, first = options.pop("rules", None), options.pop("first", "listed")
        reader = options.pop("reader", None)
        self.table = SimTable(seed=seed)
        self.store = store or Store.open(None)
        self.store.start(new_game(game, players, rules, first))
        self.camera = camera
        settings, reader = Settings(**options), reader or shared_reader()
        tray = WatchedTray(reader, settings.accept_placed, picture_store=self.store) if camera else Tray()
        self.loop = Loop(self.store, self.store.game, tray, settings)
        self.log = Log()
        self.loop.add_output(self.log)
        self.futures = []
        self._edges, self._deeds = [], []
        self.wait(0.4)

    def wait(self, seconds):
        self.table.wait(seconds)

    def throw(self, values):
        """Pick up whatever lies there, throw, and look."""
        habits.pick_up(self.table)
        self.wait(0.2)
        thrown = habits.throw(self.table, values)
        self.wait(0.9)
        return thrown

    def press(self, *buttons, hold_s=0.1, then_s=0.1, at_s=None):
        start_s = self.table.now_s if at_s is None else at_s
        for button in buttons:
            self._edges += [Edge(button, True, start_s), Edge(button, False, start_s + hold_s)]
        if at_s is None:
            self.wait(hold_s + then_s)

    def do(self, deed):
        self._deeds.append((self.table.now_s, deed))
        self.wait(0.15)

    def submit(self, command):
        self.do(lambda: self.futures.append(self.loop.submit(command)))

    def play(self):
        self.wait(0.3)
        self.loop.run(self)
        return self.log

    @property
    def game(self):
        return self.loop.snapshot.game

    def frames(self):
        edges = sorted(self._edges, key=lambda edge: edge.time_s)
        for index, (image, time_s) in enumerate(self.table.frames() if self.camera else self._blanks()):
            while self._deeds and self._deeds[0][0] <= time_s:
                self._deeds.pop(0)[1]()
            due = tuple(edge for edge in edges if edge.time_s <= time_s)
            del edges[: len(due)]
            yield Frame(index, time_s, image, presses=due)

    def _blanks(self):
        blank = np.zeros((8, 8, 3), np.uint8)
        return ((blank, index / 30) for index in range(int(self.table.now_s * 30)))
