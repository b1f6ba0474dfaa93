"""The face reader: says what a close crop of one possible die shows."""

import math
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from vision.reader.crops import EDGE_PX, UPRIGHT, Crop, View, as_batch, cut
from vision.reader.finder import Proposal
from vision.reader.network import WEIGHTS, Network, sigmoid, softmax
from vision.reader.pyramid import Pyramid
from vision.reading import Array

PIP_MAP_PX = 24


class Kind(IntEnum):
    NOTHING = 0  # not the top face of a die, at this place and size
    PIPS = 1
    MARKED = 2  # a logo, numeral or picture
    HIDDEN = 3  # partly covered, or partly out of view
    COCKED = 4  # two faces have an equal claim to be the top


# The network's output, column by column. The place is the face's offset (x, y) in die edges, and the log of
# its size over the assumed one. The pose reader has the same columns, but for the map of the pips.
KINDS, VALUES, PLACE, SLANT = slice(0, 5), slice(5, 11), slice(11, 14), slice(14, 16)
SLANT_ERROR, STACKED, PIP_MAP = 16, 17, slice(18, 18 + PIP_MAP_PX**2)
PLACE_GAIN, SLANT_GAIN = np.array([8, 8, 6], np.float32), 3  # They scale each to a deviation near 1.


@dataclass(frozen=True, eq=False)
class FacePrediction:
    """What the network made of one crop."""

    proposal: Proposal  # corrected for where the face really is
    kinds: Array  # probabilities, by Kind
    values: Array  # probabilities of 1 to 6
    slant: Array  # as in Die, but coarse
    pip_map: Array
    crop: Crop


def slant_in_picture(output: Array, crop: Crop) -> Array:
    """From one row of the network's output, which gives it as the turned crop shows it."""
    return np.asarray(crop.axes @ output[SLANT] / (math.hypot(*crop.axes[0]) * SLANT_GAIN))


class FaceReader:
    def __init__(self, weights: Path = WEIGHTS / "faces.onnx") -> None:
        self._network = Network(weights)

    def predict(
        self, pyramid: Pyramid, proposals: list[Proposal], view: View = UPRIGHT
    ) -> list[FacePrediction]:
        if not proposals:
            return []
        crops = [cut(pyramid, proposal, view) for proposal in proposals]
        output = self._network(as_batch(crops))
        kinds, values, places = (
            softmax(output[:, KINDS]),
            softmax(output[:, VALUES]),
            output[:, PLACE] / PLACE_GAIN,
        )
        pip_maps = sigmoid(output[:, PIP_MAP]).reshape(-1, PIP_MAP_PX, PIP_MAP_PX)

        predictions = []
        for i, (proposal, crop) in enumerate(zip(proposals, crops, strict=True)):
            x, y = (crop.origin + crop.axes @ places[i, :2] * EDGE_PX).tolist()
            corrected = Proposal(x, y, proposal.size * math.exp(places[i, 2]), proposal.score)
            slant = slant_in_picture(output[i], crop)
            predictions.append(FacePrediction(corrected, kinds[i], values[i], slant, pip_maps[i], crop))
        return predictions
