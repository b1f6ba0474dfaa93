"""Makes each change to the game, puts it on disk, and only then announces it."""

from collections.abc import Callable, Mapping
from typing import Literal

import scoring
from pi.errors import RefusedError
from pi.loop import calls
from pi.loop.events import Event, notice
from pi.loop.move_events import move_event
from pi.loop.revised_event import revised
from pi.storage import StorageError, Store
from scoring import Game
from scoring.changes import changes
from scoring.correction import Correction, CorrectionKind, Unscored
from scoring.mending import turn_ender
from scoring.message import joined, msg, plural
from scoring.moves import verb_of
from scoring.views import step_json


class Scorekeeper:
    def __init__(self, store: Store, game: Game, announce: Callable[[Event], None]) -> None:
        self.game = game
        self.revision = 0
        self.store = store
        self._announce = announce
        self._saved_question: Unscored | None = None

    @property
    def can_undo(self) -> bool:
        return self.game.can_undo or self.store.can_take_back

    def open(self, resumed: bool) -> None:
        """Announce the first game, which the store already holds."""
        if not resumed:
            self.store.forbid_take_back()  # Undo must not leave a game that was named on the command line.
        self._announce_start(resumed)

    def start(self, game: Game, in_question: Unscored | None = None) -> None:
        game.checked()
        self._set_aside(in_question)
        self.store.start(game)
        self._enter(game, resumed=False)

    def take_up(self, game_id: str, in_question: Unscored | None) -> None:
        try:
            record = self.store.unfinished(game_id)
        except StorageError as error:
            raise RefusedError(str(error)) from error
        record.game.checked()
        self._set_aside(in_question)
        self.store.take_up(record)
        self._enter(record.game, resumed=True)

    def roll(self, roll: scoring.Roll, frame: int | None) -> None:
        step = self._make(roll)
        told = step_json(self.game, step)
        details = {
            **{key: told[key] for key in ("player", "values", "points", "dead", "effect", "number")},
            "turn_total": step.after.turn_total,
            "frame": frame,
        }
        self._announce(Event("roll", details, calls.roll(self.game, step, roll)))
        if self.game.players and (step.turn_ended or step.roll_off):
            self._announce_turn_end(step)

    def play(self, move: scoring.Move) -> None:
        """Make a move that is neither a roll nor a Stop."""
        step = self._make(move)
        self._announce(move_event(self.game, step))
        if step.turn_ended or step.roll_off:
            self._announce_turn_end(step)

    def stop(self, forgotten: bool = False) -> None:
        """A `forgotten` Stop ends the turn even in a game that has none."""
        step = self._make(turn_ender(self.game) if forgotten else scoring.Stop())
        details = {"player": self.game.players[step.seat], "banked": step.banked}
        self._announce(Event("stop", details, calls.bank(self.game, step)))
        self._announce_turn_end(step)

    def undo(self, in_question: Unscored | None) -> None:
        game, lead = self.game, ""
        # A new game's own Undo comes first: it may have a dropped throw to bring back.
        if (game.played or not game.can_undo) and (earlier := self.store.take_back()):
            if game.played or not earlier.over:
                self._revise(
                    earlier,
                    "undo",
                    joined([msg("Back to {game}.", game=earlier.rules.title), calls.standings(earlier)]),
                    earlier,
                )
                return
            game, lead = earlier, msg("Back to the last game.")
        elif in_question and game.can_undo:
            self._set_aside(in_question)
            game = self.game
            lead = msg("The throw in question is not scored. Redo brings it back.")
        undone = game.undo()
        assert game.to_undo
        what = calls.change_named(game, game.to_undo)
        call = joined([lead, msg("Undone: {what}.", what=what), changes(game, undone)])
        self._revise(undone, "undo", call, game)

    def redo(self) -> None:
        game = self.game.redo()
        assert game.to_undo
        what = calls.change_named(game, game.to_undo)
        self._revise(game, "redo", joined([msg("Put back: {what}.", what=what), changes(self.game, game)]))

    def mend(self, mend: scoring.Mend, drop_impossible: bool) -> None:
        if mend.warnings() and not drop_impossible:
            lost = (
                msg("That would lose later moves.", code="loses_moves")
                if mend.impossible
                else msg("That would lose a win.", code="loses_win")
            )
            raise RefusedError(joined([lost, *mend.warnings(), mend.changes()]))
        dropped = (
            plural("{n} move dropped.", "{n} moves dropped.", len(mend.impossible)) if mend.impossible else ""
        )
        self._revise(mend.game, "mend", joined([msg("Corrected."), mend.changes(), dropped]))

    def as_one(self, before: Game, kind: CorrectionKind, throw: Unscored | None) -> None:
        """Let one Undo take back all that has happened since `before`, and ask about `throw` again."""
        change = self.game.to_redo
        if isinstance(change, Correction) and change.throw is throw and change.after is before.last:
            # This throw was dropped before and brought back, so the same correction is put back.
            self._adopt(self.game.redo())
        else:
            self._adopt(before.corrected(kind, self.game, throw))

    def save_question(self, throw: Unscored | None) -> None:
        """Store the throw in question with the game, so that a restart asks about it again.

        The next move's save takes it out in the same transaction, so it can never be scored twice.
        """
        throw = None if throw is self.game.throw_to_ask else throw
        if throw is not self._saved_question:
            self.store.save(_asking_about(self.game, throw) if throw else self.game)
            self._saved_question = throw

    def forget_player(self, name: str) -> None:
        self._change_stored(lambda: self.store.forget_player(name))

    def restore_names(self, game_id: str, names: Mapping[str, str]) -> None:
        self._change_stored(lambda: self.store.restore_names(game_id, names))

    def _change_stored(self, change: Callable[[], None]) -> None:
        """Make a change in the database, which may reach the game in hand."""
        game_id = self.store.game_id
        self.save_question(None)
        change()
        self.game = self.store.game or self.game
        self.revision += 1
        if self.store.game_id != game_id:
            self._announce_start(resumed=False)

    def _revise(
        self, game: Game, kind: Literal["undo", "redo", "mend"], call: str, before: Game | None = None
    ) -> None:
        """`before` is the same game as it was, if that is not the one in hand."""
        event = revised(kind, before or self.game, game, call)
        self._adopt(game.checked() if kind == "mend" else game)
        self._announce(event)
        self._announce_next()

    def close(self) -> None:
        game = self.game
        details = {
            "scores": game.scores,
            "winners": list(game.winners),
            "player": game.player,
            "turn_total": None if game.over else game.turn_total,
            "dice": None if game.over or game.counts is None else game.dice,
        }
        self._announce(Event("end", details))

    def _set_aside(self, throw: Unscored | None) -> None:
        """Keep a throw in question, so that it is asked about again whenever the game comes back here."""
        if throw and throw is not self.game.throw_to_ask:
            self._adopt(_asking_about(self.game, throw))

    def _enter(self, game: Game, resumed: bool) -> None:
        left, self.game, self._saved_question = self.game, game, None
        self.revision += 1
        if left.length and left.played and left.players and not left.over:
            self._announce(notice(msg("The unfinished game is kept. Undo goes back to it.")))
        self._announce_start(resumed)

    def _make(self, move: scoring.Move) -> scoring.Step:
        self._adopt(self.game.apply(move).checked())
        assert self.game.last
        return self.game.last

    def _adopt(self, game: Game) -> None:
        self.store.save(game)
        self.game, self._saved_question = game, None
        self.revision += 1

    def _announce_start(self, resumed: bool) -> None:
        details = {"game": self.game.rules.name, "players": list(self.game.players), "resumed": resumed}
        self._announce(Event("start", details, calls.start(self.game, resumed)))
        self._announce_next()

    def _announce_turn_end(self, step: scoring.Step) -> None:
        if not step.roll_off:
            details = {
                "player": self.game.players[step.seat],
                "points": step.turn_points,
                "score": step.after.scores[step.seat],
                "cause": verb_of(step.move),
            }
            self._announce(Event("turn-end", details))
        self._announce_next()

    def _announce_next(self) -> None:
        game = self.game
        if game.over:
            self._announce(Event("win", {"winners": list(game.winners)}, calls.win(game)))
        else:
            self._announce(Event("turn", {"player": game.player}, calls.next_up(game)))


def _asking_about(game: Game, throw: Unscored) -> Game:
    """The same game, as if the throw had been dropped and Undo had brought it back."""
    return game.corrected("discard", game, throw).undo()
