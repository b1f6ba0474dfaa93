"""Scores the throws that the tray reports, and keeps the question about one that it can't score."""

from collections.abc import Callable
from dataclasses import replace

import scoring
from pi.errors import RefusedError
from pi.loop import calls, holding
from pi.loop.events import Event, notice, refusal
from pi.loop.open_question import HeldThrow, OpenQuestion, TrayQuestion, WhichKept, lies_among
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.tray import Tray
from scoring import Game
from scoring.correction import CorrectionKind, Unscored
from scoring.message import code_of, msg
from vision import tracking
from vision.reading import Die
from vision.tracking import Question, Throw

DROPPED = msg("The throw in question is not scored. Undo brings it back.")


class Throws:
    def __init__(
        self, keeper: Scorekeeper, tray: Tray, announce: Callable[[Event], None], confirm: bool
    ) -> None:
        self.confirm = confirm
        self.asked: OpenQuestion | None = None
        self.armed_in: Game | None = None  # the game as it stood when Continue was pressed
        self.stop_waiting = False  # for the throw that is settling or in question
        self.frame: int | None = None
        self.watching = False  # frames are coming, so dice that tumble will be seen to rest
        self._keeper = keeper
        self._tray = tray
        self._announce = announce
        self._spares: tuple[Die, ...] = ()  # they lay in the tray while all the game's dice were thrown

    @property
    def game(self) -> Game:
        return self._keeper.game

    @property
    def needs_continue(self) -> bool:
        return self.confirm and self.game.state.rolls > 0 and self.armed_in is not self.game

    def hear(self, event: tracking.Event | None) -> None:
        """Act on what the tracker reports."""
        if event is None:
            return
        asked = self.asked
        if isinstance(event, tracking.Cleared):
            if isinstance(asked, TrayQuestion):
                self.withdraw_question()
        elif self.game.over:
            self._tray.dismiss()
            if isinstance(event, Throw):
                self._announce(
                    refusal(msg("The game is over. Press Continue for a rematch.", code="game_over"))
                )
        elif isinstance(event, Question):
            self.ask(asked.followed_by(event) if isinstance(asked, TrayQuestion) else TrayQuestion(event))
        elif self.needs_continue:
            self.ask(HeldThrow.until_confirmed(event, self._tray))
        else:
            try:
                self.score_throw(self._roll_of(event), event)
            except scoring.ScoringError as error:  # a fault in someone's rulebook must not end the loop
                self._announce(refusal(str(error)))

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
        self._keeper.roll(roll, self.frame)
        self.asked = None
        # If the roll ended the turn by itself, a waiting Stop must not land on the next player.
        self.stop_waiting &= self.game.can_stop
        self.expect()

    def typed(self, roll: scoring.Roll) -> None:
        # In answer to a question, it may be of dice whose keepers are yet to be named.
        implies_keep = (
            self.asked and self.game.table.may_keep and holding.could_be_roll(self.game, len(roll.values))
        )
        if not implies_keep:
            self.game.apply(roll)  # a refused roll must leave no picture, and teach nothing
        if self.asked:
            roll = replace(roll, picture=self.asked.answered(self._tray, roll.values))
        self._tray.dismiss()
        self.score_throw(roll, None)

    def ask(self, question: OpenQuestion) -> None:
        self.asked = question
        self._keeper.revision += 1  # a command that was sent before this showed is not about it
        asking = question.asking(self.game)
        self._announce(
            Event(
                "question",
                {"reason": asking.reason, "code": code_of(asking.reason), "frame": self.frame},
                calls.question(asking),
            )
        )

    def restore(self, throw: Unscored | None) -> None:
        if throw and not self.game.over:
            self.ask(HeldThrow.restored(throw, self._keeper.store))

    def withdraw_question(self) -> None:
        if self.asked:
            self.asked = None
            self._keeper.revision += 1
            self._announce(Event("cleared"))

    def unscored(self) -> Unscored | None:
        return self.asked.unscored(self._tray) if self.asked else None

    def drop_question(self, before: Game, kind: CorrectionKind = "discard") -> None:
        """Nothing that lies in the tray counts, until one Undo goes back to `before` and asks again."""
        if throw := self.unscored():
            self._keeper.as_one(before, kind, throw)
            self._announce(notice(DROPPED))
        self.start_afresh()

    def is_next_players_throw(self) -> bool:
        return self.asked is not None and self.asked.is_next_players(self.game)

    def ask_again(self) -> None:
        """The game has changed under a question. With another count due, the tracker may give the throw."""
        asked = self.asked
        self.expect()
        if isinstance(asked, WhichKept) and self.asked is asked:
            self.score_throw(asked.throw.roll, None)  # a mend may have changed the dice to choose from
        elif asked and self.asked is asked:
            self.ask(asked)

    def accept(self, asked: OpenQuestion) -> None:
        if isinstance(asked, WhichKept):
            self._keep_and_score(asked.keeps[0], asked.throw.roll)
        elif isinstance(asked, HeldThrow):
            self.score_throw(asked.throw.roll, asked.unconfirmed)
        elif not self.score_as_they_lie():
            raise RefusedError(
                msg(
                    "The dice are moving. Wait until they lie still, or throw them again.", code="dice_moving"
                )
            )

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
