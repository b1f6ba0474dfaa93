"""What one frame shows: hands, dice in flight, and places that have changed and come to rest."""

import math
from dataclasses import dataclass, field, replace

from vision.boxes import around, overlap
from vision.reading import Array, Box, Die, Image
from vision.tracking import tuning


@dataclass(frozen=True, eq=False)
class Region:
    """A place that has changed and come to rest. Lengths are in frame pixels."""

    box: Box
    rest_s: float
    width: float | None = None  # That of the thickest thing in it, if something arrived.
    beside_hand: bool = False  # It will be handed on again when the hand has gone.
    before: Image | None = None  # A calm frame from before the change.

    @classmethod
    def of(cls, die: Die, rest_s: float, before: Image | None = None) -> "Region":
        return cls(around(die, 1 / 2), rest_s, before=before)

    def holds(self, die: Die) -> bool:
        return overlap(self.box, around(die, tuning.MIDDLE_WIDTHS))


@dataclass(eq=False)
class Observation:
    """The code calls one `seen`. Its masks have the thumbnail's size, and are None when empty."""

    time_s: float
    began_s: float  # The time of this camera's first frame.
    scale: float  # So many frame pixels make a thumbnail pixel.
    images: tuple[Image, Image] | None  # The frame and the one before. They are dropped when reading lags.
    calm_image: Image | None  # The last frame in which all lay still.
    warp: Array | None = None  # The camera's move since the last observation, in frame pixels.
    after_gap: bool = False  # The camera stalled before this frame.
    moving: bool = False  # Something in the playing area moved a moment ago.
    changed: Image | None = None  # A mask of all that differs from the background.
    hidden: Image | None = None  # The part of that mask which can't be read yet, as it moves or is a hand.
    hand: Image | None = None
    hand_in_area: bool = False
    hand_still_s: float = math.inf  # How long ago a hand last moved.
    unsettled: bool = False  # Something smaller than a hand has yet to stop.
    flying: list[Box] = field(default_factory=list)  # Die-sized things that move with nothing attached.
    regions: list[Region] = field(default_factory=list)

    @property
    def jitter_px(self) -> int:
        """How far a die at rest may seem to move from one frame to the next, in a template's pixels."""
        return 1 if self.warp is None else tuning.WIDE_SEARCH_PX

    def warped(self, die: Die) -> Die:
        """A die of the last observation, where the camera's move has put it."""
        if self.warp is None:
            return die
        (x, y), *pips = ((self.warp @ (*at, 1))[:2].tolist() for at in ((die.x, die.y), *die.pips))
        return replace(die, x=x, y=y, pips=tuple(map(tuple, pips)))

    def shows(self, mask: Image | None, box: Box) -> bool:
        """Whether `mask` is set anywhere in `box`."""
        if mask is None:
            return False
        left, top, right, bottom = (max(int(edge / self.scale), 0) for edge in box)
        return bool(mask[top : bottom + 1, left : right + 1].any())
