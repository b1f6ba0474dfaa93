"""Gathers the evidence about each thing that may be a die, with more crops where one is not enough."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.reader.faces import FacePrediction, FaceReader, Kind
from vision.reader.finder import Proposal
from vision.reader.pips import find_pips, least_value
from vision.reader.pyramid import Pyramid
from vision.reading import Array, Image, Point

# Test-time augmentation: turns, in radians, and mirrorings. They keep up roughly up, which steep views need.
AUGMENTATIONS = ((0.0, True), (0.35, False), (-0.35, True))
PLAIN = 0.98  # the confidence at which the first crop is enough
HOPELESS = 0.03
# Set on the development photos. They need checking after each training.
EVEN_SCORE, SCORE_WEIGHT, PIPS_WEIGHT = 0.6, 15, 0.8
SMALLER = (0.72, 0.54)
SAME_FACE, SAME_DIE = 0.25, 0.62  # distances, in die edges


@dataclass(frozen=True)
class Candidate:
    """The mean of the predictions for one proposal."""

    proposal: Proposal
    kinds: Array
    values: Array
    slant: Array
    pips: tuple[Point, ...]  # a face's pattern, if most predictions have that same one
    crop: Image

    @property
    def value(self) -> int:
        return int(self.values.argmax()) + 1

    def _fused(self, chance: float) -> float:
        """Join the face reader's `chance` with the finder's score and the pip check, as log odds."""
        odds = math.log((chance + 1e-4) / (1 - chance + 1e-4))
        odds += SCORE_WEIGHT * (self.proposal.score - EVEN_SCORE) + (
            PIPS_WEIGHT if self.pips else -PIPS_WEIGHT
        )
        return 1 / (1 + math.exp(-odds))

    @property
    def is_die(self) -> float:
        """The probability that this is the top of a die, readable or not."""
        return self._fused(float(1 - self.kinds[Kind.NOTHING]))

    @property
    def has_pips(self) -> float:
        """The probability that it is a die whose pips are all in view."""
        return self._fused(float(self.kinds[Kind.PIPS] + self.kinds[Kind.COCKED]))

    @property
    def confidence(self) -> float:
        """The probability that it is a die that lies with `value` on top."""
        return self._fused(float(self.kinds[Kind.PIPS])) * float(self.values.max())

    @cached_property
    def middle(self) -> Point:
        """Of the whole cube, half an edge behind the face. All faces of one die agree on it."""
        place = self.proposal
        return place.x - self.slant[0] * place.size / 2, place.y - self.slant[1] * place.size / 2


def _values(prediction: FacePrediction) -> Array:
    """The face reader can take pale pips for those that glow through a clear die. The pixels know better."""
    if prediction.values.max() > PLAIN:
        return prediction.values
    values = prediction.values * np.where(np.arange(1, 7) < least_value(prediction), 0.03, 1)
    return np.asarray(values / values.sum())


def _mean(predictions: list[FacePrediction]) -> Candidate:
    values = np.mean([_values(each) for each in predictions], axis=0)
    agreeing = [pips for each in predictions if (pips := find_pips(each, int(values.argmax()) + 1))]
    return Candidate(
        proposal=predictions[-1].proposal,
        kinds=np.mean([each.kinds for each in predictions], axis=0),
        values=values,
        slant=np.mean([each.slant for each in predictions], axis=0),
        pips=agreeing[0] if 2 * len(agreeing) >= len(predictions) else (),
        crop=predictions[0].crop,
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
    for candidate in sorted(
        candidates, key=lambda c: -c.is_die - c.confidence - c.proposal.score * c.kinds[Kind.PIPS]
    ):
        rivals = (other for other in kept if other.proposal.size < 3 * candidate.proposal.size)
        if not any(same(candidate, rival) for rival in rivals):
            kept.append(candidate)
    return kept


def _may_be_smaller(prediction: FacePrediction) -> bool:
    """Not if it shows a marking: a piece of a numeral would pass for pips."""
    kinds = prediction.kinds
    return bool(prediction.proposal.score > 0.45 and kinds[Kind.PIPS] < 0.7 and kinds[Kind.MARKED] < 0.25)


def _resized(reader: FaceReader, pyramid: Pyramid, predictions: list[FacePrediction]) -> list[FacePrediction]:
    """The finder may take a cup or a shadow for part of the top, so try smaller faces too."""
    tries = [predictions]
    for share in SMALLER:
        proposals = [replace(each.proposal, size=each.proposal.size * share) for each in predictions]
        # These keep the size that was tried: the face reader's correction would lead back to the cup.
        smaller = zip(reader.predict(pyramid, proposals), proposals, strict=True)
        tries.append([replace(each, proposal=proposal) for each, proposal in smaller])
    return [max(sizes, key=lambda each: each.kinds[Kind.PIPS]) for sizes in zip(*tries, strict=True)]


def examine(reader: FaceReader, pyramid: Pyramid, proposals: list[Proposal]) -> list[Candidate]:
    predictions = reader.predict(pyramid, proposals)
    unlikely = list(filter(_may_be_smaller, predictions))
    predictions = [each for each in predictions if each not in unlikely] + _resized(reader, pyramid, unlikely)
    firsts = [first for each in predictions if (first := _mean([each])).is_die > HOPELESS]

    plain: list[Candidate] = []
    doubted: list[Proposal] = []
    for first in _suppress(firsts, _same_face):
        if first.confidence > PLAIN and first.pips:
            plain.append(first)
        elif not any(_same_die(first, other) for other in plain):
            doubted.append(first.proposal)
    again = zip(*(reader.predict(pyramid, doubted, *how) for how in AUGMENTATIONS), strict=True)
    return _suppress(plain + [_mean(list(crops)) for crops in again], _same_die)
