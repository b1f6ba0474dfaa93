"""Free roll's summary in a terminal: the last throws, each face's count, and the sums against their odds."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.text import Text

from scoring import Game
from scoring.analysis.sums import SumBar
from scoring.moves import FACES
from scoring.views import throws_summary
from scoring.words import count, dice

_LAST_SUMS = 10
_HEIGHTS = " ▁▂▃▄▅▆▇█"
_PLAIN_HEIGHTS = " ..::||##"


def summary_of(game: Game, plain: bool) -> RenderableType:
    """`plain` draws with ASCII alone."""
    summary = throws_summary(game)
    if not summary.throws:
        return Text()
    sums = ", ".join(str(sum(throw)) for throw in summary.last[:_LAST_SUMS])
    faces = "   ".join(f"{face}s: {seen}" for face, seen in zip(FACES, summary.faces, strict=True))
    return Group(
        Text(f"{count(summary.throws, 'throw')}. The last sums, newest first: {sums}"),
        Text(faces),
        Text(f"Sums of {dice(summary.dice)}, in {count(summary.sum_throws, 'throw')}:"),
        _histogram(summary.sums, _PLAIN_HEIGHTS if plain else _HEIGHTS),
    )


def _histogram(bars: list[SumBar], heights: str) -> Text:
    """The sums run across, so that it takes three lines however many dice there are."""
    tallest = max((max(bar.throws, bar.expected) for bar in bars), default=1)

    def row(sizes: Iterable[float]) -> str:
        steps = (max(round(size / tallest * (len(heights) - 1)), int(size >= 1)) for size in sizes)
        return " ".join(heights[step] * 2 for step in steps)

    # A column is three characters wide, so longer sums can label only every other one.
    every = 1 if all(bar.low < 100 for bar in bars) else 2
    labels = "".join(f"{bar.low:<{3 * every}}" for bar in bars[::every])
    return Text.assemble(
        (f"seen {row(bar.throws for bar in bars)}\n", "cyan"),
        (f"fair {row(bar.expected for bar in bars)}\n", "dim"),
        f"sum  {labels.rstrip()}",
        no_wrap=True,
        overflow="crop",
    )
