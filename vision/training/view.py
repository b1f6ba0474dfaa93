"""Where the camera and the lamps are. The floor is z = 0, and a die's edge is 2 long."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Image
from vision.training.chance import Chance
from vision.training.floors import SIDE

SKY_PX = 96


def direction(tilt: float, heading: float) -> Image:
    return np.array([math.sin(tilt) * math.cos(heading), math.sin(tilt) * math.sin(heading), math.cos(tilt)])


def rotation(axis: Image, angle: float) -> Image:
    return np.asarray(cv2.Rodrigues(np.asarray(axis, float) * angle)[0])


@dataclass(frozen=True)
class View:
    eye: Image
    lens: Image  # (3, 3): from a direction in the world to a homogeneous pixel
    # Beyond about 40 degrees a side face looks as large as the top, and only "up is up" tells them apart.
    upright: bool

    def project(self, points: Image) -> Image:
        pixels = (points - self.eye) @ self.lens.T
        return np.asarray(pixels[..., :2] / pixels[..., 2:])

    def under(self, x: float, y: float) -> Image:
        """The place on the floor of the die whose top appears at this pixel."""
        ray = np.linalg.solve(self.lens, (x, y, 1))
        return np.asarray(self.eye + ray * (2 - self.eye[2]) / ray[2])[:2]


def random_view(chance: Chance, die_px: float) -> View:
    upright = chance.odds(0.27)
    degrees = chance.uniform(28, 53) if upright else chance.choice((10, 24, 36)) * math.sqrt(chance.random())
    heading = math.pi / 2 + chance.gauss(0, 0.3) if upright else chance.angle()
    tilt, distance = math.radians(degrees), chance.scale(4.5, 16) * SIDE / min(max(die_px, 36), 90)
    # Part of the slant comes from a tilted camera, and the rest from lying off the lens's axis.
    camera_tilt = tilt * (chance.uniform(0.7, 1.1) if upright or chance.odds(0.5) else chance.random())
    axes = rotation(np.array([-math.sin(heading), math.cos(heading), 0]), camera_tilt).T * [[1], [1], [-1]]
    sight = axes @ -direction(tilt, heading) * distance
    focal = die_px / 2 * sight[2]
    stretch = math.exp(chance.gauss(0, 0.13) if chance.odds(0.2) else 0)
    lens = np.diag([focal * stretch**0.5, focal / stretch**0.5, 1])
    lens[:2, 2] = SIDE / 2 - (lens @ sight)[:2] / sight[2]
    return View(direction(tilt, heading) * distance + (0, 0, 2), lens @ axes, upright)


@dataclass(frozen=True)
class Lamps:
    towards: Image
    ambient: float
    skies: tuple[Image, ...]  # what surfaces mirror, from polished to satin

    @property
    def direct(self) -> float:
        return (1 - self.ambient) / max(float(self.towards[2]), 0.55)


def _draw_lamp(chance: Chance, sky: Image, towards: Image) -> None:
    x, y = ((0.35 * towards[:2] / (1 + towards[2]) + 0.5) * SKY_PX).round().astype(int).tolist()
    brightness, kind = (chance.scale(6, 70),), chance.random()
    if kind < 0.45:
        cv2.circle(sky, (x, y), chance.randint(1, 4), brightness, -1)
    elif kind < 0.75:
        dx, dy = chance.randint(-12, 12), chance.randint(-12, 12)
        cv2.line(sky, (x - dx, y - dy), (x + dx, y + dy), brightness, chance.randint(1, 2))
    elif kind < 0.85:
        cv2.circle(sky, (x, y), chance.randint(3, 12), brightness, 1)
    else:
        cv2.rectangle(sky, (x - 6, y - 8), (x + 6, y + 8), (chance.scale(2, 9),), -1)


def random_lamps(chance: Chance, view: View) -> Lamps:
    towards = direction(chance.uniform(0.05, 1.15), chance.angle())
    sky = np.abs(chance.noise(SKY_PX, 24)) * chance.uniform(0.05, 0.7)
    _draw_lamp(chance, sky, towards)
    for _ in range(chance.choice((0, 0, 1, 2, 3))):
        _draw_lamp(chance, sky, direction(chance.uniform(0.3, 1.4), chance.angle()))
    if chance.odds(0.4):  # a lamp that the top faces mirror nearly straight into the lens
        mirrored = view.eye * (-1, -1, 1) / np.linalg.norm(view.eye)
        _draw_lamp(chance, sky, mirrored + chance.arrays.normal(0, 0.16, 3) * (1, 1, 0))
    skies = tuple(cv2.GaussianBlur(sky, (0, 0), blur) for blur in (0.5, 0.9, 2.5))
    return Lamps(towards, chance.uniform(0.15, 0.95), skies)
