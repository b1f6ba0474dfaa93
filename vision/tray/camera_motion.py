"""Measures how the camera moves. It may be held in a hand, or its table knocked.

Each thumbnail is fitted to one reference picture without a hand, so errors don't add up and a hand can't drag
the fit along. This is Lucas-Kanade alignment, since bare felt has grain but no corners to track.

The picture is divided into a grid of cells. A cell's misfit is the mean square of its difference from the
reference. `unmoved` holds each cell's misfit if the camera has stayed, and `steadied` that after a new warp.
"""

import math
from functools import cache

import cv2
import numpy as np

from vision.reading import Array, Image

PROBE_EVERY_S = 0.8  # Unless the picture jolts, a steady camera is checked for drift only this often.
SHAKY_S = 1.5  # Once the camera has moved, it is measured on every frame for this long.
CELLS = 12, 9  # The columns and rows of the grid.
STILL_PX = 0.2  # A smaller move is none.
GRAIN = 0.08  # Even a still picture misfits by this much, in square tones.
FEWEST_CELLS = 6  # A change in fewer cells may be a single thing that moved.
# A cell has changed if its misfit is the first times its noise, and has surely changed at the second.
CHANGED, SURELY_CHANGED = 1.5, 3
# One misfit is better than another below the first share of it, and far better below the second.
BETTER, FAR_BETTER = 0.75, 0.4
CONVERGED_PX = 0.06  # Times the square of a level's step: after a smaller correction, the fit is done.
# These hold the fit back from a shift in x or y, a turn or a zoom for which there is no evidence.
STIFFNESS = np.diag([0.02, 0.02, 0.5, 2.0])


class Stabiliser:
    """Poses and warps are 3x3, in thumbnail pixels."""

    def __init__(self, tone: Image, time_s: float) -> None:
        self._moved_s = self._probed_s = -math.inf
        self._began_s = time_s
        self.shaky = False
        self.set_reference(tone, time_s)

    def set_reference(self, tone: Image, time_s: float) -> None:
        self._reference, self.reference_s, self._pose = tone, time_s, np.eye(3)
        self._levels: list[_Level] = []  # They are made when first needed.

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
        self._levels = self._levels or list(map(_Level, _details(self._reference), (2, 4)))
        details, start, fine = _details(tone), self._pose, self._levels[0]
        unmoved = fine.misfit(details[0], start)[0]
        if not shaky and not _widespread(unmoved > CHANGED * fine.noise):
            return None
        warp = self._fit(details, start, np.ones_like(unmoved))
        moved = _distance(start, warp, tone.shape) > (STILL_PX / 3 if shaky else STILL_PX)
        if moved and _fits_all_over(unmoved, fine.misfit(details[0], warp)[0], shaky):
            return warp
        # A knocked tray slides over a table that stays. It is the tray that matters.
        astray = unmoved > SURELY_CHANGED * fine.noise
        if not _rings_the_middle(astray):
            return None
        warp = self._fit(details, start, astray)
        return warp if _fits_tray(unmoved, fine.misfit(details[0], warp)[0]) else None

    def _fit(self, details: list[Image], warp: Array, cells: Array) -> Array:
        for level, detail in zip(self._levels[::-1], details[::-1], strict=True):
            warp = level.fit(detail, warp, cells)
        return warp


class _Level:
    """The reference at one size. A warp leads from its pixels to those of a later thumbnail, at full size."""

    def __init__(self, detail: Image, step_px: int) -> None:
        self._detail, self._step_px = detail, step_px
        self._slopes = [cv2.Sobel(detail, -1, dx, 1 - dx, scale=1 / 8 / step_px) for dx in (1, 0)]
        # The structure tensor of a cell says how much its misfit grows with a shift in each direction.
        tensors = np.array([[_cells(a * b) for a in self._slopes] for b in self._slopes])
        # This is the misfit that grain, and a move too small to matter, give each cell.
        self.noise = GRAIN + (STILL_PX * step_px / 2) ** 2 * np.trace(tensors)
        self._middle = (np.array(detail.shape[::-1]) - 1) * step_px / 2
        self._reach = float(np.hypot(*self._middle))
        x, y = np.meshgrid(*(np.linspace(-1, 1, 2 * count + 1)[1::2] for count in CELLS))
        x, y = x.ravel() * self._middle[0] / self._reach, y.ravel() * self._middle[1] / self._reach
        one, zero = np.ones_like(x), np.zeros_like(x)
        # How each cell moves with a shift in x and in y, a turn and a zoom.
        self._moves = np.array([[one, zero, -y, x], [zero, one, x, y]])
        # This is each cell's part in the matrix of the least-squares equations.
        self._normals = np.einsum("ain,abn,bjn->ijn", self._moves, tensors, self._moves)

    def misfit(self, detail: Image, warp: Array) -> tuple[Array, Image]:
        """The misfit of each cell, and the signed error of each pixel."""
        moved = cv2.warpAffine(
            detail,
            warp[:2] / (1, 1, self._step_px),
            self._detail.shape[::-1],
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        error = self._detail - moved
        return self.noise + _cells(error * error), error

    def fit(self, detail: Image, warp: Array, cells: Array) -> Array:
        """Improve the warp for these `cells`. One that fits badly, as under a hand, counts for little."""
        for _ in range(4):
            misfit, error = self.misfit(detail, warp)
            # Each cell pulls the warp in x and y, towards where it would fit better.
            pulls = np.array([_cells(slope * error) for slope in self._slopes]) * cells / misfit
            x, y, turn, zoom = step = np.linalg.solve(
                self._normals @ (cells / misfit) + STIFFNESS, np.einsum("ain,an->i", self._moves, pulls)
            )
            change = np.eye(3)
            change[:2, :2] += np.array([[zoom, -turn], [turn, zoom]]) / self._reach
            change[:2, 2] = self._middle + np.array([x, y]) - change[:2, :2] @ self._middle
            warp = warp @ change
            if np.abs(step).max() < CONVERGED_PX * self._step_px**2:
                break
        return warp


def _details(tone: Image) -> list[Image]:
    """The picture without its wide changes of light, at half and at quarter size."""
    half = cv2.pyrDown(tone.astype(np.float32))
    details = [size - cv2.blur(size, (7, 7)) for size in (half, cv2.pyrDown(half))]
    for detail in details:  # Bands of flicker would pass for a camera that tilts.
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
    middle_rows, middle_columns = (3, 5), (5, 6)  # The first and the last of each.
    sides = (rows, middle_rows), (columns, middle_columns)
    return all(each.min() < first and each.max() > last for each, (first, last) in sides)


def _distance(one: Array, other: Array, shape: tuple[int, ...]) -> float:
    """How far apart two warps put the tray's corners, in pixels."""
    corners = np.array([(x * shape[1], y * shape[0], 1) for x in (0.25, 0.75) for y in (0.25, 0.75)]).T
    return float(np.abs((one - other) @ corners).max())


def _fits_tray(unmoved: Array, steadied: Array) -> bool:
    """Whether an outline round the middle fits far better, and what lies within it no worse."""
    better, worse = (
        (a < FAR_BETTER * b).reshape(CELLS[::-1]) for a, b in ((steadied, unmoved), (unmoved, steadied))
    )
    if not _rings_the_middle(better):
        return False
    rows, columns = np.nonzero(better)
    within = slice(rows.min() + 1, rows.max()), slice(columns.min() + 1, columns.max())
    return bool(4 * worse[within].sum() < better[within].sum())


def _fits_all_over(unmoved: Array, steadied: Array, shaky: bool) -> bool:
    """Dice that slide can be fitted too, but then the rest of the picture fits worse."""
    if shaky:
        return bool(np.log(unmoved / steadied).sum() > 0)
    better = steadied < BETTER * unmoved
    # A reference that took in a resting hand moves with it, but the dice stay exactly where they were.
    stayed = (4 * unmoved < steadied).sum() > 1
    return (
        not stayed and _widespread(better) and bool(better.sum() >= 4 * (unmoved < BETTER * steadied).sum())
    )


def _widespread(cells: Array) -> bool:
    """Whether these are enough cells, and far enough apart, to be more than one thing."""
    rows, columns = np.nonzero(cells.reshape(CELLS[::-1]))
    if len(rows) < FEWEST_CELLS:
        return False
    return bool(np.ptp(columns) >= CELLS[0] / 3 and np.ptp(rows) >= CELLS[1] / 3)
