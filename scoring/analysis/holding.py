"""Which of five dice to hold, when some may be rolled again and only the last faces score."""

from collections.abc import Callable
from functools import cache, lru_cache
from operator import itemgetter

from scoring.analysis.rolls import Dice, every_roll, selections
from scoring.moves import FACES

DICE = 5

Scores = tuple[int, ...]  # What each of `hands()` scores, in that order.
Means = dict[Dice, float]
Lookup = Callable[[Means], tuple[float, ...]]


@cache
def hands() -> dict[Dice, int]:
    """Each way that five dice can lie, with its place in a `Scores`."""
    return {dice: place for place, (dice, _) in enumerate(every_roll(DICE))}


def best_hold(scores: Scores, showing: Dice, rolls_left: int) -> tuple[Dice, float]:
    """The dice to hold for the highest mean score, and that mean. Of equal choices, it holds the most."""
    means = mean_by_hold(scores, rolls_left)
    best = max(_holds(showing), key=lambda held: (round(means[held], 9), len(held)))
    return best, means[best]


@lru_cache(maxsize=128)
def mean_by_hold(scores: Scores, rolls_left: int) -> Means:
    """The mean score of holding each set of dice, rolling the others, and playing best after that."""
    means: Means
    if rolls_left == 1:
        means = dict(zip(hands(), scores, strict=True))
    else:
        # Going from few dice to many, each set takes the best mean of any hold that it contains.
        means = dict(mean_by_hold(scores, rolls_left - 1))
        for held, itself_and_smaller in _with_one_die_less():
            means[held] = max(itself_and_smaller(means))
    # Rolling the other dice is the same as rolling them one by one, so this goes from many dice to few.
    for held, larger in _with_one_die_more():
        means[held] = sum(larger(means)) / len(FACES)
    return means


@cache
def _with_one_die_less() -> list[tuple[Dice, Lookup]]:
    sets = (held for size in range(1, DICE + 1) for held, _ in every_roll(size))
    return [(held, itemgetter(held, *selections(held, len(held) - 1))) for held in sets]


@cache
def _with_one_die_more() -> list[tuple[Dice, Lookup]]:
    sets = (held for size in reversed(range(DICE)) for held, _ in every_roll(size))
    return [(held, itemgetter(*(tuple(sorted((*held, face))) for face in FACES))) for held in sets]


@cache
def _holds(dice: Dice) -> list[Dice]:
    return [held for size in range(len(dice) + 1) for held in selections(dice, size)]
