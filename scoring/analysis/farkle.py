"""The odds of a Farkle turn under any table of points."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, gcd
from typing import NamedTuple

from scoring.analysis.farkle_sets import DICE, SINGLES, Points, best_sets
from scoring.analysis.rolls import every_roll
from scoring.odds import Figure, Odds
from scoring.words import dice as dice_words

COUNTS = range(1, DICE + 1)
STEP = SINGLES[5]  # Dice alike and single dice always score a multiple of this.
HIGHEST_LEAST = 25_000  # A higher minimum for a bank is planned for as if it were this.

_MOST_EXACT_TOTALS = 30_000  # `dicecam odds` takes a few seconds for so many.
# The quick plan has every total up to this one, and from there each is so many times the one before.
_DENSE_UP_TO = 1500
_GROWTH = 1.2


class RollOdds(NamedTuple):
    """One roll of some number of dice. A choice is the points of a set, and the dice then left to roll."""

    choices: tuple[tuple[int, int], ...]
    outcomes: tuple[tuple[tuple[int, ...], float], ...]  # The places in `choices` on offer, and the chance.
    farkle: Fraction
    mean_gain: float  # The mean points of the best set, with 0 for a farkle.


@lru_cache(maxsize=8 * DICE)
def roll_odds(count: int, table: Points) -> RollOdds:
    ways_to_offer: Counter[tuple[tuple[int, int], ...]] = Counter()
    for roll, ways in every_roll(count):
        ways_to_offer[tuple([(kept.points, kept.to_roll) for kept in best_sets(roll, table)])] += ways
    rolls, farkles = 6**count, ways_to_offer.pop((), 0)
    choices = tuple({choice for offered in ways_to_offer for choice in offered})
    return RollOdds(
        choices,
        tuple((tuple(map(choices.index, offered)), ways / rolls) for offered, ways in ways_to_offer.items()),
        Fraction(farkles, rolls),
        sum(offered[0][0] * ways for offered, ways in ways_to_offer.items()) / rolls,
    )


def roll_worth(count: int, at_stake: int, table: Points) -> float:
    """What one roll adds on average, less its risk of losing the points `at_stake`."""
    odds = roll_odds(count, table)
    return odds.mean_gain - float(odds.farkle) * at_stake


class TurnPlan:
    """The mean that a turn banks with the best play, worked out backwards from the highest turn totals.

    A Stop needs `least` points, and a farkle costs `penalty` beside the turn total. The means are computed
    at the rising `totals`, and interpolated between them. With every reachable total there, they are exact.
    """

    def __init__(self, table: Points, least: int, penalty: int, totals: Sequence[int]) -> None:
        self._odds = {count: roll_odds(count, table) for count in COUNTS}
        self._least, self._penalty, self._totals = least, penalty, totals
        self._rolling = {count: [0.0] * len(totals) for count in COUNTS}
        for place in reversed(range(len(totals))):
            # In a wide gap, hot dice lead back to this very total. The next two give a first estimate.
            if place + 2 < len(totals):
                self._rolling[DICE][place] = self._interpolate(DICE, place + 1, totals[place])
            else:
                self._rolling[DICE][place] = totals[place] + roll_worth(DICE, totals[place] + penalty, table)
            for count in COUNTS:
                self._rolling[count][place] = self.rolling(count, totals[place])

    def rolling(self, count: int, total: int) -> float:
        """The mean bank if `count` dice are rolled now, with `total` points at stake."""
        odds = self._odds[count]
        mean_of = [self._choosing(to_roll, total + points) for points, to_roll in odds.choices].__getitem__
        scored = sum([chance * max(map(mean_of, offered)) for offered, chance in odds.outcomes])
        return scored - self._penalty * float(odds.farkle) if self._penalty else scored

    def _choosing(self, count: int, total: int) -> float:
        """The mean bank for a player who may now stop or roll."""
        if total >= self._totals[-1]:
            return total
        rolling = self._interpolate(count, bisect_right(self._totals, total) - 1, total)
        return total if total >= self._least and total > rolling else rolling

    def _interpolate(self, count: int, place: int, total: int) -> float:
        totals, means = self._totals, self._rolling[count]
        share = (total - totals[place]) / (totals[place + 1] - totals[place])
        return means[place] + share * (means[place + 1] - means[place])


@lru_cache(maxsize=8)
def quick_plan(table: Points, least: int, penalty: int) -> TurnPlan:
    """A plan that is made in milliseconds under any table, because high totals are spaced widely."""
    least = min(least, HIGHEST_LEAST)
    top, totals = _always_stop_from(table, least), list(range(0, _DENSE_UP_TO + 1, STEP))
    while totals[-1] < top:
        totals.append(ceil(totals[-1] * _GROWTH / STEP) * STEP)
    # Just below the least that may be banked, the means jump from one total to the next.
    near_least = range(ceil(least / STEP) * STEP, max(0, least - _DENSE_UP_TO), -STEP)
    return TurnPlan(table, least, penalty, sorted({*totals, *near_least}))


def exact_plan(table: Points, least: int, penalty: int = 0) -> TurnPlan | None:
    """None if a turn can reach too many different totals."""
    step = gcd(STEP, table.straight, table.pairs, table.triplets)
    totals = range(0, _always_stop_from(table, least) + step, step)
    return TurnPlan(table, least, penalty, totals) if len(totals) <= _MOST_EXACT_TOTALS else None


def report(table: Points, least: int, opening: int, penalty: int) -> Odds:
    figures = [
        Figure(f"farkle_{n}", f"Chance of a farkle with {dice_words(n)}", roll_odds(n, table).farkle, True)
        for n in COUNTS
    ]
    if not (plan := exact_plan(table, least)):
        return Odds(tuple(figures), notes=("These points make too many turn totals for an exact mean turn.",))
    figures.append(Figure("best_mean_turn", "Mean turn with the best play", plan.rolling(DICE, 0)))
    if opening and (first := exact_plan(table, max(least, opening))):
        figures.append(Figure("opening_mean_turn", "The same before a first bank", first.rolling(DICE, 0)))
    if penalty and (wary := exact_plan(table, least, penalty)):
        label = "The same after two farkles, less a third one's cost"
        figures.append(Figure("third_farkle_mean_turn", label, wary.rolling(DICE, 0)))
    totals = range(least, _always_stop_from(table, least) + STEP, STEP)
    stops = (
        f"{next(total for total in totals if plan.rolling(n, total) < total):,} with {dice_words(n)}"
        for n in COUNTS
    )
    return Odds(tuple(figures), notes=(f"For the best mean turn, stop from {', '.join(stops)}.",))


def _always_stop_from(table: Points, least: int) -> int:
    """From this total on, a roll of any number of dice risks more than it adds."""
    every = (roll_odds(count, table) for count in COUNTS)
    return max(least, *(int(odds.mean_gain / odds.farkle) + 1 for odds in every))
