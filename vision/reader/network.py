"""Runs one of the shipped networks."""

from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision.errors import VisionError
from vision.reading import Array

WEIGHTS = Path(__file__).parent / "weights"


class Network:
    """It keeps nothing between calls, so any number of threads may run it at once."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        # The pictures are too small to gain from more threads, whose waiting would only use up the cores.
        options.intra_op_num_threads = 1
        # Pictures come in every size, and both of these would hold on to memory for the largest.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower class
            raise VisionError(
                f"The weights in {path} are missing or damaged. Install dicecam again."
            ) from error

    def __call__(self, batch: Array) -> Array:
        """`batch` is float32, shaped (pictures, channels, height, width)."""
        return np.asarray(self._session.run(None, {"x": batch})[0])


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def peaks(heatmap: Array, least: float, around: int = cv2.MORPH_RECT) -> tuple[Array, Array]:
    """The rows and columns of a map's local maxima above `least`."""
    rows, columns = np.nonzero(
        (heatmap > least) & (heatmap >= cv2.dilate(heatmap, cv2.getStructuringElement(around, (3, 3))))
    )
    return rows, columns
