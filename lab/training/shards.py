"""Generated scenes on disk, in shards that are each written whole or not at all."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from dicecam.atomic import replacing
from lab.training.assets import Assets
from lab.training.recipe import SHARD_SCENES
from lab.training.scene import make_scene
from vision.reading import Array, Image

_assets = cache(Assets)


def write_shard(folder: Path, seed: int, shard: int) -> Path:
    path = folder / f"scenes-{shard:04}.npz"
    if not path.exists():
        cv2.setNumThreads(1)
        assets = _assets(folder / "assets.zip")
        scenes = [make_scene(f"{seed}/{shard}/{index}", assets) for index in range(SHARD_SCENES)]
        pictures, labels = map(np.array, zip(*scenes, strict=True))
        with replacing(path, sync=False) as draft, draft.open("wb") as file:
            np.savez(file, pictures=pictures, labels=labels)
    return path


def read_shard(path: Path) -> tuple[Image, Array]:
    with np.load(path) as stored:
        return stored["pictures"], stored["labels"]
