"""Throws dice on the floor of a scene: alone, in rows, in clusters, leaning and stacked."""

import math
from dataclasses import dataclass

import numpy as np

from vision.reading import Image
from vision.training.chance import Chance
from vision.training.floors import SIDE
from vision.training.raytrace import Faces
from vision.training.styles import MARK_PX, Style, grain, mark, pip_sites, random_style
from vision.training.view import View, direction, rotation

UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Body:
    """A die, or a bead or blank block made in the same way."""

    centre: Image
    half: float
    to_world: Image
    style: Style
    faces: Faces
    is_die: bool

    def points(self, local: Image) -> Image:
        return np.asarray(local @ self.to_world.T * self.half + self.centre)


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


def _beside(chance: Chance, other: _Place, half: float) -> _Place:
    if chance.odds(0.5):
        heading = other.yaw + chance.randrange(4) * math.pi / 2 + chance.maybe(0.4, -0.4, 0.4)
        gap, yaw = chance.uniform(1, 1.12), other.yaw + chance.maybe(0.5, -0.08, 0.08)
    else:
        heading, gap, yaw = chance.angle(), chance.uniform(1.05, 1.45), chance.angle()
    reach = gap * (half + other.half)
    return _Place(other.x + reach * math.cos(heading), other.y + reach * math.sin(heading), half, yaw)


def _places(chance: Chance, view: View, count: int, size_spread: float) -> list[_Place]:
    places: list[_Place] = []
    sociable = chance.choice((0, 0.3, 0.85))
    for _ in range(count * 6):
        half = math.exp(chance.uniform(-size_spread, size_spread))
        if places and chance.odds(sociable):
            place = _beside(chance, chance.choice(places), half)
        else:
            x, y = view.under(chance.uniform(22, SIDE - 22), chance.uniform(22, SIDE - 22))
            square = chance.odds(0.15)
            place = _Place(x, y, half, chance.gauss(0, 0.1) if square else chance.angle())
        seen = np.abs(view.project(np.array([place.x, place.y, 2])) - SIDE / 2).max() < SIDE / 2
        if seen and len(places) < count and all(place.clear_of(other) for other in places):
            places.append(place)
    return places


def _faces(chance: Chance, style: Style, marked: bool, blank: bool) -> Faces:
    top = chance.choice((1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6))  # a one is the hardest to tell from no die
    front = chance.choice([v for v in range(1, 7) if v not in (top, 7 - top)])
    side = chance.choice([v for v in range(1, 7) if v not in (top, 7 - top, front, 7 - front)])
    counts = np.array([side, 7 - side, front, 7 - front, top, 7 - top]) * (not marked and not blank)
    sites, marks = np.zeros((6, 6, 2)), np.zeros((6, MARK_PX, MARK_PX), np.uint8)
    for face, count in enumerate(counts.tolist()):
        if count:
            sites[face, :count] = pip_sites(chance, style, count)
        elif marked:
            marks[face] = mark(chance)
    return Faces(counts, sites, marks, grain(chance))


def _body(chance: Chance, place: _Place, style: Style, marked: bool, stacked: bool) -> Body:
    to_world, height = rotation(UP, place.yaw), place.half
    is_die, blank = chance.odds(0.97), False
    if not is_die:
        blank, marked = chance.odds(0.5), False
        if not blank or chance.odds(0.4):  # a ball, or a bead with its hole
            style = style._replace(ball_radius=1.0, disc_radius=0.0)
    faces = _faces(chance, style, marked, blank)
    if not is_die and not blank:
        faces = faces._replace(counts=np.array([0, 0, 0, 0, 1, 1]), sites=np.zeros((6, 6, 2)))
    if chance.odds(0.045):
        lean = chance.triangular(0.25, 0.85, 0.75)
        to_world = rotation(direction(math.pi / 2, place.yaw + chance.gauss(0, 0.3)), lean) @ to_world
        height *= math.cos(lean) + math.sin(lean) * 0.8
    centre = np.array([place.x, place.y, height + 2 * stacked])
    return Body(centre, place.half, to_world, style, faces, is_die)


def throw(chance: Chance, view: View, count: int, style: Style) -> list[Body]:
    mixed, marked_share = chance.odds(0.65), chance.choice((0.02,) * 12 + (0.6,))
    places = [(place, False) for place in _places(chance, view, count, 0.18 if mixed else 0.01)]
    if places and chance.odds(0.08):
        below = places[0][0]
        places.append(
            (_Place(below.x + chance.gauss(0, 0.6), below.y + chance.gauss(0, 0.6), 1, chance.angle()), True)
        )
    return [
        _body(
            chance,
            place,
            random_style(chance) if mixed and index else style,
            chance.odds(marked_share),
            stacked,
        )
        for index, (place, stacked) in enumerate(places)
    ]
