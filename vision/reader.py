"""Reads the dice in a picture: finder, face reader, pip check and verdict, in that order."""

from collections.abc import Sequence
from pathlib import Path

from vision.candidates import Candidate, examine
from vision.faces import FaceReader
from vision.finder import Finder, Spot, strongest
from vision.network import WEIGHTS
from vision.pyramid import Pyramid
from vision.reading import Box, Image, Reading
from vision.verdict import decide

MOST_SPOTS = 120


class Reader:
    """Holds the two networks, so each thread needs its own."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._finder = Finder(weights / "finder.onnx")
        self._faces = FaceReader(weights / "faces.onnx")

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        """See DiceReader."""
        pyramid = Pyramid(image)
        return decide(self.examine(pyramid, self.find(pyramid, size, boxes)), image)

    def find(self, pyramid: Pyramid, size: float | None, boxes: Sequence[Box] | None = None) -> list[Spot]:
        if not size:
            spots = self._finder.search(pyramid)
        elif boxes is None:
            spots = self._finder.find_sized(pyramid, size)
        else:
            spots = [spot for box in boxes for spot in self._finder.find_in(pyramid, size, box)]
        return strongest(spots, MOST_SPOTS)

    def examine(self, pyramid: Pyramid, spots: list[Spot]) -> list[Candidate]:
        return examine(self._faces, pyramid, spots)
