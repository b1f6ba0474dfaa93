"""Remember how flat dice look across the tray, so that even a lone die can be seen to lean."""

import math
import statistics
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array, Die, Image

ENOUGH_DICE, MOST_DICE = 10, 40
SCATTER = 0.088  # of the reader's slants for flat dice, at the least
# Before any die is seen: the camera's slant in x and y, and its growth over the picture's diagonal.
USUAL, UNSURE = np.array([0, 0, 0.7]), np.array([0.22, 0.22, 0.33])
LEAST_TILT = 0.14  # five in six flat dice seem to tilt less, and need no second opinion
# A logistic regression on LeanEvidence, fitted by `python -m lab.benchmarks.leaning --fit`.
LEAN_WEIGHTS = -6.99, 1.14, 1.32, 4.21, 1.83, -10.75, 4.64
# The log odds that are worth a question, with and without a prop in sight. Leaning dice are rarer in play
# than in the fit, and real photos of flat dice come up to the second.
PROPPED_LOG_ODDS, UNPROPPED_LOG_ODDS = 0.8, 3.7
LEAST_SHARE, MOST_SHRINK = 0.3, 0.3
INWARDS, BEHIND = 0.3, 0.6  # cosines: a wall tips a die into the tray, and a die tips it away from itself
ON_A_DIE, CLEAR_GAP = (1.1, 1.6), 1.3  # in die widths, from a leaning face to the die that holds it
# In die widths. Two dice that lie flat are further apart than the first, even in a steep view.
STACKED, CROWDED = 0.72, 0.9
SURROUNDINGS_PX = 8  # to a die width
WALL_CONTRAST = 0.23  # in log brightness


class LeanEvidence(NamedTuple):
    constant: float
    tilt: float  # from the floor, in standard deviations
    excess: float  # the part of the tilt that an understated slant can't explain
    wall_behind: bool
    die_behind: bool
    closeness: float  # to another die, which the reader then takes for its side
    foreshortening: float


class GroundPlane:
    """Flat dice all have the camera's slant, plus one that grows outwards with the width of the lens."""

    def __init__(
        self, second_opinion: Callable[[Image, Die], Array] = lambda _, die: np.array(die.slant)
    ) -> None:
        self._second_opinion = second_opinion  # on a die's slant
        self._flat: tuple[Die, ...] = ()  # replaced whole, so that another thread may read it

    def learn(self, dice: Sequence[Die]) -> None:
        self._flat = (*self._flat, *(die for die in dice if die.slant))[-MOST_DICE:]

    def forget_if_moved(self, dice: Sequence[Die], shape: tuple[int, ...]) -> bool:
        """If most of these dice seem to lean, it is the camera that has moved."""
        tilts = [_tilt(die, self._flat, shape) for die in dice if die.slant and self._flat]
        moved = 2 * sum(math.hypot(*tilt) > 3 * deviation for tilt, deviation in tilts) > len(dice) > 1
        self._flat = () if moved else self._flat
        return moved

    def leans(self, die: Die, others: Sequence[Die], image: Image, before: Image | None) -> bool:
        """Whether `die` is not parallel to the `others` and those scored so far.

        `before` is its `surroundings` from before it came.
        """
        if not (evidence := self.evidence(die, others, image, before)):
            return False
        # Until a rig's scatter is known, a neighbour is as likely the cause of an error as of a tilt.
        propped = evidence.wall_behind or (evidence.die_behind and len(self._flat) >= ENOUGH_DICE)
        return float(np.dot(LEAN_WEIGHTS, evidence)) > (PROPPED_LOG_ODDS if propped else UNPROPPED_LOG_ODDS)

    def evidence(
        self, die: Die, others: Sequence[Die], image: Image, before: Image | None
    ) -> LeanEvidence | None:
        """None if the die is plainly flat."""
        if not die.slant:
            return None
        beside = () if len(self._flat) >= ENOUGH_DICE else (other for other in others if other.slant)
        flat = (*self._flat, *beside)
        tilt, deviation = _tilt(die, flat, image.shape)
        if math.hypot(*tilt) < LEAST_TILT:
            return None
        floor, slant = die.slant - tilt, (die.slant + self._second_opinion(image, die)) / 2
        steepness = math.dist(slant, floor)
        way = (slant - floor) / (steepness + 1e-9)
        # A reader that can't see a die's sides gives less than the floor's slant, but seldom more.
        share = np.clip(slant @ floor / (floor @ floor + 1e-9), LEAST_SHARE, 1)
        inwards = np.array(image.shape[1::-1]) / 2 - (die.x, die.y)
        offsets = np.reshape([(die.x - other.x, die.y - other.y) for other in others], (-1, 2)) / die.size
        gaps = np.hypot(*offsets.T)
        return LeanEvidence(
            1,
            steepness / deviation,
            math.dist(slant, share * floor) / deviation,
            way @ inwards > INWARDS * np.hypot(*inwards) and wall_behind(before, -way),
            ((offsets @ way > BEHIND * gaps) & (gaps > ON_A_DIE[0]) & (gaps < ON_A_DIE[1])).any(),
            max(CLEAR_GAP - gaps.min(initial=CLEAR_GAP), 0),
            np.clip(
                math.log(statistics.median(one.size for one in flat or [die]) / die.size),
                -MOST_SHRINK,
                MOST_SHRINK,
            ),
        )


def leans_among(die: Die, dice: tuple[Die, ...], image: Image) -> bool:
    """Whether one of the `dice` of a lone picture leans. One fit to them all clears most of them."""
    odd = math.hypot(*_tilt(die, dice, image.shape)[0]) > LEAST_TILT
    return odd and GroundPlane().leans(die, [other for other in dice if other is not die], image, None)


def _tilt(die: Die, flat: tuple[Die, ...], shape: tuple[int, ...]) -> tuple[Array, float]:
    """The die's slant relative to the floor that the `flat` ones suggest, and its standard deviation."""
    (floor, doubt, scatter), (terms,) = _fit(flat, shape), _terms([die], shape)
    return die.slant - terms @ floor, math.sqrt(scatter**2 + np.trace(terms @ doubt @ terms.T) / 2)


@lru_cache(maxsize=4)
def _fit(flat: tuple[Die, ...], shape: tuple[int, ...]) -> tuple[Array, Array, float]:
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


def _terms(dice: Sequence[Die], shape: tuple[int, ...]) -> Array:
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


def wall_behind(before: Image | None, way: Array) -> bool:
    """Whether a die's `surroundings` from before it came have an edge within its width, in this direction."""
    if before is None:
        return False
    along = way * SURROUNDINGS_PX / 8
    across = along[::-1] * (1, -1)
    axes = np.column_stack([along, across, (len(before) - 1) / 2 - 4 * (along + across)])
    strip = cv2.warpAffine(before, axes, (13, 9), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    profile = np.log(np.median(strip, axis=0) + 20)
    return bool(np.abs(profile - profile[0]).max() >= WALL_CONTRAST)
