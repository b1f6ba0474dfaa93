"""What light, lens, sensor and compression do to a clean scene."""

import cv2
import numpy as np

from lab.training.floors import SIDE, X, Y
from lab.training.rng import Rng
from vision.reading import Image


def _uneven_light(rng: Rng) -> Image:
    gain = np.exp(rng.noise(SIDE, 200) * rng.uniform(0, 0.4))
    if rng.hardship(0.18):  # the shadow of a hand or of the camera
        edge = rng.noise(SIDE, rng.uniform(70, 200)) * rng.log_uniform(2, 30)
        gain *= 1 - rng.uniform(0.3, 0.85) * np.clip(edge, 0, 1)
    if rng.hardship(0.2):  # the straight shadow of a wall or a window frame
        turn = rng.angle()
        across = (X - SIDE / 2) * np.cos(turn) + (Y - SIDE / 2) * np.sin(turn) + rng.uniform(-70, 70)
        gain *= 1.2 - rng.uniform(0.5, 1.1) * (0.5 + 0.5 * np.tanh(across / rng.log_uniform(1, 20)))
    if rng.hardship(0.1):  # a torch, or a lens that vignettes
        away = np.hypot(X - rng.uniform(60, 196), Y - rng.uniform(60, 196)) / rng.uniform(80, 170)
        gain *= 0.05 + 1.3 / (1 + away**6)
    return np.asarray(gain, np.float32)


def _expose(rng: Rng, light: Image) -> Image:
    """From linear light to 8 bits."""
    exposure = rng.choice(
        (rng.log_uniform(0.6, 1.3),) * 4 + (rng.log_uniform(0.06, 0.6), rng.log_uniform(1.2, 2.8))
    )
    cast = np.exp(rng.arrays.normal(0, rng.choice((0.03, 0.1, 0.25)), 3)) * exposure
    if rng.chance(0.15):
        cast *= (rng.uniform(0.3, 0.7), 0.85, 1.2)  # a warm bulb
    light = cv2.transform(light * _uneven_light(rng)[..., None], np.diag(cast))
    if rng.hardship(0.25):  # bloom
        halo = cv2.resize(cv2.GaussianBlur(light[::4, ::4], (0, 0), rng.log_uniform(0.7, 4)), (SIDE, SIDE))
        share = rng.uniform(0.05, 0.35)
        light = cv2.addWeighted(light, 1 - share, halo, share, 0)
    shown = cv2.convertScaleAbs(cv2.sqrt(np.maximum(light, 0)), alpha=200)
    levels = np.arange(256) / 200
    levels = np.minimum(levels, 1) if rng.chance(0.5) else np.tanh(levels**1.3 * 1.3)
    haze = rng.maybe(0.25, 0, 0.22)
    return cv2.LUT(shown, ((levels ** rng.log_uniform(0.7, 1.4) * (1 - haze) + haze) * 255).astype(np.uint8))


def photograph(rng: Rng, light: Image, die_px: float) -> Image:
    picture = _expose(rng, light)
    die_px = min(die_px, 50)
    if rng.hardship(0.55):
        picture = cv2.GaussianBlur(picture, (0, 0), die_px * rng.log_uniform(0.01, 0.06))
    if rng.hardship(0.07):
        length = rng.randint(2, max(2, int(die_px / 7)))
        picture = cv2.blur(picture, rng.choice(((length | 1, 1), (1, length | 1))))
    if rng.hardship(0.22):  # few pixels on each die
        side = round(SIDE * min(rng.uniform(11, 26) / die_px, 1))
        picture = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    speckle = rng.arrays.standard_normal((*picture.shape[:2], 1), dtype=np.float32) * rng.log_uniform(0.5, 7)
    picture = cv2.add(picture, cv2.merge([speckle] * 3), dtype=cv2.CV_8U)
    if rng.chance(0.3):
        amount = rng.uniform(0.3, 1.6)
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2))
        picture = cv2.addWeighted(picture, 1 + amount, soft, -amount, 0)
    if rng.chance(0.14):
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if rng.chance(0.55):
        _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 95)])
        picture = cv2.imdecode(data, cv2.IMREAD_COLOR)
    return cv2.resize(picture, (SIDE, SIDE), interpolation=rng.choice((cv2.INTER_LINEAR, cv2.INTER_CUBIC)))
