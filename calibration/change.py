"""Tells whether a picture still shows the rig, and the dice, that were measured.

It compares with a background that may be days old, and must reject another rig altogether. Following the
camera's small movements from frame to frame is another job, that of `vision.tray.camera_motion`.
"""

from collections.abc import Sequence
from enum import Enum

import cv2
import numpy as np

from calibration.profile import RigProfile
from vision.colour import Colour, body_colour, differ, median_colour
from vision.pictures import shrink, size_of
from vision.reading import Die, Image

THUMB_PX = 4  # A die is this wide in the thumbnails that are compared.
KNOCK = 0.5  # A shift of this many die widths is no change, since the area's margin allows for it.
_EDGE = 0.05  # A step of this much in log brightness is surely an edge, in any light.


class Change(Enum):
    RESOLUTION = "resolution"
    MOVED = "moved"
    HIDDEN = "hidden"  # The tray's wall looks different, perhaps only because an arm lies across it.
    LIGHT = "light"
    DICE = "dice"


class RigCheck:
    """Compares pictures with the empty tray. Dice, a hand and a switched lamp are no change."""

    def __init__(self, profile: RigProfile) -> None:
        self._profile = profile
        zoom = min(max(THUMB_PX / profile.die_px, 64 / max(profile.frame)), 160 / max(profile.frame))
        self._size = max(round(profile.frame[0] * zoom), 8), max(round(profile.frame[1] * zoom), 8)
        self._die_px = profile.die_px * zoom
        self._inside = profile.area.mask(profile.frame, self._size)
        thumb = cv2.resize(profile.background, self._size, interpolation=cv2.INTER_AREA)
        self._colour, self._edges = self._floor_colour(thumb), _edges(thumb)
        # The wall's edges are the best landmarks: those of the table stay put when the tray is moved.
        reach = np.ones((2 * round(1.6 * self._die_px) + 1,) * 2, np.uint8)
        wall = cv2.morphologyEx(self._inside, cv2.MORPH_GRADIENT, reach)[..., None] > 0
        strong = self._edges * (np.abs(self._edges) > 0.5)
        # The landmarks must cover at least this many dice's faces, or the dice alone could hide them.
        choices = ((strong * wall, 3), (strong, 12))
        enough = (each for each, least in choices if each.any(axis=2).sum() > least * self._die_px**2)
        self._landmarks = next(enough, None)

    def change(self, image: Image) -> Change | None:
        if size_of(image) != self._profile.frame:
            return Change.RESOLUTION
        thumb = self._thumb(image)
        moved = self._displacement(_edges(thumb))
        if moved is Change.MOVED:
            return moved
        # A camera whose exposure is locked can't compensate, so a smaller change of light counts.
        tolerance = 1.5 if self._profile.camera.exposure_us else 2.0
        return Change.LIGHT if differ(self._floor_colour(thumb), self._colour, tolerance) else moved

    def _thumb(self, image: Image) -> Image:
        double = shrink(image, (2 * self._size[0], 2 * self._size[1]))
        return np.asarray(cv2.resize(double, self._size, interpolation=cv2.INTER_AREA))

    def _displacement(self, edges: Image) -> Change | None:
        if self._landmarks is None:
            return None
        total = float((self._landmarks**2).sum())
        if (self._landmarks * edges).sum() > 0.9 * total:
            return None  # Nothing has moved, which is the usual case and needs no search.
        reach, knock = round(4 * self._die_px), max(round(KNOCK * self._die_px), 1)
        padded = cv2.copyMakeBorder(edges, reach, reach, reach, reach, cv2.BORDER_CONSTANT)
        # For each shift, the share of the landmarks that is found there.
        found = cv2.matchTemplate(padded, self._landmarks, cv2.TM_CCORR) / total
        in_place = found[reach - knock : reach + knock + 1, reach - knock : reach + knock + 1].max()
        if in_place < 0.4 or found.max() > in_place + 0.05:
            return Change.MOVED
        return Change.HIDDEN if in_place < 0.7 else None

    def _floor_colour(self, thumb: Image) -> Colour:
        return median_colour(thumb[self._inside > 0])


def other_dice(profile: RigProfile, image: Image, dice: Sequence[Die]) -> bool:
    """Whether most of `dice` differ in size or in colour from those that were measured."""
    if not dice:
        return False
    dimming = (float(np.median(profile.background[::8, ::8])) + 1) / (float(np.median(image[::32, ::32])) + 1)
    unlike = 0
    for die in dice:
        blue, green, red = (part * dimming for part in body_colour(image, die))
        odd_colour = all(differ((blue, green, red), known) for known in profile.dice_colours)
        unlike += odd_colour or not profile.fits_size(die)
    return bool(unlike > len(dice) / 2)


def _edges(thumb: Image) -> Image:
    """Band-passed log brightness, about a wall's width across, from -1 to 1: float32 (h, w, 3)."""
    logs = np.log(thumb.astype(np.float32) + 12)
    detail = cv2.GaussianBlur(logs, (0, 0), 0.7) - cv2.GaussianBlur(logs, (0, 0), 2.0)
    return np.asarray(np.clip(detail / _EDGE, -1, 1))
