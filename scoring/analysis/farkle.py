"""Farkle's scoring table, and the exact odds of a turn."""

from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from scoring.analysis.rolls import Dice, every_roll, selections
from scoring.odds import Figure, Odds
from scoring.words import dice as dice_words

DICE = 6
UNIT = 50  # every score is a multiple of it
NEVER_ROLL_FROM = 25_000  # from here on even six dice risk more than they add, so stopping is best

_SIX_DICE = {(1, 1, 1, 1, 1, 1): 1500, (2, 2, 2): 1500, (2, 4): 1500, (3, 3): 2500}  # by how many are alike
_SINGLES = {1: 100, 5: 50}


class ScoringSet(NamedTuple):
    points: int
    dice: Dice
    to_roll: int  # once it is kept


@cache
def best_sets(roll: Dice, ones: int) -> tuple[ScoringSet, ...]:
    """The best set of each size that has one, the most points first. `ones` is what three 1s score."""
    found = []
    for size in range(1, len(roll) + 1):
        points, dice = max((_worth(dice, ones), dice) for dice in selections(roll, size))
        if points:
            found.append(ScoringSet(points, dice, len(roll) - size or DICE))
    return tuple(sorted(found, key=lambda kept: (-kept.points, len(kept.dice))))


def farkle_chance(count: int) -> Fraction:
    return 1 - Fraction(sum(ways for _, ways in _outcomes(count, 300)), 6**count)


def roll_worth(count: int, total: int, ones: int) -> float:
    """What one roll adds to `total` on average, less what it puts at risk."""
    return _mean_gain(count, ones) - float(farkle_chance(count)) * total


def worth_rolling(count: int, total: int, ones: int, least: int) -> float:
    """The mean bank of rolling now and playing best after. A Stop needs `least`, up to NEVER_ROLL_FROM."""
    if total >= NEVER_ROLL_FROM:
        return total + roll_worth(count, total, ones)
    return _rolling(ones, least)[count][total // UNIT]


def report(ones: int, opening: int) -> Odds:
    figures = [
        Figure(f"farkle_{count}", f"Chance of a farkle with {dice_words(count)}", farkle_chance(count), True)
        for count in range(1, DICE + 1)
    ]
    figures.append(Figure("best_mean_turn", "Mean turn with the best play", worth_rolling(DICE, 0, ones, 0)))
    if 0 < opening <= NEVER_ROLL_FROM:
        mean = worth_rolling(DICE, 0, ones, opening)
        figures.append(Figure("opening_mean_turn", "The same before a first bank", mean))
    stops = ", ".join(f"{_stop_from(count, ones):,} with {dice_words(count)}" for count in range(1, DICE + 1))
    return Odds(tuple(figures), notes=(f"For the best mean turn, stop from {stops}.",))


def _stop_from(count: int, ones: int) -> int:
    totals = range(0, NEVER_ROLL_FROM + 1, UNIT)
    return next(total for total in totals if worth_rolling(count, total, ones, 0) < total)


@cache
def _worth(dice: Dice, ones: int) -> int:
    """The best split of all of `dice`, or 0 if any would be left over."""
    counts = Counter(dice)
    by_face = [_alike(face, count, ones) for face, count in counts.items()]
    return max(sum(by_face) if all(by_face) else 0, _SIX_DICE.get(tuple(sorted(counts.values())), 0))


def _alike(face: int, count: int, ones: int) -> int:
    groups = {1: _SINGLES.get(face, 0), 3: ones if face == 1 else 100 * face, 4: 1000, 5: 2000, 6: 3000}
    splits = (
        points + rest
        for size, points in groups.items()
        if points and size < count and (rest := _alike(face, count - size, ones))
    )
    return max([groups.get(count, 0), *splits])


@cache
def _outcomes(count: int, ones: int) -> tuple[tuple[tuple[tuple[int, int], ...], int], ...]:
    """The rolls that score, merged by the choices (points, dice to roll) that they give, with their ways."""
    merged: Counter[tuple[tuple[int, int], ...]] = Counter()
    for roll, ways in every_roll(count):
        if sets := best_sets(roll, ones):
            merged[tuple((kept.points, kept.to_roll) for kept in sets)] += ways
    return tuple(merged.items())


@cache
def _mean_gain(count: int, ones: int) -> float:
    rolls: int = 6**count
    return sum(choices[0][0] * ways for choices, ways in _outcomes(count, ones)) / rolls


@lru_cache(maxsize=8)
def _rolling(ones: int, least: int) -> list[list[float]]:
    """By dice to roll, then by turn total in UNITs. Every set raises the total, so it is filled downwards."""
    top = NEVER_ROLL_FROM // UNIT
    rolling = [[0.0] * top for _ in range(DICE + 1)]
    choosing = [[float(units * UNIT) for units in range(top + 3000 // UNIT + 1)] for _ in range(DICE + 1)]
    for units in reversed(range(top)):
        for count in range(1, DICE + 1):
            worth = sum(
                ways * max(choosing[to_roll][units + points // UNIT] for points, to_roll in choices)
                for choices, ways in _outcomes(count, ones)
            )
            rolling[count][units] = worth / 6**count
            choosing[count][units] = max(rolling[count][units], units * UNIT if units * UNIT >= least else 0)
    return rolling
