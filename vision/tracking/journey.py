"""Look back over the remembered glances to tell how a die reached its place, or how it left it.

Leaving is arriving played backwards, so both are read from the glance nearest the die's rest in which
its place looks different. If something large touches the place then, a hand did it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from vision.reading import Point
from vision.tracking.glance import SQUARE, Glance, changes, edges, likeness
from vision.tracking.watch import GAP_S, Watch

ALIKE = 0.8
HAND_PASSES_S = 0.7  # a die that shows again this soon after being covered was only passed over
LONG_ROLL_S = 0.2  # a die that a finger pushes or tips over stops sooner


class Way(Enum):
    STAYED = auto()  # it lay there throughout
    FREE = auto()  # it moved with no hand on it
    HAND = auto()  # it came from under a hand or a cup, or went under one
    JUMP = auto()  # between one frame and the next: a cut in the film, or a stalled camera
    HIDDEN = auto()  # it is covered now, and may still be there


@dataclass(frozen=True)
class Journey:
    way: Way
    time_s: float  # when its rest began or ended


@dataclass(frozen=True, eq=False)
class Spot:
    """A die at rest, as one glance shows it."""

    glance: Glance
    centre: Point
    width: float

    def shows_in(self, other: Glance) -> bool:
        reach = max(0.6 * self.width, 2)
        patch = self.glance.tone[self.glance.window(self.centre, reach)]
        around = other.window(other.place(self.centre, self.glance), round(reach) + (2 if other.shaky else 1))
        return likeness(patch, other.tone[around]) > ALIKE

    def stands_out(self) -> bool:
        """Whether there is more here than bare table: the place where something was has no edges."""
        return float(edges(self.glance.tone[self.glance.window(self.centre, 0.6 * self.width)]).mean()) > 16

    def stirred_in(self, other: Glance, widths: float) -> bool:
        return other.moved_near(other.place(self.centre, self.glance), widths * self.width)

    def covered_in(self, other: Glance, step: Glance | None = None, shadows: bool = False) -> bool:
        """Whether something far larger than a die touches this place in `other`, or moves on it in `step`."""
        window = self.glance.window(self.centre, 3 * self.width + 2)
        mask = changes(other.aligned(self.glance), self.glance, window, shadows)
        if step is not None and (motion := step.aligned(self.glance).motion) is not None:
            mask |= motion[window]
        centre = self.centre[0] - window[1].start, self.centre[1] - window[0].start
        _, labels, stats, _ = cv2.connectedComponentsWithStats(
            cv2.morphologyEx(mask, cv2.MORPH_CLOSE, SQUARE)
        )
        touching = np.unique(labels[self.glance.window(centre, 0.6 * self.width)])
        for x, y, width, height, area in stats[touching[touching > 0]]:
            reaches_out = x == 0 or y == 0 or x + width == mask.shape[1] or y + height == mask.shape[0]
            if reaches_out and area > 3 * (self.width + 1) ** 2 and max(width, height) > 2.8 * self.width:
                return True
        return False


def arrival(spot: Spot, watch: Watch) -> Journey:
    """How the die came to be at `spot`."""
    later, revealed = spot.glance, None
    for glance in reversed(watch.history):
        if glance.time_s >= spot.glance.time_s:
            later = glance
        elif spot.shows_in(glance):
            later, revealed = glance, None
        elif revealed:
            if revealed.time_s - glance.time_s > HAND_PASSES_S:
                break
        elif later.after_gap:
            return Journey(Way.JUMP, later.time_s)
        elif spot.covered_in(glance, later):
            revealed = Journey(Way.HAND, later.time_s)
        else:
            seen_moving = later.time_s - glance.time_s <= GAP_S and spot.stirred_in(glance, 2.5)
            return Journey(Way.FREE if seen_moving else Way.JUMP, later.time_s)
    return revealed or Journey(Way.STAYED, later.time_s)


def rolled_long(spot: Spot, rest_s: float, watch: Watch) -> bool:
    """Whether no hand was on the die's place for some time before it came to rest there."""
    before = [glance for glance in watch.since(rest_s - LONG_ROLL_S - GAP_S) if glance.time_s < rest_s]
    for glance in reversed(before):
        if not spot.stirred_in(glance, 4) or spot.covered_in(glance):
            return False
        if rest_s - glance.time_s >= LONG_ROLL_S:
            return True
    return False


def departure(spot: Spot, watch: Watch) -> Journey:
    """What became of a die that the newest reading doesn't show at `spot`."""
    now = watch.now
    if spot.shows_in(now):
        return Journey(Way.STAYED, now.time_s)
    away = _since_last_shown(spot, watch)
    first = away[0]
    if spot.covered_in(now):
        return Journey(Way.HIDDEN, first.time_s)
    if first.after_gap:
        return Journey(Way.JUMP, first.time_s)
    # A fingertip may reach the die a moment before the hand shows as large.
    if any(
        spot.covered_in(glance, shadows=True) for glance in away[:3] if glance.time_s - first.time_s < 0.11
    ):
        return Journey(Way.HAND, first.time_s)
    about = [glance for glance in watch.since(first.time_s - 0.15) if glance.time_s < first.time_s + 0.15]
    rolled = sum(spot.stirred_in(glance, 1.5) for glance in about) >= 2
    return Journey(Way.FREE if rolled else Way.JUMP, first.time_s)


def _since_last_shown(spot: Spot, watch: Watch) -> Sequence[Glance]:
    glances = watch.since(spot.glance.time_s)
    for index in reversed(range(len(glances))):
        if spot.shows_in(glances[index]):
            return glances[index + 1 :] or [watch.now]
    return glances or [watch.now]
