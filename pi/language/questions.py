"""The words for the tracker's questions: what is wrong, and what to do about it."""

from collections.abc import Sequence

from scoring.message import Message, joined, msg, plural
from scoring.words import listed
from vision.reading import Doubt
from vision.tracking import Question


def worded(question: Question) -> Message:
    text = words(question.code, question.values, question.counts) or question.reason
    return Message("{text}", "", {"text": text}, question.code)


def words(code: str, values: Sequence[int], counts: Sequence[int]) -> str | None:
    """`values` are the dice in question, and `counts` those allowed. None for an unknown code."""
    return _of_a_doubt(code) or _of_a_count(code, len(values), counts) or _of_a_throw(code, values)


def _of_a_doubt(code: str) -> str | None:
    # The reader's own sentence names a command, which players don't have.
    if code == Doubt.UNKNOWN_FACE.code:
        return msg("A die shows something other than pips: teach these dice on the Set up page.")
    return next((Message(doubt.value, "", {}, code) for doubt in Doubt if doubt.code == code), None)


def _of_a_count(code: str, landed: int, counts: Sequence[int]) -> str | None:
    due = listed(counts or [0], "or")
    if code == "too_few":
        missing = min((count - landed for count in counts if count > landed), default=1)
        cure = plural("throw the missing die", "throw the missing dice", missing)
    elif code in ("too_many", "too_few_gone"):
        cure = msg("throw again with {due}", due=due)
    else:
        return None
    return plural(
        "{n} die landed, but this roll takes {due}: {cure}.",
        "{n} dice landed, but this roll takes {due}: {cure}.",
        landed,
        due=due,
        cure=cure,
    )


def _of_a_throw(code: str, values: Sequence[int]) -> str | None:
    if code == "unread":
        return msg("Something landed that I can't read as a die: throw it again.")
    if code == "lost":
        return msg("A die rolled, but I didn't see it stop: throw again.")
    said = {
        "knocked": msg("A die that lay there was knocked, and I can't tell which."),
        "left_over": msg("Some of these are left from a throw that did not count."),
        "wrong_dice": msg("The dice that were to be thrown still lie there."),
        "not_seen_rolling": plural("I didn't see it roll.", "I didn't see them all roll.", len(values)),
    }.get(code)
    offer = msg("Press Continue to score {values}, or throw again.", values=joined(values))
    return said and joined([said, offer])
