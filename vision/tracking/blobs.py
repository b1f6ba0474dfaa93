"""The connected parts of a mask, and their shapes. Lengths are in thumbnail pixels."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.reading import Box, Image
from vision.tray.thumbnail import SQUARE, Thumbnail

# These lengths are in die widths, and these areas in die faces.
JOINED = 0.2  # Gaps this wide, as between a die's pips and its outline, are closed.
LEAST_AREA = 0.12  # A white die on white shows only its pips and its outline.
LEAST_THICKNESS = 0.55  # No die is thinner.
FLYING_AREA = 0.6  # A die in flight covers at least this much.
FLYING_LENGTH = 5.0  # A die in flight, blurred by its speed, is no longer than this.
# A blob with more than this share of shade this close round it is a piece of a hand.
SHADED_SHARE, SURROUND = 0.3, 0.33
# A hand reaches in from the picture's edge. Elsewhere it must be larger than five dice with their shadows.
HAND_AREA, HAND_AREA_INSIDE = 2.5, 22


@dataclass(frozen=True, eq=False)
class Blob:
    window: tuple[slice, slice]
    mask: Image  # It has the window's size.
    area: int
    at_edge: bool
    large: bool  # It is as large as a hand.

    @cached_property
    def thickness(self) -> float:
        """The diameter of the largest circle within it."""
        padded = cv2.copyMakeBorder(self.mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        return 2 * cv2.minMaxLoc(cv2.distanceTransform(padded, cv2.DIST_L2, 3))[1] - 1

    def box(self, scale: float) -> Box:
        rows, columns = self.window
        return columns.start * scale, rows.start * scale, columns.stop * scale, rows.stop * scale

    def count(self, mask: Image) -> int:
        return cv2.countNonZero(cv2.bitwise_and(mask[self.window], self.mask))

    def outline(self, now: Thumbnail, model: Thumbnail) -> float:
        """Its outline's strength in the frame over that in the model. It is low where a thing has left."""
        rim = cv2.subtract(self.mask, cv2.erode(self.mask, SQUARE, iterations=2, borderValue=(0,)))
        here, there = (cv2.mean(each.edges[self.window], rim)[0] for each in (now, model))
        return here / max(there, 1e-3)

    def stands_alone(self, shade: Image, width: float) -> bool:
        """Whether it is small, and most of what lies round it is as bright as the background."""
        reach = max(round(SURROUND * width), 2)
        about = shade[tuple(slice(max(side.start - reach, 0), side.stop + reach) for side in self.window)]
        shaded = cv2.countNonZero(about) - self.count(shade)
        return not self.large and shaded < SHADED_SHARE * (about.size - self.area)

    def is_thin(self, width: float) -> bool:
        return self.thickness < LEAST_THICKNESS * width

    def may_be_flying(self, width: float) -> bool:
        fits = self.area > FLYING_AREA * width**2 and max(self.mask.shape) < FLYING_LENGTH * width
        return fits and not (self.at_edge or self.is_thin(width))


def find_blobs(mask: Image, width: float) -> list[Blob]:
    """`width` is a die's. Holes are filled, except in large blobs: a ring covers no dice."""
    if not cv2.hasNonZero(mask):
        return []
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, SQUARE, iterations=max(round(JOINED * width), 1))
    blobs = []
    for contour in cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, columns, rows = cv2.boundingRect(contour)
        if columns * rows >= LEAST_AREA * width**2:
            window, part = np.s_[y : y + rows, x : x + columns], np.zeros((rows, columns), np.uint8)
            area = cv2.countNonZero(cv2.drawContours(part, [contour], 0, (255,), cv2.FILLED, offset=(-x, -y)))
            at_edge = x == 0 or y == 0 or x + columns == mask.shape[1] or y + rows == mask.shape[0]
            large = area > (HAND_AREA if at_edge else HAND_AREA_INSIDE) * width**2
            kept = cv2.bitwise_and(part, closed[window]) if large else part
            blobs.append(Blob(window, kept, cv2.countNonZero(kept), at_edge, large))
    return blobs
