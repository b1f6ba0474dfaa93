"""A game in play, as an immutable value: moves, undo and redo."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from scoring import words
from scoring.correction import Correction, CorrectionKind, Unscored
from scoring.errors import BadSetup, IllegalMove, WrongCount
from scoring.moves import Move, Pass, Roll, Stop
from scoring.odds import Advice
from scoring.options import Choice
from scoring.players import check_players, still_here
from scoring.registry import rules_for
from scoring.roll_off import RollOff
from scoring.rules import Rules
from scoring.state import Effect, State, with_item
from scoring.step import Step, Tally

FIRST_CHOICES = (
    Choice("listed", "The first in the list"),
    Choice("random", "Anyone, picked at random"),
    Choice("roll-off", "Whoever rolls highest with one die"),
)


@dataclass(frozen=True, eq=False)
class Undone:
    """The stack of steps and corrections that redo can put back."""

    step: Step | Correction
    rest: "Undone | None" = field(repr=False)


@dataclass(frozen=True)
class Game:
    rules: Rules
    players: tuple[str, ...]
    first: str = "listed"
    starter: int = 0  # unless a roll-off decides
    last: Step | None = None
    undone: Undone | None = None
    correction: Correction | None = None  # the latest that stands

    def apply(self, move: Move) -> "Game":
        """Return the game after `move`, or raise IllegalMove. This game is unchanged."""
        self._check(move)
        contest = self._contest
        step = self._roll_off_step(move, contest) if contest and isinstance(move, Roll) else self._step(move)
        return replace(self, last=step, undone=None)

    def corrected(self, kind: CorrectionKind, to: "Game", throw: Unscored | None = None) -> "Game":
        """This game with the moves of `to`, as one change that Undo takes back."""
        correction = Correction(kind, self.last, to.last, throw, self.correction)
        # A throw that is only dropped is no move, so what was undone before it can still be put back.
        keeps_redo = to.last is self.last and throw is not self.throw_to_ask
        return replace(self, last=to.last, undone=self.undone if keeps_redo else None, correction=correction)

    def cut_to(self, length: int) -> "Game":
        """The first `length` moves alone, to build a correction on."""
        if not 0 <= length <= self.length:
            raise IllegalMove(f"This game has no move {length}.")
        step = self.last
        while step and step.number > length:
            step = step.previous
        return replace(self, last=step, undone=None, correction=None)

    def undo(self) -> "Game":
        """Take back the latest move or correction."""
        if (change := self.to_undo) is None:
            raise IllegalMove("There is nothing to undo: the game is at its start.")
        undone = Undone(change, self.undone)
        if isinstance(change, Correction):
            return replace(self, last=change.before, undone=undone, correction=change.previous)
        return replace(self, last=change.previous, undone=undone)

    def redo(self) -> "Game":
        if self.undone is None:
            raise IllegalMove("There is nothing to redo. Redo puts back a move that was just undone.")
        change, rest = self.undone.step, self.undone.rest
        if isinstance(change, Correction):
            return replace(
                self, last=change.after, undone=rest, correction=replace(change, previous=self.correction)
            )
        return replace(self, last=change, undone=rest)

    def rematch(self, rng: random.Random | None = None) -> "Game":
        """The same players and rules, with who starts chosen in the same way."""
        return new_game(self.rules.name, still_here(self.players), self.rules.chosen, self.first, rng)

    def steps(self) -> list[Step]:
        """The moves that stand, oldest first."""
        steps, step = [], self.last
        while step:
            steps.append(step)
            step = step.previous
        return steps[::-1]

    def advice(self) -> Advice | None:
        return None if self.over or self.rolling_off else self.rules.advice(self.state)

    def progress(self, seat: int) -> float:
        """From 0 to 1: how near the target a player is or, with no target, how near the leader."""
        scores = self.state.scores
        return max(0.0, min(1.0, scores[seat] / (self.rules.target or max(*scores, 1))))

    @property
    def state(self) -> State:
        return self.last.after if self.last else self._opening(self.starter, self._contest)

    @property
    def length(self) -> int:
        return self.last.number if self.last else 0

    @property
    def over(self) -> bool:
        return bool(self.state.winners)

    @property
    def seat(self) -> int | None:
        return None if self.over else self.state.seat

    @property
    def player(self) -> str | None:
        return None if self.over else self.players[self.state.seat]

    @property
    def dice(self) -> int:
        """How many dice the next roll must have."""
        return self.state.dice

    @property
    def dead_dice(self) -> int:
        return 0 if self.over or self.rolling_off else self.rules.dice - self.dice

    @property
    def turn_total(self) -> int:
        return self.state.turn_total

    @property
    def round(self) -> int:
        return self.state.round

    @property
    def scores(self) -> dict[str, int]:
        return dict(zip(self.players, self.state.scores, strict=True))

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(self.players[seat] for seat in self.state.winners)

    @property
    def tallies(self) -> tuple[Tally, ...]:
        return self.last.tallies if self.last else (Tally(),) * len(self.players)

    @property
    def rolling_off(self) -> bool:
        return self._contest is not None

    @property
    def roll_off(self) -> dict[str, int]:
        """What has been rolled so far in this pass of the roll-off."""
        rolled = zip(self._contest.seats, self._contest.values, strict=False) if self._contest else ()
        return {self.players[seat]: value for seat, value in rolled}

    @property
    def can_stop(self) -> bool:
        return self.rules.has_stop and self.state.rolls > 0

    @property
    def stop_wins(self) -> bool:
        """Whether a Stop now would make the player whose turn it is a winner."""
        return self.can_stop and self.seat in self.rules.end_turn(self.state).winners

    @property
    def to_undo(self) -> Step | Correction | None:
        return self.correction if self.correction and self.correction.after is self.last else self.last

    @property
    def to_redo(self) -> Step | Correction | None:
        return self.undone.step if self.undone else None

    @property
    def throw_to_ask(self) -> Unscored | None:
        """The throw that was in question here, before the correction that has been undone."""
        return self.to_redo.throw if isinstance(self.to_redo, Correction) else None

    @property
    def played(self) -> bool:
        """Whether any move has been made, even one that is undone."""
        undone = self.undone
        while undone and isinstance(undone.step, Correction):
            undone = undone.rest
        return bool(self.last or undone)

    @property
    def can_undo(self) -> bool:
        return self.to_undo is not None

    @property
    def can_redo(self) -> bool:
        return self.undone is not None

    @property
    def dice_after_stop(self) -> int | None:
        """How many dice the next player would roll after a Stop, if there could be such a roll."""
        return (self.rules.end_turn(self.state).dice or None) if self.can_stop else None

    @property
    def _contest(self) -> RollOff | None:
        """The roll-off, while it is undecided."""
        if self.last:
            contest = self.last.contest
        else:
            contest = RollOff(tuple(range(len(self.players)))) if self.first == "roll-off" else None
        return None if contest is None or contest.decided else contest

    def _opening(self, seat: int, contest: RollOff | None) -> State:
        players = len(self.players)
        dice = 1 if contest and not contest.decided else self.rules.dice
        return State((0,) * players, (self.rules.dice,) * players, starter=seat, seat=seat, dice=dice)

    def _check(self, move: Move) -> None:
        if self.over:
            raise IllegalMove(f"The game is over: {words.listed(self.winners)} won. Undo, or play again.")
        if isinstance(move, Roll):
            if len(move.values) != self.dice:
                got, due = words.dice(len(move.values)), words.dice(self.dice)
                why = "the roll-off takes" if self.rolling_off else f"{self.player} has"
                raise WrongCount(f"Got {got}, but {why} {due}. Roll again with {self.dice}.")
        elif isinstance(move, Stop) and not self.rules.has_stop:
            raise IllegalMove(f"{self.rules.title} has no stop. {self.player} rolls {words.dice(self.dice)}.")
        elif self.state.rolls == 0:
            raise IllegalMove(f"{self.player} has not rolled yet, so there is nothing to bank. Roll first.")

    def _roll_off_step(self, roll: Roll, contest: RollOff) -> Step:
        contest = contest.after(roll.values[0])
        after = self._opening(contest.seat, contest)
        return Step(
            self.length + 1, roll, self.state, after, Effect(), 0, 0, self.tallies, contest, self.last
        )

    def _step(self, move: Move) -> Step:
        before = self.state
        tally = self.tallies[before.seat]
        if isinstance(move, Stop | Pass):
            after, effect = self.rules.end_turn(before), Effect()
        else:
            after, effect = self.rules.roll(replace(before, rolls=before.rolls + 1), move.values)
            tally = Tally(tally.turns, tally.best_turn, tally.luck + self.rules.luck(before, move.values))
        points = after.scores[before.seat] - before.score
        if self.last and before.rolls:
            points += self.last.turn_points
        if after.turn != before.turn:
            tally = Tally(tally.turns + 1, max(tally.best_turn, points), tally.luck)
        dead = self.rules.dice - before.dice + sum(effect.dead)
        tallies = with_item(self.tallies, before.seat, tally)
        return Step(self.length + 1, move, before, after, effect, dead, points, tallies, None, self.last)


def new_game(
    name: str,
    players: Sequence[str],
    rules: Mapping[str, object] | None = None,
    first: str = "listed",
    rng: random.Random | None = None,
) -> Game:
    """Set up a game, or raise BadSetup. `rng` is used only to pick who starts at random."""
    ruled, names = rules_for(name, rules), check_players(players)
    first = first.strip().lower()
    ways = [choice.value for choice in FIRST_CHOICES]
    if first not in ways:
        raise BadSetup(
            f"{words.quoted(first)} is no way to choose who starts. Use {words.listed(ways, 'or')}."
        )
    starter = (rng or random.Random()).randrange(len(names)) if first == "random" else 0
    return Game(ruled, names, first, starter)
