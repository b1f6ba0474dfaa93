"""What one frame shows, and what the last few seconds of frames tell of how a die came."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from functools import reduce

from vision.boxes import around, overlap, spanning, widened
from vision.reading import Box, Die, Image
from vision.tracking import tuning


@dataclass(frozen=True, eq=False)
class Region:
    """A place that has changed and come to rest. Lengths are in frame pixels."""

    box: Box
    rest_s: float
    width: float | None = None  # of the thickest thing in it, if something arrived
    large: bool = False  # that thing may be lying on dice
    beside_hand: bool = False  # it will be handed on again when the hand has gone
    before: Image | None = None  # a calm frame from before the change

    def holds(self, die: Die) -> bool:
        return overlap(self.box, around(die, 0.25))


@dataclass(eq=False)
class Observation:
    """Masks are of the thumbnail's size, and None when empty."""

    time_s: float
    began_s: float  # the time of this camera's first frame
    scale: float  # frame pixels in a thumbnail pixel
    images: tuple[Image, Image] | None  # the frame and the one before; dropped when reading lags
    calm_image: Image | None  # the last frame in which all lay still
    warp: Image | None = None  # the camera's move since the last observation, in frame pixels
    after_gap: bool = False
    moving: bool = False
    changed: Image | None = None  # all that differs from the background
    hidden: Image | None = None  # the part of that which has not been handed on to be read
    hand: Image | None = None
    hand_in_area: bool = False
    hand_still_s: float = math.inf  # since a hand last moved
    unsettled: bool = False  # something smaller than a hand has yet to stop
    flying: list[Box] = field(default_factory=list)  # die-sized things that move with nothing attached
    regions: list[Region] = field(default_factory=list)

    def shows(self, mask: Image | None, box: Box) -> bool:
        """Whether `mask` is set anywhere in `box`."""
        if mask is None:
            return False
        left, top, right, bottom = (max(int(edge / self.scale), 0) for edge in box)
        return bool(mask[top : bottom + 1, left : right + 1].any())


class History:
    def __init__(self) -> None:
        self._past: deque[Observation] = deque(maxlen=150)  # five seconds or more of change, in 4 MB

    def add(self, seen: Observation) -> None:
        if self._past and seen.changed is None and self._past[-1].changed is None:
            self._past.pop()
        self._past.append(replace(seen, images=None, calm_image=None, hidden=None, hand=None, regions=[]))

    def clear_s(self, box: Box, before_s: float) -> float:
        """The last time before then when nothing had changed in `box`."""
        for each in reversed(self._past):
            if each.time_s < before_s and not each.shows(each.changed, box):
                return each.time_s
        return -math.inf

    def stalled(self, time_s: float) -> bool:
        return any(each.after_gap and math.isclose(each.time_s, time_s, abs_tol=0.01) for each in self._past)

    def flight(self, end: Box, size: float, rest_s: float, after_s: float = -math.inf) -> bool:
        """Whether a chain of flying blobs leads from some way off to the middle of `end`."""
        x, y = (end[0] + end[2]) / 2, (end[1] + end[3]) / 2
        box, links, end_s = (x, y, x, y), 0, rest_s
        for each in (each for each in reversed(self._past) if after_s < each.time_s < rest_s + 0.01):
            reach = widened(box, tuning.FLIGHT_SPEED * (rest_s - each.time_s) * size if links else 0)
            if blobs := [blob for blob in each.flying if overlap(blob, reach)]:
                box, links, rest_s = reduce(spanning, blobs), links + 1, each.time_s
                far = max(x - box[0], y - box[1], box[2] - x, box[3] - y) > tuning.FLIGHT_REACH * size
                if (links > 1 and far) or (links > 4 and end_s - rest_s > tuning.SPINNING_S):
                    return True
            elif rest_s - each.time_s > tuning.CALM_S:
                break
        return False
