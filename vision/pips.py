"""The pip check: finds the pips one by one, and tests that they form a face."""

import numpy as np

from vision.faces import CROP_EDGES, CROP_PX, PIP_MAP_PX, Look
from vision.network import peaks
from vision.reading import Image, Point

LEAST_HEAT = 0.45
TOLERANCE = 0.09  # how far a pip may lie from its place in the pattern, in die edges
EDGE_PX = CROP_PX / CROP_EDGES


def _locate(pip_map: Image) -> Image:
    """Each pip's offset from the crop's middle, in crop pixels."""
    inner = pip_map[1:-1, 1:-1]
    found = []
    for row, column in zip(*peaks(inner, LEAST_HEAT), strict=True):
        around = pip_map[row : row + 3, column : column + 3]
        (left, _, right), (top, _, bottom) = around.sum(axis=0).tolist(), around.sum(axis=1).tolist()
        total = float(around.sum()) * 0.75  # a 3x3 window cuts off the bump's tails
        found.append((column + 1.5 + (right - left) / total, row + 1.5 + (bottom - top) / total))
    return np.asarray(np.reshape(found, (-1, 2)) * CROP_PX / PIP_MAP_PX - CROP_PX / 2)


def is_face(pips: Image) -> bool:
    """Whether points, in die edges from a face's middle, are a die's pattern seen at any slant.

    Every pattern is symmetric about its centre, and a slanted view keeps that and keeps rows straight.
    """
    count = len(pips)
    if not 1 <= count <= 6:
        return False
    centre = pips.mean(axis=0)
    points = (pips - centre) @ (1, 1j)
    lopsided = np.abs(points[:, None] + points).min(axis=1).max() / 2
    if np.hypot(*centre) > 0.15 or lopsided > TOLERANCE / 2:
        return False
    outer = points[np.argsort(np.abs(points))[count % 2 :]]
    if count > 1 and np.abs(outer).min() < 0.1:
        return False
    if count == 6:  # some pip lies halfway between two others
        halfway = np.abs((outer[:, None] + outer)[np.triu_indices(6, 1)][:, None] / 2 - outer)
        return bool(halfway.min() < TOLERANCE / 2)
    # The corners of a four or five span an area; in a line they are something else.
    return count < 4 or bool((outer[:, None] * outer.conj()).imag.max() > 0.025)


def find_pips(look: Look) -> tuple[Point, ...]:
    """The pips in the picture's pixels, or none if they form no face."""
    found = _locate(look.pip_map)
    if not is_face(found / EDGE_PX):
        return ()
    return tuple((x, y) for x, y in (found @ look.axes.T + look.origin).tolist())
