"""Free roll's summary as text: the last throws, the count of each face, and the sums beside their odds."""

from collections.abc import Iterable

from scoring import Game
from scoring.analysis.sums import SumBar
from scoring.moves import FACES
from scoring.views import throws_summary
from scoring.words import count, dice

_LAST_SUMS = 10
_HEIGHTS = " ▁▂▃▄▅▆▇█"
_PLAIN_HEIGHTS = " ..::||##"


def summary_lines(game: Game, plain: bool) -> list[str]:
    """A game with players has none. `plain` draws with ASCII alone."""
    if game.players or not game.length:
        return []
    summary = throws_summary(game)
    sums = ", ".join(str(sum(throw)) for throw in summary.last[:_LAST_SUMS])
    faces = "   ".join(f"{face}s: {seen}" for face, seen in zip(FACES, summary.faces, strict=True))
    return [
        f"{count(summary.throws, 'throw')}. The last sums, newest first: {sums}",
        faces,
        f"Sums of {dice(summary.dice)}, in {count(summary.sum_throws, 'throw')}:",
        *_histogram(summary.sums, _PLAIN_HEIGHTS if plain else _HEIGHTS),
    ]


def _histogram(bars: list[SumBar], heights: str) -> list[str]:
    """The sums run across, so that it takes three lines however many dice there are."""
    tallest = max((max(bar.throws, bar.expected) for bar in bars), default=1)

    def row(sizes: Iterable[float]) -> str:
        steps = (max(round(size / tallest * (len(heights) - 1)), int(size >= 1)) for size in sizes)
        return " ".join(heights[step] * 2 for step in steps)

    # A column is three characters wide, so longer sums can label only every other one.
    every = 1 if all(bar.low < 100 for bar in bars) else 2
    labels = "".join(f"{bar.low:<{3 * every}}" for bar in bars[::every])
    return [
        f"seen {row(bar.throws for bar in bars)}",
        f"fair {row(bar.expected for bar in bars)}",
        f"sum  {labels.rstrip()}",
    ]
