"""A game as rows: its set-up, a journal of its moves, and a summary for each seat."""

import json
import re
import secrets
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from pi.storage import corrections
from pi.storage.errors import NotFoundError, UnplayableError
from pi.storage.players import player_key
from scoring import Game, Move, Roll, ScoringError, Step, new_game
from scoring.correction import fork
from scoring.message import msg
from scoring.moves import read_move
from scoring.seating import lineup_before
from scoring.words import quoted

_NO_PLAYER = ""  # A game without players has one seat, of this name.


@dataclass(frozen=True)
class StoredGame:
    game: Game
    uid: str = field(default_factory=lambda: secrets.token_hex(6))
    started_at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


def find(db: sqlite3.Connection, uid: str) -> int | None:
    row = db.execute("SELECT id FROM games WHERE uid = ?", (uid,)).fetchone() if _is_uid(uid) else None
    return row[0] if row else None


def require(db: sqlite3.Connection, uid: str) -> int:
    if (game_id := find(db, uid)) is None:
        raise NotFoundError(
            msg(
                "There is no stored game {id}. Pick one from the list of past games.",
                code="no_such_game",
                id=quoted(uid),
            )
        )
    return game_id


def read(db: sqlite3.Connection, game_id: int) -> StoredGame:
    """Replay a stored game, leaving the moves that were undone ready to redo."""
    setup = db.execute(
        "SELECT uid, started_at, game, rules, first, starter, length FROM games WHERE id = ?", (game_id,)
    ).fetchone()
    players = [n for (n,) in db.execute("SELECT name FROM seats WHERE game_id = ? ORDER BY seat", (game_id,))]
    moves = db.execute(
        "SELECT move, picture FROM moves WHERE game_id = ? ORDER BY number", (game_id,)
    ).fetchall()
    try:
        uid, started_at, name, rules, first, starter, length = setup
        datetime.fromisoformat(started_at)
        if not (_is_uid(uid) and starter in range(len(players)) and length in range(len(moves) + 1)):
            raise ValueError("Its rows do not fit together.")
        parsed = [_parse_move(text, picture) for text, picture in moves]
        lineup = lineup_before(tuple(players), parsed[:length])
        game = replace(new_game(name, lineup, json.loads(rules), first), starter=starter)
        for move in parsed:
            game = game.apply(move)
        while game.length > length:
            game = game.undo()
        game.checked()
    except (ScoringError, ValueError, TypeError, AttributeError) as error:
        raise UnplayableError(
            msg("A stored game can't be replayed. {why}", code="unplayable", why=str(error))
        ) from error
    # If the corrections are damaged, the game still loads, but they can't be undone.
    with suppress(ScoringError, ValueError):
        game = corrections.read(db, game_id, game, _parse_move)
    return StoredGame(game, uid, started_at)


def write(
    db: sqlite3.Connection, record: StoredGame, stored: Game | None = None, new_id: int | None = None
) -> None:
    """Store a game. If the rows are known to hold `stored`, only the difference is written."""
    game = record.game
    game_id = find(db, record.uid)
    if game_id is None:
        stored = None
        setup = (game.rules.name, json.dumps(game.rules.chosen), game.first, game.starter)
        game_id = db.execute(
            "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
            (new_id, record.uid, record.started_at, *setup),
        ).lastrowid
    shared, fresh = _difference(stored, game)
    db.execute(
        "UPDATE games SET length = ?, started_at = ? WHERE id = ?", (game.length, record.started_at, game_id)
    )
    db.execute("DELETE FROM moves WHERE game_id = ? AND number > ?", (game_id, shared))
    db.executemany(
        "INSERT INTO moves VALUES (?, ?, ?, ?)",
        [(game_id, step.number, str(step.move), _picture(step)) for step in fresh],
    )
    corrections.write(db, game_id, game, stored)
    _write_seats(db, game_id, game)


def mend_summaries(db: sqlite3.Connection) -> None:
    """Work out afresh each summary with a figure that is no finite number, as unchecked rulebooks left them.

    If the game does not replay, that figure becomes 0.
    """
    # SQLite sorts text and blobs above all numbers, so this finds NumPy's bytes as well as infinities.
    spoilt = {column: f"{column} NOT BETWEEN -1e300 AND 1e300" for column in ("score", "best_turn", "luck")}
    games = db.execute(f"SELECT DISTINCT game_id FROM seats WHERE {' OR '.join(spoilt.values())}").fetchall()
    for (game_id,) in games:
        try:
            _write_seats(db, game_id, read(db, game_id).game)
        except UnplayableError:
            for column, test in spoilt.items():
                db.execute(f"UPDATE seats SET {column} = 0 WHERE game_id = ? AND {test}", (game_id,))


def _write_seats(db: sqlite3.Connection, game_id: int | None, game: Game) -> None:
    state = game.state
    db.execute("DELETE FROM seats WHERE game_id = ? AND seat >= ?", (game_id, len(state.scores)))
    for seat, (name, tally) in enumerate(zip(game.players or (_NO_PLAYER,), game.tallies, strict=True)):
        summary = (state.scores[seat], seat in state.winners, tally.turns, tally.best_turn, tally.luck)
        db.execute(
            "INSERT OR REPLACE INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (game_id, seat, name, player_key(name) or None, *summary),
        )


def corrected_pictures(old: Game, new: Game) -> list[str]:
    """The pictures of the rolls that have other values in `new` than they had in `old`."""
    was = {_picture(step): step.move for step in _difference(new, old)[1]}
    changed = (step for step in _difference(old, new)[1] if was.get(_picture(step), step.move) != step.move)
    return [name for step in changed if (name := _picture(step))]


def _difference(old: Game | None, new: Game) -> tuple[int, list[Step]]:
    """How many steps two games share, undone ones included, and the steps of `new` after those."""
    return fork(_tip(old) if old else None, _tip(new))


def _tip(game: Game) -> Step | None:
    """The last step that redo could reach without a correction."""
    step, undone = game.last, game.undone
    while undone and isinstance(undone.step, Step):
        step, undone = undone.step, undone.rest
    return step


def _parse_move(text: str, picture: str | None) -> Move:
    move = read_move(text)
    return replace(move, picture=str(picture)) if picture and isinstance(move, Roll) else move


def _picture(step: Step) -> str | None:
    return step.move.picture if isinstance(step.move, Roll) else None


def _is_uid(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{12}", text) is not None
