"""Cuts batches for the finder out of the scenes."""

import math

import cv2
import numpy as np

from vision.reader import finder
from vision.reader.faces import Kind
from vision.reading import Array, Image
from vision.training.dataset import Scenes
from vision.training.floors import SIDE
from vision.training.rng import Rng

PATCH_PX = 112
BATCH = 16
CELLS = np.arange(0, PATCH_PX, finder.STRIDE_PX, dtype=np.float32)


def _patch(rng: Rng, picture: Image, dice: Array) -> tuple[Image, Array, Array]:
    """A reduced, shifted and mirrored piece of a scene, with its dice's centres and sizes."""
    side = round(SIDE * rng.scale(0.44, 0.9))
    corner = np.array([rng.randint(0, side - PATCH_PX) for _ in range(2)])
    soft = cv2.blur(picture, (3, 3)) if side < 160 and rng.odds(0.3) else picture
    patch = cv2.resize(soft, (side, side))[corner[1] :, corner[0] :][:PATCH_PX, :PATCH_PX]
    centres = (dice["centre"] + 0.5) * side / SIDE - 0.5 - corner
    if rng.odds(0.5):
        patch, centres[:, 0] = cv2.flip(patch, 1), PATCH_PX - 1 - centres[:, 0]
    if not len(dice) or np.hypot(*dice["slant"].T).mean() < 0.55:  # a steep view has to stay upright
        if rng.odds(0.5):
            patch, centres[:, 1] = cv2.flip(patch, 0), PATCH_PX - 1 - centres[:, 1]
        if rng.odds(0.5):
            patch, centres = cv2.transpose(patch), centres[:, ::-1]
    return patch, centres, dice["size"] * side / SIDE


def _targets(dice: Array, centres: Array, sizes: Array) -> dict[str, Array]:
    heatmap = np.zeros((len(CELLS), len(CELLS)), np.float32)
    counted, place = np.ones_like(heatmap), np.zeros((3, *heatmap.shape), np.float32)
    for die, (x, y), size in zip(dice, centres.tolist(), sizes.tolist(), strict=True):
        inside = min(x, y, PATCH_PX - x, PATCH_PX - y)
        if inside < -4 or size > finder.LARGEST_PX * 1.6:
            continue
        right, down = x - CELLS[None], y - CELLS[:, None]
        bump = np.exp(-(right**2 + down**2) / (2 * (2.5 + size / 10) ** 2))
        bump /= bump.max()
        in_range = finder.SMALLEST_PX * 0.85 < size < finder.LARGEST_PX * 1.1
        if inside < 0 or not in_range or not die["legible"]:
            counted[bump > 0.05] = 0  # neither to be found nor to be blamed for
            continue
        bump *= 0.7 if die["kind"] == Kind.HIDDEN else 1
        mine = bump > heatmap
        np.copyto(heatmap, bump, where=mine)
        np.copyto(place[0], right / finder.STRIDE_PX, where=mine)
        np.copyto(place[1], down / finder.STRIDE_PX, where=mine)
        place[2][mine] = 3 * math.log(size / finder.MIDDLE_PX)
    return {"heatmap": heatmap, "counted": counted, "place": place}


def recolour(rng: Rng, picture: Image) -> Image:
    """Swap or blend the channels, so that one rendered die stands for many."""
    if rng.odds(0.55):
        return picture
    swap = np.eye(3)[rng.sample(range(3), 3)]
    grey = rng.maybe(0.3, 0, 1)
    return cv2.transform(picture, (swap * (1 - grey) + grey / 3) * rng.scale(0.6, 1.25))


class FinderSamples:
    """Patches of scenes. A scene is drawn more often the higher its last loss."""

    def __init__(self, scenes: Scenes) -> None:
        self._scenes = scenes
        self.priorities = np.full(len(scenes.pictures), 0.5, np.float32)
        self._drawn = np.zeros(0, int)

    def batch(self, rng: Rng, progress: float) -> list[dict[str, Array]]:
        self._drawn = rng.by_weight(self.priorities, range(len(self.priorities)), BATCH, floor=0.15)
        return [self._sample(rng, scene) for scene in self._drawn]

    def learn(self, errors: Array) -> None:
        self.priorities[self._drawn] += 0.4 * (np.minimum(errors, 0.6) - self.priorities[self._drawn])

    def _sample(self, rng: Rng, scene: int) -> dict[str, Array]:
        dice = self._scenes.dice_in(scene)
        patch, centres, sizes = _patch(rng, self._scenes.pictures[scene], dice)
        picture = (recolour(rng, patch).astype(np.float32) - finder.MEAN) / finder.SPREAD
        return {"picture": picture, **_targets(dice, centres, sizes)}
