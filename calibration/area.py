"""The playing area: found from the empty tray and the places where dice came to rest, or given by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from calibration.errors import CalibrationError
from calibration.view import View
from scoring.message import msg
from vision.reading import Image, Point

Shape = Literal["round", "rectangular", "open", "drawn"]
MAX_CORNERS = 64
WORK_PX = 8  # to a die width
SMALLEST_TRAY = 5  # die widths across; anything smaller is a pattern on the floor
MANY_DICE = 12  # so many have not all kept to one part of the tray by chance
# In die widths beyond the floor. A die put down beside the tray is a wall and half a die away.
MARGIN = 0.5


@dataclass(frozen=True)
class Area:
    """Dice count when the middle of their top face is inside `outline`."""

    shape: Shape  # "open" is a bare table, or a tray whose edge can't be told: the whole picture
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
    """A user's outline, checked. Corners may come in any order: the area is what a band round them holds."""
    try:
        points = np.array(corners, float)
    except (TypeError, ValueError, OverflowError):
        points = np.zeros(0)
    if points.ndim != 2 or points.shape[1] != 2 or not 3 <= len(points) <= MAX_CORNERS:
        raise CalibrationError(f"An area takes 3 to {MAX_CORNERS} corners, each an x and a y in pixels.")
    if not np.isfinite(points).all():
        raise CalibrationError("An area's corners must be ordinary numbers: give them in pixels.")
    hull = cv2.convexHull(np.clip(points, 0, frame).astype(np.float32))
    if cv2.contourArea(hull) < (3 * (die_px or min(frame) / 20)) ** 2:
        raise CalibrationError(
            msg(
                "That area has no room for a throw: make it larger. The picture is {width} by {height} px.",
                code="area_too_small",
                width=frame[0],
                height=frame[1],
            )
        )
    return Area("drawn", _points(hull))


def find_area(backdrop: Image, view: View, rests: Sequence[Point]) -> Area:
    """The floor that the dice rested on. In any doubt it is larger, at most the whole picture."""
    zoom = min(WORK_PX / float(np.median(view.die_px(rests))), 320 / max(view.frame))
    size = max(round(view.frame[0] * zoom), 8), max(round(view.frame[1] * zoom), 8)
    colours = np.log(cv2.resize(backdrop, size, interpolation=cv2.INTER_AREA).astype(np.float32) + 12)
    seeds = np.clip(np.array(rests) * zoom, 0, np.array(size) - 1).astype(np.int32)
    colours = np.asarray(cv2.GaussianBlur(colours, (0, 0), 0.6))
    played = np.zeros(colours.shape[:2], np.uint8)
    cv2.fillConvexPoly(played, cv2.convexHull(seeds), (1,))
    played = np.asarray(cv2.dilate(played, _disc(WORK_PX // 2)))
    smooth = _smooth(colours, played)
    floor, tray = _hull(_floor(colours, smooth, played, seeds)), _hull(_walled_in(smooth, played))
    by_colour, by_wall = (cv2.contourArea(hull) < 0.9 * played.size for hull in (floor, tray))
    few, margin = len(rests) < MANY_DICE, 3 / len(rests)
    if by_colour and by_wall and few:  # they may all have kept to one colour of a patterned floor
        hull, margin = cv2.convexHull(np.vstack([floor, tray]))[:, 0], margin + MARGIN / 2
    elif by_colour:
        hull, margin = floor, margin + MARGIN
    elif by_wall and not few:
        hull = tray
    else:
        return whole_picture(view.frame)
    return _tray_area(view.flatten(_subdivide((hull + 0.5) / zoom)).astype(np.float32), margin, view)


def _tray_area(flat: Image, margin: float, view: View) -> Area:
    box = cv2.minAreaRect(flat)
    if min(box[1]) < SMALLEST_TRAY:
        return whole_picture(view.frame)
    filled = cv2.contourArea(flat) / (box[1][0] * box[1][1])
    is_round = filled < 0.86 and _oval_fit(flat) > 0.95
    if not is_round and filled < 0.94:
        flat = np.asarray(cv2.boxPoints(box))  # a corner may be lost in a shadow, or under a hand
    # A die's top is nearer the lens than the floor under it, so it shows further out.
    tops = np.vstack([flat, flat * (1 + 0.7 / view.distance)])
    return Area("round" if is_round else "rectangular", _widened(tops, margin, view))


def _smooth(colours: Image, played: Image) -> Image:
    """Where there is no edge, going by the floor's own texture."""
    slopes = [cv2.Sobel(colours, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (0, 1)]
    steepness = np.hypot(*slopes).max(axis=2)
    return np.asarray(steepness < max(0.012, 2 * float(np.median(steepness[played > 0]))))


def _floor(colours: Image, smooth: Image, played: Image, seeds: Image) -> Image:
    """All that is joined to where the dice lay by the floor's own colours, or by the lack of an edge."""
    coloured = _floor_coloured(colours, colours[played > 0]).astype(np.uint8)
    # Closing steps over a crease or a printed line.
    ground = np.asarray(smooth | cv2.morphologyEx(coloured, cv2.MORPH_CLOSE, _disc(3)), np.uint8)
    # A gap narrower than half a die is a flaw in the wall's picture, and no way out.
    _, regions = cv2.connectedComponents(cv2.morphologyEx(ground, cv2.MORPH_OPEN, _disc(2)), connectivity=4)
    shares = np.bincount(regions[played > 0]) / played.sum()
    reached = {*np.flatnonzero(shares > 0.1), *regions[seeds[:, 1], seeds[:, 0]]} - {0}
    return np.asarray(np.isin(regions, list(reached)) | (played > 0))


def _walled_in(smooth: Image, played: Image) -> Image:
    """For a tray of the table's colour: the outermost closed wall round the dice, or else everything."""
    table = np.pad(np.asarray(smooth, np.uint8), 1, constant_values=1)
    _, regions = cv2.connectedComponents(table, connectivity=4)
    enclosed = np.asarray(regions[1:-1, 1:-1] != regions[0, 0], np.uint8)
    _, islands = cv2.connectedComponents(cv2.morphologyEx(enclosed, cv2.MORPH_OPEN, _disc(WORK_PX)))
    island = islands == np.bincount(islands[played > 0]).argmax()
    closed = islands[island].any() and island[played > 0].mean() > 0.99
    return np.asarray(island if closed else np.ones_like(island))


def _hull(region: Image) -> Image:
    return np.asarray(cv2.convexHull(cv2.findNonZero(region.astype(np.uint8)))[:, 0])


def _floor_coloured(colours: Image, samples: Image) -> Image:
    """Pixels that are one of the samples' main colours, in light or in shade."""
    found = np.zeros(colours.shape[:2], bool)
    left = samples[:: len(samples) // 200 + 1]
    enough = 0.15 * len(left)
    while len(left) >= enough:
        agree = _same_colour(left[:, None], left[None])
        commonest = agree[agree.sum(axis=1).argmax()]
        if commonest.sum() < enough:
            break
        found |= _same_colour(colours, np.median(left[commonest], axis=0))
        left = left[~commonest]
    return found


def _same_colour(colours: Image, other: Image) -> Image:
    """In logs, shade lowers all three channels alike."""
    difference = colours - other
    shade = difference.mean(axis=-1)
    tinge = np.abs(difference - shade[..., None]).max(axis=-1)
    return np.asarray((tinge < 0.05 + 0.1 * np.abs(shade)) & (shade > -0.75) & (shade < 0.5))


def _oval_fit(flat: Image) -> float:
    """1 for an outline that is an ellipse, less for any other."""
    _, (width, height), _ = cv2.fitEllipse(flat)
    ratio = cv2.contourArea(flat) / (np.pi / 4 * width * height + 1e-9)
    return float(min(ratio, 1 / ratio))


def _widened(flat: Image, margin: float, view: View) -> tuple[Point, ...]:
    ring = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6]) * margin
    grown = cv2.convexHull((flat[:, None] + ring).reshape(-1, 2).astype(np.float32))[:, 0]
    hull = cv2.convexHull(view.unflatten(_subdivide(grown)).astype(np.float32))
    _, inside = cv2.intersectConvexConvex(hull, np.array(whole_picture(view.frame).outline, np.float32))
    return _points(cv2.approxPolyDP(inside, max(view.frame) / 300, True))


def _subdivide(outline: Image) -> Image:
    """More points along each side, since a wide lens bends it."""
    sides = np.roll(outline, -1, axis=0) - outline
    return np.asarray(outline[:, None] + sides[:, None] * np.arange(4)[:, None] / 4).reshape(-1, 2)


def _points(contour: Image) -> tuple[Point, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in contour.reshape(-1, 2).tolist())


def _disc(radius: int) -> Image:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1)))
