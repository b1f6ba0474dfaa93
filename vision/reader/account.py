"""Accounts for every candidate of a picture: it is a die, a part of one, the tray, or none of these.

An account is one size of dice, with the candidates of about that size. Rival accounts, such as one huge die
and one small one, are weighed as wholes. The plain dice of the best then help to judge the others.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.reader.candidate import Candidate
from vision.reader.fusion import Evidence, probability, weigh
from vision.reading import Array

SIZE_RATIO = 2.3  # The dice of one account differ from its size by less.
LIKE_SIZE, LIKE_COLOUR = 0.3, 0.35  # The logarithms of these spread so much among the dice of one set.
SHADE = 0.6  # This share of a difference in brightness is put down to the light.
PLAIN = 0.9  # From this confidence a die is plain, and vouches for its like.
NEAR_TIE = 2.3  # These log odds are ten to one.
# A tray with one die in it looks like a huge one. Each pip in its place counts, so the die outweighs it.
PIP_LOG_ODDS = 1.5


@dataclass(frozen=True, eq=False)
class Member:
    """A candidate, judged beside the plain dice of its picture."""

    candidate: Candidate
    peers: tuple[Candidate, ...]

    @cached_property
    def likeness(self) -> float:
        """From 0 to 1: how nearly it has the size, the body and the paint of one of the plain dice."""
        if not self.peers:
            return 0
        own, theirs = (np.log(tones + 20) for tones in (self.candidate.colours, self._peers_colours))
        # A large logo covers more of the face than its body does, so the two colours may be swapped.
        gaps = theirs - np.array([own, own[::-1]])[:, None]
        # A shadow changes the brightness, and leaves the hue.
        gaps -= SHADE * gaps.mean(axis=-1, keepdims=True)
        squares = (gaps**2).sum(axis=(2, 3)) / LIKE_COLOUR**2 + (self._size_gaps / LIKE_SIZE) ** 2
        return math.exp(-squares.min() / 2)

    @property
    def _peers_colours(self) -> Array:
        return np.array([peer.colours for peer in self.peers])

    @cached_property
    def _size_gaps(self) -> Array:
        return np.abs(np.log([peer.proposal.size / self.candidate.proposal.size for peer in self.peers]))

    @cached_property
    def evidence(self) -> Evidence:
        """A member has this only if it has peers."""
        return {
            "alone": self.candidate.die_log_odds,
            "likeness": self.likeness,
            "size_gap": self._size_gaps.min(),
        }

    @cached_property
    def is_die(self) -> float:
        """The probability that it is the top of a die, readable or not."""
        if not self.peers:
            return probability(self.candidate.die_log_odds)
        return probability(weigh(self.candidate.models["in_company"], self.evidence))


@dataclass(frozen=True)
class Account:
    members: list[Member]  # of the best account's size, one for each die
    rivals: list[Candidate]  # left out of it, with nothing in it to explain them


def _support(candidate: Candidate) -> float:
    """What an account gains by having this candidate, in log odds.

    An unlikely one adds nothing, or the hundred knots of a carpet would outweigh a die.
    """
    return max(candidate.die_log_odds, 0) + PIP_LOG_ODDS * len(candidate.pips) * candidate.confidence**2


def _of_best_size(candidates: list[Candidate]) -> list[Candidate]:
    sizes = np.log([each.proposal.size for each in candidates])
    gaps = np.abs(sizes[:, None] - sizes)
    best = np.argmax(np.exp(-((gaps / LIKE_SIZE) ** 2) / 2) @ [_support(each) for each in candidates])
    return [each for each, gap in zip(candidates, gaps[best], strict=True) if gap < math.log(SIZE_RATIO)]


def _is_explained(left_out: Candidate, dice: list[Candidate]) -> bool:
    """Whether it is clearly a pip of one of the dice, or their tray.

    To seem the side of a die explains nothing, since a die that touches it may seem so too.
    """
    return sum(_support(die) for die in dice if die.is_nested(left_out)) > _support(left_out) + NEAR_TIE


def account_for(candidates: list[Candidate]) -> Account:
    if not candidates:
        return Account([], [])
    chosen: list[Candidate] = []
    for candidate in sorted(_of_best_size(candidates), key=lambda each: -each.strength):
        if not any(candidate.is_same_die(die) or candidate.is_nested(die) for die in chosen):
            chosen.append(candidate)
    plain = [each for each in chosen if each.confidence > PLAIN and each.pips]
    members = [Member(each, tuple(peer for peer in plain if peer is not each)) for each in chosen]
    left_out = (each for each in candidates if each not in chosen)
    return Account(members, [each for each in left_out if not _is_explained(each, chosen)])
