"""Changing a past roll, with the later moves replayed on top."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from scoring import words
from scoring.changes import changes, lost_wins
from scoring.correction import Correction
from scoring.errors import IllegalMove
from scoring.game import Game
from scoring.legality import dice_due, legal_move
from scoring.message import joined, msg
from scoring.moves import Finish, Keep, Move, Pass, PlayerMove, Rename, Roll, Stop
from scoring.step import Step
from scoring.stepping import skipped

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
            said = joined(
                [
                    said,
                    msg(
                        "{name} has {total} this turn, not yet banked.",
                        name=game.player,
                        total=game.turn_total,
                    ),
                ]
            )
        return said or msg("No score changes.")

    def warnings(self) -> list[str]:
        """What would be lost, for the players to agree to first."""
        return self.describe() + [
            msg("{name} would no longer have won.", name=name) for name in lost_wins(self.before, self.game)
        ]

    def describe(self) -> list[str]:
        """One line for each dropped move."""
        return [_dropped(dropped.step, dropped.reason) for dropped in self.impossible]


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
    start = game.cut_to(step.number - 1).apply(mended)
    after, impossible = _replay(
        start, later, True, step.before.turn, list(zip(roll.values, mended.values, strict=True))
    )
    if (passed_on or game.over) and game.state.rolls == 0 and after.state.rolls > 0:
        after = after.apply(turn_ender(after))
    return Mend(game, game.corrected("mend", after), impossible)


def hand_over(game: Game, number: int | None = None) -> Mend:
    """End the turn before move `number`, which was the next player's. Later rolls go with it.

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
    return Stop() if game.can_stop else Pass()


def ended_before(game: Game, step: Step) -> Game:
    """The game if the turn had ended in place of `step`."""
    cut = game.cut_to(step.number - 1)
    return cut.apply(turn_ender(cut))


def _dropped(step: Step, reason: str) -> str:
    name, number = step.players[step.seat], step.before.round
    match step.move:
        case Roll():
            return msg(
                "{name}'s roll of {dice} in round {round}: {reason}",
                dice=str(step.move),
                name=name,
                round=number,
                reason=reason,
            )
        case Stop():
            return msg("{name}'s stop in round {round}: {reason}", name=name, round=number, reason=reason)
    move = words.quoted(" ".join(str(step.move).split()))
    return msg(
        "The move {move} in {name}'s turn of round {round}: {reason}",
        move=move,
        name=name,
        round=number,
        reason=reason,
    )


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


def _replay(
    game: Game,
    steps: Sequence[Step],
    same_players: bool,
    mended_turn: int = 0,
    mended_faces: Sequence[tuple[int, int]] = (),
) -> tuple[Game, tuple[Impossible, ...]]:
    impossible = []
    for step in steps:
        # At the table the dice had been passed on, so a turn that the mend left open ends here.
        if step.before.rolls == 0 and game.state.rolls > 0:
            game = game.apply(turn_ender(game))
        move = step.move
        if isinstance(move, Keep) and step.before.turn == mended_turn:
            move = _kept_as_mended(move, game.table.showing, mended_faces)
        try:
            _check_place(game, step, same_players)
            game = game.apply(move)
        except IllegalMove as error:
            impossible.append(Impossible(step, str(error)))
    return game, tuple(impossible)


def _kept_as_mended(keep: Keep, showing: tuple[int, ...], faces: Sequence[tuple[int, int]]) -> Keep:
    """A misread die that was held was still held, with its true face."""
    values = list(keep.values)
    for misread, true in faces:
        if values.count(misread) > showing.count(misread):
            values[values.index(misread)] = true
    return Keep(tuple(values))


def _check_place(game: Game, step: Step, same_players: bool) -> None:
    """Raise IllegalMove if `step` does not belong at this point of `game`."""
    if isinstance(step.move, Rename):
        return
    if game.over:
        raise IllegalMove(msg("{names} had already won.", names=words.listed(game.winners)))
    if isinstance(step.move, PlayerMove | Finish):
        return
    if game.rolling_off and not step.roll_off:
        raise IllegalMove(msg("the roll-off was not decided yet."))
    if step.roll_off and not game.rolling_off:
        raise IllegalMove(msg("the roll-off was already decided."))
    if step.before.rolls > 0 and game.state.rolls == 0:
        over = game.seat != step.seat
        raise IllegalMove(
            msg("that turn was already over.") if over else msg("that turn has no roll to follow.")
        )
    if same_players and step.seat != game.seat:
        raise IllegalMove(msg("it was {name}'s turn.", name=game.player))
    if isinstance(step.move, Roll) and not game.allows_count(len(step.move.values)):
        raise IllegalMove(msg("{name} had {due} to roll.", name=game.player, due=dice_due(game)))
