"""One die that the tracker knows, and what the frames have said about it."""

import math
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from statistics import fmean

from vision.reading import Die, Doubt, Image, Point
from vision.tracking.journey import Journey, Spot


class Role(Enum):
    OLD = auto()  # scored, dismissed, or there from the start
    THROWN = auto()  # new, and seen moving free of the hand
    PLACED = auto()  # new, but not seen moving free
    MOVED = auto()  # like PLACED, but it shows the face of an old die that has just gone
    EARLY = auto()  # at rest in the first frame while something moved: maybe the first of a throw to stop


@dataclass(eq=False)
class Piece:
    die: Die  # as last read
    spot: Spot
    face: Image
    role: Role = Role.OLD
    rest_s: float = -math.inf
    counted: bool = True  # False while the reader only calls it a maybe
    covered_s: float = math.inf  # since when something has hidden it
    lifted: bool = False  # a hand has taken it, or it has vanished
    fingered: bool = False  # a hand lay against it when it was last read
    loose: bool = False  # it was seen moving free, though too little to prove a throw
    on_print: bool = False  # its place was never bare
    leans: bool = False  # going by the floor and the walls, which one reading knows nothing of
    suspect: bool = False  # it may be an old die that was knocked over
    disputed: bool = False  # it was one of too many
    asked: bool = False
    brought: bool = False  # it was once seen to arrive, so it is no picture of a die
    taken_for: "Piece | None" = None  # a covered die with its face, which may yet turn up where it lay
    reads: deque[Die] = field(default_factory=lambda: deque(maxlen=6))

    @property
    def hidden(self) -> bool:
        return self.covered_s < math.inf

    @property
    def plain(self) -> bool:
        """Two frames or more read it for sure, few doubted, and none was sure of another value."""
        sure = [die.value for die in self.reads if not die.doubt]
        return len(set(sure)) == 1 and len(sure) >= max(2, 0.6 * len(self.reads))

    @property
    def certain(self) -> bool:
        return self.plain and not self.leans

    @property
    def printed(self) -> bool:
        """It may be no die but a screw, holes or print."""
        return self.role is not Role.THROWN and not self.brought

    @property
    def best(self) -> Die:
        """The die with the value that the frames favour, and a doubt unless that is certain."""
        weights: Counter[int] = Counter()
        for die in self.reads:
            weights[die.value] += 1 if die.doubt else 3
        value = weights.most_common(1)[0][0] if weights else self.die.value
        doubts = Counter([Doubt.LEANING] if self.leans else (die.doubt for die in self.reads if die.doubt))
        doubt = None if self.certain else doubts.most_common(1)[0][0] if doubts else Doubt.UNCLEAR
        pips = self.die.pips if value == self.die.value else ()
        slants = [die.slant for die in self.reads if die.slant]
        slant = (fmean(x for x, _ in slants), fmean(y for _, y in slants)) if slants else None
        return replace(self.die, value=value, doubt=doubt, pips=pips, slant=slant)

    def place_in(self, other: "Piece") -> Point:
        return other.spot.glance.place(self.spot.centre, self.spot.glance)

    def widths_to(self, other: "Piece") -> float:
        return math.dist(self.place_in(other), other.spot.centre) / self.spot.width

    def become(self, seen: "Piece") -> None:
        """Take the place and looks of the same die in a newer frame."""
        self.die, self.spot, self.face, self.covered_s = seen.die, seen.spot, seen.face, math.inf
        self.lifted, self.counted = False, self.counted or seen.counted
        if self.fingered and not seen.fingered:  # the doubts were the hand's doing
            self.reads = deque((die for die in self.reads if not die.doubt), self.reads.maxlen)
        self.fingered = seen.fingered
        self.reads.extend(seen.reads)


@dataclass(frozen=True)
class Gone:
    """A die that has left its place."""

    piece: Piece
    journey: Journey

    @property
    def maybe_print(self) -> bool:
        return self.piece.printed and self.piece.hidden
