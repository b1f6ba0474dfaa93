"""What the tracker reports."""

from dataclasses import dataclass, field
from enum import Enum

from vision.reading import Die, Image, Reading


@dataclass(frozen=True, eq=False)
class Throw:
    """Dice that were thrown and have come to rest."""

    dice: tuple[Die, ...]  # Only the thrown dice, from left to right.
    image: Image = field(repr=False)
    reading: Reading = field(repr=False)  # All the dice in `image`, thrown or not.
    time_s: float
    accepted: bool = False  # A person said yes to a question, so the values may be guesses.
    stayed: tuple[Die, ...] = ()  # The earlier dice that still lie in view.
    lifted: tuple[tuple[Die, ...], ...] = ()  # Those taken out since the last throw, reach by reach.

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(die.value for die in self.dice)


class QuestionKind(Enum):
    TOO_MANY = "too_many"
    TOO_FEW = "too_few"
    UNCLEAR = "unclear"  # A die leans, is stacked or is half hidden, or the frames disagree.
    KNOCKED = "knocked"  # An old die has changed, and it is not plain which.
    PLACED = "placed"  # The dice may have been laid down.


@dataclass(frozen=True, eq=False)
class Question:
    """Something that could be a roll, but is not scored until it is answered or its cause goes."""

    kind: QuestionKind
    reason: str  # A `Tracker` gives only the words of the `code`. `dicecam.throws` gives a whole sentence.
    dice: tuple[Die, ...]  # The dice that would be scored. A doubtful one has its `doubt` set.
    image: Image = field(repr=False)
    reading: Reading = field(repr=False)
    time_s: float
    acceptable: bool  # The count is right, so Continue may score `dice`.
    by_hand: bool = False  # The table insists on seeing dice roll, and these were not seen to.
    code: str = ""  # A stable name for the reason.
    counts: tuple[int, ...] = ()  # How many dice were allowed.

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(die.value for die in self.dice)


@dataclass(frozen=True)
class Cleared:
    """The open question's cause has gone, and nothing is scored."""


Event = Throw | Question | Cleared
