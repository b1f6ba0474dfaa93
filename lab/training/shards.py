"""Generated scenes on disk, in shards that are each written whole or not at all."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from dicecam.atomic import replacing
from lab.training.assets import Assets
from lab.training.floors import SIDE
from lab.training.labels import COLUMNS, MOST_DICE
from lab.training.recipe import SHARD_SCENES, Mix
from lab.training.scene import make_scene
from vision.reading import Array, Image

SCENE = np.dtype([("picture", np.uint8, (SIDE, SIDE, 3)), ("labels", np.float32, (MOST_DICE, COLUMNS))])

_assets = cache(Assets)


def write_shard(folder: Path, seed: int, mix: Mix, shard: int) -> Path:
    path = folder / f"{mix.name}-{shard:04}.npy"
    if not path.exists():
        cv2.setNumThreads(1)
        assets = _assets(folder / "assets.zip")
        scenes = [make_scene(f"{seed}/{shard}/{index}", assets, mix) for index in range(SHARD_SCENES)]
        with replacing(path, sync=False) as draft, draft.open("wb") as file:
            np.save(file, np.array(scenes, SCENE))
    return path


def read_shard(path: Path) -> tuple[Image, Array]:
    """The pictures stay on disk until they are used, so the scenes need not all fit in memory."""
    scenes = np.asarray(np.load(path, mmap_mode="r"))
    return scenes["picture"], scenes["labels"].copy()
