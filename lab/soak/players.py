"""The people at the table: they know what they threw, press Stop, and put the scoreboard right."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from functools import partial
from itertools import chain

import scoring
from lab.soak.film import Film
from lab.soak.world.script import Round
from pi.loop import commands
from pi.loop.loop import Loop
from scoring import Game

MOST_COMMANDS = 8  # After this many commands they give the game up and start another.
Steps = Iterator[commands.Command]


class Players:
    """They use only what a scoreboard shows and takes."""

    def __init__(self, loop: Loop, film: Film) -> None:
        self._loop, self._film = loop, film
        self._truth = loop.snapshot.game
        self._pressed_stop = self._busy = False
        self._steps: Steps = iter(())
        self._work: list[Future[None]] = []

    def expect(self, this: Round, done: Callable[[bool], None]) -> None:
        """Take part in a round that is about to be filmed. `done` is told whether a Stop was lost."""
        if this.want.counts:
            self._film.cue(this.handled_s, partial(self._begin, self._look(this)))
        self._film.cue(this.end_s, partial(self._begin, self._finish(done)))

    def check(self) -> None:
        """Raise any error of their own, which the loop would keep to itself."""
        for work in self._work:
            work.result()

    def _look(self, this: Round) -> Steps:
        """Before they touch the dice, they answer a question. If nothing was said, they give it more time."""
        before, self._truth = self._truth, self._truth.apply(scoring.Roll(this.values))
        if self._loop.snapshot.question and self._film.said and _moves(self._game) == _moves(before):
            yield from self._type(this.values)
        if this.stop_s is not None:
            self._pressed_stop = _moves(self._game) == _moves(self._truth)
            self._truth = self._truth.apply(scoring.Stop())
            if self._pressed_stop:
                self._film.tap("stop")

    def _finish(self, done: Callable[[bool], None]) -> Steps:
        stop_lost = self._pressed_stop and len(_moves(self._game)) < len(_moves(self._truth))
        self._pressed_stop = False
        if not (yield from self._put_right()) or self._truth.over:
            yield from self._start_again()
        done(stop_lost)

    def _put_right(self) -> Generator[commands.Command, None, bool]:
        wanted = _moves(self._truth)
        for _ in range(MOST_COMMANDS):
            shown = _moves(self._game)
            if self._loop.snapshot.stop_waiting or shown != wanted[: len(shown)]:
                yield commands.Undo()
            elif shown == wanted:
                return True
            elif values := wanted[len(shown)]:
                yield from self._type(values)
            else:
                yield commands.PressStop()
        return False

    def _start_again(self) -> Steps:
        """A new game, with the rolls of the turn in hand typed in, so that the same dice are due."""
        old = self._truth
        turn = [] if old.over else _moves(old)[old.length - old.state.rolls :]
        self._truth = old.rematch()
        yield commands.NewGame(old.rules.name, old.players)
        for values in turn:
            self._truth = self._truth.apply(scoring.Roll(values))
            yield from self._type(values)

    def _type(self, values: tuple[int, ...]) -> Steps:
        said, before = self._film.said, len(self._film.said)
        yield commands.TypedRoll(values)
        if len(said) > before and said[before].values == values:
            del said[before]  # A roll that they entered is not the tracker's.

    def _begin(self, steps: Steps) -> None:
        """After a stall two cues can come with one frame, and the second must wait for the first."""
        self._steps = chain(self._steps, steps)
        if not self._busy:
            self._do()

    def _do(self) -> None:
        """Give the commands one by one, each after seeing what the last did, all before the next frame."""
        command = next(self._steps, None)
        self._busy = command is not None
        if command:
            self._loop.submit(command)
            self._work.append(self._loop.run_soon(self._do))

    @property
    def _game(self) -> Game:
        return self._loop.snapshot.game


def _moves(game: Game) -> list[tuple[int, ...]]:
    """Each roll's values in order of size, and no values for a Stop."""
    moves = (step.move for step in game.steps())
    return [tuple(sorted(move.values)) if isinstance(move, scoring.Roll) else () for move in moves]
