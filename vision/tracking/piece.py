"""One die that the tracker knows, and what the frames have said about it."""

import math
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from enum import Enum, auto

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
    lifted: bool = False  # a hand has taken it
    suspect: bool = False  # it may be an old die that was knocked over
    disputed: bool = False  # it was one of too many
    asked: bool = False
    scored: bool = False  # it was once seen thrown, so it is no picture of a die
    reads: deque[Die] = field(default_factory=lambda: deque(maxlen=6))

    @property
    def hidden(self) -> bool:
        return self.covered_s < math.inf

    @property
    def certain(self) -> bool:
        """Two frames or more read it for sure, few doubted, and none was sure of another value."""
        sure = [die.value for die in self.reads if not die.doubt]
        return len(set(sure)) == 1 and len(sure) >= max(2, 0.6 * len(self.reads))

    @property
    def printed(self) -> bool:
        """It may be no die but a screw, a hole or print, which pass for a one or a doubtful die."""
        return (
            self.role in (Role.OLD, Role.EARLY)
            and not self.scored
            and (self.die.value == 1 or bool(self.die.doubt))
        )

    @property
    def best(self) -> Die:
        """The die with the value that the frames favour, and a doubt unless that is certain."""
        weights: Counter[int] = Counter()
        for die in self.reads:
            weights[die.value] += 1 if die.doubt else 3
        value = weights.most_common(1)[0][0] if weights else self.die.value
        doubts = Counter(die.doubt for die in self.reads if die.doubt)
        doubt = None if self.certain else doubts.most_common(1)[0][0] if doubts else Doubt.UNCLEAR
        pips = self.die.pips if value == self.die.value else ()
        return replace(self.die, value=value, doubt=doubt, pips=pips)

    def place_in(self, other: "Piece") -> Point:
        """Its place in the other's glance. A hand can drag the measure of a shaky camera off, so that
        measure is used only if it brings the two closer."""
        place = other.spot.glance.place(self.spot.centre, self.spot.glance)
        places = (place, self.spot.centre) if other.spot.glance.shaky else (place,)
        return min(places, key=lambda point: math.dist(point, other.spot.centre))

    def widths_to(self, other: "Piece") -> float:
        return math.dist(self.place_in(other), other.spot.centre) / self.spot.width

    def become(self, seen: "Piece") -> None:
        """Take the place and looks of the same die in a newer frame."""
        self.die, self.spot, self.face, self.covered_s = seen.die, seen.spot, seen.face, math.inf
        self.lifted, self.counted = False, self.counted or seen.counted
        self.reads.extend(seen.reads)


@dataclass(frozen=True)
class Gone:
    """A die that has left its place."""

    piece: Piece
    journey: Journey
