"""The broken reflections of a lamp in a polished face, which the ray tracer's smooth surfaces lack."""

import cv2
import numpy as np

from lab.training.rng import Rng
from vision.reading import Array, Image

FINE = 2  # strokes are drawn this much larger, so that they can be thinner than a pixel


def paint_glints(rng: Rng, light: Image, centre: Array, size: float, pips: Array) -> None:
    """Add arcs around the pips, and ragged streaks between them, to the linear picture."""
    corner = np.maximum(centre - size / 2, 0).astype(int)
    face = light[corner[1] :, corner[0] :][: int(size), : int(size)]
    if not face.size:
        return
    strokes = np.zeros((face.shape[0] * FINE, face.shape[1] * FINE), np.uint8)
    reach = size * FINE * rng.uniform(0.1, 0.36 if len(pips) == 1 else 0.2)
    heading, sweep = rng.uniform(0, 360), rng.uniform(50, 300)
    for pip in ((pips - corner) * FINE).round().astype(int).tolist() if rng.chance(0.75) else ():
        for _ in range(rng.choice((0, 1, 1, 2))):
            axes = round(reach * rng.uniform(0.85, 1.2)), round(reach * rng.uniform(0.85, 1.2))
            turn, level = rng.gauss(heading, 50), (rng.randint(110, 255),)
            cv2.ellipse(strokes, pip, axes, turn, 0, sweep, level, rng.choice((1, 1, 2, 3)), cv2.LINE_AA)
    for _ in range(rng.choice((0, 1, 1, 2, 3, 5))):
        start = centre - corner + rng.arrays.uniform(-0.3, 0.3, 2) * size
        steps = rng.arrays.normal(rng.arrays.normal(0, 1, 2), 1.1, (rng.randint(2, 7), 2)) * size / 27
        path = ((start + steps.cumsum(axis=0)) * FINE).astype(np.int32)
        cv2.polylines(strokes, [path], False, (rng.randint(130, 255),), rng.randint(1, 4), cv2.LINE_AA)
    shine = cv2.resize(strokes, face.shape[1::-1], interpolation=cv2.INTER_AREA)
    shine = cv2.GaussianBlur(shine, (5, 5), rng.uniform(0.3, 1.1)) / np.float32(255)
    face += np.maximum(rng.uniform(0.5, 1.6) - face, 0) * shine[..., None] ** 2
