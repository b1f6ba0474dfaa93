"""One move as it was made: a link in the chain that undo walks back along."""

from dataclasses import dataclass, field

from scoring.moves import HeadStart, Move, PlayerMove, Rename
from scoring.roll_off import RollOff
from scoring.state import Effect, State


@dataclass(frozen=True)
class Tally:
    """One player's game so far."""

    turns: int = 0  # Only finished turns count.
    best_turn: int = 0
    luck: float = 0.0  # The points by which their rolls beat the exact expectation.


# Steps compare by identity and print without their past, or a long game would overflow the stack.
@dataclass(frozen=True, eq=False)
class Step:
    number: int  # The first move is 1.
    move: Move
    before: State
    after: State
    effect: Effect
    dead_dice: int  # How many are dead in the mover's turn, after this move.
    turn_points: int  # What the mover's turn has banked so far.
    tallies: tuple[Tally, ...]
    contest: RollOff | None  # The roll-off after this move, if the move was part of it.
    previous: "Step | None" = field(repr=False)
    players: tuple[str, ...] = ()  # Their names after this move.

    @property
    def seat(self) -> int:
        return self.before.seat

    @property
    def subject(self) -> int:
        """The seat of the player whom the move is about. For a join or a leave, it may be anyone's."""
        if not isinstance(self.move, PlayerMove):
            return self.seat
        return self.players.index(self.move.to if isinstance(self.move, Rename) else self.move.name)

    @property
    def roll_off(self) -> bool:
        return self.contest is not None

    @property
    def turn_ended(self) -> bool:
        return self.after.turn != self.before.turn

    @property
    def banked(self) -> int:
        return 0 if isinstance(self.move, HeadStart) else self.after.scores[self.seat] - self.before.score
