"""Writes a trained network as the reader loads it."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from dicecam.atomic import replacing
from vision.reader.crops import CROP_PX


def _halve(model: onnx.ModelProto) -> None:
    """Store the weights in 16 bits, to halve the file. They become 32 again when it is loaded."""
    for stored in model.graph.initializer:
        weights, name = onnx.numpy_helper.to_array(stored), stored.name
        if weights.ndim > 1:
            stored.CopyFrom(onnx.numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)


def export(network: nn.Module, path: Path, *, any_size: bool = False) -> None:
    axes, file = {0: "n", 2: "height", 3: "width"} if any_size else {0: "n"}, io.BytesIO()
    # Only the older exporter still writes opset 13, and it warns of its age.
    with warnings.catch_warnings(action="ignore"):
        sample = (torch.zeros(2, 3, CROP_PX, CROP_PX),)
        torch.onnx.export(
            network, sample, file, opset_version=13, dynamo=False, input_names=["x"], dynamic_axes={"x": axes}
        )
    model = onnx.load_from_string(file.getvalue())
    _halve(model)
    with replacing(path) as draft:
        draft.write_bytes(model.SerializeToString())
