"""Gathers the evidence about each thing that may be a die, with more crops where one is not enough."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.reader.faces import FacePrediction, FaceReader, Kind
from vision.reader.finder import Proposal
from vision.reader.fusion import Fusion, log_odds
from vision.reader.network import sigmoid
from vision.reader.pips import find_pips
from vision.reader.pyramid import Pyramid
from vision.reading import Array, Image, Point

# Test-time augmentation: turns, in radians, and mirrorings. They keep up roughly up, which steep views need.
AUGMENTATIONS = ((0.0, True), (0.35, False), (-0.35, True))
PLAIN = 0.98  # the confidence at which the first crop is enough
HOPELESS = 0.03
LIKELY_PIPS = 0.7
SMALLER = (0.72, 0.54)
SAME_FACE, SAME_DIE = 0.25, 0.62  # distances, in die edges


@dataclass(frozen=True)
class Candidate:
    """The mean of the predictions for one proposal."""

    proposal: Proposal
    kinds: Array
    values: Array
    slant: Array
    stacked: float
    pips: tuple[Point, ...]  # a face's pattern, if most predictions have that same one
    crop: Image
    fusion: Fusion

    @property
    def value(self) -> int:
        return int(self.values.argmax()) + 1

    @property
    def die_features(self) -> Array:
        """Clutter that passes for a die seldom shows one clear value."""
        some_kind, clear_value = log_odds(self.kinds[Kind.PIPS :].sum()), log_odds(self.values.max())
        return np.array([1, some_kind, self.proposal.score, clear_value])

    @property
    def face_features(self) -> Array:
        return np.array([1, log_odds(self.share(Kind.PIPS) * self.values.max()), bool(self.pips)])

    def share(self, kind: Kind) -> float:
        """The face reader's probability of this kind, given that it is a die."""
        return float(self.kinds[kind] / (self.kinds[Kind.PIPS :].sum() + 1e-12))

    @cached_property
    def die_log_odds(self) -> float:
        return float(self.die_features @ self.fusion.is_die)

    @cached_property
    def is_die(self) -> float:
        """The probability that this is the top of a die, readable or not."""
        return float(sigmoid(np.array(self.die_log_odds)))

    @cached_property
    def confidence(self) -> float:
        """The probability that it is a die that lies with `value` on top."""
        return self.is_die * float(sigmoid(self.face_features @ self.fusion.is_right))

    @cached_property
    def middle(self) -> Point:
        """Of the whole cube, half an edge behind the face. All faces of one die agree on it."""
        place = self.proposal
        return place.x - self.slant[0] * place.size / 2, place.y - self.slant[1] * place.size / 2


def _mean(predictions: list[FacePrediction], fusion: Fusion) -> Candidate:
    outputs = zip(*((each.kinds, each.values, each.slant, each.stacked) for each in predictions), strict=True)
    kinds, values, slant, stacked = (sum(rest, first) / len(predictions) for first, *rest in outputs)
    agreeing = [pips for each in predictions if (pips := find_pips(each, int(values.argmax()) + 1))]
    pips = agreeing[0] if 2 * len(agreeing) >= len(predictions) else ()
    return Candidate(
        predictions[0].proposal, kinds, values, slant, stacked, pips, predictions[0].crop, fusion
    )


def _same_face(one: Candidate, other: Candidate) -> bool:
    return one.proposal.distance(other.proposal) < SAME_FACE


def _same_die(one: Candidate, other: Candidate) -> bool:
    """Two faces in one place, or a top and a side of one cube."""
    size = max(one.proposal.size, other.proposal.size)
    return one.proposal.distance(other.proposal) < SAME_DIE or math.dist(one.middle, other.middle) < size / 2


def _suppress(candidates: list[Candidate], same: Callable[[Candidate, Candidate], bool]) -> list[Candidate]:
    """Non-maximum suppression. A die may lie in a tray that looks like one, which is no rival to it."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.die_log_odds - 4 * each.confidence):
        rivals = (other for other in kept if other.proposal.size < 3 * candidate.proposal.size)
        if not any(same(candidate, rival) for rival in rivals):
            kept.append(candidate)
    return kept


def _may_be_smaller(prediction: FacePrediction) -> bool:
    """Not if it shows a marking: a piece of a numeral would pass for pips."""
    kinds = prediction.kinds
    return bool(
        prediction.proposal.score > 0.45 and kinds[Kind.PIPS] < LIKELY_PIPS and kinds[Kind.MARKED] < 0.25
    )


def _resized(reader: FaceReader, pyramid: Pyramid, predictions: list[FacePrediction]) -> list[FacePrediction]:
    """The finder may take a cup or a shadow for part of the top, so try smaller faces too."""
    tries = [predictions]
    for share in SMALLER:
        proposals = [replace(each.proposal, size=each.proposal.size * share) for each in predictions]
        # These keep the size that was tried: the face reader's correction would lead back to the cup.
        smaller = zip(reader.predict(pyramid, proposals), proposals, strict=True)
        tries.append([replace(each, proposal=proposal) for each, proposal in smaller])
    best = (max(sizes, key=lambda each: each.kinds[Kind.PIPS]) for sizes in zip(*tries, strict=True))
    return [
        new if new.kinds[Kind.PIPS] >= LIKELY_PIPS else old
        for new, old in zip(best, predictions, strict=True)
    ]


def examine(
    reader: FaceReader, fusion: Fusion, pyramid: Pyramid, proposals: list[Proposal]
) -> list[Candidate]:
    predictions = reader.predict(pyramid, proposals)
    unlikely = list(filter(_may_be_smaller, predictions))
    predictions = [each for each in predictions if each not in unlikely] + _resized(reader, pyramid, unlikely)
    firsts = [_mean([prediction], fusion) for prediction in predictions]
    plain: list[Candidate] = []
    doubted: list[Proposal] = []
    for first in _suppress([first for first in firsts if first.is_die > HOPELESS], _same_face):
        if first.confidence > PLAIN and first.pips:
            plain.append(first)
        elif not any(_same_die(first, other) for other in plain):
            doubted.append(first.proposal)
    again = zip(*(reader.predict(pyramid, doubted, *how) for how in AUGMENTATIONS), strict=True)
    return _suppress(plain + [_mean(list(crops), fusion) for crops in again], _same_die)
