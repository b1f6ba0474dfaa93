"""How a set of dice looks, and the pictures of its six faces."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from vision.simulator.rig import Array, Colour, random_colour
from vision.simulator.sprite import blur

Marks = Literal["pips", "hearts", "paws", "numerals"]
DRAWN_PX = 192
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
PIP_PLACES = {
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


@dataclass(frozen=True)
class DiceStyle:
    """Lengths are shares of the die's edge."""

    body: Colour = (232, 242, 248)
    ink: Colour = (30, 26, 26)
    marks: Marks = "pips"
    logo_face: int | None = None  # This face shows a logo in place of its marks.
    line_art: int = 0  # This seeds a logo of thin lines. With 0 the logo is a star in a ring.
    marbling: int = 0  # This seeds the veins of the body. With 0 the body is plain.
    red_one: bool = False  # Asian dice have a big red one.
    pip_radius: float = 0.092
    pip_spread: float = 0.245
    rounding: float = 0.13
    gloss: float = 0.3


STYLES = {
    "ivory": DiceStyle(),
    "red": DiceStyle(body=(44, 38, 205), ink=(245, 245, 250), rounding=0.09),
    "blue": DiceStyle(body=(176, 88, 28), ink=(245, 245, 245)),
    "black": DiceStyle(body=(36, 33, 32), ink=(235, 238, 240), rounding=0.16),
    "asian": DiceStyle(red_one=True, ink=(110, 48, 20), rounding=0.17),
}
# Dice that have to be taught.
ODD_STYLES = {
    "numerals": DiceStyle(marks="numerals", body=(150, 60, 40), ink=(240, 245, 250)),
    "hearts": DiceStyle(marks="hearts", body=(236, 228, 250), ink=(60, 30, 205)),
    "paws": DiceStyle(marks="paws", body=(150, 205, 238), ink=(24, 40, 70)),
    "logo": DiceStyle(logo_face=1, body=(40, 36, 34), ink=(90, 205, 240)),
}


def random_style(seed: int) -> DiceStyle:
    """Ordinary dice with pips, in any colour that a person could read."""
    rng = np.random.default_rng([seed, 2])
    kind = rng.random()
    if kind < 0.4:
        style = DiceStyle(body=random_colour(rng, (0, 0.12), (0.88, 1)), red_one=kind < 0.08)
    else:
        body = random_colour(rng, (0.4, 0.95), (0.15, 0.95))
        light = np.dot(body, (0.11, 0.59, 0.3)) > 135
        style = DiceStyle(body=body, ink=random_colour(rng, (0, 0.15), (0.05, 0.15) if light else (0.92, 1)))
    return replace(
        style,
        pip_radius=rng.uniform(0.072, 0.102),
        pip_spread=rng.uniform(0.23, 0.26),
        rounding=rng.uniform(0.05, 0.18),
        gloss=rng.uniform(0.05, 0.45),
    )


@lru_cache(maxsize=16)
def face_strip(style: DiceStyle, face_px: int) -> Array:
    """The faces 1 to 6 side by side: float32 (face_px, 6 * face_px, 3)."""
    strip = np.hstack([_face(style, value) for value in range(1, 7)])
    return np.asarray(cv2.resize(strip, (6 * face_px, face_px), interpolation=cv2.INTER_AREA))


def _face(style: DiceStyle, value: int) -> Array:
    mask = np.zeros((DRAWN_PX, DRAWN_PX), np.uint8)
    ink = style.ink
    if value == style.logo_face and style.line_art:
        _draw_line_art(mask, style.line_art)
    elif value == style.logo_face:
        _draw_star(mask)
    elif value == 1 and style.red_one:
        _draw_disc(mask, np.zeros(2), 0.17)
        ink = (40, 36, 200)
    elif style.marks == "numerals":
        _draw_numeral(mask, value)
    else:
        draw = {"pips": _draw_disc, "hearts": _draw_heart, "paws": _draw_paw}[style.marks]
        for place in PIP_PLACES[value]:
            draw(mask, np.array(place) * style.pip_spread, style.pip_radius)
    inked = mask.astype(np.float32)[..., None] / 255
    # The marks are sunk into the face, so one side of each catches the light.
    relief = np.gradient(blur(inked, 3.0), axis=0)[..., None] * -170
    face = _body(style, value) * (1 - inked) + (np.array(ink) + relief) * inked
    return np.asarray(np.clip(face, 0, 255), np.float32)


def _body(style: DiceStyle, value: int) -> Array:
    if not style.marbling:
        return np.array(style.body)
    coarse = np.random.default_rng([style.marbling, value]).normal(size=(4, 4))
    veins = np.sin(2.5 * cv2.resize(coarse, (DRAWN_PX, DRAWN_PX), interpolation=cv2.INTER_CUBIC))[..., None]
    return np.asarray(style.body + (0.1 + 0.2 * veins) * np.subtract(style.ink, style.body))


def _fill(mask: Array, outline: Array, shade: int = 255) -> None:
    cv2.fillPoly(mask, [((outline + 0.5) * DRAWN_PX * 16).astype(np.int32)], (shade,), cv2.LINE_AA, 4)


def _draw_disc(mask: Array, middle: Array, radius: float, shade: int = 255) -> None:
    turn = np.linspace(0, 2 * np.pi, 40)
    _fill(mask, middle + radius * np.stack([np.cos(turn), np.sin(turn)], axis=1), shade)


def _draw_heart(mask: Array, middle: Array, radius: float) -> None:
    turn = np.linspace(0, 2 * np.pi, 60)
    up = 13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn) + 2
    _fill(mask, middle + radius / 12 * np.stack([16 * np.sin(turn) ** 3, -up], axis=1))


def _draw_paw(mask: Array, middle: Array, radius: float) -> None:
    _draw_disc(mask, middle + np.array([0, 0.5 * radius]), 0.72 * radius)
    for toe in ((-1.1, -0.3), (-0.42, -0.9), (0.42, -0.9), (1.1, -0.3)):
        _draw_disc(mask, middle + radius * np.array(toe), 0.36 * radius)


def _draw_star(mask: Array) -> None:
    _draw_disc(mask, np.zeros(2), 0.36)
    _draw_disc(mask, np.zeros(2), 0.31, shade=0)
    turn = np.arange(10) * np.pi / 5
    _fill(mask, np.stack([np.sin(turn), -np.cos(turn)], axis=1) * np.tile([0.28, 0.11], 5)[:, None])


def _draw_line_art(mask: Array, seed: int) -> None:
    """A symmetric emblem of a few thin strokes."""
    rng = np.random.default_rng([seed, 3])
    width_px = int(rng.integers(5, 10))
    for _ in range(rng.integers(2, 5)):
        stroke = rng.uniform((0, -0.34), (0.34, 0.34), (3, 2))
        both = [((stroke * (side, 1) + 0.5) * DRAWN_PX).astype(np.int32) for side in (1, -1)]
        cv2.polylines(mask, both, bool(rng.integers(2)), (255,), width_px, cv2.LINE_AA)


def _draw_numeral(mask: Array, value: int) -> None:
    font, scale, stroke = cv2.FONT_HERSHEY_SIMPLEX, 4.8, 15
    (width, height), _ = cv2.getTextSize(str(value), font, scale, 1)
    corner = ((DRAWN_PX - width) // 2, (DRAWN_PX + height) // 2 - 4)
    cv2.putText(mask, str(value), corner, font, scale, (255,), stroke, cv2.LINE_AA)
