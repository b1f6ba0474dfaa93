"""The event of an undo, a redo or a mend, which tells programs how the list of moves has changed."""

from typing import Any

from pi.loop.events import Event, Kind
from scoring import Game, Step
from scoring.correction import fork
from scoring.views import step_json


def revised(kind: Kind, before: Game, after: Game, call: str) -> Event:
    """Moves that were replayed with the same number, player and values are in neither list."""
    old = _moves(before, fork(after.last, before.last)[1])
    new = _moves(after, fork(before.last, after.last)[1])
    details = {
        "taken_back": [move for number, move in old.items() if move != new.get(number)],
        "added": [move for number, move in new.items() if move != old.get(number)],
        "scores": after.scores,
    }
    return Event(kind, details, call)


def _moves(game: Game, steps: list[Step]) -> dict[int, dict[str, Any]]:
    told = (step_json(game, step) for step in steps)
    return {
        move["number"]: {key: move[key] for key in ("number", "player", "move", "values")} for move in told
    }
