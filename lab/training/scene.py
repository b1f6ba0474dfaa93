"""Composes one labelled training scene from its seed."""

import itertools
from dataclasses import replace

import cv2
import numpy as np

from lab.training import clutter
from lab.training.assets import Assets
from lab.training.camera import photograph
from lab.training.floors import SIDE, floor
from lab.training.glints import paint_glints
from lab.training.labels import COLUMNS, MOST_DICE, label, pips_seen
from lab.training.layout import TOP, Body, throw
from lab.training.raytrace import Light, trace
from lab.training.recipe import ANYWHERE, Mix
from lab.training.rng import Rng, mix
from lab.training.styles import Style, random_style
from lab.training.view import Lamps, View, random_lamps, random_view
from vision.reading import Array, Image

CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
HULL = np.concatenate([CORNERS * np.roll((1, 0.75, 0.75), axis) for axis in range(3)])


def _footprints(bodies: list[Body], view: View, towards: Array, height: float = 0) -> Image:
    """Where the dice keep light from this direction off a level surface."""
    mask = np.zeros((SIDE, SIDE), np.uint8)
    for body in bodies:
        points = body.points(HULL * min(1, body.style.ball_radius / 1.45))
        outline = view.project(points - (points[:, 2:] - height) * towards / towards[2])
        hull = cv2.convexHull(np.clip(outline * 8, -8000, 8000).astype(np.int32))
        cv2.fillConvexPoly(mask, hull, (255 * (1 - body.style.clear),), cv2.LINE_AA, 3)
    return mask.astype(np.float32) / 255


def _shadows(rng: Rng, bodies: list[Body], view: View, lamps: Lamps, die_px: float) -> Image:
    def soft(mask: Image, share: float) -> Image:
        width = int(min(die_px, 60) * share) | 1
        return cv2.blur(cv2.blur(mask, (width, width)), (width, width))

    cast = soft(_footprints(bodies, view, lamps.towards), rng.log_uniform(0.04, 0.5))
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
        to_die = body.to_world.T / np.array(body.proportions)[:, None]
        rays = to_die @ np.linalg.inv(view.lens) @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
        lit = Light(
            tuple(body.to_world.T @ lamps.towards),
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
    return replace(body, centre=flip @ body.centre, to_world=flip @ body.to_world)


def _cover(rng: Rng, light: Image, die_px: float) -> tuple[Image, Image]:
    """Put a hand or a pencil over the scene. Returns the picture and what is now hidden."""
    shown = cv2.convertScaleAbs(cv2.sqrt(np.maximum(light, 0)), alpha=255)
    hidden = clutter.scatter(rng, shown, clutter.COVERING, 1, die_px)
    return np.square(shown / np.float32(255)), hidden


def _ground(rng: Rng, bodies: list[Body], view: View, style: Style, die_px: float) -> Image:
    """The floor with all that is printed or lies on it, in 8 bits."""
    camouflage = mix(style.body, rng.colour(), rng.uniform(0, 0.15)) if rng.chance(0.12) else None
    ground = floor(rng, camouflage, photo_share=0.1 if len(bodies) > 5 else 0.4)
    if rng.chance(0.08 if len(bodies) > 5 else 0.3):
        clutter.scatter(rng, ground, clutter.PRINTED, rng.randint(4, 12), die_px)
    if rng.chance(0.02 if len(bodies) > 5 else 0.1):
        clutter.scatter(rng, ground, clutter.BOARD, rng.randint(1, 4), die_px)
    things = rng.choice((0, 0, 0, 1, 2, 3)) if len(bodies) > 5 else rng.randint(0, 9)
    clutter.scatter(rng, ground, clutter.LYING, things, die_px)
    for body in bodies[:3] if rng.chance(0.06 if len(bodies) > 5 else 0.35) else ():
        clutter.bowl(rng, ground, view.project(body.centre), die_px)
    return ground


def make_scene(seed: str, assets: Assets, traits: Mix = ANYWHERE) -> tuple[Image, Array]:
    """A square 8-bit BGR picture, and its labels."""
    rng = Rng(seed, assets, traits)
    # The pips of a very large die must not pass for small dice.
    huge = rng.hardship(0.04)
    die_px = rng.log_uniform(60, 200) if huge else rng.log_uniform(28, 44)
    count = rng.randint(1, 3) if huge else rng.choice(traits.counts)
    view, style = random_view(rng, die_px), random_style(rng)
    lamps, bodies = random_lamps(rng, view), throw(rng, view, count, style)

    light = np.square(_ground(rng, bodies, view, style, die_px) / np.float32(255))
    light *= _shadows(rng, bodies, view, lamps, die_px)[..., None]
    if rng.chance(0.06):  # a glossy floor
        strength = rng.uniform(0.05, 0.3)
        for body in bodies:
            _draw(rng, light, _mirrored(body), view, lamps, strength)

    owner = np.full((SIDE, SIDE), -1, np.int8)
    bodies.sort(key=lambda body: (body.stacked, -np.linalg.norm((body.centre - view.eye)[:2])))
    for index, body in enumerate(bodies):
        if body.stacked:  # its shadow on the die below
            shadow = _footprints([body], view, lamps.towards, body.centre[2] - body.half) * (owner >= 0)
            light *= 1 - rng.maybe(0.8, 0.1, 0.7) * cv2.blur(shadow, (5, 5))[..., None]
        owner[_draw(rng, light, body, view, lamps)] = index
        if (
            body.is_die
            and body.faces.counts[TOP]
            and view.eye[2] > np.hypot(*view.eye[:2])
            and rng.chance(0.12)
        ):
            pips = pips_seen(body, TOP, view)[: body.faces.counts[TOP]]
            paint_glints(rng, light, pips.mean(axis=0), die_px * body.half, pips)
    if rng.hardship(0.12):
        light, hidden = _cover(rng, light, die_px)
        owner[hidden] = -1

    picture = photograph(rng, light, die_px)
    found = (label(body, view, picture, owner == index) for index, body in enumerate(bodies) if body.is_die)
    rows = [row for row in found if row is not None] + [np.zeros(COLUMNS, np.float32)] * MOST_DICE
    return picture, np.array(rows[:MOST_DICE])
