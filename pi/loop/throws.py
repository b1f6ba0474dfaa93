"""Scores the throws that the tray reports, and keeps the question about one that it can't score."""

from collections.abc import Callable
from dataclasses import replace

import scoring
from pi.errors import RefusedError
from pi.loop import calls, forgotten_stop, holding
from pi.loop.events import Event, notice, refusal
from pi.loop.open_question import HeldThrow, OpenQuestion, TrayQuestion, WhichKept, lies_among
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.snapshot import QuestionView
from pi.loop.tray import Tray
from scoring import Game
from scoring.correction import CorrectionKind, Unscored
from scoring.message import code_of, msg
from vision import tracking
from vision.reading import Die
from vision.tracking import Question, Throw

DROPPED = msg("The throw in question is not scored. Undo brings it back.")
DICE_MOVING = msg("The dice are moving. Wait until they lie still, or throw them again.", code="dice_moving")


class Throws:
    def __init__(
        self, keeper: Scorekeeper, tray: Tray, announce: Callable[[Event], None], confirm: bool
    ) -> None:
        self.confirm = confirm
        self.asked: OpenQuestion | None = None
        # This is `asked` with the later throws, in a form that can be stored.
        self.unscored: Unscored | None = None
        # In confirm mode, a throw counts only if the game is as it was when Continue was last pressed.
        self.armed_in: Game | None = None
        # Stop was pressed, and waits for a throw that is settling or in question.
        self.stop_waiting = False
        self.frame: int | None = None
        self.watching = False  # Frames are coming, so dice that tumble will be seen to rest.
        self._keeper = keeper
        self._tray = tray
        self._announce = announce
        self._later: tuple[OpenQuestion, ...] = ()  # These were thrown while `asked` waited for its answer.
        self._spares: tuple[Die, ...] = ()  # Extra dice, which lay there while a full hand was thrown.

    @property
    def game(self) -> Game:
        return self._keeper.game

    @property
    def needs_continue(self) -> bool:
        return self.confirm and self.game.state.rolls > 0 and self.armed_in is not self.game

    @property
    def question(self) -> QuestionView | None:
        if self._later and (waiting := self._next_players_throws):
            return forgotten_stop.whose_throws(self.game, waiting)
        return self.asked.asking(self.game) if self.asked else None

    @property
    def _next_players_throws(self) -> forgotten_stop.Waiting:
        """The throws in question, if the first shows that someone forgot Stop."""
        return (self.asked, *self._later) if self.asked and self.asked.begins_next_turn(self.game) else ()

    def hear(self, event: tracking.Event | None) -> None:
        """Act on what the tracker reports."""
        if event is None:
            return
        waiting = self._next_players_throws
        if isinstance(event, tracking.Cleared):
            self._hear_cleared()
        elif self.game.over:
            self._tray.dismiss()
            if isinstance(event, Throw):
                self._announce(
                    refusal(msg("The game is over. Press Continue for a rematch.", code="game_over"))
                )
        elif waiting and (waiting := forgotten_stop.with_throw(self.game, waiting, event, self._tray) or ()):
            self._later = waiting[1:]
            self.ask(waiting[0])
        else:
            self._later = ()
            self._hear_dice(event)

    def _hear_cleared(self) -> None:
        if waiting := self._next_players_throws:
            if isinstance(waiting[-1], TrayQuestion):
                kept = forgotten_stop.once_picked_up(self.game, waiting)
                self._later = kept[1:]
                self._set_question(kept[0])
        elif isinstance(self.asked, TrayQuestion):
            self.withdraw_question()

    def _hear_dice(self, event: Throw | Question) -> None:
        if isinstance(event, Question):
            follow = self.asked.followed_by if isinstance(self.asked, TrayQuestion) else TrayQuestion.of
            self.ask(follow(event, self._tray))
        elif self.needs_continue:
            self.ask(HeldThrow.until_confirmed(event, self._tray))
        else:
            self.score_throw(self._roll_of(event), event)

    def _roll_of(self, throw: Throw) -> scoring.Roll:
        return scoring.Roll(throw.values, self._tray.scored(throw))

    def score_throw(self, roll: scoring.Roll, seen: Throw | None) -> None:
        """Score dice that lie in the tray, with the Keep that they imply, or ask about them."""
        game, count = self.game, len(roll.values)
        if seen and count == game.rules.dice:
            self._spares = seen.stayed
        if not holding.could_be_roll(game, count):
            self.ask(self._held(roll, seen))
        elif not game.table.may_keep:
            self.score(roll)
        else:
            stayed = [die.value for die in (seen.stayed if seen else ()) if not lies_among(self._spares, die)]
            lifted = [[die.value for die in group] for group in seen.lifted] if seen else []
            keep = holding.keep_seen(game, count, stayed, lifted)
            # After a throw whose keepers no one named, the dice in the tray are not those that the game has.
            if keep is None or (keep and seen and isinstance(self.asked, WhichKept)):
                held, keeps = self._held(roll, seen), tuple(holding.every_keep(game, count, stayed))
                self.ask(WhichKept(held.throw, held.dice, held.image, keeps=keeps))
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
        self.score(roll)

    def score(self, roll: scoring.Roll) -> None:
        """Score a roll, and go on to any throws that waited behind it."""
        self._keeper.roll(roll, self.frame)
        later, self._later = self._later, ()
        self.asked = self.unscored = None
        # If the roll ended the turn by itself, a waiting Stop must not land on the next player.
        self.stop_waiting &= self.game.can_stop
        self.expect()
        if later and not self.game.over:
            self._later = later[1:]
            self._score_or_ask(later[0].held())

    def _score_or_ask(self, held: HeldThrow) -> None:
        # The throw is put in question first, so that it is still kept if the rulebook fails on it.
        self._set_question(held)
        if held.throw.sure:
            self.score_throw(held.throw.roll, None)
        else:
            self.ask(held)

    def typed(self, roll: scoring.Roll) -> None:
        # In answer to a question, it may be of dice whose keepers are yet to be named.
        implies_keep = (
            self.asked and self.game.table.may_keep and holding.could_be_roll(self.game, len(roll.values))
        )
        if not implies_keep:
            self.game.apply(roll)  # A refused roll must leave no picture, and teach nothing.
        asked = self.asked
        if waiting := self._next_players_throws:
            asked, self._later = waiting[-1], ()
        if asked:
            roll = replace(roll, picture=asked.answered(self._tray, roll.values))
        self._tray.dismiss()
        self.score_throw(roll, None)

    def _set_question(self, question: OpenQuestion) -> None:
        throw, later = question.throw, tuple(each.held().throw for each in self._later)
        # A restored throw must stay the same object: that is how Undo and Redo know it again.
        self.unscored = replace(throw, later=later) if throw and throw.later != later else throw
        self.asked = question
        # A command that was sent before this question showed must not count as its answer.
        self._keeper.revision += 1

    def ask(self, question: OpenQuestion) -> None:
        self._set_question(question)
        asking = self.question
        assert asking
        self._announce(
            Event(
                "question",
                {"reason": asking.reason, "code": code_of(asking.reason), "frame": self.frame},
                calls.question(asking),
            )
        )

    def restore(self, throw: Unscored | None) -> None:
        if throw and not self.game.over:
            self._later = tuple(HeldThrow.restored(each, self._keeper.store) for each in throw.later)
            self.ask(HeldThrow.restored(throw, self._keeper.store))

    def withdraw_question(self) -> None:
        if self.asked:
            self.asked, self.unscored, self._later = None, None, ()
            self._keeper.revision += 1
            self._announce(Event("cleared"))

    def drop_question(self, before: Game, kind: CorrectionKind = "discard") -> None:
        """Nothing that lies in the tray counts, until one Undo goes back to `before` and asks again."""
        if throw := self.unscored:
            self._keeper.as_one(before, kind, throw)
            self._announce(notice(DROPPED))
        self.start_afresh()

    def is_next_players_throw(self) -> bool:
        return self.asked is not None and self.asked.is_next_players(self.game)

    def ask_again(self) -> None:
        """The game has changed under a question. With another count due, the tracker may give the throw."""
        asked = self.asked
        if self._later:
            # Otherwise the tracker could report the newest throw ahead of those before it.
            self._tray.dismiss()
        self.expect()
        if isinstance(asked, WhichKept) and self.asked is asked:
            self.score_throw(asked.throw.roll, None)  # A mend may have changed the dice to choose from.
        elif asked and self.asked is asked:
            self.ask(asked)

    def accept(self) -> None:
        """Continue says yes to the question."""
        asked = self.asked
        if self._later and self._next_players_throws:
            self._accept_only_the_newest()
        elif isinstance(asked, WhichKept):
            self._keep_and_score(asked.keeps[0], asked.throw.roll)
        elif isinstance(asked, HeldThrow):
            self.score_throw(asked.throw.roll, asked.unconfirmed)
        elif not self.score_as_they_lie():
            raise RefusedError(DICE_MOVING)

    def _accept_only_the_newest(self) -> None:
        before, all_throws, newest = self.game, self.unscored, self._later[-1].held()
        self._later = ()
        self._tray.dismiss()
        self._score_or_ask(newest)
        self._keeper.as_one(before, "discard", all_throws)

    def arrive(self, carried: Unscored | None = None) -> None:
        """The game is at another move, or is another game: ask again what was in question there."""
        self.start_afresh()
        self.restore(carried or self.game.throw_to_ask)

    def start_afresh(self) -> None:
        self.stop_waiting = False
        self._tray.dismiss()
        self.withdraw_question()
        self.expect()

    def expect(self) -> None:
        counts = holding.counts_to_watch(self.game)
        due = None if counts is None else frozenset(counts) if len(counts) > 1 else max(counts)
        self.hear(self._tray.expect(due, holding.dead_faces(self.game)))

    def score_as_they_lie(self) -> bool:
        """Tell whether the tray had still dice to give."""
        if throw := self._tray.accept():
            self.score_throw(self._roll_of(throw), throw)
        return throw is not None
