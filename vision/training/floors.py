"""What the dice lie on: felt, wood, paper, print, patterns and photographs, with walls and edges."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.reading import Image
from vision.training import materials
from vision.training.chance import Chance, Colour, hsv, ink, mix

SIDE = 256
Y, X = np.mgrid[:SIDE, :SIDE].astype(np.float32)


def _felt(chance: Chance) -> Image:
    fibres = chance.noise(SIDE, chance.scale(1, 6)) * chance.uniform(0.03, 0.45)
    return 0.4 + fibres + chance.noise(SIDE, chance.scale(8, 60)) * chance.uniform(0, 0.2)


def _wood(chance: Chance) -> Image:
    rings = np.sin(Y / chance.scale(1, 9) + chance.noise(SIDE, 120, 40) * chance.uniform(1, 5))
    pores = chance.noise(SIDE, chance.scale(8, 120), chance.scale(1, 5))
    return np.asarray(0.4 + rings * chance.uniform(0, 0.3) + pores * chance.uniform(0.05, 0.4))


def _weave(chance: Chance) -> Image:
    pitch = chance.scale(0.25, 2)
    threads = np.sin(X * pitch + chance.noise(SIDE, 20) * chance.random())
    threads *= np.sin(Y * pitch * chance.uniform(0.5, 1)) if chance.odds(0.7) else 1
    return np.asarray(
        0.5 + threads * chance.uniform(0.1, 0.7) + chance.noise(SIDE, 2) * chance.uniform(0, 0.25)
    )


def _stone(chance: Chance) -> Image:
    layers = [chance.noise(SIDE, grain) * chance.uniform(0, 0.4) for grain in (2, 6, 16, 40)]
    return np.asarray(0.5 + np.add.reduce(layers) * chance.scale(0.4, 5))


def _dots(chance: Chance) -> Image:
    pitch = chance.scale(5, 60)
    row_shift = Y // pitch % 2 * pitch * chance.choice((0, 0.5))
    away = np.hypot((X + row_shift) % pitch - pitch / 2, Y % pitch - pitch / 2)
    return np.asarray(pitch * chance.uniform(0.08, 0.42) - away)


def _lines(chance: Chance) -> Image:
    pitch = chance.scale(6, 90)
    width = chance.scale(1, pitch / 2)
    rows, columns = Y % pitch < width, X % pitch < width
    plaid = rows * 0.5 + columns * 0.5
    lines: Image = chance.choice((rows, rows | columns, plaid, (X // pitch + Y // pitch) % 2))
    return lines * chance.uniform(0.25, 1)


def _specks(chance: Chance) -> Image:
    return (chance.noise(SIDE, chance.scale(2, 16)) - chance.uniform(0.3, 2)) * 4


def _print(chance: Chance) -> Image:
    height = chance.scale(6, 70)
    block = materials.lettering(chance, "\n".join(chance.words(14) for _ in range(4)), height)
    return cv2.copyMakeBorder(block, 0, SIDE, 0, SIDE, cv2.BORDER_WRAP)[:SIDE, :SIDE] / 255


def _plain(chance: Chance) -> Image:
    return (
        0.2
        + chance.noise(SIDE, 90) * chance.uniform(0, 0.12)
        + chance.noise(SIDE, 1.5) * chance.uniform(0, 0.04)
    )


PATTERNS: dict[Callable[[Chance], Image], int] = {
    _plain: 9, _felt: 5, _wood: 5, _weave: 2, _stone: 2, _dots: 2, _lines: 2, _specks: 2, _print: 2,
}  # fmt: skip


def _spin(chance: Chance, picture: Image, zoom: float) -> Image:
    height, width = picture.shape[:2]
    centre = chance.uniform(0.15, 0.85) * width, chance.uniform(0.15, 0.85) * height
    matrix = cv2.getRotationMatrix2D(
        centre, chance.choice((0, 90, chance.uniform(0, 360))) + chance.gauss(0, 4), zoom
    )
    matrix[:, 2] += SIDE / 2 - np.array(centre)
    return cv2.warpAffine(picture, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)


def surface(chance: Chance, base: Colour | None = None, photo_share: float = 0.12) -> Image:
    """One material, in 8-bit BGR."""
    if base is None and chance.odds(photo_share):
        photo = _spin(chance, chance.choice(materials.photos()), chance.scale(0.6, 4))
        return np.ascontiguousarray(photo[..., chance.sample(range(3), 3)])
    pattern = chance.choices(list(PATTERNS), list(PATTERNS.values()))[0]
    timber = hsv(chance.uniform(0.04, 0.12), chance.uniform(0.15, 0.8), chance.uniform(0.3, 0.95))
    base = base or (timber if pattern is _wood else chance.paint())
    bold = chance.odds(0.75 if pattern in (_dots, _lines, _specks, _print) else 0.2)
    other = chance.paint() if bold else mix(base, (0, 0, 0), chance.uniform(0.2, 0.7))
    share = _spin(chance, (np.clip(pattern(chance), 0, 1) * 255).astype(np.uint8), 1)
    ramp = np.linspace(ink(base), ink(other), 256).astype(np.uint8)
    return cv2.applyColorMap(share, ramp[:, None])


def floor(chance: Chance, base: Colour | None, photo_share: float) -> Image:
    """A surface, often with the straight or round wall of a tray and the table beyond it."""
    picture = surface(chance, base, photo_share)
    for _ in range(chance.choice((0, 0, 0, 1, 1, 2))):
        if chance.odds(0.55):
            turn = chance.angle()
            beyond = (X - SIDE / 2) * np.cos(turn) + (Y - SIDE / 2) * np.sin(turn) - chance.uniform(0, 110)
        else:
            beyond = np.hypot(X - chance.uniform(60, 196), Y - chance.uniform(60, 196)) - chance.scale(
                35, 200
            )
        steps = np.cumsum([chance.scale(1.5, 25) for _ in range(6)]) - 25
        shade = np.interp(
            np.arange(-128, 128), steps, [1] + [chance.uniform(0.25, 1.4) for _ in range(4)] + [1]
        )
        if chance.odds(0.6):
            picture = cv2.copyTo(surface(chance), (beyond > steps[3]).astype(np.uint8), picture)
        gain = shade.astype(np.float32)[np.clip(beyond + 128, 0, 255).astype(np.uint8)]
        picture = cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
    return picture
