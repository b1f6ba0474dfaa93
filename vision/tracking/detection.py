"""Detect: run the reader on the regions that have settled, at the size that the dice have shown."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.boxes import merged, widened
from vision.reader import Reader
from vision.reader.pose import PoseReader
from vision.reading import Array, DiceReader, Die, Doubt, Image, Point
from vision.tracking import tuning
from vision.tracking.observation import Observation, Region
from vision.tray.fixtures import is_fixture

# The reader needs to see this far round a die, in die widths.
MARGIN = 0.8
# The reader misses dice that are this many times larger or smaller than the size that it is given.
SIZE_RATIO = 1.25
# One picture read at one size always gives one answer, so each second opinion takes the next of these.
REREAD_SIZES = 1.0, 0.87, 1.12, 0.95
# A die's width over its blob's thickness: alone, with its sides and shadow, and then in a heap.
SIZE_GUESSES = 0.75, 0.45
# The reader's smallest die, and the most dice across the picture's long side that a thumbnail can follow.
LEAST_DIE_PX, MOST_DICE_ACROSS = 15, 60
# A "die" so large that fewer would span the picture's short side is the tray, with dice for its pips.
FEWEST_DICE_ACROSS = 2.8
# A search over all sizes costs several reads, so one that nothing asks for is made only this often.
SEARCH_EVERY_S = 2.0

Found = dict[Die, bool]  # Each die comes with whether the reader counts it, or only suspects it.


@dataclass(eq=False)
class Job:
    """A region to read."""

    region: Region
    due_s: float
    attempt: int = 0
    forced: bool = False  # It is read whatever moves there.
    flew: bool = False  # Something flew there, so a die of any size is worth looking for.

    def is_blocked(self, seen: Observation) -> bool:
        return not (self.forced or self.region in seen.regions) and seen.shows(seen.hidden, self.region.box)


class Detector:
    """It belongs to the thread that reads. Others may only look at `die_px` and `proven_px`."""

    def __init__(self, reader: DiceReader) -> None:
        self.poses = reader.poses if isinstance(reader, Reader) else PoseReader()
        self.area: Array | None = None
        self.die_px: float | None = None
        self.proven = False  # Dice of this size have been seen to arrive, so it is not some print's size.
        self._reader = reader
        self._searched_s = -math.inf

    @property
    def proven_px(self) -> float | None:
        return self.die_px if self.proven else None

    def refit(self, reader: DiceReader, area: Sequence[Point] | None, die_px: float | None) -> None:
        self._reader, self.die_px = reader, die_px or self.die_px
        self.area = cv2.convexHull(np.array(area, np.float32)) if area else None

    def restart(self) -> None:
        """Forget the dice's size, which another camera shows differently."""
        self.die_px, self.proven, self._searched_s = None, False, -math.inf

    def covers(self, x: float, y: float) -> bool:
        return self.area is None or cv2.pointPolygonTest(self.area, (x, y), False) >= 0

    def detect(self, image: Image, jobs: Sequence[Job], seen: Observation) -> Found:
        """Read at the known size. If nothing has arrived at that size, try those that the blobs suggest.

        If a second attempt still finds nothing, search all sizes. Each step costs more than the one before.
        """
        regions = [job.region for job in jobs]
        if seen.time_s == seen.began_s:
            return self._survey(image, regions)
        attempt = max(job.attempt for job in jobs)
        size = self.die_px and self.die_px * REREAD_SIZES[attempt % len(REREAD_SIZES)]
        found = self._read(image, regions, size) if size else {}
        flew = any(job.flew for job in jobs)
        if self.proven and not flew and all(agree(die.size, self.die_px) for die in _sure(found)):
            return self._measured(image, regions, found, _sure(found), size)
        arrived = _arrived(found, image, regions)
        if _sure(arrived) or (self.proven and (arrived or not flew)):
            return self._measured(image, regions, found, _sure(arrived), size)
        if guessed := self._guess(image, regions, size):
            return guessed
        if attempt and not arrived and self._may_search(jobs, seen):
            self._searched_s = seen.time_s
            return self._search(image, regions) or found
        return found

    def _survey(self, image: Image, regions: Sequence[Region]) -> Found:
        """Read the first frame. A network's first run is slow, so have that over before the first throw."""
        self.poses.second_opinion(image, Die(1, 0, 0, LEAST_DIE_PX, 0))
        return self._read(image, regions, self.die_px) if self.die_px else self._search(image, regions)

    def _guess(self, image: Image, regions: Sequence[Region], tried: float | None) -> Found:
        """Try the sizes that the blobs suggest."""
        widths = [region.width for region in regions if region.width]
        for guess in (share * statistics.median(widths) for share in SIZE_GUESSES if widths):
            if guess > LEAST_DIE_PX and not agree(guess, tried):
                found = self._read(image, regions, guess)
                if sure := _sure(_arrived(found, image, regions)):
                    return self._measured(image, regions, found, sure, guess)
        return {}

    def _may_search(self, jobs: Sequence[Job], seen: Observation) -> bool:
        rested = not seen.moving and seen.time_s - self._searched_s > SEARCH_EVERY_S
        return any(job.forced or job.flew or (job.region.width and rested) for job in jobs)

    def _search(self, image: Image, regions: Sequence[Region]) -> Found:
        """Read at every size, and take the one at which the dice that are no print read best."""
        dice = max(
            (_arrived(self._read(image, regions, size), image, regions) for size in _sizes(image.shape)),
            key=lambda dice: sum(die.confidence * math.sqrt(die.value) for die in dice),
            default=[],
        )
        dice = [die for die in dice if die.size < min(image.shape[:2]) / FEWEST_DICE_ACROSS]
        if not dice:
            return {}
        size = statistics.median(die.size for die in _sure(dice) or dice)
        if _sure(dice) or (not self.proven and any(region.before is not None for region in regions)):
            self.die_px = size
        return self._read(image, regions, size)

    def _measured(
        self, image: Image, regions: Sequence[Region], found: Found, sure: list[Die], tried: float | None
    ) -> Found:
        """Take the size of the `sure` dice, and read again if it is far from the one tried."""
        if not (sure and any(region.width for region in regions)):
            return found
        size = statistics.median(die.size for die in sure)
        known = self.die_px if self.die_px and agree(size, self.die_px) else size
        # Dice look larger nearer the lens, so one reading moves the size only part of the way.
        self.die_px, self.proven = known + (size - known) / 4, True
        return found if agree(size, tried) else self._read(image, regions, size)

    def _read(self, image: Image, regions: Sequence[Region], size: float) -> Found:
        boxes = merged([widened(region.box, MARGIN * size) for region in regions])
        reading = self._reader.read(image, size, boxes)
        found = {}
        for die in reading.dice + reading.possible_dice:
            if self.covers(die.x, die.y) and any(region.holds(die) for region in regions):
                counted = die in reading.dice
                doubt = die.doubt or reading.scene_doubt or (None if counted else Doubt.MAYBE_DIE)
                found[replace(die, doubt=doubt)] = counted
        # A proven size has two votes. Without one, a vote for zero gives a tie to the smaller size.
        votes = [self.proven_px] * 2 if self.proven_px else [0]
        usual = statistics.median([*votes, *(die.size for die in found)])
        return {
            replace(die, doubt=Doubt.LEANING) if die.size < tuning.FORESHORTENED * usual else die: counted
            for die, counted in found.items()
        }


def agree(size: float, other: float | None) -> bool:
    return other is not None and 1 / SIZE_RATIO < size / other < SIZE_RATIO


def _sizes(shape: tuple[int, ...]) -> list[float]:
    """Every die that can be followed in such a picture agrees with one of these."""
    least, most = max(LEAST_DIE_PX, max(shape[:2]) / MOST_DICE_ACROSS), min(shape[:2]) / FEWEST_DICE_ACROSS
    count = math.ceil(math.log(most / least, SIZE_RATIO**2))
    return [least * SIZE_RATIO ** (2 * step + 1) for step in range(count)]


def _sure(dice: Iterable[Die]) -> list[Die]:
    return [die for die in dice if not die.doubt]


def _arrived(dice: Iterable[Die], image: Image, regions: Sequence[Region]) -> list[Die]:
    """Leave out what was there before the regions changed, such as the faces printed on a game board."""

    def is_print(die: Die) -> bool:
        before = next((region.before for region in regions if region.holds(die)), None)
        return before is not None and is_fixture(die, image, before)

    return [die for die in dice if not is_print(die)]
