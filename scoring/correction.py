"""A change to a game that is not one plain move, kept so that one Undo takes it back."""

from dataclasses import dataclass, field
from typing import Literal

from scoring.moves import Roll
from scoring.step import Step

CorrectionKind = Literal["mend", "hand-over", "discard"]


@dataclass(frozen=True)
class Unscored:
    """A throw that was in question. The rules never look at it."""

    roll: Roll
    sure: bool  # Whether every face was plain to read.
    later: tuple["Unscored", ...] = ()  # The throws that were made while this one waited, oldest first.


@dataclass(frozen=True, eq=False)
class Correction:
    """The game's last step before and after a change. Undo and Redo just switch between the two."""

    kind: CorrectionKind
    before: Step | None = field(repr=False)
    after: Step | None = field(repr=False)
    throw: Unscored | None  # The throw in question that this settled. Undo asks about it again.
    previous: "Correction | None" = field(repr=False)


def fork(old: Step | None, new: Step | None) -> tuple[int, list[Step]]:
    """How many steps two lines of play share, and the steps of `new` after those."""
    fresh = []
    while new and new is not old:
        if old and old.number >= new.number:
            old = old.previous
        else:
            fresh.append(new)
            new = new.previous
    return new.number if new else 0, fresh[::-1]
