"""Reads simulated dice that need teaching, before and after a lesson.

python -m lab.benchmarks.calibration_teaching [RIGS]

Dice with numerals, hearts, paws or a star are shown five of each face, on a calibrated rig. Marbled dice with
a logo of thin lines, a new one on each rig, are shown four of that face only, with no calibration.
"""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import cv2

from calibration.errors import CalibrationError
from calibration.reader import CalibratedReader
from calibration.teaching import Teaching, survey_shown
from calibration.templates import FACES, TemplateSet
from lab.benchmarks.calibration_common import ReadingCounts, calibrate_on, found_at
from lab.simulator.logos import laid, random_logo_style
from vision.reader import Reader
from vision.reading import Die, Reading
from vision.simulator import ODD_STYLES, SimTable, random_rig


@dataclass
class DiceCounts:
    throws: ReadingCounts = field(default_factory=ReadingCounts)
    dice: int = 0
    right_and_sure: int = 0
    sure_and_wrong: int = 0
    unseen: int = 0

    def add(self, reading: Reading, truth: Sequence[Die]) -> None:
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


def teach(table: SimTable, reader: CalibratedReader, faces: Sequence[int], dice: int) -> TemplateSet:
    """Each face is shown once. A showing that is refused is not repeated."""
    teaching = Teaching()
    for face in faces:
        image, _ = laid(table, [face] * dice)
        with suppress(CalibrationError):
            teaching.show(face, image, *survey_shown(reader, image))
    with suppress(CalibrationError):
        return teaching.finish(TemplateSet()).templates
    return TemplateSet()


def run(style: str, seeds: Iterable[int], pictures: int = 10) -> tuple[DiceCounts, DiceCounts]:
    """Before and after teaching, on rigs that have been calibrated with these dice."""
    reader, before, after = Reader(), DiceCounts(), DiceCounts()
    for seed in seeds:
        table = SimTable(random_rig(seed, fps=15), ODD_STYLES[style], seed)
        profile = calibrate_on(table, reader)
        untaught = CalibratedReader(reader, profile)
        taught = CalibratedReader(reader, profile, teach(table, untaught, FACES, 5))
        for image, truth in (laid(table) for _ in range(pictures)):
            before.add(untaught.read(image, profile.die_px), truth)
            after.add(taught.read(image, profile.die_px), truth)
    return before, after


@dataclass
class LogoCounts:
    failed_lessons: int = 0
    # These are the same pictures before and after the lesson, each of one logo among four faces of pips.
    untaught: DiceCounts = field(default_factory=DiceCounts)
    taught: DiceCounts = field(default_factory=DiceCounts)
    # After the lesson every die shows the logo, so that pips can't flatter the figure.
    logos_only: DiceCounts = field(default_factory=DiceCounts)


def run_logos(seeds: Iterable[int], pictures: int = 3) -> LogoCounts:
    """Each rig has its own logo, and a lesson of four dice."""
    reader, counts = Reader(), LogoCounts()
    for seed in seeds:
        table = SimTable(random_rig(seed, decoys=0), random_logo_style(seed), seed)
        face, size = table.style.logo_face or 1, table.stage.lens.die_px
        taught = CalibratedReader(reader, templates=teach(table, CalibratedReader(reader), [face], 4))
        counts.failed_lessons += not taught.templates.accepted
        for image, truth in (laid(table, [face] * 5) for _ in range(pictures)):
            counts.logos_only.add(taught.read(image, size), truth)
        for _ in range(pictures):
            pips = table.rng.choice([other for other in FACES if other != face], 4)
            image, truth = laid(table, [face, *pips.tolist()])
            counts.untaught.add(reader.read(image, size), truth)
            counts.taught.add(taught.read(image, size), truth)
    return counts


def main() -> None:
    cv2.setNumThreads(1)
    rigs = int(sys.argv[1]) if sys.argv[1:] else 4
    logos = run_logos(range(2000, 2000 + 10 * rigs))
    print(f"thin logos, of which {logos.failed_lessons} were not learned")
    print(f"  before  {logos.untaught}\n  after   {logos.taught}\n  alone   {logos.logos_only}", flush=True)
    for style in ODD_STYLES:
        before, after = run(style, range(2000, 2000 + rigs))
        print(f"{style}\n  before  {before}\n  after   {after}", flush=True)


if __name__ == "__main__":
    main()
