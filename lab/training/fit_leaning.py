"""Gathers from simulated rigs the examples that the ground plane's model of a leaning die is fitted to."""

from collections import defaultdict
from pathlib import Path

import cv2

from lab.benchmarks.leaning import Lie, outcomes, scenes
from vision.reader import Reader
from vision.reader.fusion import Evidence, Weights
from vision.reader.ground_plane import GroundPlane

NEVER_LEANS: Weights = defaultdict(float, constant=-20)  # The examples are gathered with this.


def examples_of_rig(seed: int, weights: Path) -> list[tuple[Evidence, bool]]:
    cv2.setNumThreads(1)
    reader = Reader(weights)
    plane = GroundPlane(reader.poses.second_opinion, NEVER_LEANS)
    # A slight lean may be scored or asked about, so it is an example of neither.
    plain = (scene for scene in scenes(seed) if scene.lie is not Lie.SLIGHT)
    return [example for outcome in outcomes(reader, plane, plain) for example in outcome.examples]
