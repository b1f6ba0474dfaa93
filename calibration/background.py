"""The background model: a small picture of the empty tray, and the marks and glare that the report names."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.area import Area
from vision.pictures import shrink, size_of
from vision.reading import Die, Image, Point

KEPT_PX = 20  # A die is this wide in the stored picture, which is enough to tell it from a screw.
MAX_SIDE_PX = 720
_IN_SHADOW, _ON_DIE = 1, 2


def empty_tray(pictures: Sequence[tuple[Image, Sequence[Die]]], die_px: float) -> Image:
    """The median of the pictures, with the dice given with each masked out."""
    frame = size_of(pictures[0][0])
    zoom = min(KEPT_PX / die_px, MAX_SIDE_PX / max(frame), 1)
    size = max(round(frame[0] * zoom), 8), max(round(frame[1] * zoom), 8)
    smalls = [cv2.resize(image, size, interpolation=cv2.INTER_AREA) for image, _ in pictures]
    layers = np.array([_lit_like(small, smalls[-1], die_px * zoom) for small in smalls])
    nearness = np.array([_near_dice(size, dice, zoom) for _, dice in pictures])
    # Shadows are left out too, except where no picture shows the floor without one.
    hidden = (nearness > nearness.min(axis=0)) | (nearness == _ON_DIE)
    # Hidden pixels sort to the end, so the median of those seen is found by their count.
    ranked = np.sort(np.where(hidden[..., None], np.uint8(255), layers), axis=0)
    seen = len(layers) - hidden.sum(axis=0, dtype=int)
    median = np.take_along_axis(ranked, (seen // 2)[None, ..., None], axis=0)[0]
    return np.asarray(cv2.inpaint(median, (seen == 0).astype(np.uint8), 2, cv2.INPAINT_TELEA))


def _near_dice(size: tuple[int, int], dice: Sequence[Die], zoom: float) -> Image:
    nearness = np.zeros(size[::-1], np.uint8)
    for level, reach in ((_IN_SHADOW, 1.5), (_ON_DIE, 0.95)):
        for die in dice:
            middle = round(die.x * zoom), round(die.y * zoom)
            cv2.circle(nearness, middle, round(reach * die.size * zoom), (level,), -1)
    return nearness


def _lit_like(picture: Image, other: Image, die_px: float) -> Image:
    """`picture` relit to match `other`. Otherwise the places of masked dice would show as patches."""
    width, height = size_of(picture)
    coarse = max(round(width / die_px), 2), max(round(height / die_px), 2)
    this, that = (shrink(each, coarse).astype(np.float32) + 4 for each in (picture, other))
    gains = cv2.medianBlur(cv2.medianBlur(that / this, 5), 5)  # The median removes dice and fingers.
    return np.asarray(cv2.multiply(picture, cv2.resize(gains, (width, height)), dtype=cv2.CV_8U))


def find_marks(background: Image, frame: tuple[int, int], area: Area, die_px: float) -> list[Point]:
    """Spots in the area that have about the size and the contrast of a pip."""
    zoom = background.shape[1] / frame[0]
    grey, pip_px = cv2.cvtColor(background, cv2.COLOR_BGR2GRAY), 0.2 * die_px * zoom
    side = 2 * round(1.5 * pip_px) + 1
    spots = (cv2.absdiff(grey, cv2.medianBlur(grey, max(side, 3))) > 28).astype(np.uint8)
    _, _, stats, middles = cv2.connectedComponentsWithStats(spots)
    return [
        (x, y)
        for (_, _, width, height, count), (x, y) in zip(stats[1:], (middles[1:] / zoom).tolist(), strict=True)
        if 0.5 * pip_px <= min(width, height)
        and max(width, height) <= min(2.6 * pip_px, 1.7 * min(width, height))
        and count > 0.4 * width * height
        and area.holds(x, y, -1.2 * die_px)  # Anything nearer the edge is on the wall.
    ]


def find_glare(background: Image, frame: tuple[int, int], area: Area, die_px: float) -> Point | None:
    """The middle of the largest washed-out patch in the area, if it could hide a die's pips."""
    zoom = background.shape[1] / frame[0]
    inside, darkest = area.mask(frame, size_of(background)), background.min(axis=2)
    washed = (darkest >= max(235, np.median(darkest[inside > 0]) + 40)) & (inside > 0)
    count, _, stats, middles = cv2.connectedComponentsWithStats(washed.astype(np.uint8))
    if count < 2 or stats[1:, cv2.CC_STAT_AREA].max() < (die_px * zoom) ** 2:
        return None
    x, y = middles[1 + stats[1:, cv2.CC_STAT_AREA].argmax()] / zoom
    return float(x), float(y)
