"""Detect: run the reader on the regions that have settled, at the size that the dice have shown."""

import inspect
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2

from vision.boxes import merged, widened
from vision.reader.faces import FaceReader
from vision.reading import Array, DiceReader, Die, Doubt, Image
from vision.tracking import tuning
from vision.tracking.observation import Observation, Region

Found = dict[Die, bool]  # each with whether the reader counts it, or only suspects it


@dataclass(eq=False)
class Job:
    """A region to read."""

    region: Region
    due_s: float
    attempt: int = 0
    forced: bool = False  # it is read whatever moves there
    flew: bool = False  # something flew there, so a die of any size is worth looking for

    def is_blocked(self, seen: Observation) -> bool:
        return not (self.forced or self.region in seen.regions) and seen.shows(seen.hidden, self.region.box)


class Detector:
    def __init__(self, reader: DiceReader) -> None:
        self.use(reader)
        self.faces = FaceReader()
        self.area: Array | None = None
        self.die_px: float | None = None
        self.proven = False  # dice of this size have been seen to arrive
        self._searched_s = -math.inf

    def use(self, reader: DiceReader) -> None:
        # A reader written for the first release takes no boxes. One assignment, as another thread reads it.
        self._reader = reader, "boxes" in inspect.signature(reader.read).parameters

    def covers(self, x: float, y: float) -> bool:
        return self.area is None or cv2.pointPolygonTest(self.area, (x, y), False) >= 0

    def detect(self, image: Image, jobs: Sequence[Job], seen: Observation) -> Found:
        regions, attempt = [job.region for job in jobs], max(job.attempt for job in jobs)
        size = self.die_px and self.die_px * tuning.REREAD_SIZES[attempt % len(tuning.REREAD_SIZES)]
        if seen.time_s == seen.began_s:  # this also warms the reader up
            return self._read(image, regions, size) if size else self._search(image, regions)
        found = self._read(image, regions, size) if size else {}
        widths = [region.width for region in regions if region.width]
        unknown = not self.proven or (not found and any(job.flew for job in jobs))
        if _sure(found) or not unknown:
            return self._measured(image, regions, found, size)
        for guess in (share * statistics.median(widths) for share in tuning.SIZE_GUESSES if widths):
            untried = guess > tuning.LEAST_DIE_PX and not agree(guess, size)
            if untried and _sure(other := self._read(image, regions, guess)):
                return self._measured(image, regions, other, guess)
        overdue = widths and not seen.moving and seen.time_s - self._searched_s > tuning.SEARCH_EVERY_S
        if attempt and not found and (overdue or any(job.forced for job in jobs)):
            self._searched_s, found = seen.time_s, self._search(image, regions)
            sizes = _sure(found) or [die.size for die in found]
            self.die_px = statistics.median(sizes) if sizes else self.die_px
        return found

    def _search(self, image: Image, regions: Sequence[Region]) -> Found:
        """Dice of any size, except that a tray with five dice in it can look like one large die."""
        found = self._read(image, regions, None)
        largest = min(image.shape[:2]) / tuning.FEWEST_DICE_ACROSS
        found = {die: counted for die, counted in found.items() if die.size < largest}
        self.die_px = self.die_px or statistics.median(_sure(found) or [0]) or None
        return found

    def _measured(self, image: Image, regions: Sequence[Region], found: Found, tried: float | None) -> Found:
        """Take the size of the plain dice, and read again if it is far from the one tried."""
        if not (_sure(found) and any(region.width for region in regions)):
            return found
        size = statistics.median(_sure(found))
        known = self.die_px if self.die_px and agree(size, self.die_px) else size
        self.die_px, self.proven = known + tuning.SIZE_GAIN * (size - known), True
        return found if agree(size, tried) else self._read(image, regions, size)

    def _read(self, image: Image, regions: Sequence[Region], size: float | None) -> Found:
        reader, takes_boxes = self._reader
        boxes = merged([widened(region.box, tuning.REGION_MARGIN * (size or 0)) for region in regions])
        reading = reader.read(image, size, boxes) if size and takes_boxes else reader.read(image, size)
        found = {}
        for die in reading.dice + reading.possible_dice:
            if self.covers(die.x, die.y) and any(region.holds(die) for region in regions):
                counted = die in reading.dice
                own = None if die.odd_slant else die.doubt  # the ground plane judges slant better
                doubt = own or reading.scene_doubt or (None if counted else Doubt.MAYBE_DIE)
                found[replace(die, doubt=doubt)] = counted
        usual = statistics.median([self.die_px or 0] * (1 + self.proven) + [die.size for die in found])
        return {
            replace(die, doubt=Doubt.LEANING) if die.size < tuning.FORESHORTENED * usual else die: counted
            for die, counted in found.items()
        }


def agree(size: float, other: float | None) -> bool:
    return other is not None and 1 / tuning.SIZE_RATIO < size / other < tuning.SIZE_RATIO


def _sure(found: Found) -> list[float]:
    return [die.size for die in found if not die.doubt]
