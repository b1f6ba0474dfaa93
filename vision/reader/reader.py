"""Reads the dice in a picture: finder, face reader, pip check, pose reader and verdict, in that order."""

from collections.abc import Sequence
from pathlib import Path

from vision.reader.candidate import Candidate
from vision.reader.examination import Examination
from vision.reader.faces import FaceReader
from vision.reader.finder import Finder, Proposal, strongest
from vision.reader.fusion import load_models
from vision.reader.ground_plane import with_leaning_doubted
from vision.reader.network import WEIGHTS
from vision.reader.pose import PoseReader
from vision.reader.pyramid import Pyramid
from vision.reader.verdict import decide
from vision.reading import Box, Image, Reading

MOST_PROPOSALS = 160


class Reader:
    """It keeps nothing between pictures, so threads may share one."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._finder = Finder(weights / "finder.onnx")
        self.faces = FaceReader(weights / "faces.onnx")
        self.poses = PoseReader(weights / "pose.onnx")
        self._models = load_models(weights / "fusion.json")

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        """See DiceReader."""
        pyramid = Pyramid(image)
        reading = decide(self.examine(pyramid, self.find(pyramid, size, boxes)), image)
        return with_leaning_doubted(reading, image) if boxes is None else reading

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
        return Examination(self.faces, self.poses, self._models, pyramid).candidates(proposals)
