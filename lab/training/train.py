"""Trains the finder and the face reader side by side: the one's false alarms are the other's negatives."""

from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

from dicecam.atomic import replacing
from lab.training.dataset import Dataset
from lab.training.export import export
from lab.training.face_samples import FaceSampler
from lab.training.finder_samples import FinderSampler, false_alarms
from lab.training.losses import face_loss, finder_loss
from lab.training.networks import FaceNetwork, FinderNetwork
from lab.training.optimiser import Optimiser, forward, use_one_core
from lab.training.recipe import SHARD_SCENES, Recipe
from lab.training.shards import read_shard
from lab.training.warm_start import adopt

CHECKPOINT_STEPS, REPORT_STEPS = 500, 100


class _Trainer:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self.dataset = recipe, Dataset(recipe.shards * SHARD_SCENES)
        self._patches, self._crops = FinderSampler(self.dataset), FaceSampler(self.dataset)
        self.networks = nn.ModuleDict({"finder": FinderNetwork(), "faces": FaceNetwork()})
        self.networks.to(memory_format=torch.channels_last)
        self._optimiser = Optimiser(self.networks)
        self.done = 0

    def step(self) -> tuple[Tensor, Tensor]:
        """Each step has its own seed, so a resumed run sees what an unbroken one would."""
        recipe, self.done = self._recipe, self.done + 1
        torch.manual_seed(recipe.seed * recipe.steps + self.done)
        self.networks.zero_grad()
        patches = self._patches.batch(recipe.patches, self.done)
        output = forward(self.networks["finder"], patches.pictures)
        finder_losses, finder_total = finder_loss(output, patches)
        self._patches.learn(patches, finder_losses.detach())
        self._crops.store(patches.scenes, *false_alarms(patches, output.detach()), recipe.patches // 2)

        crops = self._crops.batch(recipe.crops)
        face_losses, face_total = face_loss(forward(self.networks["faces"], crops.pictures), crops)
        self._crops.learn(crops, face_losses.detach())
        (finder_total + face_total).backward()
        self._optimiser.step(self.done, recipe.steps)
        return finder_losses.detach(), face_losses.detach()

    def start_from(self, folder: Path) -> None:
        patches = self._patches.batch(4 * self._recipe.patches, 1)
        adopt(self.networks["finder"], folder / "finder.onnx", patches.pictures)
        output = self.networks["finder"](patches.pictures).detach()
        self._crops.store(patches.scenes, *false_alarms(patches, output), len(output))
        adopt(
            self.networks["faces"], folder / "faces.onnx", self._crops.batch(4 * self._recipe.crops).pictures
        )

    def _memories(self) -> tuple[Tensor, ...]:
        return self._patches.priorities, self._crops.priorities, self._crops.false_alarms

    def save(self, path: Path) -> None:
        states = [part.state_dict() for part in (self.networks, *self._optimiser.parts)]
        with replacing(path) as draft:
            torch.save([self.done, self._crops.stored, self._memories(), states], draft)

    def load(self, path: Path) -> None:
        self.done, self._crops.stored, memories, states = torch.load(path)
        for memory, saved in zip(self._memories(), memories, strict=True):
            memory.copy_(saved)
        for part, state in zip((self.networks, *self._optimiser.parts), states, strict=True):
            part.load_state_dict(state)


def train(recipe: Recipe, shards: Iterator[Path], folder: Path, report: Callable[[str], None]) -> None:
    """Write finder.onnx and faces.onnx in `folder`, going on from the checkpoint there."""
    use_one_core()
    torch.manual_seed(recipe.seed)
    trainer, checkpoint = _Trainer(recipe), folder / "checkpoint.pt"
    if checkpoint.exists():
        trainer.load(checkpoint)
    while trainer.done < recipe.steps:
        while trainer.dataset.scene_count < recipe.shards_at(trainer.done) * SHARD_SCENES:
            trainer.dataset.add(*read_shard(next(shards)))
        if recipe.start and not trainer.done:
            trainer.start_from(recipe.start)
        finder, faces = trainer.step()
        if trainer.done % REPORT_STEPS == 1:
            losses = f"finder {finder.mean():.3f}, faces {faces.mean():.3f}"
            report(f"Step {trainer.done} of {recipe.steps}, loss: {losses}")
        if trainer.done % CHECKPOINT_STEPS == 0 or trainer.done == recipe.steps:
            trainer.save(checkpoint)
    export(trainer.networks["finder"], folder / "finder.onnx", any_size=True)
    export(trainer.networks["faces"], folder / "faces.onnx")
