"""What the calibration benchmarks share: filming the simulator, and marking readings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist

from calibration.guided import watch_throws
from calibration.measuring import measure
from calibration.profile import RigProfile
from hardware.frames import Frame
from vision.reading import DiceReader, Die, Reading
from vision.simulator import SimTable, habits
from vision.tracking.tracker import Tracker


@dataclass
class ReadingCounts:
    """Counts of pictures. A sure reading that is wrong is either `misread` or `miscounted`."""

    pictures: int = 0
    right: int = 0
    right_and_sure: int = 0
    misread: int = 0  # sure, the right number of dice, a wrong value: the error that a game can't notice
    miscounted: int = 0

    def add(self, reading: Reading, values: Sequence[int]) -> None:
        right = Counter(die.value for die in reading.dice) == Counter(values)
        self.pictures += 1
        self.right += right
        self.right_and_sure += right and reading.sure
        self.misread += reading.sure and not right and len(reading.dice) == len(values)
        self.miscounted += reading.sure and len(reading.dice) != len(values)

    def __str__(self) -> str:
        return (
            f"{self.right} of {self.pictures} right, {self.right_and_sure} right and sure, "
            f"{self.misread} misread, {self.miscounted} miscounted"
        )


def found_at(reading: Reading, truth: Die) -> Die | None:
    near = (
        die
        for die in reading.dice + reading.possible_dice
        if dist((die.x, die.y), (truth.x, truth.y)) < truth.size / 2
    )
    return next(near, None)


def film(table: SimTable) -> Iterator[Frame]:
    """What has been scripted on `table`, as a camera would give it."""
    for image, time_s in table.frames():
        yield Frame(round(time_s * table.rig.fps), time_s, image)


def throws(table: SimTable, count: int, dice: int = 5) -> Iterator[Frame]:
    table.wait(0.4)
    for _ in range(count):
        habits.throw(table, dice)
        table.wait(1.0)
        habits.pick_up(table)
        table.wait(0.3)
        yield from film(table)


def calibrate_on(table: SimTable, reader: DiceReader) -> RigProfile:
    """What `dicecam calibrate` does, on simulated throws."""
    return measure(watch_throws(throws(table, 8), Tracker(reader), lambda _: None, live=False))
