"""Trains one network, resuming from its checkpoint, and exports it to ONNX."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import numpy as np
import torch

from vision.reading import Array
from vision.training.networks import FaceNetwork, FinderNetwork
from vision.training.rng import Rng

Model = FaceNetwork | FinderNetwork
Report = Callable[[str, int, float], None]  # network, steps done, loss
CHECKPOINT_STEPS = 250
LEARNING_RATE = 0.003


class Samples(Protocol):
    priorities: Array

    def batch(self, rng: Rng, progress: float) -> list[dict[str, Array]]: ...

    def learn(self, errors: Array) -> None:
        """Hear how badly each sample of the last batch went."""


class _Optimiser:
    """Muon for the hidden layers, which learn more from each sample with it, and AdamW for the rest."""

    def __init__(self, model: Model) -> None:
        self._hidden = [p for p in model.parameters() if p.ndim > 1 and len(p) > 16]
        rest = [p for p in model.parameters() if p.ndim == 1 or len(p) <= 16]
        # Muon takes only matrices, so it is given flat views of the same memory.
        self._matrices = [self._flat(p.detach()) for p in self._hidden]
        self.parts: list[torch.optim.Optimizer] = [
            torch.optim.Muon(self._matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True),
        ]

    @staticmethod
    def _flat(weight: torch.Tensor) -> torch.Tensor:
        return weight.movedim(1, -1).view(len(weight), -1)

    def step(self, rate: float) -> None:
        for matrix, weight in zip(self._matrices, self._hidden, strict=True):
            assert weight.grad is not None
            matrix.grad = self._flat(weight.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def _stack(samples: list[dict[str, Array]]) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
    truth = {name: torch.from_numpy(np.array([sample[name] for sample in samples])) for name in samples[0]}
    return truth.pop("picture").permute(0, 3, 1, 2), truth


def export(model: Model, example: torch.Tensor, path: Path) -> None:
    axes = {0: "n", 2: "height", 3: "width"} if isinstance(model, FinderNetwork) else {0: "n"}
    with warnings.catch_warnings(action="ignore"):  # only the older exporter still writes opset 13
        torch.onnx.export(
            model,
            (example,),
            path,
            opset_version=13,
            dynamo=False,
            input_names=["x"],
            dynamic_axes={"x": axes},
        )


def fit(build: type[Model], samples: Samples, steps: int, seed: int, path: Path, report: Report) -> None:
    """Each batch has its own seed, so a resumed run sees what an unbroken one would."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    model = build().to(memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    optimiser, checkpoint, done = _Optimiser(model), path.with_suffix(".pt"), 0
    if checkpoint.exists():
        done, priorities, *states = torch.load(checkpoint)
        samples.priorities = priorities.numpy()
        for part, state in zip((model, *optimiser.parts), states, strict=True):
            part.load_state_dict(state)

    has_bfloat16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    for step in range(done + 1, steps + 1):
        pictures, truth = _stack(samples.batch(Rng(f"{seed}/{path.stem}/{step}"), step / steps))
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            output = model(pictures)
        errors, details = model.loss(output.float(), truth)
        samples.learn(errors.detach().numpy())
        model.zero_grad()
        (errors + details).mean().backward()
        optimiser.step(LEARNING_RATE * min(step / 100, 1, (1 - step / steps) / 0.75 + 0.01))
        report(path.stem, step, errors.mean().item())
        if step % CHECKPOINT_STEPS == 0:
            partial = path.with_suffix(".partial")
            states = [part.state_dict() for part in (model, *optimiser.parts)]
            torch.save([step, torch.from_numpy(samples.priorities), *states], partial)
            partial.replace(checkpoint)
    export(model, _stack(samples.batch(Rng("export"), 0))[0][:1], path)
