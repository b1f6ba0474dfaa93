"""Remember how flat dice look across the tray, so that even a lone die can be seen to lean."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.leaning import could_be_propped
from vision.reading import Die, Doubt, Image, Reading

LEAST_DICE, MOST_DICE = 5, 40
LEAN = 0.32  # the sine of the least tilt that is worth a question
DEVIATIONS = 3.5
LENS_CAUTION = 8.0  # in square die widths: dice that lay close together say little about the lens


class Floor:
    """Flat dice all have the camera's slant, plus one that grows outwards with the width of the lens."""

    def __init__(self) -> None:
        self._flat: deque[Die] = deque(maxlen=MOST_DICE)

    def learn(self, dice: Sequence[Die]) -> None:
        self._flat.extend(die for die in dice if die.slant)

    def forget(self) -> None:
        self._flat.clear()

    def check(self, reading: Reading, shape: tuple[int, ...]) -> Reading:
        """The reading, with a doubt on each die that is not parallel to the dice scored so far."""
        if len(self._flat) < LEAST_DICE or not reading.dice or not all(die.slant for die in reading.dice):
            return reading
        tilts, least = self._tilts(reading.dice)
        leans = np.linalg.norm(tilts, axis=1) > least
        if len(leans) > 1 and leans.mean() > 0.5:  # it is the camera that has moved
            self.forget()
            return reading
        places = np.array([(die.x - shape[1] / 2, die.y - shape[0] / 2) for die in reading.dice])
        leans &= could_be_propped(places, tilts, reading.dice[0].size)
        doubted = (
            replace(die, doubt=Doubt.LEANING) if lean else die
            for die, lean in zip(reading.dice, leans, strict=True)
        )
        return replace(reading, dice=tuple(doubted))

    def _tilts(self, dice: Sequence[Die]) -> tuple[Image, float]:
        """Each die's slant relative to the floor, and the least that counts as leaning."""
        known, both = len(self._flat), (*self._flat, *dice)
        places = np.array([(die.x, die.y) for die in both]) / self._flat[-1].size
        slants = np.array([die.slant for die in both])
        places, slants = places - places[:known].mean(axis=0), slants - slants[:known].mean(axis=0)
        lens = max((places * slants)[:known].sum() / ((places[:known] ** 2).sum() + LENS_CAUTION), 0)
        tilts = slants - lens * places
        # Where flat dice are themselves hard to judge, only a steeper tilt means anything.
        scatter = np.sqrt((tilts[:known] ** 2).sum() / (known - 2))
        return tilts[known:], max(LEAN, DEVIATIONS * scatter)
