"""Makes each change to the game, puts it on disk, and only then announces it."""

from collections.abc import Callable
from typing import Literal

import scoring
from pi.errors import RefusedError
from pi.loop import calls
from pi.loop.events import Event
from pi.storage import StorageError, Store
from scoring import Game


class Scorekeeper:
    def __init__(self, store: Store, game: Game, announce: Callable[[Event], None]) -> None:
        self.game = game
        self.revision = 0
        self.store = store
        self._announce = announce
        self._may_take_back = False  # Undo may leave this game for the one before it

    @property
    def can_undo(self) -> bool:
        return self.game.can_undo or (self._may_take_back and self._unplayed)

    def open(self, resumed: bool) -> None:
        """Announce the first game, which the store already holds."""
        self._may_take_back = resumed and self._unplayed and self._is_rematch()
        self._announce_start(resumed)

    def start(self, game: Game) -> None:
        self.store.start(game)
        self.game = game
        self.revision += 1
        self._may_take_back = True
        self._announce_start(resumed=False)

    def roll(self, roll: scoring.Roll, frame: int | None) -> None:
        step = self._make(roll)
        details = {"player": self.game.players[step.seat], "values": list(roll.values), "frame": frame}
        self._announce(Event("roll", details, calls.roll(self.game, step, roll)))
        if step.turn_ended or step.roll_off:
            self._announce_next()

    def stop(self) -> None:
        step = self._make(scoring.Stop())
        details = {"player": self.game.players[step.seat], "banked": step.banked}
        self._announce(Event("stop", details, calls.bank(self.game, step)))
        self._announce_next()

    def undo(self) -> None:
        game = self.game
        if self._may_take_back and self._unplayed and (earlier := self.store.take_back()):
            self._may_take_back = False
            game = earlier
            if not earlier.over:
                self._revise(earlier, "undo", f"Back to {earlier.rules.title}. {calls.standings(earlier)}")
                return
        undone = game.undo()
        assert game.last
        self._revise(undone, "undo", f"Undone: {calls.move_named(game, game.last)}.")

    def redo(self) -> None:
        game = self.game.redo()
        assert game.last
        self._revise(game, "redo", f"Put back: {calls.move_named(game, game.last)}.")

    def mend(self, mend: scoring.Mend, drop_impossible: bool) -> None:
        if mend.impossible and not drop_impossible:
            raise RefusedError(f"That would lose later moves. {' '.join(mend.describe())}")
        self._revise(mend.game, "mend", f"Corrected. {calls.standings(mend.game)}")

    def forget_player(self, name: str) -> None:
        game_id = self.store.game_id
        self.store.forget_player(name)
        self.game = self.store.game or self.game
        self.revision += 1
        if self.store.game_id != game_id:
            self._may_take_back = False
            self._announce_start(resumed=False)

    def _revise(self, game: Game, kind: Literal["undo", "redo", "mend"], call: str) -> None:
        self._adopt(game)
        self._announce(Event(kind, {}, call))
        self._announce_next()

    def close(self) -> None:
        game = self.game
        details = {
            "scores": game.scores,
            "winners": list(game.winners),
            "player": game.player,
            "turn_total": None if game.over else game.turn_total,
            "dice": None if game.over else game.dice,
        }
        self._announce(Event("end", details))

    @property
    def _unplayed(self) -> bool:
        return not (self.game.can_undo or self.game.can_redo)

    def _is_rematch(self) -> bool:
        """After a restart, whether the game in hand followed a win by the same players."""
        try:
            earlier = self.store.history.games(limit=1, before=self.store.game_id)
        except StorageError:
            return False
        return any(
            game["over"]
            and game["game"] == self.game.rules.name
            and tuple(player["name"] for player in game["players"]) == self.game.players
            for game in earlier
        )

    def _make(self, move: scoring.Move) -> scoring.Step:
        self._adopt(self.game.apply(move))
        assert self.game.last
        return self.game.last

    def _adopt(self, game: Game) -> None:
        self.store.save(game)
        self.game = game
        self.revision += 1

    def _announce_start(self, resumed: bool) -> None:
        details = {"game": self.game.rules.name, "players": list(self.game.players), "resumed": resumed}
        self._announce(Event("start", details, calls.start(self.game, resumed)))
        self._announce_next()

    def _announce_next(self) -> None:
        game = self.game
        if game.over:
            self._announce(Event("win", {"winners": list(game.winners)}, calls.win(game)))
        else:
            self._announce(Event("turn", {"player": game.player}, calls.next_up(game)))
