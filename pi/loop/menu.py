"""The menu for two buttons and no screen: who plays, and the next game."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import count
from typing import NamedTuple

import scoring
from pi.loop.commands import Command, NewGame, Play
from pi.loop.snapshot import MenuChoice
from scoring import Game, Rules
from scoring.message import msg, plural
from scoring.players import name_key, still_here

MOST_PLAYERS = 8


class Entry(NamedTuple):
    label: str
    picked: "Callable[[], Command | Page] | Command"


class Page(NamedTuple):
    title: str
    entries: list[Entry]
    place: int = 0  # of the entry on offer


class Menu:
    """A game in play first offers its people. A new game asks which, for how many, and how long."""

    def __init__(
        self, current: Game, names: tuple[str, ...], house_rules: Mapping[str, Mapping[str, str]]
    ) -> None:
        """`names` are those who played last."""
        self._current = current
        self._names = still_here(names)
        self._house_rules = house_rules
        in_play = current.players and current.length and current.played and not current.over
        self._page = self._people() if in_play else self._games(msg("New game."))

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

    def _people(self) -> Page:
        game = self._current
        name = game.players[game.state.seat]
        entries = [
            Entry(msg("Skip {name}", name=name), Play(scoring.Skip())),
            Entry(msg("New game"), partial(self._games, msg("Which game?"))),
            Entry(msg("Add a player"), Play(scoring.Join(next(_spare_names(game.players))))),
            Entry(msg("Finish the game"), Play(scoring.Finish())),
        ]
        if len(game.present) > 1:
            entries.append(Entry(msg("{name} leaves", name=name), Play(scoring.Leave(name))))
        gone = [name for name in game.players if name not in game.present]
        entries += [Entry(msg("{name} comes back", name=name), Play(scoring.Join(name))) for name in gone]
        return Page("", entries)

    def _games(self, title: str) -> Page:
        games = scoring.games()
        entries = [Entry(rules.title, partial(self._players, rules)) for rules in games.values()]
        return Page(title, entries, list(games).index(self._current.rules.name))

    def _players(self, rules: type[Rules]) -> Page | Command:
        if not rules.has_players:
            return self._length(rules, 0)
        entries = [
            Entry(plural("{n} player", "{n} players", players), partial(self._length, rules, players))
            for players in range(1, max(MOST_PLAYERS, len(self._names)) + 1)
        ]
        return Page(msg("How many?"), entries, len(self._names) - 1)

    def _length(self, rules: type[Rules], players: int) -> Page | Command:
        current, short = self._current, rules.short_game
        chosen = usual = self._house_rules.get(rules.name, {})
        if rules.name == current.rules.name:
            chosen = current.rules.chosen
        was_short = bool(short) and short.items() <= chosen.items()
        if was_short:
            chosen = {name: value for name, value in chosen.items() if name not in short} | {
                name: value for name, value in usual.items() if name in short
            }
        names = self._names[:players]
        spare = _spare_names(names)
        names += tuple(next(spare) for _ in range(players - len(names)))
        full = NewGame(rules.name, names, chosen, current.first)
        if not short:
            return full
        quick = NewGame(rules.name, names, {**chosen, **short}, current.first)
        return Page(
            msg("How long?"), [Entry(msg("Full game"), full), Entry(msg("Short game"), quick)], was_short
        )


def _spare_names(known: tuple[str, ...]) -> Iterator[str]:
    taken = set(map(name_key, known))
    return (f"Player {n}" for n in count(len(known) + 1) if f"player {n}" not in taken)
