"""Find, among the dice that have just come to rest, the old ones that were knocked about."""

import math

from vision.tracking.matching import NUDGE
from vision.tracking.piece import Gone, Piece, Role


def sort_out(knocked: list[Gone], pieces: list[Piece], expected: int | None) -> None:
    """Make the likeliest piece old for each `knocked` die. If that is a guess, the rest are suspect."""
    since_s = min(gone.journey.time_s for gone in knocked) - 0.1
    new = [one for one in pieces if one.role is not Role.OLD and one.rest_s >= since_s]
    earlier = [one for one in pieces if one.role is Role.THROWN and one not in new]
    left, guessed = list(new), False
    for gone in knocked[: len(new)]:
        best = min(left, key=lambda one: _unlikeness(gone.piece, one))
        guessed |= not _plainly_same(gone.piece, best, left)
        best.role, best.scored = Role.OLD, gone.piece.scored
        left.remove(best)
    faces = sorted(one.die.value for one in new)
    if not guessed or (left and len(set(faces)) == 1):  # with equal faces, any guess gives the same roll
        return
    whole_roll = not left if expected is None else len(new) + len(earlier) == expected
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
