"""How a network is run and changed in training."""

import cv2
import torch
from torch import Tensor, nn

LEARNING_RATE = 0.002


def use_one_core() -> None:
    """The other cores make scenes."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def forward(network: nn.Module, pictures: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
        return network(pictures).float()


class Optimiser:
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

    def step(self, done: int, steps: int) -> None:
        """The rate warms up, stays for a quarter of the steps, and then falls to almost nothing."""
        rate = LEARNING_RATE * min(done / 100, 1, (1.005 - done / steps) / 0.75)
        for matrix, weight in zip(self._matrices, self._hidden, strict=True):
            assert weight.grad is not None
            matrix.grad = self._flat(weight.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()
