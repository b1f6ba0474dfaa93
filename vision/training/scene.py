"""Composes one labelled training scene from its seed."""

import itertools

import cv2
import numpy as np

from vision.reading import Array, Image
from vision.training import clutter
from vision.training.camera import photograph
from vision.training.floors import SIDE, floor
from vision.training.labels import LABEL, label
from vision.training.layout import Body, throw
from vision.training.raytrace import Light, trace
from vision.training.rng import Rng, mix
from vision.training.styles import random_style
from vision.training.view import Lamps, View, random_lamps, random_view

CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
HULL = np.concatenate([CORNERS * np.roll((1, 0.75, 0.75), axis) for axis in range(3)])


def _footprints(bodies: list[Body], view: View, towards: Array) -> Image:
    """Where the dice keep light from this direction off the floor."""
    mask = np.zeros((SIDE, SIDE), np.uint8)
    for body in bodies:
        points = body.points(HULL * min(1, body.style.ball_radius / 1.45))
        outline = view.project(points - points[:, 2:] * towards / towards[2])
        hull = cv2.convexHull(np.clip(outline * 8, -8000, 8000).astype(np.int32))
        cv2.fillConvexPoly(mask, hull, (255 * (1 - body.style.clear),), cv2.LINE_AA, 3)
    return mask.astype(np.float32) / 255


def _shadows(rng: Rng, bodies: list[Body], view: View, lamps: Lamps, die_px: float) -> Image:
    def soft(mask: Image, share: float) -> Image:
        width = int(min(die_px, 60) * share) | 1
        return cv2.blur(cv2.blur(mask, (width, width)), (width, width))

    cast = soft(_footprints(bodies, view, lamps.towards), rng.scale(0.04, 0.5))
    contact = soft(_footprints(bodies, view, np.array([0, 0, 1.0])), rng.uniform(0.15, 0.5))
    return np.asarray(lamps.ambient * (1 - rng.uniform(0.3, 1) * contact) + (1 - lamps.ambient) * (1 - cast))


def _draw(rng: Rng, light: Image, body: Body, view: View, lamps: Lamps, strength: float = 1) -> Image:
    """Draw one die over the linear picture. Returns the mask of its pixels."""
    covered = np.zeros((SIDE, SIDE), bool)
    corners = view.project(body.points(CORNERS))
    left, top = np.clip(corners.min(axis=0) - 2, 0, SIDE).astype(int)
    right, bottom = np.clip(corners.max(axis=0) + 3, 0, SIDE).astype(int)
    patch = light[top:bottom, left:right]
    if patch.size:
        to_die = body.to_world.T
        rays = to_die @ np.linalg.inv(view.lens) @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
        lit = Light(
            tuple(to_die @ lamps.towards),
            lamps.ambient,
            lamps.direct,
            tuple(np.array(cv2.mean(patch)[:3])),
            rng.choice(lamps.skies),
            np.ascontiguousarray(body.to_world),
        )
        eye = to_die @ (view.eye - body.centre) / body.half
        sprite = trace(body.style, body.faces, lit, eye, rays, (bottom - top, right - left)) * strength
        patch[:] = patch * (1 - sprite[..., 3:]) + sprite[..., :3]
        covered[top:bottom, left:right] = sprite[..., 3] > 0.5
    return covered


def _mirrored(body: Body) -> Body:
    flip = np.diag([1.0, 1.0, -1.0])
    return Body(flip @ body.centre, body.half, flip @ body.to_world, body.style, body.faces, False)


def _cover(rng: Rng, light: Image, die_px: float) -> tuple[Image, Image]:
    """Put a hand or a pencil over the scene. Returns the picture and what is now hidden."""
    shown = cv2.convertScaleAbs(cv2.sqrt(np.maximum(light, 0)), alpha=255)
    hidden = clutter.scatter(rng, shown, clutter.COVERING, 1, die_px)
    return np.square(shown / np.float32(255)), hidden


def make_scene(seed: str) -> tuple[Image, Array]:
    """A square 8-bit BGR picture, and a LABEL for each die in it."""
    rng = Rng(seed)
    # The pips of a very large die must not pass for small dice.
    huge = rng.odds(0.03)
    die_px = rng.scale(75, 200) if huge else rng.scale(28, 44)
    count = rng.randint(1, 2) if huge else rng.choice((0, 0, 0, 2, 5, 9, 12, 14, 16, 18))
    view, style = random_view(rng, die_px), random_style(rng)
    lamps, bodies = random_lamps(rng, view), throw(rng, view, count, style)

    camouflage = mix(style.body, rng.colour(), rng.uniform(0, 0.15)) if rng.odds(0.12) else None
    ground = floor(rng, camouflage, photo_share=0.1 if count else 0.45)
    things = rng.choice((0, 0, 0, 1, 2, 3)) if count > 5 else rng.randint(0, 9)
    clutter.scatter(rng, ground, clutter.LYING, things, die_px)
    if bodies and rng.odds(0.08):
        clutter.bowl(rng, ground, view.project(bodies[0].centre), die_px)
    light = np.square(ground / np.float32(255)) * _shadows(rng, bodies, view, lamps, die_px)[..., None]
    if rng.odds(0.06):  # a glossy floor
        strength = rng.uniform(0.05, 0.3)
        for body in bodies:
            _draw(rng, light, _mirrored(body), view, lamps, strength)

    owner = np.full((SIDE, SIDE), -1, np.int8)
    bodies.sort(key=lambda body: (body.centre[2] > 2, -np.linalg.norm((body.centre - view.eye)[:2])))
    for index, body in enumerate(bodies):
        owner[_draw(rng, light, body, view, lamps)] = index
    if rng.odds(0.1):
        light, hidden = _cover(rng, light, die_px)
        owner[hidden] = -1

    picture = photograph(rng, light, die_px)
    found = (label(body, view, picture, owner == index) for index, body in enumerate(bodies) if body.is_die)
    return picture, np.concatenate([np.zeros(0, LABEL), *(record for record in found if record is not None)])
