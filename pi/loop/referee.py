"""Takes frames and commands, and gives each to the part that deals with it."""

from collections.abc import Callable
from functools import reduce

import scoring
from hardware.frames import Frame
from pi.errors import RefusedError, StaleError
from pi.loop import calls, commands
from pi.loop.corrections import Corrections
from pi.loop.events import Event
from pi.loop.open_question import WhichKept
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.snapshot import QuestionView
from pi.loop.throws import Throws
from pi.loop.tray import Tray
from pi.loop.turned_die import TurnedDie
from pi.loop.turns import Turns
from scoring import Game
from scoring.message import msg
from scoring.seating import seat_of
from scoring.typed import with_plain_commas


class Referee:
    def __init__(
        self, keeper: Scorekeeper, tray: Tray, announce: Callable[[Event], None], confirm: bool = False
    ) -> None:
        self._keeper = keeper
        self._tray = tray
        self._announce = announce
        self._throws = Throws(keeper, tray, announce, confirm)
        self._turns = Turns(keeper, tray, announce, self._throws)
        self._corrections = Corrections(keeper, tray, announce, self._throws, self._turns)
        self.turned_die = TurnedDie(keeper, tray, announce, self._throws, self._corrections)

    @property
    def confirm(self) -> bool:
        return self._throws.confirm

    @confirm.setter
    def confirm(self, wanted: bool) -> None:
        self._throws.confirm = wanted

    @property
    def stop_waiting(self) -> bool:
        return self._throws.stop_waiting

    @property
    def needs_continue(self) -> bool:
        return self._throws.needs_continue

    @property
    def offer(self) -> scoring.Offer | None:
        return self._turns.offer

    @property
    def game(self) -> Game:
        return self._keeper.game

    @property
    def question(self) -> QuestionView | None:
        return self._throws.question

    @property
    def stop_would_act(self) -> bool:
        return (self.game.can_stop or self._tray.settling) and not isinstance(self._throws.asked, WhichKept)

    def open(self, resumed: bool) -> None:
        self._keeper.open(resumed)
        self._throws.expect()
        self._throws.restore(self.game.throw_to_ask)

    def see(self, frame: Frame) -> None:
        self._throws.frame, self._throws.watching = frame.index, True
        self._throws.hear(self.turned_die.unless_turning(self._tray.see(frame)))
        self._turns.follow_with_stop()

    def lose_sight(self, for_good: bool) -> None:
        """The film has ended or the camera has failed: a Stop has nothing left to wait for."""
        if for_good:
            self._throws.hear(self.turned_die.unless_turning(self._tray.finish()))
        self._throws.watching = False
        self._turns.follow_with_stop()

    def save_question(self) -> None:
        self._keeper.save_question(self._throws.unscored)

    def execute(self, command: commands.Command) -> None:
        """Carry out a command, or raise RefusedError and change nothing."""
        if command.revision not in (None, self._keeper.revision):
            raise StaleError(msg("The game has just moved on. Look again, and try once more.", code="stale"))
        try:
            self._execute(command)
        except scoring.ScoringError as error:
            raise RefusedError(str(error)) from error

    def _execute(self, command: commands.Command) -> None:
        match command:
            case commands.PressStop() if self.turned_die.waiting:
                self.turned_die.leave()
            case commands.PressContinue() if self.turned_die.waiting:
                self.turned_die.mend()
            case commands.PressStop():
                self._turns.ask_to_stop()
            case commands.PressContinue():
                self._continue()
            case commands.TypedRoll(values=values):
                self._throws.typed(scoring.Roll(values))
                self._turns.follow_with_stop()
            case commands.Play(move=scoring.Join(name=names)):
                self._join(names)
            case commands.Play(move=move):
                self._turns.play(move)
            case _:
                self._correct(command)

    def _correct(self, command: commands.Command) -> None:
        match command:
            case commands.NextPlayersRoll():
                self._corrections.hand_over(command)
            case commands.MendRoll():
                self._corrections.mend(command)
            case commands.Undo():
                self._corrections.undo()
            case commands.Redo():
                self._corrections.redo()
            case commands.ForgetPlayer(name=name):
                game_id = self._keeper.store.game_id
                self._keeper.forget_player(name)
                if self._keeper.store.game_id != game_id:
                    self._throws.start_afresh()
            case commands.RestoreNames(game_id=game_id, names=names):
                self._keeper.restore_names(game_id, names)
            case _:
                self._change_game(command)

    def _change_game(self, command: commands.Command) -> None:
        match command:
            case commands.NewGame(game=name, players=players, rules=rules, first=first):
                game = scoring.new_game(name, players, rules, first).with_head_starts(command.head_starts)
                self._keeper.start(game, self._throws.unscored)
            case commands.Rematch():
                self._keeper.start(self.game.rematch(), self._throws.unscored)
            case commands.TakeUp(game_id=game_id):
                self._keeper.take_up(game_id, self._throws.unscored)
            case _:
                raise TypeError(f"{command!r} is no command")
        self._throws.arrive()

    def _join(self, typed: str) -> None:
        """Commas separate several names, unless the whole is the name of someone who comes back."""
        names = [name for name in with_plain_commas(typed).split(",") if name.strip()]
        if not names or seat_of(self.game.players, typed) is not None:
            names = [typed]
        joins = [scoring.Join(name) for name in names]
        reduce(Game.apply, joins, self.game)  # A trial comes first, so that no one joins if one is refused.
        for join in joins:
            self._turns.play(join)

    def _continue(self) -> None:
        asked, question = self._throws.asked, self._throws.question
        if self.game.over:
            self._change_game(commands.Rematch())
        elif question and question.acceptable:
            self._throws.accept()
            self._turns.follow_with_stop()
        elif self.game.offers and (asked is None or self._throws.is_next_players_throw()):
            self._turns.step_offer()
        # Continue scores dice that the tracker missed, except in games where they may just be held ones.
        elif asked or self.needs_continue or self.game.table.showing or not self._throws.score_as_they_lie():
            if asked:
                self._throws.drop_question(self.game)
            self._throws.armed_in = self.game
            self._announce(Event("continue", {"player": self.game.player}, calls.next_up(self.game)))
