"""Dice drawn in characters."""

from collections.abc import Sequence

from rich.text import Text

PIPS = {
    1: ("   ", " o ", "   "),
    2: ("o  ", "   ", "  o"),
    3: ("o  ", " o ", "  o"),
    4: ("o o", "   ", "o o"),
    5: ("o o", " o ", "o o"),
    6: ("o o", "o o", "o o"),
}
WIDTH = 9
HEIGHT = 6
MOST_DRAWN = 7  # More would not fit across 80 columns, so they are written as numbers.
STYLES = {"": "bold", "dead": "red", "?": "bold yellow", "kept": "bold green", "best": "bold green"}


def draw_dice(values: Sequence[int], marks: Sequence[str], plain: bool = False) -> Text:
    """A row of faces. A mark ("dead", "?") is written under its die, so colour is never the only sign."""
    if len(values) > MOST_DRAWN:
        pairs = zip(values, marks, strict=True)
        return Text("  ").join(Text(f"{value} {mark}".strip(), STYLES[mark]) for value, mark in pairs)
    rows = [Text() for _ in range(HEIGHT)]
    for value, mark in zip(values, marks, strict=True):
        for row, line in zip(rows, [*_face(value, plain), mark.center(WIDTH)], strict=True):
            row.append(line + " ", STYLES[mark])
    drawn = Text("\n").join(rows)
    drawn.no_wrap, drawn.overflow = True, "crop"
    return drawn


def _face(value: int, plain: bool) -> list[str]:
    top, bottom, side, pip = (
        ("+-------+", "+-------+", "|", "o") if plain else ("╭───────╮", "╰───────╯", "│", "●")
    )
    return [top, *(f"{side} {' '.join(row).replace('o', pip)} {side}" for row in PIPS[value]), bottom]
