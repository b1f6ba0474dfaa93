"""Painted straight onto crops, so that every die can meet them: glints, ghost pips and the frame's edge."""

import math

import cv2
import numpy as np

from vision.reader.faces import CROP_PX, EDGE_PX, OUTSIDE
from vision.reading import Image
from vision.training.rng import Rng

MIDDLE = (CROP_PX - 1) / 2
FINE = 2  # strokes are drawn this much larger, so that they can be thinner than a pixel
Y, X = np.mgrid[:CROP_PX, :CROP_PX].astype(np.float32) - MIDDLE


def _fine(point: Image) -> tuple[int, int]:
    return round((point[0] + MIDDLE + 0.25) * FINE), round((point[1] + MIDDLE + 0.25) * FINE)


def _shrunk(strokes: Image) -> Image:
    return cv2.resize(strokes, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)


def glints(rng: Rng, crop: Image, pips: Image) -> Image:
    """A lamp in a polished face: arcs around the pips, and ragged streaks between them."""
    strokes = np.zeros((CROP_PX * FINE,) * 2, np.uint8)
    reach = EDGE_PX * FINE * rng.uniform(0.12, 0.36 if len(pips) == 1 else 0.2)
    heading, sweep = rng.uniform(0, 360), rng.uniform(50, 300)
    for pip in pips if rng.odds(0.75) else ():
        for _ in range(rng.choice((0, 1, 1, 2))):
            axes = round(reach * rng.uniform(0.85, 1.2)), round(reach * rng.uniform(0.85, 1.2))
            turn, level = rng.gauss(heading, 50), (rng.randint(110, 255),)
            cv2.ellipse(strokes, _fine(pip), axes, turn, 0, sweep, level, rng.choice((1, 1, 2)), cv2.LINE_AA)
    for _ in range(rng.choice((0, 1, 1, 2, 3))):
        start = rng.arrays.uniform(-0.38, 0.38, 2) * EDGE_PX
        steps = rng.arrays.normal(rng.arrays.normal(0, 1, 2), 1.1, (rng.randint(2, 6), 2))
        path = np.array([_fine(point) for point in start + steps.cumsum(axis=0)], np.int32)
        cv2.polylines(strokes, [path], False, (rng.randint(130, 255),), rng.randint(1, 3), cv2.LINE_AA)
    shine = cv2.GaussianBlur(_shrunk(strokes), (3, 3), rng.uniform(0.3, 0.9))
    white = min(float(crop.max()) * rng.uniform(0.9, 1.5), 255)
    return np.asarray(crop + np.maximum(white - crop, 0) * (shine[..., None] / 255), np.uint8)


def ghosts(rng: Rng, crop: Image, pips: Image) -> Image:
    """The far face's pips, glowing in the body's own colour, as in clear red dice."""
    strokes = np.zeros((CROP_PX * FINE,) * 2, np.uint8)
    turn, spread = rng.angle(), EDGE_PX * rng.uniform(0.17, 0.26)
    shift, radius = rng.arrays.normal(0, 1.5, 2), round(EDGE_PX * FINE * rng.uniform(0.06, 0.09))
    rows = ((1, 1), (-1, -1), (1, -1), (-1, 1), (1, 0), (-1, 0))
    count = 7 - len(pips)
    for x, y in rows[: count // 2 * 2] + ((0, 0),) * (count % 2):
        turned = complex(x, y) * complex(math.cos(turn), math.sin(turn)) * spread
        place = np.array([turned.real, turned.imag]) + shift
        if np.hypot(*(pips - place).T).min() > EDGE_PX * 0.15:
            cv2.circle(strokes, _fine(place), radius, (255,), -1, cv2.LINE_AA)
    glow = cv2.GaussianBlur(_shrunk(strokes), (3, 3), 0.8)[..., None] / 255
    return np.asarray(np.minimum(crop * (1 + glow * rng.uniform(0.15, 0.6)), 255), np.uint8)


def frame_edge(rng: Rng, crop: Image, nearest_px: float) -> Image:
    """Cut the crop off on one side, at a corner or all round, no nearer its middle than `nearest_px`."""
    turn, crop = rng.gauss(0, 0.25), crop.copy()
    for side in rng.sample(range(4), rng.choice((1, 1, 1, 2, 4))):
        heading = turn + side * math.pi / 2
        crop[X * math.cos(heading) + Y * math.sin(heading) > rng.uniform(nearest_px, MIDDLE)] = OUTSIDE
    return crop


def soften(rng: Rng, crop: Image) -> Image:
    """A grey camera with few pixels, in which small print looks most like pips."""
    side = rng.randint(22, 36)
    grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), (side, side), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(cv2.resize(grey, (CROP_PX, CROP_PX)), cv2.COLOR_GRAY2BGR)


def on_die(rng: Rng, crop: Image, pips: Image) -> Image:
    """`pips` are in pixels from the crop's middle. Only a bold face can bear more."""
    bold = len(pips) > 0 and cv2.meanStdDev(crop[14:-14, 14:-14])[1].max() > 16
    if bold and rng.odds(0.22):
        crop = glints(rng, crop, pips)
    elif bold and rng.odds(0.1):
        crop = ghosts(rng, crop, pips)
    elif bold and np.ptp(crop[14:-14, 14:-14].mean(axis=2)) > 90 and rng.odds(0.1):
        crop = soften(rng, crop)
    if len(pips) and rng.odds(0.07):
        crop = frame_edge(rng, crop, max(float(np.abs(pips).max()) + 5, EDGE_PX * 0.6))
    return crop


def on_decoy(rng: Rng, crop: Image) -> Image:
    if rng.odds(0.2):
        crop = soften(rng, crop)
    return frame_edge(rng, crop, 2) if rng.odds(0.2) else crop
