"""Trains the two networks side by side: the finder's false alarms are the face reader's negatives."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import torch
from torch import Tensor, nn

from dicecam.atomic import replacing
from lab.training.dataset import Dataset
from lab.training.face_samples import FaceSampler
from lab.training.finder_samples import FinderSampler, false_alarms
from lab.training.losses import face_loss, finder_loss
from lab.training.networks import FaceNetwork, FinderNetwork
from lab.training.recipe import SHARD_SCENES, Recipe
from lab.training.shards import read_shard
from lab.training.warm_start import adopt
from vision.reader.faces import CROP_PX

CHECKPOINT_STEPS, REPORT_STEPS = 500, 100
LEARNING_RATE = 0.002


class _Optimiser:
    """Muon for the hidden layers, which learn more from each sample with it, and AdamW for the rest."""

    def __init__(self, model: nn.Module) -> None:
        self._hidden = [p for p in model.parameters() if p.ndim > 1 and len(p) > 20]
        rest = [p for p in model.parameters() if p.ndim == 1 or len(p) <= 20]
        # Muon takes only matrices, so it is given flat views of the same memory.
        self._matrices = [self._flat(p.detach()) for p in self._hidden]
        self.parts: list[torch.optim.Optimizer] = [
            torch.optim.Muon(self._matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True),
        ]

    @staticmethod
    def _flat(weight: Tensor) -> Tensor:
        return weight.movedim(1, -1).view(len(weight), -1)

    def step(self, rate: float) -> None:
        for matrix, weight in zip(self._matrices, self._hidden, strict=True):
            assert weight.grad is not None
            matrix.grad = self._flat(weight.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


class _Trainer:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self.dataset = recipe, Dataset(recipe.shards * SHARD_SCENES)
        self._patches, self._crops = FinderSampler(self.dataset), FaceSampler(self.dataset)
        self.networks = nn.ModuleDict({"finder": FinderNetwork(), "faces": FaceNetwork()})
        self.networks.to(memory_format=torch.channels_last)
        self._optimiser = _Optimiser(self.networks)
        self.done = 0

    def step(self) -> tuple[Tensor, Tensor]:
        """Each step has its own seed, so a resumed run sees what an unbroken one would."""
        recipe, self.done = self._recipe, self.done + 1
        torch.manual_seed(recipe.seed * recipe.steps + self.done)
        self.networks.zero_grad()
        patches = self._patches.batch(recipe.patches, self.done)
        output = self._forward("finder", patches.pictures)
        finder_losses, finder_total = finder_loss(output, patches)
        self._patches.learn(patches, finder_losses.detach())
        self._crops.store(patches.scenes, *false_alarms(patches, output.detach()), recipe.patches // 2)

        crops = self._crops.batch(recipe.crops)
        face_losses, face_total = face_loss(self._forward("faces", crops.pictures), crops)
        self._crops.learn(crops, face_losses.detach())
        (finder_total + face_total).backward()
        self._optimiser.step(
            LEARNING_RATE * min(self.done / 100, 1, (1.005 - self.done / recipe.steps) / 0.75)
        )
        return finder_losses.detach(), face_losses.detach()

    def _forward(self, network: str, pictures: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            return self.networks[network](pictures).float()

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


def _export(network: nn.Module, axes: dict[int, str], path: Path) -> None:
    # Only the older exporter still writes opset 13, and it warns of its age.
    with warnings.catch_warnings(action="ignore"), replacing(path) as draft:
        torch.onnx.export(
            network,
            (torch.zeros(2, 3, CROP_PX, CROP_PX),),
            draft,
            opset_version=13,
            dynamo=False,
            input_names=["x"],
            dynamic_axes={"x": axes},
        )


def train(recipe: Recipe, shards: Iterator[Path], folder: Path, report: Callable[[int, str], None]) -> None:
    """Write finder.onnx and faces.onnx in `folder`, going on from the checkpoint there."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # the other cores make scenes
    torch.set_flush_denormal(True)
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
            report(trainer.done, f"loss: finder {finder.mean():.3f}, faces {faces.mean():.3f}")
        if trainer.done % CHECKPOINT_STEPS == 0 or trainer.done == recipe.steps:
            trainer.save(checkpoint)
    _export(trainer.networks["finder"], {0: "n", 2: "height", 3: "width"}, folder / "finder.onnx")
    _export(trainer.networks["faces"], {0: "n"}, folder / "faces.onnx")
