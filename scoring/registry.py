"""Finds the games: every Rules subclass in a file of `scoring/rulebooks`."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from inspect import isabstract

from scoring.errors import BadSetup
from scoring.rules import Rules
from scoring.words import listed, quoted, suggestion

_FOLDER = "scoring.rulebooks"


@cache
def games() -> Mapping[str, type[Rules]]:
    """Every game by its name, in alphabetical order."""
    found = {}
    for file in pkgutil.iter_modules(import_module(_FOLDER).__path__):
        for item in vars(import_module(f"{_FOLDER}.{file.name}")).values():
            if isinstance(item, type) and issubclass(item, Rules) and not isabstract(item):
                found[item.name] = item
    return dict(sorted(found.items()))


def rules_for(name: str, chosen: Mapping[str, object] | None = None) -> Rules:
    """The game called `name` under the `chosen` house rules."""
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in games():
        offer = f"Choose {listed(games(), 'or')}."
        raise BadSetup(f"There is no game {quoted(name)}.{suggestion(key, games())} {offer}")
    return games()[key](chosen)
