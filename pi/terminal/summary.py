"""Free roll's summary in a terminal: the last throws, each face's count, and the sums against their odds."""

from rich.console import Group, RenderableType
from rich.table import Table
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


def _histogram(bars: list[SumBar], heights: str) -> Table:
    """The sums run across, so that it takes three lines however many dice there are."""
    tallest = max((max(bar.throws, bar.expected) for bar in bars), default=1)

    def column(size: float) -> str:
        return heights[max(round(size / tallest * (len(heights) - 1)), int(size >= 1))] * 2

    table = Table.grid(padding=(0, 1))
    table.add_row("seen", *(column(bar.throws) for bar in bars), style="cyan")
    table.add_row("odds", *(column(bar.expected) for bar in bars), style="dim")
    table.add_row("sum", *(f"{bar.low:>2}" for bar in bars))
    return table
