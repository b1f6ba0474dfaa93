"""Decides what throws and commands mean together: questions, confirm mode, and Stop's races with the dice."""

from collections.abc import Callable
from dataclasses import replace

import scoring
from hardware.frames import Frame
from pi.errors import RefusedError, StaleError
from pi.loop import calls, commands, holding
from pi.loop.events import Event, notice, refusal
from pi.loop.move_events import offer_event
from pi.loop.open_question import HeldThrow, OpenQuestion, TrayQuestion, WhichKept
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.snapshot import Asking
from pi.loop.tray import Tray
from scoring import Game
from scoring.correction import CorrectionKind, Unscored
from scoring.message import code_of, joined, msg
from vision import tracking
from vision.tracking import Question, QuestionKind, Throw

STOP_WAITS = msg("Stop waits until that roll is settled. To stop without it, press Stop again.")
DROPPED = msg("The throw in question is not scored. Undo brings it back.")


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
        self.confirm = confirm
        self._asked: OpenQuestion | None = None
        self._armed_in: Game | None = None  # the game as it stood when Continue was pressed
        self._offered: tuple[Game, int] | None = None  # the game, and the place among its offers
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
        return self.confirm and self.game.state.rolls > 0 and self._armed_in is not self.game

    @property
    def offer(self) -> scoring.Offer | None:
        """The one that Continue has stepped to since the last move."""
        return self.game.offers[self._offered[1]] if self._offered and self._offered[0] is self.game else None

    @property
    def stop_would_act(self) -> bool:
        return (self.game.can_stop or self._tray.settling) and not isinstance(self._asked, WhichKept)

    def open(self, resumed: bool) -> None:
        self._keeper.open(resumed)
        self._expect()
        self._restore(self.game.throw_to_ask)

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
            raise StaleError(msg("The game has just moved on. Look again, and try once more.", code="stale"))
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
            case commands.Play(move=move):
                self._play(move)
            case commands.NextPlayersRoll():
                self._hand_over(command)
            case commands.Mend():
                self._mend(command)
            case commands.Undo():
                self._undo()
            case commands.Redo():
                self._redo()
            case commands.NewGame(game=name, players=players, rules=rules, first=first):
                game = scoring.new_game(name, players, rules, first).with_head_starts(command.head_starts)
                self._keeper.start(game, self._unscored())
                self._arrive()
            case commands.Rematch():
                self._keeper.start(self.game.rematch(), self._unscored())
                self._arrive()
            case commands.TakeUp(game_id=game_id):
                self._keeper.take_up(game_id, self._unscored())
                self._arrive()
            case commands.ForgetPlayer(name=name):
                game_id = self._keeper.store.game_id
                self._keeper.forget_player(name)
                if self._keeper.store.game_id != game_id:
                    self._start_afresh()
            case _:
                raise TypeError(f"{command!r} is no command")

    def _hear(self, event: tracking.Event | None) -> None:
        """Act on what the tracker reports."""
        if event is None:
            return
        asked = self._asked
        if isinstance(event, tracking.Cleared):
            if isinstance(asked, TrayQuestion):
                self._withdraw_question()
        elif self.game.over:
            self._tray.dismiss()
            if isinstance(event, Throw):
                self._announce(
                    refusal(msg("The game is over. Press Continue for a rematch.", code="game_over"))
                )
        elif isinstance(event, Question):
            self._ask(asked.followed_by(event) if isinstance(asked, TrayQuestion) else TrayQuestion(event))
        elif self.needs_continue:
            self._ask(HeldThrow.until_confirmed(event, self._tray))
        else:
            try:
                self._score_throw(self._roll_of(event), event)
            except scoring.ScoringError as error:  # a fault in someone's rulebook must not end the loop
                self._announce(refusal(str(error)))

    def _roll_of(self, throw: Throw) -> scoring.Roll:
        return scoring.Roll(throw.values, self._tray.scored(throw))

    def _score_throw(self, roll: scoring.Roll, seen: Throw | None) -> None:
        """Score dice that lie in the tray, with the Keep that they imply, or ask about them."""
        game, count = self.game, len(roll.values)
        if not holding.could_be_roll(game, count):
            self._ask(self._held(roll, seen))
        elif not game.table.may_keep:
            self._score(roll)
        else:
            stayed = [die.value for die in seen.stayed] if seen else []
            lifted = [[die.value for die in group] for group in seen.lifted] if seen else []
            keep = holding.keep_seen(game, count, stayed, lifted)
            # After a throw whose keepers no one named, the dice in the tray are not those that the game has.
            if keep is None or (keep and isinstance(self._asked, WhichKept)):
                held, keeps = self._held(roll, seen), tuple(holding.every_keep(game, count, stayed))
                self._ask(WhichKept(held.throw, held.dice, held.image, keeps=keeps))
            else:
                self._keep_and_score(keep, roll)

    def _held(self, roll: scoring.Roll, seen: Throw | None) -> HeldThrow:
        throw = Unscored(roll, sure=True)
        return (
            HeldThrow(throw, seen.dice, seen.image) if seen else HeldThrow.restored(throw, self._keeper.store)
        )

    def _keep_and_score(self, keep: tuple[int, ...], roll: scoring.Roll) -> None:
        if sorted(keep) != sorted(self.game.table.kept):
            self._keeper.play(scoring.Keep(keep))
        self._score(roll)

    def _score(self, roll: scoring.Roll) -> None:
        self._keeper.roll(roll, self._frame)
        self._asked = None
        # If the roll ended the turn by itself, a waiting Stop must not land on the next player.
        self.stop_waiting &= self.game.can_stop
        self._expect()

    def _typed(self, roll: scoring.Roll) -> None:
        # In answer to a question, it may be of dice whose keepers are yet to be named.
        implies_keep = (
            self._asked and self.game.table.may_keep and holding.could_be_roll(self.game, len(roll.values))
        )
        if not implies_keep:
            self.game.apply(roll)  # a refused roll must leave no picture, and teach nothing
        if self._asked:
            roll = replace(roll, picture=self._asked.answered(self._tray, roll.values))
        self._tray.dismiss()
        self._score_throw(roll, None)
        self._follow_with_stop()

    def _play(self, move: scoring.Move) -> None:
        before, asked = self.game, self._asked
        after = before.apply(move)
        if after.state.turn != before.state.turn or after.seat != before.seat:
            if self._is_next_players_throw() and not after.over:
                self._hand_question_on(move)
            else:
                self._keeper.play(move)
                self._drop_question(before)
            return
        self._keeper.play(move)
        if self._armed_in is before:
            self._armed_in = self.game
        if (
            isinstance(asked, WhichKept)
            and isinstance(move, scoring.Keep)
            and after.allows_count(len(asked.values))
        ):
            self._score(asked.throw.roll)
            self._follow_with_stop()
        else:
            self._ask_again()

    def _ask(self, question: OpenQuestion) -> None:
        self._asked = question
        self._keeper.revision += 1  # a command that was sent before this showed is not about it
        asking = question.asking(self.game)
        self._announce(
            Event(
                "question",
                {"reason": asking.reason, "code": code_of(asking.reason), "frame": self._frame},
                calls.question(asking),
            )
        )

    def _restore(self, throw: Unscored | None) -> None:
        if throw and not self.game.over:
            self._ask(HeldThrow.restored(throw, self._keeper.store))

    def _withdraw_question(self) -> None:
        if self._asked:
            self._asked = None
            self._keeper.revision += 1
            self._announce(Event("cleared"))

    def _unscored(self) -> Unscored | None:
        return self._asked.unscored(self._tray) if self._asked else None

    def _drop_question(self, before: Game, kind: CorrectionKind = "discard") -> None:
        """Nothing that lies in the tray counts, until one Undo goes back to `before` and asks again."""
        if throw := self._unscored():
            self._keeper.as_one(before, kind, throw)
            self._announce(notice(DROPPED))
        self._start_afresh()

    def _is_next_players_throw(self) -> bool:
        return self._asked is not None and self._asked.is_next_players(self.game)

    def _ask_to_stop(self) -> None:
        could_follow = self.game.rules.has_stop and not (self.game.over or self.game.rolling_off)
        if isinstance(self._asked, WhichKept):
            self._ask(self._asked.stepped())
        elif not (could_follow and self._watching):
            self._stop()
        elif self._tray.settling:
            self._set_stop_waiting(True)
        elif self._roll_is_unclear() and not self.stop_waiting:
            # The press may have come a moment after the question, and must not throw a real roll away.
            self._set_stop_waiting(True)
            self._announce(notice(STOP_WAITS))
        else:
            self._stop()

    def _roll_is_unclear(self) -> bool:
        asked = self._asked
        unclear = isinstance(asked, TrayQuestion) and asked.about.kind is QuestionKind.UNCLEAR
        return unclear and not self._is_next_players_throw()

    def _set_stop_waiting(self, waiting: bool) -> None:
        self.stop_waiting = waiting
        self._keeper.revision += 1  # so that a second phone's Stop or Undo is stale, not a second press

    def _follow_with_stop(self) -> None:
        """Make a waiting Stop once its roll is scored. While that roll is in question, it waits on."""
        if not self.stop_waiting:
            return
        in_question = self._asked is not None and not self._is_next_players_throw()
        if self._watching and (self._tray.settling or in_question):
            return
        self._set_stop_waiting(False)
        if self.game.can_stop:
            self._stop()

    def _stop(self) -> None:
        if self.offer:
            self._play(self.offer.move)
        elif self._is_next_players_throw():
            self._hand_question_on()
        else:
            before = self.game
            self._keeper.stop()
            self._drop_question(before)

    def _hand_question_on(self, ending: scoring.Move | None = None) -> None:
        """End the turn, with a forgotten Stop unless the `ending` is given."""
        before, asked, throw = self.game, self._asked, self._unscored()
        assert asked and throw
        if ending:
            self._keeper.play(ending)
        else:
            self._keeper.stop(forgotten=True)
        self.stop_waiting = False
        if throw.sure and self.game.allows_count(len(throw.roll.values)):
            self._tray.dismiss()
            self._score(throw.roll)
        else:
            self._ask_again()
        self._keeper.as_one(before, "hand-over", throw)

    def _ask_again(self) -> None:
        """The game has changed under a question. With another count due, the tracker may give the throw."""
        asked = self._asked
        self._expect()
        if isinstance(asked, WhichKept) and self._asked is asked:
            self._score_throw(asked.throw.roll, None)  # a mend may have changed the dice to choose from
        elif asked and self._asked is asked:
            self._ask(asked)

    def _continue(self) -> None:
        asked = self._asked
        if self.game.over:
            self._obey(commands.Rematch())
        elif asked and asked.asking(self.game).acceptable:
            self._accept(asked)
            self._follow_with_stop()
        elif self.game.offers and (asked is None or self._is_next_players_throw()):
            self._step_offer()
        # Dice of which nothing was said may be new, unless they were only pushed aside to be held.
        elif not (asked or self.needs_continue or self.game.table.showing) and (throw := self._tray.accept()):
            self._score_throw(self._roll_of(throw), throw)
        else:
            if asked:
                self._drop_question(self.game)
            self._armed_in = self.game
            self._announce(Event("continue", {"player": self.game.player}, calls.next_up(self.game)))

    def _step_offer(self) -> None:
        offers = self.game.offers
        place = (offers.index(self.offer) + 1) % len(offers) if self.offer else 0
        self._offered, self._armed_in = (self.game, place), self.game
        self._keeper.revision += 1  # a Stop that was sent before this showed meant another offer
        self._announce(offer_event(offers[place]))

    def _accept(self, asked: OpenQuestion) -> None:
        if isinstance(asked, WhichKept):
            self._keep_and_score(asked.keeps[0], asked.throw.roll)
        elif isinstance(asked, HeldThrow):
            self._score_throw(asked.throw.roll, asked.unconfirmed)
        elif throw := self._tray.accept():
            self._score_throw(self._roll_of(throw), throw)
        else:
            raise RefusedError(
                msg(
                    "The dice are moving. Wait until they lie still, or throw them again.", code="dice_moving"
                )
            )

    def _hand_over(self, command: commands.NextPlayersRoll) -> None:
        if command.move is None and self._asked:
            if reason := self._asked.why_not_next_players(self.game):
                raise RefusedError(reason)
            self._hand_question_on()
        else:
            before = self.game
            self._keeper.mend(scoring.hand_over(before, command.move), command.drop_impossible)
            self.stop_waiting = False
            self._after_correction(before, "hand-over", same_thrower=not self.game.over)

    def _mend(self, command: commands.Mend) -> None:
        before = self.game
        mend = scoring.mend(before, command.move, command.values, passed_on=self._asked is not None)
        self._keeper.mend(mend, command.drop_impossible)
        misread = before.steps()[command.move - 1].move
        if isinstance(misread, scoring.Roll) and misread.values != command.values:
            self._tray.mended(misread, command.values)
            self._after_correction(before, "mend", same_thrower=self.game.seat == before.seat)

    def _after_correction(self, before: Game, kind: CorrectionKind, same_thrower: bool) -> None:
        if not same_thrower:
            self._drop_question(before, kind)
            return
        # It may be the answer: a die read as dead was alive, so one too many was thrown.
        throw = self._unscored()
        self._ask_again()
        if throw and self._asked is None:
            self._keeper.as_one(before, kind, throw)

    def _undo(self) -> None:
        if self.stop_waiting:
            self._set_stop_waiting(False)
            self._announce(notice(joined([msg("Not stopping."), calls.next_up(self.game)])))
            return
        before, game_id, throw = self.game, self._keeper.store.game_id, self._unscored()
        self._keeper.undo(throw)
        # Someone who had not noticed the change of game threw for the one that is now back.
        thrown_for_this = self._keeper.store.game_id != game_id and throw is not before.throw_to_ask
        self._arrive(throw if thrown_for_this and not self.game.throw_to_ask else None)

    def _redo(self) -> None:
        before, throw = self.game, self._unscored()
        self._keeper.redo()
        if throw is before.throw_to_ask:
            throw = None  # what is put back had dealt with it
            self._withdraw_question()
        if self.game.over:
            self._drop_question(before)
        else:
            self._arrive(throw)

    def _arrive(self, carried: Unscored | None = None) -> None:
        """The game is at another move, or is another game: ask again what was in question there."""
        self._start_afresh()
        self._restore(carried or self.game.throw_to_ask)

    def _start_afresh(self) -> None:
        self.stop_waiting = False
        self._tray.dismiss()
        self._withdraw_question()
        self._expect()

    def _expect(self) -> None:
        counts = holding.counts_to_watch(self.game)
        due = None if counts is None else frozenset(counts) if len(counts) > 1 else max(counts)
        self._hear(self._tray.expect(due, holding.dead_faces(self.game)))
