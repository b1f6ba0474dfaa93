"""The terms whose costs add up to the cost of an explanation.

A cost is minus the log of a likelihood, so a negative one speaks for an explanation. The costs are fitted by
`python -m lab.soak.fit`. To add a term, name it here, count it in `evidence.py`, and fit again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from vision.tracking import fitted


class Term(StrEnum):
    """Each value says when the term counts, and is what `dicecam replay --explain` prints."""

    # Of the dice that are taken to be thrown, or laid down
    TOO_FEW = "fewer dice than are due"
    TOO_MANY = "more dice than are due"
    ANY_COUNT = "several counts are allowed, so one that fits proves little"
    NOT_IN_HAND = "a die of the throw can't have been in the hand"
    DUE_LIE = "a die came while the due dice still lay there"
    DUE_HIDDEN = "a hand hides whether the due dice have gone"
    NEVER_BARE = "nothing tumbled, and the tray was never seen without the due dice"
    UNSEEN = "no die was seen to tumble"
    HELD = "no die was seen out of the hand"
    PAUSE = "a pause between two dice"
    FAR_OUT = "a die rolled far from all earlier dice"
    OUTSIDE = "a die rolled to beside the tray"
    # Of dice that are taken to be laid down, on top of those
    LAID = "the dice were laid down"
    LAID_TUMBLED = "a laid die seemed to tumble"
    LAID_FINGERED = "the fingertips stopped where a laid die lies"
    LAID_UNFINGERED = "the fingertips never stopped where a laid die lies"
    LAID_OUT_OF_STEP = "the fingertips' stops do not lie as the laid dice do"
    LAID_ONE_STOP = "the hand came to rest in one place only, as it does with a cup"
    LAID_IN_TURN = "a laid die's place was still bare when an earlier one lay at rest"
    LAID_APART = "a laid die came to rest some time after the one before"
    LAID_SLOWLY = "the laid dice were hidden for longer than a throw takes"
    LAID_HURRIED = "a laid die came sooner than fingers can lay it"
    LAID_LATE = "a laid die came as late as one that was fetched from the floor"
    LAID_DEAD = "a laid die shows the face of a dead die that was taken out"
    # Of an old die that another die struck
    SLID = "a struck die kept its face"
    SLID_FAR = "a struck die slid a long way"
    TIPPED = "a struck die tipped onto another face"
    TIPPED_TWICE = "a struck die tipped onto the opposite face"
    TIPPED_FAR = "a tipped die went further than tipping takes it"
    TIPPED_SHORT = "a tipped die went less far than tipping takes it"
    TIPPED_ASKEW = "a tipped die did not go straight over one of its edges"
    ASTRAY = "a struck die did not go straight on from the thrower"
    NOT_TAKEN = "a struck die left with no hand near, or too late to have been thrown"
    STRUCK_DUE = "a struck die was due, and may have been picked up"
    STRUCK_SLOWLY = "a struck die came onto floor that was bare after it had left"
    STRUCK_AFTER_GOING = "a struck die had been under a hand, and its place seen empty, before it came"
    STRUCK_FINGERED = "the fingertips stopped where a struck die lies"
    STRUCK_BY_NOTHING = "a die was struck, though nothing was thrown"
    FLEW_UNTHROWN = "a die tumbled while the due dice were in the hand, though nothing was thrown"
    # Of an old die that a hand moved
    CARRIED = "a hand moved a die with the same face up"
    CARRIED_DUE = "a die that was due was only moved"
    TURNED = "a hand turned a die where it lay"
    SHUFFLED = "a hand put a die elsewhere with another face up"
    SHUFFLED_DUE = "a die that was due was only put elsewhere with another face up"
    UNMOVED = "a die lies just where it did, though its place seemed bare"
    HANDLED_FLEW = "a handled die seemed to tumble"
    HANDLED_FINGERED = "the fingertips stopped where a handled die lies"
    RETURNED = "a spare die was put back on the tray's floor"
    RETURNED_FAR_OUT = "a spare die was put down far from all earlier dice"
    RETURNED_OUTSIDE = "a spare die was put down beside the tray"
    # Of any old die that moved
    NEEDED = "a die that moved is needed to make up the throw"
    STILL_COVERED = "a moved die's old place has not yet been seen empty"
    OTHER_COLOUR = "a moved die has another colour than it had"
    PERHAPS_PRINT = "a sign that what moved was only print, which a die now hides"
    # Of a reading that is taken to be no die of the game
    STRAY = "a sure reading is no die"
    STRAY_DOUBTED = "a doubtful reading is no die"
    STRAY_UNCOVERED = "print shows where a die has just left"
    STRAY_SUSPECTED = "what the reader only suspects is no die"
    STRAY_FLEW = "what is no die seemed to tumble"


Terms = Mapping[Term, float]  # How many times each term counts.


def added(parts: Iterable[Terms]) -> Terms:
    """The terms that count in any of the parts, each as often as in all of them together."""
    total: dict[Term, float] = {}
    for part in parts:
        total |= {term: total.get(term, 0) + times for term, times in part.items() if times}
    return total


@dataclass(frozen=True, eq=False)
class Costs:
    each: Mapping[Term, float]
    margin: float  # A throw is asked about if an explanation with another result is within this of the best.

    def total(self, terms: Terms) -> float:
        return sum(self.each[term] * times for term, times in terms.items())


# A term that has been added since the last fit costs nothing until the next.
FITTED = Costs({term: fitted.COSTS.get(term.name, 0) for term in Term}, fitted.MARGIN)
