"""One thing that may be a die, and what its own pixels say of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.colour import differ, median_colour
from vision.reader.crops import NOISE_LEVELS
from vision.reader.faces import FacePrediction, Kind
from vision.reader.finder import Proposal
from vision.reader.fusion import Evidence, Weights, log_odds, probability, weigh
from vision.reader.pips import FACE, find_pips
from vision.reading import Array, Image, Point, Pose

# Between the centres of two faces, in die edges. Faces nearer than the second can't be the tops of two dice.
SAME_FACE, SAME_DIE = 0.25, 0.62
SAME_SIZE = 1.8  # Faces whose sizes differ by more than this ratio are rivals, even in one place.
PIP_SHARE = 0.4  # Something narrower than this share of a face may be a pip on it, or a die in a tray.
FLOOR_RATIO = 1.15  # Within a die's width, bare floor varies in brightness by less than this.


@dataclass(frozen=True, eq=False)
class Candidate:
    """The mean of the face reader's predictions for one proposal."""

    proposal: Proposal
    kinds: Array
    values: Array
    slant: Array
    pips: tuple[Point, ...]  # a face's pattern, if most predictions have that same one
    crop: Image
    models: Mapping[str, Weights]
    pose: Pose | None = None  # Only the likely dice are shown to the pose reader.

    @classmethod
    def mean_of(cls, predictions: Sequence[FacePrediction], models: Mapping[str, Weights]) -> "Candidate":
        outputs = ((one.kinds, one.values, one.slant) for one in predictions)
        kinds, values, slant = (
            sum(rest, first) / len(predictions) for first, *rest in zip(*outputs, strict=True)
        )
        agreeing = [pips for one in predictions if (pips := find_pips(one, int(values.argmax()) + 1))]
        pips = agreeing[0] if 2 * len(agreeing) >= len(predictions) else ()
        first = predictions[0]
        return cls(first.proposal, kinds, values, slant, pips, first.crop.image, models)

    @cached_property
    def value(self) -> int:
        return int(self.values.argmax()) + 1

    def share(self, kind: Kind) -> float:
        """The face reader's probability of this kind, given that it is a die."""
        return float(self.kinds[kind]) / (self._any_die + 1e-12)

    @cached_property
    def _any_die(self) -> float:
        return float(self.kinds[Kind.PIPS :].sum())

    @cached_property
    def clarity(self) -> float:
        """The face reader's probability of `value`."""
        return float(self.values[self.value - 1])

    @cached_property
    def die_evidence(self) -> Evidence:
        """Clutter seldom shows one clear value, and a pattern of several pips least of all."""
        marked = self.share(Kind.MARKED)
        return {
            "face_reader": log_odds(self._any_die),
            "finder": self.proposal.score,
            "clear_value": log_odds(self.clarity) * (1 - marked),
            "several_pips": len(self.pips) > 1,
            "marked": marked,
            # The crops' contrast is evened out, so the face reader can't tell a speck of dust from a pip.
            "contrast": math.log(abs(self.colours[0] - self.colours[1]).max() + NOISE_LEVELS),
        }

    @cached_property
    def value_evidence(self) -> Evidence:
        return {
            "clear_value": log_odds(self.clarity),
            "shows_pips": log_odds(self.share(Kind.PIPS)),
            "both": log_odds(self.share(Kind.PIPS) * self.clarity),
            "pip_check": bool(self.pips),
        }

    @cached_property
    def die_log_odds(self) -> float:
        """That this is the top of a die, readable or not, going by nothing else in the picture."""
        return weigh(self.models["is_die"], self.die_evidence)

    @cached_property
    def is_right(self) -> float:
        """The probability that `value` is on top, if it is a die."""
        return probability(weigh(self.models["is_right"], self.value_evidence))

    @cached_property
    def confidence(self) -> float:
        return probability(self.die_log_odds) * self.is_right

    @cached_property
    def colours(self) -> Array:
        """(2, 3): the colour of the face, and of the boldest paint on it."""
        pixels = self.crop[FACE, FACE].reshape(-1, 3).astype(float)
        body = median_colour(pixels)
        boldest = np.argsort(np.abs(pixels - body).sum(axis=1))[-3:]
        return np.array([body, pixels[boldest].sum(axis=0) / 3])

    @property
    def stands_out(self) -> bool:
        """Whether its face has another colour than the floor round it."""
        rim = np.concatenate([self.crop[0], self.crop[-1], self.crop[:, 0], self.crop[:, -1]])
        return differ(tuple(self.colours[0]), median_colour(rim), FLOOR_RATIO)

    @cached_property
    def middle(self) -> Point:
        """Of the whole cube, half an edge behind the face. All faces of one die agree on it."""
        place = self.proposal
        return place.x - self.slant[0] * place.size / 2, place.y - self.slant[1] * place.size / 2

    def holds(self, other: "Candidate") -> bool:
        """Whether `other` lies on this face. Then either it is a pip, or this is a tray."""
        small = other.proposal.size < PIP_SHARE * self.proposal.size
        return small and self.proposal.distance(other.proposal) < SAME_DIE

    def is_same_face(self, other: "Candidate") -> bool:
        alike = 1 / SAME_SIZE < self.proposal.size / other.proposal.size < SAME_SIZE
        return alike and self.proposal.distance(other.proposal) < SAME_FACE

    def is_same_die(self, other: "Candidate") -> bool:
        """Two faces in one place, or a top and a side of one cube."""
        size = max(self.proposal.size, other.proposal.size)
        near = self.proposal.distance(other.proposal) < SAME_DIE
        return (near or math.dist(self.middle, other.middle) < size / 2) and not self.is_nested(other)

    def is_nested(self, other: "Candidate") -> bool:
        return self.holds(other) or other.holds(self)

    @cached_property
    def strength(self) -> float:
        """Of rivals for one place, the strongest stays. A readable face beats an unreadable one."""
        return self.die_log_odds + 4 * self.confidence
