"""What is known of each die, and of the tray as a whole, at one moment. These values never change."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from vision.colour import Colour
from vision.reading import Die, Doubt, Image, Point, Reading
from vision.tracking import tuning


class Presence(Enum):
    """A track starts as RESTING. One that is GONE comes back only if the die is found just as it lay."""

    RESTING = auto()  # The die is in view.
    COVERED = auto()  # Something is in the way, so the die may or may not be there.
    GONE = auto()  # Its place has been seen without it.


class Certainty(Enum):
    """How far the reading of a track's face has come."""

    PENDING = auto()  # More readings are on their way.
    SURE = auto()
    DOUBTED = auto()  # The readings that were to settle it have left a doubt.


class Hand(IntEnum):
    """What hands are doing in the playing area, from the least in the way to the most."""

    AWAY = auto()
    JUST_LEFT = auto()  # None is in view, but one moved a moment ago.
    IN_VIEW = auto()
    HOVERING = auto()  # It has not drawn back, so it may hide dice that it has just let go.


class Motion(IntEnum):
    """What everything smaller than a hand is doing, from the calmest to the busiest."""

    STILL = auto()
    READING = auto()  # All has stopped, but some place is about to be read again.
    STIRRING = auto()  # Something that may be a die has yet to stop.
    FLYING = auto()  # Dice are in flight.


@dataclass(frozen=True)
class Arrival:
    """The evidence of how a die came to its place."""

    bare_s: float = -math.inf  # When its place was last seen empty.
    tumbled: bool = False  # Whether it was seen in flight.
    thrower: Point | None = None  # Where the arm was when it was stretched furthest, just before.
    # Where the fingertips were, with the times, while its place was hidden.
    fingertips: tuple[tuple[float, Point], ...] = ()
    on_floor: bool | None = True  # False beside the tray, and None if it is far from all earlier dice.


@dataclass(frozen=True, eq=False)
class Track:
    """One die in one place. A die that moves is a track that goes and another that comes."""

    id: int
    die: Die  # The best of its readings, in the newest frame's pixels.
    rest_s: float  # When it came to rest, or the time of the first frame if it has always been there.
    presence: Presence = Presence.RESTING
    certainty: Certainty = Certainty.SURE
    seen_s: float = math.inf  # When it was last seen. This is infinite while it is in view.
    gone_s: float = math.inf
    taken_for_die: bool = True  # This is False if the reader only suspects a die.
    touched: bool = False  # A hand is at its place, or was when it went.
    seen_let_go: bool = False  # It has been seen with no hand near.
    colour: Colour = (0, 0, 0)
    arrival: Arrival = Arrival()
    # The missing dice that this may be: the way from their places to this one was never seen clear.
    sources: frozenset[int] = frozenset()

    @property
    def tumbled(self) -> bool:
        return self.arrival.tumbled

    @property
    def suspected(self) -> bool:
        return not self.taken_for_die or self.die.doubt is Doubt.MAYBE_DIE

    def distance(self, other: "Track") -> float:
        return distance(self.die, other.die)


Dice = Sequence[Track]


@dataclass(frozen=True, eq=False)
class Scene:
    time_s: float
    tracks: tuple[Track, ...] = ()  # In the order of their ids.
    began_s: float = -math.inf  # The time of this camera's first frame.
    hand: Hand = Hand.AWAY
    motion: Motion = Motion.STILL
    flying_since_s: float = math.inf  # This is finite while dice are in flight.
    flew_s: float = -math.inf  # When a flight was last seen with no hand about.
    moved_s: float = -math.inf  # When anything last moved in the playing area.
    # The times of rest of things that landed, still lie there, and read as no die.
    unread: tuple[float, ...] = ()
    searched_s: float = -math.inf  # Any search of the whole frame that was asked for by then has begun.
    image: Image | None = field(default=None, repr=False)  # The last frame that a die was read in.
    calm_image: Image | None = field(default=None, repr=False)  # The last frame in which all lay still.

    @property
    def calm(self) -> bool:
        return self.hand is Hand.AWAY and self.motion is Motion.STILL

    @property
    def hand_in_view(self) -> bool:
        return self.hand >= Hand.IN_VIEW

    def reading(self, *presences: Presence) -> Reading:
        tracks = [track for track in self.tracks if track.presence in presences]
        return Reading(
            tuple(t.die for t in tracks if t.taken_for_die),
            tuple(t.die for t in tracks if not t.taken_for_die),
        )


def distance(die: Die, other: Die) -> float:
    """Between their centres, in die widths."""
    return math.hypot(die.x - other.x, die.y - other.y) / max(die.size, other.size)


def ids_of(dice: Dice) -> frozenset[int]:
    return frozenset(track.id for track in dice)


def any_tumbled(dice: Dice) -> bool:
    """One die seen in flight speaks for all, since the others stop under the hand or between two frames."""
    return any(track.tumbled for track in dice)


def let_go(dice: Dice) -> bool:
    """Whether any of them was seen out of the hand."""
    return any(track.tumbled or track.seen_let_go for track in dice)


def lay_in_view(dice: Dice) -> bool:
    """Whether there was a moment when all of them lay in view, out of the hand."""
    together_s = min(track.seen_s for track in dice) - max(track.rest_s for track in dice)
    # Dice that kept still for long enough before they were covered were not held, however near the hand was.
    return together_s > 0 if let_go(dice) else tuning.HELD_WAIT_S < together_s < math.inf
