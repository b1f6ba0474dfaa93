"""Shows the finder's proposals to the face reader, with more crops where one is not enough."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from vision.reader.candidate import SAME_DIE, Candidate
from vision.reader.faces import FaceReader, Kind
from vision.reader.finder import Proposal
from vision.reader.fusion import Weights, probability
from vision.reader.pose import PoseReader
from vision.reader.pyramid import Pyramid

# Test-time augmentation: turns, in radians, and mirrorings. They keep up roughly up, which steep views need.
AUGMENTATIONS = ((0.0, True), (0.35, False), (-0.35, True))
# From these probabilities, of a die and of its value, the first crop is enough. Glare between four pips
# can pass for a fifth in one crop and not in the next, so the value has to be very clear.
PLAIN_DIE, PLAIN_VALUE = 0.98, 0.997
HOPELESS = 0.02  # Below this probability of being a die, a thing gets no more crops.
WORTH_A_POSE = 0.15  # From this probability of being a die, a thing is shown to the pose reader.
# These are scores of the finder. Only a few faint proposals are looked at, and likely ones at several sizes.
FAINT, LIKELY, MOST_FAINT = 0.2, 0.45, 12
LIKELY_PIPS = 0.7  # From this probability of showing pips, a face needs no other size.
# A face is read well within a tenth or so of the size that is assumed, so these shares leave no gap.
SMALLER = (0.79, 0.63, 0.5)
LIKE_SIZE = 1.6  # Within this ratio of their size, a faint proposal may be one more of the plain dice.


def is_plain(candidate: Candidate) -> bool:
    clear = probability(candidate.die_log_odds) > PLAIN_DIE and candidate.is_right > PLAIN_VALUE
    return clear and bool(candidate.pips)


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Non-maximum suppression: the strongest candidate for each face."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.strength):
        if not any(map(candidate.is_same_face, kept)):
            kept.append(candidate)
    return kept


def _may_be_smaller(candidate: Candidate) -> bool:
    """Not if it shows a marking: a piece of a numeral would pass for pips."""
    kinds = candidate.kinds
    unread = kinds[Kind.PIPS] < LIKELY_PIPS and kinds[Kind.MARKED] < 0.25
    return bool(candidate.proposal.score > LIKELY and unread)


def _best_size(first: Candidate, smaller: Sequence[Candidate]) -> Candidate:
    """A smaller face has to be a likely die, or to show a pattern of several pips and be the likelier."""
    best = max(smaller, key=lambda each: each.kinds[Kind.PIPS])
    better = len(best.pips) > 1 and best.confidence > first.confidence
    return best if better or best.kinds[Kind.PIPS] >= LIKELY_PIPS else first


def _worth_a_look(faint: list[Proposal], plain: list[Candidate]) -> list[Proposal]:
    """The plain dice tell the size to look for, and where there is no room for another die."""
    if plain:
        size = statistics.median(die.proposal.size for die in plain)
        faint = [
            replace(one, size=(one.size * size) ** 0.5)
            for one in faint
            if 1 / LIKE_SIZE < one.size / size < LIKE_SIZE
            and all(one.distance(die.proposal) > SAME_DIE for die in plain)
        ]
    return faint[:MOST_FAINT]


@dataclass(frozen=True)
class Examination:
    """Of one picture."""

    faces: FaceReader
    poses: PoseReader
    models: Mapping[str, Weights]
    pyramid: Pyramid

    def candidates(self, proposals: list[Proposal]) -> list[Candidate]:
        """One for each face that was looked at, however unlikely: only the verdict may drop it."""
        found = self._first_look([one for one in proposals if one.score >= FAINT])
        plain = list(filter(is_plain, found))
        found += self._first_look(_worth_a_look([one for one in proposals if one.score < FAINT], plain))
        settled: list[Candidate] = []
        doubted: list[Proposal] = []
        for one in _distinct(found):
            hopeless = probability(one.die_log_odds) < HOPELESS
            if hopeless or is_plain(one) or any(map(one.is_same_die, plain)):
                settled.append(one)
            else:
                doubted.append(one.proposal)
        again = zip(*(self.faces.predict(self.pyramid, doubted, view) for view in AUGMENTATIONS), strict=True)
        return self._with_poses(
            _distinct(settled + [Candidate.mean_of(crops, self.models) for crops in again])
        )

    def _with_poses(self, found: list[Candidate]) -> list[Candidate]:
        likely = [one for one in found if probability(one.die_log_odds) > WORTH_A_POSE]
        poses = dict(
            zip(likely, self.poses.predict(self.pyramid, [one.proposal for one in likely]), strict=True)
        )
        return [replace(one, pose=poses[one]) if one in poses else one for one in found]

    def _first_look(self, proposals: list[Proposal]) -> list[Candidate]:
        found = [
            Candidate.mean_of([each], self.models) for each in self.faces.predict(self.pyramid, proposals)
        ]
        unread = list(filter(_may_be_smaller, found))
        tries = zip(*(self._smaller(unread, share) for share in SMALLER), strict=True)
        resized = [_best_size(first, smaller) for first, smaller in zip(unread, tries, strict=True)]
        return [each for each in found if each not in unread] + resized

    def _smaller(self, candidates: list[Candidate], share: float) -> list[Candidate]:
        """The finder may take a cup or a shadow for part of the top, so smaller faces are tried too."""
        proposals = [replace(each.proposal, size=each.proposal.size * share) for each in candidates]
        predictions = zip(self.faces.predict(self.pyramid, proposals), proposals, strict=True)
        # These keep the size that was tried: the face reader's correction would lead back to the cup.
        return [
            Candidate.mean_of([replace(each, proposal=tried)], self.models) for each, tried in predictions
        ]
