"""Remember the dice that have left their places, and know them if they turn up again."""

import math
from collections import deque

from vision.reading import Image
from vision.tracking.arrivals import Arrival
from vision.tracking.flight import FLIGHT_S, PROOF
from vision.tracking.journey import Way
from vision.tracking.matching import SAME_PLACE, same_look, untouched
from vision.tracking.piece import Gone, Piece, Role
from vision.tracking.shot import Shot

REMEMBERED = 16  # dice
FORGOTTEN_S = 6.0


class Absent:
    def __init__(self) -> None:
        self.knocked: list[Gone] = []  # old dice that rolled off, and are not yet found again
        self.in_hand: list[Gone] = []  # dice that a hand still in view may put down again
        self.remembered: deque[Gone] = deque(maxlen=REMEMBERED)  # given up for gone, maybe too soon

    @property
    def lifted_s(self) -> float:
        """When a hand last took a die."""
        return max((gone.journey.time_s for gone in self.remembered if gone.piece.lifted), default=-math.inf)

    def add(self, gone: Gone, knocked: bool) -> None:
        self.remembered.append(gone)
        (self.knocked if knocked else self.in_hand).append(gone)

    def found(self, piece: Piece) -> None:
        piece.lifted = False
        self.in_hand = [gone for gone in self.in_hand if gone.piece is not piece]
        self.knocked = [gone for gone in self.knocked if gone.piece is not piece]
        self.remembered = deque((gone for gone in self.remembered if gone.piece is not piece), REMEMBERED)

    def uncovered(self, came: Arrival, image: Image, calm: Shot) -> Piece | None:
        """The die that this one is, if it turns up exactly as that lay. `calm` is from before it came."""
        seen = came.piece
        for gone in self.remembered:
            piece, away_s = gone.piece, came.time_s - gone.journey.time_s
            if not (away_s < FORGOTTEN_S and _in_place(piece, seen) and same_look(piece, seen, image)):
                continue
            # A slow hand the colour of the table can make a die that it uncovers seem to roll in.
            only_covered = piece.printed or (gone.journey.way is not Way.JUMP and away_s < 2)
            looked_since = calm.glance.time_s > gone.journey.time_s
            if untouched(piece, seen, image):
                never_left = looked_since and calm.has_marks_of(seen, image)
                another = not (only_covered or never_left) and came.replaces(piece.spot)
            else:
                left = looked_since and piece.spot.bare_in(calm.glance)
                another = away_s > FLIGHT_S and (came.flew or (left and came.sightings >= PROOF / 2))
            if not another:
                return piece
        return None

    def jolted(self, new: Piece, image: Image) -> Piece | None:
        """The die that this one is, if it has the face and angle of one that just left from close by."""
        just_left = [one for one in self.in_hand if -0.1 < new.rest_s - one.journey.time_s < 0.45]
        for gone in self.knocked + [one for one in just_left if one.piece.role is Role.OLD]:
            old = gone.piece
            if old.best.value == new.die.value and old.widths_to(new) < 1 and same_look(old, new, image):
                return old
        return None


def _in_place(old: Piece, new: Piece) -> bool:
    """Either on the table or in the picture, since the camera may only have seemed to move."""
    widths = min(old.widths_to(new), math.dist(old.spot.centre, new.spot.centre) / new.spot.width)
    return old.die.value == new.die.value and widths < SAME_PLACE / (1 if new.spot.glance.shaky else 2)
