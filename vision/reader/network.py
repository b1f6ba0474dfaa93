"""Runs one of the shipped networks."""

from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.reading import Array

WEIGHTS = Path(__file__).parent / "weights"


class Network:
    def __init__(self, path: Path) -> None:
        try:
            # From bytes, because OpenCV can't open every path that Python can.
            self._net = cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
        except (OSError, cv2.error) as error:
            raise VisionError(
                f"The weights in {path} are missing or damaged. Install dicecam again."
            ) from error
        # OpenCV would choose it by the size of the first picture, and round every later one differently.
        self._net.enableWinograd(False)

    def __call__(self, batch: Array) -> Array:
        """`batch` is float32, shaped (pictures, channels, height, width)."""
        self._net.setInput(batch)
        return np.asarray(self._net.forward())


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
