"""Changing a past roll, with the later moves replayed on top."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from scoring import words
from scoring.changes import changes, lost_wins
from scoring.correction import Correction
from scoring.errors import IllegalMove
from scoring.game import Game
from scoring.moves import Move, Pass, Roll, Stop
from scoring.step import Step

LATEST_ROLLS = 4  # a forgotten Stop is looked for this far back; an older roll must be named


@dataclass(frozen=True)
class Impossible:
    """A later move that could not have been made, and is dropped."""

    step: Step
    reason: str


@dataclass(frozen=True)
class Mend:
    """A proposal: nothing has changed until the caller adopts `game`."""

    before: Game
    game: Game  # one Undo leads back to `before`
    impossible: tuple[Impossible, ...] = ()

    def changes(self) -> str:
        said, game = changes(self.before, self.game), self.game
        if game.turn_total and game.state.turn != self.before.state.turn:
            said += f" {game.player} has {game.turn_total} this turn, not yet banked."
        return said.strip() or "No score changes."

    def warnings(self) -> list[str]:
        """What would be lost, for the players to agree to first."""
        return self.describe() + [
            f"{name} would no longer have won." for name in lost_wins(self.before, self.game)
        ]

    def describe(self) -> list[str]:
        """One line for each dropped move."""
        lines = []
        for dropped in self.impossible:
            step = dropped.step
            what = f"roll of {step.move}" if isinstance(step.move, Roll) else step.move
            lines.append(
                f"{self.game.players[step.seat]}'s {what} in round {step.before.round}: {dropped.reason}"
            )
        return lines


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
        raise IllegalMove(f"That roll had {had}, not {got}. Give a value for each.")
    after, impossible = _replay(game.cut_to(step.number - 1).apply(mended), later, same_players=True)
    if (passed_on or game.over) and game.state.rolls == 0 and after.state.rolls > 0:
        after = after.apply(turn_ender(after))
    return Mend(game, game.corrected("mend", after), impossible)


def hand_over(game: Game, number: int | None = None) -> Mend:
    """End the turn before move `number`, which was the next player's. Later rolls go with it.

    By default it is the roll that moves the last one: that itself, or the latest of its turn that fits.
    """
    step, roll, later = _find_roll(game, _default_roll(game) if number is None else number)
    if step.before.rolls == 0:
        raise IllegalMove(
            f"That was the first roll of {game.players[step.seat]}'s turn, so it can't be the next player's. "
            "Undo it instead."
        )
    ended = game.cut_to(step.number - 1).apply(turn_ender(game))
    if not _could_open_turn(game, step):
        had, due = words.dice(len(roll.values)), words.dice(ended.dice)
        raise IllegalMove(f"That roll had {had}, but {ended.player} starts with {due}. Undo it instead.")
    if ended.over:
        after, impossible = _replay(ended, [step, *later], same_players=False)
    else:
        after, impossible = _replay(ended.apply(roll), later, same_players=False)
    return Mend(game, game.corrected("hand-over", after), impossible)


def hand_overs(game: Game) -> list[Step]:
    """Those of the latest rolls that could have been the next player's first, newest first."""
    return [step for step in islice(_rolls_back(game), LATEST_ROLLS) if _could_open_turn(game, step)]


def can_hand_over(game: Game) -> bool:
    """Whether the last roll could have been the next player's."""
    try:
        hand_over(game)
    except IllegalMove:
        return False
    return True


def can_undo_mend(game: Game) -> bool:
    return isinstance(game.to_undo, Correction) and game.to_undo.kind == "mend"


def turn_ender(game: Game) -> Move:
    """The move that ends a turn which its player walked away from."""
    return Stop() if game.rules.has_stop else Pass()


def _could_open_turn(game: Game, step: Step) -> bool:
    if step.before.rolls == 0 or not isinstance(step.move, Roll):
        return False
    # After a Stop that wins no dice are due, but whoever did not notice threw a full hand.
    return len(step.move.values) == (game.rules.end_turn(step.before).dice or game.rules.dice)


def _rolls_back(game: Game) -> Iterator[Step]:
    step = game.last
    while step:
        if isinstance(step.move, Roll):
            yield step
        step = step.previous


def _default_roll(game: Game) -> int:
    if (last := next(_rolls_back(game), None)) is None:
        raise IllegalMove("No one has rolled yet. Roll first.")
    return next((step for step in hand_overs(game) if step.before.turn == last.before.turn), last).number


def _find_roll(game: Game, number: int) -> tuple[Step, Roll, list[Step]]:
    """Return step `number`, its roll, and the steps after it."""
    later, step = [], game.last
    while step and step.number != number:
        later.append(step)
        step = step.previous
    if step is None or not isinstance(step.move, Roll):
        raise IllegalMove(f"Move {number} of this game is not a roll. Pick a roll from the scorecard.")
    return step, step.move, later[::-1]


def _replay(game: Game, steps: Sequence[Step], same_players: bool) -> tuple[Game, tuple[Impossible, ...]]:
    impossible = []
    for step in steps:
        # At the table the dice had been passed on, so a turn that the mend left open ends here.
        if step.before.rolls == 0 and game.state.rolls > 0:
            game = game.apply(turn_ender(game))
        if reason := _obstacle(game, step, same_players):
            impossible.append(Impossible(step, reason))
        else:
            game = game.apply(step.move)
    return game, tuple(impossible)


def _obstacle(game: Game, step: Step, same_players: bool) -> str | None:
    """Why `step` can't be the next move of `game`."""
    if game.over:
        return f"{words.listed(game.winners)} had already won."
    if step.roll_off != game.rolling_off:
        return "the roll-off was " + ("not decided yet." if game.rolling_off else "already decided.")
    if step.before.rolls > 0 and game.state.rolls == 0:
        return "that turn was already over." if game.seat != step.seat else "that turn has no roll to follow."
    if same_players and step.seat != game.seat:
        return f"it was {game.player}'s turn."
    if isinstance(step.move, Roll) and len(step.move.values) != game.dice:
        return f"{game.player} had {words.dice(game.dice)} to roll."
    return None
