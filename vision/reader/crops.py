"""The close crops that the face reader and the pose reader are shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reader.finder import Proposal
from vision.reader.pyramid import Pyramid
from vision.reading import Array, Image

CROP_PX = 48
CROP_EDGES = 1.8  # the crop's width, in die edges
EDGE_PX = CROP_PX / CROP_EDGES
MIDDLE = slice(10, -10)  # the rows or columns of a crop that the face fills
NOISE_LEVELS = 6  # It is added to a crop's contrast, so that noise alone is not amplified into a picture.
OUTSIDE = (110, 110, 110)  # It fills whatever part of a crop lies beyond the picture.

View = tuple[float, bool]  # how a crop is turned, in radians, and whether it is mirrored
UPRIGHT: View = (0, False)


@dataclass(frozen=True, eq=False)
class Crop:
    image: Image
    origin: Array  # its middle, in the picture
    axes: Array  # (2, 2): from a step in the crop to a step in the picture


def cut(pyramid: Pyramid, place: Proposal, view: View = UPRIGHT) -> Crop:
    (turn, mirrored), zoom = view, EDGE_PX / place.size
    cos, sin, flip = math.cos(turn) / zoom, math.sin(turn) / zoom, -1 if mirrored else 1
    origin, axes = (place.x, place.y), ((cos * flip, -sin), (sin * flip, cos))
    piece, step, corner = pyramid.piece(origin, place.size * CROP_EDGES / math.sqrt(2), zoom)
    warp = [
        (across / step, down / step, (middle - edge + 0.5 - (across + down) * (CROP_PX - 1) / 2) / step - 0.5)
        for (across, down), middle, edge in zip(axes, origin, corner, strict=True)
    ]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    image = cv2.warpAffine(piece, np.array(warp), (CROP_PX, CROP_PX), flags=flags, borderValue=OUTSIDE)
    return Crop(image, np.array(origin), np.array(axes))


def as_batch(crops: Sequence[Crop]) -> Array:
    """The networks' input. Exposure and contrast are evened out, going by the middle, where the face is."""
    batch = np.array([crop.image.transpose(2, 0, 1) for crop in crops], np.float32)
    faces = batch[..., MIDDLE, MIDDLE]
    mean, spread = faces.mean(axis=(1, 2, 3), keepdims=True), faces.std(axis=(1, 2, 3), keepdims=True)
    return np.asarray((batch - mean) / (spread + NOISE_LEVELS))
