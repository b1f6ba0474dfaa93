"""Tell which dice of a new reading are known ones that have not been touched."""

import math

from vision.reading import Image, Point
from vision.tracking.eyes import resemblance
from vision.tracking.piece import Piece

SAME_PLACE = 0.35  # die widths
NUDGE = 2.5  # die widths that a push or a knock may move a die
SAME_LOOK, VERY_SAME_LOOK = 0.75, 0.93

Pair = tuple[Piece, Piece]  # as known, and as seen now


def match(known: list[Piece], seen: list[Piece], image: Image, shaky: bool) -> list[Pair]:
    """Pair the dice that look the same and lie in the same places, or have all shifted alike."""
    alike = [(old, new, _offset(old, new)) for old in known for new in seen if _alike(old, new, image)]
    slack = 3 * SAME_PLACE if shaky else SAME_PLACE

    def agreeing(shift: Point) -> list[Pair]:
        pairs: list[Pair] = []
        for old, new, offset in alike:
            taken = any(old is one or new is other for one, other in pairs)
            if math.dist(offset, shift) < slack and not taken:
                pairs.append((old, new))
        return pairs

    unmoved = [(old, new) for old, new in agreeing((0, 0)) if not old.printed or _same_dot(old, new)]
    shifts = [offset for *_, offset in alike if math.hypot(*offset) > SAME_PLACE / 3]
    shifted = max(map(agreeing, shifts), key=len, default=[])
    return shifted if len(shifted) > max(len(unmoved), 1) else unmoved


def same_look(old: Piece, new: Piece, image: Image) -> bool:
    """Reads of different values need a much closer look to pass as a misread of one die."""
    bar = SAME_LOOK if old.die.value == new.die.value else VERY_SAME_LOOK
    return resemblance(old.face, image, new.die) > bar


def untouched(old: Piece, new: Piece, image: Image) -> bool:
    return old.widths_to(new) < SAME_PLACE / 4 and resemblance(old.face, image, new.die) > VERY_SAME_LOOK


def _alike(old: Piece, new: Piece, image: Image) -> bool:
    if old.widths_to(new) > (2 * NUDGE if old.die.value == new.die.value else SAME_PLACE):
        return False
    return (old.printed and _same_dot(old, new)) or same_look(old, new, image)


def _same_dot(old: Piece, new: Piece) -> bool:
    """A one looks alike at every angle, so only the exact place tells print from a die on top of it."""
    exact = old.widths_to(new) < SAME_PLACE / 3 and old.die.value == new.die.value
    return exact or (old.widths_to(new) < 1 and new.spot.unchanged_from(old.spot.glance))


def _offset(old: Piece, new: Piece) -> Point:
    (x, y), (new_x, new_y) = old.place_in(new), new.spot.centre
    return (new_x - x) / old.spot.width, (new_y - y) / old.spot.width
