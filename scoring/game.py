"""A game in play, as an immutable value: moves, undo and redo."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scoring import words
from scoring.correction import Correction, CorrectionKind, Unscored
from scoring.errors import BadSetup, IllegalMove
from scoring.legality import legal_move
from scoring.message import msg
from scoring.moves import HeadStart, Move, PlayerMove, Roll
from scoring.options import Choice
from scoring.players import check_players, still_here
from scoring.position import Position
from scoring.registry import rules_for
from scoring.rules import Rules
from scoring.step import Step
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
class Game(Position):
    undone: Undone | None = None
    correction: Correction | None = None  # The latest one that has not been undone.
    lineup: tuple[str, ...] = ()  # The players as they were at the start.

    def __post_init__(self) -> None:
        if self.last is None:
            object.__setattr__(self, "lineup", self.players)

    def apply(self, move: Move) -> "Game":
        """Return the game after `move`, or raise IllegalMove. This game is unchanged."""
        return self._at(step_for(self, legal_move(self, move)), undone=None)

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
        game = start_game(self.rules, still_here(self.present), self.first, rng)
        return game.with_head_starts(
            {name: n for name, n in self.head_starts.items() if name in game.players}
        )

    def with_head_starts(self, points: Mapping[str, int]) -> "Game":
        game = self
        for name, given in points.items():
            game = game.apply(HeadStart(name, given))
        return game

    def checked(self) -> "Game":
        """Return this game if its rulebook can describe it, and otherwise raise RulebookError.

        Call it before storing a move, or the rulebook would fail again each time that the game is resumed.
        """
        _ = self.counts, self.table, self.offers, self.prompt, self.can_stop
        _ = self.rules.points_table(), self.in_play and self.rules.turn_details(self.state)
        for seat in range(len(self.state.scores)):
            self.sheet(seat)
        if self.last and isinstance(self.last.move, Roll):
            self.rules.name_of_roll(self.last.move.values)
        return self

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
    return start_game(rules_for(name, rules), players, first, rng)


def start_game(rules: Rules, players: Sequence[str], first: str, rng: random.Random | None = None) -> Game:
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
    if not rules.has_players:
        return Game(rules, ())
    names = check_players(players)
    starter = (rng or random.Random()).randrange(len(names)) if first == "random" else 0
    return Game(rules, names, first, starter)
