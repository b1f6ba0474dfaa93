"""The stages that lead from a seed to the two weight files. Each is skipped once its result exists."""

from dataclasses import dataclass
from pathlib import Path
from queue import Queue

import cv2
import numpy as np

from vision.reader.finder import Finder
from vision.training.dataset import Scenes, shard_path, write_shard
from vision.training.face_samples import FaceSamples, false_alarms
from vision.training.finder_samples import FinderSamples
from vision.training.fit import Report, fit
from vision.training.networks import FaceNetwork, FinderNetwork

News = tuple[str, int, float]


@dataclass(frozen=True)
class Recipe:
    seed: int
    shards: int = 104
    scout_steps: int = 1500
    finder_steps: int = 56_000
    face_steps: int = 33_000

    def shortened(self, share: float) -> "Recipe":
        counts = (self.shards, self.scout_steps, self.finder_steps, self.face_steps)
        return Recipe(self.seed, *(max(round(count * share), 1) for count in counts))


def tell(news: "Queue[News]", network: str, step: int, loss: float) -> None:
    """Report from a worker process."""
    if step % 10 == 0:
        news.put((network, step, loss))


def make_scenes(recipe: Recipe, folder: Path, shard: int) -> None:
    if not shard_path(folder, shard).exists():
        write_shard(folder, recipe.seed, shard)


def train_finder(recipe: Recipe, folder: Path, report: Report) -> None:
    if not (folder / "finder.onnx").exists():
        samples = FinderSamples(Scenes(folder, recipe.shards))
        fit(FinderNetwork, samples, recipe.finder_steps, recipe.seed, folder / "finder.onnx", report)


def train_faces(recipe: Recipe, folder: Path, report: Report) -> None:
    """A quickly trained finder, the scout, supplies the decoys, so the real one can train alongside."""
    if (folder / "faces.onnx").exists():
        return
    cv2.setNumThreads(1)
    scenes, scout = Scenes(folder, recipe.shards), folder / "scout.onnx"
    if not scout.exists():
        fit(FinderNetwork, FinderSamples(scenes), recipe.scout_steps, recipe.seed, scout, report)
    decoys = folder / "decoys.npy"
    if not decoys.exists():
        np.save(folder / "partial.npy", np.array(list(false_alarms(scenes, Finder(scout)))))
        (folder / "partial.npy").replace(decoys)
    samples = FaceSamples(scenes, np.load(decoys))
    fit(FaceNetwork, samples, recipe.face_steps, recipe.seed, folder / "faces.onnx", report)
