"""The shipped reader, fitted to one rig: it reads only the playing area, and ignores fixed marks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from calibration.profile import SMALLEST, RigProfile
from calibration.taught import recognise
from calibration.templates import TemplateSet
from vision.pictures import size_of
from vision.reader import Reader
from vision.reader.finder import Proposal
from vision.reader.pyramid import Pyramid
from vision.reader.verdict import decide
from vision.reading import Array, Box, Die, Doubt, Image, Reading
from vision.tray.fixtures import is_fixture

BORDER = 1.0  # die widths round the area, so that a die on its edge is seen whole
STRAIGHTEN_FROM_DEG, STRAIGHTEN_FROM_SPREAD = 14, 1.3
STRAIGHT_DIE_PX = 40


def is_distorted(profile: RigProfile) -> bool:
    """Whether the camera's tilt or its lens bends the dice enough for a straightened view to help."""
    smallest, largest = profile.die_px_range
    return profile.geometry.tilt_deg > STRAIGHTEN_FROM_DEG or largest / smallest > STRAIGHTEN_FROM_SPREAD


class RigReader:
    """Reports dice in the pixels of the whole picture, like the reader that it wraps.

    Given no size, it searches all sizes. The measured size is no stand-in: at one size an unusual die can be
    missed with no doubt raised, and nothing cheaper than the search reveals that.
    """

    def __init__(self, reader: Reader, profile: RigProfile, templates: TemplateSet | None = None) -> None:
        self._reader, self._profile, self._templates = reader, profile, templates
        outline, border = np.array(profile.area.outline), BORDER * profile.die_px_range[1]
        self._corner = np.maximum(outline.min(axis=0) - border, 0).astype(int)
        self._far_corner = np.minimum(outline.max(axis=0) + border, profile.frame).astype(int)

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        if size_of(image) != self._profile.frame:
            return self._reader.read(image, size, boxes)
        reading = self._read_twice(image, size, boxes)
        if size is None and any(not die.doubt and self._profile.fits_size(die) for die in reading.dice):
            # These are the measured dice, so what the search found at a far smaller size is grain or dust,
            # unless it surely has a pattern of pips.
            least_px = SMALLEST * self._profile.die_px
            return _only(reading, lambda die: die.size >= least_px or (die.value > 1 and not die.doubt))
        return reading

    def is_taught(self, image: Image, die: Die) -> bool:
        return bool(self._templates and self._templates.accepted and recognise(self._templates, image, die))

    def _read_twice(self, image: Image, size: float | None, boxes: Sequence[Box] | None = None) -> Reading:
        """As the camera sees it, and if that leaves a doubt which tilt may cause, straightened."""
        reading = self._read_plain(image, size, boxes)
        if reading.sure or not is_distorted(self._profile) or reading.doubt in (Doubt.LEANING, Doubt.CUT_OFF):
            return reading
        straight = self._read_straightened(image)
        return _with_slants(straight, reading) if straight.sure and _confirms(straight, reading) else reading

    def _read_plain(self, image: Image, size: float | None, boxes: Sequence[Box] | None) -> Reading:
        (left, top), (right, bottom) = self._corner.tolist(), self._far_corner.tolist()

        def placed(die: Die) -> Die:
            pips = tuple((x + left, y + top) for x, y in die.pips)
            return replace(die, x=die.x + left, y=die.y + top, pips=pips)

        shifted = boxes and [(a - left, b - top, c - left, d - top) for a, b, c, d in boxes]
        return self._read_part(image, image[top:bottom, left:right], size, placed, shifted)

    def _read_straightened(self, image: Image) -> Reading:
        origin, sources = self._straightening
        geometry = self._profile.geometry

        def placed(die: Die) -> Die:
            points = geometry.unflatten(origin + np.array([(die.x, die.y), *die.pips]) / STRAIGHT_DIE_PX)
            (x, y), *pips = points.tolist()
            size = die.size / STRAIGHT_DIE_PX * float(geometry.die_px(points[:1])[0])
            return replace(die, x=x, y=y, size=size, pips=tuple(map(tuple, pips)), slant=None)

        straight = cv2.remap(image, *sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return self._read_part(image, straight, STRAIGHT_DIE_PX, placed)

    def _read_part(
        self,
        image: Image,
        part: Image,
        size: float | None,
        placed: Callable[[Die], Die],
        boxes: Sequence[Box] | None = None,
    ) -> Reading:
        """Read `part`, whose dice are `placed` in `image`, less what is beside the tray or fixed to it."""
        profile, pyramid = self._profile, Pyramid(part)

        def worth_reading(proposal: Proposal) -> bool:
            die = placed(Die(1, proposal.x, proposal.y, proposal.size, proposal.score))
            if not profile.area.holds(die.x, die.y, die.size / 4):
                return False
            # Comparing a large piece with the background costs more than reading it.
            return die.size > 2 * profile.die_px or not is_fixture(die, image, profile.background)

        # Filtering first saves most of the face reader's work, since it rereads whatever is doubtful.
        proposals = list(filter(worth_reading, self._reader.find(pyramid, size, boxes)))
        reading = decide(self._reader.examine(pyramid, proposals), part)
        dice, possible_dice = list(map(placed, reading.dice)), list(map(placed, reading.possible_dice))

        for proposal in proposals:
            dismissed = placed(Die(1, proposal.x, proposal.y, proposal.size, 0, Doubt.MAYBE_DIE))
            possible_dice += [dismissed] if self._overlooked(image, dismissed, dice + possible_dice) else []

        def in_play(die: Die) -> bool:
            others = [
                o for o in dice + possible_dice if 0 < np.hypot(o.x - die.x, o.y - die.y) < 1.5 * o.size
            ]
            # A doubtful face beside a die may be its side. Untaught faces don't count: all are doubtful.
            if die.doubt not in (None, Doubt.UNKNOWN_FACE) and any(
                profile.geometry.is_side_of(die, o) for o in others
            ):
                return False
            return profile.area.holds(die.x, die.y) and not is_fixture(die, image, profile.background, others)

        return _only(replace(reading, dice=tuple(dice), possible_dice=tuple(possible_dice)), in_play)

    def _overlooked(self, image: Image, proposal: Die, found: list[Die]) -> bool:
        """Whether a proposal that the networks dismissed is a taught face, such as a numeral 1."""
        near = (np.hypot(proposal.x - die.x, proposal.y - die.y) < 0.85 * die.size for die in found)
        if any(near) or any(self._profile.geometry.is_side_of(proposal, die) for die in found):
            return False
        # Faces are matched at any scale, and at some scale a speck or a whole die looks like a one.
        return self._profile.fits_size(proposal) and self.is_taught(image, proposal)

    @cached_property
    def _straightening(self) -> tuple[Array, tuple[Array, Array]]:
        """The flat point at the straightened picture's top left, and the maps that make that picture."""
        geometry, coarse = self._profile.geometry, 8
        flat, middle = (
            geometry.flatten(self._profile.area.outline),
            geometry.flatten(self._profile.rests).mean(axis=0),
        )
        origin = np.maximum(flat.min(axis=0), middle - 18) - BORDER
        extent = np.maximum(np.minimum(flat.max(axis=0), middle + 18) + BORDER - origin, 2)
        columns, rows = np.ceil(extent * STRAIGHT_DIE_PX / coarse).astype(int)
        cells = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))).reshape(-1, 2)
        pixels = geometry.unflatten(origin + ((cells + 0.5) * coarse - 0.5) / STRAIGHT_DIE_PX)
        fine = cv2.resize(pixels.reshape(rows, columns, 2).astype(np.float32), None, fx=coarse, fy=coarse)
        return origin, (cv2.extractChannel(fine, 0), cv2.extractChannel(fine, 1))


def _only(reading: Reading, wanted: Callable[[Die], bool]) -> Reading:
    dice, possible_dice = (tuple(filter(wanted, each)) for each in (reading.dice, reading.possible_dice))
    return replace(reading, dice=dice, possible_dice=possible_dice)


def _same_die(die: Die, among: Sequence[Die]) -> Die | None:
    return next((other for other in among if np.hypot(other.x - die.x, other.y - die.y) < die.size / 2), None)


def _confirms(second: Reading, first: Reading) -> bool:
    """A second reading may settle a doubt, but never lose a die or change its value."""
    kept = all((same := _same_die(die, second.dice)) and same.value == die.value for die in first.dice)
    return kept and all(_same_die(possible, second.dice) for possible in first.possible_dice)


def _with_slants(straight: Reading, plain: Reading) -> Reading:
    """Take the slants from the plain reading, since `Die.slant` is relative to the real camera."""
    pairs = ((die, _same_die(die, plain.dice + plain.possible_dice)) for die in straight.dice)
    return replace(
        straight, dice=tuple(replace(die, slant=same.slant if same else None) for die, same in pairs)
    )
