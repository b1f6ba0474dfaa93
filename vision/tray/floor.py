"""Finds the tray's floor, from a picture of the tray and the places where dice have come to rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np

from vision.pictures import size_of
from vision.reading import Array, Die, Image, Point

WORK_PX = 8  # The picture is shrunk until a die is this many pixels wide.
MANY_DICE = 12  # This many dice are unlikely to have all kept to one part of the tray by chance.
# In die widths beyond the floor. A die put down beside the tray is a wall and half a die away.
MARGIN = 0.5
AMONG = 1.0  # A die this many widths from earlier ones is in the tray, since no wall fits between.
# The fewer dice have been seen, the further from them the next may rest. Only one in a hundred rests more
# than FAR + FAR_FROM_ONE / n die widths outside the outline of n earlier ones.
FAR, FAR_FROM_ONE = 2.5, 16.0
MOST_RESTS = 40


@dataclass(frozen=True, eq=False)
class Floor:
    outline: Array  # (n, 2), convex, in frame pixels
    margin: float  # A thrown die may still be seen this many die widths beyond the outline.


def find_floor(
    backdrop: Image, frame: tuple[int, int], rests: Sequence[Point], die_px: float
) -> Floor | None:
    """`backdrop` is a copy of the `frame` at any size. None for a bare table, or an unclear edge."""
    zoom = min(WORK_PX / die_px, 320 / max(frame))
    size = max(round(frame[0] * zoom), 8), max(round(frame[1] * zoom), 8)
    colours = _log_colours(backdrop, size)
    seeds = np.clip(np.array(rests) * zoom, 0, np.array(size) - 1).astype(np.int32)
    # This mask covers the part in which dice have lain, which is surely floor.
    played = cv2.fillConvexPoly(np.zeros(colours.shape[:2], np.uint8), cv2.convexHull(seeds), (1,))
    played = cv2.dilate(played, _disc(WORK_PX // 2))
    smooth = _smooth(colours, played)
    # There are two ways to find an edge. One that takes in nearly the whole picture has found none.
    floor, tray = _hull(_floor(colours, smooth, played, seeds)), _hull(_walled_in(smooth, played))
    colour_ends, has_wall = (cv2.contourArea(hull) < 0.9 * played.size for hull in (floor, tray))
    few, margin = len(rests) < MANY_DICE, 3 / len(rests)
    if colour_ends and has_wall and few:  # The dice may all have kept to one colour of a patterned floor.
        hull, margin = cv2.convexHull(np.vstack([floor, tray]))[:, 0], margin + MARGIN / 2
    elif colour_ends:
        hull, margin = floor, margin + MARGIN
    elif has_wall and not few:
        hull = tray
    else:
        return None
    return Floor((hull + 0.5) / zoom, margin)


def _log_colours(image: Image, size: tuple[int, int]) -> Image:
    """A small, smooth copy in logarithms. Halving is ten times as quick as shrinking by any other factor."""
    while image.shape[1] >= 4 * size[0] and image.shape[0] >= 4 * size[1]:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(np.log(small.astype(np.float32) + 12), (0, 0), 0.6)


def _smooth(colours: Image, played: Image) -> Image:
    """Where there is no edge, going by the floor's own texture."""
    down, across = (cv2.Sobel(colours, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (0, 1))
    steepness = reduce(cv2.max, cv2.split(cv2.magnitude(down, across)))
    return np.asarray(steepness < max(0.012, 2 * float(np.median(steepness[played > 0]))))


def _floor(colours: Image, smooth: Image, played: Image, seeds: Array) -> Image:
    """All that is joined to where the dice lay by the floor's own colours, or by the lack of an edge."""
    coloured = _floor_coloured(colours, colours[played > 0]).astype(np.uint8)
    # Closing steps over a crease or a printed line.
    ground = np.asarray(smooth | cv2.morphologyEx(coloured, cv2.MORPH_CLOSE, _disc(3)), np.uint8)
    # A gap narrower than half a die is a flaw in the wall's picture, and no way out.
    _, regions = cv2.connectedComponents(cv2.morphologyEx(ground, cv2.MORPH_OPEN, _disc(2)), connectivity=4)
    shares = np.bincount(regions[played > 0]) / played.sum()
    reached = {*np.flatnonzero(shares > 0.1), *regions[seeds[:, 1], seeds[:, 0]]} - {0}
    return reduce(np.logical_or, (regions == label for label in reached), played > 0)


def _walled_in(smooth: Image, played: Image) -> Image:
    """For a tray of the table's colour: the outermost closed wall round the dice, or else everything."""
    table = np.pad(np.asarray(smooth, np.uint8), 1, constant_values=1)
    _, regions = cv2.connectedComponents(table, connectivity=4)
    enclosed = np.asarray(regions[1:-1, 1:-1] != regions[0, 0], np.uint8)
    _, islands = cv2.connectedComponents(cv2.morphologyEx(enclosed, cv2.MORPH_OPEN, _disc(WORK_PX)))
    island = islands == np.bincount(islands[played > 0]).argmax()
    closed = islands[island].any() and island[played > 0].mean() > 0.99
    return np.asarray(island if closed else np.ones_like(island))


def _hull(region: Image) -> Array:
    outlines = cv2.findContours(region.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return np.asarray(cv2.convexHull(np.vstack(outlines))[:, 0])


def _floor_coloured(colours: Image, samples: Array) -> Image:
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


def _same_colour(colours: Array, other: Array) -> Array:
    """In logs, shade lowers all three channels alike."""
    steps = [colours[..., channel] - other[..., channel] for channel in range(3)]
    shade = sum(steps) / 3
    tinge = reduce(np.maximum, (np.abs(step - shade) for step in steps))
    return np.asarray((tinge < 0.05 + 0.1 * np.abs(shade)) & (shade > -0.75) & (shade < 0.5))


def _disc(radius: int) -> Image:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1)))


class KnownFloor:
    """Where throws have come to rest so far, for telling a die in the tray from one beside it."""

    def __init__(self) -> None:
        self._rests: list[Point] = []
        self._floor: Floor | None = None

    def add(self, dice: Sequence[Die], image: Image) -> None:
        """Note the dice of a scored throw. `image` has no hand in it."""
        self._rests = [*self._rests, *((die.x, die.y) for die in dice)][-MOST_RESTS:]
        self._floor = find_floor(image, size_of(image), self._rests, dice[0].size)

    def holds(self, die: Die) -> bool | None:
        """True for a die among or near the earlier ones, and False for one beyond the floor's edge.

        None means that it can't be told: the die is far from the earlier ones, but no edge lies between.
        """
        rests = np.array(self._rests)
        if not self._rests or _within(rests, die, AMONG):
            return True
        if self._floor and not _within(self._floor.outline, die, self._floor.margin):
            return False
        return _within(rests, die, FAR + FAR_FROM_ONE / len(rests)) or None


def _within(points: Array, die: Die, widths: float) -> bool:
    hull = cv2.convexHull(points.astype(np.float32))
    return cv2.pointPolygonTest(hull, (die.x, die.y), True) > -widths * die.size
