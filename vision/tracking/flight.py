"""Look for proof of a throw: something like a die that moves with nothing attached to it.

A hand the colour of the table can slip past the tests in `journey`, which must put up with shadows. This
test is far more sensitive, so it may find no proof for a real throw, but seldom any for a hand.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Image, Point
from vision.tracking.glance import EDGE_TONES, SQUARE, Glance, above, at_edge
from vision.tracking.journey import Spot

FLIGHT_S, STEP_S = 0.6, 0.045  # how far to look back, and how closely
PROOF = 2.0  # sightings
SPIN_S = 0.2  # of stirring on the spot, which is worth one sighting
JOLT = 1.1  # die widths from a die's middle that it may cover when the tray is knocked
FASTEST = 20  # die widths a second
FAINT_TONES, BOLD_TONES = 5, 12
LARGEST, FOR_EACH_DIE = 10, 4  # die faces that a clump of dice may cover, with their shadows and places


@dataclass(frozen=True)
class Mover:
    centre: Point
    abroad: bool  # it is far from where any die lies, so it has travelled


class Flights:
    """What moves free in some `glances`, going by a `calm` one and by where dice lay at each time."""

    def __init__(
        self, glances: Sequence[Glance], calm: Glance, lying_at: Callable[[float], list[Spot]]
    ) -> None:
        self._glances, self._calm, self._lying_at = glances, calm, lying_at
        self._movers: dict[Glance, list[Mover]] = {}

    def sightings(self, spot: Spot, rest_s: float, back_s: float = FLIGHT_S) -> float:
        """How often a die was seen on its way to `spot`. The count stops at PROOF."""
        count, later_s, end = 0.0, math.inf, self._calm.place(spot.centre, spot.glance)
        for glance in reversed(self._glances):
            before_s = rest_s - glance.time_s
            if before_s > back_s or count >= PROOF:
                break
            if before_s <= 0 or later_s - glance.time_s < STEP_S:
                continue
            if glance not in self._movers:
                self._movers[glance] = list(self._find(glance.aligned(self._calm), spot.width))
            away = [(one, math.dist(one.centre, end) / spot.width) for one in self._movers[glance]]
            if any(one.abroad and widths < 2 + FASTEST * before_s for one, widths in away):
                count += 1
            elif any(widths < JOLT for _, widths in away):
                count += min(min(later_s, rest_s) - glance.time_s, SPIN_S / 2) / SPIN_S
            later_s = glance.time_s
        return count

    def attached(self, spot: Spot, rest_s: float) -> bool:
        """Whether anything longer than a die, however faint, reached to `spot` just before the rest."""
        last = [glance for glance in self._glances if glance.time_s < rest_s][-1:]
        end = self._calm.place(spot.centre, spot.glance)
        return any(
            max(cv2.boundingRect(outline)[2:]) > 5 * (spot.width + 1)
            and cv2.pointPolygonTest(outline, end, measureDist=True) > -0.5 * spot.width
            for glance in last
            for outline in _outlines(_differences(glance.aligned(self._calm), self._calm)[0])
        )

    def _open_floor(self, lying: Sequence[Spot]) -> Image:
        floor = np.full_like(self._calm.tone, 255)
        for spot in lying:
            x, y = self._calm.place(spot.centre, spot.glance)
            cv2.circle(floor, (round(x), round(y)), round(JOLT * spot.width), (0,), cv2.FILLED)
        return floor

    def _find(self, then: Glance, width: float) -> Iterator[Mover]:
        if then.motion is None or _is_knock(then.motion, self._calm):
            return
        mask, bold = _differences(then, self._calm)
        lying = self._lying_at(then.time_s)
        moving = bold & cv2.dilate(then.motion, SQUARE)
        near_edges = cv2.dilate(self._calm.edges, np.ones((2 * round(0.2 * width) + 1,) * 2, np.uint8))
        abroad = moving & self._open_floor(lying) & above(cv2.subtract(then.edges, near_edges), 10)
        largest = (LARGEST + FOR_EACH_DIE * len(lying)) * (width + 2) ** 2
        for outline in _outlines(mask):
            x, y, across, down = box = cv2.boundingRect(outline)
            if at_edge(box, mask) or not 0.6 * width**2 < cv2.contourArea(outline) < largest:
                continue
            inside = np.zeros((down, across), np.uint8)
            cv2.drawContours(inside, [outline], 0, (255,), cv2.FILLED, offset=(-x, -y))
            for pixels, least in ((abroad, 0.15), (moving, 0.05)):
                rows, columns = np.nonzero(pixels[y : y + down, x : x + across] & inside)
                if len(rows) >= least * width**2:
                    yield Mover((x + float(columns.mean()), y + float(rows.mean())), pixels is abroad)
                    break


def _outlines(mask: Image) -> Sequence[Image]:
    return cv2.findContours(cv2.dilate(mask, SQUARE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _is_knock(motion: Image, calm: Glance) -> bool:
    """Whether the tray's own outline is moving, all over the picture."""
    outline = cv2.resize(above(calm.edges, 2 * EDGE_TONES), (8, 6), interpolation=cv2.INTER_AREA)
    moving = cv2.resize(motion, (8, 6), interpolation=cv2.INTER_AREA)
    return bool(((outline > 0) & (moving > 0)).sum() > max(0.6 * (outline > 0).sum(), 16))


def _differences(then: Glance, calm: Glance) -> tuple[Image, Image]:
    """Masks of all that differs but for soft shadows, and of what differs boldly."""
    step = cv2.subtract(then.soft, calm.soft, dtype=cv2.CV_16S)
    light = np.sort(step[2::7, 2::7].reshape(-1, 3), axis=0)
    edges = cv2.dilate(cv2.min(then.edges, calm.edges), SQUARE)
    slack = cv2.convertScaleAbs(edges, alpha=0.2 if then.shaky else 0.1)
    sharp = _most(cv2.absdiff(step, cv2.blur(step, (11, 11))), slack)
    brighter = _most(cv2.subtract(step, np.append(light[len(light) // 2], 0.0)), slack)
    noise = np.sort(sharp[2::7, 2::7], axis=None)
    faint = (sharp > FAINT_TONES + 1.5 * (noise[len(noise) // 3] + 0.5)) | (brighter > BOLD_TONES + 2)
    return faint.view(np.uint8), above(sharp, BOLD_TONES)


def _most(colours: Image, slack: Image) -> Image:
    """By how much each pixel's strongest colour exceeds the `slack`."""
    blue, green, red = cv2.split(colours)
    return cv2.subtract(cv2.max(cv2.max(blue, green), red), slack, dtype=cv2.CV_8U)
