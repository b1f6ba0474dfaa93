"""The menu for two buttons and no screen: who plays, and the next game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

import scoring
from pi.loop.commands import Command, NewGame, Play
from pi.loop.snapshot import MenuChoice
from scoring import Game, Rules
from scoring.message import msg, plural
from scoring.players import name_key, still_here
from scoring.registry import games_for_menus, is_shipped

MOST_PLAYERS = 8
FIRST_GAMES = ("drop-dead", "fifty")
# These stand last, and only under "More.", so that the presses in old recordings pick the same games.
ADDED_LATER = ("yahtzee",)
RulesByGame = Mapping[str, Mapping[str, str]]


class MenuEntry(NamedTuple):
    label: str
    picked: "Callable[[], Command | MenuPage] | Command"
    more: "Callable[[], MenuPage] | None" = None  # A tap of both buttons leads to this page.


class MenuPage(NamedTuple):
    title: str
    entries: list[MenuEntry]
    place: int = 0  # This is the index of the entry on offer.


class Menu:
    """First the game, then the number of players. Everything else is behind a tap of both buttons.

    Add no entry to those two pages: recordings store button presses, so old ones would pick other entries.
    """

    def __init__(
        self, current: Game, names: tuple[str, ...], house_rules: RulesByGame, last_rules: RulesByGame
    ) -> None:
        """`names` are those who played last, and `house_rules` are those of the settings."""
        self._current = current
        self._names = still_here(names)
        self._house_rules = house_rules
        self._last_rules = {**house_rules, **last_rules, current.rules.name: current.rules.chosen}
        self._page = self._games()

    @property
    def title(self) -> str:
        return self._page.title

    @property
    def choice(self) -> MenuChoice:
        return MenuChoice(self._page.entries[self._page.place].label, self._page.place + 1)

    def step(self) -> None:
        page = self._page
        self._page = page._replace(place=page.place + 1 if page.place + 1 < len(page.entries) else 0)

    def pick(self) -> Command | None:
        """Take the choice shown, and return the command once nothing is left to ask."""
        picked = self._page.entries[self._page.place].picked
        outcome = picked if isinstance(picked, Command) else picked()
        if isinstance(outcome, Command):
            return outcome
        self._page = outcome
        return None

    def more(self) -> bool:
        """Turn to the further choices, if there are any."""
        if more := self._page.entries[self._page.place].more:
            self._page = more()
        return more is not None

    def _games(self) -> MenuPage:
        current = self._current.rules.name
        games = _first_games() if current in _first_games() else _all_games()
        games = {name: rules for name, rules in games.items() if name == current or name not in ADDED_LATER}
        entries = [
            MenuEntry(rules.title, partial(self._players, rules), self._more) for rules in games.values()
        ]
        return MenuPage(msg("New game."), entries, list(games).index(current))

    def _more(self) -> MenuPage:
        others = [rules for name, rules in _all_games().items() if name not in _first_games()]
        games = [MenuEntry(rules.title, partial(self._players, rules)) for rules in others]
        tables = [
            MenuEntry(table.label, partial(self._players, rules, table.rules))
            for rules in others
            for table in rules.named_tables[1:]
        ]
        return MenuPage(msg("More."), self._people() + games + tables)

    def _people(self) -> list[MenuEntry]:
        game = self._current
        if not (game.players and game.length and game.played) or game.over:
            return []
        name = game.players[game.state.seat]
        entries = [
            MenuEntry(msg("Skip {name}", name=name), Play(scoring.Skip())),
            MenuEntry(msg("Add a player"), Play(scoring.Join(next(_spare_names(game.players))))),
            MenuEntry(msg("Finish the game"), Play(scoring.Finish())),
        ]
        if len(game.present) > 1:
            entries.append(MenuEntry(msg("{name} leaves", name=name), Play(scoring.Leave(name))))
        gone = [name for name in game.players if name not in game.present]
        entries += [MenuEntry(msg("{name} comes back", name=name), Play(scoring.Join(name))) for name in gone]
        return entries

    def _players(self, rules: type[Rules], chosen: Mapping[str, str] | None = None) -> MenuPage | Command:
        chosen = chosen or self._last_rules.get(rules.name, {})
        if not rules.has_players:
            return self._new_game(rules, chosen, 0)
        games = [self._new_game(rules, chosen, n) for n in range(1, max(MOST_PLAYERS, len(self._names)) + 1)]
        entries = [
            MenuEntry(
                plural("{n} player", "{n} players", len(game.players)),
                game,
                partial(self._length, rules, game) if rules.short_game else None,
            )
            for game in games
        ]
        return MenuPage(msg("How many?"), entries, max(0, len(self._names) - 1))

    def _new_game(self, rules: type[Rules], chosen: Mapping[str, str], players: int) -> NewGame:
        current, names = self._current, self._names[:players]
        spare = _spare_names(names)
        names += tuple(next(spare) for _ in range(players - len(names)))
        return NewGame(rules.name, names, chosen, current.first)

    def _length(self, rules: type[Rules], game: NewGame) -> MenuPage:
        short, usual = rules.short_game, self._house_rules.get(rules.name, {})
        full = dict(game.rules)
        if was_short := short.items() <= full.items():
            full = {name: value for name, value in full.items() if name not in short}
            full |= {name: value for name, value in usual.items() if name in short}
        entries = [
            MenuEntry(msg("Full game"), replace(game, rules=full)),
            MenuEntry(msg("Short game"), replace(game, rules={**full, **short})),
        ]
        return MenuPage(msg("How long?"), entries, was_short)


def _all_games() -> dict[str, type[Rules]]:
    return dict(sorted(games_for_menus().items(), key=lambda entry: entry[0] in ADDED_LATER))


def _first_games() -> dict[str, type[Rules]]:
    games = scoring.games().items()
    return {name: rules for name, rules in games if name in FIRST_GAMES or not is_shipped(rules)}


def _spare_names(known: tuple[str, ...]) -> Iterator[str]:
    taken = set(map(name_key, known))
    return (f"Player {n}" for n in count(len(known) + 1) if f"player {n}" not in taken)
