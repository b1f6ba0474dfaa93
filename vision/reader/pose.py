"""The pose reader: says how a die lies, from its sides and its outline."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.reader import faces
from vision.reader.crops import UPRIGHT, View, as_batch, cut
from vision.reader.finder import Proposal
from vision.reader.network import WEIGHTS, Network, sigmoid
from vision.reader.pyramid import Pyramid
from vision.reading import Die, Image, Pose

# The network gives the log of its slant's error over the usual one.
USUAL_SLANT_ERROR, SLANT_ERROR_RANGE = 0.08, (-2.5, 3)
# Much of the network's error changes with a turn, and so cancels in the mean of these views.
ALL_VIEWS: tuple[View, ...] = (UPRIGHT, (math.pi, False), (math.pi / 2, True), (-math.pi / 2, True))
MAY_BE_STACKED = 0.55  # From this probability one view is not enough.


class PoseReader:
    def __init__(self, weights: Path = WEIGHTS / "pose.onnx") -> None:
        self._network = Network(weights)

    def predict(self, pyramid: Pyramid, places: Sequence[Proposal]) -> list[Pose]:
        return [
            pose if pose.stacked < MAY_BE_STACKED else self._mean_of_views(pyramid, [place], ALL_VIEWS)[0]
            for place, pose in zip(places, self._mean_of_views(pyramid, places, [UPRIGHT]), strict=True)
        ]

    def second_opinion(self, image: Image, die: Die) -> Pose:
        """A better and slower one, for a die that may lean."""
        return self._mean_of_views(Pyramid(image), [Proposal(die.x, die.y, die.size, 1)], ALL_VIEWS)[0]

    def _mean_of_views(
        self, pyramid: Pyramid, places: Sequence[Proposal], views: Sequence[View]
    ) -> list[Pose]:
        if not places:
            return []
        crops = [cut(pyramid, place, view) for place in places for view in views]
        output = self._network(as_batch(crops))
        slants = [faces.slant_in_picture(row, crop) for row, crop in zip(output, crops, strict=True)]
        errors = USUAL_SLANT_ERROR * np.exp(output[:, faces.SLANT_ERROR].clip(*SLANT_ERROR_RANGE))
        columns = np.column_stack([slants, errors, output[:, faces.STACKED]])
        means = columns.reshape(len(places), len(views), -1).mean(axis=1)
        means[:, 3] = sigmoid(means[:, 3])
        return [Pose((right, down), error, stacked) for right, down, error, stacked in means.tolist()]
