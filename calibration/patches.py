"""Cuts a die's face out of a picture, and finds its ink: the pips, numeral or logo on top, and nothing else.

Two pictures of one real face differ in the marbling of the body, the gleam of its edges, the pips on its
sides and the floor round it. A small network (lab/training/ink.py trains it) takes all that away.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.reader.network import Network, sigmoid
from vision.reading import Array, Die, Image

WEIGHTS = Path(__file__).parent / "weights"
PATCH_PX, DIE_PX = 48, 28  # The patch has room for a die that was found off its middle, or too small.
FACE = np.s_[13:-13, 13:-13]  # This square of a patch stays on the face, however the die is turned.
NOISE_LEVELS = 3  # This is added to a patch's contrast, so that noise alone is not amplified into a picture.


def cut_face(image: Image, die: Die) -> Image:
    """uint8 (PATCH_PX, PATCH_PX), in the mix of colours that best tells this die's ink from its body."""
    side = max(round(die.size * PATCH_PX / DIE_PX), 4)
    middle = min(max(die.x, 0), image.shape[1] - 1), min(max(die.y, 0), image.shape[0] - 1)
    how = cv2.INTER_AREA if side > PATCH_PX else cv2.INTER_CUBIC
    square = cv2.getRectSubPix(image, (side, side), middle)
    patch = cv2.resize(square, (PATCH_PX, PATCH_PX), interpolation=how).astype(np.float32)
    # The mix is the principal component of the fine detail, since marbling may outweigh thin lines.
    detail = (patch - cv2.blur(patch, (9, 9)))[FACE].reshape(-1, 3)
    mix = np.linalg.eigh(detail.T @ detail)[1][:, -1]
    grey = patch @ mix * np.copysign(0.5, mix @ (0.11, 0.59, 0.3))
    return np.asarray(np.clip(128 + grey - grey[FACE].mean(), 0, 255), np.uint8)


def standardise(patches: Array) -> Array:
    """The network's input, float32 (n, 1, PATCH_PX, PATCH_PX), for patches (n, PATCH_PX, PATCH_PX)."""
    batch = patches[:, None].astype(np.float32)
    faces = batch[:, :, *FACE]
    spread = faces.std(axis=(2, 3), keepdims=True) + NOISE_LEVELS
    return np.asarray((batch - faces.mean(axis=(2, 3), keepdims=True)) / spread)


def find_ink(patch: Image) -> Image:
    """How much of each pixel the top face's ink covers, from 0 to 1: float32 (PATCH_PX, PATCH_PX)."""
    # A patch's negative, turned half round, has the same ink. The mean of both is steadier than either.
    upright, turned = sigmoid(_network()(standardise(np.array([patch, 255 - np.flip(patch)]))))[:, 0]
    return np.asarray((upright + np.flip(turned)) / 2)


@cache
def _network() -> Network:
    return Network(WEIGHTS / "ink.onnx")
