"""Dice as games clubs and makers print them: marbled, with a logo of thin lines in place of one face."""

from dataclasses import replace

from vision.reading import Die, Image
from vision.simulator import DiceStyle, SimTable, random_style
from vision.simulator.table import Values


def random_logo_style(seed: int) -> DiceStyle:
    """Each seed has its own logo."""
    return replace(
        random_style(seed), red_one=False, logo_face=(6, 1)[seed % 2], line_art=seed + 1, marbling=1
    )


def laid(table: SimTable, values: Values = 5) -> tuple[Image, tuple[Die, ...]]:
    """A picture of fresh dice, and the truth about them. No two marbled dice have the same veins."""
    table.vanish()
    for die in table.lay(values):
        if die.style.marbling:
            die.style = replace(die.style, marbling=int(table.rng.integers(1, 9)))
    return table.picture(), tuple(table.truth())
