"""Where a game stands after its latest move, and all that can be read from that."""

from dataclasses import dataclass

from scoring.display import Box, Offer, Table
from scoring.errors import IllegalMove
from scoring.moves import Act, Roll
from scoring.odds import Advice
from scoring.roll_off import RollOff
from scoring.rules import Rules
from scoring.state import State
from scoring.step import Step, Tally


@dataclass(frozen=True)
class Position:
    """It makes no moves. `Game` adds those, with undo and redo."""

    rules: Rules
    players: tuple[str, ...]  # As they are named now, including any who have left.
    first: str = "listed"
    starter: int = 0  # The seat that starts, unless a roll-off decides.
    last: Step | None = None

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
        """The moves that have not been undone, oldest first."""
        steps, step = [], self.last
        while step:
            steps.append(step)
            step = step.previous
        return steps[::-1]

    def advice(self, aim: Act | None = None) -> Advice | None:
        """The odds of the next roll, for a player who may `aim` at one of the `offers`."""
        if not self.in_play:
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
    def last_roll(self) -> Step | None:
        step = self.last
        while step and not isinstance(step.move, Roll):
            step = step.previous
        return step

    @property
    def length(self) -> int:
        return self.last.number if self.last else 0

    @property
    def over(self) -> bool:
        return bool(self.state.winners)

    @property
    def in_play(self) -> bool:
        """Whether the roll-off is decided and no one has won yet."""
        return not (self.over or self.rolling_off)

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
        """The numbers of dice that the next roll may have, in order. None means any number."""
        if not self.in_play:
            return () if self.over else (1,)
        counts = self.rules.allowed_counts(self.state)
        return None if counts is None else tuple(sorted(counts))

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self.rules.legal_moves(self.state) if self.in_play else ()

    @property
    def table(self) -> Table:
        return self.rules.dice_on_table(self.state) if self.in_play else Table()

    @property
    def prompt(self) -> str:
        return self.rules.turn_prompt(self.state) if self.in_play else ""

    @property
    def dead_dice(self) -> int:
        return self.rules.dice - self.dice if self.in_play and not self.table.showing else 0

    @property
    def present(self) -> tuple[str, ...]:
        """The players who have not left."""
        return tuple(name for seat, name in enumerate(self.players) if seat not in self.state.left)

    @property
    def without_turns(self) -> tuple[str, ...]:
        """Those present who get no further turn. `rules.knocks_out` says whether they are out or done."""
        state = self.state
        return tuple(self.players[seat] for seat in state.playing if self.players and not state.hands[seat])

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
    def contest(self) -> RollOff | None:
        """The roll-off, while it is undecided."""
        if self.last:
            contest = self.last.contest
        else:
            contest = RollOff(tuple(range(len(self.players)))) if self.first == "roll-off" else None
        return None if contest is None or contest.decided else contest

    @property
    def rolling_off(self) -> bool:
        return self.contest is not None

    @property
    def roll_off(self) -> dict[str, int]:
        """What has been rolled so far in this pass of the roll-off."""
        rolled = zip(self.contest.seats, self.contest.values, strict=False) if self.contest else ()
        return {self.players[seat]: value for seat, value in rolled}

    @property
    def can_stop(self) -> bool:
        return self._after_stop is not None

    @property
    def stop_wins(self) -> bool:
        """Whether a Stop now would make the player whose turn it is the only winner."""
        stopped = self._after_stop
        return stopped is not None and stopped.winners == (self.seat,)

    @property
    def stop_ties(self) -> bool:
        """Whether a Stop now would share the win between that player and others."""
        stopped = self._after_stop
        return stopped is not None and self.seat in stopped.winners and len(stopped.winners) > 1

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

    def _opening(self) -> State:
        seats = max(1, len(self.players))  # A game with no players still has one seat.
        dice = 1 if self.contest else self.rules.dice
        return State((0,) * seats, (self.rules.dice,) * seats, self.starter, self.starter, dice)
