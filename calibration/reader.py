"""The shipped reader with a calibration: it keeps to the area, ignores fixed marks and knows taught faces.

It leaves something out of a reading only with evidence: the thing lies outside the area, it is in the picture
of the empty tray, it is where a side of another die must show, or it is a dot far smaller than the dice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import dist

import cv2
import numpy as np

from calibration.area import Area
from calibration.profile import SMALLEST, RigProfile
from calibration.taught import with_taught_faces
from calibration.templates import TemplateSet
from vision.pictures import size_of
from vision.reader import Reader
from vision.reader.finder import Proposal
from vision.reader.ground_plane import with_leaning_doubted
from vision.reader.pyramid import Pyramid
from vision.reader.verdict import decide
from vision.reading import Box, Die, Doubt, Image, Reading
from vision.tray.fixtures import is_fixture

BORDER = 1.0  # So many die widths are read round the area, so that a die on its edge is seen whole.
STRAIGHT_DIE_PX, STRAIGHT_PX = 40, 120  # These are the widths of a straightened die, and of its picture.
_SLANT_MAY_CAUSE = (Doubt.UNCLEAR, Doubt.BLURRED, Doubt.GLARE, Doubt.MAYBE_DIE)


@dataclass(frozen=True, eq=False)
class CalibratedReader:
    """A DiceReader that is immutable, so threads may share one.

    Given no size, it searches all sizes rather than assume the measured one, at which a die of another size
    would be missed with no doubt raised.
    """

    reader: Reader
    profile: RigProfile | None = None
    templates: TemplateSet = field(default_factory=TemplateSet)
    drawn_area: Area | None = None  # This area is used while there is no profile.

    def __post_init__(self) -> None:
        _ = self.templates.bank  # The bank is prepared now, so that the first throw does not wait for it.

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        if not (self.profile or self.drawn_area or self.templates.accepted):
            return self.reader.read(image, size, boxes)
        reading, proposals = self.survey(image, size, boxes)
        if self.templates.accepted:
            reading = with_taught_faces(self.templates, image, reading, proposals)
        return with_leaning_doubted(reading, image) if boxes is None else reading

    def survey(
        self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None
    ) -> tuple[Reading, list[Die]]:
        """What the networks read in the playing area, and all the places there that may hold a die."""
        profile = self.profile if self.profile and self.profile.frame == size_of(image) else None
        area = profile.area if profile else self.drawn_area
        reading, proposals = self._read_area(image, size, boxes, profile, area)
        if area:
            reading = _only(reading, lambda die: area.holds(die.x, die.y))
            proposals = [each for each in proposals if area.holds(each.x, each.y)]
        if profile is None:
            return reading, proposals
        found = reading.dice + reading.possible_dice
        reading = _only(reading, lambda die: not _is_side_or_fixture(profile, image, die, found))
        if size is None:
            reading = _without_dust(profile, reading)
        if profile.is_distorted:
            reading = replace(reading, dice=tuple(self._confirmed(profile, image, d) for d in reading.dice))
        return reading, [each for each in proposals if profile.fits_size(each)]

    def _read_area(
        self,
        image: Image,
        size: float | None,
        boxes: Sequence[Box] | None,
        profile: RigProfile | None,
        area: Area | None,
    ) -> tuple[Reading, list[Die]]:
        left, top, right, bottom = _bounds(profile) if profile else (0, 0, *size_of(image))
        part = image[top:bottom, left:right]
        pyramid = Pyramid(part)

        def as_die(proposal: Proposal) -> Die:
            return Die(1, proposal.x + left, proposal.y + top, proposal.size, 0, Doubt.MAYBE_DIE)

        def worth_reading(die: Die) -> bool:
            if area and not area.holds(die.x, die.y, die.size / 4):
                return False
            # Comparing a large piece with the background costs more than reading it.
            return (
                not profile or die.size > 2 * profile.die_px or not is_fixture(die, image, profile.background)
            )

        shifted = boxes and [(a - left, b - top, c - left, d - top) for a, b, c, d in boxes]
        # Filtering first saves most of the face reader's work, since it rereads whatever is doubtful.
        proposals = [each for each in self.reader.find(pyramid, size, shifted) if worth_reading(as_die(each))]
        reading = decide(self.reader.examine(pyramid, proposals), part)
        return reading.scaled(1, left, top), list(map(as_die, proposals))

    def _confirmed(self, profile: RigProfile, image: Image, die: Die) -> Die:
        """`die` without its doubt, if it surely has the same value when seen as from straight above."""
        if die.doubt not in _SLANT_MAY_CAUSE:
            return die
        middle, flat = (STRAIGHT_PX - 1) / 2, profile.geometry.flatten([(die.x, die.y)])
        here, right, down = profile.geometry.unflatten(flat + np.array([(0, 0), (1, 0), (0, 1)]))
        axes = np.column_stack([right - here, down - here]) / STRAIGHT_DIE_PX
        warp = np.column_stack([axes, (die.x, die.y) - axes.sum(axis=1) * middle])
        flags, shape = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (STRAIGHT_PX, STRAIGHT_PX)
        straight = cv2.warpAffine(image, warp, shape, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for again in self.reader.read(straight, STRAIGHT_DIE_PX).dice:
            same = again.value == die.value and dist((again.x, again.y), (middle, middle)) < again.size / 2
            if same and not again.doubt:
                return replace(die, doubt=None, confidence=again.confidence)
        return die


def _bounds(profile: RigProfile) -> tuple[int, int, int, int]:
    outline, border = np.array(profile.area.outline), BORDER * profile.die_px_range[1]
    left, top = np.maximum(outline.min(axis=0) - border, 0).astype(int).tolist()
    right, bottom = np.minimum(outline.max(axis=0) + border, profile.frame).astype(int).tolist()
    return left, top, right, bottom


def _is_side_or_fixture(profile: RigProfile, image: Image, die: Die, found: Sequence[Die]) -> bool:
    near = [other for other in found if 0 < dist((other.x, other.y), (die.x, die.y)) < 1.5 * other.size]
    # A side is seen at a slant, and so is hard to read. A sure face or an untaught one is never dropped.
    if die.doubt not in (None, Doubt.UNKNOWN_FACE):
        tops = (other for other in near if other.doubt in (None, Doubt.UNKNOWN_FACE))
        if any(profile.geometry.is_side_of(die, top) for top in tops):
            return True
    return is_fixture(die, image, profile.background, near)


def _without_dust(profile: RigProfile, reading: Reading) -> Reading:
    """A search over all sizes also finds grain and dust, which are far smaller than the measured dice."""
    if not any(not die.doubt and profile.fits_size(die) for die in reading.dice):
        return reading  # None of the measured dice is here, so the small things may be a smaller set.
    small = [die for die in reading.dice + reading.possible_dice if die.size < SMALLEST * profile.die_px]
    dust = [die for die in small if die.doubt and die.doubt is not Doubt.UNKNOWN_FACE and len(die.pips) < 2]
    # One clear dot may be a speck or a tiny die's one, so it is asked about.
    dots = [die for die in small if not die.doubt and die.value == 1]
    kept = _only(reading, lambda die: die not in dust + dots)
    asked = tuple(replace(die, doubt=Doubt.MAYBE_DIE) for die in dots)
    return replace(kept, possible_dice=kept.possible_dice + asked)


def _only(reading: Reading, wanted: Callable[[Die], bool]) -> Reading:
    dice, possible_dice = (tuple(filter(wanted, each)) for each in (reading.dice, reading.possible_dice))
    return replace(reading, dice=dice, possible_dice=possible_dice)
