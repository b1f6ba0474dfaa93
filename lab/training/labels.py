"""The truth about each die in a finished scene."""

import numpy as np

from lab.training.floors import SIDE
from lab.training.layout import TOP, Body
from lab.training.view import View
from vision.reader.faces import Kind
from vision.reading import Array, Image

# The columns of a label. Every scene has MOST_DICE rows, and a row whose size is 0 is no die.
CENTRE, SIZE, KIND = slice(0, 2), 2, 3
VALUE = 4  # 0 where there are no pips
LEGIBLE = 5  # 0 where glare or blur left nothing that a person could read
STACKED = 6  # it lies on another die
SLANT = slice(7, 9)  # the face's normal, as the camera sees it
PIPS, COLUMNS, MOST_DICE = slice(9, 21), 21, 24
NORMALS = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)], float)
GRID = np.array([(u, v) for u in (-1, 0, 1) for v in (-1, 0, 1)], float)
AROUND = np.array([(np.cos(a), np.sin(a)) for a in np.arange(8) * np.pi / 4])
LEAST_CONTRAST = 15  # between a pip and its surround, in 8-bit levels


def _on_face(body: Body, face: int, sites: Array) -> Array:
    local = np.zeros((*sites.shape[:-1], 3)) + NORMALS[face]
    local[..., (face // 2 + 1) % 3], local[..., (face // 2 + 2) % 3] = sites[..., 0], sites[..., 1]
    return body.points(local)


def pips_seen(body: Body, face: int, view: View) -> Array:
    """(6, 2) pixels. Those beyond the face's value are at its middle."""
    return view.project(_on_face(body, face, body.faces.sites[face]))


def _at(picture: Image, points: Array) -> Array:
    x, y = np.moveaxis(np.clip(points.round().astype(int), 0, SIDE - 1), -1, 0)
    return np.asarray(picture[y, x])


def _legible(body: Body, face: int, view: View, picture: Image, hidden: bool) -> bool:
    count = body.faces.counts[face]
    if not count:
        colours = _at(picture, view.project(_on_face(body, face, np.concatenate([GRID * 0.25, GRID * 0.5]))))
        return bool(np.ptp(colours, axis=0).max() >= 3 * LEAST_CONTRAST)
    radius = body.style.one_radius if count == 1 else body.style.pip_radius
    sites = body.faces.sites[face, :count, None]
    inner, outer = (
        np.median(_at(picture, view.project(_on_face(body, face, sites + AROUND * radius * reach))), axis=1)
        for reach in (0.75 if body.style.ring else 0.4, 1.55)
    )
    contrast = np.abs(inner - outer).max(axis=1)
    if hidden:
        return bool(contrast.max() >= 2 * LEAST_CONTRAST)
    return bool(np.median(contrast) >= LEAST_CONTRAST and contrast.min() >= LEAST_CONTRAST / 2)


def label(body: Body, view: View, picture: Image, shown: Image) -> Array | None:
    """Describe the face that a player would read. `shown` marks the pixels where this die is in sight."""
    sight = view.eye - body.centre
    sight /= np.linalg.norm(sight)
    facing = NORMALS @ body.to_world.T @ sight
    flat = body.to_world[2, 2] > 0.99
    face = TOP if facing[TOP] > (0.25 if flat else 0.75 * facing.max()) else int(facing.argmax())
    rival = np.delete(facing, face).max() / facing[face]

    grid = view.project(_on_face(body, face, GRID * body.style.spread))
    visible = int((_at(shown, grid) & (np.abs(grid - (SIDE - 1) / 2).max(axis=1) < SIDE / 2)).sum())
    if visible < 4:
        return None
    count = int(body.faces.counts[face])
    kind = Kind.PIPS if count else Kind.MARKED
    if visible < 9:
        kind = Kind.HIDDEN
    elif rival > 0.9 and not flat:
        kind = Kind.COCKED

    middle = _on_face(body, face, np.zeros(2))
    across = np.cross(sight, (0, 1, 0))
    across /= np.linalg.norm(across)
    steps = view.project(middle + 0.01 * np.array([across, np.cross(sight, across)])) - view.project(middle)
    pixels_per_unit = np.sqrt(abs(np.linalg.det(steps))) / 0.01
    lifted = view.project(middle + 0.01 * body.to_world @ NORMALS[face]) - view.project(middle)

    row = np.zeros(COLUMNS, np.float32)
    row[CENTRE], row[SIZE] = view.project(middle), 2 * body.half * pixels_per_unit
    row[KIND], row[VALUE], row[STACKED] = kind, count, body.stacked
    row[SLANT], row[PIPS] = lifted / 0.01 / pixels_per_unit, pips_seen(body, face, view).ravel()
    row[LEGIBLE] = _legible(body, face, view, picture, kind == Kind.HIDDEN)
    return row
