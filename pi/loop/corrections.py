"""Undo, redo, mends and hand-overs, and what each means for a throw that is in question."""

from collections.abc import Callable

import scoring
from pi.errors import RefusedError
from pi.loop import calls, commands
from pi.loop.events import Event, notice
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.throws import Throws
from pi.loop.tray import Tray
from pi.loop.turns import Turns
from scoring import Game
from scoring.correction import CorrectionKind
from scoring.message import joined, msg


class Corrections:
    def __init__(
        self, keeper: Scorekeeper, tray: Tray, announce: Callable[[Event], None], throws: Throws, turns: Turns
    ) -> None:
        self._keeper = keeper
        self._tray = tray
        self._announce = announce
        self._throws = throws
        self._turns = turns

    @property
    def game(self) -> Game:
        return self._keeper.game

    def hand_over(self, command: commands.NextPlayersRoll) -> None:
        if command.move is None and self._throws.asked:
            if reason := self._throws.asked.why_not_next_players(self.game):
                raise RefusedError(reason)
            self._turns.hand_question_on()
        else:
            before = self.game
            self._keeper.mend(scoring.hand_over(before, command.move), command.drop_impossible)
            self._throws.stop_waiting = False
            self._after_correction(before, "hand-over", same_thrower=not self.game.over)

    def mend(self, command: commands.MendRoll, teach: bool = True) -> None:
        before = self.game
        mend = scoring.mend(before, command.move, command.values, passed_on=self._throws.asked is not None)
        self._keeper.mend(mend, command.drop_impossible)
        misread = before.steps()[command.move - 1].move
        if isinstance(misread, scoring.Roll) and misread.values != command.values:
            if teach:
                self._tray.mended(misread, command.values)
            self._after_correction(before, "mend", same_thrower=self.game.seat == before.seat)

    def _after_correction(self, before: Game, kind: CorrectionKind, same_thrower: bool) -> None:
        if not same_thrower:
            self._throws.drop_question(before, kind)
            return
        # The mend may settle the open question: if a die read as dead was alive, the count is now right.
        throw = self._throws.unscored
        self._throws.ask_again()
        if throw and self._throws.asked is None:
            self._keeper.as_one(before, kind, throw)

    def undo(self) -> None:
        if self._throws.stop_waiting:
            self._turns.set_stop_waiting(False)
            self._announce(notice(joined([msg("Not stopping."), calls.next_up(self.game)])))
            return
        before, game_id, throw = self.game, self._keeper.store.game_id, self._throws.unscored
        self._keeper.undo(throw)
        # If Undo went back to the previous game, the throw in question was probably meant for that one.
        thrown_for_this = self._keeper.store.game_id != game_id and throw is not before.throw_to_ask
        self._throws.arrive(throw if thrown_for_this and not self.game.throw_to_ask else None)

    def redo(self) -> None:
        before, throw = self.game, self._throws.unscored
        self._keeper.redo()
        if throw is before.throw_to_ask:
            throw = None  # The redone correction already answered this question.
            self._throws.withdraw_question()
        if self.game.over:
            self._throws.drop_question(before)
        else:
            self._throws.arrive(throw)
