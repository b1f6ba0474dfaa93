"""The moves of a game, and rolls as people type them."""

import re
from dataclasses import dataclass, field

from scoring.errors import BadRoll
from scoring.typed import plain
from scoring.words import quoted

FACES = (1, 2, 3, 4, 5, 6)
_SEPARATORS = re.compile(r"[\s,;+\-\u2010-\u2015\u2212\u30fb\u30fc]+")


@dataclass(frozen=True)
class Roll:
    """The dice just thrown. `picture` is a name that travels with the roll; the rules never look at it."""

    values: tuple[int, ...]
    picture: str | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", tuple(self.values))
        if not self.values:
            raise BadRoll("A roll needs at least one die. Give the value of each, such as 3 4 6.")
        for value in self.values:
            if type(value) is not int or value not in FACES:
                raise BadRoll(f"{value!r:.20} is no face of a die. Use 1 to 6.")

    def __str__(self) -> str:
        return " ".join(map(str, self.values))


@dataclass(frozen=True)
class Stop:
    """The player ends the turn and banks its total."""

    def __str__(self) -> str:
        return "stop"


@dataclass(frozen=True)
class Pass:
    """A roll that was earned but never thrown. Only mending makes it, in games that have no Stop."""

    def __str__(self) -> str:
        return "pass"


Move = Roll | Stop | Pass


def parse_roll(text: str) -> Roll:
    """Read `3 4 6`, `3,4,6`, `3-4-6` or `346`."""
    typed = plain(text)
    groups = [group for group in _SEPARATORS.split(typed) if group]
    digits = "".join(groups)
    if not (digits.isascii() and digits.isdigit()) or typed.startswith("-"):
        raise BadRoll(f"{quoted(text.strip())} is not a roll. Type the value of each die, such as 3 4 6.")
    # "3 12" is more likely a slip than three dice, so digits run together only when all of them do.
    if len(groups) > 1 and len(digits) > len(groups):
        raise BadRoll(f"{quoted(max(groups, key=len))} is no face of a die. Use 1 to 6.")
    return Roll(tuple(map(int, digits)))
