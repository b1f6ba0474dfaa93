"""One die as the camera sees it: a ray-cast rounded cube, and its shadow."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from vision.simulator.lens import SimLens, rotation
from vision.simulator.rig import Array, Rig
from vision.simulator.sprite import Sprite, blur, pixel_grid
from vision.simulator.styles import DiceStyle, face_strip

CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
UP = (0, 0, 1)
# The die's own axes carry 2, 3 and 1, and opposite faces add up to seven.
_AXIS_VALUES = np.array([2, 3, 1])
_QUARTER_TURNS_UP = {1: (0, 0), 6: (0, 2), 3: (0, 1), 4: (0, -1), 2: (1, -1), 5: (1, 1)}


@dataclass(frozen=True, eq=False)
class Pose:
    centre: Array  # (3,)
    turn: Array  # (3, 3), from the die's own axes to the world's

    @classmethod
    def lying(cls, value: int, x: float, y: float, angle: float = 0.0, level: int = 0) -> "Pose":
        """Flat, with `value` on top; level 1 is on top of another die."""
        axis, quarters = _QUARTER_TURNS_UP[value]
        turn = rotation(UP, angle) @ rotation(np.eye(3)[axis], quarters * np.pi / 2)
        return cls(np.array([x, y, 0.5 + level]), turn)

    @property
    def value(self) -> int:
        """The face that is most nearly on top."""
        axis = int(np.abs(self.turn[2]).argmax())
        return int(_AXIS_VALUES[axis] if self.turn[2, axis] > 0 else 7 - _AXIS_VALUES[axis])

    @property
    def flat(self) -> bool:
        return bool(np.abs(self.turn[2]).max() > 0.995)

    def corners(self) -> Array:
        return np.asarray(self.centre + CORNERS @ self.turn.T)


def draw_die(rig: Rig, lens: SimLens, style: DiceStyle, pose: Pose, before: Pose | None = None) -> Sprite:
    """The die, smeared back to where it was `before`, when the shutter opened."""
    corners = lens.project(pose.corners())
    moves = corners - lens.project(before.corners()) if before else np.zeros((1, 2))
    smear = np.clip(moves.mean(axis=0), -lens.die_px, lens.die_px)
    whirl_px = min(float(np.abs(moves - moves.mean(axis=0)).mean()), lens.die_px / 4)
    # Detail that the blur would wipe out is not worth casting rays for.
    step = 0.5 if before is None else 2 if np.abs(smear).max() + 2 * whirl_px > lens.die_px / 10 else 1
    margin = 2 + np.abs(smear) / 2 + whirl_px
    left, top = np.floor(corners.min(axis=0) - margin).astype(int)
    width, height = np.ceil((corners.max(axis=0) + margin - (left, top)) / 2).astype(int) * 2
    columns, rows = int(width / step), int(height / step)
    rays = lens.rays(*pixel_grid(left, top, columns, rows, step))
    picture = _cast(rig, lens, style, pose, rays, (rows, columns), step)
    if np.abs(smear).max() > step:
        picture = cv2.filter2D(picture, -1, _streak(smear / step), borderType=cv2.BORDER_CONSTANT)
    picture = blur(picture, (0.45 + whirl_px * 0.4) / step)
    picture = cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)
    return Sprite.of(left, top, cv2.extractChannel(picture, 3), cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR))


def draw_shadow(rig: Rig, lens: SimLens, pose: Pose) -> Sprite:
    """The soft shadow that the lamp throws, darkest where the die touches the floor."""
    corners = pose.centre + (pose.corners() - pose.centre) * 0.98
    lamp = np.array(rig.lamp)
    cast = lens.project(corners - np.outer(corners[:, 2] / lamp[2], lamp))
    beneath = lens.project(corners * (1, 1, 0))
    softness_px = lens.die_px * 0.09
    both = np.vstack([cast, beneath])
    corner = np.floor(both.min(axis=0) - 3 * softness_px).astype(int)
    width, height = np.ceil((both.max(axis=0) + 3 * softness_px - corner) / 2).astype(int)
    shade = np.zeros((height, width), np.uint8)
    nearness = 1 / (1 + max(pose.centre[2] - 0.5, 0))
    for outline, darkness in ((cast, 105 * nearness), (beneath, 175 * nearness**3)):
        hull = cv2.convexHull(((outline - corner) * 8).astype(np.int32))
        cv2.fillConvexPoly(shade, hull, (darkness,), cv2.LINE_8, 4)
    shade = cv2.resize(blur(shade, softness_px / 2), None, fx=2, fy=2)
    return Sprite(corner[0], corner[1], cv2.cvtColor(255 - shade, cv2.COLOR_GRAY2BGR))


def _streak(smear_px: Array) -> Array:
    reach = np.ceil(np.abs(smear_px) / 2).astype(int)
    kernel = np.zeros((2 * reach[1] + 1, 2 * reach[0] + 1), np.float32)
    x, y = np.rint(reach + np.outer(np.linspace(-0.5, 0.5, 24), smear_px)).astype(int).T
    np.add.at(kernel, (y, x), 1 / 24)
    return kernel


def _cast(
    rig: Rig, lens: SimLens, style: DiceStyle, pose: Pose, rays: Array, shape: tuple[int, int], step: float
) -> Array:
    """Colour times cover, and cover, for each ray: float32 (rows, columns, 4)."""
    inward = pose.turn.T.astype(np.float32)
    eye, ways = (inward @ (lens.position - pose.centre)).astype(np.float32)[:, None], inward @ rays
    points, normals, gap = _touch(eye, ways, style.rounding)
    cover = np.clip(1.2 - gap * np.float32(lens.die_px / step), 0, 1)
    heights = inward[:, 2] @ points + np.float32(pose.centre[2])
    tray = rig.tray
    if tray.shape != "bare" and -2 < tray.distance(*pose.centre[:2]) < 0:
        cover *= (heights > tray.wall_height) | (tray.distance(*lens.meet(rays, tray.wall_height)) < 0)

    lamp = inward @ np.array(rig.lamp, np.float32)
    sky = 0.36 + 0.16 * (inward[:, 2] @ normals)
    light = (sky + 0.56 * np.maximum(lamp @ normals, 0)) * np.minimum(0.66 + 0.45 * heights, 1)
    halfway = lamp - ways[:, 0]
    glint = np.maximum((halfway / np.linalg.norm(halfway)) @ normals, 0.5) ** 60
    # Only curved edges glint: a whole face that mirrors the lamp is the rig's `glare`.
    glint *= (np.abs(normals).max(axis=0) < 0.995) * np.float32(255 * style.gloss)
    colour = _paint(face_strip(style, round(lens.die_px / step / 4 + 1) * 4), points, shape)
    colour = colour * (light * cover).reshape(*shape, 1) + (glint * cover).reshape(*shape, 1)
    return np.dstack([colour, cover.reshape(shape)]).astype(np.float32, copy=False)


def _touch(eye: Array, ways: Array, rounding: float) -> tuple[Array, Array, Array]:
    """Where rays come nearest to the rounded cube: points, normals, and the gap that is left."""
    ways = np.where(np.abs(ways) < 1e-6, np.float32(1e-6), ways)
    points = eye + ways * ((np.copysign(np.float32(0.5), -ways) - eye) / ways).max(axis=0)
    core = np.float32(0.5 - rounding)
    for _ in range(5):
        outward = points - np.minimum(np.maximum(points, -core), core)
        length = np.sqrt((outward * outward).sum(axis=0)) + np.float32(1e-6)
        gap = length - np.float32(rounding)
        points = points + ways * (gap * np.float32(1.25))
    return points, outward / length, gap


def _paint(strip: Array, points: Array, shape: tuple[int, int]) -> Array:
    """The colour of the die at each point of its surface."""
    each, face_px = np.arange(points.shape[1]), strip.shape[0]
    axis = np.abs(points).argmax(axis=0)
    front = points[axis, each] > 0
    value = np.where(front, _AXIS_VALUES[axis], 7 - _AXIS_VALUES[axis])
    across = np.clip(np.where(front, 1, -1) * points[axis - 2, each], -0.46, 0.46)
    x = ((value - 0.5 + across) * face_px - 0.5).astype(np.float32).reshape(shape)
    y = ((0.5 - points[axis - 1, each]) * face_px - 0.5).astype(np.float32).reshape(shape)
    return np.asarray(cv2.remap(strip, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
