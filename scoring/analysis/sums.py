"""The sums of thrown dice: their exact chances, and how a run of throws compares with them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import ceil, sqrt
from typing import NamedTuple

from scoring.moves import FACES
from scoring.odds import Bar

MOST_BARS = 21  # Four dice have this many sums.
MOST_CHARTED_DICE = 200
LAST_THROWS = 12


class SumBar(NamedTuple):
    low: int
    high: int
    throws: int  # How many throws had a sum from `low` to `high`.
    expected: float


class Summary(NamedTuple):
    """A run of throws. The histogram is of those with as many dice as the latest, since only they compare."""

    throws: int
    last: list[tuple[int, ...]]  # The newest comes first.
    faces: list[int]  # How often each of 1 to 6 came up.
    dice: int
    sum_throws: int
    sums: list[SumBar]


def summarise(throws: Sequence[tuple[int, ...]]) -> Summary:
    dice = len(throws[-1]) if throws else 0
    faces = Counter(value for throw in throws for value in throw)
    sums = Counter(sum(throw) for throw in throws if len(throw) == dice)
    bars = []
    for bar in sum_chart(dice):
        high = bar.high or bar.low
        seen = sum(sums[total] for total in range(bar.low, high + 1))
        bars.append(SumBar(bar.low, high, seen, bar.chance * sums.total()))
    last = list(reversed(throws[-LAST_THROWS:]))
    return Summary(len(throws), last, [faces[face] for face in FACES], dice, sums.total(), bars)


@lru_cache(maxsize=32)
def sum_chart(dice: int) -> tuple[Bar, ...]:
    """A bar for each sum. With many dice the bars are wider, and the outer two take in the rare sums."""
    if not 0 < dice <= MOST_CHARTED_DICE:
        return ()
    ways = _ways_by_sum(dice)
    starts = list(range(len(ways)))
    if len(ways) > MOST_BARS:
        # Nearly all sums lie within three standard deviations of the mean.
        reach = 3 * sqrt(dice * 35 / 12)
        width, middle = ceil(2 * reach / (MOST_BARS - 2)), len(ways) // 2
        inner = range(middle - int(reach / width) * width, middle + int(reach) + 1, width)
        starts = [0, *(start for start in inner if 0 < start < len(ways))]
    return tuple(
        Bar(dice + start, dice + end - 1, sum(ways[start:end]) / len(FACES) ** dice)
        for start, end in zip(starts, [*starts[1:], len(ways)], strict=True)
    )


def _ways_by_sum(dice: int) -> list[int]:
    """In how many ways each sum can fall, from the lowest sum up."""
    ways, sides = [1], len(FACES)
    for _ in range(dice):
        # With one more die, each sum comes from six neighbouring sums: a difference of two running totals.
        running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [upper - lower for upper, lower in zip(running[sides:], running, strict=False)]
    return ways
