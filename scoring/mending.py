"""Changing a past roll, with the later moves replayed on top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scoring import words
from scoring.errors import IllegalMove
from scoring.game import Game
from scoring.moves import Pass, Roll, Stop
from scoring.step import Step


@dataclass(frozen=True)
class Impossible:
    """A later move that could not have been made, and is dropped."""

    step: Step
    reason: str


@dataclass(frozen=True)
class Mend:
    """A proposal: nothing has changed until the caller adopts `game`."""

    game: Game
    impossible: tuple[Impossible, ...] = ()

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


def mend(game: Game, number: int, values: Sequence[int]) -> Mend:
    """Give move `number` other values. Later moves stay with the players who made them."""
    step, roll, later = _find_roll(game, number)
    mended = replace(roll, values=tuple(values))
    if mended == roll:
        return Mend(game)
    if len(mended.values) != len(roll.values):
        had, got = words.dice(len(roll.values)), len(mended.values)
        raise IllegalMove(f"That roll had {had}, not {got}. Give a value for each.")
    return _replay(_before(game, step).apply(mended), later, same_players=True)


def hand_over(game: Game, number: int | None = None) -> Mend:
    """End the turn before move `number` (by default the last roll), which was the next player's."""
    step, roll, later = _find_roll(game, _last_roll(game) if number is None else number)
    if step.before.rolls == 0:
        raise IllegalMove(
            f"That was the first roll of {game.players[step.seat]}'s turn, so it can't be the next player's. "
            "Undo it instead."
        )
    ended = _end_turn(_before(game, step))
    if ended.over:
        return _replay(ended, [step, *later], same_players=False)
    if ended.dice != len(roll.values):
        had, due = words.dice(len(roll.values)), words.dice(ended.dice)
        raise IllegalMove(f"That roll had {had}, but {ended.player} starts with {due}. Undo it instead.")
    return _replay(ended.apply(roll), later, same_players=False)


def can_hand_over(game: Game) -> bool:
    """Whether the last roll could have been the next player's."""
    try:
        hand_over(game)
    except IllegalMove:
        return False
    return True


def _last_roll(game: Game) -> int:
    step = game.last
    while step and not isinstance(step.move, Roll):
        step = step.previous
    if step is None:
        raise IllegalMove("No one has rolled yet. Roll first.")
    return step.number


def _find_roll(game: Game, number: int) -> tuple[Step, Roll, list[Step]]:
    """Return step `number`, its roll, and the steps after it."""
    later, step = [], game.last
    while step and step.number != number:
        later.append(step)
        step = step.previous
    if step is None or not isinstance(step.move, Roll):
        raise IllegalMove(f"Move {number} of this game is not a roll. Pick a roll from the scorecard.")
    return step, step.move, later[::-1]


def _before(game: Game, step: Step) -> Game:
    return replace(game, last=step.previous, undone=None)


def _end_turn(game: Game) -> Game:
    return game.apply(Stop() if game.rules.has_stop else Pass())


def _replay(game: Game, steps: Sequence[Step], same_players: bool) -> Mend:
    impossible = []
    for step in steps:
        # At the table the dice had been passed on, so a turn that the mend left open ends here.
        if step.before.rolls == 0 and game.state.rolls > 0:
            game = _end_turn(game)
        if reason := _obstacle(game, step, same_players):
            impossible.append(Impossible(step, reason))
        else:
            game = game.apply(step.move)
    return Mend(game, tuple(impossible))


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
