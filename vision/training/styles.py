"""What a set of dice is made of, and what is painted on its faces."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Image
from vision.training.chance import Chance, Colour, hsv, luma, mix

GRAIN_PX = 48
MARK_PX = 48
# Numerals, hearts and paws are left out, so that they can measure how unseen faces are handled.
MARK_LETTERS = "ACEFGHJKMNPQRUVWXY&@#?%*+"


class Style(NamedTuple):
    """Lengths are in half edges: a die is the cube from -1 to 1."""

    body: Colour
    vein: Colour  # the second colour of wood, marbling and speckles
    pip: Colour
    one: Colour
    four: Colour
    disc: Colour
    disc_radius: float  # a disc printed under the pips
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
    glow: float  # light scattered inside plastic hides the edges between faces


def _colours(chance: Chance) -> tuple[Colour, Colour]:
    kind = chance.random()
    if kind < 0.3:
        return chance.pale(), chance.dark() if chance.odds(0.85) else hsv(chance.random(), 0.9, 0.6)
    if kind < 0.38:
        return chance.dark(), chance.pale() if chance.odds(0.7) else hsv(chance.random(), 0.8, 0.85)
    if kind < 0.44:  # wood, bone and brass
        return hsv(
            chance.uniform(0.06, 0.13), chance.uniform(0.25, 0.8), chance.uniform(0.35, 0.95)
        ), chance.dark()
    if kind < 0.72:
        hue = chance.choice((0, 0, 0.6, 0.35, 0.14, chance.random(), chance.random())) + chance.gauss(0, 0.02)
        body = hsv(hue, chance.uniform(0.35, 1), chance.uniform(0.3, 1))
        return body, chance.dark() if luma(body) > chance.uniform(0.3, 0.85) else chance.pale()
    body = pip = chance.colour() if chance.odds(0.6) else hsv(chance.random(), chance.random(), 0.35)
    while math.dist(body, pip) < 0.3:
        vivid = hsv(chance.choice((0, 0.13, chance.random())), chance.uniform(0.6, 1), chance.uniform(0.5, 1))
        pip = chance.choice((vivid, chance.paint()))
    return body, pip


def _vein(chance: Chance, body: Colour, pip: Colour) -> Colour:
    if chance.odds(0.68):
        return body
    tone = mix(body, chance.choice(((0.0, 0.0, 0.0), (1.0, 1.0, 1.0))), chance.uniform(0.1, 0.6))
    vein = chance.colour() if chance.odds(0.35) else tone
    return vein if math.dist(vein, pip) > 0.25 else mix(body, vein, 0.4)


def random_style(chance: Chance) -> Style:
    body, pip = _colours(chance)
    disc, disc_radius = body, 0.0
    radius = chance.triangular(0.115, 0.28, 0.19)
    spread = chance.uniform(max(0.36, radius * 1.65), max(min(0.64, 0.84 - radius), radius * 1.7))
    if chance.odds(0.07):
        disc_radius = chance.uniform(0.72, 0.97)
        radius, spread = disc_radius * chance.uniform(0.16, 0.23), disc_radius * chance.uniform(0.42, 0.52)
        if chance.odds(0.6):
            disc, pip = mix(body, pip, chance.scale(0.15, 1)), body
        else:
            disc = mix(body, chance.paint(), chance.uniform(0.15, 0.45))
    big_one = chance.odds(0.22)
    red = hsv(chance.gauss(0, 0.015), chance.uniform(0.65, 1), chance.uniform(0.55, 0.95))
    one = red if luma(body) > 0.6 and not disc_radius and chance.odds(0.6 if big_one else 0.1) else pip
    clear = chance.maybe(0.2 if luma(body) < 0.7 else 0.03, 0.05, 0.7)
    gloss = chance.choice((0.1, 1, 1)) * chance.uniform(0.01, 0.07)
    ball = chance.choice((2, 2, chance.uniform(1.3, 1.62), chance.uniform(1.33, 1.5), 1.42))
    return Style(
        body=body,
        vein=_vein(chance, body, pip),
        pip=pip,
        one=one,
        four=one if chance.odds(0.6) else pip,
        disc=disc,
        disc_radius=disc_radius,
        edge_radius=chance.choice((0.12, 0.3, 0.45)) * chance.uniform(0.25, 1),
        ball_radius=max(ball, math.hypot(1, spread * 1.414 + radius * 0.6)),  # the pips stay on the flat
        pip_radius=radius,
        one_radius=min(radius * chance.uniform(1.1, 2.3), 0.5) if big_one else radius,
        spread=spread,
        six_width=max(spread * chance.uniform(0.72, 1.08), radius * 1.3) if chance.odds(0.5) else spread,
        six_length=max(spread * chance.uniform(1, 1.15), radius * chance.uniform(1.95, 2.3)),
        ring=chance.maybe(0.035, 0.3, 0.65),
        paint=1 - chance.maybe(0.2, 0, 0.25),
        dimple=chance.maybe(0.8, 0.15, 1.1),
        rim=chance.maybe(0.6, 0.05, 0.6),
        rim_width=chance.scale(0.3, 1.6),
        sink=chance.maybe(0.7, 0.01, 0.2),
        gloss=gloss,
        pip_gloss=gloss * chance.uniform(0.1, 1.5),
        metal=chance.maybe(0.05, 0.3, 0.9),
        clear=clear,
        ghost=chance.uniform(0.05, 0.55) if clear else 0.0,
        glow=chance.uniform(0, 0.8) if luma(body) > 0.6 else chance.uniform(0, 0.4),
    )


def grain(chance: Chance) -> Image:
    """Where the vein colour shows, from 0 to 1: marbling, wood, speckles or a slow blend."""
    kind = chance.randrange(4)
    if kind == 0:
        field = np.sin(chance.noise(GRAIN_PX, chance.uniform(10, 30)) * chance.uniform(1.5, 6))
    elif kind == 1:
        field = chance.noise(GRAIN_PX, chance.uniform(12, 40), chance.uniform(1, 4))
    elif kind == 2:
        field = chance.noise(GRAIN_PX, chance.uniform(1, 2.5)) - chance.random()
    else:
        field = chance.noise(GRAIN_PX, chance.uniform(8, 40)) * chance.uniform(0.6, 3)
    return np.clip(0.5 + 0.5 * field, 0, 1).astype(np.float32)


def pip_sites(chance: Chance, style: Style, value: int) -> list[tuple[float, float]]:
    s = style.spread
    sites = [(0.0, 0.0)] * (value % 2)
    if value == 6:
        sites = [(x * style.six_width, y * style.six_length) for x in (-1, 1) for y in (-1, 0, 1)]
    elif value > 3:
        sites += [(s, s), (-s, -s), (s, -s), (-s, s)]
    elif value == 2 and chance.odds(0.12):  # Asian dice set the two square to the edges
        sites += [(0.0, s), (0.0, -s)]
    elif value > 1:
        s *= 1 - chance.maybe(0.3, 0, 0.25) * (value == 2)
        sites += [(s, s), (-s, -s)]
    turned = [(-y, x) for x, y in sites] if chance.odds(0.5) else sites
    return [(x + chance.gauss(0, 0.01), y + chance.gauss(0, 0.01)) for x, y in turned]


def mark(chance: Chance) -> Image:
    """A face that shows something other than pips, as paint coverage from 0 to 255."""
    face = np.zeros((MARK_PX, MARK_PX), np.uint8)
    middle, kind = MARK_PX // 2, chance.random()
    if kind < 0.5:
        text = "".join(chance.choices(MARK_LETTERS, k=chance.choice((1, 1, 1, 2))))
        font, weight = chance.choice((0, 2, 3, 4, 6)), chance.randint(2, 5)
        zoom = chance.uniform(0.9, 1.5) / len(text) ** 0.6
        (width, height), _ = cv2.getTextSize(text, font, zoom, weight)
        corner = middle - width // 2, middle + height // 2
        cv2.putText(face, text, corner, font, zoom, (255,), weight, cv2.LINE_AA)
    elif kind < 0.68:
        points = chance.randint(3, 7) * 2
        turn = np.arange(points) * math.tau / points + chance.angle()
        reach = chance.uniform(14, 20) * np.where(np.arange(points) % 2, chance.uniform(0.3, 0.55), 1)
        star = np.stack([np.cos(turn), np.sin(turn)], 1) * reach[:, None] + middle
        cv2.fillPoly(face, [star.astype(np.int32)], (255,), cv2.LINE_AA)
    else:
        blots = chance.noise(MARK_PX, chance.uniform(5, 11))
        blots = np.maximum(blots, blots[:, ::-1]) - 0.5 if chance.odds(0.6) else blots
        away = np.hypot(*np.mgrid[-middle:middle, -middle:middle])
        face = (np.clip(blots * 4 + 2 - np.maximum(away - 14, 0) * 2, 0, 1) * 255).astype(np.uint8)
        cv2.line(face, (middle, 12), (chance.randint(12, 36), 36), (255,), 3, cv2.LINE_AA)
    if chance.odds(0.12):
        cv2.circle(face, (middle, middle), 20, (255,), 2, cv2.LINE_AA)
    return face
