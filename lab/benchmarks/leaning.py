"""`python -m lab.benchmarks.leaning`: how often a leaning die would be scored, and a flat one asked about.

Each simulated rig shows flat throws, from which the ground plane learns as it does in a game. Then one die of
each further throw leans by 15 to 42 degrees, on the wall or on another die. Each picture is read once.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import click
import numpy as np

from lab.simulator import more_motion
from lab.training.logistic import logistic_regression
from vision.reader import Reader
from vision.reader.faces import FaceReader
from vision.simulator import Pose, SimTable, random_rig, random_style
from vision.tray.ground_plane import GroundPlane, LeanEvidence, surroundings

FLAT_THROWS, LEANING_THROWS = 8, 6
PLAIN_DEGREES = 22  # the soak's dice lean by at least this

Example = tuple[LeanEvidence, bool]  # for one die, with whether it leans


def _lay_leaning(table: SimTable, degrees: float) -> None:
    tray, rng, angle = table.rig.tray, table.rng, np.radians(degrees)
    reach = 0.47 * (np.cos(angle) + np.sin(angle))  # from its middle to the raised, rounded edge
    if tray.shape != "bare" and rng.random() < 0.7:
        place = tray.edge(rng.uniform(0, 2 * np.pi), -reach)
        outward = np.array(
            [tray.distance(*(place + step)) - tray.distance(*place) for step in np.eye(2) / 100]
        )
    else:
        heading, prop = rng.uniform(0, 2 * np.pi), rng.uniform(-2, 2, 2)
        outward = np.array([np.cos(heading), np.sin(heading)])
        table.add(Pose.lying(int(rng.integers(1, 7)), *prop, heading), table.now_s)
        place = prop - outward * (0.5 + reach)
    table.add(more_motion.leaning(Pose.lying(int(rng.integers(1, 7)), *place), outward, angle), table.now_s)


def throws(reader: Reader, faces: FaceReader, seed: int) -> Iterator[tuple[float, bool, list[Example]]]:
    """For each throw: its lean in degrees, whether it would be scored, and the examples that it gives."""
    table = SimTable(random_rig(seed, decoys=0), random_style(seed), seed)
    plane, empty = GroundPlane(faces.slant_upside_down), table.picture()
    for degrees in (0,) * FLAT_THROWS + tuple(table.rng.uniform(15, 42, LEANING_THROWS)):
        table.vanish()
        table.wait(0.1)
        if degrees:
            _lay_leaning(table, degrees)
        leaning = table.truth()[-1:] if degrees else []
        table.lay(int(table.rng.integers(0, 4)) if degrees else 5, touching=table.rng.random() < 0.3)
        image = table.picture()
        reading = reader.read(image, float(np.median([die.size for die in table.truth()])))
        dice = tuple(replace(die, doubt=None) if die.odd_slant else die for die in reading.dice)
        scored, examples = len(dice) == len(table.truth()) and replace(reading, dice=dice).sure, []
        for die in dice if scored else ():
            seen = die, [other for other in dice if other is not die], image, surroundings(die, empty)
            scored &= not plane.leans(*seen)
            if evidence := plane.evidence(*seen):
                examples.append(
                    (evidence, any(math.dist((die.x, die.y), (o.x, o.y)) < o.size / 2 for o in leaning))
                )
        plane.learn(() if degrees else [die for die in dice if not die.doubt])
        yield degrees, scored, examples


@click.command()
@click.option("--fit", is_flag=True, help="Print LEAN_WEIGHTS, fitted on other rigs than are measured.")
@click.option("--rigs", default=160, show_default=True)
def main(fit: bool, rigs: int) -> None:
    reader, faces, first = Reader(), FaceReader(), 0 if fit else 10_000
    results = [throw for seed in range(first, first + rigs) for throw in throws(reader, faces, seed)]
    if fit:
        features, outcomes = zip(*(example for *_, examples in results for example in examples), strict=True)
        print(logistic_regression(np.array(features), np.array(outcomes)).round(2).tolist())
        return
    count = Counter((bisect_left((0, PLAIN_DEGREES), degrees), scored) for degrees, scored, _ in results)
    for kind, name in enumerate(("Five flat dice", "A die at 15 to 22 degrees", "A die at 22 to 42 degrees")):
        print(f"{name}: {count[kind, True]} of {count[kind, True] + count[kind, False]} throws scored")


if __name__ == "__main__":
    main()
