"""Changing a past roll, with the later moves replayed on top."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from scoring import words
from scoring.changes import changes, lost_wins
from scoring.correction import Correction
from scoring.errors import IllegalMove
from scoring.game import Game
from scoring.legality import legal_move
from scoring.message import joined, msg
from scoring.moves import Pass, Roll
from scoring.replaying import Impossible, Replay
from scoring.replaying import turn_ender as turn_ender
from scoring.step import Step
from scoring.stepping import skipped

LATEST_ROLLS = 4  # A forgotten Stop is looked for this far back. An older roll must be named.


@dataclass(frozen=True)
class Mend:
    """A proposal: nothing has changed until the caller adopts `game`."""

    before: Game
    game: Game  # One Undo leads from it back to `before`.
    impossible: tuple[Impossible, ...] = ()
    moved_boxes: tuple[str, ...] = ()  # A sentence for each Stop that can no longer fill the same box.

    def changes(self) -> str:
        """What the scores become."""
        said, game = [changes(self.before, self.game)], self.game
        if game.turn_total and game.state.turn != self.before.state.turn:
            said.append(
                msg("{name} has {total} this turn, not yet banked.", name=game.player, total=game.turn_total)
            )
        return joined(said) or msg("No score changes.")

    def warnings(self) -> list[str]:
        """What would be lost, for the players to agree to first."""
        wins = (
            msg("{name} would no longer have won.", name=name) for name in lost_wins(self.before, self.game)
        )
        return [*(dropped.describe(self.before) for dropped in self.impossible), *self.moved_boxes, *wins]


def mend(game: Game, number: int, values: Sequence[int], passed_on: bool = False) -> Mend:
    """Give move `number` other values. Later moves stay with the players who made them.

    A last turn that had ended, and now could go on, is given back to its player. But if the game was over,
    or the dice have been `passed_on`, no one will play it out, so it is banked.
    """
    step, roll, later = _find_roll(game, number)
    mended = replace(roll, values=tuple(values))
    if mended == roll:
        return Mend(game, game)
    if len(mended.values) != len(roll.values):
        had, got = words.dice(len(roll.values)), len(mended.values)
        raise IllegalMove(
            msg(
                "That roll had {had}, not {got}. Give a value for each.", code="wrong_count", had=had, got=got
            )
        )
    replay = Replay(game.cut_to(step.number - 1).apply(mended))
    replay.after_mend(step, mended, later)
    if (passed_on or game.over) and game.state.rolls == 0:
        replay.end_open_turn()
    return Mend(
        game, game.corrected("mend", replay.game), tuple(replay.impossible), tuple(replay.moved_boxes)
    )


def hand_over(game: Game, number: int | None = None) -> Mend:
    """End the turn before move `number`, which was the next player's. Later turns move along too.

    By default that is the latest roll of the last roll's turn that has the next player's number of dice.
    """
    if not game.players:
        legal_move(game, Pass())  # It is refused, with the reason.
    step, roll, later = _find_roll(game, _default_roll(game) if number is None else number)
    if step.before.rolls == 0:
        raise IllegalMove(
            msg(
                "That was the first roll of {name}'s turn, so it can't be the next player's. "
                "Undo it instead.",
                code="first_roll",
                name=game.name_at(step.seat),
            )
        )
    ended = ended_before(game, step)
    if not _could_open_turn(game, step):
        had, due = words.dice(len(roll.values)), words.dice(ended.dice)
        raise IllegalMove(
            msg(
                "That roll had {had}, but {name} starts with {due}. Undo it instead.",
                code="wrong_count",
                had=had,
                name=ended.player,
                due=due,
            )
        )
    replay = Replay(ended if ended.over else ended.apply(roll))
    replay.after_hand_over([step, *later] if ended.over else later)
    return Mend(game, game.corrected("hand-over", replay.game), tuple(replay.impossible))


def hand_overs(game: Game) -> list[Step]:
    """Those of the latest rolls that could have been the next player's first, newest first."""
    return [step for step in islice(_rolls_back(game), LATEST_ROLLS) if _could_open_turn(game, step)]


def can_undo_mend(game: Game) -> bool:
    return isinstance(game.to_undo, Correction) and game.to_undo.kind == "mend"


def ended_before(game: Game, step: Step) -> Game:
    """The game if the turn had ended in place of `step`."""
    cut = game.cut_to(step.number - 1)
    return cut.apply(turn_ender(cut))


def _could_open_turn(game: Game, step: Step) -> bool:
    if step.before.rolls == 0 or not isinstance(step.move, Roll):
        return False
    # If that Stop would have won, no dice are due, but the next player would still throw a full hand.
    return len(step.move.values) == (skipped(game.rules, step.before)[0].dice or game.rules.dice)


def _rolls_back(game: Game) -> Iterator[Step]:
    step = game.last
    while step:
        if isinstance(step.move, Roll):
            yield step
        step = step.previous


def _default_roll(game: Game) -> int:
    if (last := next(_rolls_back(game), None)) is None:
        raise IllegalMove(msg("No one has rolled yet. Roll first.", code="not_rolled"))
    return next((step for step in hand_overs(game) if step.before.turn == last.before.turn), last).number


def _find_roll(game: Game, number: int) -> tuple[Step, Roll, list[Step]]:
    """Return step `number`, its roll, and the steps after it."""
    later, step = [], game.last
    while step and step.number != number:
        later.append(step)
        step = step.previous
    if step is None or not isinstance(step.move, Roll):
        raise IllegalMove(
            msg(
                "Move {number} of this game is not a roll. Pick a roll from the scorecard.",
                code="no_such_move",
                number=number,
            )
        )
    return step, step.move, later[::-1]
