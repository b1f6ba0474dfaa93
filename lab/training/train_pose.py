"""Trains the pose reader: a copy of the face reader that learns only how a die lies."""

from collections.abc import Callable, Iterable
from pathlib import Path

import torch

from lab.training.dataset import Dataset
from lab.training.export import export
from lab.training.face_samples import FaceSampler
from lab.training.losses import pose_loss
from lab.training.networks import FaceNetwork
from lab.training.optimiser import Optimiser, forward, use_one_core
from lab.training.recipe import SHARD_SCENES, Recipe
from lab.training.shards import read_shard
from lab.training.warm_start import adopt

CROPS, REPORT_STEPS = 128, 250


def train_pose(recipe: Recipe, shards: Iterable[Path], folder: Path, report: Callable[[str], None]) -> None:
    """Write pose.onnx in `folder`. It takes only minutes, so it keeps no checkpoint."""
    use_one_core()
    torch.manual_seed(recipe.seed)
    dataset = Dataset(recipe.tray_shards * SHARD_SCENES)
    for shard in shards:
        dataset.add(*read_shard(shard))
    sampler, network = FaceSampler(dataset), FaceNetwork().to(memory_format=torch.channels_last)
    adopt(network, (recipe.start or folder) / "faces.onnx", sampler.batch(4 * CROPS, only_dice=True).pictures)
    network.forget_pips()
    optimiser = Optimiser(network)
    for step in range(1, recipe.pose_steps + 1):
        network.zero_grad()
        batch = sampler.batch(CROPS, only_dice=True)
        stacked, total = pose_loss(forward(network, batch.pictures), batch)
        sampler.learn(batch, stacked.detach() / 4)
        total.backward()
        optimiser.step(step, recipe.pose_steps)
        if step % REPORT_STEPS == 1:
            report(f"Pose step {step} of {recipe.pose_steps}, loss: {total:.3f}, stacks {stacked.mean():.3f}")
    export(network, folder / "pose.onnx")
