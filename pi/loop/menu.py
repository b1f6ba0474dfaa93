"""Choosing a new game with two buttons and no screen."""

from collections.abc import Mapping
from itertools import count

import scoring
from pi.loop.commands import NewGame
from pi.loop.snapshot import MenuChoice
from scoring import Game, words
from scoring.players import still_here

MOST_PLAYERS = 8


class Menu:
    """First the game, then the number of players. Each starts on what is being played."""

    def __init__(self, current: Game, house_rules: Mapping[str, Mapping[str, str]]) -> None:
        self._current = current
        self._names = still_here(current.players)
        self._house_rules = house_rules
        self._games = list(scoring.games().values())
        self._game = [rules.name for rules in self._games].index(current.rules.name)
        self._players: int | None = None

    @property
    def choice(self) -> MenuChoice:
        if self._players is None:
            return MenuChoice(self._games[self._game].title, self._game + 1)
        return MenuChoice(words.count(self._players, "player"), self._players)

    def step(self) -> None:
        if self._players is None:
            self._game = (self._game + 1) % len(self._games)
        else:
            self._players = self._players + 1 if self._players < MOST_PLAYERS else 1

    def pick(self) -> NewGame | None:
        """Take the choice shown, and return the game once both are made."""
        if self._players is None:
            self._players = len(self._names)
            return None
        name = self._games[self._game].name
        same_game = name == self._current.rules.name
        rules = self._current.rules.chosen if same_game else self._house_rules.get(name, {})
        return NewGame(name, _names(self._names, self._players), rules, self._current.first)


def _names(known: tuple[str, ...], wanted: int) -> tuple[str, ...]:
    """Keep the names that are at the table, and number any newcomers."""
    names = list(known[:wanted])
    taken = {name.casefold() for name in names}
    spare = (f"Player {n}" for n in count(len(names) + 1) if f"player {n}" not in taken)
    return (*names, *(next(spare) for _ in range(wanted - len(names))))
