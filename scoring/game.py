"""A game in play, as an immutable value: moves, undo and redo."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scoring import words
from scoring.correction import Correction, CorrectionKind, Unscored
from scoring.display import Box, Offer, Table
from scoring.errors import BadSetup, IllegalMove
from scoring.legality import checked
from scoring.message import msg
from scoring.moves import Act, HeadStart, Move, PlayerMove
from scoring.odds import Advice
from scoring.options import Choice
from scoring.players import check_players, still_here
from scoring.registry import rules_for
from scoring.roll_off import RollOff
from scoring.rules import Rules
from scoring.state import State
from scoring.step import Step, Tally
from scoring.stepping import step_for

FIRST_CHOICES = (
    Choice("listed", msg("The first in the list")),
    Choice("random", msg("Anyone, picked at random")),
    Choice("roll-off", msg("Whoever rolls highest with one die")),
)


@dataclass(frozen=True, eq=False)
class Undone:
    """The stack of steps and corrections that redo can put back."""

    step: Step | Correction
    rest: "Undone | None" = field(repr=False)


@dataclass(frozen=True)
class Game:
    rules: Rules
    players: tuple[str, ...]  # just now, with any who have left
    first: str = "listed"
    starter: int = 0  # unless a roll-off decides
    last: Step | None = None
    undone: Undone | None = None
    correction: Correction | None = None  # the latest that stands
    lineup: tuple[str, ...] = ()  # the players at the start

    def __post_init__(self) -> None:
        if self.last is None:
            object.__setattr__(self, "lineup", self.players)

    def apply(self, move: Move) -> "Game":
        """Return the game after `move`, or raise IllegalMove. This game is unchanged."""
        return self._at(step_for(self, checked(self, move), self._contest), undone=None)

    def corrected(self, kind: CorrectionKind, to: "Game", throw: Unscored | None = None) -> "Game":
        """This game with the moves of `to`, as one change that Undo takes back."""
        correction = Correction(kind, self.last, to.last, throw, self.correction)
        # A throw that is only dropped is no move, so what was undone before it can still be put back.
        keeps_redo = to.last is self.last and throw is not self.throw_to_ask
        return self._at(to.last, undone=self.undone if keeps_redo else None, correction=correction)

    def cut_to(self, length: int) -> "Game":
        """The first `length` moves alone, to build a correction on."""
        if not 0 <= length <= self.length:
            raise IllegalMove(msg("This game has no move {number}.", code="no_such_move", number=length))
        step = self.last
        while step and step.number > length:
            step = step.previous
        return self._at(step, undone=None, correction=None)

    def undo(self) -> "Game":
        """Take back the latest move or correction."""
        if (change := self.to_undo) is None:
            raise IllegalMove(
                msg("There is nothing to undo: the game is at its start.", code="nothing_to_undo")
            )
        undone = Undone(change, self.undone)
        if isinstance(change, Correction):
            return self._at(change.before, undone=undone, correction=change.previous)
        return self._at(change.previous, undone=undone)

    def redo(self) -> "Game":
        if self.undone is None:
            raise IllegalMove(
                msg(
                    "There is nothing to redo. Redo puts back a move that was just undone.",
                    code="nothing_to_redo",
                )
            )
        change, rest = self.undone.step, self.undone.rest
        if isinstance(change, Correction):
            return self._at(change.after, undone=rest, correction=replace(change, previous=self.correction))
        return self._at(change, undone=rest)

    def rematch(self, rng: random.Random | None = None) -> "Game":
        """The same rules and head starts for those who have not left. Who starts is chosen afresh."""
        game = new_game(self.rules.name, still_here(self.present), self.rules.chosen, self.first, rng)
        return game.with_head_starts(
            {name: n for name, n in self.head_starts.items() if name in game.players}
        )

    def with_head_starts(self, points: Mapping[str, int]) -> "Game":
        game = self
        for name, given in points.items():
            game = game.apply(HeadStart(name, given))
        return game

    def name_at(self, seat: int) -> str | None:
        """None in a game with no players."""
        return self.players[seat] if self.players else None

    def allows_count(self, count: int) -> bool:
        """Whether the next roll may have so many dice."""
        counts = self.counts
        return counts is None or count in counts

    def sheet(self, seat: int) -> tuple[Box, ...]:
        return self.rules.score_sheet(self.state, seat)

    def steps(self) -> list[Step]:
        """The moves that stand, oldest first."""
        steps, step = [], self.last
        while step:
            steps.append(step)
            step = step.previous
        return steps[::-1]

    def advice(self, aim: Act | None = None) -> Advice | None:
        """The odds of the next roll, for a player who may `aim` at one of the `offers`."""
        if not self._in_play:
            return None
        meant = next((offer.move for offer in self.offers if aim.means(offer.move)), None) if aim else None
        return self.rules.advice_toward(self.state, meant) if meant else self.rules.advice(self.state)

    def progress(self, seat: int) -> float:
        """From 0 to 1: how near the target a player is or, with no target, how near the leader."""
        scores = self.state.scores
        return max(0.0, min(1.0, scores[seat] / (self.rules.target or max(*scores, 1))))

    @property
    def state(self) -> State:
        return self.last.after if self.last else self._opening()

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
        return None if self.over else self.name_at(self.state.seat)

    @property
    def dice(self) -> int:
        """How many dice the next roll has. `counts` tells if it may have another number."""
        return self.state.dice

    @property
    def counts(self) -> tuple[int, ...] | None:
        """The numbers of dice that the next roll may have, in order. None is any."""
        if not self._in_play:
            return () if self.over else (1,)
        counts = self.rules.allowed_counts(self.state)
        return None if counts is None else tuple(sorted(counts))

    @property
    def offers(self) -> tuple[Offer, ...]:
        return tuple(self.rules.legal_moves(self.state)) if self._in_play else ()

    @property
    def table(self) -> Table:
        return self.rules.dice_on_table(self.state) if self._in_play else Table()

    @property
    def prompt(self) -> str:
        return self.rules.turn_prompt(self.state) if self._in_play else ""

    @property
    def dead_dice(self) -> int:
        return self.rules.dice - self.dice if self._in_play and not self.table.showing else 0

    @property
    def present(self) -> tuple[str, ...]:
        """The players who have not left."""
        return tuple(name for seat, name in enumerate(self.players) if seat not in self.state.left)

    @property
    def head_starts(self) -> dict[str, int]:
        """What each was given before play began."""
        given: Counter[str] = Counter()
        for step in self.steps():
            if not isinstance(step.move, PlayerMove):
                break
            if isinstance(step.move, HeadStart):
                given[self.players[step.players.index(step.move.name)]] += step.move.points
        return dict(given)

    @property
    def turn_total(self) -> int:
        return self.state.turn_total

    @property
    def round(self) -> int:
        return self.state.round

    @property
    def scores(self) -> dict[str, int]:
        return dict(zip(self.players, self.state.scores, strict=False))

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(self.players[seat] for seat in self.state.winners)

    @property
    def tallies(self) -> tuple[Tally, ...]:
        return self.last.tallies if self.last else (Tally(),) * len(self.state.scores)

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
        return self._after_stop is not None

    @property
    def stop_wins(self) -> bool:
        """Whether a Stop now would make the player whose turn it is a winner."""
        stopped = self._after_stop
        return stopped is not None and self.seat in stopped.winners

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
        """Whether any move but a head start has been made, even one that is undone."""
        step, undone = self.last, self.undone
        while step and isinstance(step.move, HeadStart):
            step = step.previous
        while undone and (isinstance(undone.step, Correction) or isinstance(undone.step.move, HeadStart)):
            undone = undone.rest
        return bool(step or undone)

    @property
    def can_undo(self) -> bool:
        return self.to_undo is not None

    @property
    def can_redo(self) -> bool:
        return self.undone is not None

    @property
    def dice_after_stop(self) -> int | None:
        """How many dice the next player would roll after a Stop, if there could be such a roll."""
        stopped = self._after_stop
        return (stopped.dice or None) if stopped else None

    @property
    def _after_stop(self) -> State | None:
        if not (self.rules.has_stop and self.state.rolls):
            return None
        try:
            return self.rules.on_stop(self.state)[0]
        except IllegalMove:
            return None

    @property
    def _in_play(self) -> bool:
        return not (self.over or self.rolling_off)

    @property
    def _contest(self) -> RollOff | None:
        """The roll-off, while it is undecided."""
        if self.last:
            contest = self.last.contest
        else:
            contest = RollOff(tuple(range(len(self.players)))) if self.first == "roll-off" else None
        return None if contest is None or contest.decided else contest

    def _opening(self) -> State:
        seats = max(1, len(self.players))  # with no players, the table has the one seat
        dice = 1 if self._contest else self.rules.dice
        return State((0,) * seats, (self.rules.dice,) * seats, self.starter, self.starter, dice)

    def _at(self, last: Step | None, **changes: Any) -> "Game":
        return replace(self, last=last, players=last.players if last else self.lineup, **changes)


def new_game(
    name: str,
    players: Sequence[str],
    rules: Mapping[str, object] | None = None,
    first: str = "listed",
    rng: random.Random | None = None,
) -> Game:
    """Set up a game, or raise BadSetup. `rng` is used only to pick who starts at random."""
    ruled = rules_for(name, rules)
    first = first.strip().lower()
    ways = [choice.value for choice in FIRST_CHOICES]
    if first not in ways:
        raise BadSetup(
            msg(
                "{first} is no way to choose who starts. Use {ways}.",
                code="bad_first",
                first=words.quoted(first),
                ways=words.listed(ways, "or"),
            )
        )
    if not ruled.has_players:
        return Game(ruled, ())
    names = check_players(players)
    starter = (rng or random.Random()).randrange(len(names)) if first == "random" else 0
    return Game(ruled, names, first, starter)
