"""The two networks and what each is punished for."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reader import faces
from vision.reader.faces import Kind


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, width: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, width, stride, dilation * (width // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.layer = _layer(channels, channels, dilation=dilation)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.layer(x))


def _heatmap_loss(logits: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy that attends to the cells that are still wrong."""
    error = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    return error * (logits.sigmoid() - target).square()


class FinderNetwork(nn.Module):
    """For each 8 px cell: is a top face here, where exactly, and how large?"""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(_layer(3, 16, 2), _layer(16, 32, 2), _Residual(32)),
            *(_layer(32, 48, 2), _Residual(48), _Residual(48, 2)),
        )
        self.head = nn.Conv2d(48, 4, 1)
        self.head.weight.data *= 0.1
        self.head.bias = nn.Parameter(torch.tensor([-3.0, 0, 0, 0]))

    def forward(self, pictures: Tensor) -> Tensor:
        return torch.as_tensor(self.head(self.body(pictures)))

    @staticmethod
    def loss(output: Tensor, truth: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """For each sample: the loss of its verdict, and of its details."""
        heatmap = _heatmap_loss(output[:, 0], truth["heatmap"]) * truth["counted"]
        place = (output[:, 1:] - truth["place"]).abs().sum(1) * truth["heatmap"] * (truth["heatmap"] > 0.25)
        return heatmap.sum((1, 2)) / 4, place.sum((1, 2)) / 30


class FaceNetwork(nn.Module):
    """For one crop: its kind, value, exact place and slant, and a map of its pips."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 32, 2, width=5), _layer(32, 48, 2), _Residual(48))
        self.coarse = nn.Sequential(_layer(48, 80, 2), _Residual(80), _Residual(80))
        self.summary = nn.Sequential(_layer(80, 96, 2), nn.Flatten(), nn.Linear(96 * 9, 160, bias=False))
        self.head = nn.Sequential(nn.BatchNorm1d(160), nn.ReLU(), nn.Linear(160, faces.PIP_MAP.start))
        self.fine_pips = nn.Conv2d(48, 4, 1)
        self.coarse_pips = nn.Conv2d(80, 16, 1)
        self.coarse_pips.bias = nn.Parameter(torch.full((16,), -3.0))

    def forward(self, crops: Tensor) -> Tensor:
        fine = self.fine(crops)
        coarse = self.coarse(fine)
        pips = functional.pixel_shuffle(self.fine_pips(fine), 2) + functional.pixel_shuffle(
            self.coarse_pips(coarse), 4
        )
        return torch.cat([self.head(self.summary(coarse)), pips.flatten(1)], 1)

    @staticmethod
    def loss(output: Tensor, truth: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """For each sample: the loss of its verdict, and of its details."""
        kind, value = truth["kind"], truth["value"]
        is_die, has_pips = kind != Kind.NOTHING, kind == Kind.PIPS
        wrong_kind = functional.cross_entropy(output[:, faces.KINDS], kind, reduction="none")
        wrong_value = functional.cross_entropy(
            output[:, faces.VALUES], value - 1, reduction="none", ignore_index=-1
        )
        pose = (output[:, faces.POSE] - truth["pose"]).abs().sum(1)
        pips = _heatmap_loss(output[:, faces.PIP_MAP], truth["pips"]).sum(1)
        return wrong_kind + wrong_value * (
            0.1 + 0.9 * has_pips
        ), 0.15 * pose * is_die + 0.15 * pips * has_pips
