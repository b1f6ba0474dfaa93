"""Pictures of a hand on its arm, and of a dice cup."""

from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

import cv2
import numpy as np

from vision.simulator.rig import Array, Rig
from vision.simulator.sprite import Sprite, blur


class Grip(Enum):
    OPEN = "open"
    PINCH = "pinch"
    POINT = "point"
    FIST = "fist"
    CUP = "cup"  # holding a cup upside down
    POUR = "pour"  # holding a cup on its side


@dataclass(frozen=True, eq=False)
class HandPose:
    at_px: Array  # the spot that the fingers work on
    seat: float  # the direction of the player in the picture, in radians; pi / 2 is the bottom
    grip: Grip
    size: float = 1.0  # a child's; an adult's, a little above the tray, looks about 1.35


# Joints as (towards the player, across, radius), in die widths from the spot that the fingers work on.
Joint = tuple[float, float, float]
_KNUCKLES = [(3.3, -0.9, 0.56), (3.1, 0.15, 0.57), (3.3, 1.15, 0.54), (3.8, 2.05, 0.48)]
_FINGERS = {  # the middle joint and the tip of each, then those of the thumb
    Grip.OPEN: [
        ((1.2, -1.3), (-0.6, -1.5)),
        ((0.8, 0.05), (-1.2, 0.0)),
        ((1.1, 1.4), (-0.7, 1.55)),
        ((2.2, 2.6), (0.9, 2.95)),
        ((4.2, -2.6), (2.7, -3.3)),
    ],
    Grip.PINCH: [
        ((1.2, -0.25), (-0.2, 0.15)),
        ((1.1, 0.7), (0.0, 0.85)),
        ((1.8, 1.55), (1.0, 1.6)),
        ((2.7, 2.35), (2.1, 2.3)),
        ((2.9, -2.0), (0.9, -1.05)),
    ],
    Grip.POINT: [
        ((1.7, -0.45), (0.3, 0.0)),
        ((2.4, 0.35), (2.3, 0.4)),
        ((2.6, 1.3), (2.5, 1.3)),
        ((3.2, 2.15), (3.1, 2.15)),
        ((4.3, -2.0), (3.0, -1.7)),
    ],
    Grip.FIST: [
        ((2.3, -0.85), (2.1, -0.8)),
        ((2.1, 0.15), (1.9, 0.15)),
        ((2.3, 1.15), (2.1, 1.1)),
        ((2.9, 2.05), (2.7, 2.0)),
        ((4.2, -2.05), (2.8, -1.8)),
    ],
}
CUP_RADIUS = 3.5
REACH = 4.5  # no part of the hand or cup is further ahead of the spot than this
_SLEEVE, _LEATHER = (128, 84, 52), (36, 52, 92)
_DRAWN_PX = 14  # to a die width; a hand is nearer than the focus, so it may be soft


def draw_hand(rig: Rig, die_px: float, seat: float, grip: Grip, size: float = 1.0) -> Sprite:
    """The hand with its shadow, placed so that the spot that it works on is pixel (0, 0)."""
    zoom = die_px * size * 1.08 / _DRAWN_PX
    arm = np.hypot(rig.width, rig.height) / (die_px * size)
    axes = np.array([[np.cos(seat), np.sin(seat)], [-np.sin(seat), np.cos(seat)]]) * _DRAWN_PX
    bounds = np.array([(along, across) for along in (-6, arm) for across in (-5.5, 5.5)]) @ axes
    corner = np.floor(bounds.min(axis=0))
    width, height = np.ceil(bounds.max(axis=0) - corner).astype(int)
    relief, colour = np.zeros((height, width), np.float32), np.zeros((height, width, 3), np.uint8)

    def limb(joints: list[Joint], paint: tuple[float, ...], lift: float = 0) -> None:
        _mould(
            relief, colour, [(np.array(j[:2]) @ axes - corner, j[2] * _DRAWN_PX) for j in joints], paint, lift
        )

    if grip is Grip.CUP:
        limb([(0, 0, CUP_RADIUS / size), (0.01, 0, CUP_RADIUS / size)], _LEATHER, -0.6)
    elif grip is Grip.POUR:
        limb([(-0.8, 0.4, 2.9 / size), (2.8, 0.4, 2.4 / size)], _LEATHER, -0.6)
    *fingers, thumb = _FINGERS.get(grip, _FINGERS[Grip.OPEN])
    lift = 2.4 if grip in (Grip.CUP, Grip.POUR) else 0.7
    limb([(6.8, -0.5, 1.0), (*thumb[0], 0.62), (*thumb[1], 0.48)], rig.skin, lift - 0.3)
    for knuckle, (middle, tip) in zip(_KNUCKLES, fingers, strict=True):
        wrist = (7.2, 0.3 + knuckle[1] * 0.35, 1.15)
        limb([wrist, knuckle, (*middle, knuckle[2] - 0.04), (*tip, knuckle[2] - 0.12)], rig.skin, lift)
    limb([(4.9, 0.5, 1.9), (8.0, 0.5, 1.55), (13, 0.6, 1.9)], rig.skin, lift - 0.9)
    limb([(13.5, 0.6, 2.2), (max(arm, 14), 0.8, 2.8)], _SLEEVE, lift)
    cover, paint = _light(rig, relief, colour)
    left, top = (corner * zoom).astype(int)
    small = Sprite.of(0, 0, cover, paint)
    keep, painted = (
        cv2.resize(np.asarray(part), None, fx=zoom, fy=zoom) for part in (small.keep, small.paint)
    )
    return Sprite(left, top, keep, painted)


def _mould(
    relief: Array, colour: Array, joints: list[tuple[Array, float]], paint: tuple[float, ...], lift: float
) -> None:
    """Raise a rounded limb along `joints` (pixel, radius) wherever it stands above what is there."""
    for (start, start_radius), (end, end_radius) in pairwise(joints):
        reach = max(start_radius, end_radius) + 1
        x0, y0 = np.maximum(np.minimum(start, end) - reach, 0).astype(int)
        x1, y1 = np.minimum(np.maximum(start, end) + reach, relief.shape[::-1]).astype(int)
        x = (np.arange(x0, x1) - start[0]).astype(np.float32)[None, :]
        y = (np.arange(y0, y1) - start[1]).astype(np.float32)[:, None]
        dx, dy = (float(part) for part in end - start)
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
        radius = start_radius + along * (end_radius - start_radius)
        squared = radius**2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
        raised = (squared > 0) * (np.sqrt(np.maximum(squared, 0)) * 0.7 + (1 + lift) * _DRAWN_PX)
        colour[y0:y1, x0:x1][raised > relief[y0:y1, x0:x1]] = paint
        np.maximum(relief[y0:y1, x0:x1], raised, out=relief[y0:y1, x0:x1])


def _light(rig: Rig, relief: Array, colour: Array) -> tuple[Array, Array]:
    solid = (relief > 0).astype(np.float32)
    down, right = np.gradient(blur(relief, 1.8))
    lamp_x, lamp_y, lamp_z = (float(part) for part in rig.lamp)
    facing = (lamp_z - right * lamp_x + down * lamp_y) / np.sqrt(1 + right * right + down * down)
    paint = blur(colour * (0.56 + 0.48 * np.maximum(facing, 0))[..., None], 0.9)
    offset = np.array([[1, 0, -lamp_x * 1.6 * _DRAWN_PX], [0, 1, lamp_y * 1.6 * _DRAWN_PX]])
    shadow = 0.38 * cv2.blur(cv2.warpAffine(solid, offset, solid.shape[::-1]), (11, 11))
    cover = blur(solid, 0.9)
    return cover + (1 - cover) * shadow, paint
