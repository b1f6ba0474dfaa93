"""Small pieces of messages."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from scoring.message import joined, msg, plural

_QUOTED_CHARS = 40
_MOST_LISTED_DICE = 6


def count(number: int, one: str, many: str = "") -> str:
    """Give "1 roll" or "3 rolls", in English only. Words for players use `plural`."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def dice(number: int) -> str:
    return plural("{n} die", "{n} dice", number)


def faces(values: Sequence[int]) -> str:
    """Give "3, 4 and 6". More than six dice would take too long to say, so they are given by counts."""
    if len(values) <= _MOST_LISTED_DICE:
        return listed(values)
    counted = (
        plural("{n} one", "{n} ones", values.count(1)),
        plural("{n} two", "{n} twos", values.count(2)),
        plural("{n} three", "{n} threes", values.count(3)),
        plural("{n} four", "{n} fours", values.count(4)),
        plural("{n} five", "{n} fives", values.count(5)),
        plural("{n} six", "{n} sixes", values.count(6)),
    )
    return listed(said for said in counted if said.arguments["n"])


def listed(items: Iterable[object], joiner: str = "and") -> str:
    """Give "a, b and c", or "a, b or c"."""
    *most, last = map(str, items)
    if not most:
        return joined([last])
    if joiner == "or":
        return msg("{most} or {last}", most=joined(most, ", "), last=last)
    return msg("{most} and {last}", most=joined(most, ", "), last=last)


def quoted(text: str) -> str:
    """Quote what a user typed: on one short line, with control characters spelt out."""
    return repr(text if len(text) <= _QUOTED_CHARS else text[:_QUOTED_CHARS] + "...")


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Give " Did you mean x?" when one of `known` is close, and otherwise nothing."""
    close = get_close_matches(typed[:_QUOTED_CHARS], list(known), n=1)
    return msg(" Did you mean {name}?", name=close[0]) if close else ""


def percent(chance: float) -> str:
    """Give a chance to one decimal, never rounded to a certainty that it is not."""
    if 0 < chance < 0.0005:
        return msg("under 0.1%")
    if 0.9995 <= chance < 1:
        return msg("over 99.9%")
    return msg("{percent:.1f}%", percent=100 * chance)
