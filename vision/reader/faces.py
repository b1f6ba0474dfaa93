"""The face reader: says what a close crop of one possible die shows."""

import math
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from vision.reader.finder import Proposal
from vision.reader.network import WEIGHTS, Network, sigmoid, softmax
from vision.reader.pyramid import Pyramid
from vision.reading import Array, Die, Image

CROP_PX = 48
CROP_EDGES = 1.8  # the crop's width, in die edges
EDGE_PX = CROP_PX / CROP_EDGES
MIDDLE = slice(10, -10)  # the rows or columns of a crop that the face fills
NOISE_LEVELS = 6  # added to a crop's contrast, so that noise alone is not amplified into a picture
PIP_MAP_PX = 24
OUTSIDE = (110, 110, 110)  # fills whatever part of a crop lies beyond the picture


class Kind(IntEnum):
    NOTHING = 0  # not the top face of a die, at this place and size
    PIPS = 1
    MARKED = 2  # a logo, numeral or picture
    HIDDEN = 3  # partly covered, or partly out of view
    COCKED = 4  # two faces have an equal claim to be the top


# The network's output, column by column. The pose is the face's offset (x, y) in die edges, and the log of
# its size over the assumed one. Only training uses the slant's error, to discount the faces that hide it.
KINDS, VALUES, POSE, SLANT = slice(0, 5), slice(5, 11), slice(11, 14), slice(14, 16)
SLANT_ERROR, STACKED, PIP_MAP = 16, 17, slice(18, 18 + PIP_MAP_PX**2)
POSE_GAIN, SLANT_GAIN = np.array([8, 8, 6], np.float32), 3  # scale each to a deviation near 1


def crop_axes(size: float, turn: float, mirror: bool) -> Array:
    """(2, 2): from a step in the crop to a step in the picture."""
    cos, sin = math.cos(turn), math.sin(turn)
    flip = -1 if mirror else 1
    return np.multiply([[cos * flip, -sin], [sin * flip, cos]], size / EDGE_PX)


def cut(image: Image, centre: Array, axes: Array) -> Image:
    matrix = np.empty((2, 3))
    matrix[:, :2] = axes
    matrix[:, 2] = centre - axes.sum(axis=1) * (CROP_PX - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, matrix, (CROP_PX, CROP_PX), flags=flags, borderValue=OUTSIDE)


def standardise(crop: Image) -> Image:
    """Even out exposure and contrast, going by the middle of the crop, where the face is."""
    means, deviations = cv2.meanStdDev(crop[MIDDLE, MIDDLE])
    mean = float(means.mean())
    spread = math.sqrt(float((deviations**2 + (means - mean) ** 2).mean())) + NOISE_LEVELS
    return (crop.astype(np.float32) - np.float32(mean)) / np.float32(spread)


@dataclass(frozen=True, eq=False)
class FacePrediction:
    """What the network made of one crop."""

    proposal: Proposal  # corrected for where the face really is
    kinds: Array  # probabilities, by Kind
    values: Array  # probabilities of 1 to 6
    slant: Array  # as in Die
    stacked: float  # the probability that it lies on another die
    crop: Image
    pip_map: Array
    origin: Array  # the crop's middle, in the picture
    axes: Array


class FaceReader:
    def __init__(self, weights: Path = WEIGHTS / "faces.onnx") -> None:
        self._network = Network(weights)

    def predict(
        self, pyramid: Pyramid, proposals: list[Proposal], turn: float = 0, mirror: bool = False
    ) -> list[FacePrediction]:
        if not proposals:
            return []
        frames = [(np.array([each.x, each.y]), crop_axes(each.size, turn, mirror)) for each in proposals]
        crops = []
        for proposal, (origin, axes) in zip(proposals, frames, strict=True):
            image, step = pyramid.level(EDGE_PX / proposal.size)
            crops.append(cut(image, (origin + 0.5) / step - 0.5, axes / step))
        output = self._network(cv2.dnn.blobFromImages([standardise(crop) for crop in crops]))
        kinds, values, poses = (
            softmax(output[:, KINDS]),
            softmax(output[:, VALUES]),
            output[:, POSE] / POSE_GAIN,
        )
        stacked = sigmoid(output[:, STACKED]).tolist()
        pip_maps = sigmoid(output[:, PIP_MAP]).reshape(-1, PIP_MAP_PX, PIP_MAP_PX)

        predictions = []
        for i, (proposal, (origin, axes)) in enumerate(zip(proposals, frames, strict=True)):
            edge = axes * EDGE_PX
            x, y = (origin + edge @ poses[i, :2]).tolist()
            corrected = Proposal(x, y, proposal.size * math.exp(poses[i, 2]), proposal.score)
            slant = edge @ output[i, SLANT] / (proposal.size * SLANT_GAIN)
            predictions.append(
                FacePrediction(
                    corrected, kinds[i], values[i], slant, stacked[i], crops[i], pip_maps[i], origin, axes
                )
            )
        return predictions

    def slant_upside_down(self, image: Image, die: Die) -> Array:
        """A second opinion on a die's slant. Much of the network's error changes sign with half a turn."""
        reach = round(die.size * CROP_EDGES)
        near = Pyramid(cv2.getRectSubPix(image, (2 * reach + 1,) * 2, (die.x, die.y)))
        return self.predict(near, [Proposal(reach, reach, die.size, 1)], math.pi)[0].slant
