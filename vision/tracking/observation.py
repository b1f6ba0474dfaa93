"""What one frame shows, and what the last few seconds of frames tell of how a die came."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from functools import reduce

import cv2

from vision.boxes import around, centre, overlap, spanning, widened
from vision.reading import Array, Box, Die, Image, Point
from vision.tracking import tuning


@dataclass(frozen=True, eq=False)
class Region:
    """A place that has changed and come to rest. Lengths are in frame pixels."""

    box: Box
    rest_s: float
    width: float | None = None  # of the thickest thing in it, if something arrived
    beside_hand: bool = False  # it will be handed on again when the hand has gone
    before: Image | None = None  # a calm frame from before the change

    @classmethod
    def of(cls, die: Die, rest_s: float, before: Image | None = None) -> "Region":
        return cls(around(die, 1 / 2), rest_s, before=before)

    def holds(self, die: Die) -> bool:
        return overlap(self.box, around(die, tuning.MIDDLE))


@dataclass(eq=False)
class Observation:
    """Masks are of the thumbnail's size, and None when empty."""

    time_s: float
    began_s: float  # the time of this camera's first frame
    scale: float  # frame pixels in a thumbnail pixel
    images: tuple[Image, Image] | None  # the frame and the one before; dropped when reading lags
    calm_image: Image | None  # the last frame in which all lay still
    warp: Array | None = None  # the camera's move since the last observation, in frame pixels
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

    @property
    def jitter_px(self) -> int:
        """How far a die at rest may seem to move from one frame to the next, in a template's pixels."""
        return 1 if self.warp is None else tuning.WIDE_SEARCH_PX

    def warped(self, die: Die) -> Die:
        """A die of the last observation, where the camera's move has put it."""
        if self.warp is None:
            return die
        (x, y), *pips = ((self.warp @ (*at, 1))[:2].tolist() for at in ((die.x, die.y), *die.pips))
        return replace(die, x=x, y=y, pips=tuple(map(tuple, pips)))

    def shows(self, mask: Image | None, box: Box) -> bool:
        """Whether `mask` is set anywhere in `box`."""
        if mask is None:
            return False
        left, top, right, bottom = (max(int(edge / self.scale), 0) for edge in box)
        return bool(mask[top : bottom + 1, left : right + 1].any())


class MotionHistory:
    def __init__(self) -> None:
        self._past: deque[Observation] = deque(maxlen=tuning.HISTORY_LENGTH)
        self._hands = deque[tuple[float, float, Point]](maxlen=tuning.HISTORY_LENGTH)  # area, time, centre

    def add(self, seen: Observation) -> None:
        if self._past and seen.changed is None and self._past[-1].changed is None:
            self._past.pop()
        if seen.hand is not None:
            area, x, y = (cv2.moments(seen.hand)[key] for key in ("m00", "m10", "m01"))
            self._hands.append((area, seen.time_s, (x / area * seen.scale, y / area * seen.scale)))
        regions = [replace(region, before=None) for region in seen.regions]
        self._past.append(
            replace(seen, images=None, calm_image=None, hidden=None, hand=None, regions=regions)
        )

    def arrivals(self, seconds: float) -> list[Region]:
        """Where something came to rest in the last so many seconds, the newest frame aside."""
        *past, now = self._past
        return [r for each in past for r in each.regions if r.width and now.time_s - r.rest_s < seconds]

    def thrower(self, rest_s: float) -> Point | None:
        """The centre of the arm at its furthest reach, shortly before a die came to rest."""
        recent = [hand for hand in self._hands if 0 < rest_s - hand[1] < tuning.QUICKEST_THROW_S]
        return max(recent)[2] if recent else None

    def hovering(self, time_s: float) -> bool:
        """Whether an arm has yet to draw back from its furthest reach, or has only just done so."""
        now, furthest = (
            max((area for area, when_s, _ in self._hands if time_s - when_s < seconds), default=0)
            for seconds in (tuning.CALM_S, tuning.HOVER_S)
        )
        return now > tuning.HOVER_SHARE * furthest

    def clear_s(self, box: Box, before_s: float) -> float:
        """The last time before then when nothing had changed in `box`. A stall may hide a whole throw."""
        for each in reversed(self._past):
            if each.after_gap and each.time_s < before_s + tuning.ROUNDING_S:
                return each.time_s
            if each.time_s < before_s and not each.shows(each.changed, box):
                return each.time_s
        return -math.inf

    def flight(self, end: Box, size: float, rest_s: float, after_s: float = -math.inf) -> bool:
        """Whether a chain of flying blobs leads from some way off to the middle of `end`."""
        x, y = centre(end)
        box, links, end_s = (x, y, x, y), 0, rest_s
        for each in (
            each for each in reversed(self._past) if after_s < each.time_s < rest_s + tuning.ROUNDING_S
        ):
            reach = widened(box, tuning.FLIGHT_SPEED * (rest_s - each.time_s) * size if links else 0)
            if blobs := [blob for blob in each.flying if overlap(blob, reach)]:
                box, links, rest_s = reduce(spanning, blobs), links + 1, each.time_s
                far = max(x - box[0], y - box[1], box[2] - x, box[3] - y) > tuning.FLIGHT_REACH * size
                if (links > 1 and far) or (
                    links >= tuning.SPINNING_LINKS and end_s - rest_s > tuning.SPINNING_S
                ):
                    return True
            elif rest_s - each.time_s > tuning.CALM_S:
                break
        return False
