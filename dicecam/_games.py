"""`dicecam.new_game`."""

from collections.abc import Iterable, Mapping

import scoring


def new_game(
    name: str,
    players: Iterable[str] = (),
    rules: Mapping[str, object] | None = None,
    first: str = "listed",
) -> scoring.Game:
    """Set up a game, such as "drop-dead" or "fifty". `first` is "listed", "random" or "roll-off"."""
    # One string would pass for a list of one-letter names.
    names = list(players) if isinstance(players, Iterable) and not isinstance(players, str) else None
    if names is None or not all(isinstance(each, str) for each in names):
        raise scoring.BadSetup('Give the players as a list of names, such as ["Ann", "Ben"].')
    if not isinstance(rules, Mapping | None):
        raise scoring.BadSetup('Give the rules as a dict, such as {"target": 100}.')
    return scoring.new_game(str(name), names, rules, str(first))
