"""Words for players. A Message is its English text, and remembers how it was made so it can be translated."""

from collections.abc import Iterable, Mapping
from typing import Any


class Message(str):
    """Make one with `msg`, `plural` or `joined`. An f-string or a string method gives plain English again."""

    template: str  # This is the msgid in the catalogues.
    many: str  # This is the msgid_plural, if the argument `n` chooses a form.
    arguments: Mapping[str, object]
    code: str  # Programs can rely on this, as it stays the same when the wording changes.

    def __new__(cls, template: str, many: str, arguments: Mapping[str, object], code: str) -> "Message":
        english = many if many and arguments["n"] != 1 else template
        self = super().__new__(cls, english.format_map(arguments))
        self.template, self.many, self.arguments, self.code = template, many, arguments, code
        return self

    def __str__(self) -> str:
        return self  # This way, str(error) can still be translated.

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.template, self.many, self.arguments, self.code)


def msg(template: str, /, *, code: str = "", **arguments: object) -> Message:
    """`msg("{name} wins!", name=name)`. The template must be a literal, for the catalogues to find it."""
    return Message(template, "", arguments, code)


def plural(one: str, many: str, n: int, /, *, code: str = "", **arguments: object) -> Message:
    """`plural("{n} point", "{n} points", points)`. Each language picks its form by its own rule."""
    return Message(one, many, {"n": n, **arguments}, code)


def joined(parts: Iterable[object], separator: str = " ") -> Message:
    """Sentences in a row, less the empty ones. It has the first code among them."""
    named = {f"part{place}": part for place, part in enumerate(parts) if part != ""}
    code = next(filter(None, (code_of(part, "") for part in named.values())), "")
    return Message(separator.join(f"{{{name}}}" for name in named), "", named, code)


def code_of(text: object, default: str = "other") -> str:
    """The code of a reason. A plain string, as from someone's own rulebook, has none."""
    return (text.code if isinstance(text, Message) else "") or default
