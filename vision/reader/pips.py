"""The pip check: finds the pips one by one, and tests that they form a face."""

from itertools import combinations

import cv2
import numpy as np

from vision.colour import median_colour
from vision.reader.crops import CROP_PX, EDGE_PX
from vision.reader.faces import PIP_MAP_PX, FacePrediction
from vision.reader.network import peaks
from vision.reading import Array, Image, Point

LEAST_SCORE = 0.3  # of a pip on the face reader's map
LEAST_PAINT = 0.45  # as a share of the boldest pip's
FACE = slice(14, -14, 2)  # rows or columns of a crop that show only the face
TOLERANCE = 0.09  # how far a pip may lie from its place in the pattern, in die edges


def _locate(pip_map: Array) -> Array:
    """Each likely pip's offset from the crop's middle, in crop pixels, the likeliest first."""
    inner = pip_map[1:-1, 1:-1]
    found = []
    rows, columns = peaks(inner, max(LEAST_SCORE, 0.5 * float(inner.max())))
    for row, column in sorted(
        zip(rows.tolist(), columns.tolist(), strict=True), key=lambda cell: -inner[cell]
    ):
        (a, b, c), (d, e, f), (g, h, i) = pip_map[row : row + 3, column : column + 3].tolist()
        total = 0.75 * (a + b + c + d + e + f + g + h + i)  # a 3x3 window cuts off the bump's tails
        found.append(
            (column + 1.5 + (c + f + i - a - d - g) / total, row + 1.5 + (g + h + i - a - b - c) / total)
        )
    return np.asarray(np.reshape(found, (-1, 2)) * CROP_PX / PIP_MAP_PX - CROP_PX / 2)


def _paint(crop: Image, pips: Array) -> Array:
    """How much of the boldest pip's paint each pip has. This goes by the pixels, not by the network."""
    x, y = (pips + CROP_PX / 2).astype(int).T
    body = np.array(median_colour(crop[FACE, FACE]))
    paints = cv2.blur(crop, (3, 3))[y, x] - body
    boldest = paints[np.argmax((paints**2).sum(axis=1))]
    return np.asarray(paints @ boldest / (boldest @ boldest + 1e-9))


def is_face(pips: Array) -> bool:
    """Whether points, in die edges from a face's middle, are a die's pattern seen at any slant.

    Every pattern is symmetric about its centre, and a slanted view keeps that and keeps rows straight.
    """
    count = len(pips)
    if not 1 <= count <= 6:
        return False
    places = [complex(x, y) for x, y in pips.tolist()]
    centre = sum(places) / count
    points = sorted((place - centre for place in places), key=abs)
    if abs(centre) > 0.15 or any(min(abs(a + b) for b in points) > TOLERANCE for a in points):
        return False
    outer = points[count % 2 :]
    if outer and abs(outer[0]) < 0.1:
        return False
    if count == 6:  # some pip lies halfway between two others
        return any(abs(a + b - 2 * c) < TOLERANCE for a, b in combinations(outer, 2) for c in outer)
    # The corners of a four or five span an area; in a line they are something else.
    return count < 4 or any(abs((a * b.conjugate()).imag) > 0.025 for a, b in combinations(outer, 2))


def find_pips(prediction: FacePrediction, count: int) -> tuple[Point, ...]:
    """The pips in the picture's pixels, if they form the face of `count`. Otherwise none."""
    if prediction.pip_map.max() <= LEAST_SCORE:
        return ()
    found = _locate(prediction.pip_map)
    if len(found) > count:  # some may be the far pips, glowing through a clear die
        found = found[_paint(prediction.crop.image, found) >= LEAST_PAINT]
    if len(found) != count or not is_face(found / EDGE_PX):
        return ()
    return tuple((x, y) for x, y in (found @ prediction.crop.axes.T + prediction.crop.origin).tolist())
