"""`python -m lab.benchmarks.leaning`: how often a leaning die would be scored, and a flat one asked about.

Each simulated rig shows flat throws, from which the ground plane learns as it does in a game. Then one die of
each further throw leans by 15 to 42 degrees, on the wall or on another die, or lies on top of another. Each
picture is read once.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

import click
import numpy as np

from lab.simulator import more_motion
from vision.pictures import size_of
from vision.reader import Reader
from vision.reader.fusion import Evidence
from vision.reader.ground_plane import GroundPlane, is_stacked, surroundings
from vision.reading import Die, Image
from vision.simulator import Pose, SimTable, random_rig, random_style

FLAT_THROWS, LEANING_THROWS = 8, 6
PLAIN_DEGREES = 22  # A die that leans by less may be scored, by its true top face.
FIRST_MEASURED_RIG = 10_000  # The fit uses the rigs before it.


class Lie(Enum):
    FLAT = "Five flat dice"
    SLIGHT = "A die at 15 to 22 degrees"
    LEANING = "A die at 22 to 42 degrees"
    STACKED = "A die on another"


@dataclass(frozen=True)
class Scene:
    lie: Lie
    image: Image
    empty: Image
    truth: list[Die]
    odd: list[Die]  # the die that leans, if there is one


@dataclass(frozen=True)
class Outcome:
    lie: Lie
    sure: bool  # Free roll, which knows no count, would score it.
    scored: bool  # So would a game: no die is missing.
    right: bool
    examples: list[tuple[Evidence, bool]]  # for each die that might lean, with whether it does


def _lay_leaning(table: SimTable, degrees: float) -> None:
    tray, rng, angle = table.rig.tray, table.rng, np.radians(degrees)
    reach = 0.47 * (np.cos(angle) + np.sin(angle))  # from its middle to the raised, rounded edge
    if tray.shape != "bare" and rng.random() < 0.7:
        x, y = place = tray.edge(rng.uniform(0, 2 * np.pi), -reach)
        outward = np.array([tray.distance(x + 0.01, y), tray.distance(x, y + 0.01)]) - tray.distance(x, y)
    else:
        heading, prop = rng.uniform(0, 2 * np.pi), rng.uniform(-2, 2, 2)
        outward = np.array([np.cos(heading), np.sin(heading)])
        table.add(Pose.lying(int(rng.integers(1, 7)), prop[0], prop[1], heading), table.now_s)
        place = prop - outward * (0.5 + reach)
    flat = Pose.lying(int(rng.integers(1, 7)), place[0], place[1])
    table.add(more_motion.leaning(flat, outward, angle), table.now_s)


def _lay_stack(table: SimTable) -> None:
    rng, place = table.rng, table.free_place()
    for level, (x, y) in enumerate((place, place + rng.uniform(-0.25, 0.25, 2))):
        table.add(Pose.lying(int(rng.integers(1, 7)), x, y, rng.uniform(0, 6), level=level), table.now_s)


def scenes(seed: int) -> Iterator[Scene]:
    table = SimTable(random_rig(seed, decoys=0), random_style(seed), seed)
    empty = table.picture()
    leans = [
        (Lie.LEANING if d > PLAIN_DEGREES else Lie.SLIGHT, d)
        for d in table.rng.uniform(15, 42, LEANING_THROWS)
    ]
    for lie, degrees in [(Lie.FLAT, 0)] * FLAT_THROWS + leans + [(Lie.STACKED, 0)]:
        table.vanish()
        table.wait(0.1)
        if lie is Lie.STACKED:
            _lay_stack(table)
        elif degrees:
            _lay_leaning(table, degrees)
        odd = table.truth()[-1:] if degrees else []
        count = 5 if lie is Lie.FLAT else int(table.rng.integers(0, 4))
        table.lay(count, touching=table.rng.random() < 0.3)
        yield Scene(lie, table.picture(), empty, table.truth(), odd)


def outcomes(reader: Reader, plane: GroundPlane, of_one_rig: Iterable[Scene]) -> Iterator[Outcome]:
    for scene in of_one_rig:
        size, whole = float(np.median([die.size for die in scene.truth])), (0, 0, *size_of(scene.image))
        reading = reader.read(scene.image, size, [whole])
        dice, examples = reading.dice, []
        sure, counted = reading.sure and bool(dice), len(dice) == len(scene.truth)
        for die in dice if sure else ():
            others = [other for other in dice if other is not die]
            seen = die, others, scene.image, surroundings(die, scene.empty)
            sure &= not plane.leans(*seen) and not is_stacked(die, others)
            if counted and (evidence := plane.evidence(*seen)):
                leans = any(math.dist((die.x, die.y), (odd.x, odd.y)) < odd.size / 2 for odd in scene.odd)
                examples.append((evidence, leans))
        if scene.lie is Lie.FLAT:
            plane.learn([die for die in dice if not die.doubt])
        right = sorted(die.value for die in dice) == sorted(die.value for die in scene.truth)
        yield Outcome(scene.lie, sure, sure and counted, right, examples)


@click.command()
@click.option("--rigs", default=200, show_default=True)
def main(rigs: int) -> None:
    reader, count = Reader(), Counter[tuple[Lie, str]]()
    for seed in range(FIRST_MEASURED_RIG, FIRST_MEASURED_RIG + rigs):
        for one in outcomes(reader, GroundPlane(reader.poses.second_opinion), scenes(seed)):
            marks = {
                "all": True,
                "sure": one.sure,
                "scored": one.scored,
                "wrong": one.scored and not one.right,
            }
            count.update((one.lie, mark) for mark, applies in marks.items() if applies)
    for lie in Lie:
        every, sure, scored, wrong = (count[lie, mark] for mark in ("all", "sure", "scored", "wrong"))
        print(
            f"{lie.value}: of {every} throws, a game scores {scored} ({wrong} wrongly), and Free roll {sure}"
        )


if __name__ == "__main__":
    main()
