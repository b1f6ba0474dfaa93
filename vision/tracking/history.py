"""What the last few seconds of frames tell of how a die came to its place."""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import reduce
from itertools import takewhile

import cv2
import numpy as np

from vision.boxes import centre, overlap, spanning, widened
from vision.reading import Box, Image, Point
from vision.tracking import tuning
from vision.tracking.observation import Observation, Region

_FRAMES_KEPT = 150  # These hold five seconds or more of change, in 4 MB.


@dataclass(frozen=True)
class _Arm:
    """A hand with its arm and its shadow, in one frame. Places are in frame pixels."""

    time_s: float
    area: float
    middle: Point
    fingertips: Point | None  # None if no arm leads to the edge of the picture.


class MotionHistory:
    def __init__(self) -> None:
        self._past: deque[Observation] = deque(maxlen=_FRAMES_KEPT)
        self._arms: deque[_Arm] = deque(maxlen=_FRAMES_KEPT)

    def add(self, seen: Observation) -> None:
        if self._past and seen.changed is None and self._past[-1].changed is None:
            self._past.pop()
        if seen.hand is not None:
            self._arms.append(_arm(seen.hand, seen.time_s, seen.scale))
        regions = [replace(region, before=None) for region in seen.regions]
        self._past.append(
            replace(seen, images=None, calm_image=None, hidden=None, hand=None, regions=regions)
        )

    def arrivals(self, seconds: float) -> list[Region]:
        """Where something came to rest in the last so many seconds, the newest frame aside."""
        *past, now = self._past
        return [r for each in past for r in each.regions if r.width and now.time_s - r.rest_s < seconds]

    def thrower(self, rest_s: float) -> Point | None:
        """The middle of the arm when it was stretched furthest, shortly before a die came to rest."""
        recent = [arm for arm in self._arms_since(rest_s - tuning.QUICKEST_THROW_S) if arm.time_s < rest_s]
        return max(recent, key=lambda arm: arm.area).middle if recent else None

    def fingertips(self, since_s: float) -> tuple[tuple[float, Point], ...]:
        return tuple(
            (arm.time_s, arm.fingertips) for arm in self._arms_since(since_s)[::-1] if arm.fingertips
        )

    def hovering(self, time_s: float) -> bool:
        """Whether an arm has yet to draw back from its furthest stretch, or has only just done so."""
        now, furthest = (
            max((arm.area for arm in self._arms_since(time_s - seconds)), default=0)
            for seconds in (tuning.CALM_S, tuning.HOVER_S)
        )
        return now > tuning.HOVER_SHARE * furthest

    def clear_s(self, box: Box | None, before_s: float) -> float:
        """The last time before then when nothing had changed in `box`, or with None in the whole frame.

        The end of a stall counts as such a time, since a stall may hide a whole throw.
        """
        for each in reversed(self._past):
            if each.after_gap and each.time_s < before_s + tuning.ROUNDING_S:
                return each.time_s
            if each.time_s < before_s and (
                each.changed is None or (box and not each.shows(each.changed, box))
            ):
                return each.time_s
        return -math.inf

    def flight(self, end: Box, size: float, rest_s: float, after_s: float = -math.inf) -> bool:
        """Whether a chain of flying blobs leads to the middle of `end`, from some way off or by spinning.

        The chain is followed back in time from `rest_s`, one frame to a link, and no further than `after_s`.
        """
        x, y = centre(end)
        box, links, link_s = (x, y, x, y), 0, rest_s
        for each in takewhile(lambda each: each.time_s > after_s, reversed(self._past)):
            if each.time_s >= rest_s + tuning.ROUNDING_S:
                continue
            nearby = widened(box, tuning.FLIGHT_WIDTHS_PER_S * (link_s - each.time_s) * size if links else 0)
            if blobs := [blob for blob in each.flying if overlap(blob, nearby)]:
                box, links, link_s = reduce(spanning, blobs), links + 1, each.time_s
                far = max(x - box[0], y - box[1], box[2] - x, box[3] - y) > tuning.FLIGHT_WIDTHS * size
                if (links > 1 and far) or (links > 2 and rest_s - link_s > tuning.FLIGHT_S):
                    return True
            elif link_s - each.time_s > tuning.CALM_S:
                break
        return False

    def _arms_since(self, time_s: float) -> list[_Arm]:
        """The newest comes first."""
        return list(takewhile(lambda arm: arm.time_s > time_s, reversed(self._arms)))


def _arm(mask: Image, time_s: float, scale: float) -> _Arm:
    """The fingertips are the part of the outline that is furthest from where the arm enters the picture."""
    moments = cv2.moments(mask)  # With binaryImage it would take three times as long.
    mass = moments["m00"]
    outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)[:, 0]
    entry = outline[((outline == 0) | (outline == np.subtract(mask.shape[::-1], 1))).any(axis=1)]
    fingertips = None
    if len(entry):
        x, y = outline[((outline - entry.mean(axis=0)) ** 2).sum(axis=1).argmax()].tolist()
        fingertips = x * scale, y * scale
    middle = moments["m10"] / mass * scale, moments["m01"] / mass * scale
    return _Arm(time_s, mass / 255, middle, fingertips)
