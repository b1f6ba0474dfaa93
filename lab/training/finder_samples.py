"""Batches for the finder: reduced, turned and mirrored patches of the scenes."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from lab.training import labels
from lab.training.dataset import Dataset, by_priority, chance, log_uniform, rotations, uniform
from lab.training.floors import SIDE
from vision.reader import finder
from vision.reader.faces import Kind

PATCH_PX = 96
CLOSE_UP_PX = 32  # one batch in five has patches that a die nearly fills
STEEP = 0.45  # from this slant a sample stays upright, since only that tells the top from a side


@dataclass(frozen=True)
class FinderBatch:
    pictures: Tensor
    scenes: Tensor
    corners: Tensor  # where in its scene each patch's first pixel lies
    axes: Tensor
    target: Tensor  # a bump on each top face
    counted: Tensor  # false on dice that are neither to be found nor to be blamed for
    place: Tensor


class FinderSampler:
    """A scene is drawn more often the higher its last loss."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.priorities = torch.full((len(dataset.labels),), 0.5)

    def batch(self, count: int, step: int) -> FinderBatch:
        side, count = (CLOSE_UP_PX, 4 * count) if step % 5 == 0 else (PATCH_PX, count)
        scenes = by_priority(self.priorities[: self._dataset.scene_count], count, floor=0.15)
        dice = self._dataset.labels[scenes]
        present = dice[..., labels.SIZE] > 0
        steep = dice[..., labels.SLANT].norm(dim=2).sum(1) > STEEP * present.sum(1)
        zoom = torch.where(chance(0.2, count), log_uniform(0.28, 0.5, count), log_uniform(0.44, 1, count))
        if side == CLOSE_UP_PX:  # from afar, a table with a die on it must not pass for a one
            zoom = torch.where(chance(0.12, count), log_uniform(0.09, 0.28, count), zoom)
        turns = rotations(torch.randint(4, (count,)) * ~steep * math.pi / 2, chance(0.5, count))
        centres = (SIDE - 1) / 2 + uniform(-0.5, 0.5, count, 2) * (SIDE - side / zoom[:, None]).abs()
        if side == CLOSE_UP_PX:
            on_a_die = present[:, :1] & chance(0.5, count, 1)
            centres = torch.where(on_a_die, dice[:, 0, labels.CENTRE] + 6 * torch.randn(count, 2), centres)
        axes = turns / zoom[:, None, None]
        pictures = (self._dataset.cut(scenes, centres, axes, side) - finder.MEAN) / finder.SPREAD
        corners = centres - axes.sum(2) * (side - 1) / 2
        seen = (dice[..., labels.CENTRE] - corners[:, None]) @ turns * zoom[:, None, None]
        targets = _targets(dice, seen, dice[..., labels.SIZE] * zoom[:, None], side)
        return FinderBatch(pictures.permute(0, 3, 1, 2), scenes, corners, axes, *targets)

    def learn(self, batch: FinderBatch, losses: Tensor) -> None:
        if batch.pictures.shape[2] == PATCH_PX:
            self.priorities[batch.scenes] = self.priorities[batch.scenes].lerp(losses.clamp(max=0.6), 0.4)


def _targets(dice: Tensor, centres: Tensor, sizes: Tensor, side: int) -> tuple[Tensor, Tensor, Tensor]:
    cells = torch.arange(0, side, finder.STRIDE_PX)
    right, down = centres[..., 0, None, None] - cells, centres[..., 1, None, None] - cells[:, None]
    squares = right**2 + down**2
    bumps = (-(squares - squares.amin((2, 3), True)) / (2 * (2.5 + sizes / 10) ** 2)[..., None, None]).exp()
    inside = torch.minimum(centres, side - centres).amin(2)
    near = (sizes > finder.SMALLEST_PX * 0.6) & (sizes < finder.LARGEST_PX * 1.6) & (inside > -4)
    in_range = (sizes > finder.SMALLEST_PX * 0.85) & (sizes < finder.LARGEST_PX * 1.1)
    wanted = in_range & (inside > 0) & (dice[..., labels.LEGIBLE] > 0)
    counted = (bumps * (near & ~wanted)[..., None, None]).amax(1) < 0.05
    heights = wanted * (1 - 0.3 * (dice[..., labels.KIND] == Kind.HIDDEN))
    target, owner = (bumps * heights[..., None, None]).max(1)
    growth = 3 * (sizes.clamp(min=1) / finder.MIDDLE_PX).log()[..., None, None]
    parts = right / finder.STRIDE_PX, down / finder.STRIDE_PX, growth
    return target, counted, torch.cat([part.expand_as(bumps).gather(1, owner[:, None]) for part in parts], 1)


def false_alarms(batch: FinderBatch, output: Tensor) -> tuple[Tensor, Tensor]:
    """In each patch, the score and the place (x, y, size) in its scene of the strongest wrong proposal."""
    wrong = batch.counted & (batch.target < 0.08)
    scores, cells = (output[:, 0].sigmoid() * wrong).flatten(1).max(1)
    found = output.flatten(2).gather(2, cells[:, None, None].expand(-1, 4, 1))[..., 0]
    pixels = (
        torch.stack([cells % output.shape[3], cells // output.shape[3]], 1) + found[:, 1:3]
    ) * finder.STRIDE_PX
    centres = batch.corners + (batch.axes @ pixels[..., None])[..., 0]
    sizes = finder.MIDDLE_PX * (found[:, 3].clamp(-2, 2) / 3).exp() * batch.axes[:, :, 0].norm(dim=1)
    return scores, torch.cat([centres, sizes[:, None]], 1)
