"""Finds the games: every Rules subclass in `scoring/rulebooks` or the user's folder.

A faulty file costs no other.
"""

import os
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping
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
from scoring.options import Option
from scoring.rulebook_guard import HOOKS, describe_failure
from scoring.rules import Rules
from scoring.typed import plain
from scoring.words import listed, quoted, suggestion

_FOLDER = "scoring.rulebooks"
# In the order of menus.
_SHIPPED = ("drop_dead", "fifty", "pig", "farkle", "yatzy", "yahtzee", "free_roll")
_REQUIRED = {"name": str, "title": str, "summary": str, "dice": int}


@dataclass
class _Found:
    games: dict[str, type[Rules]] = field(default_factory=dict)
    seen: set[type[Rules]] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)  # the names that would have been typed for them


_own_folder: Path | None = None


def use_rulebooks_in(data: Path | None) -> None:
    """From now on, find games in the `rulebooks` folder of this data folder too."""
    global _own_folder  # one process plays on one data folder
    _own_folder = data / "rulebooks" if data else None


def games() -> Mapping[str, type[Rules]]:
    """Every game by its name, in alphabetical order."""
    return dict(sorted(_search().games.items()))


def games_for_menus() -> Mapping[str, type[Rules]]:
    """The shipped games in their own order, and then the user's."""
    return _search().games


def rulebook_problems() -> tuple[str, ...]:
    """What is wrong with the files of games, for whoever wrote them."""
    return (*_search().problems, *hangs.reports())


def game_name(typed: str) -> str:
    """The name of the game that `typed` means, such as "Drop Dead"; with no such game, `typed` itself."""
    if typed in games():
        return typed
    spellings = {
        _key(other): name for name, rules in games().items() for other in (*rules.other_names, rules.title)
    }
    return (spellings | {_key(name): name for name in games()}).get(_key(typed), typed)


def rules_for(name: str, chosen: Mapping[str, object] | None = None) -> Rules:
    """The game called `name` under the `chosen` house rules, which go on top of any named table's."""
    if rules := games().get(game_name(name)):
        return rules(chosen)
    if _key(name) in _search().left_out:
        raise RulebookError(f"{quoted(name)} can't be played until its rulebook is mended.")
    for rules in games().values():
        for table in rules.named_tables:
            if _key(name) in map(_key, table.typed_as):
                return rules({**table.rules, **(chosen or {})})
    lacks = msg("There is no game {name}.", code="no_such_game", name=quoted(name))
    offer = msg("Choose {games}.", games=listed(games_for_menus(), "or"))
    raise BadSetup(joined([joined([lacks, suggestion(plain(name), games())], ""), offer]))


def _key(name: str) -> str:
    return "-".join(plain(name).replace("_", " ").split())


def _search() -> _Found:
    return _search_with(_own_folder)


@cache
def _search_with(own_folder: Path | None) -> _Found:
    """A later file takes the place of an earlier game of the same name."""
    found = _Found()
    added = [file.name for file in pkgutil.iter_modules(import_module(_FOLDER).__path__)]
    for stem in (*_SHIPPED, *(stem for stem in added if stem not in _SHIPPED and stem[0] != ".")):
        spec = find_spec(f"{_FOLDER}.{stem}")
        _load(
            spec.origin if spec and spec.origin else stem, partial(import_module, f"{_FOLDER}.{stem}"), found
        )
    for path in sorted(own_folder.glob("[!.]*.py")) if own_folder and os.path.isdir(own_folder) else ():  # noqa: PTH112 (Path's raises if locked out)
        _load(str(path), partial(_import_file, path), found)
    return found


def _import_file(path: Path) -> ModuleType:
    module = ModuleType(f"dicecam_rulebook_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    if hangs.hung_while_loading(path):
        raise TimeoutError("it never finished loading")
    with hangs.running(path, hangs.LOADING):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))  # An import would leave a cache there.
    return module


def is_shipped(rules: type[Rules]) -> bool:
    return rules.__module__ in {f"{_FOLDER}.{stem}" for stem in _SHIPPED}


def _load(file: str, importer: Callable[[], ModuleType], found: _Found) -> None:
    stem = Path(file).stem

    def leave_out(name: str, why: str) -> None:
        found.problems.append(f"The rulebook {Path(file).name} is left out: {why}. Mend that file.")
        found.left_out |= {_key(name), _key(stem)}

    try:
        members = list(vars(importer()).values())
    except (Exception, SystemExit) as error:
        leave_out(stem, describe_failure(error, file))
        found.games.pop(_key(stem), None)  # its stored games must not be replayed under other rules
        return
    for rules in members:
        if not (isinstance(rules, type) and issubclass(rules, Rules)) or rules is Rules:
            continue
        if rules in found.seen or ((faults := list(_faults(rules))) and rules.__subclasses__()):
            continue  # imported from another file, or a base that other games complete
        if faults:
            leave_out(str(getattr(rules, "name", stem)), listed(faults))
            if "name" in vars(rules):
                found.games.pop(str(rules.name), None)
            continue
        doubts = [f"{meant} may be misspelt as {typo}" for meant, typo in _misspelt(rules).items()]
        if (other := found.games.get(rules.name)) and not is_shipped(other):
            doubts.append(f"it has the name of {other.__name__}, and takes its place")
        if doubts:
            found.problems.append(f"Check the rulebook {Path(file).name}: {listed(doubts)}.")
        found.games[rules.name] = rules
        found.seen.add(rules)


def _faults(rules: type[Rules]) -> Iterator[str]:
    for name, kind in _REQUIRED.items():
        if not isinstance(getattr(rules, name, None), kind):
            yield f"{rules.__name__} needs {name} = {'a number' if kind is int else 'text in quotes'}"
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
    values = [name for name in own if name not in methods and name not in _REQUIRED]
    candidates = dict.fromkeys(HOOKS, methods) | dict.fromkeys(("options", "has_stop", "dice_die"), values)
    return {
        meant: close[0]
        for meant, names in candidates.items()
        if getattr(rules, meant) is getattr(Rules, meant)
        and (close := get_close_matches(meant, names, 1, 0.75))
    }
