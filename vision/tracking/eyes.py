"""Read frames for the tracker as cheaply as can be, by remembering how large the dice are."""

import itertools
import math
import statistics
from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading import DiceReader, Die, Image, Reading
from vision.tracking.floor import Floor
from vision.tracking.glance import likeness

FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.25, 8.0
PATCH_PX = 20


class Eyes:
    """A search over scales costs twenty reads at a known size, so each fruitless one delays the next."""

    def __init__(self, reader: DiceReader, die_size: float | None) -> None:
        self.reader, self.die_size = reader, die_size
        self.proven = die_size is not None  # until dice are scored, the size may be that of a cup
        self.floor = Floor()
        self._pause_s, self._next_search_s = FIRST_PAUSE_S, -math.inf
        self._other_sizes = itertools.cycle((0.88, 1.1, 0.95, 1.05))

    def read(self, image: Image, time_s: float, widths: Sequence[float] = ()) -> Reading:
        """`widths` are those of things that have just landed, which hint at the size if it is unknown."""
        if self.die_size:
            return self.reader.read(image, self.die_size)
        if widths and (reading := self._guess(image, widths)):
            return reading
        return self.search(image, time_s, widths) or Reading()

    def read_again(self, image: Image) -> Reading:
        """A still picture read at one size gives one answer, so each further opinion takes another size."""
        return self.reader.read(image, self.die_size and self.die_size * next(self._other_sizes))

    def read_closer(self, image: Image) -> Reading:
        """Dice in a row are told apart better if they are taken for smaller than they are."""
        return self.reader.read(image, self.die_size and 0.85 * self.die_size)

    def search(self, image: Image, time_s: float, widths: Sequence[float]) -> Reading | None:
        """Look for dice of any size, and keep their size. None if it is too soon, or nothing fits."""
        if time_s < self._next_search_s + (0 if widths else self._pause_s):
            return None
        self._next_search_s = time_s + self._pause_s
        self._pause_s = min(2 * self._pause_s, LONGEST_PAUSE_S)
        reading = self.reader.read(image)
        found = [die for die in reading.dice if not die.doubt] or reading.dice + reading.maybes
        size = statistics.median(die.size for die in found) if found else math.inf
        side = min(image.shape[:2])
        if size > min(2.5 * max(widths, default=side / 7), side / 2.8):
            return None  # a cup, or the whole tray taken for a die with the dice as its pips
        self.die_size = size
        return reading

    def is_usual(self, die: Die) -> bool:
        """It is plain, and of the size so far. If it is not, the reader will have missed its fellows."""
        return (die.odd_slant or not die.doubt) and 0.6 < die.size / (self.die_size or math.inf) < 1.6

    def learn(self, dice: Sequence[Die]) -> None:
        """Dice that were thrown and read for sure are the best measure there is."""
        size = statistics.median(die.size for die in dice)
        self.die_size = (3 * self.die_size + size) / 4 if self.die_size and self.proven else size
        self.proven = True
        self.floor.learn(dice)
        self.hurry()

    def hurry(self) -> None:
        """Dice are on their way, so the next search must not wait."""
        self._pause_s, self._next_search_s = FIRST_PAUSE_S, -math.inf

    def _guess(self, image: Image, widths: Sequence[float]) -> Reading | None:
        guess = statistics.median_low(widths)
        reading = self.reader.read(image, guess)
        found = reading.dice + reading.maybes
        if len(found) < len(widths):
            return None
        size = statistics.median(die.size for die in found)
        if not 0.7 < size / guess < 1.4:
            return None
        self.die_size = size
        return reading if 0.8 < size / guess < 1.25 else self.reader.read(image, size)


def face(image: Image, die: Die, margin_px: int = 0) -> Image:
    """A small grey picture of the die, always of one size, with `margin_px` more of it on each side."""
    side = PATCH_PX + 2 * margin_px
    reach = max(round(1.1 * die.size * side / PATCH_PX), 2)
    crop = cv2.cvtColor(cv2.getRectSubPix(image, (reach, reach), (die.x, die.y)), cv2.COLOR_BGR2GRAY)
    small = cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (3, 3), 0.7))


def resemblance(picture: Image, image: Image, die: Die, margin_px: int = 4) -> float:
    """How well the `face` picture matches `die` in `image`: near 1 for the same face at the same angle."""
    return likeness(picture, face(image, die, margin_px))
