"""Batches for the face reader: dice, the finder's false alarms, and places just beside a die."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from lab.training import labels
from lab.training.dataset import Dataset, by_priority, chance, log_uniform, rotations, uniform
from lab.training.finder_samples import STEEP
from vision.reader import faces
from vision.reader.crops import CROP_PX, EDGE_PX, MIDDLE, NOISE_LEVELS, OUTSIDE
from vision.reader.faces import PIP_MAP_PX, Kind

FALSE_ALARMS, NEAR_MISSES = 0.25, 0.1  # shares of a batch
MOST_FALSE_ALARMS = 100_000


@dataclass(frozen=True)
class FaceBatch:
    """The dice come first, and all that follows them is Kind.NOTHING."""

    pictures: Tensor
    kind: Tensor
    counted: Tensor  # false for illegible dice, and for a wrong place that fell on a die after all
    dice: Tensor  # their labels
    place: Tensor
    slant: Tensor
    pip_map: Tensor
    drawn: tuple[Tensor, Tensor]  # the indices of the dice and of the false alarms


class FaceSampler:
    """Dice and false alarms are drawn more often the higher their last loss: hard example mining."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.priorities = torch.full((len(dataset.labels) * labels.MOST_DICE,), 0.2)
        self.false_alarms = torch.zeros(MOST_FALSE_ALARMS, 5)  # scene, x, y, size, priority; a ring buffer
        self.stored = 0
        self._place_gain = torch.as_tensor(faces.PLACE_GAIN)

    def store(self, scenes: Tensor, scores: Tensor, places: Tensor, count: int) -> None:
        """Keep the strongest `count` of the finder's latest false alarms."""
        scores, best = (scores * self._dataset.is_empty(scenes, places)).topk(count)
        slots = (self.stored + torch.arange(count)) % MOST_FALSE_ALARMS
        self.false_alarms[slots] = torch.cat([scenes[best, None], places[best], scores[:, None] / 2], 1)
        self.stored += count

    def batch(self, count: int, *, only_dice: bool = False) -> FaceBatch:
        wrong, near = (0, 0) if only_dice else (round(count * FALSE_ALARMS), round(count * NEAR_MISSES))
        drawn = by_priority(self.priorities[: self._dataset.dice_count], count - wrong - near, floor=0.15)
        scenes, dice = self._dataset.dice(drawn)
        spread = torch.where(chance(0.15, len(dice)), 0.22, 0.08)
        places = _jitter(dice[:, : labels.SIZE + 1], 0.065, spread)
        steep = dice[:, labels.SLANT].norm(dim=1) > STEEP

        alarms = by_priority(self.false_alarms[: max(self.stored, 1), 4], wrong, floor=0.02)
        near_scenes, near_places = self._near_misses(near)
        other_scenes = torch.cat([self.false_alarms[alarms, 0].long(), near_scenes])
        others = torch.cat([_jitter(self.false_alarms[alarms, 1:4], 0.04, 0.08), near_places])
        # What is wrong for lying beside a steeply seen die has to stay upright with it.
        beside_steep = self._dataset.labels[other_scenes, 0, labels.SLANT].norm(dim=1) > STEEP
        upright = torch.cat([steep, beside_steep])
        turns = torch.where(upright, torch.randn(count) * 0.25, uniform(0, math.tau, count))
        turns = rotations(turns, chance(0.5, count))
        every = torch.cat([places, others])
        axes = turns * (every[:, 2] / EDGE_PX)[:, None, None]
        pictures = self._dataset.cut(torch.cat([scenes, other_scenes]), every[:, :2], axes, CROP_PX)

        to_crop = turns[: len(dice)] / places[:, 2, None, None]  # from pixels of the scene to die edges
        pips = (dice[:, labels.PIPS].view(-1, 6, 2) - places[:, None, :2]) @ to_crop * EDGE_PX
        offset = ((dice[:, labels.CENTRE] - places[:, :2])[:, None] @ to_crop)[:, 0]
        place = (
            torch.cat([offset, (dice[:, labels.SIZE] / places[:, 2]).log()[:, None]], 1) * self._place_gain
        )
        clear = torch.cat(
            [(pips.abs().amax((1, 2)) + 4).clamp(min=EDGE_PX * 0.58), torch.full((wrong + near,), 3)]
        )
        return FaceBatch(
            pictures=_standardise(_frame_edges(pictures, clear)).permute(0, 3, 1, 2),
            kind=torch.cat([dice[:, labels.KIND].long(), torch.full((wrong + near,), int(Kind.NOTHING))]),
            counted=torch.cat([dice[:, labels.LEGIBLE] > 0, self._dataset.is_empty(other_scenes, others)]),
            dice=dice,
            place=place,
            slant=(dice[:, None, labels.SLANT] @ turns[: len(dice)])[:, 0],
            pip_map=_pip_map(pips, dice[:, labels.VALUE]),
            drawn=(drawn, alarms),
        )

    def learn(self, batch: FaceBatch, losses: Tensor) -> None:
        losses, (dice, alarms) = (losses * batch.counted).clamp(max=1), batch.drawn
        self.priorities[dice] = self.priorities[dice].lerp(losses[: len(dice)], 0.6)
        self.false_alarms[alarms, 4] = self.false_alarms[alarms, 4].lerp(
            losses[len(dice) :][: len(alarms)], 0.6
        )

    def _near_misses(self, count: int) -> tuple[Tensor, Tensor]:
        """A side face, the gap between two dice, one pip of a large die, or a cluster, cup or table."""
        scenes, dice = self._dataset.dice(torch.randint(self._dataset.dice_count, (count,)))
        centre, size, kind = dice[:, labels.CENTRE], dice[:, labels.SIZE, None], torch.rand(count, 1)
        way = torch.randn(count, 2) - (kind < 0.6) * 4 * dice[:, labels.SLANT]
        beside = centre + way / way.norm(dim=1, keepdim=True) * size * uniform(0.42, 0.9, count, 1)
        pip = torch.cat([dice[:, labels.PIPS][:, :2], size * uniform(0.25, 0.5, count, 1)], 1)
        cluster = torch.cat(
            [centre.lerp(beside, torch.rand(count, 1) ** 2), size * 1.75 * 4 ** torch.rand(count, 1) ** 2], 1
        )
        side = torch.cat([beside, size * log_uniform(0.6, 1.3, count, 1)], 1)
        return scenes, torch.where(kind < 0.15, pip, torch.where(kind > 0.8, cluster, side))


def _jitter(places: Tensor, shift: float, growth: Tensor | float) -> Tensor:
    """The finder's errors in (x, y, size)."""
    centres = places[:, :2] + torch.randn(len(places), 2) * shift * places[:, 2:]
    return torch.cat([centres, (places[:, 2] * (torch.randn(len(places)) * growth).exp())[:, None]], 1)


def _frame_edges(crops: Tensor, clear_px: Tensor) -> Tensor:
    """Cut some crops off, as the picture's edges do, leaving `clear_px` round the middle."""
    count, steps = len(crops), torch.arange(CROP_PX) - (CROP_PX - 1) / 2
    reach = clear_px[:, None] + torch.rand(count, 4) * (CROP_PX / 2 - clear_px[:, None])
    reach = reach + CROP_PX * ~(chance(0.08, count, 1) & (torch.rand(count, 4) < torch.rand(count, 1) + 0.2))
    columns, rows = ((steps > reach[:, i, None]) | (-steps > reach[:, i + 1, None]) for i in (0, 2))
    return crops.masked_fill((columns[:, None] | rows[..., None])[..., None], OUTSIDE[0])


def _standardise(crops: Tensor) -> Tensor:
    """As crops.as_batch does."""
    spread, mean = torch.std_mean(crops[:, MIDDLE, MIDDLE], (1, 2, 3), correction=0, keepdim=True)
    return (crops - mean) / (spread + NOISE_LEVELS)


def _pip_map(pips: Tensor, values: Tensor) -> Tensor:
    cells = (torch.arange(PIP_MAP_PX) + 0.5) * CROP_PX / PIP_MAP_PX - CROP_PX / 2
    across, down = ((-((cells - pips[..., axis, None]) ** 2) / 4.5).exp() for axis in (0, 1))
    down = down * (torch.arange(6) < values[:, None])[..., None]
    return (1.15 * down.mT @ across).clamp(max=1).flatten(1)
