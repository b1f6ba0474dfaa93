"""A simulated tray with people at it, who look at the scoreboard and throw what is due."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator

from hardware.frames import Frame, FrameSource
from hardware.panel import ButtonName, Edge, Panel
from pi.errors import DicecamError
from pi.loop.holding import could_be_roll
from pi.loop.snapshot import Snapshot
from scoring import Game, Step
from vision.simulator import SimDie, SimTable, habits

LOOK_S = 1.3  # The players look at the dice for this long before they pick them up.
CELEBRATE_S = 10.0
POLL_S = 0.1
LONGEST_THROW_S = 5.0
MOST_UNREAD_THROWS = 20
STOP_CHANCE = 0.3  # With one die left and no advice, players stop this often, to show the button.
FREE_THROWS = 8  # A game that nobody can win ends after this many throws.
MOST_FREE_DICE = 5


class VirtualTable(FrameSource):
    """Only pixels and button edges reach the loop, exactly as from a recording."""

    def __init__(
        self, seed: int, snapshot: Callable[[], Snapshot], panel: Panel, paced: bool, endless: bool = False
    ) -> None:
        self.autoplay = True
        self._snapshot = snapshot
        self._panel = panel
        self._paced = paced
        self._endless = endless
        self._table = SimTable(seed=seed)
        self._rng = random.Random(seed)
        self._throw_wanted = threading.Event()
        self._presses: tuple[Edge, ...] = ()
        self._thrown: list[int] = []
        self._kept: list[int] = []
        self._unread = 0
        self._last_step: Step | None = None
        self._hands_off = threading.Event()  # It is set while no simulated throw or press is under way.
        self._hands_off.set()

    def press(self, name: ButtonName) -> None:
        self.autoplay = False
        self._panel.edge(name, True)

    def release(self, name: ButtonName) -> None:
        self._panel.edge(name, False)

    def throw(self) -> None:
        """Throw the dice that are due. From any thread."""
        self.autoplay = False
        self._throw_wanted.set()

    def wait_for_hands_off(self) -> None:
        """With autoplay off, return once its last throw has been scored. From another thread."""
        self._hands_off.wait(LONGEST_THROW_S)

    def frames(self) -> Iterator[Frame]:
        index, start_s = 0, time.monotonic()
        for _ in self._script():
            for image, time_s in self._table.frames():
                if self._paced:
                    start_s = max(start_s, time.monotonic() - time_s - 0.2)  # Don't hurry after a stall.
                    time.sleep(max(0.0, start_s + time_s - time.monotonic()))
                presses, self._presses = self._presses, ()
                yield Frame(index, time_s, image, presses=presses)
                index += 1

    def _script(self) -> Iterator[None]:
        """Yields whenever the next action depends on what the loop has made of the last."""
        yield from self._pause(0.6)
        while self._endless or not _finished(self._snapshot().game):
            if self._throw_wanted.is_set():
                self._throw_wanted.clear()
                yield from self._throw(self._pick_up())
            elif self.autoplay:
                self._hands_off.clear()
                yield from self._play()
            else:
                self._hands_off.set()
                yield from self._pause(POLL_S)
        yield from self._pause(LOOK_S)

    def _play(self) -> Iterator[None]:
        snapshot = self._snapshot()
        game, question = snapshot.game, snapshot.question
        if game.over:
            yield from self._pause(CELEBRATE_S, while_playing=True)
            if self.autoplay and self._snapshot().game.over:
                self._tap("continue")
        elif question and question.keeps:
            self._tap("continue" if sorted(question.keeps[0]) == self._kept else "stop")
        elif question and question.acceptable and sorted(die.value for die in question.dice) == self._thrown:
            self._tap("continue")
        elif not question and self._wants_to_stop(game):
            self._tap("stop")
        else:
            self._count_unread(game.last)
            yield from self._throw(self._pick_up(), while_playing=True)
        yield from self._pause(LOOK_S)

    def _pick_up(self) -> int:
        """Push any keepers aside and take up the rest. Returns how many dice to throw."""
        game, table = self._snapshot().game, self._table
        self._kept = sorted(_keep(game))
        wanted, kept = Counter(self._kept), list[SimDie]()
        for die in table.dice:
            if wanted[table.value(die)]:
                wanted[table.value(die)] -= 1
                kept.append(die)
        if game.table.may_keep:
            habits.slide(table, kept)
        habits.pick_up(table, [die for die in table.dice if not (game.table.may_keep and die in kept)])
        table.wait(0.25)
        if game.counts is None:
            return self._rng.randint(1, MOST_FREE_DICE)
        unkept = len(game.table.showing) - len(self._kept)
        return unkept if unkept and could_be_roll(game, unkept) else max(game.counts, default=0)

    def _throw(self, count: int, while_playing: bool = False) -> Iterator[None]:
        yield
        if count and (self.autoplay or not while_playing):
            self._thrown = sorted(habits.throw(self._table, count).values)
            self._table.wait(0.5)
            yield

    def _pause(self, seconds: float, while_playing: bool = False) -> Iterator[None]:
        for _ in range(round(seconds / POLL_S)):
            self._table.wait(POLL_S)
            yield
            if self._throw_wanted.is_set() or (while_playing and not self.autoplay):
                return

    def _tap(self, button: ButtonName) -> None:
        now_s = self._table.now_s
        self._presses = (Edge(button, True, now_s), Edge(button, False, now_s))

    def _wants_to_stop(self, game: Game) -> bool:
        if not game.can_stop:
            return False
        advice = game.advice()
        if game.table.may_keep:
            return advice is not None and len(advice.keep) == len(game.table.showing)
        if game.stop_wins or not game.counts:
            return True
        if advice and advice.best and not game.rules.dice_die:
            return advice.best == "stop"
        return game.dice == 1 and self._rng.random() < STOP_CHANCE

    def _count_unread(self, last_step: Step | None) -> None:
        self._unread = self._unread + 1 if last_step is self._last_step else 0
        self._last_step = last_step
        if self._unread >= MOST_UNREAD_THROWS and not self._endless:
            raise DicecamError(f"None of {self._unread} simulated throws was read. Run 'dicecam doctor'.")


def _finished(game: Game) -> bool:
    return game.over or (not game.players and game.length >= FREE_THROWS)


def _keep(game: Game) -> tuple[int, ...]:
    """What someone has chosen on a phone, or else what the game advises, if that leaves a die to throw."""
    table = game.table
    if not table.showing or (table.may_keep and table.kept):
        return table.kept
    advice = game.advice()
    keep = advice.keep if advice else table.kept
    return () if table.may_keep and len(keep) == len(table.showing) else keep
