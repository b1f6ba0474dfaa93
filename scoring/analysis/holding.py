"""Which dice to hold, when some may be rolled again and only the last faces score."""

from collections.abc import Callable
from functools import cache, lru_cache

from scoring.analysis.rolls import Dice, every_roll, selections
from scoring.moves import FACES

Scorer = Callable[[Dice], int]


def best_hold(score: Scorer, showing: Dice, rolls_left: int) -> tuple[Dice, float]:
    """The dice to hold for the highest mean score, and that mean. Of equals, it holds the most."""
    means = mean_by_hold(score, len(showing), rolls_left)
    best = max(_holds(tuple(sorted(showing))), key=lambda held: (round(means[held], 9), len(held)))
    return best, means[best]


@lru_cache(maxsize=128)
def mean_by_hold(score: Scorer, hand: int, rolls_left: int) -> dict[Dice, float]:
    """The mean score of holding each set of dice, rolling the rest of the `hand`, and playing best after."""
    means: dict[Dice, float] = {
        dice: score(dice) if rolls_left == 1 else best_hold(score, dice, rolls_left - 1)[1]
        for dice, _ in every_roll(hand)
    }
    for size in reversed(range(hand)):
        for held, _ in every_roll(size):
            means[held] = sum(means[tuple(sorted((*held, face)))] for face in FACES) / len(FACES)
    return means


@cache
def _holds(dice: Dice) -> list[Dice]:
    return [held for size in range(len(dice) + 1) for held in selections(dice, size)]
