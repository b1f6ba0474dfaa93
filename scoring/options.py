"""House rules: how each is described to players, and read from what they type."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from scoring.errors import BadSetup
from scoring.message import msg
from scoring.words import listed, quoted

T = TypeVar("T")

MAX_NUMBER = 10**12
MAX_POINTS = 1_000_000  # The most that a house rule may give for one roll.
_YES_AND_NO = {"yes": "on", "true": "on", "no": "off", "false": "off"}


@dataclass(frozen=True)
class Choice:
    """A value as it is typed, and what it means in plain words."""

    value: str
    label: str


@dataclass(frozen=True)
class NamedTable:
    """A whole set of house rules that families know by one name."""

    name: str
    label: str
    rules: Mapping[str, str]
    typed_as: tuple[str, ...] = ()  # These names start the game with this table, as in `dicecam play zilch`.


@dataclass(frozen=True)
class Option(Generic[T]):
    """One house rule. The first choice is the default."""

    name: str
    label: str
    choices: tuple[Choice, ...]
    convert: Callable[[str], T]  # It raises ValueError for text that is no value of this rule.
    free_form: str = ""  # It describes what else may be typed, if anything.

    def __post_init__(self) -> None:
        if not self.choices:
            raise ValueError(f"the option {self.name} needs a value after its label, to be its default")

    @property
    def default(self) -> str:
        return self.choices[0].value

    def parse(self, text: str) -> T:
        try:
            return self.convert(text)
        except ValueError:
            allowed = self.free_form or listed((choice.value for choice in self.choices), "or")
            raise BadSetup(
                msg(
                    'The rule "{label}" ({name}) can\'t be {text}. Use {allowed}.',
                    code="bad_rule",
                    label=self.label,
                    name=self.name,
                    text=quoted(text),
                    allowed=allowed,
                )
            ) from None

    def describe(self, text: str) -> str:
        """Say what the value `text` means."""
        value = self.parse(text)
        meaning = next((choice.label for choice in self.choices if self.parse(choice.value) == value), text)
        return msg("{rule}: {meaning}", rule=self.label, meaning=meaning)


def one_of(name: str, label: str, **meanings: str) -> Option[str]:
    """An option with a fixed set of values, the default first."""

    def convert(text: str) -> str:
        value = text if text in meanings else _YES_AND_NO.get(text, text)
        if value not in meanings:
            raise ValueError(text)
        return value

    return Option(name, label, tuple(Choice(*pair) for pair in meanings.items()), convert)


def number(name: str, label: str, *usual: int, least: int = 1, most: int = MAX_NUMBER) -> Option[int]:
    """An option that takes any whole number. Menus offer the `usual` ones, the default first."""
    choices = tuple(Choice(str(value), str(value)) for value in usual)
    hint = msg("a whole number from {least} to {most:,}", least=least, most=most)
    return Option(name, label, choices, lambda text: _whole(text, least, most), hint)


def limit(name: str, label: str, unlimited: str, *usual: int) -> Option[int | None]:
    """An option that takes a whole number, or by default `none`, which means `unlimited`."""
    some = number(name, label, *usual)
    choices = (Choice("none", unlimited), *some.choices)
    hint = msg("{number}, or none", number=some.free_form)
    return Option(name, label, choices, lambda text: None if text == "none" else some.convert(text), hint)


def _whole(text: str, least: int, most: int) -> int:
    """Thousands may be set off as any of the languages does it: 15,000, 15.000 or 15 000."""
    if not re.fullmatch(r"[0-9]{1,20}|[1-9][0-9]{0,2}([,. ])[0-9]{3}(\1[0-9]{3}){0,5}", text):
        raise ValueError(text)
    value = int(re.sub("[,. ]", "", text))
    if not least <= value <= most:
        raise ValueError(text)
    return value
