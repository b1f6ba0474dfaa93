"""The exact odds of one turn of Drop Dead."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from scoring.moves import FACES

DICE = 5

# Even with one dead face, under 1e-30 of turns last this long, so a higher cap is as good as none.
AS_GOOD_AS_ENDLESS = 400
_LONGEST_IN_FRACTIONS = 20
_NEGLIGIBLE = 1e-15

Number = Fraction | float


class Outlook(NamedTuple):
    """What lies ahead in a turn that is played to its end."""

    mean: Number  # The mean of the points still to come that get banked.
    zero: Number  # The chance that no further points get banked.
    survives: Number  # The chance that the limit on rolls ends the turn, with a die alive.
    rolls: Number
    dice_rolled: Number


_ALL_DEAD = Outlook(0, 1, 0, 0, 0)
_CAPPED = Outlook(0, 1, 1, 0, 0)


@dataclass(frozen=True)
class TurnModel:
    """The rules that shape a turn."""

    dead: frozenset[int]
    clean: bool
    bust_loses: bool
    cap: int | None
    dice: int = DICE  # How many start a turn.

    def survivors(self, dice: int, alive: int) -> Fraction:
        """The chance that exactly `alive` of `dice` live through a roll."""
        dies = Fraction(len(self.dead), len(FACES))
        return comb(dice, alive) * (1 - dies) ** alive * dies ** (dice - alive)

    def points(self, dice: int, alive: int) -> Fraction:
        """The mean score of a roll that `alive` of `dice` live through."""
        faces = [face for face in FACES if face not in self.dead]
        if not faces or (self.clean and alive < dice):
            return Fraction(0)
        return Fraction(alive * sum(faces), len(faces))

    def roll_worth(self, dice: int, turn_total: int) -> float:
        """What one more roll adds to the turn total on average, less what it puts at risk."""
        gain, risk = _gain_and_risk(self, dice)
        rolls: int = len(FACES) ** dice
        return (gain - risk * turn_total) / rolls

    def outlook(self, dice: int, rolls_made: int = 0) -> Outlook:
        left = None if self.cap is None else self.cap - rolls_made
        if left is not None and not self.dead:
            return Outlook(self.points(dice, dice) * left, int(left == 0), 1, left, left * dice)
        if left is None or left > AS_GOOD_AS_ENDLESS:
            return _endless(self)[dice]
        return _capped(self)[left][dice]

    def totals(self, stop_when_wise: bool = False) -> dict[int, float]:
        """The chance of banking each total. A wise player stops once a roll is worth less than nothing."""
        banked: defaultdict[int, float] = defaultdict(float)
        going, rolls = {(self.dice, 0): 1.0}, 0
        while going:
            rolls += 1
            reached: defaultdict[tuple[int, int], float] = defaultdict(float)
            for (dice, total), chance in going.items():
                for alive, points, share in outcomes(self, dice):
                    reached[alive, total + points] += chance * share
            going = {}
            for (dice, total), chance in reached.items():
                if dice == 0:
                    banked[0 if self.bust_loses else total] += chance
                elif rolls == self.cap or (stop_when_wise and self.roll_worth(dice, total) < 0):
                    banked[total] += chance
                elif chance > _NEGLIGIBLE:
                    going[dice, total] = chance
        return dict(banked)


@lru_cache(maxsize=256)
def outcomes(turn: TurnModel, dice: int) -> tuple[tuple[int, int, float], ...]:
    """Every result of one roll, as (dice alive, points, chance)."""
    ways = Counter({(0, 0): 1})
    for _ in range(dice):
        before, ways = ways, Counter()
        for (alive, pips), count in before.items():
            for face in FACES:
                ways[(alive, pips) if face in turn.dead else (alive + 1, pips + face)] += count
    scored: Counter[tuple[int, int]] = Counter()
    for (alive, pips), count in ways.items():
        scored[alive, 0 if turn.clean and alive < dice else pips] += count
    return tuple((alive, points, count / len(FACES) ** dice) for (alive, points), count in scored.items())


@lru_cache(maxsize=256)
def _gain_and_risk(turn: TurnModel, dice: int) -> tuple[int, int]:
    """Over every possible roll: the points scored, and the number that forfeit the turn total."""
    mean = sum(turn.survivors(dice, alive) * turn.points(dice, alive) for alive in range(dice + 1))
    return int(mean * len(FACES) ** dice), len(turn.dead) ** dice if turn.bust_loses else 0


def _one_roll_earlier(turn: TurnModel, dice: int, later: list[Outlook]) -> Outlook:
    """The outlook with `dice` in hand, from the outlook after the roll for each number of survivors."""
    mean: Number = 0
    zero: Number = 0
    survives: Number = 0
    rolls: Number = 1
    dice_rolled: Number = dice
    for alive, then in enumerate(later[: dice + 1]):
        chance, points = turn.survivors(dice, alive), turn.points(dice, alive)
        kept = then.survives if turn.bust_loses else 1
        mean += chance * (points * kept + then.mean)
        zero += chance * (1 - kept if points else then.zero)
        survives += chance * then.survives
        rolls += chance * then.rolls
        dice_rolled += chance * then.dice_rolled
    return Outlook(mean, zero, survives, rolls, dice_rolled)


@lru_cache(maxsize=16)
def _endless(turn: TurnModel) -> list[Outlook]:
    """By dice in hand. A roll that kills nothing leads back to the same outlook: a geometric series."""
    table = [_ALL_DEAD]
    for dice in range(1, turn.dice + 1):
        once = _one_roll_earlier(turn, dice, [*table, Outlook(0, 0, 0, 0, 0)])
        moves_on = 1 - turn.survivors(dice, dice)
        table.append(
            Outlook(once.mean / moves_on, once.zero, 0, once.rolls / moves_on, once.dice_rolled / moves_on)
        )
    return table


@lru_cache(maxsize=16)
def _capped(turn: TurnModel) -> list[list[Outlook]]:
    """By rolls left, then by dice in hand."""
    table = [[_ALL_DEAD, *[_CAPPED] * turn.dice]]
    for left in range(1, min(turn.cap or 0, AS_GOOD_AS_ENDLESS) + 1):
        row = [_ALL_DEAD, *(_one_roll_earlier(turn, dice, table[-1]) for dice in range(1, turn.dice + 1))]
        table.append(row if left <= _LONGEST_IN_FRACTIONS else [Outlook(*map(float, one)) for one in row])
    return table
