"""What the dice lie on: felt, wood, paper, print, patterns and photographs, with walls and edges."""

from collections.abc import Callable

import cv2
import numpy as np

from lab.training.rng import Colour, Rng, hsv, ink, mix
from vision.reading import Image

SIDE = 256
Y, X = np.mgrid[:SIDE, :SIDE].astype(np.float32)


def _felt(rng: Rng) -> Image:
    fibres = rng.noise(SIDE, rng.log_uniform(1, 6)) * rng.uniform(0.03, 0.45)
    return 0.4 + fibres + rng.noise(SIDE, rng.log_uniform(8, 60)) * rng.uniform(0, 0.2)


def _wood(rng: Rng) -> Image:
    rings = np.sin(Y / rng.log_uniform(1, 9) + rng.noise(SIDE, 120, 40) * rng.uniform(1, 5))
    pores = rng.noise(SIDE, rng.log_uniform(8, 120), rng.log_uniform(1, 5))
    return np.asarray(0.4 + rings * rng.uniform(0, 0.3) + pores * rng.uniform(0.05, 0.4))


def _weave(rng: Rng) -> Image:
    pitch = rng.log_uniform(0.25, 2)
    threads = np.sin(X * pitch + rng.noise(SIDE, 20) * rng.random())
    threads *= np.sin(Y * pitch * rng.uniform(0.5, 1)) if rng.chance(0.7) else 1
    return np.asarray(0.5 + threads * rng.uniform(0.1, 0.7) + rng.noise(SIDE, 2) * rng.uniform(0, 0.25))


def _stone(rng: Rng) -> Image:
    layers = [rng.noise(SIDE, grain) * rng.uniform(0, 0.4) for grain in (2, 6, 16, 40)]
    return np.asarray(0.5 + np.add.reduce(layers) * rng.log_uniform(0.4, 5))


def _dots(rng: Rng) -> Image:
    pitch = rng.log_uniform(5, 60)
    row_shift = Y // pitch % 2 * pitch * rng.choice((0, 0.5))
    away = np.hypot((X + row_shift) % pitch - pitch / 2, Y % pitch - pitch / 2)
    return np.asarray(pitch * rng.uniform(0.08, 0.42) - away)


def _lines(rng: Rng) -> Image:
    pitch = rng.log_uniform(6, 90)
    width = rng.log_uniform(1, pitch / 2)
    rows, columns = Y % pitch < width, X % pitch < width
    plaid = rows * 0.5 + columns * 0.5
    lines: Image = rng.choice((rows, rows | columns, plaid, (X // pitch + Y // pitch) % 2))
    return lines * rng.uniform(0.25, 1)


def _specks(rng: Rng) -> Image:
    return (rng.noise(SIDE, rng.log_uniform(2, 16)) - rng.uniform(0.3, 2)) * 4


def _print(rng: Rng) -> Image:
    height = rng.log_uniform(6, 90)
    block = rng.lettering("\n".join(rng.words(14) for _ in range(4)), height)
    block = rng.symbols(14, height) if rng.chance(0.15) else block
    return cv2.copyMakeBorder(block, 0, SIDE, 0, SIDE, cv2.BORDER_WRAP)[:SIDE, :SIDE] / 255


def _cells(rng: Rng) -> Image:
    """Leather, pebbles, tiles and the fields of a game board."""
    seeds = rng.arrays.random((SIDE, SIDE)) > rng.log_uniform(6, 70) ** -2
    away = cv2.distanceTransform(seeds.astype(np.uint8), cv2.DIST_L2, 3)
    return np.asarray((away / (away.mean() * 2)) ** rng.log_uniform(0.5, 4))


def _plain(rng: Rng) -> Image:
    return 0.2 + rng.noise(SIDE, 90) * rng.uniform(0, 0.12) + rng.noise(SIDE, 1.5) * rng.uniform(0, 0.04)


PATTERNS: dict[Callable[[Rng], Image], int] = {
    _plain: 9, _felt: 5, _wood: 5, _weave: 2, _stone: 2, _dots: 2, _lines: 2, _specks: 2, _print: 3,
    _cells: 1,
}  # fmt: skip


def _spin(rng: Rng, picture: Image, zoom: float) -> Image:
    height, width = picture.shape[:2]
    centre = rng.uniform(0.15, 0.85) * width, rng.uniform(0.15, 0.85) * height
    matrix = cv2.getRotationMatrix2D(centre, rng.choice((0, 90, rng.uniform(0, 360))) + rng.gauss(0, 4), zoom)
    matrix[:, 2] += SIDE / 2 - np.array(centre)
    return cv2.warpAffine(picture, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)


def surface(rng: Rng, base: Colour | None = None, photo_share: float = 0.12) -> Image:
    """One material, in 8-bit BGR."""
    if base is None and rng.chance(photo_share):
        photo = _spin(
            rng, cv2.pyrDown(rng.photo()) if rng.chance(0.3) else rng.photo(), rng.log_uniform(0.6, 4)
        )
        return np.ascontiguousarray(photo[..., rng.sample(range(3), 3)])
    pattern = rng.choices(list(PATTERNS), list(PATTERNS.values()))[0]
    timber = hsv(rng.uniform(0.04, 0.12), rng.uniform(0.15, 0.8), rng.uniform(0.3, 0.95))
    base = base or (timber if pattern is _wood else rng.paint())
    bold = rng.chance(0.75 if pattern in (_dots, _lines, _specks, _print) else 0.2)
    other = rng.paint() if bold else mix(base, (0, 0, 0), rng.uniform(0.2, 0.7))
    share = _spin(rng, (np.clip(pattern(rng), 0, 1) * 255).astype(np.uint8), 1)
    ramp = np.linspace(ink(base), ink(other), 256).astype(np.uint8)
    return cv2.applyColorMap(share, ramp[:, None])


def floor(rng: Rng, base: Colour | None, photo_share: float) -> Image:
    """A surface, often with the straight or round wall of a tray and the table beyond it."""
    picture = surface(rng, base, photo_share)
    for _ in range(rng.choice((0, 0, 0, 1, 1, 2))):
        if rng.chance(0.55):
            turn = rng.angle()
            beyond = (X - SIDE / 2) * np.cos(turn) + (Y - SIDE / 2) * np.sin(turn) - rng.uniform(0, 110)
        else:
            beyond = np.hypot(X - rng.uniform(60, 196), Y - rng.uniform(60, 196)) - rng.log_uniform(35, 200)
        steps = np.cumsum([rng.log_uniform(1.5, 25) for _ in range(6)]) - 25
        shade = np.interp(np.arange(-128, 128), steps, [1] + [rng.uniform(0.25, 1.4) for _ in range(4)] + [1])
        if rng.chance(0.6):
            picture = cv2.copyTo(surface(rng), (beyond > steps[3]).astype(np.uint8), picture)
        gain = shade.astype(np.float32)[np.clip(beyond + 128, 0, 255).astype(np.uint8)]
        picture = cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
    return picture
