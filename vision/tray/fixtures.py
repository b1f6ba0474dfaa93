"""Tells a die from a fixed mark that looks like one, by a picture of the tray from before."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.colour import differ, median_colour
from vision.reading import Die, Image

_SAME = 0.3  # Print differs from its earlier picture by less than this share of its detail.
_PIP_REACH = 0.2  # A pip and its edge reach this far from its centre, in die widths.
_MOST_PX = 32  # A die is compared at no more than this width, since more pixels show no more pips.


def is_fixture(die: Die, image: Image, backdrop: Image, others: Sequence[Die] = ()) -> bool:
    """Whether what looks like a die was there in the empty tray too: a screw, a label, print.

    The `others` are dice that may hide part of it.
    """
    zoom = backdrop.shape[1] / image.shape[1]
    side = max(round(die.size * zoom), 6)
    wide = side + side // 2 * 2  # The tray may have been knocked since, by up to half a die.
    known = cv2.getRectSubPix(
        backdrop, (wide, wide), ((die.x + 0.5) * zoom - 0.5, (die.y + 0.5) * zoom - 0.5)
    )
    # Nearly every die lies where the floor is far plainer than its face, and that is quickly told.
    middle = cv2.getRectSubPix(image, (max(round(die.size), 2),) * 2, (die.x, die.y))
    if not others and cv2.meanStdDev(known)[1].max() < 0.25 * cv2.meanStdDev(middle)[1].max():
        return False
    seen = cv2.getRectSubPix(image, (round(wide / zoom),) * 2, (die.x, die.y))
    if side > _MOST_PX:
        zoom, side, wide = zoom * 2 * _MOST_PX / wide, _MOST_PX, 2 * _MOST_PX
    seen, known = (cv2.resize(each, (wide, wide), interpolation=cv2.INTER_AREA) for each in (seen, known))
    inner = (slice(side // 2, -(side // 2)),) * 2
    visible = np.ones((side, side), np.uint8)
    for other in others:
        at = round((other.x - die.x) * zoom + side / 2), round((other.y - die.y) * zoom + side / 2)
        cv2.circle(visible, at, round(0.8 * other.size * zoom), (0,), -1)
    if visible.mean() < 0.25:
        return False
    if len(die.pips) > 1:  # Bare print has so little detail that a shadow's edge beside it would outweigh it.
        near_pips = np.zeros_like(visible)
        for x, y in (np.array(die.pips) - (die.x, die.y)) * zoom + side / 2:
            cv2.circle(near_pips, (int(x), int(y)), round(_PIP_REACH * side), (1,), -1)
        visible = visible & near_pips if (visible & near_pips).any() else visible
    # A difference and not a correlation, which would match a die with its own faint trace.
    detail, mask = _detail(seen, side)[inner], None if visible.all() else visible
    misfit, _, (x, y), _ = cv2.minMaxLoc(
        cv2.matchTemplate(_detail(known, side), detail, cv2.TM_SQDIFF, mask=mask)
    )
    if misfit >= _SAME * (detail[visible > 0] ** 2).sum():
        return False
    patches = seen[inner], known[y : y + side, x : x + side]
    now, then = (median_colour(patch[visible > 0]) for patch in patches)
    return not differ(now, then, 1.7)  # A one that lies on a hole has the hole's pattern, but not its colour.


def _detail(patch: Image, die_px: int) -> Image:
    """What is of a pip's size, the same in light or in a die's shadow."""
    logs = np.log(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY).astype(np.float32) + 12)
    return np.asarray(
        cv2.GaussianBlur(logs, (0, 0), die_px / 22) - cv2.GaussianBlur(logs, (0, 0), die_px / 8)
    )
