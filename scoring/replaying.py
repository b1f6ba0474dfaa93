"""Makes a game's later moves again, after an earlier one has been corrected."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from scoring import words
from scoring.display import Offer, box_label
from scoring.errors import IllegalMove
from scoring.game import Game
from scoring.legality import dice_due
from scoring.message import msg
from scoring.moves import (
    Act,
    Finish,
    HeadStart,
    Join,
    Keep,
    Leave,
    Move,
    Pass,
    PlayerMove,
    Rename,
    Roll,
    Skip,
    Stop,
)
from scoring.rules import Rules
from scoring.state import State
from scoring.step import Step


@dataclass(frozen=True)
class Impossible:
    """A later move that could not have been made, and is dropped."""

    step: Step
    reason: str

    def describe(self, game: Game) -> str:
        """`game` is the one that the move was made in."""
        step = self.step
        return msg(
            "{move} in round {round} would be dropped: {reason}",
            move=_named(game.rules, step),
            round=step.before.round,
            reason=self.reason,
        )


def turn_ender(game: Game) -> Move:
    """The move that ends a turn which its player walked away from."""
    return Stop() if game.can_stop else Pass()


class Replay:
    """Builds `game` up move by move, and notes what could not be made as it was."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.impossible: list[Impossible] = []
        self.moved_boxes: list[str] = []

    def after_mend(self, misread: Step, mended: Roll, later: Iterable[Step]) -> None:
        """Every move stays with the player who made it."""
        assert isinstance(misread.move, Roll)
        faces = list(zip(misread.move.values, mended.values, strict=True))
        for step in later:
            self._pass_dice_on_for(step)
            move = step.move
            if isinstance(move, Keep) and step.before.turn == misread.before.turn:
                move = _kept_as_mended(move, self.game.table.showing, faces)
            self._make(step, move, same_player=True)

    def after_hand_over(self, later: Iterable[Step]) -> None:
        """Each later turn was really the next player's, until someone was skipped or left in their turn.

        Those moves name a player, so they stay with that player, and so does all that follows them.
        """
        shifted, goes_on = True, False
        for step in later:
            if not (goes_on and step.seat == self.game.seat):
                self._pass_dice_on_for(step)
            names_player = isinstance(step.move, Skip | Leave) and step.turn_ended
            had_turn = shifted and names_player and step.seat != self.game.seat and not self.game.over
            if not (had_turn and isinstance(step.move, Skip)):  # No one is skipped once they have played.
                self._make(step, step.move, same_player=not shifted)
            # If a skip was used to pass the dice on, the next player's rolls continue the one handed over.
            goes_on = had_turn or (goes_on and isinstance(step.move, PlayerMove))
            shifted = shifted and not names_player

    def end_open_turn(self) -> None:
        if self.game.state.rolls:
            self.game = self.game.apply(turn_ender(self.game))

    def _pass_dice_on_for(self, step: Step) -> None:
        """At the table the dice had been passed on before `step`, so a turn that is now still open ends."""
        if step.before.rolls == 0:
            self.end_open_turn()

    def _make(self, step: Step, move: Move, same_player: bool) -> None:
        try:
            _check_place(self.game, step, same_player)
            for each in self._with_same_box(step, move) if same_player else [move]:
                self.game = self.game.apply(each)
        except IllegalMove as error:
            self.impossible.append(Impossible(step, str(error)))

    def _with_same_box(self, step: Step, move: Move) -> list[Move]:
        """A Stop fills the best box for the dice. With other dice it must still fill the box that it did."""
        game = self.game
        if not (isinstance(move, Stop | Pass | Skip | Leave | Finish) and step.turn_ended and game.offers):
            return [move]
        was, now = _taken_by_stop(game.rules, step.before), _taken_by_stop(game.rules, game.state)
        if not (was and now and step.seat == game.seat) or was.move == now.move:
            return [move]
        if any(offer.move == was.move for offer in game.offers):
            return [was.move, move] if isinstance(move, Leave | Finish) else [was.move]
        self.moved_boxes.append(
            msg(
                "{name}'s stop in round {round} would fill {box}, not {was}.",
                name=game.player,
                round=step.before.round,
                box=now.label,
                was=was.label,
            )
        )
        return [move]


def _taken_by_stop(rules: Rules, state: State) -> Offer | None:
    """The offer that a Stop amounts to, if there is one."""
    if not (rules.has_stop and state.rolls and (offers := rules.legal_moves(state))):
        return None
    try:
        stopped = rules.on_stop(state)[0]
        return next((offer for offer in offers if rules.make_move(state, offer.move)[0] == stopped), None)
    except IllegalMove:
        return None


def _kept_as_mended(keep: Keep, showing: tuple[int, ...], faces: Sequence[tuple[int, int]]) -> Keep:
    """A misread die that was held was still held, with its true face."""
    values = list(keep.values)
    for misread, true in faces:
        if values.count(misread) > showing.count(misread):
            values[values.index(misread)] = true
    return replace(keep, values=tuple(values))


def _check_place(game: Game, step: Step, same_player: bool) -> None:
    """Raise IllegalMove if `step` does not belong at this point of `game`."""
    if game.over and not isinstance(step.move, Rename):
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
    if same_player and step.seat != game.seat:
        raise IllegalMove(msg("it was {name}'s turn.", name=game.player))
    if isinstance(step.move, Roll) and not game.allows_count(len(step.move.values)):
        raise IllegalMove(msg("{name} had {due} to roll.", name=game.player, due=dice_due(game)))


def _named(rules: Rules, step: Step) -> str:
    """A move as the subject of a sentence, in words that can be translated."""
    name = step.players[step.subject]
    match step.move:
        case Roll():
            return msg("{name}'s roll of {dice}", name=name, dice=str(step.move))
        case Keep():
            return msg("{name}'s choice of dice to keep", name=name)
        case Act() as act:
            label = box_label(rules.score_sheet(step.before, step.seat), act) or words.quoted(str(act))
            return msg("{name}'s choice of {box}", name=name, box=label)
        case Stop() | Pass():
            return msg("{name}'s stop", name=name)
        case Skip():
            return msg("The skip of {name}", name=name)
        case Finish():
            return msg("The early finish")
        case Leave():
            return msg("{name}'s leaving", name=name)
        case HeadStart():
            return msg("{name}'s head start", name=name)
    return (
        msg("{name}'s joining", name=name)
        if isinstance(step.move, Join)
        else msg("{name}'s new name", name=name)
    )
