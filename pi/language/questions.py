"""The tracker's questions in words that can be translated, chosen by their codes."""

from collections.abc import Collection, Sequence

from scoring import words
from scoring.message import Message, joined, msg, plural
from vision.tracking import Question

_PLAIN = {
    "unread": msg("Something landed that I can't read as a die: throw it again, or type the values."),
    "lost": msg("A die rolled, but I didn't see it stop: throw again, or type the values."),
    "dark": msg("It is too dark: add light."),
    "cut_off": msg("A die is partly out of view: throw it again."),
    "leaning": msg("A die is leaning on the wall or on another die: throw it again."),
    "covered": msg("A die is partly covered: take away what lies on it, or throw it again."),
    "glare": msg("There is glare on one die: move the lamp, or shade it."),
    "blurred": msg("The dice are blurred or too small: focus the camera, or lower it."),
    "unknown_face": msg("A die shows something other than pips: teach these dice on the Set up page."),
    "unclear": msg("One die is hard to read: check its value."),
    "maybe_die": msg("Something may or may not be a die: clear the tray of other things."),
}
# Continue scores these dice as they were read, and the question says so.
_OFFERS = {
    "knocked": msg("A die that lay there was knocked, and I can't tell which."),
    "left_over": msg("Some of these are left from a throw that did not count."),
    "wrong_dice": msg("The dice that were to be thrown still lie there."),
    "snatched": msg("The dice were picked up before I was sure of them."),
}


def worded(question: Question) -> Message:
    """The question with its code. One that has no words here keeps the tracker's English."""
    text = _words(question.code, question.values, question.counts) or question.reason
    return Message("{text}", "", {"text": text}, question.code)


def _words(code: str, values: Sequence[int], counts: Collection[int]) -> str | None:
    if code in ("too_many", "too_few", "too_few_gone") and counts:
        return _wrong_count(code, len(values), counts)
    if code == "not_seen_rolling":
        cause = plural("I didn't see it roll.", "I didn't see them all roll.", len(values))
    elif code in _OFFERS:
        cause = _OFFERS[code]
    else:
        return _PLAIN.get(code)
    return joined([cause, msg("Press Continue to score {values}, or throw again.", values=joined(values))])


def _wrong_count(code: str, landed: int, counts: Collection[int]) -> str:
    due = words.listed(sorted(counts), "or")
    if code == "too_many":
        cure = msg("throw again with {due}", due=due)
    elif code == "too_few_gone":
        cure = msg("throw again with {due}, or type the values", due=due)
    else:
        missing = min((count - landed for count in counts if count > landed), default=1)
        cure = plural(
            "throw the missing die, or type the values", "throw the missing dice, or type the values", missing
        )
    return plural(
        "{n} die landed, but this roll takes {due}: {cure}.",
        "{n} dice landed, but this roll takes {due}: {cure}.",
        landed,
        due=due,
        cure=cure,
    )
