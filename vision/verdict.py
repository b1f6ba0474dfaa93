"""Decides which candidates are dice, whether to be sure of them, and what to say if not."""

import math

import cv2
import numpy as np

from vision.candidates import Candidate
from vision.faces import Kind
from vision.reading import Die, Doubt, Image, Reading

COUNTED = 0.5  # belief from which a candidate is a die
SUSPECTED = 0.35  # and from which it is worth a question
SURE = 0.85
SIZE_RATIO = 1.9  # the dice of one picture differ by less
LEAN = 0.33  # sine of the tilt that perspective does not explain
LENSES = np.linspace(0, 1.8, 10)  # change of slant across the picture's diagonal
DARK_LEVEL = 14


def _of_one_size(candidates: list[Candidate]) -> list[Candidate]:
    """Drop what is far smaller or larger than the plainest dice: a pip, or a whole tray."""
    if not candidates:
        return []
    sizes = np.log([c.spot.size for c in candidates])
    weights = np.array(
        [(c.belief * c.spot.heat) ** 3 * (0.1 + c.confidence) * c.value**0.5 for c in candidates]
    )
    usual = sizes[np.argmax(np.exp(-((sizes[:, None] - sizes) ** 2) / 0.1) @ weights)]
    return [c for c, size in zip(candidates, sizes, strict=True) if abs(size - usual) < math.log(SIZE_RATIO)]


def leaning(places: Image, slants: Image, diagonal: float) -> Image:
    """Which faces are not parallel to the others, given that perspective tilts outer dice outwards.

    Tries each lens with each die as the level one, and keeps the pair that explains most.
    """
    if not len(places):
        return np.zeros(0, bool)
    level = slants - LENSES[:, None, None] * places / diagonal
    gaps = np.linalg.norm(level[:, :, None] - level[:, None], axis=3)
    # Between equal explanations, prefer a narrow lens and a die that faces the camera.
    costs = np.minimum(gaps, LEAN).sum(axis=2) + 0.1 * LENSES[:, None] + 0.05 * np.linalg.norm(slants, axis=1)
    lens, reference = np.unravel_index(costs.argmin(), costs.shape)
    floor = level[lens, gaps[lens, reference] < LEAN].mean(axis=0)
    return np.asarray(np.linalg.norm(level[lens] - floor, axis=1) > LEAN)


def _why_unclear(candidate: Candidate) -> Doubt:
    face = cv2.cvtColor(candidate.crop[12:-12, 12:-12], cv2.COLOR_BGR2GRAY)
    if face.max() < 60:
        return Doubt.DARK
    if 0.02 < (face > 240).mean() < 0.3:
        return Doubt.GLARE
    if candidate.spot.size < 20 or cv2.Laplacian(face, cv2.CV_32F).std() < 0.4 * face.std():
        return Doubt.BLURRED
    return Doubt.UNCLEAR


def _doubt(candidate: Candidate, shape: tuple[int, ...]) -> Doubt | None:
    if candidate.confidence >= SURE and candidate.pips and candidate.belief >= 0.6:
        return None
    spot, kinds = candidate.spot, candidate.kinds
    rival = max((Kind.NOTHING, Kind.MARKED, Kind.HIDDEN, Kind.COCKED), key=lambda kind: float(kinds[kind]))
    if min(spot.x, spot.y, shape[1] - spot.x, shape[0] - spot.y) < spot.size * 0.5:
        return Doubt.CUT_OFF
    if kinds[rival] < 0.3:
        return _why_unclear(candidate)
    return {
        Kind.NOTHING: Doubt.MAYBE_DIE,
        Kind.MARKED: Doubt.UNKNOWN_FACE,
        Kind.HIDDEN: Doubt.COVERED,
        Kind.COCKED: Doubt.LEANING,
    }[rival]


def _die(candidate: Candidate, doubt: Doubt | None) -> Die:
    spot = candidate.spot
    return Die(candidate.value, spot.x, spot.y, spot.size, candidate.confidence, doubt, candidate.pips)


def _is_counted(candidate: Candidate) -> bool:
    kinds = candidate.kinds
    return bool(
        candidate.belief >= COUNTED
        and kinds[Kind.PIPS] + kinds[Kind.COCKED] > kinds[Kind.MARKED] + kinds[Kind.HIDDEN] / 2
    )


def decide(candidates: list[Candidate], image: Image) -> Reading:
    plausible = _of_one_size([c for c in candidates if c.belief >= SUSPECTED])
    plausible.sort(key=lambda c: (c.spot.x, c.spot.y))
    counted = [c for c in plausible if _is_counted(c)]
    places = np.array([(c.spot.x, c.spot.y) for c in counted]).reshape(-1, 2)
    leans = leaning(places, np.array([c.slant for c in counted]).reshape(-1, 2), math.hypot(*image.shape[:2]))
    dice = [
        _die(c, Doubt.LEANING if lean else _doubt(c, image.shape))
        for c, lean in zip(counted, leans, strict=True)
    ]
    maybes = [_die(c, _doubt(c, image.shape) or Doubt.MAYBE_DIE) for c in plausible if not _is_counted(c)]
    # A black picture is no proof of an empty tray.
    dark = not dice and np.percentile(image[::8, ::8], 99.9) < DARK_LEVEL
    return Reading(tuple(dice), tuple(maybes), Doubt.DARK if dark else None)
