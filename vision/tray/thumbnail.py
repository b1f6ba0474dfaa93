"""A tiny copy of a frame, and a way to compare two of them that light and shadow don't fool.

Tones are grey levels on a log scale, where 10% more light adds about 9 everywhere.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import cv2
import numpy as np

from vision.pictures import shrink
from vision.reading import Array, Image

PIXELS = 192 * 144  # A die is then 4 to 12 pixels wide in most rigs.
# The tone of each grey level. The scale fits a byte, and is nearly straight in the dark, where noise rules.
TONES = np.round(97 * np.log1p(np.arange(256) / 20)).astype(np.uint8)
SQUARE = np.ones((3, 3), np.uint8)
SPARSE = np.s_[4::9, 4::9]  # These few hundred pixels are enough to tell what most of a picture does.
MOTION_TONES = 8  # A fainter change from one frame to the next is noise.
EDGE_TONES = 11  # No thing has a fainter outline.
SHADE_TONES = 11  # A hand on wood may differ from it by no more, and so may a shadow.
SOLID_TONES = 65  # No shadow is so deep.
HUE_STEP = 7  # In 255ths of a pixel's light. Skin on white paper differs by about 20.
# Refocusing changes an edge by the first share of its contrast, and a hand-held camera by the second.
EDGE_SLACK, SHAKY_SLACK = 0.3, 0.4
# Noise and rolling bands stay below this many times the change that a third of the picture stays below.
SPREADS = 3.0
# A noisy pixel may change by this many times its median change. A median above the second is no noise.
NOISE_PEAKS, MOST_NOISE_TONES = 5, 5


class Difference(NamedTuple):
    """Two masks of where two pictures differ."""

    things: Image  # The hue differs here, or there is a new outline, so something has come or gone.
    shade: Image  # The brightness differs here, which a shadow could explain as well.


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
        """The contrast round each pixel, in whichever plane has the most."""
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
        return np.array([plane[SPARSE].ravel() for plane in self.planes], np.int16)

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
) -> Difference:
    """Each threshold is raised by as much as most of the picture changes, so noise and flicker pass."""
    # The median step of each plane is a change of light, and is taken off. What is left spreads about it.
    steps = one.sample - other.sample
    shifts = np.sort(steps)[:, steps.shape[1] // 2]
    spread, *hue_spreads = _spread(np.abs(steps - shifts[:, None])).tolist()
    depth, blue, red = (
        cv2.absdiff(mine, cv2.addWeighted(theirs, 1, theirs, 0, shift) if shift else theirs)
        for mine, theirs, shift in zip(one.planes, other.planes, shifts.tolist(), strict=True)
    )
    # The slack is the change that each pixel is excused, for lying on an edge or for being noisy.
    edges = (cv2.max if shaky else cv2.min)(one.edges, other.edges)
    slack = cv2.convertScaleAbs(edges, alpha=SHAKY_SLACK if shaky else EDGE_SLACK)
    slack = slack if noise is None else cv2.add(slack, noise)
    depth = cv2.subtract(depth, slack)
    things = above(cv2.subtract(cv2.max(blue, red), slack), HUE_STEP + max(hue_spreads))
    if cv2.minMaxLoc(depth)[1] > outline_tones:
        outlined = above(_outline(one, other, slack), outline_tones + 0.4 * spread)
        things |= outlined | above(depth, SOLID_TONES + spread / 2)
    return Difference(things, above(depth, SHADE_TONES + spread))


def _outline(one: Thumbnail, other: Thumbnail, slack: Image) -> Image:
    """How sharply the change varies both along and across. Soft shadows and bands of flicker do not."""
    half_step = cv2.addWeighted(one.tone, 0.5, other.tone, -0.5, 128)  # Halved, it fits a byte with its sign.
    along, across = (cv2.absdiff(half_step, cv2.blur(half_step, size)) for size in ((15, 1), (1, 15)))
    return cv2.addWeighted(cv2.min(along, across), 2, slack, -1, 0)


def _spread(changes: Array) -> Array:
    """For each row of a sample of changes, the most that noise would explain."""
    return np.asarray(SPREADS * np.sort(changes)[..., changes.shape[-1] // 3])


class NoiseMap:
    """Where a picture is noisier than it is as a whole, as in a dark corner.

    It follows the median of each pixel's change without storing any: at each frame the estimate takes one
    small step up if the change was greater, and one down if it was not.
    """

    def __init__(self, first: Thumbnail) -> None:
        self._median = np.zeros_like(first.tone)  # In sixteenths of a tone.
        self.slack = np.zeros_like(first.tone)  # In tones: the change that each pixel is excused.

    def learn(self, now: Thumbnail, before: Thumbnail) -> None:
        change = reduce(cv2.max, map(cv2.absdiff, now.planes, before.planes))
        everywhere = float(_spread(change[SPARSE].ravel()))
        excess = cv2.addWeighted(change, 16, change, 0, -16 * everywhere)
        greater = cv2.compare(excess, self._median, cv2.CMP_GT)
        stepped = cv2.addWeighted(self._median, 1, greater, 2 / 255, -1)
        self._median = cv2.threshold(stepped, 16 * MOST_NOISE_TONES, 0, cv2.THRESH_TRUNC)[1]
        self.slack = cv2.convertScaleAbs(self._median, alpha=NOISE_PEAKS / 16)


def motion(now: Thumbnail, before: Thumbnail, shaky: bool = False, noise: Image | None = None) -> Image:
    things, shade = difference(now, before, shaky, noise, MOTION_TONES)
    return despeckled(things | shade)


def above(picture: Image, level: float) -> Image:
    return cv2.threshold(picture, level, 255, cv2.THRESH_BINARY)[1]


def grown(mask: Image, reach_px: float) -> Image:
    return cv2.dilate(mask, SQUARE, iterations=max(round(reach_px), 1))


def despeckled(mask: Image) -> Image:
    """Where at least three pixels of nine are set."""
    return above(cv2.blur(mask, (3, 3)), 255 * 2.5 / 9)
