"""The moves of a game, and rolls as people type them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral

from scoring.errors import BadRoll
from scoring.message import msg
from scoring.typed import plain
from scoring.words import quoted

FACES = (1, 2, 3, 4, 5, 6)
_SEPARATORS = re.compile(r"[\s,;+\-\u2010-\u2015\u2212\u30fb\u30fc]+")


def _plain_number(value: object) -> object:
    """Turn any kind of integer, such as NumPy's, into an int."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


@dataclass(frozen=True)
class Roll:
    """The dice just thrown. `picture` is a name that travels with the roll; the rules never look at it."""

    values: tuple[int, ...]
    picture: str | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        given = self.values if isinstance(self.values, Iterable) else (self.values,)
        object.__setattr__(self, "values", tuple(map(_plain_number, given)))
        if not self.values:
            raise BadRoll(
                msg("A roll needs at least one die. Give the value of each, such as 3 4 6.", code="bad_roll")
            )
        for value in self.values:
            if type(value) is not int or value not in FACES:
                raise _no_face(f"{value!r:.20}")

    def __str__(self) -> str:
        return " ".join(map(str, self.values))


@dataclass(frozen=True)
class Stop:
    """The player ends the turn and banks its total."""

    def __str__(self) -> str:
        return "stop"


@dataclass(frozen=True)
class Pass:
    """Ends a turn that a correction has left open, where the rules allow no Stop. Players never make it."""

    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True)
class Keep:
    """Hold these of the dice that show, and roll only the others. With none, it lets go of all."""

    values: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", Roll(self.values).values if self.values else ())

    def __str__(self) -> str:
        return " ".join(["keep", *map(str, self.values)])


@dataclass(frozen=True)
class Act:
    """A move of a rulebook's own, such as Act("score", "full-house")."""

    verb: str
    what: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.what}".strip()

    def means(self, other: "Act") -> bool:
        """Letter case, spaces and hyphens don't matter."""
        return _SEPARATORS.sub("", plain(str(self))) == _SEPARATORS.sub("", plain(str(other)))


@dataclass(frozen=True)
class Skip:
    """End the turn, also before its first roll, and bank what a Stop would."""

    def __str__(self) -> str:
        return "skip"


@dataclass(frozen=True)
class Finish:
    """End the turn as Skip does, and the game with it."""

    def __str__(self) -> str:
        return "finish"


@dataclass(frozen=True)
class Join:
    name: str

    def __str__(self) -> str:
        return f"join {self.name}"


@dataclass(frozen=True)
class Leave:
    name: str

    def __str__(self) -> str:
        return f"leave {self.name}"


@dataclass(frozen=True)
class Rename:
    name: str
    to: str

    def __str__(self) -> str:
        return f"rename {self.name}\t{self.to}"  # A tab is safe as a separator, since no name can hold one.


@dataclass(frozen=True)
class HeadStart:
    """Give a player points. They get them again in a rematch."""

    name: str
    points: int

    def __str__(self) -> str:
        return f"head-start {self.name}\t{self.points}"


PlayerMove = Join | Leave | Rename | HeadStart  # These can be about anyone, whoever's turn it is.
Move = Roll | Stop | Pass | Keep | Act | Skip | Finish | PlayerMove

_BARE: dict[str, Move] = {str(move): move for move in (Stop(), Pass(), Skip(), Finish())}


def verb_of(move: Move) -> str:
    return "roll" if isinstance(move, Roll) else str(move).partition(" ")[0]


def read_move(text: str) -> Move:
    """The move that `str` wrote as `text`."""
    if text[:1].isdigit():
        return parse_roll(text)
    verb, _, rest = text.partition(" ")
    name, _, more = rest.partition("\t")
    match verb:
        case "keep":
            return Keep(parse_roll(rest).values if rest else ())
        case "join":
            return Join(name)
        case "leave":
            return Leave(name)
        case "rename":
            return Rename(name, more)
        case "head-start":
            return HeadStart(name, int(more))
    return _BARE.get(text) or Act(verb, rest)


def parse_roll(text: str) -> Roll:
    """Read `3 4 6`, `3,4,6`, `3-4-6` or `346`."""
    typed = plain(text)
    groups = [group for group in _SEPARATORS.split(typed) if group]
    digits = "".join(groups)
    if not (digits.isascii() and digits.isdigit()) or typed.startswith("-"):
        raise BadRoll(
            msg(
                "{text} is not a roll. Type the value of each die, such as 3 4 6.",
                code="bad_roll",
                text=quoted(text.strip()),
            )
        )
    # "3 12" is more likely a slip than three dice, so digits run together only when all of them do.
    if len(groups) > 1 and len(digits) > len(groups):
        raise _no_face(quoted(max(groups, key=len)))
    return Roll(tuple(map(int, digits)))


def _no_face(text: str) -> BadRoll:
    return BadRoll(msg("{text} is no face of a die. Use 1 to 6.", code="bad_roll", text=text))
