"""Script one sitting at a random table: throws, and all that players do around them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

import numpy as np

from vision.reading import Point
from vision.simulator import Table, habits, mishaps, random_rig, random_style
from vision.simulator.stage import SimDie
from vision.simulator.table import Thrown

T = TypeVar("T")
DEAD = (2, 5)
SIZES = ((640, 480), (640, 480), (640, 480), (512, 384), (854, 480), (960, 720))
RATES = (10, 10, 12, 15, 15, 20, 24, 25, 30, 30, 30, 60)


class Want(Enum):
    ROLL = auto()  # a clean throw: it must be scored
    EITHER = auto()  # the right roll or a question
    QUESTION = auto()  # it must not be scored


class Player(Enum):
    BRISK = auto()
    SMALL_CHILD = auto()  # often just lets the dice fall
    SLOW = auto()  # a slow hand shows little movement


@dataclass
class Round:
    """One throw, and everything up to the next."""

    due: int
    next_due: int = 0
    want: Want = Want.ROLL
    values: tuple[int, ...] = ()
    rest_s: float = 0.0
    habits: list[str] = field(default_factory=list)


class Sitting:
    """Drop Dead or Fifty on one rig, with one set of dice."""

    def __init__(self, seed: int, player: Player | None = None) -> None:
        rng = self._rng = np.random.default_rng([seed, 77])
        width, height = SIZES[rng.integers(len(SIZES))]
        fps, dropped = float(rng.choice(RATES)), float(rng.choice([0, 0, 0.05, 0.1]))
        rig = random_rig(seed, width=width, height=height, fps=fps, dropped=dropped)
        self.table = Table(rig, random_style(seed), seed)
        self._full = 2 if rng.random() < 0.25 else 5
        self.counted = bool(rng.random() < 0.85)  # or the tracker is not told how many dice to expect
        hand_held = rng.random() < 0.08
        self.area = self._tray_outline() if not hand_held and rng.random() < 0.5 else None
        if hand_held:
            mishaps.hold_camera(self.table, rng.uniform(0.05, 0.3))
        self._player = player or {0: Player.SMALL_CHILD, 4: Player.SLOW}.get(seed % 8, Player.BRISK)
        if self._player is Player.SLOW:
            self.table.slowness = 2.5
        self._seats = rng.choice([np.pi / 2, 0, np.pi, -np.pi / 2, np.pi / 3], 2)
        self._round = Round(self._full)
        self._last_values: tuple[int, ...] = ()

    def rounds(self) -> Iterator[Round]:
        """Script one round at a time, to be filmed before the next is asked for."""
        table, due = self.table, self._full
        lying = table.lay(due) if self._chance(0.3) else []
        table.wait(self._rng.uniform(0.3, 1))
        habits.pick_up(table, lying)
        while True:
            this = self._round = Round(due)
            thrown = self._throw(due)
            this.values, this.rest_s = thrown.values, thrown.rest_s
            live = [die for die in thrown.dice if self._full == 2 or table.value(die) not in DEAD]
            if this.want is Want.QUESTION or not live or self._full == 2 or self._chance(0.15):
                live = []
            this.next_due = due = len(live) or self._full
            self._aftermath(live)
            yield this

    def _throw(self, due: int) -> Thrown:
        table = self.table
        values: list[int] = self._rng.integers(1, 7, due).tolist()
        if self._last_values and len(self._last_values) >= due and self._maybe(0.15, "same values"):
            values = list(self._last_values[:due])
        self._last_values = tuple(values)
        ways: list[tuple[float, bool, str, Callable[[list[int]], Thrown]]] = [
            (0.06, self.counted and due > 1, "late die", self._late_die),
            (0.03, self.counted and due > 1, "die leaves the tray", self._die_leaves),
            (0.04, True, "spinning die", lambda v: habits.throw(table, v, spin_s=self._rng.uniform(1, 3.5))),
            (0.06, due > 1, "touching", lambda v: habits.throw(table, v, touching=True)),
            (0.08, True, "no hand", lambda v: habits.throw(table, v, hand=False)),
            (0.06, True, "hand lingers", self._linger),
            (0.12, bool(self._in_tray()), "old die struck", self._strike),
            (0.04, self.counted and due < 5, "too many", self._too_many),
            (0.015, self.counted and due > 1, "too few", self._too_few),
            (0.02, table.rig.tray.shape != "bare", "leaning", self._leaning),
            (0.01, self.counted and due > 1, "stacked", self._stacked),
            (0.015, True, "cup", self._cup),
            (0.01, due < 4, "set down", self._set_down),
        ]
        if self._maybe(0.05, "flicker during throw"):
            mishaps.flicker(table, 2.0, self._rng.uniform(0.03, 0.1))
        for chance, possible, name, way in ways:
            if possible and self._maybe(chance, name):
                return way(values)
        if self._player is Player.SMALL_CHILD and self._maybe(0.5, "dropped"):
            return habits.drop(table, values)
        return habits.throw(table, values)

    def _late_die(self, values: list[int]) -> Thrown:
        first = habits.throw(self.table, values[:-1])
        self.table.wait(self._rng.uniform(0, 2))
        return _joined(first, habits.throw(self.table, values[-1:]))

    def _die_leaves(self, values: list[int]) -> Thrown:
        first = habits.throw_one_out(self.table, values[:-1])
        self.table.wait(self._rng.uniform(1, 2.5))
        return _joined(first, habits.throw(self.table, values[-1:]))

    def _linger(self, values: list[int]) -> Thrown:
        return habits.throw(self.table, values, linger_s=self._rng.uniform(0.3, 1.2))

    def _strike(self, values: list[int]) -> Thrown:
        self._round.want = Want.EITHER
        return habits.throw_against(self.table, values, self._any(self._in_tray()), tip=self._chance(0.5))

    def _too_many(self, values: list[int]) -> Thrown:
        extra = self._rng.integers(1, 7, self._rng.integers(1, 6 - len(values))).tolist()
        return self._doubtful(habits.throw(self.table, values + extra), 0.8)

    def _too_few(self, values: list[int]) -> Thrown:
        return self._doubtful(habits.throw(self.table, values[:-1]), 4.5)

    def _leaning(self, values: list[int]) -> Thrown:
        """It is thrown again, alone, or the whole roll is given up."""
        first = habits.throw(self.table, values, lean=True)
        if not self.counted or self._chance(0.4):
            return self._doubtful(first, 0.8)
        self._round.want = Want.EITHER
        self.table.wait(1.0)
        habits.pick_up(self.table, first.dice[-1:])
        self.table.wait(0.3)
        rest = Thrown(first.dice[:-1], first.values[:-1], first.start_s, first.rest_s)
        return _joined(rest, habits.throw(self.table, 1))

    def _stacked(self, values: list[int]) -> Thrown:
        return self._doubtful(habits.throw(self.table, values, stack=True), 4.5)

    def _cup(self, values: list[int]) -> Thrown:
        return self._doubtful(habits.cup(self.table, values), 1.0)

    def _set_down(self, values: list[int]) -> Thrown:
        start_s, dice = self.table.now_s, habits.set_down(self.table, values)
        return self._doubtful(Thrown(tuple(dice), tuple(values), start_s, self.table.now_s), 1.0)

    def _doubtful(self, thrown: Thrown, stare_s: float) -> Thrown:
        self._round.want = Want.QUESTION
        self.table.wait(stare_s)
        return thrown

    def _aftermath(self, live: list[SimDie]) -> None:
        """From the dice's rest until the hand has taken those to be thrown next."""
        table, rng = self.table, self._rng
        if self._maybe(0.15, "snatched"):
            table.wait(0.1)  # and the hand is on the first die 0.35 s later
        else:
            table.wait(rng.uniform(0.5, 0.9))
            while self._chance(0.3):
                self._distraction()
                table.wait(rng.uniform(0.3, 0.7))
            if live:
                self._deal_with([die for die in table.dice if die not in live])
            if self._maybe(0.06, "cut"):
                return self._cut(live or table.dice)
        habits.pick_up(table, live or None)
        if not live:
            table.seat = float(self._any(list(self._seats)))
        table.wait(rng.uniform(0.05, 0.5))

    def _deal_with(self, dead: list[SimDie]) -> None:
        table, dead = self.table, [die for die in dead if die in self._in_tray()]
        if not dead:
            return
        if self._maybe(0.3, "dead lifted out"):
            habits.pick_up(table, dead)
            if self._maybe(0.2, "dead put beside the tray") and self.area:
                habits.set_down(table, 1, outside=True)
        elif self._maybe(0.3, "dead slid aside"):
            habits.slide(table, dead[-2:])
        else:
            return self._round.habits.append("dead left lying")
        table.wait(self._rng.uniform(0.3, 1.1))

    def _cut(self, dice: list[SimDie]) -> None:
        """The dice are gone between two frames, and the next throw follows at once."""
        if self._maybe(0.5, "stall"):
            mishaps.stall(self.table, seconds := self._rng.uniform(0.6, 3))
            self.table.wait(seconds)
        self.table.vanish(dice)
        self.table.wait(self._rng.uniform(0, 0.3))

    def _distraction(self) -> None:
        table, rng, dice = self.table, self._rng, self._in_tray()
        choices: dict[str, Callable[[], None]] = {
            "hand passes": lambda: habits.pass_hand(table, rng.uniform(0.6, 1.2)),
            "hand rests": lambda: habits.rest_hand(table, rng.uniform(0.5, 4), self._any(dice)),
            "nudge": lambda: habits.nudge(table, self._any(dice)),
            "fidget outside": lambda: habits.fidget_outside(table, 1.5),
            "lamp": lambda: mishaps.switch_lamp(table),
            "exposure": lambda: mishaps.expose(table, rng.uniform(0.7, 1.15)),
            "flicker": lambda: mishaps.flicker(table, 1.5, rng.uniform(0.03, 0.12)),
            "refocus": lambda: mishaps.refocus(table),
            "knock": lambda: mishaps.knock(table, rng.uniform(0.1, 0.6)),
            "LEDs": lambda: mishaps.light_leds(table, int(rng.integers(6))),
        }
        name = list(choices)[rng.integers(len(choices))]
        self._round.habits.append(name)
        choices[name]()

    def _in_tray(self) -> list[SimDie]:
        table = self.table
        return [die for die in table.dice if table.rig.tray.distance(*table.pose(die).centre[:2]) < 0]

    def _tray_outline(self) -> list[Point]:
        tray, lens = self.table.rig.tray, self.table.stage.lens
        rim = lens.project([[*tray.edge(angle, 0.4), 0.5] for angle in np.linspace(0, 6.2, 32)])
        return [(float(x), float(y)) for x, y in rim]

    def _chance(self, chance: float) -> bool:
        return bool(self._rng.random() < chance)

    def _maybe(self, chance: float, habit: str) -> bool:
        if happens := self._chance(chance):
            self._round.habits.append(habit)
        return happens

    def _any(self, things: list[T]) -> T:
        return things[self._rng.integers(len(things))]


def _joined(first: Thrown, second: Thrown) -> Thrown:
    return Thrown(first.dice + second.dice, first.values + second.values, first.start_s, second.rest_s)
