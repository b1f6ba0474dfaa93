"""Script one episode at a random table: throws, and all that players do around them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import TypeVar

import numpy as np

from lab.simulator import mishaps, more_habits
from lab.soak.world.handling import Reach, pick_up, reach
from lab.soak.world.physics import Surface
from lab.soak.world.rigs import soak_rig
from lab.soak.world.table import ADULT, CHILD, Lie, PhysicsTable
from lab.soak.world.throwing import Landed, Strike, Way, throw
from lab.soak.world.tower import build_tower
from vision.simulator import SimDie, random_style
from vision.simulator.table import Values

T = TypeVar("T")
DEAD = (2, 5)
SHOWN_S = 0.35  # the least time for which a throw lies still and uncovered
# Fingers take this long to fetch the next die from the palm and turn it to the face that is wanted.
FUMBLE_S = (0.25, 0.8)
LAID_SHARE = 0.03  # In this share of the rounds, the dice are laid down and not thrown.
STOPS_APART_S = 2.0
ALL_EVENING_S = 3600.0
SEATS = (np.pi / 2, np.pi / 2, 0, np.pi, -np.pi / 2, np.pi / 3)
FAULTS = (Lie.LEANING, Lie.STACKED, Lie.OUTSIDE, Lie.GONE)


class Want(Enum):
    ROLL = "roll"  # An honest throw must be scored, and a question counts against the tracker.
    EITHER = "either"  # The right roll or a question: a die was thrown again, or a single one was laid down.
    QUESTION = "question"  # It must not be scored, and the players throw again.
    SLIGHT = "slight lean"  # The players throw again, but a score by the true top faces is right too.

    @property
    def counts(self) -> bool:
        """Whether the players take the throw for a roll."""
        return self in (Want.ROLL, Want.EITHER)


@dataclass
class Round:
    """One throw, and everything up to the next."""

    due: int
    want: Want = Want.ROLL
    values: tuple[int, ...] = ()
    start_s: float = 0.0
    rest_s: float = 0.0  # when the last die stopped
    shown_s: float = 0.0  # from when the dice lie still and uncovered
    handled_s: float = 0.0  # when the players have looked, and a hand sets out for the dice
    stop_s: float | None = None  # when Stop is pressed
    end_s: float = 0.0
    habits: list[str] = field(default_factory=list)
    laid: bool = False  # The dice were laid down, not thrown.


@dataclass(frozen=True)
class PlayerStyle:
    seat: float
    hand_size: float
    slowness: float
    ways: tuple[Way, ...]  # to pick from at random


class Episode:
    """Two players at Drop Dead or Fifty, on one rig with one set of dice. The seed decides everything."""

    def __init__(self, seed: int, laid_share: float = LAID_SHARE) -> None:
        self._laid_share = laid_share
        rng = self._rng = np.random.default_rng([seed, 77])
        surface = Surface(rng.uniform(0.3, 0.8), rng.uniform(250, 600))
        self.table = PhysicsTable(soak_rig(seed), random_style(seed), seed, surface)
        self.game, self._full = ("fifty", 2) if self._chance(0.2) else ("drop-dead", 5)
        self.counted = self._chance(0.88)  # or there is no game, and no count to expect
        self._walled = self.table.rig.tray.shape != "bare"
        self._round = Round(self._full)  # takes the habits that last all evening
        self._steady = self._set_conditions()
        self._conditions = list(self._round.habits)
        self._players = self._seat_players()
        self._stop_s = -STOPS_APART_S
        self._last_values: tuple[int, ...] = ()
        self._lifted_out: list[int] = []  # The faces of this turn's dead dice that are out of view.
        self._not_taken: list[SimDie] = []  # Due dice that the player has left lying by mistake.

    def rounds(self) -> Iterator[Round]:
        """Script one round at a time, to be filmed before the next is asked for."""
        table, due = self.table, self._full
        self._next_player()
        lying = table.lay(due) if self._chance(0.3) else []
        table.wait(self._rng.uniform(0.3, 1))
        pick_up(table, lying)
        while True:
            this = self._round = Round(due, start_s=table.now_s, habits=list(self._conditions))
            landed = self._throw(due)
            this.values, this.rest_s, this.shown_s = landed.values, landed.rest_s, landed.shown_s
            if landed.strike is not Strike.NONE:
                this.habits.append(landed.strike.value)
            if not this.want.counts:
                this.handled_s = table.now_s
                pick_up(table, [*landed.dice, *self._not_taken])
                self._not_taken = []
            else:
                due = self._go_on(landed)
            table.wait(self._rng.uniform(0.05, 0.5))
            this.end_s = table.now_s
            yield this

    def _set_conditions(self) -> bool:
        """Tell whether the light and the focus are steady."""
        table, rng = self.table, self._rng
        if self._maybe(0.06, "hand-held camera"):
            mishaps.hold_camera(table, rng.uniform(0.05, 0.3))
        elif self._maybe(0.04, "flicker bands"):
            mishaps.flicker(table, ALL_EVENING_S, rng.uniform(0.06, 0.16))
            return False
        elif self._maybe(0.04, "hunting focus"):
            mishaps.hunt_focus(table, ALL_EVENING_S, rng.uniform(0.8, 1.6), rng.uniform(0.03, 0.055))
            return False
        return True

    def _seat_players(self) -> list[PlayerStyle]:
        shared: tuple[Way, ...] = ()
        if self._chance(0.08):
            build_tower(self.table, self._any([0, np.pi]))
            shared = (Way.TOWER,)
        elif self._chance(0.18):
            shared = self._any([(Way.POUR,), (Way.CUP,), (Way.POUR, Way.CUP)])
        players = []
        for _ in range(2):
            if self._chance(0.2):
                player = PlayerStyle(0, CHILD, 1.3, (Way.DROP, Way.DROP, Way.DROP, Way.TOSS, Way.FLING))
            else:
                ways = (*(Way.TOSS,) * 6, *(Way.FLING,) * 3, Way.DROP, Way.UNSEEN)
                player = PlayerStyle(
                    0, ADULT * self._any([0.93, 1.0, 1.08]), 2.2 if self._chance(0.1) else 1.0, ways
                )
            players.append(replace(player, seat=self._any(SEATS), ways=shared or player.ways))
        return players

    def _next_player(self) -> None:
        self._players.reverse()
        self._lifted_out = []
        table, player = self.table, self._players[0]
        table.seat, table.hand_size, table.slowness = player.seat, player.hand_size, player.slowness

    def _throw(self, due: int) -> Landed:
        table, rng, counted = self.table, self._rng, self.counted
        if self._not_taken:
            self._round.habits.append("one thrown alone")
            return self._miscount(1, 4.5)
        values: Values = due
        if len(self._last_values) >= due and self._maybe(0.1, "same values"):
            values = self._last_values[:due]
        if self._steady and self._maybe(0.04, "flicker during throw"):
            mishaps.flicker(table, 2.0, rng.uniform(0.03, 0.1))
        spare = self._full - due - len(table.dice)  # dead dice that are out of view
        cases: list[tuple[float, bool, str, Callable[[], Landed]]] = [
            (0.04, counted and due > 1, "late die", lambda: self._late_die(due)),
            (0.02, counted and due > 1, "die leaves the tray", lambda: self._by_hand(due, last=Lie.GONE)),
            (0.03, True, "spinning die", lambda: self._by_hand(values, spin_s=rng.uniform(1, 3.5))),
            (0.06, True, "hand lingers", lambda: self._usual(values, linger_s=rng.uniform(0.3, 1.2))),
            (0.04, True, "hand hovers", lambda: self._usual(values, hover_s=rng.uniform(0.6, 1.4))),
            (
                0.05,
                counted and spare > 0,
                "too many",
                lambda: self._miscount(due + self._any(range(spare)) + 1, 0.8),
            ),
            (0.012, counted and due > 1, "too few", lambda: self._miscount(due - 1, 4.5)),
            (0.015, self._walled, "", lambda: self._by_hand(due, last=Lie.LEANING)),
            (0.008, due > 1, "", lambda: self._by_hand(due, last=Lie.STACKED)),
            (0.1, self._walled and bool(table.in_tray()), "flung at a dead die", lambda: self._aimed(values)),
            (self._laid_share, True, "laid down", lambda: self._lay(rng.integers(1, 7, due).tolist())),
            (
                0.25,
                counted and len(self._lifted_out) >= due > 1,
                "dead put back",
                lambda: self._lay(self._lifted_out[:due]),
            ),
            (0.1, due == 1, Way.LOW.value, lambda: throw(table, values, Way.LOW)),
        ]
        for chance, possible, name, case in cases:
            if possible and self._maybe(chance, name):
                return self._make_good(case())
        return self._make_good(self._usual(values))

    def _usual(self, values: Values, hover_s: float | None = None, linger_s: float = 0.0) -> Landed:
        way = self._any(self._players[0].ways)
        self._round.habits.append(way.value)
        # With no count, nothing tells that a die has left the tray. On a bare table, nothing marks the edge.
        allow = FAULTS if self.counted and self._walled else FAULTS[:2]
        return throw(
            self.table, values, way, allow=allow, strikes=list(Strike), hover_s=hover_s, linger_s=linger_s
        )

    def _by_hand(self, values: Values, last: Lie | None = None, spin_s: float = 0.0) -> Landed:
        return throw(self.table, values, last=last, spin_s=spin_s)

    def _aimed(self, values: Values) -> Landed:
        return throw(self.table, values, Way.FLING, strikes=list(Strike), at=self._any(self.table.in_tray()))

    def _late_die(self, due: int) -> Landed:
        first = throw(self.table, due - 1)
        self.table.wait(self._rng.uniform(0, 1.5))
        return first.joined(throw(self.table, 1), self.table)

    def _miscount(self, count: int, stare_s: float) -> Landed:
        self._round.want = Want.QUESTION
        landed = throw(self.table, count)
        self.table.wait(stare_s)
        return landed

    def _lay(self, values: list[int]) -> Landed:
        """Lay dice down one by one: anywhere or side by side, and in one reach or in one for each."""
        table, this, dice = self.table, self._round, list[SimDie]()
        this.want, this.laid = (Want.QUESTION, True) if len(values) > 1 else (Want.EITHER, False)
        near = table.free_place() if self._maybe(0.4, "side by side") else None
        apart = self.counted and self._maybe(0.35, "a reach for each")
        for group in [[value] for value in values] if apart else [values]:
            with reach(table) as hand:
                for number, value in enumerate(group):
                    fumble_s = self._rng.uniform(*FUMBLE_S) if number else 0.0
                    dice.append(hand.put(value, table.free_place(near=near, within=1.5), fumble_s))
        shown_s = table.now_s
        table.wait(1.0 * this.laid)
        return Landed(tuple(dice), tuple(values), (Lie.FLAT,) * len(dice), dice[-1].track.end_s, shown_s)

    def _make_good(self, landed: Landed) -> Landed:
        """Throw again the dice that landed badly, or give the whole throw up."""
        table, this, bad = self.table, self._round, landed.only(*FAULTS)
        self._last_values = landed.values
        if not bad.dice:
            return landed
        this.habits += sorted({lie.value for lie in bad.lies})
        seen = set(bad.lies) != {Lie.GONE}
        slight = all(lie is Lie.LEANING for lie in bad.lies) and all(map(table.leans_slightly, bad.dice))
        if slight or Lie.STACKED in bad.lies or (seen and (not self.counted or self._chance(0.4))):
            this.want = Want.SLIGHT if slight else Want.QUESTION
            table.wait(4.5 if {Lie.STACKED, Lie.OUTSIDE} & set(bad.lies) else 1.0)
            return landed
        if seen or len(bad.dice) == len(landed.dice):
            this.want = Want.EITHER
        table.wait(self._rng.uniform(0.8, 1.6))
        pick_up(table, bad.dice)
        table.wait(0.2)
        return landed.only(Lie.FLAT).joined(throw(table, len(bad.dice)), table)

    def _go_on(self, landed: Landed) -> int:
        """From the dice's rest until the hand has those to be thrown next. Returns how many they are."""
        table, rng, this = self.table, self._rng, self._round
        live = [die for die, value in zip(landed.dice, landed.values, strict=True) if value not in DEAD]
        stops = self._full == 5 and bool(live) and self._maybe(0.15, "stop")
        if stops or self._full == 2:
            live = []
        snatched = not stops and self._maybe(0.12, "snatched")
        look_s = SHOWN_S - 0.04 if snatched else rng.uniform(0.5, 0.9)  # the hand needs a moment to get there
        table.now_s = max(table.now_s, this.shown_s + look_s)
        if stops:  # Only a cut can bring two Stops so close together that they would be one double press.
            table.now_s = this.stop_s = self._stop_s = max(table.now_s, self._stop_s + STOPS_APART_S)
        this.handled_s = table.now_s
        while not snatched and self._chance(0.25):
            self._distraction()
            table.wait(rng.uniform(0.3, 0.7))
        if self.counted and len(live or landed.dice) == self._full and self._chance(0.06):
            first, *self._not_taken = landed.dice
            pick_up(table, [first])
        elif not snatched and self._maybe(0.04, "cut"):
            self._cut(live or table.dice)
        elif live:
            self._take_live(live, [die for die in table.in_tray() if die not in live])
        else:
            with reach(table) as hand:
                self._gather(hand, table.dice)
        if not live:
            self._next_player()
        return len(live) or self._full

    def _take_live(self, live: list[SimDie], dead: list[SimDie]) -> None:
        table, rng = self.table, self._rng
        fates = ["left", "left", "left", "moved aside", "swept aside", "lifted out", "lifted out"]
        fate = self._any(fates + ["put beside"] * (3 * self.counted)) if dead else "left"
        # On a bare table, dice put down after the live ones have gone would look just like a drop.
        orders = ["first", "first", "in the same reach", *["in a second reach"] * self._walled]
        order = "" if fate == "left" else self._any(orders if fate == "put beside" else orders[:3])
        if dead:
            self._round.habits.append(f"dead {fate} {order}".strip())
        if order == "first":
            with reach(table) as hand:
                self._tidy(hand, fate, dead)
            table.wait(rng.uniform(0.15, 0.9))
        with reach(table) as hand:
            live_first = order != "in the same reach" or self._chance(0.5)
            if live_first:
                self._gather(hand, live)
            if order == "in the same reach":
                self._tidy(hand, fate, dead)
            if not live_first:
                self._gather(hand, live)
            in_hand = order == "in a second reach" and self._chance(0.5)
            if in_hand:
                hand.take(dead)
        if order == "in a second reach":
            table.wait(rng.uniform(0.1, 0.7))
            with reach(table) as hand:
                self._tidy(hand, fate, dead)

    def _tidy(self, hand: Reach, fate: str, dead: list[SimDie]) -> None:
        table, rng = self.table, self._rng
        aside = table.rig.tray.edge(rng.uniform(0, 2 * np.pi), -0.9)
        if fate in ("lifted out", "put beside"):
            self._lifted_out += [
                table.value(die) for die in dead if fate == "lifted out" and die in table.dice
            ]
            hand.take(dead)
            if fate == "put beside":
                hand.put_beside(rng.integers(1, 7, len(dead)).tolist())
            return
        for die in dead[-2:]:
            way = aside - table.pose(die).centre[:2]
            if not (
                fate == "swept aside"
                and hand.push(die, way, float(np.hypot(*way)), whole_hand=self._chance(0.4))
            ):
                hand.carry(die, table.free_place(near=aside, within=1))

    def _gather(self, hand: Reach, dice: list[SimDie]) -> None:
        others = [die for die in self.table.in_tray() if die not in dice]
        if others and self._maybe(0.2, "jostled"):
            hand.jostle(self._any(others))
        if len(dice) > 1 and self._maybe(0.25, "scooped"):
            hand.scoop(dice)
        else:
            hand.take(dice)

    def _cut(self, dice: list[SimDie]) -> None:
        """The dice are gone between two frames, and the next throw follows at once."""
        if self._maybe(0.5, "stall"):
            mishaps.stall(self.table, seconds := self._rng.uniform(0.6, 3))
            self.table.wait(seconds)
        self.table.vanish(dice)

    def _distraction(self) -> None:
        table, rng, die = self.table, self._rng, self._any(self.table.in_tray())

        def by_hand(action: Callable[[Reach, SimDie], object]) -> None:
            with reach(table) as hand:
                action(hand, die)

        choices: dict[str, Callable[[], None]] = {
            "hand passes": lambda: more_habits.pass_hand(table, rng.uniform(0.6, 1.2)),
            "hand rests": lambda: more_habits.rest_hand(table, rng.uniform(0.5, 3), die),
            "nudge": lambda: by_hand(Reach.jostle),
            "turned by fingers": lambda: by_hand(Reach.turn_over),
            "fidget outside": lambda: more_habits.fidget_outside(table, 1.5),
            "lamp": lambda: mishaps.switch_lamp(table),
            "exposure": lambda: mishaps.expose(table, rng.uniform(0.7, 1.15)),
            "knock": lambda: mishaps.knock(table, rng.uniform(0.1, 0.6)),
            "LEDs": lambda: mishaps.light_leds(table, int(rng.integers(6))),
        }
        if self._steady:
            choices["flicker"] = lambda: mishaps.flicker(table, 1.5, rng.uniform(0.03, 0.12))
            choices["refocus"] = lambda: mishaps.refocus(table)
        name = self._any(list(choices))
        self._round.habits.append(name)
        choices[name]()

    def _chance(self, chance: float) -> bool:
        return bool(self._rng.random() < chance)

    def _maybe(self, chance: float, habit: str) -> bool:
        if (happens := self._chance(chance)) and habit:
            self._round.habits.append(habit)
        return happens

    def _any(self, things: Sequence[T]) -> T:
        return things[int(self._rng.integers(len(things)))]
