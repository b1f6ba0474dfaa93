"""Follows one die from frame to frame, and votes among its readings. Only the reader's thread uses this."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from vision.colour import Colour
from vision.reading import Die, Doubt, Image
from vision.tracking import tuning
from vision.tracking.templates import match, template
from vision.tracking.tracks import Arrival, Certainty, Presence, Track, distance

_OF_THE_PICTURE = {Doubt.BLURRED, Doubt.UNCLEAR, Doubt.MAYBE_DIE}  # The other doubts are about the die.


@dataclass(eq=False)
class Follower:
    """The working state behind one `Track`, where the fields that they share are described."""

    id: int
    die: Die
    rest_s: float
    seen_s: float
    presence: Presence = Presence.RESTING
    certainty: Certainty = Certainty.PENDING
    gone_s: float = math.inf
    taken_for_die: bool = True
    touched: bool = False
    seen_let_go: bool = False
    colour: Colour = (0, 0, 0)
    arrival: Arrival = field(default_factory=Arrival)
    sources: frozenset[int] = frozenset()
    fixed: bool = False  # It may be print: it has lain there from the start, and its place was never bare.
    face: Image | None = field(default=None, repr=False)  # Its template.
    surroundings: Image | None = field(default=None, repr=False)  # Its place, before it came.
    reads: tuple[Die, ...] = ()  # The last few readings.
    tries: int = 0
    _track: Track | None = None
    _state: tuple[object, ...] = ()

    @property
    def sure(self) -> bool:
        return self.certainty is Certainty.SURE

    @property
    def pending(self) -> bool:
        return self.certainty is Certainty.PENDING

    @property
    def leans(self) -> bool:
        return self.certainty is Certainty.DOUBTED and self.die.doubt is Doubt.LEANING

    def track(self) -> Track:
        """Its state as a value. That is the very same object until something changes, so it can be cached."""
        seen_s = math.inf if self.presence is Presence.RESTING else self.seen_s
        state = (
            self.presence,
            self.certainty,
            seen_s,
            self.gone_s,
            self.taken_for_die,
            self.touched,
            self.seen_let_go,
        )
        if self._track is None or self._state != (self.die, self.sources, state):
            self._state = self.die, self.sources, state
            self._track = Track(
                self.id, self.die, self.rest_s, *state, self.colour, self.arrival, self.sources
            )
        return self._track

    def distance(self, die: Die) -> float:
        return distance(self.die, die)

    def match(self, image: Image, die: Die | None = None, search_px: int = tuning.SEARCH_PX) -> float:
        assert self.face is not None
        return match(self.face, image, die or self.die, search_px)

    def mismatch(self, die: Die, image: Image, shaky: bool = False) -> float:
        """How far a reading is from this die's place and looks. Below 1, it is a reading of this die."""
        apart, same = self.distance(die), die.value == self.die.value
        if self.presence is Presence.GONE:
            if not same:
                return math.inf
            # A die that seemed gone must be back exactly as it lay.
            widths, least = tuning.SHAKEN_WIDTHS if shaky else tuning.UNMOVED_WIDTHS, tuning.ROUGH_MATCH
        elif same and apart < tuning.UNMOVED_WIDTHS:
            return 0
        elif not self.sure or (same and die.doubt):
            # With a doubt on either side, neither the value nor the centre can be trusted.
            widths, least = tuning.DOUBTFUL_WIDTHS, tuning.ROUGH_MATCH
        elif same:
            widths, least = tuning.SHAKEN_WIDTHS, tuning.ROUGH_MATCH
        else:
            # Another value is a misreading only if the face looks as it did. Otherwise the die was turned.
            widths, least = (
                tuning.SHAKEN_WIDTHS,
                tuning.SAME_FACE_MATCH if die.doubt else tuning.MISREAD_MATCH,
            )
        return max(apart / widths, (1 - self.match(image, die, tuning.WIDE_SEARCH_PX)) / (1 - least))

    def see(self, time_s: float, touched: bool) -> None:
        self.presence, self.seen_s, self.gone_s = Presence.RESTING, time_s, math.inf
        self.touched, self.seen_let_go = touched, self.seen_let_go or not touched

    def cover(self, touched: bool) -> None:
        self.presence, self.touched = Presence.COVERED, self.touched or touched

    def lose(self, time_s: float) -> None:
        self.presence, self.gone_s = Presence.GONE, time_s

    def start_again(self) -> None:
        """It was still moving when it was read, so it now needs two readings that agree."""
        self.reads, self.tries, self.certainty = (), 1, Certainty.PENDING

    def lean(self) -> None:
        """Its last reading, though that may be sure, shows it tilted from the floor."""
        self.die = replace(self.die, doubt=Doubt.LEANING)
        self.reads = (*self.reads[:-1], replace(self.reads[-1], doubt=Doubt.LEANING))
        self._settle(agreed=False)

    def add_miss(self) -> None:
        """Its place looks as it did, but the reader found no die there this time."""
        self.tries += 1
        if self.pending and self.tries >= tuning.QUICK_READS:
            self.die = replace(self.die, doubt=self.die.doubt or Doubt.MAYBE_DIE)
            self.certainty, self.taken_for_die = Certainty.DOUBTED, self.taken_for_die and len(self.reads) > 1

    def add_reading(self, die: Die, counted: bool, image: Image, jitter_px: int = 1) -> None:
        """Vote again with one more reading. It is `counted` unless the reader only suspects a die."""
        if self.reads and self._is_final(die):
            return
        if self.reads:
            self._forget_if_moved(die, image, jitter_px)
        self.taken_for_die = counted or (self.taken_for_die and bool(self.reads))
        self.reads = (*self.reads[1 - tuning.QUICK_READS :], die)
        best, doubt = _vote(self.reads)
        place = die if best.doubt or not die.doubt else self.die
        self.die = replace(best, x=place.x, y=place.y, doubt=doubt, slant=place.slant)
        self.face, self.tries = template(image, die) if place is die else self.face, self.tries + 1
        plain = self.tries == 1 and best.confidence >= tuning.BEYOND_DOUBT
        self._settle(agreed=not doubt and (plain or len(self.reads) > 1))

    def _settle(self, agreed: bool) -> None:
        if agreed or self.tries >= tuning.QUICK_READS:
            self.certainty = Certainty.DOUBTED if self.die.doubt else Certainty.SURE
        else:
            self.certainty = Certainty.PENDING

    def _is_final(self, die: Die) -> bool:
        """Whether this further reading could only do harm."""
        if self.leans:  # With enough tries, some reading would miss the tilt.
            return self.presence is Presence.RESTING
        # A finger, a shadow or another die may be in the way, and must not spoil a sure die's template.
        again = die.value == self.die.value and self.distance(die) < tuning.UNMOVED_WIDTHS
        return self.sure and (again or bool(die.doubt))

    def _forget_if_moved(self, die: Die, image: Image, jitter_px: int) -> None:
        """Readings of a face that has since changed get no vote."""
        uncovered = self.presence is Presence.COVERED and not die.doubt
        if self.pending and self.match(image, search_px=jitter_px) < tuning.AT_REST_MATCH:
            self.start_again()
        elif uncovered and self.match(image, die) < tuning.SAME_FACE_MATCH:
            self.reads, self.tries = (), 0


def _vote(reads: Sequence[Die]) -> tuple[Die, Doubt | None]:
    """The best reading, and the doubt that the readings leave between them."""
    sure = [one for one in reads if not one.doubt]
    doubts = Counter(one.doubt for one in reads if one.doubt)
    values = Counter(one.value for one in sure or reads)
    best = max(sure or reads, key=lambda one: (values[one.value], one.confidence))
    if doubts[Doubt.LEANING]:
        # The reader often misses a tilt, so only all the other readings together outvote one.
        sure_needed = (tuning.QUICK_READS - 1) * doubts[Doubt.LEANING]
    elif set(doubts) <= _OF_THE_PICTURE and all(one.value == best.value for one in reads):
        sure_needed = 1  # Poor pictures of the same value take nothing away from a good one.
    else:
        sure_needed = 2
    if doubts and len(sure) < sure_needed:
        return best, doubts.most_common(1)[0][0]
    return best, Doubt.UNCLEAR if values[best.value] < tuning.MAJORITY * len(sure) else None
