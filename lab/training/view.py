"""Where the camera and the lamps are. The floor is z = 0, and a die's edge is 2 long."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from lab.training.floors import SIDE
from lab.training.rng import Rng
from vision.reading import Array, Image

SKY_PX = 96


def direction(tilt: float, heading: float) -> Array:
    return np.array([math.sin(tilt) * math.cos(heading), math.sin(tilt) * math.sin(heading), math.cos(tilt)])


def rotation(axis: Array, angle: float) -> Array:
    return np.asarray(cv2.Rodrigues(np.asarray(axis, float) * angle)[0])


@dataclass(frozen=True)
class View:
    eye: Array
    lens: Array  # (3, 3): from a direction in the world to a homogeneous pixel

    def project(self, points: Array) -> Array:
        pixels = (points - self.eye) @ self.lens.T
        return np.asarray(pixels[..., :2] / pixels[..., 2:])

    def under(self, x: float, y: float) -> Array:
        """The place on the floor of the die whose top appears at this pixel."""
        ray = np.linalg.solve(self.lens, (x, y, 1))
        return np.asarray(self.eye + ray * (2 - self.eye[2]) / ray[2])[:2]


def random_view(rng: Rng, die_px: float) -> View:
    # Beyond about 40 degrees a side looks as large as the top, and people hold such a camera upright.
    upright = rng.hardship(0.27)
    degrees = (
        rng.triangular(28, 68, 38) if upright else rng.choice((10, 24, 32, 48)) * math.sqrt(rng.random())
    )
    heading = math.pi / 2 + rng.gauss(0, 0.3) if upright else rng.angle()
    tilt, distance = math.radians(degrees), rng.log_uniform(4.5, 16) * SIDE / min(max(die_px, 36), 90)
    # Part of the slant comes from a tilted camera, and the rest from lying off the lens's axis.
    camera_tilt = tilt * (rng.uniform(0.7, 1.1) if upright or rng.chance(0.5) else rng.random())
    axes = rotation(np.array([-math.sin(heading), math.cos(heading), 0]), camera_tilt).T * [[1], [1], [-1]]
    sight = axes @ -direction(tilt, heading) * distance
    focal = die_px / 2 * sight[2]
    # A wide picture that is saved as a narrow or a square one has its dice squeezed.
    stretch = math.exp(rng.triangular(-0.62, 0.62, 0) if rng.hardship(0.27) else 0)
    lens = np.diag([focal * stretch**0.5, focal / stretch**0.5, 1])
    lens[:2, 2] = SIDE / 2 - (lens @ sight)[:2] / sight[2]
    return View(direction(tilt, heading) * distance + (0, 0, 2), lens @ axes)


@dataclass(frozen=True)
class Lamps:
    towards: Array
    ambient: float
    skies: tuple[Image, ...]  # what surfaces mirror, from polished to satin

    @property
    def direct(self) -> float:
        return (1 - self.ambient) / max(float(self.towards[2]), 0.55)


def _draw_lamp(rng: Rng, sky: Image, towards: Array) -> None:
    x, y = ((0.35 * towards[:2] / (1 + towards[2]) + 0.5) * SKY_PX).round().astype(int).tolist()
    brightness, kind = (rng.log_uniform(6, 70),), rng.random()
    if kind < 0.45:
        cv2.circle(sky, (x, y), rng.randint(1, 4), brightness, -1)
    elif kind < 0.75:
        dx, dy = rng.randint(-12, 12), rng.randint(-12, 12)
        cv2.line(sky, (x - dx, y - dy), (x + dx, y + dy), brightness, rng.randint(1, 2))
    elif kind < 0.85:
        cv2.circle(sky, (x, y), rng.randint(3, 12), brightness, 1)
    else:
        cv2.rectangle(sky, (x - 6, y - 8), (x + 6, y + 8), (rng.log_uniform(2, 9),), -1)


def random_lamps(rng: Rng, view: View) -> Lamps:
    towards = direction(rng.uniform(0.05, 1.15), rng.angle())
    if rng.chance(0.12):  # a flash, or a ring of lights round the lens
        towards = view.eye / np.linalg.norm(view.eye) + rng.arrays.normal(0, 0.06, 3) * (1, 1, 0)
    sky = np.abs(rng.noise(SKY_PX, 24)) * rng.uniform(0.05, 0.7)
    _draw_lamp(rng, sky, towards)
    for _ in range(rng.choice((0, 0, 1, 2, 3))):
        _draw_lamp(rng, sky, direction(rng.uniform(0.3, 1.4), rng.angle()))
    if rng.chance(0.4):  # a lamp that the top faces mirror nearly straight into the lens
        mirrored = view.eye * (-1, -1, 1) / np.linalg.norm(view.eye)
        _draw_lamp(rng, sky, mirrored + rng.arrays.normal(0, 0.16, 3) * (1, 1, 0))
    skies = tuple(cv2.GaussianBlur(sky, (0, 0), blur) for blur in (0.5, 0.9, 2.5))
    return Lamps(towards, rng.uniform(0.03, 0.95), skies)
