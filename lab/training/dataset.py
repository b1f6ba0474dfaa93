"""The scenes, and the operations that cut samples from them."""

import math

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lab.training import labels
from vision.reader.crops import OUTSIDE
from vision.reading import Array, Image

HALVED_FROM = 1.85  # the reduction from which the reader's Pyramid, too, starts from a halved picture


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high)


def log_uniform(low: float, high: float, *shape: int) -> Tensor:
    return uniform(math.log(low), math.log(high), *shape).exp()


def chance(probability: float, *shape: int) -> Tensor:
    return torch.rand(shape) < probability


def by_priority(priorities: Tensor, count: int, floor: float) -> Tensor:
    """Indices, drawn about in proportion to their priority plus `floor`, without reading every priority."""
    pool = torch.randint(len(priorities), (count * 24,))
    return pool[((priorities[pool] + floor) / torch.empty(len(pool)).exponential_()).topk(count).indices]


def rotations(turn: Tensor, mirror: Tensor) -> Tensor:
    """(n, 2, 2), as the reader turns and mirrors its crops."""
    cos, sin, flip = turn.cos(), turn.sin(), 1 - 2.0 * mirror
    return torch.stack([cos * flip, -sin, sin * flip, cos], 1).view(-1, 2, 2)


def _recolourings(count: int) -> tuple[Array, Array]:
    """Matrices that swap or blend the channels, and tone curves, so that one rendered die stands for many."""
    swap = functional.one_hot(torch.rand(count, 3).argsort(1), 3)
    grey = (chance(0.3, count, 1, 1) * uniform(0, 1.5, count, 1, 1)).clamp(max=1)
    mixing = (swap * (1 - grey) + grey / 3) * log_uniform(0.6, 1.25, count, 1, 1)
    curves = torch.linspace(0, 1, 256) ** (torch.randn(count, 1) * 0.15).exp() * 255
    return torch.where(chance(0.5, count, 1, 1), mixing, torch.eye(3)).numpy(), curves.round().byte().numpy()


class Dataset:
    def __init__(self, capacity: int) -> None:
        self._pictures: list[Image] = []
        self.labels = torch.zeros((capacity, labels.MOST_DICE, labels.COLUMNS))
        self._dice = torch.zeros(capacity * labels.MOST_DICE, dtype=torch.long)
        self.scene_count = self.dice_count = 0

    def add(self, pictures: Image, rows: Array) -> None:
        first, self.scene_count = self.scene_count, self.scene_count + len(pictures)
        self._pictures += list(pictures)
        self.labels[first : self.scene_count] = torch.as_tensor(rows)
        (dice,) = rows[..., labels.SIZE].ravel().nonzero()
        self._dice[self.dice_count :][: len(dice)] = torch.as_tensor(dice + first * labels.MOST_DICE)
        self.dice_count += len(dice)

    def dice(self, indices: Tensor) -> tuple[Tensor, Tensor]:
        """The scenes and the labels of these dice."""
        rows = self._dice[indices]
        return rows // labels.MOST_DICE, self.labels.flatten(0, 1)[rows]

    def is_empty(self, scenes: Tensor, places: Tensor) -> Tensor:
        """Whether no top face is near enough to a place (x, y, size) to be meant by it."""
        dice = self.labels[scenes]
        sizes = dice[..., labels.SIZE]
        near = (dice[..., labels.CENTRE] - places[:, None, :2]).norm(dim=2) < 0.42 * sizes
        return ~(near & (places[:, 2:] > 0.55 * sizes) & (places[:, 2:] < 1.75 * sizes)).any(1)

    def cut(self, scenes: Tensor, centres: Tensor, axes: Tensor, side: int) -> Tensor:
        """(n, side, side, 3) recoloured samples. `axes` take a step in a sample to a step in its scene."""
        samples = np.empty((len(scenes), side, side, 3), np.uint8)
        corners = centres - axes.sum(2) * (side - 1) / 2
        halvings = (axes.det().abs().sqrt() / HALVED_FROM).log2().ceil().clamp(min=0).long()
        steps = 2 ** halvings[:, None, None]
        warps = torch.cat([axes, corners[..., None] - (steps - 1) / 2], 2) / steps
        recipes = scenes.tolist(), halvings.tolist(), warps.numpy(), *_recolourings(len(scenes))
        for sample, scene, halved, warp, mixing, curve in zip(samples, *recipes, strict=True):
            picture = self._pictures[scene]
            for _ in range(halved):
                picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            piece = cv2.warpAffine(picture, warp, (side, side), flags=flags, borderValue=OUTSIDE)
            cv2.LUT(cv2.transform(piece, mixing), curve, sample)
        return _with_shadows(torch.from_numpy(samples).float())


def _with_shadows(samples: Tensor) -> Tensor:
    """Lay the edge of a shadow across some of the samples."""
    (shaded,), side = chance(0.08, len(samples)).nonzero(as_tuple=True), samples.shape[1]
    each, steps = (len(shaded), 1, 1), torch.arange(side) - side / 2
    turn = uniform(0, math.tau, *each)
    across = steps * turn.cos() + steps[:, None] * turn.sin() + side * uniform(-0.3, 0.3, *each)
    depth = (across / log_uniform(0.4, 5, *each)).sigmoid() * uniform(0.25, 0.7, *each)
    samples[shaded] *= 1 - depth[..., None]
    return samples
