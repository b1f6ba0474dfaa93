"""How the camera sees the tray's plane, measured from the dice themselves.

Every die is the same square, so the way that dice shrink and skew across the picture gives the camera's
tilt and its lens's barrel, with no chessboard. Flat points are in die widths, as seen from straight above.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.reading import Array, Die

# These are the prior's means and deviations for the tilt about x and y, the log focal length and the barrel.
_PRIOR = np.array([0.0, 0.0, np.log(1.7), 0.02])
_PRIOR_SD = np.array([0.3, 0.3, 0.45, 0.08])
_SIDES_SHOW_DEG = 33  # From this angle a side is wide enough to be taken for a die.
_SIZE_ERROR, _PIP_ERROR = 0.07, 0.025  # These are relative. Pips are placed far more exactly than outlines.
MAX_BARREL, MAX_TILT = 0.3, 0.8


@dataclass(frozen=True)
class CameraGeometry:
    frame: tuple[int, int]  # width, height
    tilt: tuple[float, float]  # radians about the picture's x and y
    focal: float  # in half diagonals of the picture
    barrel: float
    distance: float  # from the lens to the plane of the dice's tops, in die widths

    @property
    def tilt_deg(self) -> float:
        return float(np.degrees(np.hypot(*self.tilt)))

    def flatten(self, pixels: ArrayLike) -> Array:
        """Flat points (n, 2) of pixels (n, 2)."""
        centred = (np.asarray(pixels, float) - self._middle) / np.hypot(*self._middle)
        ahead = self.focal * np.maximum(1 - self.barrel * (centred**2).sum(axis=1), 0.3)
        rays = np.column_stack([centred, ahead]) @ self._turn.T
        return np.asarray(rays[:, :2] / np.maximum(rays[:, 2:], 0.1) * self.distance)

    def unflatten(self, flat: ArrayLike) -> Array:
        """Pixels (n, 2) of flat points (n, 2)."""
        points = np.asarray(flat, float)
        rays = np.column_stack([points, np.full(len(points), self.distance)]) @ self._turn
        straight = rays[:, :2] / np.maximum(rays[:, 2:], 0.1) * self.focal
        bend = 1 + np.sqrt(1 + 4 * self.barrel * (straight**2).sum(axis=1, keepdims=True))
        return np.asarray(straight * 2 / bend * np.hypot(*self._middle) + self._middle)

    def die_px(self, pixels: ArrayLike) -> Array:
        """How wide a die looks at each of the pixels (n, 2)."""
        points = np.asarray(pixels, float)
        here = self.flatten(points)
        (ax, ay), (bx, by) = ((self.flatten(points + step) - here).T for step in np.eye(2))
        return np.asarray(1 / np.sqrt(np.abs(ax * by - ay * bx) + 1e-12))

    def is_side_of(self, face: Die, top: Die) -> bool:
        """Whether `face` lies just where a side of the die `top` shows, seen from a steep angle."""
        here, there = self.flatten([(face.x, face.y), (top.x, top.y)])
        # The flat origin is under the lens, so this is the slope of the line of sight.
        slope = there / self.distance
        # A side's middle is half a die lower than the top, and half a die out from it towards the lens.
        out = here - there + slope / 2
        steep = np.hypot(*slope) > np.tan(np.radians(_SIDES_SHOW_DEG))
        return bool(steep and 0.25 < np.hypot(*out) < 0.7 and out @ slope < -0.2 * np.hypot(*slope))

    @cached_property
    def _middle(self) -> Array:
        return np.array([(side - 1) / 2 for side in self.frame])

    @cached_property
    def _turn(self) -> Array:
        return np.asarray(cv2.Rodrigues(np.array([*self.tilt, 0.0]))[0])


def fit_geometry(frame: tuple[int, int], dice: Sequence[Die]) -> CameraGeometry:
    """The geometry under which `dice` come closest to being equal squares."""
    centres, sizes = np.array([(die.x, die.y) for die in dice]), np.array([die.size for die in dice])
    starts, ends, lengths = _pip_spans(dice)

    def geometry_of(guess: Array, distance: float = 1.0) -> CameraGeometry:
        tilt_x, tilt_y, focal, barrel = guess.tolist()
        return CameraGeometry(frame, (tilt_x, tilt_y), float(np.exp(focal)), barrel, distance)

    def misfit(guess: Array) -> Array:
        geometry = geometry_of(guess)
        spans = np.linalg.norm(geometry.flatten(ends) - geometry.flatten(starts), axis=1) / lengths
        return np.concatenate(
            [
                _scatter(sizes / geometry.die_px(centres), _SIZE_ERROR),
                _scatter(spans, _PIP_ERROR),
                (guess - _PRIOR) / _PRIOR_SD,
            ]
        )

    guess = _PRIOR + np.array([0.02, 0.02, 0, 0])  # At zero tilt, a saddle point, the fit would stall.
    for _ in range(25):
        errors = misfit(guess)
        slopes = np.column_stack([(misfit(guess + nudge) - errors) / 1e-4 for nudge in np.eye(4) * 1e-4])
        step = np.linalg.lstsq(slopes, -errors, rcond=None)[0]
        guess = guess + 0.7 * np.clip(step, -0.15, 0.15)
        guess = np.clip(guess, [-MAX_TILT, -MAX_TILT, -0.5, 0], [MAX_TILT, MAX_TILT, 2, MAX_BARREL])
    return geometry_of(guess, float(np.median(geometry_of(guess).die_px(centres) / sizes)))


def _scatter(measures: Array, error: float) -> Array:
    """Residuals from the mean in units of `error`, compressed so that an odd die counts less."""
    if not len(measures):
        return measures
    logs = np.log(np.maximum(measures, 1e-9))
    return np.asarray(2 * np.arcsinh((logs - logs.mean()) / error / 2))


def _pip_spans(dice: Sequence[Die]) -> tuple[Array, Array, Array]:
    """Pairs of corner pips, and their distance on the die. Sixes are left out: their spacing varies."""
    spans: list[tuple[float, ...]] = []
    for die in dice:
        if die.doubt or die.value in (1, 6) or len(die.pips) != die.value:
            continue
        pips = np.array(die.pips)
        corners = pips[np.argsort(-np.linalg.norm(pips - pips.mean(axis=0), axis=1))[: die.value // 2 * 2]]
        pairs = sorted(combinations(corners, 2), key=lambda pair: -float(np.linalg.norm(pair[0] - pair[1])))
        spans += [(*start, *end, np.sqrt(2) if rank < 2 else 1) for rank, (start, end) in enumerate(pairs)]
    table = np.array(spans).reshape(-1, 5)
    return table[:, :2], table[:, 2:4], table[:, 4]
