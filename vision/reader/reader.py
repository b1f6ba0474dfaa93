"""Reads the dice in a picture: finder, face reader, pip check and verdict, in that order."""

from collections.abc import Sequence
from pathlib import Path

from vision.reader.candidates import Candidate, examine
from vision.reader.faces import FaceReader
from vision.reader.finder import Finder, Proposal, strongest
from vision.reader.fusion import Fusion
from vision.reader.network import WEIGHTS
from vision.reader.pyramid import Pyramid
from vision.reader.verdict import decide
from vision.reading import Box, Image, Reading

MOST_PROPOSALS = 120


class Reader:
    """It keeps nothing between pictures, so threads may share one."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._finder = Finder(weights / "finder.onnx")
        self.faces = FaceReader(weights / "faces.onnx")
        self._fusion = Fusion.load(weights / "fusion.json")

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        """See DiceReader."""
        pyramid = Pyramid(image)
        return decide(self.examine(pyramid, self.find(pyramid, size, boxes)), image)

    def find(
        self, pyramid: Pyramid, size: float | None, boxes: Sequence[Box] | None = None
    ) -> list[Proposal]:
        if not size:
            proposals = self._finder.search(pyramid)
        elif boxes is None:
            proposals = self._finder.find_sized(pyramid, size)
        else:
            proposals = [proposal for box in boxes for proposal in self._finder.find_in(pyramid, size, box)]
        return strongest(proposals, MOST_PROPOSALS)

    def examine(self, pyramid: Pyramid, proposals: list[Proposal]) -> list[Candidate]:
        return examine(self.faces, self._fusion, pyramid, proposals)
