"""Finds the parts of a frame that have any spots at all, so that the finder can skip bare felt."""

import cv2
import numpy as np

from vision.reader.pyramid import Pyramid
from vision.reading import Box

DIE_PX = 12  # at this size a pip is about as wide as the 3x3 filters
CELL_PX = 4
# Determinants of the Hessian. A pip 15 levels from its face gives about 2,000.
FAINTEST, PLAINEST = 60, 600
MOST_BOXES, MOST_SHARE = 12, 0.6  # beyond either, one pass over the whole frame is quicker


def speckled(pyramid: Pyramid, size: float) -> list[Box]:
    """Boxes that hold every die of this size, with a die's width of its surroundings."""
    height, width = pyramid.shape
    small = pyramid.zoomed(DIE_PX / size)
    xx, yy, xy = (cv2.Sobel(small, cv2.CV_32F, *order) for order in ((2, 0), (0, 2), (1, 1)))
    # Unlike a gradient, the determinant ignores walls and other long edges.
    blue, green, red = cv2.split(xx * yy - xy * xy)
    spots = cv2.max(cv2.max(blue, green), red)
    marked = (spots > np.clip(spots.max() / 30, FAINTEST, PLAINEST)).astype(np.uint8)
    cells = cv2.dilate(marked, np.ones((2 * DIE_PX - 3,) * 2, np.uint8))[::CELL_PX, ::CELL_PX]
    boxes = cv2.connectedComponentsWithStats(np.ascontiguousarray(cells))[2][1:, :4]
    if len(boxes) > MOST_BOXES or (boxes[:, 2] * boxes[:, 3]).sum() > MOST_SHARE * cells.size:
        return [(0, 0, width, height)]
    step = CELL_PX * size / DIE_PX
    return [
        ((x - 0.5) * step, (y - 0.5) * step, (x + w) * step, (y + h) * step) for x, y, w, h in boxes.tolist()
    ]
