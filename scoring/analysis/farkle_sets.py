"""Farkle's table of points, and the sets of dice that score under it."""

from functools import lru_cache
from typing import NamedTuple

from scoring.analysis.rolls import Dice, selections

DICE = 6
SINGLES = {1: 100, 5: 50}
_CACHED_ROLLS = 4096  # Up to six dice can lie in 923 ways, so this holds several tables.


class Points(NamedTuple):
    """The house rules that change what dice score. A combination of 0 points does not exist."""

    ones: int
    alike: str  # "fixed", "double" or "add".
    straight: int
    pairs: int
    triplets: int

    def of_a_kind(self, face: int, count: int) -> int:
        """The points of three to six alike, taken as one combination."""
        three, beyond = self.ones if face == 1 else 100 * face, count - 3
        if self.alike == "fixed":
            return 1000 * beyond or three
        return three * (1 << beyond if self.alike == "double" else 1 + beyond)

    def of_all_six(self, roll: Dice) -> int:
        """The points of a combination that takes six dice of more than one face."""
        match sorted(map(roll.count, set(roll))):
            case [1, 1, 1, 1, 1, 1]:
                return self.straight
            case [2, 2, 2] | [2, 4]:
                return self.pairs
            case [3, 3]:
                return self.triplets
        return 0


class ScoringSet(NamedTuple):
    points: int
    dice: Dice
    to_roll: int  # How many dice are thrown next if this set is kept.


@lru_cache(maxsize=_CACHED_ROLLS)
def best_sets(roll: Dice, table: Points) -> tuple[ScoringSet, ...]:
    """The best set of each size that has one. The first has most points or, of equals, most dice to roll."""
    scoring_dice = tuple([face for face in roll if face in SINGLES or roll.count(face) >= 3])
    by_size = dict(_best_by_size(scoring_dice, table))
    if len(roll) == DICE and (points := table.of_all_six(roll)):
        by_size[DICE] = max((points, roll), by_size.get(DICE, (0, ())))
    sets = [ScoringSet(points, dice, len(roll) - size or DICE) for size, (points, dice) in by_size.items()]
    return tuple(sorted(sets, key=lambda kept: (-kept.points, -kept.to_roll)))


@lru_cache(maxsize=_CACHED_ROLLS)
def _best_by_size(dice: Dice, table: Points) -> dict[int, tuple[int, Dice]]:
    """The points and dice of the best set of each size, made only of single dice and of dice alike."""
    best = (
        max((_worth(part, table), part) for part in selections(dice, size + 1)) for size in range(len(dice))
    )
    return {len(part): (points, part) for points, part in best if points}


@lru_cache(maxsize=_CACHED_ROLLS)
def _worth(dice: Dice, table: Points) -> int:
    """The best split of all of `dice` into single dice and dice alike, or 0 if any would be left over."""
    face = dice[0]
    splits = [0]
    for size in range(1, dice.count(face) + 1):
        points = table.of_a_kind(face, size) if size >= 3 else SINGLES.get(face, 0) * size
        rest = _worth(dice[size:], table) if dice[size:] else 0
        if points and (rest or not dice[size:]):
            splits.append(points + rest)
    return max(splits)
