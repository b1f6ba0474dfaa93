"""Generated scenes on disk, in shards that are each written whole or not at all."""

from pathlib import Path

import cv2
import numpy as np

from vision.reading import Array, Image
from vision.training.scene import make_scene

SHARD_SCENES = 250


def shard_path(folder: Path, shard: int) -> Path:
    return folder / f"scenes-{shard:04}.npz"


def write_shard(folder: Path, seed: int, shard: int) -> None:
    cv2.setNumThreads(1)
    first = shard * SHARD_SCENES
    pictures, labels = zip(*(make_scene(f"{seed}/{first + i}") for i in range(SHARD_SCENES)), strict=True)
    for scene, dice in enumerate(labels, first):
        dice["scene"] = scene
    partial = folder / f"partial-{shard}.npz"
    np.savez(partial, pictures=np.array(pictures), labels=np.concatenate(labels))
    partial.replace(shard_path(folder, shard))


class Scenes:
    """Every scene, in memory."""

    def __init__(self, folder: Path, shards: int) -> None:
        self.pictures: list[Image] = []
        labels = []
        for shard in range(shards):
            with np.load(shard_path(folder, shard)) as stored:
                self.pictures.extend(stored["pictures"])
                labels.append(stored["labels"])
        self.dice: Array = np.concatenate(labels)
        self._starts = np.searchsorted(self.dice["scene"], np.arange(len(self.pictures) + 1))

    def dice_in(self, scene: int) -> Array:
        return self.dice[self._starts[scene] : self._starts[scene + 1]]
