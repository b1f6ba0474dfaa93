"""Cheap measures of a picture for the focus: whether the scene has moved, and how wide its edges are."""

import statistics

import cv2
import numpy as np

from hardware.frames import Image

COARSE_WIDTH_PX = 192  # Only about this many pixels of each row are looked at.
THUMBNAIL_SIZE = (24, 16)  # Each cell is about a die wide, so that blur barely changes it.
CHANGED_LEVELS, CHANGED_CELLS = 20, 4
EDGES, CROP_RADIUS_STEPS = 3, 3
LEAST_CONTRAST = 40  # With fewer grey levels than this, the steepest slope is the sensor's noise.


def thumbnail(image: Image) -> Image:
    """Return the scene's layout, without the brightness of each row, which a flickering lamp changes."""
    cells = cv2.resize(_coarse(image), THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    layout: Image = cells - cells.mean(axis=1, keepdims=True)
    return layout


def moved(before: Image, after: Image) -> bool:
    """Compare two thumbnails."""
    return bool(np.count_nonzero(np.abs(after - before) > CHANGED_LEVELS) >= CHANGED_CELLS)


def edge_width_px(image: Image) -> float | None:
    """Return the width of the strongest edges near the middle, or None if there are none."""
    margin = image.shape[1] // 6  # The sides show the room, at other distances than the tray.
    middle = image[:, margin : image.shape[1] - margin]
    step, reach = _step(image), CROP_RADIUS_STEPS
    contrast = cv2.morphologyEx(_coarse(middle, step), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    widths = []
    for _ in range(EDGES):
        x, y = cv2.minMaxLoc(contrast)[3]
        crop = middle[_around(y * step, reach * step), _around(x * step, reach * step), 1]
        contrast[_around(y, reach), _around(x, reach)] = 0
        smooth = cv2.GaussianBlur(crop.astype(np.float32), (3, 3), 0)
        if np.ptp(smooth) >= LEAST_CONTRAST:
            widths.append(patch_edge_width_px(smooth))
    return statistics.median(widths) if widths else None


def patch_edge_width_px(grey: Image, outliers_percent: float = 0) -> float:
    """Contrast over steepest slope, which depends on neither the colours nor the light.

    For a patch that has not been smoothed, `outliers_percent` leaves the noisiest pixels out.
    """
    low, high = outliers_percent, 100 - outliers_percent
    darkest, brightest = np.percentile(grey, [low, high])
    slope = np.percentile(np.hypot(*np.gradient(grey.astype(np.float32))), high)
    return float((brightest - darkest) / max(slope, 1e-3))


def _step(image: Image) -> int:
    return max(2, int(image.shape[1]) // COARSE_WIDTH_PX)


def _coarse(image: Image, step: int | None = None) -> Image:
    step = step or _step(image)
    return np.ascontiguousarray(image[::step, ::step, 1])


def _around(centre: int, radius: int) -> slice:
    return slice(max(centre - radius, 0), centre + radius + 1)
