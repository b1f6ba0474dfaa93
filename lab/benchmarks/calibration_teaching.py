"""Reads simulated dice with numerals, hearts, paws or a logo, before and after a lesson of 30 dice.

python -m lab.benchmarks.calibration_teaching [RIGS]
"""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import cv2

from calibration.errors import CalibrationError
from calibration.reader import RigReader
from calibration.taught import TaughtReader
from calibration.teaching import FACES, Teaching, read_shown
from calibration.templates import TemplateSet
from lab.benchmarks.calibration_common import ReadingCounts, calibrate_on, found_at
from vision.reader import Reader
from vision.reading import DiceReader, Die, Reading
from vision.simulator import ODD_STYLES, SimTable, random_rig


@dataclass
class DiceCounts:
    throws: ReadingCounts = field(default_factory=ReadingCounts)
    dice: int = 0
    right_and_sure: int = 0
    sure_and_wrong: int = 0
    unseen: int = 0

    def add(self, reading: Reading, truth: list[Die]) -> None:
        self.throws.add(reading, [die.value for die in truth])
        for real in truth:
            seen = found_at(reading, real)
            self.dice += 1
            self.unseen += seen is None
            if seen and not seen.doubt:
                self.right_and_sure += seen.value == real.value
                self.sure_and_wrong += seen.value != real.value

    def __str__(self) -> str:
        return (
            f"dice: {self.right_and_sure / self.dice:.1%} of {self.dice} right and sure, "
            f"{self.sure_and_wrong} sure and wrong, {self.unseen} unseen; throws: {self.throws}"
        )


def teach(table: SimTable, reader: DiceReader, faces: Sequence[int] = FACES, dice: int = 5) -> TemplateSet:
    """Each face is shown once. A showing that is refused is not repeated."""
    teaching = Teaching()
    for face in faces:
        table.vanish()
        table.lay([face] * dice)
        image = table.picture()
        try:
            teaching.show(face, image, read_shown(reader, image))
        except CalibrationError as error:
            print(f"  showing the {face}s: {error}", file=sys.stderr)
    return teaching.finish(TemplateSet())


def run(style: str, seeds: Iterable[int], pictures: int = 20) -> tuple[DiceCounts, DiceCounts]:
    """Before and after teaching, on rigs that have been calibrated with these dice."""
    reader, before, after = Reader(), DiceCounts(), DiceCounts()
    for seed in seeds:
        table = SimTable(random_rig(seed, fps=15), ODD_STYLES[style], seed)
        profile = calibrate_on(table, reader)
        fitted = RigReader(reader, profile)
        templates = teach(table, fitted)
        taught = TaughtReader(RigReader(reader, profile, templates), templates)
        for _ in range(pictures):
            table.vanish()
            table.lay(5)
            image = table.picture()
            before.add(fitted.read(image, profile.die_px), table.truth())
            after.add(taught.read(image, profile.die_px), table.truth())
    return before, after


def main() -> None:
    cv2.setNumThreads(1)
    for style in ODD_STYLES:
        before, after = run(style, range(2000, 2000 + (int(sys.argv[1]) if sys.argv[1:] else 8)))
        print(f"{style}\n  before  {before}\n  after   {after}", flush=True)


if __name__ == "__main__":
    main()
