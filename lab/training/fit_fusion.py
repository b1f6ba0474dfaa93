"""Fits the reader's Fusion to held-out scenes, by logistic regression."""

from pathlib import Path

import cv2
import numpy as np

from lab.training import labels
from lab.training.logistic import logistic_regression
from lab.training.shards import read_shard
from vision.reader import Reader
from vision.reader.faces import Kind
from vision.reader.fusion import Fusion
from vision.reader.pyramid import Pyramid
from vision.reading import Array

Example = tuple[Array, Array, bool, bool]  # the features of both models, whether it is a die, and read right
# With this the first round of examples is gathered: the networks' own probabilities, given equal weight.
UNFITTED = Fusion(is_die=(-5, 1, 9, 0), is_right=(0, 1, 0))


def examples_in(shard: Path, weights: Path) -> list[Example]:
    """The reader's candidates in each scene. It is told the dice's size in half of them, as in a game."""
    cv2.setNumThreads(1)
    reader, examples = Reader(weights), []
    for index, (picture, dice) in enumerate(zip(*read_shard(shard), strict=True)):
        pyramid, sizes = Pyramid(picture), dice[:, labels.SIZE]
        for found in reader.examine(pyramid, reader.find(pyramid, float(sizes[0]) if index % 2 else None)):
            place = found.proposal
            gaps = np.hypot(*(dice[:, labels.CENTRE] - (place.x, place.y)).T)
            meant = (gaps < 0.42 * sizes) & (sizes > place.size / 1.75) & (sizes < place.size / 0.55)
            die = dice[np.where(meant, gaps, np.inf).argmin()]
            if die[labels.LEGIBLE] or not meant.any():
                right = die[labels.KIND] == Kind.PIPS and die[labels.VALUE] == found.value
                examples.append((found.die_features, found.face_features, bool(meant.any()), bool(right)))
    return examples


def fit_fusion(examples: list[Example]) -> Fusion:
    die_features, face_features, is_die, is_right = map(np.array, zip(*examples, strict=True))
    problems = (die_features, is_die), (face_features[is_die], is_right[is_die])
    return Fusion(*(tuple(logistic_regression(*problem).round(3).tolist()) for problem in problems))
