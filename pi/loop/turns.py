"""Stop and the other moves that can end a turn, and their races with the dice."""

from collections.abc import Callable

import scoring
from pi.loop.events import Event, notice
from pi.loop.move_events import offer_event
from pi.loop.open_question import TrayQuestion, WhichKept
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.throws import Throws
from pi.loop.tray import Tray
from scoring import Game
from scoring.message import msg
from vision.tracking import QuestionKind

STOP_WAITS = msg("Stop waits until that roll is settled. To stop without it, press Stop again.")


class Turns:
    def __init__(
        self, keeper: Scorekeeper, tray: Tray, announce: Callable[[Event], None], throws: Throws
    ) -> None:
        self._keeper = keeper
        self._tray = tray
        self._announce = announce
        self._throws = throws
        # It holds a game, and an index into that game's offers.
        self._offered: tuple[Game, int] | None = None

    @property
    def game(self) -> Game:
        return self._keeper.game

    @property
    def offer(self) -> scoring.Offer | None:
        """The one that Continue has stepped to since the last move."""
        return self.game.offers[self._offered[1]] if self._offered and self._offered[0] is self.game else None

    def play(self, move: scoring.Move) -> None:
        before, asked = self.game, self._throws.asked
        after = before.apply(move)
        if after.state.turn != before.state.turn or after.seat != before.seat:
            if self._throws.is_next_players_throw() and not after.over:
                self.hand_question_on(move)
            else:
                self._keeper.play(move)
                self._throws.drop_question(before)
            return
        self._keeper.play(move)
        if self._throws.armed_in is before:
            self._throws.armed_in = self.game
        if (
            isinstance(asked, WhichKept)
            and isinstance(move, scoring.Keep)
            and after.allows_count(len(asked.values))
        ):
            self._throws.score(asked.throw.roll)
            self.follow_with_stop()
        else:
            self._throws.ask_again()

    def ask_to_stop(self) -> None:
        could_follow = self.game.rules.has_stop and not (self.game.over or self.game.rolling_off)
        if isinstance(self._throws.asked, WhichKept):
            self._throws.ask(self._throws.asked.stepped())
        elif not (could_follow and self._throws.watching):
            self._stop()
        elif self._tray.settling:
            self.set_stop_waiting(True)
        elif self._roll_is_unclear() and not self._throws.stop_waiting:
            # The press may have come a moment after the question, and must not throw a real roll away.
            self.set_stop_waiting(True)
            self._announce(notice(STOP_WAITS))
        else:
            self._stop()

    def _roll_is_unclear(self) -> bool:
        asked = self._throws.asked
        unclear = isinstance(asked, TrayQuestion) and asked.about.kind is QuestionKind.UNCLEAR
        return unclear and not self._throws.is_next_players_throw()

    def set_stop_waiting(self, waiting: bool) -> None:
        self._throws.stop_waiting = waiting
        # A new revision makes a second phone's Stop or Undo stale, so it is not taken for a second press.
        self._keeper.revision += 1

    def follow_with_stop(self) -> None:
        """Make a waiting Stop once its roll is scored. While that roll is in question, it waits on."""
        if not self._throws.stop_waiting:
            return
        in_question = self._throws.asked is not None and not self._throws.is_next_players_throw()
        if self._throws.watching and (self._tray.settling or in_question):
            return
        self.set_stop_waiting(False)
        if self.game.can_stop:
            self._stop()

    def _stop(self) -> None:
        if self.offer:
            self.play(self.offer.move)
        elif self._throws.is_next_players_throw():
            self.hand_question_on()
        else:
            before = self.game
            self._keeper.stop()
            self._throws.drop_question(before)

    def hand_question_on(self, ending: scoring.Move | None = None) -> None:
        """End the turn, with a forgotten Stop unless the `ending` is given."""
        before, asked, throw = self.game, self._throws.asked, self._throws.unscored
        assert asked and throw
        if ending:
            self._keeper.play(ending)
        else:
            self._keeper.stop(forgotten=True)
        self._throws.stop_waiting = False
        if throw.sure and self.game.allows_count(len(throw.roll.values)):
            self._tray.dismiss()
            self._throws.score(throw.roll)
        else:
            self._throws.ask_again()
        self._keeper.as_one(before, "hand-over", throw)

    def step_offer(self) -> None:
        offers = self.game.offers
        place = (offers.index(self.offer) + 1) % len(offers) if self.offer else 0
        self._offered, self._throws.armed_in = (self.game, place), self.game
        # A Stop that was sent before this offer showed was meant for another one.
        self._keeper.revision += 1
        self._announce(offer_event(offers[place]))
