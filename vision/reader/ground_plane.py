"""Remember how flat dice look across the tray, so that even a lone die can be seen to lean.

A die's slant is how its top is turned from the camera, and its tilt is how it is turned from the floor. The
plane is three numbers: a flat die's slant in x and y at the picture's middle, and how that grows outwards.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache

import cv2
import numpy as np

from vision.reader.fusion import Evidence, Weights, load_models, weigh
from vision.reader.network import WEIGHTS
from vision.reading import Array, Die, Doubt, Image, Pose, Reading

ENOUGH_DICE, MOST_DICE = 10, 40
SCATTER = 0.05  # The reader's slants for flat dice scatter by at least this much.
OUTLIER = 0.2  # A die whose slant is this far off the plane counts half in its fit.
MEDIAN_MISFIT = 1.18  # The median distance of a two-dimensional normal scatter, in standard deviations.
# Before any die is seen, the camera is taken to look straight down through a common lens.
PRIOR_PLANE, PRIOR_DEVIATION = np.array([0, 0, 0.7]), np.array([0.22, 0.22, 0.33])
LEAST_TILT, CLEAR_SLANT = 0.12, 0.15  # Most flat dice seem to tilt less, and need no second opinion.
# A tilt is about the sine of its angle. A die needs something to lean on. With a wall or a die behind it, a
# tilt of 12 degrees may be a lean. With nothing to be seen there, it has to be turned by 20 degrees both from
# the floor and from the camera, since a die that shows no side gives the reader little to judge by.
HELD_TILT, UNHELD_TILT = 0.2, 0.35
# Once the plane is well known, a slant with a larger error than this is left to the fitted model, since the
# reader may have missed a side.
VAGUE_SLANT = 0.12
BEYOND_CHANCE = 3  # A tilt of fewer standard deviations may be the plane's own error.
# The log odds of a lean that are worth a question. A lone photo has no earlier throws and no picture of the
# empty tray to go by, and may be from any camera.
IN_PLAY_LOG_ODDS, LONE_PHOTO_LOG_ODDS = -1.5, 5
LEAST_SHARE = 0.3  # The reader may give only this share of a flat die's slant, where it can't see the sides.
INWARDS, BEHIND = 0.3, 0.6  # cosines: a wall tips a die into the tray, and a die tips it away from itself
ON_A_DIE, CLEAR_GAP = (1.1, 1.6), 1.3  # in die widths, from a leaning face to the die that holds it
# In die widths. Two dice that lie flat are further apart than the first, even in a steep view.
STACKED, CROWDED = 0.72, 0.9
SURROUNDINGS_PX = 8  # to a die width
WALL_CONTRAST = 0.23  # in log brightness

SecondOpinion = Callable[[Image, Die], Pose]


@cache
def _shipped_model() -> Weights:
    return load_models(WEIGHTS / "leaning.json")["leans"]


def _first_opinion(_: Image, die: Die) -> Pose:
    assert die.slant
    return Pose(die.slant, die.slant_error, 0)


class GroundPlane:
    """Flat dice all have the camera's slant, plus one that grows outwards with the width of the lens."""

    def __init__(self, second_opinion: SecondOpinion = _first_opinion, model: Weights | None = None) -> None:
        self._second_opinion, self._model = second_opinion, model or _shipped_model()
        self._flat: tuple[Die, ...] = ()  # It is replaced whole, so that another thread may read it.

    def learn(self, dice: Sequence[Die]) -> None:
        self._flat = (*self._flat, *(die for die in dice if die.slant))[-MOST_DICE:]

    def forget_if_moved(self, dice: Sequence[Die], shape: tuple[int, ...]) -> bool:
        """If most of these dice seem to lean, it is the camera that has moved."""
        tilts = [_tilt(die, self._flat, shape) for die in dice if die.slant and self._flat]
        leaning = sum(math.hypot(*tilt) > BEYOND_CHANCE * deviation for tilt, deviation in tilts)
        moved = 2 * leaning > len(dice) > 1
        self._flat = () if moved else self._flat
        return moved

    def leans(self, die: Die, others: Sequence[Die], image: Image, before: Image | None) -> bool:
        """Whether `die` is not parallel to the `others` and those scored so far.

        `before` is its `surroundings` from before it came.
        """
        return self.log_odds(die, others, image, before) > IN_PLAY_LOG_ODDS

    def log_odds(self, die: Die, others: Sequence[Die], image: Image, before: Image | None) -> float:
        evidence = self.evidence(die, others, image, before)
        return weigh(self._model, evidence) if evidence else -math.inf

    def evidence(
        self, die: Die, others: Sequence[Die], image: Image, before: Image | None
    ) -> Evidence | None:
        """None if the die is plainly flat."""
        if not die.slant:
            return None
        few = len(self._flat) < ENOUGH_DICE
        flat = (*self._flat, *(other for other in others if other.slant and few))
        tilt, deviation = _tilt(die, flat, image.shape)
        if math.hypot(*tilt) < LEAST_TILT and die.slant_error < CLEAR_SLANT:
            return None
        pose = self._second_opinion(image, die)
        if_flat, slant = die.slant - tilt, np.array(pose.slant)
        steepness = math.dist(slant, if_flat) + 1e-3
        supports = _supports(die, (slant - if_flat) / steepness, others, image, before)
        held = (supports["wall_behind"] or supports["die_behind"]) and steepness > HELD_TILT
        turned = min(steepness, math.hypot(*slant)) > UNHELD_TILT
        vague = pose.slant_error > VAGUE_SLANT and not few
        if not (held or turned or vague) or steepness < BEYOND_CHANCE * deviation:
            return None
        share = np.clip(slant @ if_flat / (if_flat @ if_flat + 1e-9), LEAST_SHARE, 1)
        return {
            "tilt": steepness,
            "tilt_over_error": steepness / math.hypot(pose.slant_error, deviation),
            # This is the part of the tilt that an understated slant can't explain.
            "excess": math.dist(slant, share * if_flat) / deviation,
            **supports,
        }


def _supports(die: Die, way: Array, others: Sequence[Die], image: Image, before: Image | None) -> Evidence:
    """What there is to hold up a die whose top is tipped this `way`."""
    to_middle = np.array(image.shape[1::-1]) / 2 - (die.x, die.y)
    inwards = way @ to_middle / (np.hypot(*to_middle) + 1e-9)
    offsets = np.reshape([(die.x - other.x, die.y - other.y) for other in others], (-1, 2)) / die.size
    gaps = np.hypot(*offsets.T)
    return {
        "wall_behind": inwards > INWARDS and wall_behind(before, -way),
        "die_behind": ((offsets @ way > BEHIND * gaps) & (gaps > ON_A_DIE[0]) & (gaps < ON_A_DIE[1])).any(),
        # The reader may take a die that is very close for this one's side.
        "closeness": max(CLEAR_GAP - gaps.min(initial=CLEAR_GAP), 0),
    }


def with_leaning_doubted(reading: Reading, image: Image) -> Reading:
    """Judge each die of a lone picture by the others. One fit to them all clears most of them."""

    def leans(die: Die) -> bool:
        if not die.slant or math.hypot(*_tilt(die, posed, image.shape)[0]) < LEAST_TILT:
            return False
        others = [other for other in reading.dice if other is not die]
        return GroundPlane().log_odds(die, others, image, None) > LONE_PHOTO_LOG_ODDS

    posed = tuple(die for die in reading.dice if die.slant)
    dice = (replace(die, doubt=Doubt.LEANING) if leans(die) else die for die in reading.dice)
    return replace(reading, dice=tuple(dice))


def _tilt(die: Die, flat: tuple[Die, ...], shape: tuple[int, ...]) -> tuple[Array, float]:
    """The die's tilt from the plane that the `flat` ones lie on, and its standard deviation."""
    (plane, covariance, scatter), (terms,) = _fit(flat, shape), _terms([die], shape)
    return die.slant - terms @ plane, math.sqrt(scatter**2 + np.trace(terms @ covariance @ terms.T) / 2)


@lru_cache(maxsize=4)
def _fit(flat: tuple[Die, ...], shape: tuple[int, ...]) -> tuple[Array, Array, float]:
    """The plane, its covariance and the scatter of the dice about it, by robust Bayesian least squares."""
    terms, slants = _terms(flat, shape).reshape(-1, 3), np.array([one.slant for one in flat]).ravel()
    misfits = np.zeros(len(flat))
    for _ in range(3):  # A die that fits badly counts for less each time.
        weighted = terms.T * np.repeat(1 / (1 + (misfits / OUTLIER) ** 2) / SCATTER**2, 2)
        covariance = np.linalg.inv(np.diag(PRIOR_DEVIATION**-2) + weighted @ terms)
        plane = covariance @ (PRIOR_PLANE / PRIOR_DEVIATION**2 + weighted @ slants)
        misfits = np.hypot(*(slants - terms @ plane).reshape(-1, 2).T)
    # Where flat dice are themselves hard to judge, only a steeper tilt means anything.
    scatter = statistics.median(misfits) / MEDIAN_MISFIT if len(flat) >= 4 else 0
    return plane, covariance, max(SCATTER, scatter)


def _terms(dice: Sequence[Die], shape: tuple[int, ...]) -> Array:
    """(n, 2, 3): the matrices that take the plane to the slant of a flat die in each die's place."""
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
    # The strip is sampled in eighths of a die: one die wide, from half a die before the middle to one beyond.
    along = way * SURROUNDINGS_PX / 8
    across = along[::-1] * (1, -1)
    axes = np.column_stack([along, across, (len(before) - 1) / 2 - 4 * (along + across)])
    strip = cv2.warpAffine(before, axes, (13, 9), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    profile = np.log(np.median(strip, axis=0) + 20)
    return bool(np.abs(profile - profile[0]).max() >= WALL_CONTRAST)
