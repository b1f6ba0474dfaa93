"""Weigh the evidence that new dice were thrown, against that of a hand having moved old ones."""

import math
from collections.abc import Sequence
from functools import cached_property

from vision.tracking.flight import FLIGHT_S, JOLT, PROOF, Flights
from vision.tracking.journey import Spot, Way, arrival, rolled_long
from vision.tracking.piece import Gone, Piece, Role
from vision.tracking.verdict import TOGETHER_S
from vision.tracking.watch import Watch

RETHROW_S = 0.8  # the least time from touching a die to its rest after a throw
AT_ONCE_S = 0.5  # no hand sets dice down one by one so fast


class Arrival:
    """How a die came to its place. Each test is dearer than the last, so it is made only if asked for."""

    def __init__(self, piece: Piece, watch: Watch, flights: Flights) -> None:
        self.piece, self._watch, self._flights = piece, watch, flights
        journey = arrival(piece.spot, watch)
        self.way, self.time_s = journey.way, journey.time_s

    @cached_property
    def rolled_long(self) -> bool:
        return self.way is Way.FREE and rolled_long(self.piece.spot, self.time_s, self._watch)

    @cached_property
    def sightings(self) -> float:
        return self._flights.sightings(self.piece.spot, self.time_s)

    @property
    def flew(self) -> bool:
        return self.way is Way.FREE and self.sightings >= PROOF

    @cached_property
    def attached(self) -> bool:
        return self._flights.attached(self.piece.spot, self.time_s)

    def replaces(self, old: Spot) -> bool:
        """Whether this die flew in while an `old` one, which it is very like, was not in its place."""
        if self.way is not Way.FREE:
            return False
        lately = [one for one in self._watch.since(self.time_s - FLIGHT_S) if one.time_s < self.time_s]
        still = [one for one in lately if not old.stirred_in(one, 0.5)]
        if self.piece.die.value == 1 or self.piece.die.doubt:  # far more likely to be print
            return any(old.bare_in(one) and not old.shaded_in(one) for one in still) and self.flew
        return any(not (old.middle.shows_in(one) or old.covered_in(one)) for one in still) and self.flew

    def twins(self, gone: Sequence[Gone], within_s: float = math.inf) -> list[Gone]:
        """Those of the dice `gone` that it may be: they have its face, and left so short a time before."""
        alike = (one for one in gone if one.piece.best.value == self.piece.die.value)
        # Print that is covered has gone nowhere, though a die that lay there at the start may be nudged.
        alike = (one for one in alike if not one.maybe_print or one.piece.widths_to(self.piece) < JOLT)
        return [one for one in alike if -0.15 < self.time_s - one.journey.time_s < within_s]

    def carried_from(self, gone: Sequence[Gone]) -> Gone | None:
        """The die that this one is, unless one has flown since: it may have rolled under a hand."""
        twin = min(self.twins(gone), key=lambda one: one.piece.widths_to(self.piece), default=None)
        if twin is None or self.sightings >= (PROOF / 2 if self.way is Way.FREE else PROOF):
            return None
        away_s = self.time_s - twin.journey.time_s
        rethrown = (
            away_s > RETHROW_S and self._flights.sightings(self.piece.spot, self.time_s, away_s) >= PROOF
        )
        return None if rethrown else twin

    def just_touched(self, gone: Sequence[Gone]) -> bool:
        """It shows the face of a die that a hand met a moment ago: picking up and throwing takes longer."""
        twins = (one for one in self.twins(gone, RETHROW_S) if not _may_be_a_side(one, gone))
        return any(one.journey.way is not Way.JUMP and not one.maybe_print for one in twins)


def _may_be_a_side(face: Gone, gone: Sequence[Gone]) -> bool:
    """It was doubtful, and lay right against a plain die."""
    return not face.piece.plain and any(
        one.piece.plain and face.piece.widths_to(one.piece) < 1 for one in gone
    )


def thrown(
    new: Sequence[Arrival], gone: Sequence[Gone], pieces: Sequence[Piece], remembered: Sequence[Gone]
) -> list[Arrival]:
    """Those that come from a throw. One die with proof enough speaks for all that came with it."""
    for one in sorted(new, key=lambda one: (one.way is not Way.FREE, one.time_s)):
        if _proves_throw(one, gone, pieces, remembered):
            return [other for other in new if _came_with(other, one, gone)]
    return []


def _proves_throw(
    one: Arrival, gone: Sequence[Gone], pieces: Sequence[Piece], remembered: Sequence[Gone]
) -> bool:
    """The less was seen of its flight, the more else must speak for it."""
    others = (piece for piece in pieces if piece is not one.piece and piece.counted)
    mates = [
        mate.role
        for mate in others
        if mate.role is not Role.OLD and abs(mate.rest_s - one.time_s) < AT_ONCE_S
    ]
    if one.way is Way.FREE and Role.THROWN in mates:
        return True
    # However slowly a die is pushed, it keeps its face and has a finger on it.
    if one.just_touched(gone) or (one.twins(gone) and one.attached):
        return False
    if one.sightings >= PROOF:
        return True
    if one.way is Way.HAND or not one.piece.counted:
        return False
    if twins := one.twins(gone) + one.twins(remembered, RETHROW_S):
        jolted = any(twin.piece.widths_to(one.piece) < JOLT for twin in twins if not twin.maybe_print)
        return not jolted and one.sightings >= PROOF / 2 and (one.rolled_long or bool(mates))
    hints = 2 * one.sightings + one.rolled_long + bool(mates)
    return hints >= 2 and ((bool(mates) and one.sightings > 0) or not one.attached)


def _came_with(one: Arrival, proven: Arrival, gone: Sequence[Gone]) -> bool:
    if abs(one.time_s - proven.time_s) > TOGETHER_S:
        return one.flew
    return one.way is Way.FREE or not one.just_touched(gone)
