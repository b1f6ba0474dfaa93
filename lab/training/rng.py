"""The seeded source of every random choice in a generated scene."""

import colorsys
import math
import random

import cv2
import numpy as np

from lab.training.assets import Assets
from lab.training.recipe import ANYWHERE, Mix
from vision.reading import Image

Colour = tuple[float, float, float]  # blue, green, red, from 0 to 1, as a screen shows them
LETTERS = "aabcdeefghiijklmnoopqrstuvwxyzABCDEFGHIKLMNOPQRSTUW"
# Font Awesome, less the icons that are dots, and the hearts and paws with which teaching is tested.
NOT_ICONS = (0x004, 0x009, 0x00A, 0x08A, 0x0C8, 0x10C, 0x111, 0x141, 0x142, 0x192, 0x1B0, 0x1DB, 0x21E, 0x2A1)
ICONS = [0xF000 + code for code in range(0x2E0) if code % 16 < 15 and code not in NOT_ICONS]


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return blue, green, red


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def luma(colour: Colour) -> float:
    return 0.11 * colour[0] + 0.59 * colour[1] + 0.3 * colour[2]


def ink(colour: Colour) -> Colour:
    """The colour as OpenCV draws it on an 8-bit picture."""
    return colour[0] * 255, colour[1] * 255, colour[2] * 255


class Rng(random.Random):
    def __init__(self, seed: str, assets: Assets, mix: Mix = ANYWHERE) -> None:
        super().__init__(seed)
        self._assets, self.mix = assets, mix
        self.arrays = np.random.default_rng(self.getrandbits(64))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def hardship(self, probability: float) -> bool:
        """A chance of something that makes a scene hard to read."""
        return self.chance(probability * self.mix.harshness)

    def maybe(self, probability: float, low: float, high: float) -> float:
        """The strength of an effect that is usually absent."""
        return self.uniform(low, high) if self.chance(probability) else 0.0

    def log_uniform(self, low: float, high: float) -> float:
        """A size: every doubling in the range is equally likely."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def angle(self) -> float:
        return self.uniform(0, math.tau)

    def photo(self) -> Image:
        return self._assets.picture(self.choice(self._assets.photos))

    def cut_out(self) -> Image:
        return self._assets.picture(self.choice(self._assets.cut_outs))

    def lettering(self, text: str, height: float) -> Image:
        """The ink of some lines of print in any font, from 0 to 255."""
        return self._assets.lettering(self.choice(self._assets.fonts), text, height)

    def symbols(self, count: int, height: float) -> Image:
        """The ink of a row of pictograms or Chinese characters."""
        font, codes = ("icons", ICONS) if self.chance(0.7) else ("hanzi", range(0x4E09, 0x7000))
        return self._assets.lettering(font, "".join(map(chr, self.choices(codes, k=count))), height)

    def colour(self) -> Colour:
        saturation = self.choice((0.12, 0.5, 1.0)) * self.random() ** 0.6
        return hsv(self.random(), saturation, self.uniform(0.05, 1))

    def pale(self) -> Colour:
        return hsv(self.choice((0.12, self.random())), self.uniform(0, 0.18), self.uniform(0.75, 1))

    def dark(self) -> Colour:
        return hsv(self.random(), self.uniform(0, 0.5), self.uniform(0.03, 0.25))

    def paint(self) -> Colour:
        """The colour of a made thing, among which black and white are common."""
        return self.choice((self.colour, self.colour, self.pale, self.dark))()

    def words(self, length: int) -> str:
        return "".join(self.choices(LETTERS + "0123456789      .:%", k=length))

    def noise(self, side: int, grain_x: float, grain_y: float | None = None) -> Image:
        """A square of smooth noise with a deviation near 1, whose blobs are a grain wide."""
        shape = int(side / (grain_y or grain_x)) + 2, int(side / grain_x) + 2
        coarse = self.arrays.standard_normal(shape, dtype=np.float32)
        return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)
