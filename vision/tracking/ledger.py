"""Keep each die's identity from one reading to the next, and note which ones are new."""

import math
from collections.abc import Sequence
from functools import cache, partial

from vision.reading import Image
from vision.tracking import knocks
from vision.tracking.absent import Absent
from vision.tracking.arrivals import Arrival, thrown
from vision.tracking.flight import Flights
from vision.tracking.glance import Glance
from vision.tracking.journey import Journey, Spot, Way, departure
from vision.tracking.matching import match, untouched
from vision.tracking.past import Past
from vision.tracking.piece import Gone, Piece, Role
from vision.tracking.scene import Scene
from vision.tracking.watch import Watch

LONG_HIDDEN_S = 10.0


class Ledger:
    def __init__(self, watch: Watch, scene: Scene, past: Past) -> None:
        self.pieces: list[Piece] = []
        self.closed_s = -math.inf  # dice that lay still by then are never scored
        self.came_s = -math.inf  # when the newest die came to rest
        self.absent = Absent()
        self._watch, self._scene, self._past = watch, scene, past

    def close(self, time_s: float) -> None:
        """Every die known now is old."""
        self.closed_s, self.absent.knocked, self.absent.in_hand = time_s, [], []
        self.pieces = [one for one in self.pieces if one.printed or one.covered_s > time_s - LONG_HIDDEN_S]
        for piece in (*self.pieces, *(gone.piece for gone in self.absent.remembered)):
            piece.role, piece.taken_for = Role.OLD, None
            piece.suspect = piece.disputed = piece.asked = piece.leans = False

    def update(self, seen: list[Piece], image: Image) -> None:
        """Take in the dice at rest in the newest frame."""
        watch = self._watch
        # Against a picture that shows the hand, a finger that hardly moves is not seen.
        calm = self._scene.backdrop.glance.aligned(watch.now) if self._scene.found.hands else watch.now
        came = cache(partial(Arrival, watch=watch, flights=self.flights(calm, [one.spot for one in seen])))
        pairs = [
            (piece, again)
            for piece, again in match(self.pieces, seen, image, watch)
            if untouched(piece, again, image)
            or came(again).time_s <= piece.spot.glance.time_s
            or not came(again).replaces(piece.spot)
        ]
        for piece, again in pairs:
            piece.become(again)
        self.note_departures([piece for piece in self.pieces if all(piece is not one for one, _ in pairs)])
        strangers = [came(one) for one in seen if all(one is not again for _, again in pairs)]
        new = [one for one in strangers if not self._take_back(one, image)]
        for one in new:
            self._enter(one, image)
        for one in new:
            if old := self.absent.jolted(one.piece, image):
                self.absent.found(old)
                one.piece.role, one.piece.brought = Role.OLD, old.brought
        self._explain([one for one in new if one.piece.role is Role.PLACED])

    def flights(self, calm: Glance, lying: Sequence[Spot]) -> Flights:
        """The free movement since the last roll, away from dice that are `lying` or that lay there then."""

        def lying_at(time_s: float) -> list[Spot]:
            since_gone = (gone for gone in self.absent.remembered if gone.journey.time_s >= time_s)
            return [*lying, *(gone.piece.spot for gone in since_gone)]

        return Flights(self._watch.since(self.closed_s), calm, lying_at)

    def review(self) -> None:
        """Bring the ledger up to date with no reading, when the picture shows nothing new."""
        now = self._watch.now
        self.note_departures(list(self.pieces))
        for piece in [gone.piece for gone in self.absent.remembered if gone.piece.spot.unchanged_from(now)]:
            if all(piece.widths_to(other) > 0.5 for other in self.pieces):  # it was only covered
                self._forget(piece)
                self.pieces.append(piece)

    def find_knocked(self, expected: int | None) -> None:
        """Once all is at rest, take the old dice that were knocked about out of the new ones."""
        knocked, self.absent.knocked = knocks.still_about(self.absent.knocked, self.pieces), []
        others = [gone for gone in (*self.absent.remembered, *self._hidden()) if gone not in knocked]
        struck = knocks.maybe_struck(others, self.pieces, len(knocked), expected)
        for gone in struck:
            self._forget(gone.piece)
        if knocked or struck:
            knocks.sort_out(knocked + struck, self.pieces, expected)

    def note_departures(self, missing: list[Piece]) -> None:
        """Find out from the pixels alone whether these dice are still there, covered, or gone."""
        fates = [Gone(piece, departure(piece.spot, self._watch)) for piece in missing]
        cuts = {gone.journey.time_s for gone in fates if gone.journey.way is Way.JUMP}
        for gone in fates:
            piece, way = gone.piece, gone.journey.way
            if way is not Way.STAYED and self._may_be_covered(piece):
                way = Way.HIDDEN
            elif way is Way.HIDDEN and not self._scene.found.hands and piece.spot.bare_in(self._watch.now):
                gone = Gone(piece, Journey(way := Way.HAND, gone.journey.time_s))
            was_hidden = piece.hidden
            piece.covered_s = min(piece.covered_s, gone.journey.time_s) if way is Way.HIDDEN else math.inf
            if way in (Way.STAYED, Way.HIDDEN):
                continue
            self.pieces.remove(piece)
            piece.lifted = was_hidden or way is not Way.FREE
            rolled = way is Way.FREE and not was_hidden and gone.journey.time_s not in cuts
            self.absent.add(gone, knocked=rolled and piece.role is not Role.THROWN and piece.counted)

    def _may_be_covered(self, piece: Piece) -> bool:
        """By a hand that fills the picture; or, if it is print, by a real die."""
        now, spot = self._watch.now, piece.spot
        under_hand = self._scene.found.touches_hand(now.place(spot.centre, spot.glance), 0)
        unscored = piece.role is Role.THROWN and spot.stirred_in(now, 4) and spot.shaded_in(now)
        return under_hand or unscored or (piece.printed and not spot.bare_in(now))

    def _take_back(self, came: Arrival, image: Image) -> bool:
        calm = self._past.before(came.time_s)[-1]
        piece = self.absent.uncovered(came, image, calm) or self._never_moved(came.piece, image)
        if piece:
            self.absent.found(piece)
            piece.become(came.piece)
            self.pieces.append(piece)
        return piece is not None

    def _never_moved(self, seen: Piece, image: Image) -> Piece | None:
        """The covered die that this one is. Then the die that was taken for it is a new one after all."""
        for piece in self.pieces:
            if (old := piece.taken_for) and piece.role is Role.MOVED and untouched(old, seen, image):
                piece.role, piece.taken_for = Role.PLACED, None
                for gone in self.absent.in_hand + self._hidden():  # unless another with that face has gone
                    if gone.piece.best.value == piece.die.value and not gone.maybe_print:
                        self._take_over(gone.piece, piece)
                        break
                return old
        return None

    def _forget(self, piece: Piece) -> None:
        """It has turned up as another piece."""
        self.absent.found(piece)
        self.pieces = [one for one in self.pieces if one is not piece]

    def _enter(self, came: Arrival, image: Image) -> None:
        """Add a die that matches no known one. If it is new, it is placed until proved thrown."""
        piece = came.piece
        piece.rest_s = came.time_s
        if came.time_s > self.closed_s and not self._was_there(came, image):
            piece.on_print = not any(
                piece.spot.bare_in(shot.glance) for shot in self._past.before(came.time_s)
            )
            # A hand that takes a die away may bare a printed dot.
            piece.role, piece.brought = Role.PLACED, piece.die.value > 1 and not piece.die.doubt
            self.came_s = max(self.came_s, came.time_s)
        elif self._watch.began_moving and self.closed_s == -math.inf:
            piece.role, piece.rest_s = Role.EARLY, self._watch.first.time_s
        self._uncover(piece)
        if piece.role is Role.OLD:  # so what was thought to have left this place has not
            for old in [gone.piece for gone in self.absent.in_hand if gone.piece.widths_to(piece) < 0.5]:
                self.absent.found(old)
                piece.brought |= old.brought and old.die.value == piece.die.value
        self.pieces.append(piece)

    def _was_there(self, came: Arrival, image: Image) -> bool:
        """Holes or print are read as a die only at times, and seem new once a die has rolled over."""
        piece = came.piece
        if came.way is Way.STAYED:  # or it came before the oldest glance that is still remembered
            return came.time_s == self._watch.first.time_s or not piece.spot.bare_in(self._past.closed.glance)
        real = (gone.piece for gone in self.absent.remembered if gone.piece.brought)
        vacated = any(old.widths_to(piece) < 1 for old in real)
        shots = [self._past.first] if vacated else self._past.before(piece.rest_s - 0.2)
        if not any(shot.has_marks_of(piece, image) for shot in shots) or came.replaces(piece.spot):
            return False
        # Faint print seems to have been bare, once a die has stopped beside it.
        return bool(piece.die.doubt) or not (self._past.seen_bare(piece.spot) and came.flew)

    def _uncover(self, new: Piece) -> None:
        """Whatever was thought to lie where a new die now does, has gone."""
        for piece in [one for one in self.pieces if one.widths_to(new) < 0.5]:
            if piece.spot.glance is not new.spot.glance and (new.role is Role.OLD or not piece.printed):
                self.pieces.remove(piece)
                left = Journey(Way.HAND, piece.covered_s) if piece.hidden else Journey(Way.JUMP, new.rest_s)
                self.absent.in_hand.append(Gone(piece, left))

    def _hidden(self) -> list[Gone]:
        return [Gone(piece, Journey(Way.HIDDEN, piece.covered_s)) for piece in self.pieces if piece.hidden]

    def _explain(self, new: list[Arrival]) -> None:
        """Tell the dice that were thrown from known ones that were pushed or carried to another place."""
        gone = self.absent.in_hand + self._hidden()
        from_throw = thrown(new, gone, self.pieces, self.absent.remembered)
        for one in sorted(new, key=lambda one: one.time_s):
            if one in from_throw:
                one.piece.role = Role.THROWN
                one.piece.brought |= not one.piece.on_print
            elif source := one.carried_from(gone):
                gone.remove(source)
                self._take_over(source.piece, one.piece)
            else:
                one.piece.loose = one.way is Way.FREE and one.sightings > 0

    def _take_over(self, source: Piece, piece: Piece) -> None:
        self._forget(source)
        if source.role in (Role.OLD, Role.MOVED, Role.EARLY):
            piece.role, piece.brought = Role.MOVED, piece.brought or source.brought
            piece.taken_for, source.taken_for = source if source.hidden else None, None
        else:
            piece.role, piece.rest_s = source.role, source.rest_s
            piece.suspect, piece.disputed, piece.asked = source.suspect, source.disputed, source.asked
