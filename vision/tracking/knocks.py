"""Find, among the dice that have just come to rest, the old ones that were knocked about."""

import math

from vision.tracking.journey import Way
from vision.tracking.matching import NUDGE
from vision.tracking.piece import Gone, Piece, Role

ROLLS_S = 0.9  # the longest that a die rolls on once it is struck


def still_about(knocked: list[Gone], pieces: list[Piece]) -> list[Gone]:
    """One that left long before any die came to rest has left the tray, if only in an unseen hand."""
    rests = [one.rest_s for one in pieces if one.role is not Role.OLD]
    return [one for one in knocked if any(-0.1 <= rest_s - one.journey.time_s < ROLLS_S for rest_s in rests)]


def maybe_struck(gone: list[Gone], pieces: list[Piece], knocked: int, expected: int | None) -> list[Gone]:
    """Old dice that seemed to go under a hand as others landed by them. That may have been a heap of dice.

    It matters only if there are more new dice than are due, less those known to be `knocked`.
    """
    rests = [one.rest_s for one in pieces if one.role is Role.THROWN]
    new = (one for one in pieces if one.role in (Role.THROWN, Role.PLACED) and one.counted)
    thrown = [one for one in new if any(abs(one.rest_s - rest_s) < ROLLS_S for rest_s in rests)]
    spare = len(thrown) - knocked - (1 if expected is None else expected)
    struck = [
        one
        for one in gone
        if one.piece.role in (Role.OLD, Role.MOVED)
        and one.piece.brought
        and one.journey.way is not Way.JUMP
        and any(
            0 < new.rest_s - one.journey.time_s < ROLLS_S and one.piece.widths_to(new) < NUDGE
            for new in thrown
        )
    ]
    return struck[: max(spare, 0)]


def sort_out(knocked: list[Gone], pieces: list[Piece], expected: int | None) -> None:
    """Make the likeliest piece old for each `knocked` die. If that is a guess, the rest are suspect."""
    since_s = min(gone.journey.time_s for gone in knocked) - 0.1
    new = [one for one in pieces if one.role not in (Role.OLD, Role.MOVED) and one.rest_s >= since_s]
    earlier = [one for one in pieces if one.role is Role.THROWN and one not in new]
    left, guessed = list(new), False
    for gone in knocked[: len(new)]:
        best = min(left, key=lambda one: _unlikeness(gone.piece, one))
        guessed |= not _plainly_same(gone.piece, best, left)
        best.role = Role.OLD
        left.remove(best)
    faces = sorted(one.die.value for one in new)
    if not guessed or (left and len(set(faces)) == 1):  # with equal faces, any guess gives the same roll
        return
    count = len(new) + len(earlier)
    whole_roll = count == expected or (not left and count > (expected or 0))
    if whole_roll and faces != sorted(gone.piece.die.value for gone in knocked):
        left = new  # the old dice may have left the tray, and these be a throw after all
    for piece in left:
        piece.role, piece.suspect = Role.THROWN, True


def _unlikeness(old: Piece, new: Piece) -> float:
    return old.widths_to(new) + (0 if old.best.value == new.die.value else 2)


def _plainly_same(old: Piece, best: Piece, new: list[Piece]) -> bool:
    """The die that struck it often stops nearby, so being the nearest is not enough."""
    distance = old.widths_to(best)
    rivals = [old.widths_to(one) for one in new if one.die.value != best.die.value]
    alone = distance < NUDGE and min(rivals, default=math.inf) > 2 * distance + 1
    return old.best.value == best.die.value and (distance < 0.6 or alone)
