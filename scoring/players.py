"""Players' names, checked once so that every screen, speaker and file can trust them."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence

from scoring.errors import BadSetup
from scoring.message import msg
from scoring.typed import with_plain_commas, without_marks
from scoring.words import quoted

MAX_PLAYERS = 32
MAX_NAME_CHARS = 40

# Emoji and several scripts need the joiners; flags such as Scotland's are spelt with tag characters.
_HARMLESS_FORMATTING = {"\u200c", "\u200d", *map(chr, range(0xE0020, 0xE0080))}
_STAND_IN = "Former player"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def parse_players(text: str) -> tuple[str, ...]:
    """Read `Ann,Ben`."""
    return check_players(with_plain_commas(text).split(","))


def check_players(names: Sequence[str]) -> tuple[str, ...]:
    """Return the names tidied, or raise BadSetup."""
    if not 1 <= len(names) <= MAX_PLAYERS:
        raise BadSetup(
            msg(
                "A game takes 1 to {most} players, not {count}.",
                code="bad_player_count",
                most=MAX_PLAYERS,
                count=len(names),
            )
        )
    players = tuple(map(check_name, names))
    seen = set()
    for name in players:
        if name_key(name) in seen:
            raise BadSetup(
                msg(
                    "Two players are called {name}. Give each a different name.",
                    code="name_taken",
                    name=quoted(name),
                )
            )
        seen.add(name_key(name))
    return players


def check_name(text: str) -> str:
    """Return one name with its spaces and accents in a standard form, or raise BadSetup."""
    if not isinstance(text, str):
        raise BadSetup(msg("A player's name must be text, such as Ann.", code="bad_name"))
    text = without_marks(text)
    if any(map(_is_control, text.strip())):
        raise BadSetup(
            msg(
                "The name {name} holds a hidden control character. Type it again.",
                code="bad_name",
                name=quoted(text),
            )
        )
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not any(map(_is_visible, name)):
        raise BadSetup(msg("A player's name is empty. Give every player a name.", code="bad_name"))
    if len(name) > MAX_NAME_CHARS:
        raise BadSetup(
            msg(
                "The name {name} is too long. Use at most {most} characters.",
                code="bad_name",
                name=quoted(name),
                most=MAX_NAME_CHARS,
            )
        )
    return name


def name_key(name: str) -> str:
    """What two spellings of one player's name have in common: `ann` is `Ann`."""
    return " ".join(unicodedata.normalize("NFKC", without_marks(name)).casefold().split())


def stand_in(others: Iterable[str]) -> str:
    """A name for a deleted player that none of the `others` has."""
    taken = set(map(name_key, others))
    names = itertools.chain([_STAND_IN], (f"{_STAND_IN} {number}" for number in itertools.count(2)))
    return next(name for name in names if name_key(name) not in taken)


def is_stand_in(name: str) -> bool:
    return re.fullmatch(rf"{_STAND_IN}( \d+)?", name) is not None


def still_here(names: Iterable[str]) -> tuple[str, ...]:
    """The players for another game: `names` without deleted players, or "Player 1" if that leaves none."""
    return tuple(name for name in names if not is_stand_in(name)) or ("Player 1",)


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in {"Cc", "Cf", "Cs", "Zl", "Zp"} and char not in _HARMLESS_FORMATTING


def _is_visible(char: str) -> bool:
    category = unicodedata.category(char)
    return category[0] not in "MZ" and category != "Cf" and char not in _BLANK_LETTERS
