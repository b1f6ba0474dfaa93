"""Plays whole games with held dice under physics, and marks the scoreboard after every throw."""

import random
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import cv2

import scoring
from lab.soak.film import Film, Said, serving
from lab.soak.marks import Mark
from lab.soak.players import MOST_COMMANDS
from lab.soak.world.holding import Hold, Holder
from pi.loop import commands
from pi.loop.loop import Loop
from scoring import Game, Keep, Roll, Stop
from vision.simulator import SimDie

PATIENCE_S = 6.0  # The player enters the roll once the scoreboard has been silent for this long.


@dataclass(frozen=True)
class Marked:
    """One throw, with the handling that led up to it."""

    seed: int
    index: int
    mark: Mark
    hold: Hold | None
    keep: tuple[int, ...]
    values: tuple[int, ...]
    start_s: float  # When the hand set out to throw.
    rest_s: float
    looked_s: float  # When the player had seen the scoreboard, and went on.
    said: tuple[Said, ...]

    @property
    def failed(self) -> bool:
        return self.mark not in (Mark.RIGHT, Mark.ASKED)

    def __str__(self) -> str:
        held = f"{sorted(self.keep)} {self.hold.value}" if self.hold else "nothing"
        return (
            f"{self.mark.value}: seed {self.seed} throw {self.index}: held {held},"
            f" threw {sorted(self.values)}, rest {self.rest_s:.2f} s;"
            f" said {'; '.join(map(str, self.said)) or 'nothing'}"
        )


def play_game(name: str, seed: int, most_turns: int | None = None) -> list[Marked]:
    """One player's short game."""
    cv2.setNumThreads(1)
    game = scoring.new_game(name, ("Ann",), scoring.rules_for(name).short_game)
    player = _Player(game, seed, most_turns)
    with serving(player.film, game) as loop:
        player.loop = loop
        loop.run(player.film)
    return player.marks


def summary(marks: Sequence[Marked]) -> dict[str, object]:
    counts = Counter(each.mark for each in marks)
    holds = Counter(each.hold for each in marks)
    asked = Counter(each.hold for each in marks if each.mark is Mark.ASKED)
    return {
        "games": len({each.seed for each in marks}),
        "throws": len(marks),
        **{mark.value: counts[mark] for mark in Mark},
        "asked_%": round(100 * counts[Mark.ASKED] / len(marks), 2) if marks else None,
        **{hold.value: {"throws": holds[hold], "asked": asked[hold]} for hold in Hold},
    }


class _Player:
    """Follows the game's own advice, and touches a phone only to put the scoreboard right."""

    loop: Loop

    def __init__(self, game: Game, seed: int, most_turns: int | None) -> None:
        self.marks: list[Marked] = []
        self._truth, self._seed, self._most_turns = game, seed, most_turns
        self._holder, self._rng = Holder(seed), random.Random(seed)
        self.film = Film(self._holder.table, self._script())

    def _script(self) -> Iterator[None]:
        while not self._truth.over and self._truth.state.turn - 1 != self._most_turns:
            yield from self._turn()

    def _turn(self) -> Iterator[None]:
        turn, holder = self._truth.state.turn, self._holder
        dice = yield from self._throw(self._truth.dice)
        while self._truth.state.turn == turn and not self._truth.over:
            truth, advice = self._truth, self._truth.advice()
            keep, showing = advice.keep if advice else (), truth.table.showing
            if not advice or advice.best == "stop" or (truth.table.may_keep and len(keep) == len(showing)):
                self.film.tap("stop")
                self._truth = truth.apply(Stop())
            elif len(keep) in (0, len(showing)):
                holder.clear()
                dice = yield from self._throw(truth.rules.dice)
            else:
                way = self._rng.choice([Hold.LYING, Hold.ASIDE, Hold.LIFTED])
                way = holder.hold(keep, None if truth.table.may_keep else dice, way)
                dice = yield from self._throw(len(showing) - len(keep), keep, way)
        holder.clear()

    def _throw(
        self, count: int, keep: tuple[int, ...] = (), hold: Hold | None = None
    ) -> Generator[None, None, Sequence[SimDie]]:
        before, start_s, landed = self._truth, self._holder.table.now_s, self._holder.throw(count)
        held = before.apply(Keep(keep)) if keep and before.table.may_keep else before
        self._truth = held.apply(Roll(landed.values))
        yield
        while not self._answered(landed.rest_s) and self._holder.table.now_s < landed.shown_s + PATIENCE_S:
            yield from self._glance()
        said, mark = tuple(self.film.said), self._mark(before)
        times = start_s, landed.rest_s, self._holder.table.now_s
        self.marks.append(Marked(self._seed, len(self.marks), mark, hold, keep, landed.values, *times, said))
        if not self._shows(self._truth):
            yield from self._put_right()
        self.film.said.clear()
        return landed.dice

    def _answered(self, rest_s: float) -> bool:
        return self._shows(self._truth) or any(said.time_s >= rest_s for said in self.film.said)

    def _mark(self, before: Game) -> Mark:
        rolls = sum(said.kind is None for said in self.film.said)
        if rolls > 1:
            return Mark.FALSE
        if not self._shows(self._truth if rolls else before):
            return Mark.WRONG
        return Mark.ASKED if len(self.film.said) > rolls else Mark.RIGHT if rolls else Mark.MISSED

    def _put_right(self) -> Iterator[None]:
        """Undo back to a move that was really made, and type those that followed it."""
        truth = self._truth
        for _ in range(MOST_COMMANDS):
            length = self.loop.snapshot.game.length
            if length <= truth.length and self._shows(truth.cut_to(length)):
                break
            yield from self._send(commands.Undo())
        for _ in range(MOST_COMMANDS):
            if (length := self.loop.snapshot.game.length) >= truth.length:
                break
            move = truth.steps()[length].move
            yield from self._send(_command_for(move))
            if isinstance(move, Keep) and not self._shows(truth.cut_to(self.loop.snapshot.game.length)):
                # The Keep has scored a misread throw that was in question.
                yield from self._send(commands.Undo())
        if not self._shows(truth):
            raise RuntimeError(f"The player of seed {self._seed} could not put the scoreboard right.")

    def _send(self, command: commands.Command) -> Iterator[None]:
        done = self.loop.submit(command)
        while not done.done():
            yield from self._glance()
        done.result()

    def _glance(self) -> Iterator[None]:
        self._holder.table.wait(0.1)
        yield

    def _shows(self, game: Game) -> bool:
        return _position(self.loop.snapshot.game) == _position(game)


def _command_for(move: scoring.Move) -> commands.Command:
    if isinstance(move, Roll):
        return commands.TypedRoll(move.values)
    return commands.PressStop() if isinstance(move, Stop) else commands.Play(move)


def _position(game: Game) -> object:
    """All that the scoreboard shows, whatever the order in which the dice were read."""
    state, table = game.state, game.table
    dice = sorted(table.showing), sorted(table.kept)
    return game.length, state.turn, state.scores, state.turn_total, dice, game.sheet(0)
