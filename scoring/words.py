"""Small pieces of English for messages."""

from collections.abc import Iterable
from difflib import get_close_matches

_QUOTED_CHARS = 40


def count(number: int, one: str, many: str = "") -> str:
    """Give "1 roll" or "3 rolls"."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def dice(number: int) -> str:
    return count(number, "die", "dice")


def listed(items: Iterable[object], joiner: str = "and") -> str:
    """Give "a, b and c"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} {joiner} {last}" if most else last


def quoted(text: str) -> str:
    """Quote what a user typed: on one short line, with control characters spelt out."""
    return repr(text if len(text) <= _QUOTED_CHARS else text[:_QUOTED_CHARS] + "...")


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Give " Did you mean x?" when one of `known` is close, and otherwise nothing."""
    close = get_close_matches(typed[:_QUOTED_CHARS], list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def percent(chance: float) -> str:
    """Give a chance to one decimal, never rounded to a certainty that it is not."""
    if 0 < chance < 0.0005:
        return "under 0.1%"
    if 0.9995 <= chance < 1:
        return "over 99.9%"
    return f"{chance:.1%}"
