"""Patches of single dice with the true ink of their top faces, for teaching's network and its matching.

They are painted flat, at a small part of the ray tracer's cost. What matters here is all that makes two
pictures of one face differ: marbling, gleams, engraving, the sides, the neighbours and the finder's errors.
"""

import math
from itertools import product

import cv2
import numpy as np

from calibration.patches import DIE_PX, PATCH_PX, cut_face
from lab.training.rng import Rng, mix
from lab.training.styles import MARK_PX, Style, grain, mark, pip_sites, random_style
from vision.reading import Array, Die, Image

CANVAS_PX = 72
_EDGE_PX = DIE_PX * CANVAS_PX / PATCH_PX
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(12) * math.tau / 12])
# For the top and the four sides of a cube: the directions across and down the face, and its normal.
_FACES = np.array(
    [np.eye(3), *(np.roll(np.eye(3), axis, 0) * sign for axis in (1, 2) for sign in (1, -1))],
)


def legible_style(rng: Rng) -> Style:
    """A style whose paint stands out from the body."""
    while math.dist((style := random_style(rng)).body, style.pip) < 0.4:
        pass
    return style


def pips(rng: Rng, style: Style, value: int) -> Image:
    """A face of pips, as paint coverage from 0 to 255."""
    face: Image = np.zeros((MARK_PX, MARK_PX), np.uint8)
    radius = style.one_radius if value == 1 else style.pip_radius
    for site in pip_sites(rng, style, value):
        x, y = (round(16 * ((1 + along) * MARK_PX / 2 - 0.5)) for along in site)
        cv2.circle(face, (x, y), round(8 * radius * MARK_PX), (255,), -1, cv2.LINE_AA, 4)
    return face


def numerals(rng: Rng) -> list[Image]:
    """The six faces of one die with numerals, which are the hardest to tell apart."""
    state, faces = rng.getstate(), []
    for value in range(1, 7):
        rng.setstate(state)  # All six get the same font and size.
        glyph = rng.lettering(str(value), 40)
        left, top, width, height = cv2.boundingRect(glyph)
        zoom = rng.uniform(24, 36) / height
        shift = MARK_PX / 2 - zoom * np.array([left + width / 2, top + height / 2])
        faces.append(cv2.warpAffine(glyph, np.column_stack([np.eye(2) * zoom, shift]), (MARK_PX, MARK_PX)))
    return faces


def dice_faces(rng: Rng, style: Style) -> list[Image]:
    """The six faces of a die: numerals, six pictures, or pips with logos in place of one or two."""
    kind = rng.random()
    if kind < 0.25:
        return numerals(rng)
    logos = 6 if kind < 0.55 else rng.choice((1, 1, 2))
    values = rng.sample(range(1, 7), 6 - logos)
    return [mark(rng) for _ in range(logos)] + [pips(rng, style, value) for value in values]


def floor_of(rng: Rng) -> Image:
    """A piece of a photograph or a plain cloth: float32 BGR from 0 to 1, larger than the canvas."""
    side = 3 * CANVAS_PX
    if rng.chance(0.6):
        return np.asarray(
            cv2.resize(rng.photo(), (side, side), interpolation=cv2.INTER_NEAREST) / np.float32(255)
        )
    weave = rng.noise(side, rng.log_uniform(1, 30), rng.log_uniform(1, 30)) * rng.uniform(0, 0.12)
    return np.asarray((1 + weave[..., None]) * np.array(rng.paint(), np.float32))


def sample(rng: Rng, style: Style, faces: list[Image], top: int | None, floor: Image) -> tuple[Image, Image]:
    """A patch of a die with `faces[top]` up, or of the bare floor, and its ink from 0 to 255."""
    left, upper = (rng.randrange(len(floor) - CANVAS_PX) for _ in range(2))
    canvas = floor[upper : upper + CANVAS_PX, left : left + CANVAS_PX].copy()
    ink: Image = np.zeros((CANVAS_PX, CANVAS_PX), np.float32)
    if top is not None:
        # The finder places and sizes a die with a logo far less exactly than one with pips.
        middle = CANVAS_PX / 2 + rng.arrays.normal(0, 0.065 * _EDGE_PX, 2)
        edge_px = _EDGE_PX * math.exp(rng.gauss(0.02, 0.11))
        view = cv2.Rodrigues(np.array([rng.gauss(0, 0.3), rng.gauss(0, 0.3), 0]))[0] * edge_px
        if rng.chance(0.25):
            way = rng.choice(list(_CIRCLE)) * rng.uniform(1.1, 1.4)
            _paint_die(rng, canvas, style, rng.sample(faces, 5), middle + view[:2, :2] @ way, view)
        sides = rng.sample(faces[:top] + faces[top + 1 :], 4)
        ink = _paint_die(rng, canvas, style, [faces[top], *sides], middle, view)
    picture = _photographed(rng, canvas)
    centre = (len(picture) - 1) / 2
    patch = cut_face(picture, Die(1, centre, centre, len(picture) * DIE_PX / PATCH_PX, 1))
    return patch, cv2.resize((ink * 255).astype(np.uint8), patch.shape, interpolation=cv2.INTER_AREA)


def samples(rng: Rng, count: int) -> tuple[Array, Array]:
    """Patches and their ink, uint8 (count, PATCH_PX, PATCH_PX) each."""
    made: list[tuple[Image, Image]] = []
    floors = [floor_of(rng) for _ in range(count // 100 + 1)]
    while len(made) < count:
        faces = dice_faces(rng, legible_style(rng))
        tops = (None, 0, 0, 0, 0, *range(6), *range(6))
        made += [sample(rng, legible_style(rng), faces, top, rng.choice(floors)) for top in tops]
    patches, inks = zip(*made[:count], strict=True)
    return np.array(patches), np.array(inks)


def _paint_die(
    rng: Rng, canvas: Image, style: Style, faces: list[Image], middle: Array, view: Array
) -> Image:
    """Paint a cube with the first of `faces` on top, at `middle`. Returns that face's ink."""
    axes = view @ cv2.Rodrigues(np.array([0, 0, rng.angle()]))[0]
    centre, edge_px = middle - axes[:2, 2] / 2, float(np.linalg.norm(view[0]))
    rounding = max(style.edge_radius / 2, (1.73 - style.ball_radius) / 1.6)
    corners = centre + (_CORNERS * (1 - 2 * rounding)) @ axes[:2].T
    body = _filled((corners[:, None] + _CIRCLE * rounding * edge_px).reshape(-1, 2), 0.6)
    shadow = _shifted(cv2.blur(body, (7, 7)), rng.arrays.normal(0, 7, 2))
    canvas *= (1 - rng.uniform(0, 0.7) * shadow)[..., None]

    shade, inks = np.full_like(body, rng.uniform(0.45, 1.1)), []
    for face, (across, down, normal) in zip(faces, _FACES @ axes.T, strict=True):
        if normal[2] > 0.05 * edge_px:
            corner = centre + (normal - across - down)[:2] / 2
            warp = np.column_stack([across[:2] / MARK_PX, down[:2] / MARK_PX, corner])
            inks.append(cv2.warpAffine(face, warp, body.shape) / np.float32(255))
    outline = middle + (_CORNERS[::2, None, :2] * (1 - 2 * rounding) + _CIRCLE * rounding) @ axes[:2, :2].T
    flat = _filled(outline.reshape(-1, 2), rng.uniform(0.6, 2.5))
    shade += (1 - shade) * flat

    # Real marbling is often a lighter or darker tone of the body, which is what most resembles ink.
    vein = (
        style.vein
        if rng.chance(0.6)
        else mix(style.body, rng.choice((style.pip, (0, 0, 0))), rng.uniform(0.2, 0.55))
    )
    veins = cv2.resize(grain(rng), body.shape)[..., None]
    colour = np.array(style.body, np.float32) + veins * np.subtract(vein, style.body, dtype=np.float32)
    colour += _engraved(rng, sum(inks[1:], inks[0]))[..., None] * (np.array(style.pip, np.float32) - colour)
    gleam = 4 * flat * (1 - flat) * np.clip(rng.noise(CANVAS_PX, rng.uniform(10, 30)) - 0.3, 0, 1)
    colour = colour * shade[..., None] + (gleam * rng.maybe(0.6, 0.1, 0.9))[..., None]
    canvas += body[..., None] * (colour - canvas)
    return inks[0] if inks else np.zeros_like(body)


def _engraved(rng: Rng, ink: Image) -> Image:
    """Paint that lies in a groove is shaded on one side, and may be worn."""
    groove = ink * (1 - _shifted(ink, rng.arrays.normal(0, 1.5, 2)))
    wear = np.clip(rng.noise(CANVAS_PX, rng.uniform(3, 20)), 0, 1) * rng.maybe(0.4, 0.1, 0.45)
    return np.asarray(ink * (1 - wear) - groove * rng.maybe(0.6, 0.1, 0.65))


def _photographed(rng: Rng, canvas: Image) -> Image:
    """Under uneven light, with glare, blur and noise, and with the die from 20 to 42 px wide."""
    light = 1 + rng.maybe(0.6, 0.05, 0.3) * np.tanh(rng.noise(CANVAS_PX, 50) * rng.log_uniform(1, 12))
    glare = np.clip(rng.noise(CANVAS_PX, rng.uniform(20, 50)), 0, 1.5) * rng.maybe(0.3, 0.05, 0.3)
    lit = (canvas * light[..., None] + glare[..., None]) * rng.uniform(100, 255)
    side = rng.choice((CANVAS_PX, rng.randint(34, CANVAS_PX)))
    lit = cv2.resize(cv2.GaussianBlur(lit, (0, 0), rng.log_uniform(0.4, 1.3)), (side, side))
    lit += (rng.noise(side, rng.uniform(1, 2)) * rng.log_uniform(0.5, 5))[..., None]
    return np.asarray(np.clip(lit, 0, 255), np.uint8)


def _filled(points: Array, blur_px: float) -> Image:
    """The convex hull of `points`, from 0 to 1."""
    mask = np.zeros((CANVAS_PX, CANVAS_PX), np.float32)
    cv2.fillConvexPoly(mask, cv2.convexHull((points * 16).astype(np.int32)), (1,), cv2.LINE_8, 4)
    return np.asarray(cv2.GaussianBlur(mask, (0, 0), blur_px))


def _shifted(mask: Image, step_px: Array) -> Image:
    return np.asarray(cv2.warpAffine(mask, np.column_stack([np.eye(2), step_px]), mask.shape))
