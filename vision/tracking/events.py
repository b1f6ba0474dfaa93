"""What the tracker reports."""

from dataclasses import dataclass, field
from enum import Enum

from vision.reading import Die, Image, Reading


@dataclass(frozen=True, eq=False)
class Throw:
    """Dice that were thrown and have come to rest."""

    dice: tuple[Die, ...]  # the thrown dice only, from left to right
    image: Image = field(repr=False)
    reading: Reading = field(repr=False)  # all the dice in `image`, thrown or not
    time_s: float
    accepted: bool = False  # a person said yes to a question, so the values may be guesses
    stayed: tuple[Die, ...] = ()  # earlier dice that still lie in view
    lifted: tuple[tuple[Die, ...], ...] = ()  # those taken out since the last throw, reach by reach

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(die.value for die in self.dice)


class QuestionKind(Enum):
    TOO_MANY = "too_many"
    TOO_FEW = "too_few"
    UNCLEAR = "unclear"  # leaning, stacked or half hidden, or frames that disagree
    KNOCKED = "knocked"  # an old die changed, and it isn't plain which
    PLACED = "placed"  # not seen to roll, where that matters


@dataclass(frozen=True, eq=False)
class Question:
    """Something that could be a roll, but is not scored until it is answered or its cause goes."""

    kind: QuestionKind
    reason: str  # what is wrong and what to do, in a player's words
    dice: tuple[Die, ...]  # the dice that would be scored; a doubtful one has its `doubt` set
    image: Image = field(repr=False)
    reading: Reading = field(repr=False)
    time_s: float
    acceptable: bool  # the count is right, so Continue may score `dice`
    by_hand: bool = False  # some of the dice were not seen to roll
    code: str = ""  # a stable name for the reason
    counts: tuple[int, ...] = ()  # how many dice were allowed

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(die.value for die in self.dice)


@dataclass(frozen=True)
class Cleared:
    """The open question's cause has gone, and nothing is scored."""


Event = Throw | Question | Cleared
