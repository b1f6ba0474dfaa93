"""Fits the confidence of taught dice on simulated rigs, and checks the shipped weights on other rigs.

python -m lab.benchmarks.calibration_confidence [RIGS]

It prints WEIGHTS for calibration/confidence.py. Fit them again when the networks or the matching change.
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from math import dist

import cv2
import numpy as np

from calibration.confidence import WEIGHTS, features
from calibration.errors import CalibrationError
from calibration.faces import cut_face
from calibration.measuring import measure
from calibration.reader import RigReader
from calibration.sampling import ThrowSample
from calibration.taught import is_dispute
from calibration.teaching import FACES
from lab.benchmarks.calibration_teaching import teach
from lab.training.logistic import logistic_regression
from vision.reader import Reader
from vision.reader.network import sigmoid
from vision.reading import Array, Die, Doubt, Image, Reading
from vision.simulator import ODD_STYLES, SimTable, random_rig, random_style

PICTURES, DICE, CLUTTER = 10, 6, 4
BINS = (0, 0.1, 0.5, 0.9, 0.99, 1)


class EveryProposal(RigReader):
    """Also reports all that the networks dismissed, since templates are tried on those too."""

    def is_taught(self, image: Image, die: Die) -> bool:
        return True


def add_clutter(table: SimTable, image: Image, count: int) -> Image:
    """With things that resemble a face: specks, buttons and printed numerals, some in the dice's colours."""
    rng, px, places = table.rng, table.stage.lens.die_px, list[Array]()
    drawn = image.copy()
    for _ in range(count):
        places.append(table.free_place(places))
        x, y = np.rint(table.stage.lens.project([*places[-1], 0])).astype(int).tolist()
        like_dice = rng.random() < 0.5
        body, ink = (table.style.body, table.style.ink) if like_dice else rng.uniform(0, 255, (2, 3)).tolist()
        kind = rng.choice(["speck", "button", "numeral"], p=[0.45, 0.4, 0.15])
        if kind == "button":
            cv2.circle(drawn, (x, y), round(px * rng.uniform(0.3, 0.9)), body, -1, cv2.LINE_AA)
        if kind == "numeral":
            corner = round(x - px / 4), round(y + px / 4)
            cv2.putText(drawn, str(rng.integers(1, 7)), corner, 0, px / 40, ink, round(px / 13), cv2.LINE_AA)
        else:
            cv2.circle(drawn, (x, y), round(px * rng.uniform(0.06, 0.16)), ink, -1, cv2.LINE_AA)
    added = cv2.GaussianBlur(drawn.astype(np.float32) - image, (0, 0), 0.7)
    return np.asarray(np.clip(image + added * rng.uniform(0.4, 1), 0, 255), np.uint8)


def cases(reader: Reader, seed: int) -> Iterator[tuple[Array, bool]]:
    """For each match that templates could act on: its features, and whether it is right."""
    odd = [*ODD_STYLES.values(), ODD_STYLES["numerals"], None][seed % (len(ODD_STYLES) + 2)]
    style = replace(random_style(seed), marks=odd.marks, logo_one=odd.logo_one) if odd else random_style(seed)
    table = SimTable(random_rig(seed), style, seed)

    def laid(count: int) -> tuple[Image, tuple[Die, ...]]:
        table.vanish()
        table.lay(count, touching=table.rng.random() < 0.2)
        return table.picture(), tuple(table.truth())

    profile = measure([ThrowSample(image, dice, Reading(dice)) for image, dice in map(laid, [5] * 4)])
    # On some rigs only a few faces are taught, and the others may pass for them.
    faces = FACES if table.rng.random() < 0.7 else table.rng.choice(FACES, 3, replace=False).tolist()
    try:
        templates = teach(table, RigReader(reader, profile), faces, int(table.rng.integers(3, 6)))
    except CalibrationError:
        return
    fitted = EveryProposal(reader, profile)
    for _ in range(PICTURES):
        image, truth = laid(DICE)
        image = np.clip(add_clutter(table, image, CLUTTER) * table.rng.uniform(0.6, 1.1), 0, 255)
        image = cv2.GaussianBlur(image.astype(np.uint8), (0, 0), table.rng.uniform(0.1, 1.0))
        reading = fitted.read(image, profile.die_px)
        for die in reading.dice + reading.possible_dice:
            match = templates.classify(patch := cut_face(image, die))
            if match is None or die.doubt in (Doubt.LEANING, Doubt.CUT_OFF):
                continue
            if (die.doubt or die.value != match.value) and not is_dispute(die, match):
                there = [
                    real.value for real in truth if dist((die.x, die.y), (real.x, real.y)) < real.size / 2
                ]
                yield features(die, patch, match), there == [match.value]


def collect(seeds: Iterable[int]) -> tuple[Array, Array]:
    reader = Reader()
    rows, right = zip(*(case for seed in seeds for case in cases(reader, seed)), strict=True)
    return np.array(rows), np.array(right)


def print_reliability(chances: Array, right: Array) -> None:
    print("| Confidence | Matches | Mean confidence | Right |\n| --- | --- | --- | --- |")
    for low, high in pairwise(BINS):
        if (chosen := (low < chances) & (chances <= high)).any():
            mean, share = chances[chosen].mean(), right[chosen].mean()
            print(f"| {low} to {high} | {chosen.sum()} | {mean:.1%} | {share:.1%} |")


def main() -> None:
    cv2.setNumThreads(1)
    rigs = int(sys.argv[1]) if sys.argv[1:] else 60
    rows, right = collect(range(3000, 3000 + rigs))
    fitted = logistic_regression(rows, right).round(2)
    print(f"Fitted on {len(right)} matches, {right.sum()} of them right: WEIGHTS = {fitted.tolist()}")
    rows, right = collect(range(4000, 4000 + rigs // 2))
    for name, weights in (("those", fitted), ("the shipped", WEIGHTS)):
        print(f"\nOn {rigs // 2} other rigs, with {name} weights:")
        print_reliability(sigmoid(rows @ weights), right)


if __name__ == "__main__":
    main()
