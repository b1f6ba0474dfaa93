"""A bar chart for the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

_WIDEST_BAR = 40
_EIGHTHS = " ▏▎▍▌▋▊▉"


def print_chart(console: Console, rows: Sequence[tuple[str, float, str]]) -> None:
    """Draw one bar for each (label, size, caption)."""
    words = max(len(label) for label, _, _ in rows) + max(len(caption) for _, _, caption in rows)
    width = max(5, min(_WIDEST_BAR, console.width - words - 6))
    largest = max(size for _, size, _ in rows) or 1
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    for justify in ("right", "left", "right"):
        table.add_column(justify=justify, overflow="fold")
    for label, size, caption in rows:
        table.add_row(label, Text(_bar(width * size / largest, console.options.ascii_only), "cyan"), caption)
    console.print(table)


def _bar(cells: float, ascii_only: bool) -> str:
    if ascii_only:
        return "#" * round(cells)
    whole, eighths = divmod(round(cells * 8), 8)
    return "█" * whole + _EIGHTHS[eighths].strip()
