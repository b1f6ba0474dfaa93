"""Look back over the remembered glances to tell how a die reached its place, or how it left it.

Leaving is arriving played backwards, so both are read from the glance nearest the die's rest in which
its place looks different. If something large touches the place then, a hand did it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import cv2
import numpy as np

from vision.reading import Image, Point
from vision.tracking.glance import (
    DEEPEST_SHADOW_TONES,
    EDGE_TONES,
    SQUARE,
    TONES,
    WHOLE,
    Glance,
    Shade,
    Window,
    at_edge,
    changes,
    likeness,
)
from vision.tracking.watch import GAP_S, Watch

ALIKE = 0.8
OTHER_HUE_TONES = 28  # between one colour and another: more than a warm lamp makes
HAND_ALONE = 14  # die faces: the area of a hand whose sleeve is the colour of the table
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

    @property
    def middle(self) -> "Spot":
        """The part of the face that looks the same whatever lies beside the die."""
        return replace(self, width=self.width / 2)

    def holds(self, other: "Spot", widths: float = 1.2) -> bool:
        return math.dist(self.centre, self.glance.place(other.centre, other.glance)) < widths * self.width

    def likeness_in(self, other: Glance, drift_px: int) -> float:
        reach = max(0.6 * self.width, 2)
        patch = self.glance.tone[self.glance.window(self.centre, reach)]
        around = other.window(other.place(self.centre, self.glance), round(reach) + drift_px)
        return likeness(patch, other.tone[around])

    def shows_in(self, other: Glance) -> bool:
        return self.likeness_in(other, drift_px=1) > ALIKE and self.same_colour_in(other)

    def same_colour_in(self, other: Glance) -> bool:
        """Beside a bold edge, such as the tray's rim, even the bare floor has much of a die's pattern."""
        mine, theirs = (
            _middling(glance.colour[glance.window(place, 0.3 * self.width)])
            for glance, place in ((self.glance, self.centre), (other, other.place(self.centre, self.glance)))
        )
        step = TONES[mine].astype(int) - TONES[theirs]
        return bool(np.ptp(step) < OTHER_HUE_TONES and abs(step.mean()) < DEEPEST_SHADOW_TONES)

    def unchanged_from(self, other: Glance) -> bool:
        """Like `shows_in`, but of the middle of the face only, and in colour too."""
        if not self.middle.shows_in(other):
            return False
        window = self.glance.window(self.centre, 1.5 * self.width)
        centre = self.centre[0] - window[1].start, self.centre[1] - window[0].start
        mask = changes(self.glance, other.aligned(self.glance), window)
        return bool(mask[self.glance.window(centre, 0.35 * self.width)].mean() < 128)

    def stands_out(self) -> bool:
        """Whether there is more here than bare table: the place where something was has no edges."""
        return float(self.glance.edges[self.glance.window(self.centre, 0.6 * self.width)].mean()) > 16

    def bare_in(self, other: Glance) -> bool:
        """Whether most of the die's detail has gone from its place."""
        there = other.place(self.centre, self.glance)
        before = self.glance.edges[self.glance.window(self.centre, 0.6 * self.width)].mean()
        return bool(other.edges[other.window(there, 0.6 * self.width)].mean() < 0.4 * before)

    def stirred_in(self, other: Glance, widths: float) -> bool:
        return other.moved_near(other.place(self.centre, self.glance), widths * self.width)

    def approached_in(self, other: Glance) -> bool:
        """Whether something with about as much detail as the die is moving close by in `other`."""
        there = other.place(self.centre, self.glance)
        near = other.edges[other.window(there, 2 * self.width)]
        side = max(round(self.width), 3)
        own = self.glance.edges[self.glance.window(self.centre, self.width / 2)].mean()
        return self.stirred_in(other, 2.5) and bool(cv2.blur(near, (side, side)).max() > 0.35 * own)

    def covered_in(self, other: Glance, step: Glance | None = None) -> bool:
        """Whether a hand or a cup touches this place in `other`, or moves on it in the next `step`."""
        if self._swept_in(other):
            return True
        if not self._crowded_in(other, step, Shade.OUTLINED) or self._plainly_beside_hand(other):
            return False
        # A heap of dice is large too, but smaller than a hand, and has no arm to the picture's edge.
        return any(
            area > HAND_ALONE * (self.width + 1) ** 2 or (outside and area > 4 * (self.width + 1) ** 2)
            for area, _, outside in self._touching(other, step, WHOLE, Shade.OUTLINED)
        )

    def shaded_in(self, other: Glance) -> bool:
        """A looser test than `covered_in`, which also finds a hand that is the colour of the table."""
        return self._swept_in(other) or self._crowded_in(other, None, Shade.ALL)

    def _plainly_beside_hand(self, other: Glance) -> bool:
        """The hand stands out from the table, and only shadows join it to this place."""
        mask = changes(other.aligned(self.glance), self.glance, WHOLE, Shade.NONE)
        gaps = [
            -cv2.pointPolygonTest(outline, self.centre, measureDist=True)
            for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            if at_edge(cv2.boundingRect(outline), mask) and cv2.contourArea(outline) > 4 * self.width**2
        ]
        return 1.1 * self.width < min(gaps, default=0) < 4 * self.width

    def _swept_in(self, other: Glance) -> bool:
        """Whether this place is inside the moving outline of something that reaches in from outside."""
        if other.motion is None or cv2.countNonZero(other.motion) < 2 * self.width**2:
            return False
        # The tray's own edges move too when the camera trembles, and they enclose everything.
        motion = (
            other.motion & cv2.threshold(self.glance.edges, 2 * EDGE_TONES, 255, cv2.THRESH_BINARY_INV)[1]
        )
        joined = cv2.dilate(motion, SQUARE, iterations=3)
        there = other.place(self.centre, self.glance)
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            box = cv2.boundingRect(outline)
            hand = at_edge(box, joined) and max(box[2:]) > 4 * (self.width + 1)
            if (
                hand
                and cv2.pointPolygonTest(cv2.convexHull(outline), there, measureDist=True)
                > 3 + self.width / 4
            ):
                return True
        return False

    def _crowded_in(self, other: Glance, step: Glance | None, shadows: Shade) -> bool:
        window = self.glance.window(self.centre, 3 * self.width + 2)
        return any(
            outside and area > 3 * (self.width + 1) ** 2 and length > 2.8 * self.width
            for area, length, outside in self._touching(other, step, window, shadows)
        )

    def _touching(
        self, other: Glance, step: Glance | None, window: Window, shadows: Shade
    ) -> Iterator[tuple[int, int, bool]]:
        """For each change that touches this place: its area, its length, and if it leaves the `window`."""
        mask = changes(other.aligned(self.glance), self.glance, window, shadows)
        if step is not None and (motion := step.aligned(self.glance).motion) is not None:
            mask |= motion[window]
        centre = self.centre[0] - (window[1].start or 0), self.centre[1] - (window[0].start or 0)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(
            cv2.morphologyEx(mask, cv2.MORPH_CLOSE, SQUARE)
        )
        touching = np.unique(labels[self.glance.window(centre, 0.6 * self.width)]).astype(int)
        for *box, area in stats[touching[touching > 0]]:
            yield area, max(box[2:]), at_edge(box, mask)


def _middling(patch: Image) -> Image:
    """The median colour, which a neighbour that reaches into the patch doesn't move."""
    colours = np.sort(patch.reshape(-1, 3), axis=0)
    return np.asarray(colours[len(colours) // 2])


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
            seen_moving = later.time_s - glance.time_s <= GAP_S and spot.approached_in(glance)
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
    if spot.shows_in(now) or spot.unchanged_from(now):  # its neighbours may have gone
        return Journey(Way.STAYED, now.time_s)
    away = _since_last_shown(spot, watch)
    first = away[0]
    if spot.covered_in(now):
        return Journey(Way.HIDDEN, first.time_s)
    if first.after_gap:
        return Journey(Way.JUMP, first.time_s)
    # A fingertip may reach the die a moment before the hand shows as large.
    if any(spot.shaded_in(glance) for glance in away[:3] if glance.time_s - first.time_s < 0.11):
        return Journey(Way.HAND, first.time_s)
    about = [glance for glance in watch.since(first.time_s - 0.15) if glance.time_s < first.time_s + 0.15]
    rolled = sum(spot.stirred_in(glance, 1.5) for glance in about) >= 2
    return Journey(Way.FREE if rolled else Way.JUMP, first.time_s)


def _since_last_shown(spot: Spot, watch: Watch) -> Sequence[Glance]:
    glances = watch.since(spot.glance.time_s)
    for index in reversed(range(len(glances))):
        glance = glances[index]
        if not spot.stirred_in(glance, 0.3) and (spot.shows_in(glance) or spot.middle.shows_in(glance)):
            return glances[index + 1 :] or [watch.now]
    return glances or [watch.now]
