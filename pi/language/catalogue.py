"""Reading a language's catalogue, and putting messages into that language.

The catalogues are read as translators write them, and are not compiled to .mo files. That leaves no build
step and no stale copy, and it lets `read` set aside an entry whose slip would crash a game. The page needs
each whole catalogue too, which gettext does not offer. Reading one takes a few hundredths of a second, once.
"""

import gettext
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from scoring.message import Message, msg
from scoring.players import is_stand_in

FOLDER = Path(__file__).with_name("locales")
ENGLISH = "en"  # English stands in the code, and has no file.
# The page is told the plural form of each count below this. Larger counts go by their last two digits.
PLURAL_TABLE = 200


@dataclass(frozen=True)
class Language:
    code: str = ENGLISH
    name: str = "English"  # It is spelt in the language itself.
    # The translations of each English template, one for each plural form.
    texts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    plural_form: Callable[[int], int] = lambda n: int(n != 1)
    marks: str = ",."  # The first stands between thousands, and the second before decimals.

    def translate(self, text: str, names: Mapping[str, str] | None = None) -> str:
        """A plain string is someone's own text, and stays. `names` gives what to call players instead."""
        if not isinstance(text, Message):
            return text
        arguments = {key: self._argument(value, names or {}) for key, value in text.arguments.items()}
        return self._template(text).format_map(arguments)

    def translate_all(self, data: Any) -> Any:
        """A copy of JSON data with every message in it translated."""
        if isinstance(data, Mapping):
            return {key: self.translate_all(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.translate_all(item) for item in data]
        return self.translate(data) if isinstance(data, Message) else data

    def as_json(self) -> dict[str, Any]:
        """What the page needs to do the same."""
        forms = [self.plural_form(n) for n in range(PLURAL_TABLE)]
        return {"language": self.code, "texts": dict(self.texts), "forms": forms}

    def _template(self, message: Message) -> str:
        n = message.arguments["n"] if message.many else None
        if forms := self.texts.get(message.template):
            return forms[min(self.plural_form(abs(n)), len(forms) - 1) if isinstance(n, int) else 0]
        return message.many if message.many and n != 1 else message.template

    def _argument(self, value: object, names: Mapping[str, str]) -> object:
        if isinstance(value, Message):
            return self.translate(value, names)
        if isinstance(value, str):
            return self.translate(names.get(value) or _shown_name(value))
        return _Number(value, self.marks) if isinstance(value, int | float) else value


@dataclass(frozen=True)
class _Number:
    value: float
    marks: str

    def __format__(self, spec: str) -> str:
        return format(self.value, spec).translate(str.maketrans(",.", self.marks))


def _shown_name(name: str) -> str:
    """The names that dicecam itself gives are stored in English."""
    if numbered := re.fullmatch(r"Player (\d+)", name):
        return msg("Player {number}", number=numbered[1])
    if is_stand_in(name):
        return (
            msg("Former player {number}", number=name.split()[-1])
            if name[-1].isdigit()
            else msg("Former player")
        )
    return name


@cache
def codes() -> tuple[str, ...]:
    return (ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po")))


@cache
def language(code: str) -> Language:
    """One of `codes`."""
    return Language() if code == ENGLISH else read(FOLDER / f"{code}.po")


def read(path: Path) -> Language:
    """An entry that is unfinished, or asks for an argument that it is not given, stays in English."""
    from babel import Locale, numbers  # Babel is slow to load, and English does not need it.
    from babel.messages.pofile import read_po

    locale = Locale.parse(path.stem, sep="-")
    with path.open("rb") as file:
        catalogue = read_po(file, locale=locale)
    texts = {}
    for entry in catalogue:
        english, forms = forms_of(entry.id), forms_of(entry.string)
        given = set().union(*map(placeholders, english)) | ({("n", "")} if entry.pluralizable else set())
        if entry.id and not entry.fuzzy and all(form and placeholders(form) <= given for form in forms):
            texts[english[0]] = forms
    name = locale.get_display_name() or path.stem
    marks = numbers.get_group_symbol(locale)[0] + numbers.get_decimal_symbol(locale)[0]
    plural_form = gettext.c2py(catalogue.plural_expr)
    return Language(path.stem, name[0].upper() + name[1:], texts, plural_form, marks)


def forms_of(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def placeholders(template: str) -> set[tuple[str, str]]:
    """Each field's name and format. Braces that don't match count as a field that no one gives."""
    try:
        return {(name, spec or "") for _, name, spec, _ in Formatter().parse(template) if name is not None}
    except ValueError:
        return {("{", "")}


def best_for(accept_language: str, otherwise: str = ENGLISH) -> Language:
    """The first language of a browser's Accept-Language that dicecam has. Browsers list them best first."""
    known = {code.lower(): code for code in codes()}
    for entry in accept_language.split(","):
        tag = entry.partition(";")[0].strip().lower()
        if code := known.get(tag) or known.get(tag.partition("-")[0]):
            return language(code)
    return language(otherwise)
