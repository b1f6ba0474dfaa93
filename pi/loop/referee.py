"""Decides what throws and commands mean together: questions, confirm mode, and Stop's races with the dice."""

from collections.abc import Callable
from dataclasses import replace

import scoring
from hardware.frames import Frame
from pi.errors import RefusedError, StaleError
from pi.loop import calls, commands
from pi.loop.events import Event, notice, refusal
from pi.loop.open_question import OpenQuestion
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.snapshot import Asking
from pi.loop.tray import Tray
from scoring import Game
from vision import tracking
from vision.tracking import Question, QuestionKind, Throw

STOP_WAITS = "Stop waits until that roll is settled. To stop without it, press Stop again."


class Referee:
    def __init__(
        self,
        keeper: Scorekeeper,
        tray: Tray,
        announce: Callable[[Event], None],
        confirm: bool = False,
    ) -> None:
        self.stop_waiting = False
        self._keeper = keeper
        self._tray = tray
        self._announce = announce
        self._confirm = confirm
        self._asked: OpenQuestion | None = None
        self._armed_in: Game | None = None  # the game as it stood when Continue was pressed
        self._frame: int | None = None
        self._watching = False  # frames are coming, so dice that tumble will be seen to rest

    @property
    def game(self) -> Game:
        return self._keeper.game

    @property
    def question(self) -> Asking | None:
        return self._asked.asking(self.game) if self._asked else None

    @property
    def needs_continue(self) -> bool:
        return self._confirm and self.game.state.rolls > 0 and self._armed_in is not self.game

    def open(self, resumed: bool) -> None:
        self._keeper.open(resumed)
        self._expect()

    def see(self, frame: Frame) -> None:
        self._frame, self._watching = frame.index, True
        self._hear(self._tray.see(frame))
        self._follow_with_stop()

    def lose_sight(self, for_good: bool) -> None:
        """The film has ended or the camera has failed: a Stop has nothing left to wait for."""
        if for_good:
            self._hear(self._tray.finish())
        self._watching = False
        self._follow_with_stop()

    def obey(self, command: commands.Command) -> None:
        """Carry out a command, or raise RefusedError and change nothing."""
        if command.revision not in (None, self._keeper.revision):
            raise StaleError("The game has just moved on. Look again, and try once more.")
        try:
            self._obey(command)
        except scoring.ScoringError as error:
            raise RefusedError(str(error)) from error

    def _obey(self, command: commands.Command) -> None:
        match command:
            case commands.Stop():
                self._ask_to_stop()
            case commands.Continue():
                self._continue()
            case commands.TypedRoll(values=values):
                self._typed(scoring.Roll(values))
            case commands.NextPlayersRoll() if self._is_next_players_throw():
                self._stop()
            case commands.Undo() if self.stop_waiting:
                self.stop_waiting = False
                self._announce(notice(f"Not stopping. {calls.next_up(self.game)}"))
            case commands.ForgetPlayer(name=name):
                game_id = self._keeper.store.game_id
                self._keeper.forget_player(name)
                if self._keeper.store.game_id != game_id:
                    self._start_afresh()
            case commands.Mend():
                self._mend(command)
            case _:
                self._rewrite(command)
                self._start_afresh()

    def _rewrite(self, command: commands.Command) -> None:
        """The commands after which nothing that lies in the tray counts."""
        match command:
            case commands.NewGame(game=name, players=players, rules=rules, first=first):
                self._keeper.start(scoring.new_game(name, players, rules, first))
            case commands.Rematch():
                self._keeper.start(self.game.rematch())
            case commands.Undo():
                self._keeper.undo()
            case commands.Redo():
                self._keeper.redo()
            case commands.NextPlayersRoll():
                self._keeper.mend(scoring.hand_over(self.game), drop_impossible=False)
            case _:
                raise TypeError(f"{command!r} is no command")

    def _hear(self, event: tracking.Event | None) -> None:
        """Act on what the tracker reports."""
        if event is None:
            return
        if isinstance(event, tracking.Cleared):
            self._withdraw_question()
        elif self.game.over:
            self._tray.dismiss()
            if isinstance(event, Throw):
                self._announce(refusal("The game is over. Press Continue for a rematch."))
        elif isinstance(event, Throw) and not self.needs_continue:
            self._score(event)
        else:
            self._ask(event)

    def _score(self, throw: Throw) -> None:
        self._asked = None
        self._keeper.roll(scoring.Roll(throw.values, self._tray.scored(throw)), self._frame)
        self._after_roll()

    def _typed(self, roll: scoring.Roll) -> None:
        self.game.apply(roll)  # a refused roll must leave no picture, and teach nothing
        if self._asked:
            roll = replace(roll, picture=self._tray.answered(self._asked.about, roll.values))
        self._asked = None
        self._tray.dismiss()
        self._keeper.roll(roll, self._frame)
        self._after_roll()
        self._follow_with_stop()

    def _after_roll(self) -> None:
        # If the roll ended the turn by itself, a waiting Stop must not land on the next player.
        self.stop_waiting &= self.game.can_stop
        self._expect()

    def _ask(self, about: Question | Throw) -> None:
        self._asked = self._asked.followed_by(about) if self._asked else OpenQuestion(about)
        asking = self._asked.asking(self.game)
        self._announce(
            Event("question", {"reason": asking.reason, "frame": self._frame}, calls.question(asking))
        )

    def _withdraw_question(self) -> None:
        if self._asked:
            self._asked = None
            self._announce(Event("cleared"))

    def _is_next_players_throw(self) -> bool:
        return self._asked is not None and self._asked.is_next_players(self.game)

    def _ask_to_stop(self) -> None:
        could_follow = self.game.rules.has_stop and not (self.game.over or self.game.rolling_off)
        if not (could_follow and self._watching):
            self._stop()
        elif self._tray.settling:
            self._make_stop_wait()
        elif self._roll_is_unclear() and not self.stop_waiting:
            # The press may have come a moment after the question, and must not throw a real roll away.
            self._make_stop_wait()
            self._announce(notice(STOP_WAITS))
        else:
            self._stop()

    def _roll_is_unclear(self) -> bool:
        asked = self._asked
        return asked is not None and asked.is_kind(QuestionKind.UNCLEAR) and not self._is_next_players_throw()

    def _make_stop_wait(self) -> None:
        self.stop_waiting = True
        self._keeper.revision += 1  # so that a second phone's Stop is stale, not a second press

    def _follow_with_stop(self) -> None:
        """Make a waiting Stop once its roll is scored. While that roll is in question, it waits on."""
        if not self.stop_waiting:
            return
        in_question = self._asked is not None and not self._is_next_players_throw()
        if self._watching and (self._tray.settling or in_question):
            return
        self.stop_waiting = False
        if self.game.can_stop:
            self._stop()

    def _stop(self) -> None:
        handed_on = self._asked if self._is_next_players_throw() else None
        self._keeper.stop()
        if handed_on is None:
            self._start_afresh()
            return
        self.stop_waiting = False
        if throw := handed_on.left_from or handed_on.held:
            self._tray.dismiss()
            self._score(throw)
        else:
            self._asked = None
            self._expect()  # now that the count fits, the tracker gives the throw

    def _continue(self) -> None:
        if self.game.over:
            self._obey(commands.Rematch())
        elif self._asked and self._asked.asking(self.game).acceptable:
            throw = self._asked.held or self._tray.accept()
            if throw is None:
                raise RefusedError("The dice are moving. Wait until they lie still, or throw them again.")
            self._score(throw)
            self._follow_with_stop()
        elif not self._asked and (throw := self._tray.accept()):  # new dice, of which nothing was said
            self._score(throw)
        else:
            if self._asked:
                self._start_afresh()
            self._armed_in = self.game
            self._announce(Event("continue", {"player": self.game.player}, calls.next_up(self.game)))

    def _mend(self, command: commands.Mend) -> None:
        before = self.game
        self._keeper.mend(scoring.mend(before, command.move, command.values), command.drop_impossible)
        misread = before.steps()[command.move - 1].move
        if isinstance(misread, scoring.Roll) and misread.values != command.values:
            self._tray.mended(misread, command.values)
        if (self._asked and self._asked.held) or self.game.seat != before.seat:
            self._start_afresh()
        else:
            # The mend may be the answer: a die read as dead was alive, so one too many was thrown.
            self._expect()

    def _start_afresh(self) -> None:
        self.stop_waiting = False
        self._tray.dismiss()
        self._withdraw_question()
        self._expect()

    def _expect(self) -> None:
        self._hear(self._tray.expect(self.game.dice or None, _dead_faces(self.game)))


def _dead_faces(game: Game) -> tuple[int, ...]:
    """The faces of this turn's last roll that are not to be thrown again."""
    step = game.last
    if step is None or step.turn_ended or not isinstance(step.move, scoring.Roll):
        return ()
    return tuple(value for value, dead in zip(step.move.values, step.effect.dead, strict=False) if dead)
