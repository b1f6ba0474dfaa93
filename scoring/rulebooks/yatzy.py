"""Yatzy, the Scandinavian game: three rolls of five dice to fill one of fifteen boxes."""

from functools import partial

from scoring.analysis.rolls import Dice
from scoring.message import msg
from scoring.moves import FACES
from scoring.sheet_game import UPPER_BOXES, Category, SheetGame, five_alike, is_full_house


def _alike(size: int, groups: int, hand: Dice) -> int:
    """The sum of the highest `groups` sets of `size` alike, each of another face."""
    faces = [face for face in FACES if hand.count(face) >= size]
    return size * sum(faces[-groups:]) if len(faces) >= groups else 0


def _straight(lowest: int, hand: Dice) -> int:
    return sum(hand) if hand == tuple(range(lowest, lowest + len(hand))) else 0


class Yatzy(SheetGame):
    name = "yatzy"
    title = msg("Yatzy")
    summary = msg("Roll five dice up to three times, holding those you like, and fill one of fifteen boxes.")
    bonus = 50
    boxes = (
        *UPPER_BOXES,
        Category("one-pair", msg("One pair"), partial(_alike, 2, 1)),
        Category("two-pairs", msg("Two pairs"), partial(_alike, 2, 2)),
        Category("three-of-a-kind", msg("Three of a kind"), partial(_alike, 3, 1)),
        Category("four-of-a-kind", msg("Four of a kind"), partial(_alike, 4, 1)),
        Category("small-straight", msg("Small straight"), partial(_straight, 1)),
        Category("large-straight", msg("Large straight"), partial(_straight, 2)),
        Category("full-house", msg("Full house"), lambda hand: sum(hand) if is_full_house(hand) else 0),
        Category("chance", msg("Chance"), sum),
        Category("yatzy", msg("Yatzy"), five_alike),
    )

    def set_up(self) -> None:
        """It has no options."""
