"""The finder: proposes the centre and size of top faces."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from vision.reader.network import Network, peaks, sigmoid
from vision.reader.pyramid import Pyramid
from vision.reader.speckles import speckled
from vision.reading import Box, Image

STRIDE_PX = 8
SMALLEST_PX, LARGEST_PX = 15, 34  # the dice that the network is trained to find
MIDDLE_PX = 22
KNOWN_PX = 20  # what dice of known size are reduced to
MEAN, SPREAD = 110, 64
LEAST_SCORE = 0.08
SMALL_DICE = 16  # in a picture with room for no more, leaving out the bare parts saves nothing
CUT_OFF = 0.3  # A face whose middle is nearer than this to a box's edge, in die edges, is cut by it.
ZOOM_STEP = 1.6
SEARCH_PX = 2000  # the longest side that is ever searched


@dataclass(frozen=True)
class Proposal:
    x: float
    y: float
    size: float
    score: float  # the finder's belief, from 0 to about 1

    def distance(self, other: "Proposal") -> float:
        """In edges of the larger of the two."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.size, other.size)


class Finder:
    def __init__(self, weights: Path) -> None:
        self._network = Network(weights)

    def find(self, pyramid: Pyramid, zoom: float) -> list[Proposal]:
        """Likely dice, of those that `zoom` makes between SMALLEST_PX and LARGEST_PX wide."""
        return self._proposals(pyramid.zoomed(zoom), 0, 0, zoom)

    def find_sized(self, pyramid: Pyramid, size: float) -> list[Proposal]:
        """Likely dice of about this size."""
        if min(pyramid.shape) < size:
            return []
        zoom, proposals = KNOWN_PX / size, []
        image = pyramid.zoomed(zoom)
        height, width = pyramid.shape
        for box in (
            [(0, 0, width, height)] if height * width < SMALL_DICE * size**2 else speckled(pyramid, size)
        ):
            left, top, right, bottom = (max(round(edge * zoom), 0) for edge in box)
            proposals += self._proposals(_in_whole_cells(image[top:bottom, left:right]), left, top, zoom)
        return proposals

    def find_in(self, pyramid: Pyramid, size: float, box: Box) -> list[Proposal]:
        """Likely dice of about this size, in one part of the picture."""
        left, top, right, bottom = (max(round(edge), 0) for edge in box)
        found = self.find_sized(Pyramid(pyramid.image[top:bottom, left:right]), size)
        placed = (replace(one, x=one.x + left, y=one.y + top) for one in found)
        # A die that the box cuts through is not in it, unless the picture ends there too.
        height, width = pyramid.shape
        rim = CUT_OFF * size
        least_x, least_y = (edge + rim if edge else -rim for edge in (left, top))
        most_x, most_y = (
            right + (rim if right >= width else -rim),
            bottom + (rim if bottom >= height else -rim),
        )
        return [one for one in placed if least_x < one.x < most_x and least_y < one.y < most_y]

    def _proposals(self, piece: Image, left: int, top: int, zoom: float) -> list[Proposal]:
        planes = (piece.transpose(2, 0, 1).astype(np.float32, order="C") - MEAN) / SPREAD
        logits, right, down, growth = self._network(planes[None])[0]
        heatmap = sigmoid(logits)
        return [
            Proposal(
                x=(left + float(column + right[row, column]) * STRIDE_PX + 0.5) / zoom - 0.5,
                y=(top + float(row + down[row, column]) * STRIDE_PX + 0.5) / zoom - 0.5,
                size=MIDDLE_PX * math.exp(min(max(growth[row, column], -2), 2) / 3) / zoom,
                score=float(heatmap[row, column]),
            )
            # In a row of dice, one's peak can lie corner to corner with the slope of the next.
            for row, column in zip(*peaks(heatmap, LEAST_SCORE, cv2.MORPH_CROSS), strict=True)
        ]

    def search(self, pyramid: Pyramid) -> list[Proposal]:
        """Likely dice of any size, from 20 px (less in a small picture) to the whole frame."""
        short, long = sorted(pyramid.shape)
        zoom = min(max(800 / long, 0.82), 2, SEARCH_PX / long)
        proposals = []
        while short * zoom >= MIDDLE_PX:
            proposals += self.find(pyramid, zoom)
            zoom /= ZOOM_STEP
        return proposals


def _in_whole_cells(piece: Image) -> Image:
    """The network sees faint dice along an edge that cuts through its cells, and a piece is mostly edge."""
    below, beside = (-side % STRIDE_PX for side in piece.shape[:2])
    return cv2.copyMakeBorder(piece, 0, below, 0, beside, cv2.BORDER_REPLICATE)


def strongest(proposals: list[Proposal], most: int) -> list[Proposal]:
    """The best of each group of proposals that mean the same face."""
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda proposal: -proposal.score)[: most * 4]:
        if not any(
            proposal.distance(other) < 0.3 and 0.7 < proposal.size / other.size < 1.4 for other in kept
        ):
            kept.append(proposal)
    return kept[:most]
