"""A tiny copy of one frame, and ways to compare two of them that light and shadow don't fool.

Everything here is in the glance's own pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import cv2
import numpy as np

from vision.reading import Image, Point

PIXELS = 192 * 144  # a die is then 4 to 12 pixels wide in most rigs
SQUARE = np.ones((3, 3), np.uint8)
# Grey on a log scale, where brighter light adds the same amount everywhere: 10% is about 9 tones.
TONES = np.round(97 * np.log1p(np.arange(256) / 20)).astype(np.uint8)
EDGE_TONES = 13
FAINTEST_SHADOW_TONES, DEEPEST_SHADOW_TONES = 16, 65
HUE_STEP = 12  # in 255ths of a pixel's light; skin on white paper differs by about 20

Window = tuple[slice, slice]
WHOLE: Window = slice(None), slice(None)


@dataclass(eq=False)
class Glance:
    time_s: float
    colour: Image
    tone: Image
    pose: Image  # 3x3: from where things were in the first glance to where they are in this one
    motion: Image | None = None  # a mask of what moved since the glance before
    after_gap: bool = False  # the camera stalled just before
    shaky: bool = False  # the camera is moving, so `pose` may be a little out

    @cached_property
    def sample(self) -> Image:
        """The tones and hues of a few hundred pixels, for judging the light."""
        return np.array([plane[4::9, 4::9].ravel() for plane in (self.tone, *self.hues)], np.int16)

    @cached_property
    def edges(self) -> Image:
        return cv2.morphologyEx(self.tone, cv2.MORPH_GRADIENT, SQUARE)

    @cached_property
    def soft(self) -> Image:
        """Each colour's tones, with the noise smoothed away."""
        return cv2.blur(cv2.LUT(self.colour, TONES), (3, 3))

    @cached_property
    def hues(self) -> tuple[Image, Image]:
        """Blue's and red's share of each pixel's light. Dark pixels, which are all noise, count as grey."""
        blue, green, red = cv2.split(self.colour)
        light = cv2.addWeighted(cv2.addWeighted(blue, 0.5, red, 0.5, 0), 2 / 3, green, 1 / 3, 8)
        return cv2.divide(blue, light, scale=85), cv2.divide(red, light, scale=85)

    def place(self, point: Point, seen_in: "Glance") -> Point:
        """Where a `point` of the table, as `seen_in` another glance, is in this one."""
        if self.pose is seen_in.pose:
            return point
        x, y, _ = self.pose @ np.linalg.solve(seen_in.pose, (*point, 1))
        return float(x), float(y)

    def window(self, centre: Point, reach: float) -> Window:
        height, width = self.tone.shape
        x, y, steps = round(centre[0]), round(centre[1]), round(reach)
        return (
            slice(min(max(y - steps, 0), height - 1), max(y + steps + 1, 1)),
            slice(min(max(x - steps, 0), width - 1), max(x + steps + 1, 1)),
        )

    def moved_near(self, centre: Point, reach: float) -> bool:
        return self.motion is not None and bool(self.motion[self.window(centre, reach)].any())

    def aligned(self, other: "Glance") -> "Glance":
        """This glance as the camera would have seen it from where it was for `other`."""
        if self.pose is other.pose:
            return self
        warp = other.pose @ np.linalg.inv(self.pose)
        motion = None if self.motion is None else warped(self.motion, warp, np.zeros_like(self.motion))
        colour, tone = warped(self.colour, warp, other.colour), warped(self.tone, warp, other.tone)
        return Glance(self.time_s, colour, tone, other.pose, motion, self.after_gap, self.shaky)


def glance_size(image: Image) -> tuple[int, int]:
    height, width = image.shape[:2]
    scale = min((PIXELS / (width * height)) ** 0.5, 1.0)
    return max(round(width * scale), 16), max(round(height * scale), 16)


def shrink(image: Image, size: tuple[int, int]) -> Image:
    """Average four pixels, spread evenly, for each: averaging them all costs four times as much."""
    twice = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(twice, size, interpolation=cv2.INTER_AREA)


def tones(colour: Image) -> Image:
    return cv2.LUT(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), TONES)


def warped(picture: Image, warp: Image, beyond: Image) -> Image:
    """`picture` moved by `warp`, with `beyond` showing where it doesn't reach."""
    size = picture.shape[1], picture.shape[0]
    return cv2.warpAffine(picture, warp[:2], size, dst=beyond.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def above(picture: Image, level: float) -> Image:
    """A mask of the pixels that exceed `level`."""
    return cv2.threshold(picture, level, 255, cv2.THRESH_BINARY)[1]


def at_edge(box: Sequence[int], picture: Image) -> bool:
    x, y, width, height = box
    return bool(x == 0 or y == 0 or x + width == picture.shape[1] or y + height == picture.shape[0])


def likeness(patch: Image, within: Image) -> float:
    """How well `patch` matches its best place `within` a larger one: 1 is alike in all but light."""
    if within.shape[0] < patch.shape[0] or within.shape[1] < patch.shape[1]:
        return 0.0
    return float(cv2.minMaxLoc(cv2.matchTemplate(within, patch, cv2.TM_CCOEFF_NORMED))[1])


class Shade(Enum):
    """How much mere darkening counts as a change. A hand on a wooden table looks just like a shadow."""

    NONE = auto()
    OUTLINED = auto()  # beside a new or moving edge, which a soft shadow lacks
    ALL = auto()


def changes(one: Glance, other: Glance, window: Window = WHOLE, shadows: Shade = Shade.OUTLINED) -> Image:
    """A mask of the things that are in only one of two aligned glances."""
    light, *tint = np.sort(one.sample - other.sample)[:, one.sample.shape[1] // 2].tolist()
    step = cv2.subtract(one.tone[window], other.tone[window], dtype=cv2.CV_16S)
    slack = cv2.convertScaleAbs(cv2.min(one.edges[window], other.edges[window]), alpha=0.35)
    sharp = cv2.subtract(cv2.convertScaleAbs(cv2.subtract(step, cv2.blur(step, (9, 9)))), slack)
    deep = cv2.subtract(cv2.convertScaleAbs(step, beta=-light), slack)
    blue, red = (
        cv2.convertScaleAbs(cv2.subtract(mine[window], theirs[window], dtype=cv2.CV_16S), beta=-shift)
        for mine, theirs, shift in zip(one.hues, other.hues, tint, strict=True)
    )
    hue = cv2.subtract(cv2.max(blue, red), slack)
    things = _cleaned((sharp > EDGE_TONES) | (deep > DEEPEST_SHADOW_TONES) | (hue > HUE_STEP))
    if shadows is Shade.NONE:
        return things
    shade = _cleaned(deep > FAINTEST_SHADOW_TONES)
    if shadows is Shade.OUTLINED:
        outline = things if one.motion is None else cv2.bitwise_or(things, one.motion[window])
        shade = cv2.bitwise_and(shade, cv2.dilate(outline, np.ones((7, 7), np.uint8)))
    return np.asarray(things | shade)


def _cleaned(flags: Image) -> Image:
    """A mask of the flags that have neighbours."""
    crowd = cv2.boxFilter(flags.view(np.uint8), -1, (3, 3), normalize=False)
    return above(crowd, 2)
