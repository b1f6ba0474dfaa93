"""Decide whether the new dice in the tray are a roll, a question, or nothing yet. No pixels here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.reading import Doubt
from vision.tracking.events import QuestionKind
from vision.tracking.piece import Piece, Role

TOGETHER_S = 0.8  # dice of one throw come to rest within this of each other, spinners aside
LATE_DIE_S = 4.0  # time to fetch a die from the floor, or to notice one left in the hand
WORDS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")


@dataclass(frozen=True)
class Verdict:
    pieces: tuple[Piece, ...]
    kind: QuestionKind | None = None  # None: a roll
    reason: str = ""
    acceptable: bool = False
    by_hand: bool = False

    @property
    def rest_s(self) -> float:
        return max((piece.rest_s for piece in self.pieces), default=-math.inf)

    @property
    def in_sight(self) -> bool:
        """All its dice are in view, or were sure and in view together before a hand came over them."""
        return all(not one.hidden or (one.certain and one.covered_s > self.rest_s) for one in self.pieces)

    @property
    def was_snatched(self) -> bool:
        """A die has gone with nothing said. Dice set down count only as a whole roll that lay or rolled."""
        gone = [one for one in self.pieces if one.lifted and not one.asked]
        if self.by_hand:
            lay = (one.loose or one.spot.glance.time_s - self.rest_s > TOGETHER_S for one in gone)
            return self.acceptable and any(lay)
        return bool(gone)

    def within(self, other: "Verdict") -> bool:
        return set(self.pieces) <= set(other.pieces)

    def snatched(self) -> "Verdict":
        """The question for when these dice have been picked up with nothing said about them."""
        reason = "The dice were picked up before I had read them all: type the values, or throw again."
        return replace(self, kind=self.kind or QuestionKind.UNCLEAR, reason=reason, acceptable=False)

    def beside_unread(self, expected: int | None) -> "Verdict":
        """The verdict, given that something else rolled in which the reader takes for no die."""
        if self.kind is QuestionKind.TOO_FEW or (self.kind is None and expected is None):
            return replace(self, kind=QuestionKind.UNCLEAR, reason=UNREAD.reason)
        return self


UNREAD = Verdict(
    (),
    QuestionKind.UNCLEAR,
    "Something landed that I can't read as a die: throw it again, or type the values.",
)
LOST = replace(UNREAD, reason="A die rolled, but I didn't see it stop: throw again, or type the values.")


def judge(pieces: Sequence[Piece], expected: int | None, accept_placed: bool) -> Verdict | None:
    """What the dice would come to if nothing more happened."""
    pieces = [piece for piece in pieces if not _phantom(piece, pieces, expected)]
    group = _thrown_group(pieces, expected) or _placed_group(pieces, expected)
    if not group:
        return None
    dice = tuple(sorted(group, key=lambda piece: (piece.die.x, piece.die.y)))
    by_hand = not all(piece.role is Role.THROWN or _fell_with(piece, dice) for piece in dice)
    kind, reason = _objection(dice, expected, by_hand and not accept_placed) or (None, "")
    return Verdict(dice, kind, reason, expected in (None, len(dice)), by_hand)


def _objection(dice: Sequence[Piece], expected: int | None, placed: bool) -> tuple[QuestionKind, str] | None:
    doubts = [doubt for piece in dice if (doubt := piece.best.doubt)]
    if expected is not None and len(dice) > expected:
        return QuestionKind.TOO_MANY, f"{_landed(len(dice), expected)}: throw again with {expected}."
    if expected is not None and len(dice) < expected:
        if Doubt.LEANING in doubts:
            return QuestionKind.UNCLEAR, Doubt.LEANING.value
        missing = "the missing die" if expected - len(dice) == 1 else "the missing dice"
        return QuestionKind.TOO_FEW, f"{_landed(len(dice), expected)}: throw {missing}, or type the values."
    if doubts:
        return QuestionKind.UNCLEAR, doubts[0].value
    answer = f"Press Continue to score {' '.join(str(piece.best.value) for piece in dice)}, or throw again."
    if any(piece.suspect for piece in dice):
        return QuestionKind.KNOCKED, f"A die that lay there was knocked, and I can't tell which. {answer}"
    if any(piece.disputed for piece in dice):
        return QuestionKind.UNCLEAR, f"Some of these are left from a throw that did not count. {answer}"
    if placed:
        return QuestionKind.PLACED, f"I didn't see {'it' if len(dice) == 1 else 'them all'} roll. {answer}"
    return None


def _landed(count: int, expected: int) -> str:
    number = WORDS[count] if count < len(WORDS) else str(count)
    return f"{number} {'die' if count == 1 else 'dice'} landed, but this roll takes {expected}"


def _fell_with(piece: Piece, dice: Sequence[Piece]) -> bool:
    """Some dice of a throw stop under the throwing hand, or between two frames."""
    return any(one.role is Role.THROWN and abs(one.rest_s - piece.rest_s) < TOGETHER_S for one in dice)


def _thrown_group(pieces: Sequence[Piece], expected: int | None) -> list[Piece]:
    thrown = [piece for piece in pieces if piece.role is Role.THROWN]
    if not thrown:
        return []
    if sum(piece.plain for piece in thrown) == expected:
        thrown = [piece for piece in thrown if piece.plain or not piece.on_print]
    if sum(piece.counted for piece in thrown) == expected:
        thrown = [piece for piece in thrown if piece.counted or piece.die.doubt is not Doubt.MAYBE_DIE]
    group = thrown + [
        one for one in pieces if one.role is Role.PLACED and one.counted and _fell_with(one, thrown)
    ]
    if expected is None:
        group += [
            one for one in pieces if one.role is Role.EARLY and not one.die.doubt and _fell_with(one, thrown)
        ]
        last_s = max(piece.rest_s for piece in group)
        bared = [one for one in pieces if one.role is Role.PLACED and one.counted and one.rest_s > last_s]
        if bared:  # by a hand that stayed over them
            return group + bared
    latest = _latest(group, TOGETHER_S)
    earlier = [piece for piece in group if piece not in latest]
    start_s = min(piece.rest_s for piece in latest)
    given_up = all(piece.asked or start_s - piece.rest_s > LATE_DIE_S for piece in earlier)
    if given_up and expected in (None, len(latest)) and not (expected is None and _mends(earlier)):
        return latest  # a whole new throw, beside dice that came to nothing
    if expected is None or len(group) >= expected:
        return group
    first_s = min(piece.rest_s for piece in thrown)
    spare = [piece for piece in pieces if piece not in group and piece.role is not Role.OLD]
    for extra in (
        [piece for piece in spare if _fell_with(piece, thrown) and piece.counted],
        [piece for piece in spare if _fell_with(piece, thrown)],
        [piece for piece in spare if piece.role is Role.PLACED and piece.rest_s > first_s],
    ):
        if len(group) + len(extra) == expected:
            return group + extra
    return group


def _mends(earlier: Sequence[Piece]) -> bool:
    """With no count to go by, sure dice that wait beside a doubtful one join its second throw."""
    return all(piece.certain and not piece.suspect for piece in earlier)


def _placed_group(pieces: Sequence[Piece], expected: int | None) -> list[Piece]:
    placed = _latest([piece for piece in pieces if piece.role is Role.PLACED and piece.counted], LATE_DIE_S)
    if not placed or expected is None:
        return placed
    last = _latest(placed, TOGETHER_S)
    last_s = max(piece.rest_s for piece in last)
    # Dice from a cup may show, by chance, the faces of those just picked up; or be hard to make out.
    beside = [
        piece
        for piece in pieces
        if piece.role in (Role.MOVED, Role.PLACED)
        and piece not in last
        and abs(piece.rest_s - last_s) < TOGETHER_S
    ]
    for group in (last, last + [piece for piece in beside if piece.counted], last + beside, placed):
        if len(group) == expected:
            return group
    # A die or two put down is tidying; about a whole roll's worth is a cup that went wrong.
    return last if len(last) >= max(expected - 1, 2) else []


def _latest(pieces: Sequence[Piece], gap_s: float) -> list[Piece]:
    """The last dice to come to rest, back to the first pause of `gap_s`."""
    latest: list[Piece] = []
    for piece in sorted(pieces, key=lambda one: -one.rest_s):
        if latest and latest[-1].rest_s - piece.rest_s > gap_s:
            break
        latest.append(piece)
    return latest


def _phantom(piece: Piece, pieces: Sequence[Piece], expected: int | None) -> bool:
    """A maybe right against a die is mostly that die's side or shadow.

    So is a doubtful die too close to a plain one for both to lie flat: a stack shows in the count.
    """
    if not piece.counted:
        return any(one.counted and one.widths_to(piece) < 1.0 for one in pieces)
    plain = (one for one in pieces if one.plain and not one.hidden and not one.printed)
    return expected is not None and not piece.plain and any(one.widths_to(piece) < 0.8 for one in plain)
