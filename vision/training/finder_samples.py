"""Cuts batches for the finder out of the scenes."""

import math

import cv2
import numpy as np

from vision.reader import finder
from vision.reader.faces import Kind
from vision.reading import Image
from vision.training.chance import Chance
from vision.training.dataset import Scenes
from vision.training.floors import SIDE

PATCH_PX = 112
BATCH = 16
CELLS = np.arange(0, PATCH_PX, finder.STRIDE_PX, dtype=np.float32)


def _patch(chance: Chance, picture: Image, dice: Image) -> tuple[Image, Image, Image]:
    """A reduced, shifted and mirrored piece of a scene, with its dice's centres and sizes."""
    side = round(SIDE * chance.scale(0.44, 0.9))
    corner = np.array([chance.randint(0, side - PATCH_PX) for _ in range(2)])
    soft = cv2.blur(picture, (3, 3)) if side < 160 and chance.odds(0.3) else picture
    patch = cv2.resize(soft, (side, side))[corner[1] :, corner[0] :][:PATCH_PX, :PATCH_PX]
    centres = (dice["centre"] + 0.5) * side / SIDE - 0.5 - corner
    if chance.odds(0.5):
        patch, centres[:, 0] = cv2.flip(patch, 1), PATCH_PX - 1 - centres[:, 0]
    if not len(dice) or np.hypot(*dice["slant"].T).mean() < 0.55:  # a steep view has to stay upright
        if chance.odds(0.5):
            patch, centres[:, 1] = cv2.flip(patch, 0), PATCH_PX - 1 - centres[:, 1]
        if chance.odds(0.5):
            patch, centres = cv2.transpose(patch), centres[:, ::-1]
    return patch, centres, dice["size"] * side / SIDE


def _targets(dice: Image, centres: Image, sizes: Image) -> dict[str, Image]:
    heat = np.zeros((len(CELLS), len(CELLS)), np.float32)
    counted, place = np.ones_like(heat), np.zeros((3, *heat.shape), np.float32)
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
        mine = bump > heat
        np.copyto(heat, bump, where=mine)
        np.copyto(place[0], right / finder.STRIDE_PX, where=mine)
        np.copyto(place[1], down / finder.STRIDE_PX, where=mine)
        place[2][mine] = 3 * math.log(size / finder.MIDDLE_PX)
    return {"heat": heat, "counted": counted, "place": place}


def recolour(chance: Chance, picture: Image) -> Image:
    """Swap or blend the channels, so that one rendered die stands for many."""
    if chance.odds(0.55):
        return picture
    swap = np.eye(3)[chance.sample(range(3), 3)]
    grey = chance.maybe(0.3, 0, 1)
    return cv2.transform(picture, (swap * (1 - grey) + grey / 3) * chance.scale(0.6, 1.25))


class FinderSamples:
    """Patches of scenes. A scene is drawn more often the more trouble it last gave."""

    def __init__(self, scenes: Scenes) -> None:
        self._scenes = scenes
        self.trouble = np.full(len(scenes.pictures), 0.5, np.float32)
        self._drawn = np.zeros(0, int)

    def batch(self, chance: Chance, progress: float) -> list[dict[str, Image]]:
        self._drawn = chance.by_weight(self.trouble, range(len(self.trouble)), BATCH, floor=0.15)
        return [self._sample(chance, scene) for scene in self._drawn]

    def learn(self, errors: Image) -> None:
        self.trouble[self._drawn] += 0.4 * (np.minimum(errors, 0.6) - self.trouble[self._drawn])

    def _sample(self, chance: Chance, scene: int) -> dict[str, Image]:
        dice = self._scenes.dice_in(scene)
        patch, centres, sizes = _patch(chance, self._scenes.pictures[scene], dice)
        picture = (recolour(chance, patch).astype(np.float32) - finder.MEAN) / finder.SPREAD
        return {"picture": picture, **_targets(dice, centres, sizes)}
