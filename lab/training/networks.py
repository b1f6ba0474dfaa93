"""The networks."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reader import faces


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, width: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, width, stride, dilation * (width // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.layer = _layer(channels, channels, dilation=dilation)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.layer(x))


class FinderNetwork(nn.Module):
    """For each 8 px cell: is a top face here, where exactly, and how large?"""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(_layer(3, 16, 2), _layer(16, 32, 2), _Residual(32)),
            *(_layer(32, 48, 2), _Residual(48), _Residual(48, 2), _Residual(48)),
        )
        self.head = nn.Conv2d(48, 4, 1)
        self.head.weight.data *= 0.1
        self.head.bias = nn.Parameter(torch.tensor([-3.0, 0, 0, 0]))

    def forward(self, pictures: Tensor) -> Tensor:
        return torch.as_tensor(self.head(self.body(pictures)))


class _PipMap(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Conv2d(48, 4, 1)
        self.coarse = nn.Conv2d(64, 16, 1)
        self.coarse.bias = nn.Parameter(torch.full((16,), -3.0))

    def forward(self, fine: Tensor, coarse: Tensor) -> Tensor:
        pips = functional.pixel_shuffle(self.fine(fine), 2) + functional.pixel_shuffle(self.coarse(coarse), 4)
        return pips.flatten(1)


class FaceNetwork(nn.Module):
    """For one crop: its kind, value, exact place and slant, and a map of its pips."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 32, 2, width=5), _layer(32, 48, 2), _Residual(48))
        self.coarse = nn.Sequential(_layer(48, 64, 2), _Residual(64), _Residual(64), _Residual(64))
        self.summary = nn.Sequential(
            _layer(64, 128, 2), _Residual(128), nn.Flatten(), nn.Linear(128 * 9, 192, bias=False)
        )
        self.head = nn.Sequential(nn.BatchNorm1d(192), nn.ReLU(), nn.Linear(192, faces.PIP_MAP.start))
        self.pips: nn.Module | None = _PipMap()

    def forget_pips(self) -> None:
        """The pose reader needs no map of the pips."""
        self.pips = None

    def forward(self, crops: Tensor) -> Tensor:
        fine = self.fine(crops)
        coarse = self.coarse(fine)
        pips = [self.pips(fine, coarse)] if self.pips else []
        return torch.cat([self.head(self.summary(coarse)), *pips], 1)
