"""Finds the games: every Rules subclass in `scoring/rulebooks` or the user's folder.

A faulty file costs no other.
"""

import os
import pkgutil
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from inspect import isabstract, isfunction
from pathlib import Path
from types import ModuleType

from scoring import hangs
from scoring.errors import BadSetup, RulebookError
from scoring.message import joined, msg
from scoring.options import NamedTable, Option
from scoring.rulebook_guard import HOOKS, describe_failure
from scoring.rules import Rules
from scoring.typed import plain
from scoring.words import listed, quoted, suggestion

_FOLDER = "scoring.rulebooks"
_SHIPPED = ("drop_dead", "fifty", "pig", "farkle", "yatzy", "yahtzee", "free_roll")  # In the order of menus.
# The menus read these of every game, so one game's slip would break them for all.
_MEMBERS: dict[str, tuple[type, str]] = {
    "name": (str, "text in quotes"),
    "title": (str, "text in quotes"),
    "summary": (str, "text in quotes"),
    "dice": (int, "a number"),
    "has_players": (int, "True or False"),
    "move_verbs": (Collection, "a tuple of words"),
    "short_game": (Mapping, "a dict of house rules"),
}


@dataclass
class _Found:
    """What one search of the rulebook files has found."""

    games: dict[str, type[Rules]] = field(default_factory=dict)
    seen: set[type[Rules]] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # What is wrong, by the name that would be typed.

    def game_name(self, typed: str) -> str:
        if typed in self.games:
            return typed
        others = {
            _key(other): name
            for name, rules in self.games.items()
            for other in (*rules.other_names, rules.title)
        }
        return (others | {_key(name): name for name in self.games}).get(_key(typed), typed)

    def named_table(self, typed: str) -> tuple[type[Rules], NamedTable] | None:
        """The game and table that a name such as "zilch" stands for."""
        tables = ((rules, table) for rules in self.games.values() for table in rules.named_tables)
        return next((pair for pair in tables if _key(typed) in map(_key, pair[1].typed_as)), None)


_data_folder: Path | None = None


def use_rulebooks_in(data: Path | None) -> None:
    """From now on, find games in the `rulebooks` folder of this data folder too."""
    global _data_folder  # One process plays on one data folder.
    _data_folder = data


def games() -> Mapping[str, type[Rules]]:
    """Every game by its name, in alphabetical order."""
    return dict(sorted(games_for_menus().items()))


def games_for_menus() -> Mapping[str, type[Rules]]:
    """The shipped games in their own order, and then the user's."""
    return _search(_data_folder).games


def rulebook_problems() -> tuple[str, ...]:
    """What is wrong with the files of games, for whoever wrote them."""
    return (*_search(_data_folder).problems, *hangs.reports())


def game_name(typed: str) -> str:
    """The name of the game that `typed` means, such as "Drop Dead". With no such game, `typed` itself."""
    return _search(_data_folder).game_name(typed)


def is_game(typed: str) -> bool:
    return game_name(typed) in games() or _search(_data_folder).named_table(typed) is not None


def rules_for(name: str, chosen: Mapping[str, object] | None = None, data: Path | None = None) -> Rules:
    """The game called `name` under the `chosen` house rules, which go on top of any named table's.

    With `data`, the user's own games are those of that data folder.
    """
    found = _search(data or _data_folder)
    if rules := found.games.get(found.game_name(name)):
        return rules(chosen)
    if problem := found.left_out.get(_key(name)):
        raise RulebookError(f"{quoted(name)} can't be played until its rulebook is mended. {problem}")
    if named := found.named_table(name):
        rules, table = named
        return rules({**table.rules, **(chosen or {})})
    lacks = msg("There is no game {name}.", code="no_such_game", name=quoted(name))
    offer = msg("Choose {games}.", games=listed(found.games, "or"))
    raise BadSetup(joined([joined([lacks, suggestion(plain(name), found.games)], ""), offer]))


def _key(name: str) -> str:
    return "-".join(plain(name).replace("_", " ").split())


@cache
def _search(data: Path | None) -> _Found:
    """A later file takes the place of an earlier game of the same name."""
    found = _Found()
    added = [file.name for file in pkgutil.iter_modules(import_module(_FOLDER).__path__)]
    for stem in (*_SHIPPED, *(stem for stem in added if stem not in _SHIPPED and stem[0] != ".")):
        spec = find_spec(f"{_FOLDER}.{stem}")
        _load(
            spec.origin if spec and spec.origin else stem, partial(import_module, f"{_FOLDER}.{stem}"), found
        )
    # Path.is_dir would raise an error for a folder that this user may not look into.
    if data and os.path.isdir(data / "rulebooks"):  # noqa: PTH112
        for path in sorted((data / "rulebooks").glob("[!.]*.py")):
            _load(str(path), partial(_import_file, path), found)
    return found


def _import_file(path: Path) -> ModuleType:
    module = ModuleType(f"dicecam_rulebook_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    if hangs.keeps_hanging(path):
        raise TimeoutError("it has hung dicecam")
    with hangs.running(path, hangs.LOADING):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))  # An import would leave a cache there.
    return module


def is_shipped(rules: type[Rules]) -> bool:
    return rules.__module__ in {f"{_FOLDER}.{stem}" for stem in _SHIPPED}


def _load(file: str, importer: Callable[[], ModuleType], found: _Found) -> None:
    try:
        members = list(vars(importer()).values())
    except (Exception, SystemExit) as error:
        _leave_out(file, Path(file).stem, describe_failure(error, file), found)
        # If it stood in for a shipped game, its stored games must not be replayed under the shipped rules.
        found.games.pop(_key(Path(file).stem), None)
        return
    for rules in members:
        if isinstance(rules, type) and issubclass(rules, Rules) and rules not in (Rules, *found.seen):
            _add(file, rules, found)


def _add(file: str, rules: type[Rules], found: _Found) -> None:
    if faults := list(_faults(rules)):
        if not rules.__subclasses__():  # Otherwise it is a base class, which other games complete.
            _leave_out(file, str(getattr(rules, "name", Path(file).stem)), listed(faults), found)
            if "name" in vars(rules):
                found.games.pop(str(rules.name), None)
        return
    doubts = [f"{meant} may be misspelt as {typo}" for meant, typo in _misspelt(rules).items()]
    if isinstance(rules.move_verbs, str):
        doubts.append(f'move_verbs should be a tuple, such as ("{rules.move_verbs}",) with its comma')
    if (other := found.games.get(rules.name)) and not is_shipped(other):
        doubts.append(f"it has the name of {other.__name__}, and takes its place")
    if doubts:
        found.problems.append(f"Check the rulebook {Path(file).name}: {listed(doubts)}.")
    found.games[rules.name] = rules
    found.seen.add(rules)


def _leave_out(file: str, name: str, why: str, found: _Found) -> None:
    found.problems.append(f"The rulebook {Path(file).name} is left out: {why}. Mend that file.")
    found.left_out |= dict.fromkeys((_key(name), _key(Path(file).stem)), found.problems[-1])


def _faults(rules: type[Rules]) -> Iterator[str]:
    for name, (kind, wanted) in _MEMBERS.items():
        if not isinstance(getattr(rules, name, None), kind):
            yield f"{rules.__name__} needs {name} = {wanted}"
    if not (
        isinstance(rules.options, tuple | list) and all(isinstance(one, Option) for one in rules.options)
    ):
        yield "options must be a tuple, such as (TARGET,) with its comma"
    for name in sorted(rules.__abstractmethods__) if isabstract(rules) else ():
        typo = _misspelt(rules).get(name)
        yield f"{rules.__name__} has no method {name}" + (f" (is {typo} misspelt?)" if typo else "")


def _misspelt(rules: type[Rules]) -> dict[str, str]:
    """Members of Rules that a game leaves alone, each with a name of its own that is very like it."""
    own = {
        name: member
        for name, member in vars(rules).items()
        if not (name.startswith("_") or hasattr(Rules, name))
    }
    methods = [name for name, member in own.items() if isfunction(member)]
    values = [name for name in own if name not in methods and name not in _MEMBERS]
    candidates = dict.fromkeys(HOOKS, methods) | dict.fromkeys(("options", "has_stop", "dice_die"), values)
    return {
        meant: close[0]
        for meant, names in candidates.items()
        if getattr(rules, meant) is getattr(Rules, meant)
        and (close := get_close_matches(meant, names, 1, 0.75))
    }
