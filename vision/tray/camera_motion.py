"""Measures how the camera moves. It may be held in a hand, or its table knocked.

Each thumbnail is fitted to one keyframe without a hand, so errors don't add up and a hand can't drag the fit
along. It is Lucas-Kanade alignment with robust weights for each cell: bare felt has grain but no corners.
"""

import math
from functools import cache

import cv2
import numpy as np

from vision.reading import Array, Image

PROBE_EVERY_S = 0.8  # Unless the picture jolts, a steady camera is checked for drift only this often.
SHAKY_S = 1.5  # Once the camera has moved, it is measured on every frame for this long.
CELLS = 12, 9
STILL_PX = 0.2  # A smaller move is none.
GRAIN = 0.08  # Even a still picture misfits by this much, in square tones.
FEWEST_CELLS = 6
# These hold the fit back from a shift in x or y, a turn or a zoom for which there is no evidence.
STIFFNESS = np.diag([0.02, 0.02, 0.5, 2.0])


class Stabiliser:
    """Poses and warps are 3x3, in thumbnail pixels."""

    def __init__(self, tone: Image, time_s: float) -> None:
        self._moved_s = self._probed_s = -math.inf
        self._began_s = time_s
        self.shaky = False
        self.set_keyframe(tone, time_s)

    def set_keyframe(self, tone: Image, time_s: float) -> None:
        self._keyframe, self.keyframe_s, self._pose = tone, time_s, np.eye(3)
        self._levels: list[_Level] = []  # made when first needed

    def step(self, tone: Image, time_s: float, jolted: bool) -> Array | None:
        """The warp from the last thumbnail to this one, if the camera is found to have moved."""
        shaky = self.shaky = time_s - self._moved_s < SHAKY_S
        starting = time_s - self._began_s < PROBE_EVERY_S
        if not (shaky or jolted or starting or time_s - self._probed_s > PROBE_EVERY_S):
            return None
        self._probed_s = time_s
        if (pose := self._pose_of(tone, shaky)) is None:
            return None
        before, self._pose, self._moved_s, self.shaky = self._pose, pose, time_s, True
        return np.asarray(pose @ np.linalg.inv(before))

    def _pose_of(self, tone: Image, shaky: bool) -> Array | None:
        """None if the last pose is no worse. Once the camera is `shaky`, less proof is needed."""
        self._levels = self._levels or list(map(_Level, _details(self._keyframe), (2, 4)))
        details, start, fine = _details(tone), self._pose, self._levels[0]
        plain = fine.misfit(details[0], start)[0]
        if not shaky and not _spread(plain > 1.5 * fine.least):
            return None
        warp = self._fit(details, start, np.ones_like(plain))
        moved = _distance(start, warp, tone.shape) > (STILL_PX / 3 if shaky else STILL_PX)
        if moved and _fits_all_over(plain, fine.misfit(details[0], warp)[0], shaky):
            return warp
        # A knocked tray slides over a table that stays. It is the tray that matters.
        astray = plain > 3 * fine.least
        if not _rings_the_middle(astray):
            return None
        warp = self._fit(details, start, astray)
        return warp if _fits_tray(plain, fine.misfit(details[0], warp)[0]) else None

    def _fit(self, details: list[Image], warp: Array, cells: Array) -> Array:
        for level, detail in zip(self._levels[::-1], details[::-1], strict=True):
            warp = level.fit(detail, warp, cells)
        return warp


class _Level:
    """The keyframe at one size. A warp leads from its pixels to those of a later thumbnail, at full size."""

    def __init__(self, detail: Image, step_px: int) -> None:
        self._detail, self._step_px = detail, step_px
        self._slopes = [cv2.Sobel(detail, -1, dx, 1 - dx, scale=1 / 8 / step_px) for dx in (1, 0)]
        self._tensors = np.array([[_cells(a * b) for a in self._slopes] for b in self._slopes])
        self.least = GRAIN + (STILL_PX * step_px / 2) ** 2 * np.trace(self._tensors)
        self._middle = (np.array(detail.shape[::-1]) - 1) * step_px / 2
        self._reach = float(np.hypot(*self._middle))
        x, y = np.meshgrid(*(np.linspace(-1, 1, 2 * count + 1)[1::2] for count in CELLS))
        x, y = x.ravel() * self._middle[0] / self._reach, y.ravel() * self._middle[1] / self._reach
        one, zero = np.ones_like(x), np.zeros_like(x)
        # How each cell moves with a shift in x and in y, a turn and a zoom.
        self._moves = np.array([[one, zero, -y, x], [zero, one, x, y]])
        self._normals = np.einsum("ain,abn,bjn->ijn", self._moves, self._tensors, self._moves)

    def misfit(self, detail: Image, warp: Array) -> tuple[Array, Image]:
        """For each cell, and for each pixel."""
        moved = cv2.warpAffine(
            detail,
            warp[:2] / (1, 1, self._step_px),
            self._detail.shape[::-1],
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        error = self._detail - moved
        return self.least + _cells(error * error), error

    def fit(self, detail: Image, warp: Array, cells: Array) -> Array:
        """Improve the warp for these `cells`. One that fits badly, as under a hand, counts for little."""
        for _ in range(4):
            misfit, error = self.misfit(detail, warp)
            pulls = np.array([_cells(slope * error) for slope in self._slopes]) * cells / misfit
            x, y, turn, zoom = step = np.linalg.solve(
                self._normals @ (cells / misfit) + STIFFNESS, np.einsum("ain,an->i", self._moves, pulls)
            )
            change = np.eye(3)
            change[:2, :2] += np.array([[zoom, -turn], [turn, zoom]]) / self._reach
            change[:2, 2] = self._middle + np.array([x, y]) - change[:2, :2] @ self._middle
            warp = warp @ change
            if np.abs(step).max() < 0.06 * self._step_px**2:
                break
        return warp


def _details(tone: Image) -> list[Image]:
    """The picture without its wide changes of light, at half and at quarter size."""
    half = cv2.pyrDown(tone.astype(np.float32))
    details = [size - cv2.blur(size, (7, 7)) for size in (half, cv2.pyrDown(half))]
    for detail in details:  # bands of flicker would pass for a camera that tilts
        for axis in (0, 1):
            detail -= cv2.reduce(detail, axis, cv2.REDUCE_AVG)
    return details


def _cells(picture: Image) -> Array:
    """The mean of each cell. Two small products of matrices are several times quicker than a resize."""
    rows, columns = map(_shares, picture.shape, CELLS[::-1])
    return np.asarray(rows @ picture @ columns.T).ravel()


@cache
def _shares(pixels: int, cells: int) -> Array:
    """(cells, pixels): each pixel's share in the mean of each cell, along one axis."""
    return cv2.resize(np.eye(pixels, dtype=np.float32), (pixels, cells), interpolation=cv2.INTER_AREA)


def _rings_the_middle(cells: Array) -> bool:
    """Whether these are enough cells for a tray's outline, on all four sides of the picture's middle."""
    rows, columns = np.nonzero(cells.reshape(CELLS[::-1]))
    if len(rows) < 2 * FEWEST_CELLS:
        return False
    return bool(rows.min() < 3 and rows.max() > 5 and columns.min() < 5 and columns.max() > 6)


def _distance(one: Array, other: Array, shape: tuple[int, ...]) -> float:
    """How far apart two warps put the tray's corners, in pixels."""
    corners = np.array([(x * shape[1], y * shape[0], 1) for x in (0.25, 0.75) for y in (0.25, 0.75)]).T
    return float(np.abs((one - other) @ corners).max())


def _fits_tray(plain: Array, steadied: Array) -> bool:
    """Whether an outline round the middle fits far better, and what lies within it no worse."""
    better, worse = ((a < 0.4 * b).reshape(CELLS[::-1]) for a, b in ((steadied, plain), (plain, steadied)))
    if not _rings_the_middle(better):
        return False
    rows, columns = np.nonzero(better)
    within = slice(rows.min() + 1, rows.max()), slice(columns.min() + 1, columns.max())
    return bool(4 * worse[within].sum() < better[within].sum())


def _fits_all_over(plain: Array, steadied: Array, shaky: bool) -> bool:
    """Dice that slide can be fitted too, but then the rest of the picture fits worse."""
    if shaky:
        return bool(np.log(plain / steadied).sum() > 0)
    better = steadied < 0.75 * plain
    # A keyframe that took in a resting hand moves with it, but the dice stay exactly where they were.
    stayed = (4 * plain < steadied).sum() > 1
    return not stayed and _spread(better) and bool(better.sum() >= 4 * (plain < 0.75 * steadied).sum())


def _spread(cells: Array) -> bool:
    """Whether these are enough cells, and far enough apart, to be more than one thing."""
    rows, columns = np.nonzero(cells.reshape(CELLS[::-1]))
    if len(rows) < FEWEST_CELLS:
        return False
    return bool(np.ptp(columns) >= CELLS[0] / 3 and np.ptp(rows) >= CELLS[1] / 3)
