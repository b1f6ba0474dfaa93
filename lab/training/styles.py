"""What a set of dice is made of, and what is painted on its faces."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from lab.training.rng import Colour, Rng, hsv, luma, mix
from vision.reading import Image

GRAIN_PX = 48
MARK_PX = 48
MARK_LETTERS = "ACEFGHJKMNPQRUVWXY&@#?%*+" + "123456" * 4


class Style(NamedTuple):
    """Lengths are in half edges: a die is the cube from -1 to 1."""

    body: Colour
    vein: Colour  # the second colour of wood, marbling and speckles
    pip: Colour
    one: Colour
    four: Colour
    disc: Colour
    disc_radius: float  # a disc printed or sunk under the pips
    disc_shade: float  # how dark its rim is
    edge_radius: float
    ball_radius: float  # corners are cut off by this sphere
    pip_radius: float
    one_radius: float
    spread: float  # from the face's centre to a corner pip, along one axis
    six_width: float
    six_length: float
    ring: float  # the unpainted middle of a ringed pip, in pip radii
    paint: float  # how much of the drilled hole is painted
    dimple: float
    rim: float  # the face dips towards each hole, which rings it with light
    rim_width: float
    sink: float  # moulded faces are slightly hollow, which smears a lamp into streaks
    gloss: float
    pip_gloss: float
    metal: float
    clear: float
    ghost: float  # how plainly the far pips show through
    ghost_colour: Colour
    glow: float  # light scattered inside plastic hides the edges between faces


def _colours(rng: Rng) -> tuple[Colour, Colour]:
    kind = rng.random()
    if kind < 0.3:
        return rng.pale(), rng.dark() if rng.chance(0.85) else hsv(rng.random(), 0.9, 0.6)
    if kind < 0.38:
        return rng.dark(), rng.pale() if rng.chance(0.7) else hsv(rng.random(), 0.8, 0.85)
    if kind < 0.44:  # wood, bone and brass
        return hsv(rng.uniform(0.06, 0.13), rng.uniform(0.25, 0.8), rng.uniform(0.35, 0.95)), rng.dark()
    if kind < 0.72:
        hue = rng.choice((0, 0, 0.6, 0.35, 0.14, rng.random(), rng.random())) + rng.gauss(0, 0.02)
        body = hsv(hue, rng.uniform(0.35, 1), rng.uniform(0.3, 1))
        return body, rng.dark() if luma(body) > rng.uniform(0.3, 0.85) else rng.pale()
    body = pip = rng.colour() if rng.chance(0.6) else hsv(rng.random(), rng.random(), 0.35)
    while math.dist(body, pip) < 0.3:
        vivid = hsv(rng.choice((0, 0.13, rng.random())), rng.uniform(0.6, 1), rng.uniform(0.5, 1))
        pip = rng.choice((vivid, rng.paint()))
    return body, pip


def _vein(rng: Rng, body: Colour, pip: Colour) -> Colour:
    if rng.chance(0.68):
        return body
    tone = mix(body, rng.choice(((0.0, 0.0, 0.0), (1.0, 1.0, 1.0))), rng.uniform(0.1, 0.6))
    vein = rng.colour() if rng.chance(0.35) else tone
    return vein if math.dist(vein, pip) > 0.25 else mix(body, vein, 0.4)


def random_style(rng: Rng) -> Style:
    body, pip = _colours(rng)
    disc, disc_radius = body, 0.0
    radius = rng.triangular(0.09, 0.285, 0.19)
    spread = rng.uniform(max(0.36, radius * 1.65), max(min(0.64, 0.84 - radius), radius * 1.7))
    ball = rng.choice((2, 2, rng.uniform(1.3, 1.62), rng.uniform(1.33, 1.5), 1.42))
    if rng.chance(0.08):
        disc_radius = rng.uniform(0.62, 0.97)
        radius, spread = disc_radius * rng.uniform(0.14, 0.24), disc_radius * rng.uniform(0.4, 0.52)
        disc, pip = mix(body, pip, rng.uniform(0.25, 1)), body
    elif ball < 1.46 and rng.chance(0.2):  # the round flat of a round die catches the light, or is worn
        disc_radius, disc = math.sqrt(ball**2 - 1), body
        body = mix(body, rng.choice(((0.0, 0.0, 0.0), rng.paint())), rng.uniform(0.15, 0.7))
    big_one = rng.chance(0.22)
    red = hsv(rng.gauss(0, 0.015), rng.uniform(0.65, 1), rng.uniform(0.55, 0.95))
    one = red if luma(body) > 0.6 and not disc_radius and rng.chance(0.6 if big_one else 0.1) else pip
    clear = rng.maybe(0.2 if luma(body) < 0.7 else 0.03, 0.05, 0.7)
    tint = mix((0.0, 0.0, 0.0), body, rng.choice((0.4, min(1.7, 1 / (max(body) + 0.01)))))
    gloss = rng.choice((0.1, 1, 1)) * rng.uniform(0.01, 0.07)
    return Style(
        body=body,
        vein=_vein(rng, body, pip),
        pip=pip,
        one=one,
        four=one if rng.chance(0.6) else pip,
        disc=disc,
        disc_radius=disc_radius,
        disc_shade=rng.maybe(0.5, 0.1, 0.7) if disc_radius else 0.0,
        edge_radius=rng.choice((0.12, 0.3, 0.45)) * rng.uniform(0.25, 1),
        ball_radius=max(ball, math.hypot(1, spread * 1.414 + radius * 0.6)),  # the pips stay on the flat
        pip_radius=radius,
        one_radius=min(radius * rng.uniform(1.1, 2.3), 0.5) if big_one else radius,
        spread=spread,
        six_width=max(spread * rng.uniform(0.72, 1.08), radius * 1.3) if rng.chance(0.5) else spread,
        six_length=max(spread * rng.uniform(1, 1.15), radius * rng.uniform(1.95, 2.3)),
        ring=rng.maybe(0.035, 0.3, 0.65),
        paint=1 - rng.maybe(0.2, 0, 0.25),
        dimple=rng.maybe(0.8, 0.15, 1.1),
        rim=rng.maybe(0.6, 0.05, 0.6),
        rim_width=rng.log_uniform(0.3, 1.6),
        sink=rng.maybe(0.7, 0.01, 0.2),
        gloss=gloss,
        pip_gloss=gloss * rng.uniform(0.1, 1.5),
        metal=rng.maybe(0.05, 0.3, 0.9),
        clear=clear,
        ghost=rng.uniform(0.05, 0.65) if clear else 0.0,
        ghost_colour=mix(mix(body, pip, rng.uniform(0.1, 0.6)), tint, rng.choice((0, 0.5, 0.9))),
        glow=rng.uniform(0, 0.8) if luma(body) > 0.6 else rng.uniform(0, 0.4),
    )


def grain(rng: Rng) -> Image:
    """Where the vein colour shows, from 0 to 1: marbling, wood, speckles or a slow blend."""
    kind = rng.randrange(4)
    if kind == 0:
        field = np.sin(rng.noise(GRAIN_PX, rng.uniform(10, 30)) * rng.uniform(1.5, 6))
    elif kind == 1:
        field = rng.noise(GRAIN_PX, rng.uniform(12, 40), rng.uniform(1, 4))
    elif kind == 2:
        field = rng.noise(GRAIN_PX, rng.uniform(1, 2.5)) - rng.random()
    else:
        field = rng.noise(GRAIN_PX, rng.uniform(8, 40)) * rng.uniform(0.6, 3)
    return np.clip(0.5 + 0.5 * field, 0, 1).astype(np.float32)


def pip_sites(rng: Rng, style: Style, value: int) -> list[tuple[float, float]]:
    s = style.spread
    sites = [(0.0, 0.0)] * (value % 2)
    if value == 6:
        sites = [(x * style.six_width, y * style.six_length) for x in (-1, 1) for y in (-1, 0, 1)]
    elif value > 3:
        sites += [(s, s), (-s, -s), (s, -s), (-s, s)]
    elif value == 2 and rng.chance(0.12):  # Asian dice set the two square to the edges
        sites += [(0.0, s), (0.0, -s)]
    elif value > 1:
        s *= 1 - rng.maybe(0.3, 0, 0.25) * (value == 2)
        sites += [(s, s), (-s, -s)]
    turned = [(-y, x) for x, y in sites] if rng.chance(0.5) else sites
    return [(x + rng.gauss(0, 0.01), y + rng.gauss(0, 0.01)) for x, y in turned]


def _fitted(rng: Rng, drawing: Image) -> Image:
    """The drawing, reduced to fill most of a face."""
    left, top, width, height = cv2.boundingRect(drawing)
    zoom = rng.uniform(22, 39) / max(width, height, 1)
    shift = MARK_PX // 2 - zoom * np.array([left + width / 2, top + height / 2])
    smooth = cv2.GaussianBlur(drawing, (0, 0), 0.35 / zoom)
    return cv2.warpAffine(smooth, np.column_stack([np.eye(2) * zoom, shift]), (MARK_PX, MARK_PX))


def _emblem(rng: Rng) -> Image:
    """A maker's or an army's logo, from clip art: in thin lines, or solid with its details cut out."""
    art = cv2.copyMakeBorder(rng.cut_out(), 4, 4, 4, 4, cv2.BORDER_CONSTANT)
    shape = art[..., 3]
    details = cv2.max(
        cv2.Canny(cv2.GaussianBlur(art[..., :3], (0, 0), 1.5), 40, 90), cv2.Canny(shape, 40, 90)
    )
    lines = cv2.dilate(details, np.ones((rng.randint(3, 7),) * 2, np.uint8))
    emblem = lines if rng.chance(0.5) else cv2.subtract(shape, lines)
    if rng.chance(0.5):  # most emblems are symmetric
        half = emblem[:, : emblem.shape[1] // 2]
        emblem = np.hstack([half, half[:, ::-1]])
    return _fitted(rng, emblem)


def mark(rng: Rng) -> Image:
    """A face that shows something other than pips, as paint coverage from 0 to 255."""
    face: Image = np.zeros((MARK_PX, MARK_PX), np.uint8)
    middle, kind = MARK_PX // 2, rng.random()
    if rng.chance(0.4):
        face = _emblem(rng)
    elif kind < 0.72:
        text = "".join(rng.choices(MARK_LETTERS, k=rng.choice((1, 1, 1, 1, 2))))
        glyph = rng.lettering(text, 40) if kind < 0.45 else rng.symbols(1, 40)
        face = cv2.dilate(_fitted(rng, glyph), np.ones((rng.randint(1, 3),) * 2, np.uint8))
    elif kind < 0.82:
        points = rng.randint(3, 7) * 2
        turn = np.arange(points) * math.tau / points + rng.angle()
        reach = rng.uniform(14, 20) * np.where(np.arange(points) % 2, rng.uniform(0.3, 0.55), 1)
        star = np.stack([np.cos(turn), np.sin(turn)], 1) * reach[:, None] + middle
        cv2.fillPoly(face, [star.astype(np.int32)], (255,), cv2.LINE_AA)
    else:
        blots = rng.noise(MARK_PX, rng.uniform(5, 11))
        blots = np.maximum(blots, blots[:, ::-1]) - 0.5 if rng.chance(0.6) else blots
        away = np.hypot(*np.mgrid[-middle:middle, -middle:middle])
        face = (np.clip(blots * 4 + 2 - np.maximum(away - 14, 0) * 2, 0, 1) * 255).astype(np.uint8)
        cv2.line(face, (middle, 12), (rng.randint(12, 36), 36), (255,), 3, cv2.LINE_AA)
    if rng.chance(0.12):
        cv2.circle(face, (middle, middle), 20, (255,), 2, cv2.LINE_AA)
    return face
