"""Keep each die's identity from one reading to the next, and note which ones are new."""

import math
from collections import deque
from collections.abc import Sequence

from vision.reading import Image
from vision.tracking import knocks
from vision.tracking.journey import Journey, Way, arrival, departure, rolled_long
from vision.tracking.matching import NUDGE, SAME_PLACE, match, same_look, untouched
from vision.tracking.piece import Gone, Piece, Role
from vision.tracking.watch import Watch

REMEMBERED = 16  # dice
FORGOTTEN_S = 6.0
RETHROW_S = 0.8  # the least time from touching a die to its rest after a throw
LONG_HIDDEN_S = 10.0


class Ledger:
    def __init__(self, watch: Watch) -> None:
        self.pieces: list[Piece] = []
        self.closed_s = -math.inf  # dice that lay still by then are never scored
        self.knocked: list[Gone] = []  # old dice that rolled off, and are not yet found again
        self._gone: list[Gone] = []  # dice that a hand still in view may put down again
        self._memory: deque[Gone] = deque(maxlen=REMEMBERED)  # dice given up for gone, maybe too soon
        self._watch = watch
        self._closed_in = watch.first

    def close(self, time_s: float) -> None:
        """Every die known now is old."""
        self.closed_s, self.knocked, self._gone = time_s, [], []
        self._closed_in = self._watch.now
        self.pieces = [one for one in self.pieces if one.printed or one.covered_s > time_s - LONG_HIDDEN_S]
        for piece in (*self.pieces, *(gone.piece for gone in self._memory)):
            piece.scored |= piece.role is Role.THROWN
            piece.role = Role.OLD
            piece.suspect = piece.disputed = piece.asked = False

    def update(self, seen: list[Piece], image: Image) -> None:
        """Take in the dice at rest in the newest frame."""
        pairs = match(self.pieces, seen, image, self._watch.shaky)
        for piece, again in pairs:
            piece.become(again)
        missing = [piece for piece in self.pieces if all(piece is not one for one, _ in pairs)]
        self.note_departures(missing, seen)
        strangers = [one for one in seen if all(one is not again for _, again in pairs)]
        journeys = [(one, arrival(one.spot, self._watch)) for one in strangers]
        new = [(one, journey) for one, journey in journeys if not self._recall(one, journey, image)]
        for piece, journey in new:
            self._uncover(piece)
            piece.rest_s = journey.time_s
            if journey.way is not Way.STAYED and journey.time_s > self.closed_s and not self._printed(piece):
                piece.role = Role.THROWN if journey.way is Way.FREE else Role.PLACED
            elif self._watch.began_moving and self.closed_s == -math.inf:
                piece.role, piece.rest_s = Role.EARLY, self._watch.first.time_s
            self.pieces.append(piece)
        for piece, _ in new:
            self._find_jolted(piece, image)
        self._find_struck([piece for piece, _ in new if piece.role is Role.THROWN])
        self._explain([piece for piece, _ in new if piece.role is not Role.OLD], image)

    def review(self) -> None:
        """Bring the ledger up to date with no reading, when the picture shows nothing new."""
        now = self._watch.now
        self.note_departures(list(self.pieces), [piece for piece in self.pieces if piece.scored])
        for piece in [gone.piece for gone in self._memory if gone.piece.spot.unchanged_from(now)]:
            if all(piece.widths_to(other) > 0.5 for other in self.pieces):  # it was only covered
                self._forget(piece)
                self.pieces.append(piece)

    def hand_left(self) -> None:
        self._gone = []

    def find_knocked(self, expected: int | None) -> None:
        """Once all is at rest, take the old dice that were knocked about out of the new ones."""
        knocked, self.knocked = self.knocked, []
        if knocked:
            knocks.sort_out(knocked, self.pieces, expected)

    def note_departures(self, missing: list[Piece], seen: Sequence[Piece] = ()) -> None:
        """Find out from the pixels alone whether these dice are still there, covered, or gone."""
        fates = [Gone(piece, departure(piece.spot, self._watch)) for piece in missing]
        cuts = {gone.journey.time_s for gone in fates if gone.journey.way is Way.JUMP}
        for gone in fates:
            piece, way = gone.piece, gone.journey.way
            if way is not Way.STAYED and _landed_on(piece, seen):
                way = Way.HIDDEN
            was_hidden = piece.hidden
            piece.covered_s = min(piece.covered_s, gone.journey.time_s) if way is Way.HIDDEN else math.inf
            if way in (Way.STAYED, Way.HIDDEN):
                continue
            self.pieces.remove(piece)
            self._memory.append(gone)
            piece.lifted = was_hidden or way is Way.HAND
            rolled = way is Way.FREE and not was_hidden and gone.journey.time_s not in cuts
            if rolled and piece.role is not Role.THROWN and piece.counted:
                self.knocked.append(gone)
            else:
                self._gone.append(gone)

    def _recall(self, seen: Piece, journey: Journey, image: Image) -> bool:
        """Take back a die that was given up for gone, if it turns up exactly as it lay."""
        slack = 3 * SAME_PLACE if self._watch.shaky else SAME_PLACE / 2
        for gone in self._memory:
            piece, away_s = gone.piece, journey.time_s - gone.journey.time_s
            in_place = piece.die.value == seen.die.value and piece.widths_to(seen) < slack
            if not (in_place and away_s < FORGOTTEN_S and same_look(piece, seen, image)):
                continue
            # A slow hand the colour of the table can make a die that it uncovers seem to roll in.
            maybe_uncovered = (
                gone.journey.way is not Way.JUMP and away_s < 2 and untouched(piece, seen, image)
            )
            rolled = journey.way is Way.FREE and rolled_long(seen.spot, journey.time_s, self._watch)
            if rolled and not maybe_uncovered:
                continue
            self._forget(piece)
            piece.become(seen)
            self.pieces.append(piece)
            return True
        return False

    def _forget(self, piece: Piece) -> None:
        """It is found again."""
        piece.lifted = False
        self._gone = [gone for gone in self._gone if gone.piece is not piece]
        self.knocked = [gone for gone in self.knocked if gone.piece is not piece]
        self._memory = deque((gone for gone in self._memory if gone.piece is not piece), REMEMBERED)
        self.pieces = [one for one in self.pieces if one is not piece]

    def _printed(self, piece: Piece) -> bool:
        """A lone dot on the tray passes for a one, and a die that rolls over it makes it seem new."""
        dot = piece.die.value == 1 or bool(piece.die.doubt)
        return dot and any(map(piece.spot.unchanged_from, (self._closed_in, self._watch.first)))

    def _find_jolted(self, new: Piece, image: Image) -> None:
        """A die with the face and angle of one that just rolled off from close by, is that die."""
        for gone in self.knocked:
            old = gone.piece
            if old.best.value == new.die.value and old.widths_to(new) < 1 and same_look(old, new, image):
                self._forget(old)
                new.role, new.scored = Role.OLD, old.scored
                return

    def _find_struck(self, thrown: list[Piece]) -> None:
        """A die that went from under the throwing hand, as others landed by it, was hit and not lifted."""
        for gone in [gone for gone in self._gone if gone.journey.way is Way.HAND and gone.piece.scored]:
            near = [one for one in thrown if gone.piece.widths_to(one) < 1.6]
            if len(thrown) > 1 and any(0 < one.rest_s - gone.journey.time_s < 0.45 for one in near):
                self._gone.remove(gone)
                self.knocked.append(gone)

    def _uncover(self, new: Piece) -> None:
        """Whatever was thought to lie where a new die now does, has gone."""
        for piece in [one for one in self.pieces if one.widths_to(new) < 0.5]:
            if piece.spot.glance is not new.spot.glance and not _landed_on(piece, [new]):
                self.pieces.remove(piece)
                self._gone.append(Gone(piece, Journey(Way.JUMP, new.spot.glance.time_s)))

    def _explain(self, new: list[Piece], image: Image) -> None:
        """Find the new dice that are known ones, pushed or carried to another place."""
        thrown = [piece for piece in new if piece.role is Role.THROWN]
        sources = [gone.piece for gone in self._gone] + [piece for piece in self.pieces if piece.hidden]
        if thrown and all(self._only_brushed(piece, sources) for piece in thrown):
            for piece in thrown:
                piece.role = Role.PLACED
        for piece in new:
            twins = [source for source in sources if source.best.value == piece.die.value]
            if piece.role is Role.PLACED and twins:
                source = min(twins, key=lambda twin: twin.widths_to(piece))
                sources.remove(source)
                self._take_over(source, piece)

    def _only_brushed(self, piece: Piece, sources: list[Piece]) -> bool:
        """A die that tips or skids for a moment, beside where one has just gone, was not thrown.

        Nor was one that shows the face of a die touched a moment ago: picking up and throwing takes longer.
        """
        touched = [gone for gone in self._gone if gone.journey.way is not Way.JUMP]
        for gone in touched:
            if gone.piece.best.value == piece.die.value and piece.rest_s - gone.journey.time_s < RETHROW_S:
                return True
        near = any(source.widths_to(piece) < NUDGE for source in sources)
        if self._watch.shaky:  # places are then less sure than faces
            lately = [gone.piece for gone in self._memory if piece.rest_s - gone.journey.time_s < 2]
            near |= any(old.die.value == piece.die.value for old in lately)
        return near and not rolled_long(piece.spot, piece.rest_s, self._watch)

    def _take_over(self, source: Piece, piece: Piece) -> None:
        self._forget(source)
        if source.role in (Role.OLD, Role.MOVED, Role.EARLY):
            piece.role, piece.scored = Role.MOVED, source.scored
        else:
            piece.role, piece.rest_s = source.role, source.rest_s
            piece.suspect, piece.disputed, piece.asked = source.suspect, source.disputed, source.asked


def _landed_on(old: Piece, seen: Sequence[Piece]) -> bool:
    """Print or a sticker that passes for a die goes out of sight while a real one lies on it."""
    return old.printed and any(old.widths_to(one) < 1.3 for one in seen)
