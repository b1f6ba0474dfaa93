"""Tell which dice of a new reading are known ones that have not been touched."""

import math

from vision.reading import Image, Point
from vision.tracking.eyes import resemblance
from vision.tracking.piece import Piece
from vision.tracking.watch import Watch

SAME_PLACE = 0.35  # die widths
NUDGE = 2.5  # die widths that a push or a knock may move a die
SAME_LOOK, VERY_SAME_LOOK = 0.75, 0.93

Pair = tuple[Piece, Piece]  # as known, and as seen now


def match(known: list[Piece], seen: list[Piece], image: Image, watch: Watch) -> list[Pair]:
    """Pair the dice that look the same and lie in the same places, or have all shifted alike."""
    alike = [(old, new, _offset(old, new)) for old in known for new in seen if _alike(old, new, image, watch)]
    slack = 1.5 * SAME_PLACE if watch.shaky else SAME_PLACE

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
    return _same_pips(old, new) or resemblance(old.face, image, new.die) > bar


def untouched(old: Piece, new: Piece, image: Image) -> bool:
    if old.widths_to(new) > SAME_PLACE / 4:
        return False
    return _same_pips(old, new) or resemblance(old.face, image, new.die) > VERY_SAME_LOOK


def _same_pips(old: Piece, new: Piece) -> bool:
    """A die that stops against another changes its picture, but not its pips. A lone pip shows no angle."""
    before, after = (
        [complex(x - die.x, y - die.y) / die.size for x, y in die.pips] for die in (old.die, new.die)
    )
    if len(before) != len(after) or not before:
        return False
    if len(before) == 1:
        return old.brought and old.widths_to(new) < SAME_PLACE / 4
    return all(min(abs(pip - other) for other in after) < 0.06 for pip in before)


def _alike(old: Piece, new: Piece, image: Image, watch: Watch) -> bool:
    if old.widths_to(new) > (2 * NUDGE if old.die.value == new.die.value else SAME_PLACE):
        return False
    return (old.printed and _same_dot(old, new)) or same_look(old, new, image) or _read_again(old, new, watch)


def _read_again(old: Piece, new: Piece, watch: Watch) -> bool:
    """Nothing has moved there, so it is the same thing, however differently it was read."""
    spot = old.spot
    if old.widths_to(new) > SAME_PLACE or not spot.shows_in(new.spot.glance):
        return False
    return not any(spot.stirred_in(glance, 0.4) for glance in watch.since(spot.glance.time_s))


def _same_dot(old: Piece, new: Piece) -> bool:
    """A one looks alike at every angle, so only the exact place tells print from a die on top of it."""
    slack = SAME_PLACE if new.die.doubt else SAME_PLACE / 3  # half covered, it is placed less well
    same = old.die.value == new.die.value and new.spot.same_colour_in(old.spot.glance)
    exact = old.widths_to(new) < slack and (same or bool(new.die.doubt))
    return exact or (old.widths_to(new) < 1 and new.spot.unchanged_from(old.spot.glance))


def _offset(old: Piece, new: Piece) -> Point:
    (x, y), (new_x, new_y) = old.place_in(new), new.spot.centre
    return (new_x - x) / old.spot.width, (new_y - y) / old.spot.width
