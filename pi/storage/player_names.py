"""A player's name wherever a stored game has it: in a seat, a move or a correction.

This works on the rows, so that it also reaches a game that no longer replays.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scoring import Rename, ScoringError
from scoring.moves import PlayerMove, read_move

Rewrite = Callable[[str], str]


def games_with_player_moves(db: sqlite3.Connection) -> set[int]:
    """Games with a join or a rename, which may hold a name that is in none of their seats."""
    moves = "SELECT game_id FROM moves WHERE move GLOB 'join *' OR move GLOB 'rename *'"
    corrections = "SELECT game_id FROM corrections WHERE history GLOB '*join *' OR history GLOB '*rename *'"
    return {game_id for (game_id,) in db.execute(f"{moves} UNION {corrections}")}


def names_in(db: sqlite3.Connection, game_id: int) -> set[str]:
    names: set[str] = set()

    def note(name: str) -> str:
        names.add(name)
        return name

    rename(db, game_id, note)
    return names


def renames_in(db: sqlite3.Connection, game_id: int) -> list[Rename]:
    renames = []

    def note(text: str) -> str:
        with suppress(ScoringError, ValueError):
            if isinstance(move := read_move(text), Rename):
                renames.append(move)
        return text

    _rewrite(db, game_id, str, note)
    return renames


def rename(db: sqlite3.Connection, game_id: int, new: Rewrite) -> None:
    """Leaves the seats' `player` keys to the caller."""
    _rewrite(db, game_id, new, lambda text: _in_move(text, new))


def _rewrite(db: sqlite3.Connection, game_id: int, seat_name: Rewrite, move: Rewrite) -> None:
    for table, key, column, rewrite in (
        ("seats", "seat", "name", seat_name),
        ("moves", "number", "move", move),
        ("corrections", "game_id", "history", lambda text: _in_history(text, move)),
    ):
        for row, text in db.execute(
            f"SELECT {key}, {column} FROM {table} WHERE game_id = ?", (game_id,)
        ).fetchall():
            if isinstance(text, str) and (changed := rewrite(text)) != text:
                db.execute(
                    f"UPDATE {table} SET {column} = ? WHERE game_id = ? AND {key} = ?",
                    (changed, game_id, row),
                )


def _in_move(text: str, new: Rewrite) -> str:
    with suppress(ScoringError, ValueError):
        move = read_move(text)
        if isinstance(move, Rename):
            return str(Rename(new(move.name), new(move.to)))
        if isinstance(move, PlayerMove):
            return str(replace(move, name=new(move.name)))
    return text


def _in_history(text: str, move: Rewrite) -> str:
    def walk(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: walk(value) for key, value in node.items()}
        if isinstance(node, list):
            return list(map(walk, node))
        return move(node) if isinstance(node, str) else node

    try:
        return json.dumps(walk(json.loads(text)))
    except ValueError:
        return text
