"""Remember how flat dice look across the tray, so that even a lone die can be seen to lean."""

import math
import statistics
from collections.abc import Callable, Sequence
from functools import lru_cache

import cv2
import numpy as np

from vision.reader.leaning import Prop, prop
from vision.reading import Die, Image

ENOUGH_DICE, MOST_DICE = 10, 40
SCATTER = 0.088  # of the reader's slants for flat dice, at the least
# Before any die is seen: the camera's slant in x and y, and its growth over the picture's diagonal.
USUAL, UNSURE = np.array([0, 0, 0.7]), np.array([0.22, 0.22, 0.33])
# The tilt that is worth a question, in standard deviations. The reader errs most beside other dice.
AT_A_WALL = {Prop.UNSEEN: 2.7, Prop.DIE: 2.7, Prop.TOUCHING: 5.5, Prop.NONE: 4.5}
ELSEWHERE = {Prop.UNSEEN: 5.3, Prop.DIE: 4.3, Prop.TOUCHING: 6.5, Prop.NONE: 6.0}
# In die widths. Two dice that lie flat are further apart than the first, even in a steep view.
STACKED, CROWDED = 0.72, 0.9
SURROUNDINGS_PX = 8  # to a die width
WALL_CONTRAST = 0.23  # in log brightness


class GroundPlane:
    """Flat dice all have the camera's slant, plus one that grows outwards with the width of the lens."""

    def __init__(self) -> None:
        self._flat: tuple[Die, ...] = ()  # replaced whole, so that another thread may read it

    def learn(self, dice: Sequence[Die]) -> None:
        self._flat = (*self._flat, *(die for die in dice if die.slant))[-MOST_DICE:]

    def forget(self) -> None:
        self._flat = ()

    def check_camera(self, dice: Sequence[Die], shape: tuple[int, ...]) -> None:
        """If most of these dice seem to lean, it is the camera that has moved."""
        if self._flat and len(dice) > 1:
            tilts = [_tilt(die, self._flat, shape) for die in dice if die.slant]
            if 2 * sum(math.hypot(*tilt) > 3 * deviation for tilt, _, deviation in tilts) > len(dice):
                self.forget()

    def leans(
        self, die: Die, others: Sequence[Die], shape: tuple[int, ...], wall: Callable[[Image], bool]
    ) -> bool:
        """Whether `die` is not parallel to the `others` and those scored so far.

        `wall` says if there is one close by in a given direction.
        """
        if not die.slant:
            return False
        flat = (
            self._flat if len(self._flat) >= ENOUGH_DICE else (*self._flat, *(o for o in others if o.slant))
        )
        tilt, scatter, deviation = _tilt(die, flat, shape)
        if math.hypot(*tilt) < min(AT_A_WALL.values()) * scatter:
            return False
        places = np.array([(one.x, one.y) for one in (die, *others)]) - np.array(shape[1::-1]) / 2
        held_by, steepness = prop(places[0], tilt, places[1:], die.size), math.hypot(*tilt)
        # A die that tips away from a wall is worth a question even while little is known of the floor.
        suspect = flat and held_by in (Prop.UNSEEN, Prop.DIE)
        if steepness < AT_A_WALL[held_by] * (scatter if suspect else deviation):
            return False
        # The side of a leaning die may be taken for its top, and that looks towards the wall.
        way = (1 if held_by is Prop.NONE else -1) * tilt / steepness
        return steepness > ELSEWHERE[held_by] * deviation or wall(way)


def _tilt(die: Die, flat: tuple[Die, ...], shape: tuple[int, ...]) -> tuple[Image, float, float]:
    """The die's slant relative to the floor that the `flat` ones suggest.

    Also its standard deviation: that of the reader alone, and that with the doubt about the floor.
    """
    (floor, doubt, scatter), (terms,) = _fit(flat, shape), _terms([die], shape)
    return die.slant - terms @ floor, scatter, math.sqrt(scatter**2 + np.trace(terms @ doubt @ terms.T) / 2)


@lru_cache(maxsize=4)
def _fit(flat: tuple[Die, ...], shape: tuple[int, ...]) -> tuple[Image, Image, float]:
    """The floor's three numbers as in USUAL, their covariance, and the scatter of the dice about them."""
    terms, slants = _terms(flat, shape).reshape(-1, 3), np.array([one.slant for one in flat]).ravel()
    misfits = np.zeros(len(flat))
    for _ in range(3):  # a die that fits badly counts for less each time
        weighted = terms.T * np.repeat(1 / (1 + (misfits / 0.2) ** 2) / SCATTER**2, 2)
        doubt = np.linalg.inv(np.diag(UNSURE**-2) + weighted @ terms)
        floor = doubt @ (USUAL / UNSURE**2 + weighted @ slants)
        misfits = np.hypot(*(slants - terms @ floor).reshape(-1, 2).T)
    # Where flat dice are themselves hard to judge, only a steeper tilt means anything.
    return floor, doubt, max(SCATTER, 0.85 * statistics.median(misfits)) if len(flat) >= 4 else SCATTER


def _terms(dice: Sequence[Die], shape: tuple[int, ...]) -> Image:
    """(n, 2, 3): how each die's slant follows from the floor's three numbers."""
    (height, width), diagonal = shape[:2], math.hypot(*shape[:2])
    return np.array(
        [[(1, 0, (die.x - width / 2) / diagonal), (0, 1, (die.y - height / 2) / diagonal)] for die in dice]
    )


def is_stacked(die: Die, others: Sequence[Die]) -> bool:
    """The upper die's side may pass for a plain top. The lower one's then lies beyond it, doubtful."""
    close = {
        one: gap for one in others if (gap := math.hypot(one.x - die.x, one.y - die.y) / die.size) < CROWDED
    }
    doubted = any(one.doubt for one in close)
    return any(not one.doubt and (gap < STACKED or doubted) for one, gap in close.items())


def surroundings(die: Die, image: Image) -> Image:
    """A small picture of the die's place, three widths across."""
    crop = cv2.getRectSubPix(image, (max(round(3 * die.size), 1),) * 2, (die.x, die.y))
    return cv2.resize(crop, (3 * SURROUNDINGS_PX,) * 2, interpolation=cv2.INTER_AREA)


def wall_behind(before: Image | None, way: Image) -> bool:
    """Whether a die's `surroundings` from before it came have an edge within its width, in this direction."""
    if before is None:
        return False
    along = way * SURROUNDINGS_PX / 8
    across = along[::-1] * (1, -1)
    axes = np.column_stack([along, across, (len(before) - 1) / 2 - 4 * (along + across)])
    strip = cv2.warpAffine(before, axes, (13, 9), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    profile = np.log(np.median(strip, axis=0) + 20)
    return bool(np.abs(profile - profile[0]).max() >= WALL_CONTRAST)
