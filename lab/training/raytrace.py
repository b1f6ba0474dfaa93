"""Ray-traces one die into a picture, in linear light. Compiled by numba on first use."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

from lab.training.styles import Style
from vision.reading import Array, Image

Vector = tuple[float, float, float]
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    # Nothing here allocates, and counting references to the arrays would triple the time.
    return cast(Function, numba.njit(function, fastmath=True, error_model="numpy", _nrt=False))


class Faces(NamedTuple):
    """What is on each face, in the order +x, -x, +y, -y, +z, -z."""

    counts: Array  # (6,) pips
    sites: Array  # (6, 6, 2)
    marks: Image  # (6, n, n) paint that is not pips
    grain: Image  # (n, n)


class Light(NamedTuple):
    lamp: Vector  # towards it, in the die's own axes
    ambient: float
    direct: float
    floor: Vector  # the floor's colour, which lights the sides and shows through clear dice
    sky: Image  # (n, n) the brightness that a mirror would show, by direction
    to_world: Array  # (3, 3)


@compiled
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def _along(a: Vector, b: Vector, t: float) -> Vector:
    return a[0] + b[0] * t, a[1] + b[1] * t, a[2] + b[2] * t


@compiled
def _times(a: Vector, t: float) -> Vector:
    return a[0] * t, a[1] * t, a[2] * t


@compiled
def _unit(a: Vector) -> Vector:
    return _times(a, 1 / math.sqrt(_dot(a, a) + 1e-12))


@compiled
def _blend(a: Vector, b: Vector, t: float) -> Vector:
    return _along(_times(a, 1 - t), b, t)


@compiled
def _turn(m: Array, a: Vector) -> Vector:
    return (
        m[0, 0] * a[0] + m[0, 1] * a[1] + m[0, 2] * a[2],
        m[1, 0] * a[0] + m[1, 1] * a[1] + m[1, 2] * a[2],
        m[2, 0] * a[0] + m[2, 1] * a[1] + m[2, 2] * a[2],
    )


@compiled
def _clamp(x: float) -> float:
    return min(max(x, 0.0), 1.0)


@compiled
def _look_up(table: Image, u: float, v: float) -> float:
    """Interpolate in a square table that spans -1 to 1."""
    last = table.shape[0] - 1.001
    x, y = _clamp(u * 0.5 + 0.5) * last, _clamp(v * 0.5 + 0.5) * last
    i, j = int(y), int(x)
    upper = table[i, j] * (1 - (x - j)) + table[i, j + 1] * (x - j)
    lower = table[i + 1, j] * (1 - (x - j)) + table[i + 1, j + 1] * (x - j)
    return float(upper + (lower - upper) * (y - i))


@compiled
def _past_core(p: Vector, core: float) -> Vector:
    return (
        p[0] - min(max(p[0], -core), core),
        p[1] - min(max(p[1], -core), core),
        p[2] - min(max(p[2], -core), core),
    )


@compiled
def _span(origin: Vector, ray: Vector) -> tuple[float, float]:
    """Where a ray enters and leaves the sharp cube."""
    near, far = -1e9, 1e9
    for axis in range(3):
        step = 1 / (ray[axis] if abs(ray[axis]) > 1e-6 else 1e-6)
        a, b = (-1 - origin[axis]) * step, (1 - origin[axis]) * step
        near, far = max(near, min(a, b)), min(far, max(a, b))
    return near, far


@compiled
def _hit(style: Style, origin: Vector, ray: Vector) -> tuple[bool, Vector, Vector]:
    """Whether the ray meets the rounded die, where, and the normal there."""
    distance, far = _span(origin, ray)
    for _ in range(20):
        if distance > far:
            break
        point = _along(origin, ray, distance)
        out = _past_core(point, 1 - style.edge_radius)
        to_box = math.sqrt(_dot(out, out)) - style.edge_radius
        to_ball = math.sqrt(_dot(point, point)) - style.ball_radius
        if max(to_box, to_ball) < 0.008:
            return True, point, _unit(_blend(_unit(out), _unit(point), _clamp((to_ball - to_box) * 12 + 0.5)))
        distance += max(to_box, to_ball) * 1.2
    return False, origin, ray


@compiled
def _on_face(p: Vector) -> tuple[int, float, float]:
    axis = 0 if abs(p[0]) > abs(p[1]) else 1
    axis = 2 if abs(p[2]) > abs(p[axis]) else axis
    return 2 * axis + int(p[axis] < 0), p[(axis + 1) % 3], p[(axis + 2) % 3]


@compiled
def _from_pip(style: Style, faces: Faces, face: int, u: float, v: float) -> tuple[float, float]:
    """The offset from the nearest pip, in pip radii."""
    du, dv = 9.0, 9.0
    for pip in range(faces.counts[face]):
        a, b = u - faces.sites[face, pip, 0], v - faces.sites[face, pip, 1]
        if a * a + b * b < du * du + dv * dv:
            du, dv = a, b
    radius = style.one_radius if faces.counts[face] == 1 else style.pip_radius
    return du / radius, dv / radius


@compiled
def _through(style: Style, faces: Faces, light: Light, colour: Vector, point: Vector, ray: Vector) -> Vector:
    """A clear body's colour, with the floor and the far pips showing in it."""
    _, far = _span(point, ray)
    face, u, v = _on_face(_along(point, ray, far))
    if abs(ray[face // 2]) < 0.7:  # a glancing ray is mirrored inside, which shows the far pips twice
        axis, point = face // 2, _along(point, ray, far * 0.999)
        flip = (1.0 - 2 * (axis == 0), 1.0 - 2 * (axis == 1), 1.0 - 2 * (axis == 2))
        ray = ray[0] * flip[0], ray[1] * flip[1], ray[2] * flip[2]
        face, u, v = _on_face(_along(point, ray, _span(point, ray)[1]))
    du, dv = _from_pip(style, faces, face, u, v)
    lit = 0.45 + math.sqrt(light.floor[1]) * (0.75 if abs(_turn(light.to_world, ray)[2]) * far > 1.9 else 0.3)
    colour = _times(colour, 1 + style.clear * (lit * (1 - 0.5 * max(abs(u), abs(v)) ** 6) - 1))
    ghost = style.ghost * _clamp((1 - math.sqrt(du * du + dv * dv)) * 3 + 0.5)
    return _blend(colour, style.ghost_colour, ghost)


@compiled
def _shade(style: Style, faces: Faces, light: Light, point: Vector, normal: Vector, ray: Vector) -> Vector:
    face, u, v = _on_face(point)
    veined = _look_up(faces.grain, 0.6 * point[0] + 0.35 * point[2], 0.6 * point[1] - 0.3 * point[2])
    colour = _blend(style.body, style.vein, veined)
    in_disc = style.disc_radius - math.sqrt(u * u + v * v)
    disc = _times(style.disc, 1 - style.disc_shade * _clamp(1.4 - in_disc * 8))
    colour = _blend(colour, disc, _clamp(in_disc * 25))
    if style.clear:
        colour = _through(style, faces, light, colour, point, _unit(_along(ray, normal, -0.5)))

    du, dv = _from_pip(style, faces, face, u, v)
    reach = math.sqrt(du * du + dv * dv)
    hole = _clamp((1 - reach) * 8 + 0.5)
    painted = _clamp((style.paint - reach) * 8 + 0.5) * _clamp(
        (reach - style.ring) * 8 + 0.5 + (style.ring == 0)
    )
    if faces.counts[face] == 0:
        painted = _look_up(faces.marks[face], u, v) / 255
    paint = style.one if faces.counts[face] == 1 else style.four if faces.counts[face] == 4 else style.pip
    colour = _blend(colour, paint, painted)

    slope = style.dimple * (
        hole + (1 - hole) * style.rim * _clamp(1 - (reach - 1) / style.rim_width) ** 2 / (reach + 0.01)
    )
    sink = style.sink * (1.3 - max(abs(u), abs(v)) ** 2)
    a, b = -slope * du - sink * u, -slope * dv - sink * v
    bump = (0.0, a, b) if face < 2 else (b, 0.0, a) if face < 4 else (a, b, 0.0)
    normal = _unit(_along(normal, bump, 1.0))

    up = _turn(light.to_world, normal)[2]
    height = _turn(light.to_world, point)[2]
    open_sky = (0.55 + 0.45 * up) * (0.85 + 0.15 * height) * (1 - 0.2 * hole * style.dimple)
    lit = light.ambient * open_sky + light.direct * max(_dot(normal, light.lamp), 0.0)
    lit += style.glow * (0.9 + 0.1 * height - lit)
    metal = style.metal * (1 - painted)
    shine = _along((lit, lit, lit), light.floor, 0.2 * (1 - up))

    facing = _clamp(-_dot(ray, normal))
    x, y, z = _turn(light.to_world, _along(ray, normal, 2 * facing))
    sky = _look_up(light.sky, 0.7 * x / (1.001 + z), 0.7 * y / (1.001 + z))
    glint = sky * (style.gloss + (style.pip_gloss - style.gloss) * painted) * (1 + 8 * (1 - facing) ** 4)
    shine = _blend(shine, _times((1.0, 1.0, 1.0), min(0.25 + 0.5 * sky, 2.0)), metal)
    return (
        colour[0] ** 2 * shine[0] + glint,
        colour[1] ** 2 * shine[1] + glint,
        colour[2] ** 2 * shine[2] + glint,
    )


@compiled
def _sample(
    style: Style,
    faces: Faces,
    light: Light,
    eye: Vector,
    rays: Array,
    x: float,
    y: float,
    into: Array,
    share: float,
) -> None:
    ray = _unit(_turn(rays, (x, y, 1.0)))
    found, point, normal = _hit(style, eye, ray)
    if found:
        colour = _shade(style, faces, light, point, normal, ray)
        for channel in range(3):
            into[channel] += min(colour[channel], 2.5) * share
        into[3] += share


@compiled
def _trace(
    style: Style, faces: Faces, light: Light, eye: Vector, rays: Array, rough: Image, fine: Image
) -> None:
    """One ray a pixel into `rough`, then four more into `fine` where neighbours differ."""
    height, width = rough.shape[:2]
    for y in range(height):
        for x in range(width):
            _sample(style, faces, light, eye, rays, float(x), float(y), rough[y, x], 1.0)
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            step = 0.0
            for c in range(4):
                around = rough[y - 1, x, c] + rough[y + 1, x, c] + rough[y, x - 1, c] + rough[y, x + 1, c]
                step = max(step, abs(around - 4 * rough[y, x, c]))
            for c in range(4):
                fine[y, x, c] = rough[y, x, c] * (0.2 if step > 0.25 else 1.0)
            if step > 0.25:
                for dx, dy in ((0.4, 0.2), (-0.2, 0.4), (-0.4, -0.2), (0.2, -0.4)):
                    _sample(style, faces, light, eye, rays, x + dx, y + dy, fine[y, x], 0.2)


def trace(style: Style, faces: Faces, light: Light, eye: Array, rays: Array, shape: tuple[int, int]) -> Image:
    """Premultiplied BGRA. `eye`, and `rays @ (x, y, 1)` for each pixel, are in the die's own axes."""
    rough, fine = np.zeros((2, *shape, 4), np.float32)
    floats = Style(*(tuple(map(float, f)) if isinstance(f, tuple) else float(f) for f in style))  # type: ignore[arg-type]
    _trace(floats, faces, light, (eye[0], eye[1], eye[2]), np.ascontiguousarray(rays), rough, fine)
    return cast(Image, fine)
