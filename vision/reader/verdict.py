"""Decides which candidates are dice, whether to be sure of them, and what to say if not."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.reader.candidates import Candidate
from vision.reader.faces import Kind
from vision.reader.leaning import leaning
from vision.reader.sides import looks_like_side
from vision.reading import Die, Doubt, Image, Reading

COUNTED = 0.5  # the probability from which a candidate is a die
SUSPECTED = 0.35  # and from which it is worth a question
SURE = 0.9
ODD_FACE = 0.25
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
    proposal, kinds = candidate.proposal, candidate.kinds
    # The finder can vouch that this is a die, but not that its face is whole, level and made of pips.
    if candidate.confidence >= SURE and candidate.pips and kinds[Kind.MARKED :].sum() < ODD_FACE:
        return None
    rival = max((Kind.NOTHING, Kind.MARKED, Kind.HIDDEN, Kind.COCKED), key=lambda kind: float(kinds[kind]))
    if min(proposal.x, proposal.y, shape[1] - proposal.x, shape[0] - proposal.y) < proposal.size * 0.5:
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
    proposal, slant = candidate.proposal, (float(candidate.slant[0]), float(candidate.slant[1]))
    return Die(
        candidate.value,
        proposal.x,
        proposal.y,
        proposal.size,
        candidate.confidence,
        doubt,
        candidate.pips,
        slant,
    )


def _is_counted(candidate: Candidate) -> bool:
    """Clutter that passes for a die seldom shows one clear value. A cocked die shows two, and does count."""
    kinds = candidate.kinds
    clear = 1 if kinds[Kind.COCKED] >= ODD_FACE else candidate.values.max()
    return bool(
        candidate.has_pips * clear >= COUNTED and kinds[Kind.MARKED] < 0.5 and kinds[Kind.HIDDEN] < 0.6
    )


def decide(candidates: list[Candidate], image: Image) -> Reading:
    plausible = [c for c in candidates if c.is_die >= SUSPECTED]
    plausible = _of_one_size([c for c in plausible if not _is_tray(c, plausible)])
    plausible = [c for c in plausible if not any(looks_like_side(c, top) for top in plausible)]
    plausible.sort(key=lambda c: (c.proposal.x, c.proposal.y))
    counted = [c for c in plausible if _is_counted(c)]
    leans = leaning(image, [c.proposal for c in counted], [c.slant for c in counted])
    dice = [
        replace(die, doubt=Doubt.LEANING, odd_slant=not die.doubt) if lean else die
        for die, lean in zip((_die(c, _doubt(c, image.shape)) for c in counted), leans, strict=True)
    ]
    possible_dice = [
        _die(c, _doubt(c, image.shape) or Doubt.MAYBE_DIE) for c in plausible if not _is_counted(c)
    ]
    # A black picture is no proof of an empty tray.
    dark = not dice and np.percentile(image[::8, ::8], 99.9) < DARK_LEVEL
    return Reading(tuple(dice), tuple(possible_dice), Doubt.DARK if dark else None)
