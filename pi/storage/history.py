"""Looking back at stored games. Safe from any thread, and beside a running game."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

from pi.storage import backup, export, game_rows
from pi.storage.errors import StorageError
from pi.storage.export import Format, Unplayable
from pi.storage.game_rows import StoredGame
from pi.storage.sqlite_file import SqliteFile, explained
from scoring import Game, ScoringError, games
from scoring.fairness import Fairness
from scoring.message import msg
from scoring.moves import FACES
from scoring.players import is_stand_in
from scoring.registry import rules_for

Json = dict[str, Any]
_GAMES_AT_ONCE = 5

# Each game's `position`, from 1 for the oldest. A Pi's clock jumps back, so games that were played here keep
# the order of their ids. Restored ones have ids below zero, and go in between by date.
_ORDERED = """
    WITH ordered AS MATERIALIZED (
        SELECT id, uid, length, row_number() OVER (ORDER BY time, id) AS position
        FROM (
            SELECT id, uid, length, iif(
                id < 0, started_at, max(iif(id < 0 OR length = 0, '', started_at)) OVER (ORDER BY id)
            ) AS time
            FROM games
        )
    )
"""
_GAMES = f"""{_ORDERED}
    SELECT id, games.uid, game, rules, started_at FROM ordered JOIN games USING (id)
    WHERE games.length > 0 AND (?1 IS NULL OR position < (SELECT position FROM ordered WHERE id = ?1))
    ORDER BY position DESC LIMIT ?2
"""
_PLAYERS = f"""{_ORDERED}
    SELECT key, players.name, colour FROM players
    LEFT JOIN seats ON player = key
    LEFT JOIN ordered ON ordered.id = game_id
    GROUP BY key ORDER BY max(position) DESC, min(seat), key
"""
_FIGURES = """
    SELECT player, game, count(*), sum(won), sum(turns), max(best_turn), total(luck)
    FROM seats JOIN games ON id = game_id WHERE length > 0
    GROUP BY player, game ORDER BY count(*) DESC, game
"""
# The game in hand counts as the latest, even if it is an old one that was taken up.
_RECENCY = "iif(uid = (SELECT uid FROM in_hand), 1e18, id)"
_LAST_RULES = f"SELECT game, rules, max({_RECENCY}) FROM games GROUP BY game"
_LAST_WITH_PLAYERS = f"""
    SELECT id FROM games JOIN seats ON game_id = id AND seat = 0 AND name != ''
    ORDER BY {_RECENCY} DESC LIMIT 1
"""
_MOST_DICE = """
    SELECT coalesce(max(length(move) + 1) / 2, 1)
    FROM moves JOIN games ON id = game_id WHERE number <= length AND move GLOB '[1-6]*'
"""
_ROLLS = f"""{_ORDERED}
    SELECT move, count(*)
    FROM (SELECT id, length FROM ordered WHERE length > 0 ORDER BY position DESC LIMIT ?)
    JOIN moves ON game_id = id AND number <= length AND move GLOB '[1-6]*'
    GROUP BY move
"""
_UIDS = f"{_ORDERED} SELECT uid FROM ordered WHERE length > 0 ORDER BY position"


@dataclass
class LastSetup:
    """What a new game starts from."""

    players: tuple[str, ...] = ()  # They played the latest game that had players. Deleted ones are left out.
    left: tuple[str, ...] = ()  # These players had left that game.
    first: str = "listed"
    # Each game has its latest house rules here.
    rules: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(name for name in self.players if name not in self.left)


class GameHistory:
    def __init__(self, database: SqliteFile) -> None:
        self._database = database

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Read a data folder without taking it from a running game, and without creating anything."""
        return cls(SqliteFile(folder))

    @property
    def folder(self) -> Path | None:
        return self._database.path.parent if self._database.path else None

    def is_sound(self) -> bool:
        """Reads every page."""
        with explained(msg("The stored games can't be read")):
            return self._database.is_sound()

    def games(self, limit: int = 50, before: str | None = None) -> list[Json]:
        """Games with at least one move, newest first. `before` is the last id of the previous page."""
        with self._read() as db:
            rows = db.execute(
                _GAMES, (None if before is None else game_rows.require(db, before), max(0, limit))
            )
            return [_summary(db, *row) for row in rows]

    def game(self, game_id: str) -> Game:
        with self._read() as db:
            return game_rows.read(db, game_rows.require(db, game_id)).game

    def players(self) -> list[Json]:
        """Everyone remembered, the latest to play first. Points of different games are never added up."""
        by_game: defaultdict[str, list[Json]] = defaultdict(list)
        with self._read() as db:
            known = db.execute(_PLAYERS).fetchall()
            for key, game, *figures in db.execute(_FIGURES):
                named = zip(("games", "wins", "turns", "best_turn", "luck"), figures, strict=True)
                by_game[key].append({"game": game, "title": _title(game), **dict(named)})
        return [
            {
                "name": name,
                "colour": colour,
                "games": sum(each["games"] for each in by_game[key]),
                "wins": sum(each["wins"] for each in by_game[key]),
                "by_game": by_game[key],
            }
            for key, name, colour in known
        ]

    def last_setup(self) -> LastSetup:
        """Whatever can't be read is left out, since a bad disk must not stop a new game."""
        last = LastSetup()
        with suppress(StorageError), self._read() as db:
            for name, rules, _ in db.execute(_LAST_RULES):
                # Its rulebook has changed, or its row is spoilt.
                with suppress(ScoringError, AttributeError):
                    last.rules[name] = rules_for(name, _rules(rules)).chosen
            for (game_id,) in db.execute(_LAST_WITH_PLAYERS):
                game = game_rows.read(db, game_id).game
                last.players = tuple(name for name in game.players if not is_stand_in(name))
                last.left = tuple(name for name in last.players if name not in game.present)
                last.first = game.first
        return last

    def fairness(self, last_games: int | None = None) -> Fairness:
        """Test the dice on every roll that stands, in all games or in the latest few."""
        counts: Counter[str] = Counter()
        with self._read() as db:
            for move, times in db.execute(_ROLLS, (-1 if last_games is None else last_games,)):
                for value in str(move).split():
                    counts[value] += times
        return Fairness(tuple(counts[str(face)] for face in FACES))

    def export(self, form: Format) -> Iterator[str]:
        """Every game, oldest first, in chunks of one game."""
        if form == "rolls.csv":
            with self._read() as db:
                (most_dice,) = db.execute(_MOST_DICE).fetchone()
            return export.rolls_as_csv(self._records(), most_dice)
        writers = {"csv": export.as_csv, "json": export.as_json, "rolls.json": export.rolls_as_json}
        return writers[form](self._records())

    def backup(self, path: Path) -> None:
        with explained(msg("The backup was not written")), self._database.read() as db:
            backup.write(db, path)

    def _records(self) -> Iterator[StoredGame | Unplayable]:
        with self._read() as db:
            uids = [uid for (uid,) in db.execute(_UIDS)]
        # A batch at a time, so that a slow download holds no transaction open.
        for start in range(0, len(uids), _GAMES_AT_ONCE):
            with self._read() as db:
                batch = [export.read(db, str(uid)) for uid in uids[start : start + _GAMES_AT_ONCE]]
            yield from filter(None, batch)

    @contextmanager
    def _read(self) -> Iterator[Connection]:
        with explained(msg("The stored games can't be read")), self._database.read() as db:
            yield db


def _summary(db: Connection, game_id: int, uid: str, name: str, rules: str, started_at: str) -> Json:
    rows = db.execute("SELECT name, score, won FROM seats WHERE game_id = ? ORDER BY seat", (game_id,))
    seats = [{"name": player, "score": score, "won": bool(won)} for player, score, won in rows if player]
    return {
        "id": uid,
        "game": name,
        "title": _title(name),
        "rules": _rules(rules),
        "started_at": started_at,
        "over": any(seat["won"] for seat in seats),
        "players": seats,
    }


def _title(name: str) -> str:
    return games()[name].title if name in games() else name


def _rules(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return {}  # One spoilt game must not hide the others from the list.
