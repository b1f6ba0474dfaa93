"""Sort what is new in the picture into a hand, things still tumbling and things that have landed.

This needs no reader, so it is cheap enough to decide when reading is worth its cost.
"""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.reading import Image, Point
from vision.tracking.glance import SQUARE, Glance, at_edge, changes
from vision.tracking.watch import Watch

STILL_S = 0.095  # three frames at 30 a second, or one at 10
HAND_AREA = 4.0  # in die faces, for a thing that reaches in from the picture's edge
FAINT_HAND_AREA, FAINT_HUE, DARKEST_SKIN_TONES = 5.0, 4, 22
LARGEST_HEAP = 9.0  # in die widths: five dice and their shadows in a row


@dataclass(frozen=True)
class Blob:
    centre: Point
    width: float  # of a square with its area
    at_edge: bool  # of the picture, so it may be a fingertip


@dataclass
class Survey:
    hands: list[Image] = field(default_factory=list)  # outlines
    tumbling: list[Blob] = field(default_factory=list)
    landed: list[Blob] = field(default_factory=list)
    emptied: list[Blob] = field(default_factory=list)  # where something has gone

    def touches_hand(self, point: Point, reach: float) -> bool:
        return any(cv2.pointPolygonTest(hand, point, measureDist=True) > -reach for hand in self.hands)


def survey(watch: Watch, backdrop: Glance, die_px: float) -> Survey:
    """Compare the newest glance with `backdrop`, the last one without a hand."""
    now, found = watch.now, Survey()
    backdrop = backdrop.aligned(now)
    mask = changes(now, backdrop)
    if not cv2.countNonZero(mask):
        return found
    stirred = np.zeros_like(mask)
    for glance in watch.since(now.time_s - STILL_S):
        if glance.motion is not None:
            stirred |= glance.motion
    detail_now, detail_before = now.edges, backdrop.edges
    outlines, _ = cv2.findContours(cv2.dilate(mask, SQUARE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines:
        x, y, width, height = cv2.boundingRect(outline)
        box = slice(y, y + height), slice(x, x + width)
        area = cv2.contourArea(outline)
        if area < (0.45 * die_px + 1) * max(width, height):
            continue  # a speck, or the sliver along an edge that has shifted
        blob = Blob(
            (x + (width - 1) / 2, y + (height - 1) / 2), math.sqrt(area), at_edge((x, y, width, height), mask)
        )
        inside = cv2.dilate(mask[box], SQUARE)
        gain = cv2.mean(detail_now[box], inside)[0] / (cv2.mean(detail_before[box], inside)[0] + 0.1)
        moving = cv2.countNonZero(stirred[box]) >= max(3, min(0.03 * area, 8))
        if (blob.at_edge and area > HAND_AREA * (die_px + 2) ** 2) or max(
            width, height
        ) > LARGEST_HEAP * die_px:
            solid = cv2.countNonZero(mask[box]) > 0.45 * cv2.contourArea(cv2.convexHull(outline))
            # What lies still may be only the place where a hand was, or the rim of a tray that has shifted.
            if moving or (blob.at_edge and solid and gain > 0.75):
                found.hands.append(outline)
            elif not blob.at_edge and solid and gain > 0.75:
                found.landed.append(blob)  # a long row of dice
        elif watch.in_area(blob.centre):
            if gain < 0.75:
                found.emptied.append(blob)
            elif moving:
                found.tumbling.append(blob)
            else:
                found.landed.append(blob)
    if not found.hands and (found.tumbling or found.landed):
        found.hands = _faint_hands(now, backdrop, mask, die_px)
        found.landed = [blob for blob in found.landed if not found.touches_hand(blob.centre, 0)]
    # A hand near the colour of the table falls apart into bits.
    hulls = Survey([cv2.convexHull(hand) for hand in found.hands])
    found.tumbling = [blob for blob in found.tumbling if not hulls.touches_hand(blob.centre, die_px)]
    return found


def _faint_hands(now: Glance, backdrop: Glance, changed: Image, die_px: float) -> list[Image]:
    """Skin on pale wood differs by only a little hue. But it does so all over, and is not dark like shade."""
    light, *tint = np.median(now.sample - backdrop.sample, axis=1).tolist()
    blue, red = (
        cv2.convertScaleAbs(cv2.blur(cv2.subtract(mine, theirs, dtype=cv2.CV_16S), (5, 5)), beta=-shift)
        for mine, theirs, shift in zip(now.hues, backdrop.hues, tint, strict=True)
    )
    lit = cv2.subtract(now.tone, backdrop.tone, dtype=cv2.CV_16S) > light - DARKEST_SKIN_TONES
    skin = np.asarray((cv2.max(blue, red) > FAINT_HUE) & lit & (changed == 0)).view(np.uint8)
    least = FAINT_HAND_AREA * (die_px + 2) ** 2
    # A lamp tints wide patches too, but these reach along the picture's edges.
    along_edges = np.count_nonzero(skin[[0, -1]]) + np.count_nonzero(skin[:, [0, -1]])
    if np.count_nonzero(skin) < least or along_edges > 8 * die_px:
        return []
    joined = cv2.dilate(cv2.bitwise_or(skin, changed), SQUARE)
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = (outline for outline in outlines if cv2.contourArea(outline) > 1.5 * least)
    return [outline for outline in large if at_edge(cv2.boundingRect(outline), skin)]
