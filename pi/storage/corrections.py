"""Stores a game's corrections: the moves that each replaced, which Undo and Redo need.

One JSON object for a game: `past`, newest first, and `undone`, in the order of redo. A correction has its
`kind`, its `throw`, and the other version of the game: the first `keep` moves of this one, then `moves`.
In `past`, `at` is the game's length just after it. `undone` begins at the first undone correction, and a
plain move in it has no `kind`. A `throw` lists any throws that waited behind it as `later`.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, get_args

from scoring import Game, Move, Roll, Step
from scoring.correction import Correction, CorrectionKind, Unscored, fork

Json = dict[str, Any]
ParseMove = Callable[[str, str | None], Move]


def write(db: sqlite3.Connection, game_id: int | None, game: Game, stored: Game | None) -> None:
    """If the row is known to hold `stored`, it is written only when it differs."""
    if stored and stored.correction is game.correction and _undone(stored) == _undone(game):
        return
    history = {"past": list(_past(game)), "undone": [_undone_json(change) for change in _undone(game)]}
    db.execute("DELETE FROM corrections WHERE game_id = ?", (game_id,))
    if any(history.values()):
        db.execute("INSERT INTO corrections VALUES (?, ?)", (game_id, json.dumps(history)))


def read(db: sqlite3.Connection, game_id: int, game: Game, parse: ParseMove) -> Game:
    """Add the stored corrections to `game`, as replayed from its moves. ValueError if they don't fit."""
    row = db.execute("SELECT history FROM corrections WHERE game_id = ?", (game_id,)).fetchone()
    if row is None:
        return game
    try:
        history = json.loads(row[0])
        return _with_undone(_with_past(game, history["past"], parse), history["undone"], parse)
    except (KeyError, TypeError) as error:
        raise ValueError("Its corrections are damaged.") from error


def _past(game: Game) -> Iterator[Json]:
    correction = game.correction
    while correction:
        at = correction.after.number if correction.after else 0
        yield {"at": at, **_json(correction, correction.after, correction.before)}
        correction = correction.previous


def _undone(game: Game) -> list[Step | Correction]:
    """What redo could put back, from the first correction on. The moves before that have rows."""
    found: list[Step | Correction] = []
    undone = game.undone
    while undone:
        if found or isinstance(undone.step, Correction):
            found.append(undone.step)
        undone = undone.rest
    return found


def _undone_json(change: Step | Correction) -> Json:
    if isinstance(change, Step):
        return {"move": _move_json(change.move)}
    return _json(change, change.before, change.after)


def _json(correction: Correction, this_line: Step | None, other_line: Step | None) -> Json:
    keep, steps = fork(this_line, other_line)
    return {
        "kind": correction.kind,
        "keep": keep,
        "moves": [_move_json(step.move) for step in steps],
        "throw": correction.throw and _throw_json(correction.throw),
    }


def _throw_json(throw: Unscored) -> Json:
    later = {"later": [_throw_json(each) for each in throw.later]} if throw.later else {}
    return {"roll": _move_json(throw.roll), "sure": throw.sure, **later}


def _move_json(move: Move) -> list[str | None]:
    return [str(move), move.picture if isinstance(move, Roll) else None]


def _with_past(game: Game, entries: list[Json], parse: ParseMove) -> Game:
    line, links = game, []
    for entry in entries:
        after = line.cut_to(entry["at"])
        line = _other_line(after, entry, parse)
        links.append((_kind(entry), line.last, after.last, _throw(entry["throw"], parse)))
    correction = None
    for link in reversed(links):
        correction = Correction(*link, correction)
    return replace(game, correction=correction)


def _with_undone(game: Game, entries: list[Json], parse: ParseMove) -> Game:
    ahead = len(entries)
    while game.can_redo:
        game, ahead = game.redo(), ahead + 1
    for entry in entries:
        if "kind" in entry:
            game = game.corrected(
                _kind(entry), _other_line(game, entry, parse), _throw(entry["throw"], parse)
            )
        else:
            game = game.apply(parse(*entry["move"]))
    for _ in range(ahead):
        game = game.undo()
    return game


def _other_line(game: Game, entry: Json, parse: ParseMove) -> Game:
    game = game.cut_to(entry["keep"])
    for move in entry["moves"]:
        game = game.apply(parse(*move))
    return game


def _kind(entry: Json) -> CorrectionKind:
    kind: CorrectionKind = entry["kind"]
    if kind not in get_args(CorrectionKind):
        raise ValueError("It has a correction of an unknown kind.")
    return kind


def _throw(stored: Json | None, parse: ParseMove) -> Unscored | None:
    if not (stored and isinstance(roll := parse(*stored["roll"]), Roll)):
        return None
    later = (_throw(each, parse) for each in stored.get("later", ()))
    return Unscored(roll, bool(stored["sure"]), tuple(filter(None, later)))
