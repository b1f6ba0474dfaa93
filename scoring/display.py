"""What a rulebook describes for the screens, the voice and the buttons."""

from dataclasses import dataclass

from scoring.moves import Act


@dataclass(frozen=True)
class Offer:
    """A legal move of the rulebook's own."""

    move: Act
    label: str
    points: int = 0  # what it would score


@dataclass(frozen=True)
class Table:
    """The dice of a turn in which some are held."""

    showing: tuple[int, ...] = ()  # held or not
    kept: tuple[int, ...] = ()  # those of them that are held for the next roll
    may_keep: bool = False  # the player says which to hold, with Keep or by throwing the others


@dataclass(frozen=True)
class Box:
    """One line of a player's score sheet."""

    key: str  # the `what` of the Offer that fills it, if one does
    label: str
    points: int | None = None  # None while it is open
