"""Stored games as CSV for a spreadsheet, or as JSON for a program."""

import csv
import io
import json
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pi.storage import game_rows
from pi.storage.connections import DISK_ERRORS, is_damage
from pi.storage.errors import UnplayableError
from pi.storage.game_rows import StoredGame
from scoring import Act, Keep, Roll
from scoring.views import scorecard_json, step_json

Format = Literal["csv", "json", "rolls.csv", "rolls.json"]

VERSION = 1
COLUMNS = (
    *("game_id", "started_at", "game", "rules"),
    *("number", "round", "player", "move", "dice", "points", "score", "won"),
)
ROLL_COLUMNS = ("game_id", "started_at", "game", "number", "round", "player", "points", "count", "sum")
_MARK = "\ufeff"  # Excel needs a byte order mark to read UTF-8.


@dataclass(frozen=True)
class Unplayable:
    """A game that an export names but can't list, so that it does not go missing in silence."""

    uid: str
    reason: str


def read(db: sqlite3.Connection, uid: str) -> StoredGame | Unplayable | None:
    """None for a game that has been deleted since the export began."""
    try:
        row = db.execute("SELECT id FROM games WHERE uid = ?", (uid,)).fetchone()
        return game_rows.read(db, row[0]) if row else None
    except UnplayableError as error:
        return Unplayable(uid, str(error))
    except DISK_ERRORS as error:
        if not is_damage(error):
            raise
        return Unplayable(uid, "A stored game can't be replayed. Its part of the file is damaged.")


def as_csv(games: Iterable[StoredGame | Unplayable]) -> Iterator[str]:
    """One row for each move, in chunks of one game."""
    yield _MARK + _csv([COLUMNS])
    for game in games:
        rows = _rows(game) if isinstance(game, StoredGame) else [{"game_id": game.uid, "move": game.reason}]
        yield _csv([row.get(column) for column in COLUMNS] for row in rows)


def rolls_as_csv(games: Iterable[StoredGame | Unplayable], most_dice: int) -> Iterator[str]:
    """One row for each throw, with a column for each die, in chunks of one game."""
    yield _MARK + _csv([[*ROLL_COLUMNS, *(f"die_{number + 1}" for number in range(most_dice))]])
    for game in games:
        rolls = _rolls(game) if isinstance(game, StoredGame) else [{"game_id": game.uid, "game": game.reason}]
        rows = [[*map(roll.get, ROLL_COLUMNS), *roll.get("values", ())] for roll in rolls]
        yield _csv(row + [None] * (len(ROLL_COLUMNS) + most_dice - len(row)) for row in rows)


def rolls_as_json(games: Iterable[StoredGame | Unplayable]) -> Iterator[str]:
    """One object a line for each throw, in chunks of one game."""
    for game in games:
        rolls = (
            _rolls(game) if isinstance(game, StoredGame) else [{"game_id": game.uid, "error": game.reason}]
        )
        yield "".join(json.dumps(roll) + "\n" for roll in rolls)


def as_json(games: Iterable[StoredGame | Unplayable]) -> Iterator[str]:
    """One document on one line, in chunks of one game."""
    yield f'{{"version": {VERSION}, "games": ['
    for index, game in enumerate(games):
        if isinstance(game, StoredGame):
            card = {"id": game.uid, "started_at": game.started_at, **scorecard_json(game.game)}
        else:
            card = {"id": game.uid, "error": game.reason}
        yield (", " if index else "") + json.dumps(card)
    yield "]}\n"


def _rows(record: StoredGame) -> Iterator[dict[str, object]]:
    game = record.game
    rules = " ".join(f"{name}={value}" for name, value in game.rules.chosen.items())
    setup = {"game_id": record.uid, "started_at": record.started_at, "game": game.rules.name, "rules": rules}
    for step in game.steps():
        move = step_json(game, step)
        # In brackets, or a spreadsheet would take "3 4 6" for a date.
        dice = f"[{step.move}]" if move["values"] else ""
        if isinstance(step.move, Keep | Act):
            move["move"] = move["text"]
        yield {**setup, **move, "dice": dice, "won": int(move["player"] in game.winners)}


def _rolls(record: StoredGame) -> Iterator[dict[str, Any]]:
    game = record.game
    setup = {"game_id": record.uid, "started_at": record.started_at, "game": game.rules.name}
    for step in game.steps():
        if isinstance(step.move, Roll):
            move, values = step_json(game, step), step.move.values
            told = {key: move[key] for key in ("number", "round", "player", "points")}
            yield {**setup, **told, "count": len(values), "sum": sum(values), "values": values}


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    if isinstance(cell, str) and unicodedata.normalize("NFKC", cell).lstrip().startswith(tuple("=+-@")):
        return f"'{cell}"
    return cell
