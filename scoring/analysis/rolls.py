"""Every roll of some dice, without regard to order."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import factorial, prod

from scoring.moves import FACES

Dice = tuple[int, ...]  # The faces are in rising order.


@cache
def every_roll(count: int) -> tuple[tuple[Dice, int], ...]:
    """Each with the number of ways, out of 6 ** count, in which it can fall."""
    return tuple(
        (dice, factorial(count) // prod(map(factorial, Counter(dice).values())))
        for dice in combinations_with_replacement(FACES, count)
    )


def selections(dice: tuple[int, ...], size: int) -> list[Dice]:
    """The different ways to pick `size` of `dice`."""
    return list(dict.fromkeys(combinations(sorted(dice), size)))
