"""Compares colours in a way that a shadow or a second lamp does not upset."""

import cv2
import numpy as np

from vision.reading import Die, Image

Colour = tuple[float, float, float]  # BGR


def median_colour(pixels: Image) -> Colour:
    """For the few pixels of a face, sorting takes a fraction of the time of np.median."""
    ranked = np.sort(pixels.reshape(-1, 3), axis=0)
    lower, upper = ranked[(len(ranked) - 1) // 2].tolist(), ranked[len(ranked) // 2].tolist()
    blue, green, red = ((low + high) / 2 for low, high in zip(lower, upper, strict=True))
    return blue, green, red


def body_colour(image: Image, die: Die) -> Colour:
    side = max(round(0.7 * die.size), 2)
    return median_colour(cv2.getRectSubPix(image, (side, side), (die.x, die.y)))


def differ(colour: Colour, other: Colour, factor: float = 2.0) -> bool:
    """Brighter or darker by more than `factor`, or plainly of another hue."""
    ratios = np.log((np.array(colour) + 15) / (np.array(other) + 15))
    return bool(abs(ratios.mean()) > np.log(factor) or np.ptp(ratios) > 0.45)
