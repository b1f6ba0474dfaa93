"""Throws dice on the floor of a scene: alone, in rows, in clusters, leaning and stacked."""

import math
from dataclasses import dataclass

import numpy as np

from lab.training.floors import SIDE
from lab.training.raytrace import Faces
from lab.training.rng import Rng
from lab.training.styles import MARK_PX, Style, grain, mark, pip_sites, random_style
from lab.training.view import View, direction, rotation
from vision.reading import Array

UP = np.array([0.0, 0.0, 1.0])
TOP = 4  # the index of the face that is up


@dataclass(frozen=True)
class Body:
    """A die, or a ball, a block or a tile made in the same way."""

    centre: Array
    half: float
    to_world: Array
    style: Style
    faces: Faces
    is_die: bool
    stacked: bool = False
    proportions: tuple[float, float, float] = (1.0, 1.0, 1.0)

    def points(self, local: Array) -> Array:
        return np.asarray(local * self.proportions @ self.to_world.T * self.half + self.centre)


@dataclass(frozen=True)
class _Place:
    x: float
    y: float
    half: float
    yaw: float

    def clear_of(self, other: "_Place") -> bool:
        """Whether one of the two squares' sides separates them. Round corners may overlap a little."""
        turn = self.yaw - other.yaw
        width = 1 + 0.75 * (abs(math.cos(turn)) + abs(math.sin(turn)) - 1)
        return any(
            abs((self.x - other.x) * math.cos(side) + (self.y - other.y) * math.sin(side))
            >= 0.995 * (a.half + b.half * width)
            for a, b in ((self, other), (other, self))
            for side in (a.yaw, a.yaw + math.pi / 2)
        )


def _beside(rng: Rng, other: _Place, half: float) -> _Place:
    if rng.chance(0.5):
        heading = other.yaw + rng.randrange(4) * math.pi / 2 + rng.maybe(0.4, -0.4, 0.4)
        gap, yaw = rng.uniform(1, 1.12), other.yaw + rng.maybe(0.5, -0.08, 0.08)
    else:
        heading, gap, yaw = rng.angle(), rng.uniform(1.05, 1.45), rng.angle()
    reach = gap * (half + other.half)
    return _Place(other.x + reach * math.cos(heading), other.y + reach * math.sin(heading), half, yaw)


def _places(rng: Rng, view: View, count: int, size_spread: float) -> list[_Place]:
    places: list[_Place] = []
    sociable = rng.choice((0, 0.3, 0.85))
    for _ in range(count * 6):
        half = math.exp(rng.uniform(-size_spread, size_spread))
        if places and rng.chance(sociable):
            place = _beside(rng, rng.choice(places), half)
        else:
            x, y = view.under(rng.uniform(22, SIDE - 22), rng.uniform(22, SIDE - 22))
            square = rng.chance(0.15)
            place = _Place(x, y, half, rng.gauss(0, 0.1) if square else rng.angle())
        seen = np.abs(view.project(np.array([place.x, place.y, 2])) - SIDE / 2).max() < SIDE / 2
        if seen and len(places) < count and all(place.clear_of(other) for other in places):
            places.append(place)
    return places


def _faces(rng: Rng, style: Style, marked: bool, blank: bool) -> Faces:
    """A marked die has a logo on top and pips elsewhere, or else a numeral or a picture on every face."""
    top = rng.choice((1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6))  # a one is the hardest to tell from no die
    front = rng.choice([v for v in range(1, 7) if v not in (top, 7 - top)])
    side = rng.choice([v for v in range(1, 7) if v not in (top, 7 - top, front, 7 - front)])
    counts = np.array([side, 7 - side, front, 7 - front, top, 7 - top])
    if blank or marked:
        counts *= np.arange(6) != TOP if not blank and rng.chance(0.6) else 0
    sites, marks = np.zeros((6, 6, 2)), np.zeros((6, MARK_PX, MARK_PX), np.uint8)
    for face, count in enumerate(counts.tolist()):
        if count:
            sites[face, :count] = pip_sites(rng, style, count)
        elif marked:
            marks[face] = mark(rng)
    return Faces(counts, sites, marks, grain(rng))


def _other_solid(rng: Rng, place: _Place, style: Style) -> Body:
    """A ball, a blank block, or a tile, brick or key with something printed on it."""
    kind, proportions = rng.random(), (1.0, 1.0, 1.0)
    if kind < 0.15:
        style = style._replace(ball_radius=1.0)
    elif kind > 0.3:
        proportions = rng.uniform(1.1, 1.6), rng.uniform(0.5, 0.8), rng.uniform(0.15, 0.6)
    faces = _faces(rng, style, marked=kind > 0.5, blank=True)
    centre = np.array([place.x, place.y, place.half * proportions[2]])
    style = style._replace(disc_radius=0.0)
    return Body(centre, place.half, rotation(UP, place.yaw), style, faces, False, False, proportions)


def _die(rng: Rng, place: _Place, style: Style, marked: bool, below: Body | None = None) -> Body:
    to_world, height = rotation(UP, place.yaw), place.half
    if not below and rng.chance(rng.mix.leaning):
        lean, axis = rng.uniform(0.12, 0.8), place.yaw + rng.gauss(0, rng.choice((0.1, 0.6)))
        to_world = rotation(direction(math.pi / 2, axis), lean) @ to_world
        height *= math.cos(lean) + math.sin(lean) * 0.8
    centre = np.array([place.x, place.y, height + (2 * below.half if below else 0)])
    return Body(centre, place.half, to_world, style, _faces(rng, style, marked, False), True, bool(below))


def throw(rng: Rng, view: View, count: int, style: Style) -> list[Body]:
    mixed, marked_share = rng.hardship(0.5), rng.choice((0.02,) * 7 + (0.2, 0.2, 0.6))
    bodies: list[Body] = []
    for place in _places(rng, view, count, 0.24 if mixed else 0.01):
        own = random_style(rng) if mixed and bodies else style
        if rng.hardship(0.05):
            bodies.append(_other_solid(rng, place, random_style(rng)))
            continue
        bodies.append(below := _die(rng, place, own, rng.chance(marked_share)))
        if below.to_world[2, 2] > 0.999 and rng.chance(rng.mix.stacked):
            above = _Place(rng.gauss(place.x, 0.35), rng.gauss(place.y, 0.35), place.half, rng.angle())
            bodies.append(_die(rng, above, own, rng.chance(marked_share), below))
    return bodies
