"""Where a game stands between two moves, and what one roll did."""

from dataclasses import dataclass, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Effect:
    """What a roll did, for screens and voices."""

    points: int = 0  # negative when it cost banked points
    dead: tuple[bool, ...] = ()  # for each die, in the order thrown
    kind: str = ""  # or "bust" (turn total lost), "crash" (banked points lost), "overshoot", "again"


@dataclass(frozen=True)
class State:
    """Players are known by their seat: their place in the list, from 0."""

    scores: tuple[int, ...]  # banked
    hands: tuple[int, ...]  # the dice that each player starts a turn with; 0 is out of the game
    starter: int
    seat: int
    dice: int  # due in the next roll
    turn_total: int = 0
    rolls: int = 0  # made in this turn
    turn: int = 1  # counts every player's turns
    round: int = 1
    winners: tuple[int, ...] = ()

    @property
    def score(self) -> int:
        """What the player whose turn it is has banked."""
        return self.scores[self.seat]

    def with_score(self, score: int) -> "State":
        return replace(self, scores=with_item(self.scores, self.seat, score))

    def with_hand(self, dice: int) -> "State":
        return replace(self, hands=with_item(self.hands, self.seat, dice))

    def next_turn(self) -> "State":
        """Pass to the next player who has dice. If no one has, the highest score wins."""
        if not any(self.hands):
            return self.won_by_highest()
        seat, round_ = self.seat, self.round
        while True:
            seat = (seat + 1) % len(self.scores)
            round_ += seat == self.starter
            if dice := self.hands[seat]:
                return replace(
                    self, seat=seat, dice=dice, turn_total=0, rolls=0, turn=self.turn + 1, round=round_
                )

    def won_by(self, *seats: int) -> "State":
        return replace(self, winners=seats, dice=0, turn_total=0, rolls=0, turn=self.turn + 1)

    def won_by_highest(self) -> "State":
        best = max(self.scores)
        return self.won_by(*(seat for seat, score in enumerate(self.scores) if score == best))


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
