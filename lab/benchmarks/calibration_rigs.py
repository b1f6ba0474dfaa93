"""Calibrates seeded simulated rigs from filmed throws, then reads each with and without its calibration.

python -m lab.benchmarks.calibration_rigs [RIGS]
"""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.file import Calibration
from calibration.photos import reader_for
from calibration.profile import RigProfile
from calibration.reader import CalibratedReader
from lab.benchmarks.calibration_common import ReadingCounts, calibrate_on
from vision.reader import Reader
from vision.reading import Image, Reading
from vision.simulator import SimTable, random_rig, random_style


@dataclass
class RigResults:
    marks: defaultdict[str, ReadingCounts] = field(default_factory=lambda: defaultdict(ReadingCounts))
    cpu_s: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    places: Counter[str] = field(default_factory=Counter)
    shapes: Counter[str] = field(default_factory=Counter)
    tilt_errors: list[float] = field(default_factory=list)


def run(seeds: Iterable[int], pictures: int = 5) -> RigResults:
    reader, result = Reader(), RigResults()
    for seed in seeds:
        table = SimTable(random_rig(seed, fps=15), random_style(seed), seed)
        profile = calibrate_on(table, reader)
        _mark_area(table, profile, result)
        ways = _ways_to_read(reader, profile)
        for index in range(pictures):
            table.vanish()
            values = [table.value(die) for die in table.lay(5, touching=index % 5 == 4)]
            image = table.picture()
            for name, read in ways.items():
                start_s = time.process_time()
                reading = read(image)
                result.cpu_s[name] += time.process_time() - start_s
                result.marks[name].add(reading, values)
    return result


def _ways_to_read(reader: Reader, profile: RigProfile) -> dict[str, Callable[[Image], Reading]]:
    fitted = CalibratedReader(reader, profile)
    return {
        "photo, uncalibrated": reader.read,
        "photo, calibrated": lambda image: reader_for(image, reader, Calibration(profile)).read(image),
        # In a game the tracker learns the dice's size by itself, so both are given it.
        "game, uncalibrated": lambda image: reader.read(image, profile.die_px),
        "game, calibrated": lambda image: fitted.read(image, profile.die_px),
    }


def _mark_area(table: SimTable, profile: RigProfile, result: RigResults) -> None:
    """Tries dice all along the inside of the wall, and a third of a die's width from its outside."""
    rig, tray = table.rig, table.rig.tray
    for where, beyond in (("inside", -0.5), ("outside", tray.wall_width + 0.83)):
        tops = table.stage.lens.project([(*tray.edge(angle, beyond), 1) for angle in np.arange(0, 6.28, 0.1)])
        for x, y in tops:
            if 0 <= x < rig.width and 0 <= y < rig.height and (where == "inside" or tray.shape != "bare"):
                result.places[f"{where}, {'counted' if profile.area.holds(x, y) else 'ignored'}"] += 1
    result.shapes[f"{tray.shape} found as {profile.area.shape}"] += 1
    result.tilt_errors.append(abs(profile.geometry.tilt_deg - rig.tilt_deg))


def main() -> None:
    cv2.setNumThreads(1)
    result = run(range(1000, 1000 + (int(sys.argv[1]) if sys.argv[1:] else 50)))
    for name, marks in result.marks.items():
        print(f"{name:20} {1000 * result.cpu_s[name] / marks.pictures:6.1f} ms  {marks}")
    print("Dice against the wall:", dict(sorted(result.places.items())))
    print("Trays:", dict(sorted(result.shapes.items())))
    print(
        f"Tilt error: median {np.median(result.tilt_errors):.1f}, worst {max(result.tilt_errors):.1f} degrees"
    )


if __name__ == "__main__":
    main()
