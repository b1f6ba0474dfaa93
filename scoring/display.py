"""What a rulebook describes for the screens, the voice and the buttons."""

from collections.abc import Iterable
from dataclasses import dataclass

from scoring.moves import Act


@dataclass(frozen=True)
class Offer:
    """A legal move of the rulebook's own."""

    move: Act
    label: str
    points: int = 0  # What it would score.


@dataclass(frozen=True)
class Table:
    """The dice of a turn in which some are held."""

    showing: tuple[int, ...] = ()  # All of them, held or not.
    kept: tuple[int, ...] = ()  # Those that are held for the next roll.
    may_keep: bool = False  # The player may now say which to hold, with Keep or by throwing the others.


@dataclass(frozen=True)
class Box:
    """One line of a player's score sheet."""

    key: str  # The `what` of the Offer that fills it, if one does.
    label: str
    points: int | None = None  # None while it is open.
    derived: bool = False  # True for a sum or a bonus, which no one fills.


@dataclass(frozen=True)
class Way:
    """One way to go on in a game where the number of dice thrown says which were set aside."""

    count: int  # The dice to throw.
    kept: tuple[int, ...]
    total: int  # The turn total, once `kept` is set aside.


@dataclass(frozen=True)
class TurnDetails:
    """What screens show of a turn beside its dice and its total."""

    set_aside: tuple[tuple[int, ...], ...] = ()  # The dice kept from each earlier roll, since any hot dice.
    ways: tuple[Way, ...] = ()  # The first is the one that scores most.
    to_beat: int | None = None  # The leader's score, when this is the player's last turn.


def box_label(sheet: Iterable[Box], move: Act) -> str:
    """The label of the box that a move names, or nothing if it names none."""
    return next((box.label for box in sheet if box.key and move.means(Act(move.verb, box.key))), "")
