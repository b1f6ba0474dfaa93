"""Gathers the evidence about each thing that may be a die, looking again where it is not plain."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.reader.faces import FacePrediction, FaceReader, Kind
from vision.reader.finder import Proposal
from vision.reader.pips import find_pips, least_value
from vision.reader.pyramid import Pyramid
from vision.reading import Image, Point

# Turns, in radians, and mirrorings. They keep up roughly up, which steep views need.
SECOND_LOOKS = ((0.0, True), (0.35, False), (-0.35, True))
PLAIN = 0.98  # a first look this sure needs no second
HOPELESS = 0.03
# Set on the development photos. They need checking after each training.
EVEN_HEAT, HEAT_WEIGHT, PIPS_WEIGHT = 0.6, 15, 0.8
SMALLER = (0.72, 0.54)
SAME_FACE, SAME_DIE = 0.25, 0.62  # distances, in die edges


@dataclass(frozen=True)
class Candidate:
    proposal: Proposal
    kinds: Image
    values: Image
    slant: Image
    pips: tuple[Point, ...]  # a face's pattern, if most looks found that same one
    crop: Image

    @property
    def value(self) -> int:
        return int(self.values.argmax()) + 1

    def _belief(self, chance: float) -> float:
        """Join the face reader's `chance` with the finder's heat and the pip check, as log odds."""
        odds = math.log((chance + 1e-4) / (1 - chance + 1e-4))
        odds += HEAT_WEIGHT * (self.proposal.score - EVEN_HEAT) + (PIPS_WEIGHT if self.pips else -PIPS_WEIGHT)
        return 1 / (1 + math.exp(-odds))

    @property
    def is_die(self) -> float:
        """The belief that this is the top of a die, readable or not."""
        return self._belief(float(1 - self.kinds[Kind.NOTHING]))

    @property
    def has_pips(self) -> float:
        """The belief that it is a die whose pips are all in view."""
        return self._belief(float(self.kinds[Kind.PIPS] + self.kinds[Kind.COCKED]))

    @property
    def confidence(self) -> float:
        """The belief that it is a die that lies with `value` on top."""
        return self._belief(float(self.kinds[Kind.PIPS])) * float(self.values.max())


def _values(look: FacePrediction) -> Image:
    """The face reader can take pale pips for those that glow through a clear die. The pixels know better."""
    if look.values.max() > PLAIN:
        return look.values
    values = look.values * np.where(np.arange(1, 7) < least_value(look), 0.03, 1)
    return np.asarray(values / values.sum())


def _weigh(looks: list[FacePrediction]) -> Candidate:
    values = np.mean([_values(look) for look in looks], axis=0)
    agreeing = [pips for look in looks if (pips := find_pips(look, int(values.argmax()) + 1))]
    return Candidate(
        proposal=looks[-1].proposal,
        kinds=np.mean([look.kinds for look in looks], axis=0),
        values=values,
        slant=np.mean([look.slant for look in looks], axis=0),
        pips=agreeing[0] if 2 * len(agreeing) >= len(looks) else (),
        crop=looks[0].crop,
    )


def _apart(candidates: list[Candidate], distance: float) -> list[Candidate]:
    """Two faces can't be in one place: keep the likelier. But a die can lie in a tray that looks like one."""
    kept: list[Candidate] = []
    for candidate in sorted(
        candidates, key=lambda c: -c.is_die - c.confidence - c.proposal.score * c.kinds[Kind.PIPS]
    ):
        rivals = (other.proposal for other in kept if other.proposal.size < 3 * candidate.proposal.size)
        if all(candidate.proposal.distance(rival) > distance for rival in rivals):
            kept.append(candidate)
    return kept


def _may_be_smaller(look: FacePrediction) -> bool:
    """Not if it shows a marking: a piece of a numeral would pass for pips."""
    return bool(look.proposal.score > 0.45 and look.kinds[Kind.PIPS] < 0.7 and look.kinds[Kind.MARKED] < 0.25)


def _resized(reader: FaceReader, pyramid: Pyramid, looks: list[FacePrediction]) -> list[FacePrediction]:
    """The finder may take a cup or a shadow for part of the top, so try smaller faces too."""
    tries = [looks]
    for share in SMALLER:
        proposals = [replace(look.proposal, size=look.proposal.size * share) for look in looks]
        # These keep the size that was tried: the face reader's correction would lead back to the cup.
        tries.append(
            [
                replace(look, proposal=proposal)
                for look, proposal in zip(reader.look(pyramid, proposals), proposals, strict=True)
            ]
        )
    return [max(each, key=lambda look: look.kinds[Kind.PIPS]) for each in zip(*tries, strict=True)]


def examine(reader: FaceReader, pyramid: Pyramid, proposals: list[Proposal]) -> list[Candidate]:
    looks = reader.look(pyramid, proposals)
    unlikely = list(filter(_may_be_smaller, looks))
    looks = [look for look in looks if look not in unlikely] + _resized(reader, pyramid, unlikely)
    firsts = [first for look in looks if (first := _weigh([look])).is_die > HOPELESS]

    plain: list[Candidate] = []
    doubted: list[Proposal] = []
    for first in _apart(firsts, SAME_FACE):
        if first.confidence > PLAIN and first.pips:
            plain.append(first)
        elif all(first.proposal.distance(other.proposal) > SAME_DIE for other in plain):
            doubted.append(first.proposal)
    again = zip(*(reader.look(pyramid, doubted, turn, mirror) for turn, mirror in SECOND_LOOKS), strict=True)
    return _apart(plain + [_weigh(list(looks)) for looks in again], SAME_DIE)
