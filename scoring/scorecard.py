"""A game as the rows of a scorecard, in which every point of every score appears exactly once."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.moves import Finish, Leave, PlayerMove, Roll, Skip, verb_of
from scoring.position import Position
from scoring.step import Step


class Row(NamedTuple):
    kind: str  # It is "turn", or the verb of a move that stands alone, such as "join" or "skip".
    seat: int
    steps: list[Step]
    points: int
    score: int  # The sum of the player's rows up to this one.


def scorecard_rows(game: Position) -> list[Row]:
    """Oldest first. A turn stands where it ended, so after anyone who joined or left during it."""
    rows, scores = [], [0] * len(game.state.scores)
    for kind, steps in _grouped(game.steps()):
        own = steps[-1].subject
        # A rulebook may let a move change other players' scores, and then each of those gets a row too.
        for seat in sorted(range(len(scores)), key=lambda seat: seat != own):
            points = sum(_gain(step, seat) for step in steps)
            if seat == own or points:
                scores[seat] += points
                rows.append(Row(kind, seat, steps, points, scores[seat]))
    return rows


def _grouped(steps: list[Step]) -> Iterator[tuple[str, list[Step]]]:
    turn: list[Step] = []
    for step in steps:
        if step.roll_off and isinstance(step.move, Roll):
            continue
        aside = isinstance(step.move, PlayerMove) and not step.turn_ended
        if aside or (not turn and isinstance(step.move, Skip | Finish | Leave)):
            yield verb_of(step.move), [step]
            continue
        turn.append(step)
        if step.turn_ended:
            yield "turn", turn
            turn = []
    if turn:
        yield "turn", turn


def _gain(step: Step, seat: int) -> int:
    before, after = step.before.scores, step.after.scores
    return after[seat] - before[seat] if seat < len(before) else 0
