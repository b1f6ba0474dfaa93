"""Gathers the evidence about each thing that may be a die, looking again where it is not plain."""

from dataclasses import dataclass

import numpy as np

from vision.faces import FaceReader, Kind, Look
from vision.finder import Spot
from vision.pips import find_pips
from vision.pyramid import Pyramid
from vision.reading import Image, Point

# Turns, in radians, and mirrorings. They keep up roughly up, which steep views need.
SECOND_LOOKS = ((0.0, True), (0.35, False), (-0.35, True))
PLAIN = 0.99  # a first look this sure needs no second
HOPELESS = 0.02


@dataclass(frozen=True)
class Candidate:
    spot: Spot
    kinds: Image
    values: Image
    slant: Image
    pips: tuple[Point, ...]  # a face's pattern, if most looks found that same one
    crop: Image

    @property
    def value(self) -> int:
        return int(self.values.argmax()) + 1

    @property
    def belief(self) -> float:
        """That this is the top of a die, by both networks."""
        return float(1 - self.kinds[Kind.NOTHING]) * min(self.spot.heat / 0.6, 1)

    @property
    def confidence(self) -> float:
        """That it is a whole face of pips, and shows `value`."""
        return float(self.kinds[Kind.PIPS] * self.values.max())


def _weigh(looks: list[Look]) -> Candidate:
    values = np.mean([look.values for look in looks], axis=0)
    agreeing = [pips for pips in map(find_pips, looks) if len(pips) == values.argmax() + 1]
    return Candidate(
        spot=looks[-1].spot,
        kinds=np.mean([look.kinds for look in looks], axis=0),
        values=values,
        slant=np.mean([look.slant for look in looks], axis=0),
        pips=agreeing[0] if 2 * len(agreeing) >= len(looks) else (),
        crop=looks[0].crop,
    )


def _apart(candidates: list[Candidate], distance: float) -> list[Candidate]:
    """Two faces can't be in one place: keep the likelier."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda c: -c.belief - c.confidence * c.spot.heat):
        if all(candidate.spot.distance(other.spot) > distance for other in kept):
            kept.append(candidate)
    return kept


def examine(reader: FaceReader, pyramid: Pyramid, spots: list[Spot]) -> list[Candidate]:
    firsts = [
        _weigh([look]) for look in reader.look(pyramid, spots) if look.kinds[Kind.NOTHING] < 1 - HOPELESS
    ]
    plain: list[Candidate] = []
    doubted: list[Spot] = []
    for first in _apart(firsts, 0.25):
        if first.confidence > PLAIN and first.pips:
            plain.append(first)
        elif all(first.spot.distance(other.spot) > 0.62 for other in plain):
            doubted.append(first.spot)
    again = zip(*(reader.look(pyramid, doubted, turn, mirror) for turn, mirror in SECOND_LOOKS), strict=True)
    return _apart(plain + [_weigh(list(looks)) for looks in again], 0.62)
