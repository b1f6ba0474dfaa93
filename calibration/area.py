"""The playing area: found from the empty tray and the places where dice came to rest, or given by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from calibration.errors import CalibrationError
from calibration.geometry import CameraGeometry
from vision.reading import Array, Image, Point
from vision.tray.floor import find_floor

Shape = Literal["round", "rectangular", "open", "drawn"]
MAX_CORNERS = 64
SMALLEST_TRAY = 5  # Anything fewer die widths across is a pattern on the floor.


@dataclass(frozen=True)
class Area:
    """Dice count when the middle of their top face is inside `outline`."""

    shape: Shape  # "open" is the whole picture: a bare table, or a tray whose edge does not show.
    outline: tuple[Point, ...]

    def holds(self, x: float, y: float, slack_px: float = 0.0) -> bool:
        """Negative slack asks whether the point is well inside."""
        return (
            cv2.pointPolygonTest(np.array(self.outline, np.float32), (float(x), float(y)), True) >= -slack_px
        )

    def mask(self, frame: tuple[int, int], size: tuple[int, int]) -> Image:
        """uint8, 1 inside, for a copy of the `frame` reduced to `size`."""
        mask = np.zeros(size[::-1], np.uint8)
        cv2.fillPoly(mask, [np.rint(np.array(self.outline) * size / frame - 0.5).astype(np.int32)], (1,))
        return mask


def whole_picture(frame: tuple[int, int]) -> Area:
    width, height = frame
    return Area("open", ((0, 0), (width, 0), (width, height), (0, height)))


def drawn_area(corners: Sequence[Sequence[float]], frame: tuple[int, int], die_px: float | None) -> Area:
    """A user's outline, checked. Corners may come in any order: the area is their convex hull."""
    try:
        points = np.array(corners, float)
    except (TypeError, ValueError, OverflowError):
        points = np.zeros(0)
    if points.ndim != 2 or points.shape[1] != 2 or not 3 <= len(points) <= MAX_CORNERS:
        raise CalibrationError("area_corners", most=MAX_CORNERS)
    if not np.isfinite(points).all():
        raise CalibrationError("area_not_finite")
    hull = cv2.convexHull(np.clip(points, 0, frame).astype(np.float32))
    if cv2.contourArea(hull) < (3 * (die_px or min(frame) / 20)) ** 2:
        raise CalibrationError("area_too_small", width=frame[0], height=frame[1])
    return Area("drawn", _points(hull))


def find_area(background: Image, geometry: CameraGeometry, rests: Sequence[Point]) -> Area:
    """The floor that the dice rested on. When its edge is unclear, the area errs on the large side."""
    floor = find_floor(background, geometry.frame, rests, float(np.median(geometry.die_px(rests))))
    if floor is None:
        return whole_picture(geometry.frame)
    return _tray_area(geometry.flatten(_subdivide(floor.outline)).astype(np.float32), floor.margin, geometry)


def _tray_area(flat: Array, margin: float, geometry: CameraGeometry) -> Area:
    box = cv2.minAreaRect(flat)
    if min(box[1]) < SMALLEST_TRAY:
        return whole_picture(geometry.frame)
    filled = cv2.contourArea(flat) / (box[1][0] * box[1][1])
    is_round = filled < 0.86 and _oval_fit(flat) > 0.95
    if not is_round and filled < 0.94:
        flat = np.asarray(cv2.boxPoints(box))  # A corner may be lost in a shadow, or under a hand.
    # A die's top is nearer the lens than the floor under it, so it shows further out.
    tops = np.vstack([flat, flat * (1 + 0.7 / geometry.distance)])
    return Area("round" if is_round else "rectangular", _widened(tops, margin, geometry))


def _oval_fit(flat: Array) -> float:
    """1 for an outline that is an ellipse, less for any other."""
    _, (width, height), _ = cv2.fitEllipse(flat)
    ratio = cv2.contourArea(flat) / (np.pi / 4 * width * height + 1e-9)
    return float(min(ratio, 1 / ratio))


def _widened(flat: Array, margin: float, geometry: CameraGeometry) -> tuple[Point, ...]:
    ring = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6]) * margin
    grown = cv2.convexHull((flat[:, None] + ring).reshape(-1, 2).astype(np.float32))[:, 0]
    hull = cv2.convexHull(geometry.unflatten(_subdivide(grown)).astype(np.float32))
    _, inside = cv2.intersectConvexConvex(hull, np.array(whole_picture(geometry.frame).outline, np.float32))
    return _points(cv2.approxPolyDP(inside, max(geometry.frame) / 300, True))


def _subdivide(outline: Array) -> Array:
    """More points along each side, since a wide lens bends it."""
    sides = np.roll(outline, -1, axis=0) - outline
    return np.asarray(outline[:, None] + sides[:, None] * np.arange(4)[:, None] / 4).reshape(-1, 2)


def _points(contour: Array) -> tuple[Point, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in contour.reshape(-1, 2).tolist())
