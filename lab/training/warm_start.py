"""Puts exported weights back into a network, so that training can go on from them."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

NEW_LAYER_GAIN = 0.05  # A layer that the file lacks starts by adding almost nothing.


def _layers(path: Path) -> list[list[Tensor]]:
    """The weight and the bias of each layer in the file, with its batch normalisation folded in."""
    graph = onnx.load(path).graph
    stored = {
        each.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(each)).float()
        for each in graph.initializer
    }
    layers: list[list[Tensor]] = []
    for node in graph.node:
        own = [stored[name] for name in node.input if name in stored]
        if node.op_type in ("Conv", "Gemm"):
            layers.append(own)
        elif node.op_type == "MatMul":
            layers.append([own[0].T])
        elif node.op_type == "BatchNormalization":
            gain, bias, mean, variance = own
            gain = gain / (variance + 1e-5).sqrt()
            layers[-1] = [layers[-1][0] * gain[:, None], bias - gain * mean]
    return layers


def adopt(network: nn.Module, path: Path, samples: Tensor) -> None:
    """Give `network` the file's weights, layer by layer as `samples` pass through it."""
    layers, waiting = _layers(path), []

    def fill(layer: nn.Module, _: tuple[Tensor]) -> None:
        if layers[0][0].shape != layer.weight.shape:
            return
        weight, bias = layers.pop(0)
        if layer.bias is not None:
            layer.weight.copy_(weight)
            layer.bias.copy_(bias)
            return
        # The normalisation that follows undoes any scale, and the optimiser's steps suit this one.
        scale = weight.flatten(1).norm(dim=1).clamp(min=1e-6) / 1.5
        layer.weight.copy_((weight.movedim(0, -1) / scale).movedim(-1, 0))
        waiting.append((scale, bias))

    def unfold(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        if not waiting:
            norm.weight.fill_(NEW_LAYER_GAIN)
            return
        scale, bias = waiting.pop()
        deviation, mean = torch.std_mean(inputs[0].movedim(1, 0).flatten(1), 1)
        norm.weight.copy_(scale * deviation)
        norm.bias.copy_(scale * mean + bias)

    hooks = {nn.Conv2d: fill, nn.Linear: fill, nn.BatchNorm1d: unfold, nn.BatchNorm2d: unfold}
    handles = [
        one.register_forward_pre_hook(hooks[type(one)]) for one in network.modules() if type(one) in hooks
    ]
    with torch.no_grad():
        network(samples)
    for handle in handles:
        handle.remove()
