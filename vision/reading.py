"""What a reader reports about one picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Protocol

from numpy.typing import NDArray

Image = NDArray[Any]  # a picture or a mask
Array = NDArray[Any]  # any other numbers: points, matrices, probabilities
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom


class Doubt(Enum):
    """Why a reading is not sure. Programs get the English words as `Reading.reason`."""

    DARK = "It is too dark: add light."
    CUT_OFF = "A die is partly out of view: throw it again."
    LEANING = "A die is leaning on the wall or on another die: throw it again."
    COVERED = "A die is partly covered: take away what lies on it, or throw it again."
    GLARE = "There is glare on one die: move the lamp, or shade it."
    BLURRED = "The dice are blurred or too small: focus the camera, or lower it."
    UNKNOWN_FACE = "A die shows something other than pips: teach these dice with 'dicecam calibrate --teach'."
    UNCLEAR = "One die is hard to read: check its value."
    MAYBE_DIE = "Something may or may not be a die: clear the tray of other things."

    @property
    def code(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Pose:
    """How a die lies."""

    slant: Point  # as in Die
    slant_error: float
    stacked: float  # the probability that it lies on another die


@dataclass(frozen=True)
class Die:
    """The top face of one die."""

    value: int  # 1 to 6; under a doubt, the best guess
    x: float
    y: float
    size: float  # the die's edge, in pixels
    confidence: float
    doubt: Doubt | None = None
    pips: tuple[Point, ...] = ()  # empty when the pip check found no pattern
    # This is the normal of the top face in the picture. Its length is the sine of its angle to the view.
    slant: Point | None = None
    slant_error: float = 0.08  # by how much the reader expects its slant to be off

    def scaled(self, factor: float, left: float = 0, top: float = 0) -> "Die":
        """As it lies in a picture `factor` times as large, in which this one begins at `left` and `top`."""
        (x, y), *pips = ((x * factor + left, y * factor + top) for x, y in ((self.x, self.y), *self.pips))
        return replace(self, x=x, y=y, size=self.size * factor, pips=tuple(pips))


@dataclass(frozen=True)
class Reading:
    """The dice in one picture."""

    dice: tuple[Die, ...] = ()
    # Things that may be dice but are not counted: half hidden, or with a logo or numeral on top.
    possible_dice: tuple[Die, ...] = ()
    scene_doubt: Doubt | None = None  # about the whole picture, not one die

    @property
    def doubt(self) -> Doubt | None:
        doubts = (die.doubt for die in self.dice + self.possible_dice if die.doubt)
        return self.scene_doubt or next(doubts, None)

    @property
    def sure(self) -> bool:
        return self.doubt is None

    @property
    def reason(self) -> str | None:
        return self.doubt.value if self.doubt else None

    def scaled(self, factor: float, left: float = 0, top: float = 0) -> "Reading":
        """See Die.scaled."""
        dice, possible_dice = (
            tuple(die.scaled(factor, left, top) for die in some) for some in (self.dice, self.possible_dice)
        )
        return replace(self, dice=dice, possible_dice=possible_dice)


class DiceReader(Protocol):
    """The shipped reader, or one that a calibration has fitted to a rig."""

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        """Read a BGR picture.

        Knowing the dice's `size` in pixels saves the search over scales, and then only `boxes` need be read.
        Whoever gives boxes sees only some of the dice, and judges for itself whether they lean.
        """
        ...
