"""`dicecam.new_game`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import scoring
from pi.system.paths import default_data_folder
from scoring.game import start_game
from scoring.registry import rules_for


def new_game(
    name: str,
    players: Iterable[str] = (),
    rules: Mapping[str, object] | None = None,
    first: str = "listed",
    *,
    data: str | os.PathLike[str] | None = None,
) -> scoring.Game:
    """Set up a game, such as "drop-dead" or "fifty". `first` is "listed", "random" or "roll-off".

    Your own games are found in the `rulebooks` folder of `data`, or else of the usual data folder.
    """
    # One string would pass for a list of one-letter names.
    names = list(players) if isinstance(players, Iterable) and not isinstance(players, str) else None
    if names is None or not all(isinstance(each, str) for each in names):
        raise scoring.BadSetup('Give the players as a list of names, such as ["Ann", "Ben"].')
    if not isinstance(rules, Mapping | None):
        raise scoring.BadSetup('Give the rules as a dict, such as {"target": 100}.')
    if data is not None and not (isinstance(data, str | os.PathLike) and Path(data).expanduser().is_dir()):
        raise scoring.BadSetup(f"There is no folder {data!r:.200}. Give the path of a data folder as data.")
    folder = default_data_folder() if data is None else Path(data).expanduser()
    return start_game(rules_for(str(name), rules, folder.absolute()), names, str(first))
