"""Trains the network that finds the ink of a die's top face, by which taught faces are matched."""

import math
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from calibration.patches import PATCH_PX, standardise
from dicecam.atomic import replacing
from lab.training.assets import Assets
from lab.training.ink_samples import samples
from lab.training.optimiser import forward, use_one_core
from lab.training.rng import Rng

SAMPLES, STEPS, BATCH = 24_000, 5_000, 48


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class InkNetwork(nn.Module):
    """A small U-Net. The coarse layers see the whole die, and the fine ones keep its thin lines."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(nn.Conv2d(1, 16, 6, 2, 2, bias=False), nn.BatchNorm2d(16), nn.ReLU())
        self.middle = _layer(16, 32, 2)
        self.coarse = nn.ModuleList([_layer(32, 32, 2), _layer(32, 32), _layer(32, 32), _layer(32, 32)])
        self.whole = nn.Conv2d(32, 32, 1)
        self.to_middle = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 16, 1))
        self.to_fine = nn.Sequential(_layer(16, 16), nn.Conv2d(16, 4, 1), nn.PixelShuffle(2))

    def forward(self, patches: Tensor) -> Tensor:
        fine = self.fine(patches)
        middle = self.middle(fine)
        first, *others = self.coarse
        coarse = first(middle)
        for layer in others:
            coarse = coarse + layer(coarse)
        # Whether ink is lighter or darker than the body holds for the whole patch.
        coarse = coarse + self.whole(coarse.mean((2, 3), keepdim=True))
        middle = self.to_middle(middle + functional.interpolate(coarse, scale_factor=2))
        logits = self.to_fine(torch.relu(fine + functional.interpolate(middle, scale_factor=2)))
        return torch.as_tensor(logits - 3)


def train_ink(seed: int, share: float, folder: Path) -> None:
    """Write ink.onnx in `folder`, which holds the assets. It is quick, so it keeps no checkpoint."""
    use_one_core()
    steps = max(round(STEPS * share), 100)  # The schedule needs some steps to warm up in.
    patches, inks = samples(Rng(f"{seed} ink", Assets(folder / "assets.zip")), math.ceil(SAMPLES * share))
    torch.manual_seed(seed)
    network = InkNetwork().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.012, steps, pct_start=0.08, cycle_momentum=False
    )
    for step in range(steps):
        chosen = torch.randint(len(patches), (BATCH,)).numpy()
        # A negative of a patch has the same ink, and so has each of its turns and mirror images.
        signs = torch.randint(2, (BATCH, 1, 1, 1)) * 2 - 1
        pairs = (
            torch.from_numpy(standardise(patches[chosen])) * signs,
            torch.from_numpy(inks[chosen, None]) / 255,
        )
        given, wanted = (
            (each.mT if step & 4 else each).rot90(step % 4, (2, 3)).contiguous() for each in pairs
        )
        loss = functional.binary_cross_entropy_with_logits(forward(network, given), wanted)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    with warnings.catch_warnings(action="ignore"), replacing(folder / "ink.onnx") as draft:
        example = (torch.zeros(2, 1, PATCH_PX, PATCH_PX),)
        torch.onnx.export(
            network,
            example,
            draft,
            opset_version=13,
            dynamo=False,
            input_names=["x"],
            dynamic_axes={"x": {0: "n"}},
        )
