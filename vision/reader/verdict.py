"""Decides which candidates are dice, whether to be sure of them, and what to say if not."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.reader.candidates import Candidate
from vision.reader.faces import Kind
from vision.reading import Die, Doubt, Image, Reading
from vision.tray.ground_plane import leans_among

# The limits on the fitted probabilities. A game's count catches a thing that is no die, but no wrong value.
COUNTED = 0.5  # from here a candidate is a die
SUSPECTED, SUSPECTED_MARKED = 0.35, 0.1  # worth a question
SURE, SURE_VALUE = 0.7, 0.9
STACKED = 0.8
LEAST_CAUSE = 0.05  # a less likely one is not named as the reason for a doubt
CAUSES = {Kind.MARKED: Doubt.UNKNOWN_FACE, Kind.HIDDEN: Doubt.COVERED, Kind.COCKED: Doubt.LEANING}
SIZE_RATIO = 1.9  # the dice of one picture differ by less
DARK_LEVEL = 14


def _is_tray(outer: Candidate, candidates: list[Candidate]) -> bool:
    """Whether this is a tray that passes for a die, with real dice for its pips."""
    inside = (
        c
        for c in candidates
        if c.proposal.size < outer.proposal.size / 3 and c.proposal.distance(outer.proposal) < 0.5
    )
    return any(c.is_die > 0.98 and (c.value > 1 or c.kinds[Kind.MARKED] > 0.5) for c in inside)


def _of_one_size(candidates: list[Candidate]) -> list[Candidate]:
    """Drop what is far smaller or larger than the plainest dice: a pip, or a whole tray."""
    if not candidates:
        return []
    sizes = np.log([c.proposal.size for c in candidates])
    weights = np.array(
        [c.is_die * c.proposal.score**3 * (0.3 + c.confidence) * c.value**0.5 for c in candidates]
    )
    usual = sizes[np.argmax(np.exp(-((sizes[:, None] - sizes) ** 2) / 0.1) @ weights)]
    return [c for c, size in zip(candidates, sizes, strict=True) if abs(size - usual) < math.log(SIZE_RATIO)]


def _why_unclear(candidate: Candidate) -> Doubt:
    face = cv2.cvtColor(candidate.crop[12:-12, 12:-12], cv2.COLOR_BGR2GRAY)
    if face.max() < 60:
        return Doubt.DARK
    if 0.02 < (face > 240).mean() < 0.3:
        return Doubt.GLARE
    if candidate.proposal.size < 20 or cv2.Laplacian(face, cv2.CV_32F).std() < 0.4 * face.std():
        return Doubt.BLURRED
    return Doubt.UNCLEAR


def _doubt(candidate: Candidate, shape: tuple[int, ...]) -> Doubt | None:
    plain_value = candidate.values.max() * (1 - candidate.share(Kind.MARKED) - candidate.share(Kind.HIDDEN))
    if candidate.confidence >= SURE and plain_value >= SURE_VALUE and candidate.pips:
        return Doubt.LEANING if candidate.stacked > STACKED else None
    place = candidate.proposal
    if min(place.x, place.y, shape[1] - place.x, shape[0] - place.y) < place.size * 0.5:
        return Doubt.CUT_OFF
    causes = {doubt: candidate.is_die * candidate.share(kind) for kind, doubt in CAUSES.items()}
    doubt, probability = max(
        {Doubt.MAYBE_DIE: 1 - candidate.is_die, **causes}.items(), key=lambda pair: pair[1]
    )
    main_cause = probability > max((1 - candidate.confidence) / 2, LEAST_CAUSE)
    return doubt if main_cause else _why_unclear(candidate)


def _die(candidate: Candidate, doubt: Doubt | None) -> Die:
    place, (right, down) = candidate.proposal, candidate.slant.tolist()
    return Die(
        candidate.value,
        place.x,
        place.y,
        place.size,
        candidate.confidence,
        doubt,
        candidate.pips,
        (right, down),
    )


def _is_plausible(candidate: Candidate) -> bool:
    """A die with a numeral looks like a key or a tile, so far less makes it worth a question."""
    marked = candidate.is_die * candidate.share(Kind.MARKED)
    return candidate.is_die >= COUNTED or candidate.confidence >= SUSPECTED or marked >= SUSPECTED_MARKED


def _is_counted(candidate: Candidate) -> bool:
    return candidate.is_die * (candidate.share(Kind.PIPS) + candidate.share(Kind.COCKED)) >= COUNTED


def decide(candidates: list[Candidate], image: Image) -> Reading:
    plausible = list(filter(_is_plausible, candidates))
    plausible = _of_one_size([c for c in plausible if not _is_tray(c, plausible)])
    plausible.sort(key=lambda c: (c.proposal.x, c.proposal.y))
    counted = tuple(_die(c, _doubt(c, image.shape)) for c in plausible if _is_counted(c))
    dice = [
        replace(die, doubt=Doubt.LEANING, odd_slant=not die.doubt)
        if leans_among(die, counted, image)
        else die
        for die in counted
    ]
    possible = [_die(c, _doubt(c, image.shape) or Doubt.MAYBE_DIE) for c in plausible if not _is_counted(c)]
    # A black picture is no proof of an empty tray.
    dark = not dice and np.percentile(image[::8, ::8], 99.9) < DARK_LEVEL
    return Reading(tuple(dice), tuple(possible), Doubt.DARK if dark else None)
