"""Boxes in a picture: left, top, right and bottom, in pixels."""

from collections.abc import Sequence

from vision.reading import Box, Die, Point


def widened(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def around(die: Die, widths: float) -> Box:
    return widened((die.x, die.y, die.x, die.y), widths * die.size)


def centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def spanning(one: Box, other: Box) -> Box:
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])


def overlap(one: Box, other: Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def merged(boxes: Sequence[Box]) -> list[Box]:
    """Join boxes wherever the one that spans them is no larger than both."""
    kept: list[Box] = []
    for box in boxes:
        while other := next((o for o in kept if _area(spanning(o, box)) < _area(o) + _area(box)), None):
            kept.remove(other)
            box = spanning(other, box)
        kept.append(box)
    return kept


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
