"""A tiny copy of a frame, and a way to compare two of them that light and shadow don't fool.

Tones are grey levels on a log scale, where 10% more light adds about 9 everywhere.
"""

from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np

from vision.pictures import shrink
from vision.reading import Array, Image

PIXELS = 192 * 144  # a die is then 4 to 12 pixels wide in most rigs
TONES = np.round(97 * np.log1p(np.arange(256) / 20)).astype(np.uint8)
SQUARE = np.ones((3, 3), np.uint8)
MOTION_TONES = 8  # the faintest change from one frame to the next that is not noise
EDGE_TONES = 11  # the faintest outline of a thing
SHADE_TONES = 11  # a hand on wood may differ from it by no more, and so may a shadow
SOLID_TONES = 65  # deeper than any shadow
HUE_STEP = 7  # in 255ths of a pixel's light; skin on white paper differs by about 20
EDGE_SLACK, SHAKY_SLACK = (
    0.3,
    0.4,
)  # the share of an edge's contrast that refocusing, or a hand-held camera, changes
NOISES, MOST_NOISE = 5, 5  # slack for each tone of usual change; more change than this is no noise
SPREADS = 3.0  # times the change that a third of the picture stays under; rolling bands reach twice that


@dataclass(frozen=True, eq=False)
class Thumbnail:
    colour: Image

    @classmethod
    def of(cls, image: Image) -> "Thumbnail":
        height, width = image.shape[:2]
        zoom = min((PIXELS / (width * height)) ** 0.5, 1.0)
        return cls(
            shrink(image, (max(round(width * zoom), 16), max(round(height * zoom), 16)), cv2.INTER_NEAREST)
        )

    @cached_property
    def tone(self) -> Image:
        return cv2.LUT(cv2.cvtColor(self.colour, cv2.COLOR_BGR2GRAY), TONES)

    @cached_property
    def edges(self) -> Image:
        return reduce(cv2.max, (cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, SQUARE) for plane in self.planes))

    @cached_property
    def planes(self) -> tuple[Image, Image, Image]:
        """Tone, then blue's and red's share of the light. Dark pixels, which are all noise, count as grey."""
        blue, green, red = cv2.split(self.colour)
        light = cv2.addWeighted(cv2.addWeighted(blue, 0.5, red, 0.5, 0), 2 / 3, green, 1 / 3, 8)
        return self.tone, cv2.divide(blue, light, scale=85), cv2.divide(red, light, scale=85)

    @cached_property
    def sample(self) -> Array:
        """The planes at a few hundred pixels, for judging the light."""
        return np.array([plane[4::9, 4::9].ravel() for plane in self.planes], np.int16)

    def warped(self, warp: Array, beyond: "Thumbnail") -> "Thumbnail":
        """This picture moved by `warp`, with `beyond` showing where it doesn't reach."""
        size, out = self.colour.shape[1::-1], beyond.colour.copy()
        return Thumbnail(cv2.warpAffine(self.colour, warp[:2], size, out, borderMode=cv2.BORDER_TRANSPARENT))


def difference(
    one: Thumbnail,
    other: Thumbnail,
    shaky: bool = False,
    noise: Image | None = None,
    outline_tones: float = EDGE_TONES,
) -> tuple[Image, Image]:
    """Two masks: of things that are in only one of the pictures, and of what may be a thing or only shade.

    The bars rise with what most of the picture does, so noise, a lamp and flicker pass under them.
    """
    steps = one.sample - other.sample
    shifts = np.sort(steps)[:, steps.shape[1] // 2]
    spread, *hue_spreads = (
        SPREADS * np.sort(np.abs(steps - shifts[:, None]))[:, steps.shape[1] // 3]
    ).tolist()
    depth, blue, red = (
        cv2.absdiff(mine, cv2.addWeighted(theirs, 1, theirs, 0, shift) if shift else theirs)
        for mine, theirs, shift in zip(one.planes, other.planes, shifts.tolist(), strict=True)
    )
    edges = (cv2.max if shaky else cv2.min)(one.edges, other.edges)
    slack = cv2.convertScaleAbs(edges, alpha=SHAKY_SLACK if shaky else EDGE_SLACK)
    slack = slack if noise is None else cv2.add(slack, noise)
    depth = cv2.subtract(depth, slack)
    things = above(cv2.subtract(cv2.max(blue, red), slack), HUE_STEP + max(hue_spreads))
    if cv2.minMaxLoc(depth)[1] > outline_tones:
        # Things change the picture both along and across. Soft shadows and bands of flicker do not.
        half_step = cv2.addWeighted(one.tone, 0.5, other.tone, -0.5, 128)
        along, across = (cv2.absdiff(half_step, cv2.blur(half_step, size)) for size in ((15, 1), (1, 15)))
        outline = cv2.addWeighted(cv2.min(along, across), 2, slack, -1, 0)
        things |= above(outline, outline_tones + spread / 2.5) | above(depth, SOLID_TONES + spread / 2)
    return things, above(depth, SHADE_TONES + spread)


class NoiseMap:
    """Noise beyond the picture's own, as in a dark corner: a running median of each pixel's change."""

    def __init__(self, first: Thumbnail) -> None:
        self._median = np.zeros_like(first.tone)  # in sixteenths
        self.slack = np.zeros_like(first.tone)

    def learn(self, now: Thumbnail, before: Thumbnail) -> None:
        step = reduce(cv2.max, map(cv2.absdiff, now.planes, before.planes))
        everywhere = SPREADS * float(np.sort(step[4::9, 4::9], axis=None)[now.sample.shape[1] // 3])
        higher = cv2.compare(cv2.addWeighted(step, 16, step, 0, -16 * everywhere), self._median, cv2.CMP_GT)
        self._median = cv2.threshold(
            cv2.addWeighted(self._median, 1, higher, 2 / 255, -1), 16 * MOST_NOISE, 0, cv2.THRESH_TRUNC
        )[1]
        self.slack = cv2.addWeighted(self._median, NOISES / 16, higher, 0, 0)


def motion(now: Thumbnail, before: Thumbnail, shaky: bool = False, noise: Image | None = None) -> Image:
    things, shade = difference(now, before, shaky, noise, MOTION_TONES)
    return despeckled(things | shade)


def above(picture: Image, level: float) -> Image:
    return cv2.threshold(picture, level, 255, cv2.THRESH_BINARY)[1]


def grown(mask: Image, reach_px: float) -> Image:
    return cv2.dilate(mask, SQUARE, iterations=max(round(reach_px), 1))


def despeckled(mask: Image) -> Image:
    """Where three pixels of nine are set."""
    return above(cv2.blur(mask, (3, 3)), 70)
