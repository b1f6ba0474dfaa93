"""The pip check: finds the pips one by one, and tests that they form a face."""

import cv2
import numpy as np

from vision.faces import CROP_EDGES, CROP_PX, PIP_MAP_PX, Look
from vision.network import peaks
from vision.reading import Image, Point

LEAST_HEAT = 0.3
LEAST_PAINT = 0.45
FACE = slice(14, -14, 2)
TOLERANCE = 0.09  # how far a pip may lie from its place in the pattern, in die edges
EDGE_PX = CROP_PX / CROP_EDGES
REACH = np.hypot(*np.mgrid[:CROP_PX, :CROP_PX] - (CROP_PX - 1) / 2) / EDGE_PX  # from the crop's middle


def _locate(pip_map: Image) -> Image:
    """Each likely pip's offset from the crop's middle, in crop pixels, the likeliest first."""
    inner = pip_map[1:-1, 1:-1]
    found = []
    rows, columns = peaks(inner, max(LEAST_HEAT, 0.5 * float(inner.max())))
    for row, column in sorted(
        zip(rows.tolist(), columns.tolist(), strict=True), key=lambda cell: -inner[cell]
    ):
        (a, b, c), (d, e, f), (g, h, i) = pip_map[row : row + 3, column : column + 3].tolist()
        total = 0.75 * (a + b + c + d + e + f + g + h + i)  # a 3x3 window cuts off the bump's tails
        found.append(
            (column + 1.5 + (c + f + i - a - d - g) / total, row + 1.5 + (g + h + i - a - b - c) / total)
        )
    return np.asarray(np.reshape(found, (-1, 2)) * CROP_PX / PIP_MAP_PX - CROP_PX / 2)


def _painted(crop: Image, pips: Image) -> Image:
    """Keep the pips that have the paint of the boldest one. This goes by the pixels, not by the network.

    It drops the far pips that glow through a clear die.
    """
    if len(pips) < 2:
        return pips
    x, y = (pips + CROP_PX / 2).astype(int).T
    body = np.median(crop[FACE, FACE].reshape(-1, 3), axis=0)
    paints = cv2.blur(crop, (3, 3))[y, x] - body
    boldest = paints[np.argmax((paints**2).sum(axis=1))]
    return np.asarray(pips[paints @ boldest >= LEAST_PAINT * (boldest @ boldest)])


def _is_hole(crop: Image) -> bool:
    """Whether a lone pip is only bare die, with paint around it: the hole of a numeral 6."""
    colours = crop.astype(np.float32)
    contrast = np.linalg.norm(colours - np.median(colours[(REACH > 0.33) & (REACH < 0.42)], axis=0), axis=2)
    return bool(np.median(contrast[REACH < 0.07]) < 0.5 * np.percentile(contrast[REACH < 0.3], 75))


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


def find_pips(look: Look, count: int) -> tuple[Point, ...]:
    """The pips in the picture's pixels, if they form the face of `count`. Otherwise none."""
    found = _locate(look.pip_map)
    if len(found) > count:
        found = _painted(look.crop, found)
    if len(found) != count or not is_face(found / EDGE_PX):
        return ()
    if count == 1 and _is_hole(np.roll(look.crop, -found[0, ::-1].round().astype(int), axis=(0, 1))):
        return ()
    return tuple((x, y) for x, y in (found @ look.axes.T + look.origin).tolist())
