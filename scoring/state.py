"""Where a game stands between two moves, and what one roll did."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Effect:
    """What a roll did, for screens and voices."""

    points: int = 0  # They are negative when the roll cost banked points.
    dead: tuple[bool, ...] = ()  # One flag for each die, in the order thrown.
    # This may be "bust" (turn total lost), "crash" (banked points lost), "overshoot" or "again".
    kind: str = ""
    words: str = ""  # What to say, where the points alone would not tell what happened.


@dataclass(frozen=True)
class State:
    """Players are known by their seat: their place in the list, from 0."""

    scores: tuple[int, ...]  # What each seat has banked.
    hands: tuple[int, ...]  # The dice that each seat starts a turn with. With 0, it gets no more turns.
    starter: int  # The seat that begins each round.
    seat: int  # Whose turn it is.
    dice: int  # How many the next roll should have.
    turn_total: int = 0
    rolls: int = 0  # How many have been made in this turn.
    turn: int = 1  # It rises with every player's turn.
    round: int = 1
    winners: tuple[int, ...] = ()  # Their seats.
    left: frozenset[int] = frozenset()  # These seats are passed over, and can't win.
    # The last three hold a rulebook's own immutable values, and are None until it sets them.
    turn_data: Any = None  # It is cleared when the turn ends.
    game_data: Any = None
    players_data: tuple[Any, ...] = ()  # It is by seat. Use `data_of` and `with_player_data`.

    @property
    def score(self) -> int:
        """What the player whose turn it is has banked."""
        return self.scores[self.seat]

    def with_score(self, score: int) -> "State":
        return replace(self, scores=with_item(self.scores, self.seat, score))

    def with_hand(self, dice: int) -> "State":
        return replace(self, hands=with_item(self.hands, self.seat, dice))

    def data_of(self, seat: int) -> Any:
        return self.players_data[seat] if seat < len(self.players_data) else None

    def with_player_data(self, data: object) -> "State":
        everyone = tuple(map(self.data_of, range(len(self.scores))))
        return replace(self, players_data=with_item(everyone, self.seat, data))

    @property
    def playing(self) -> tuple[int, ...]:
        """The seats of those who have not left."""
        return tuple(seat for seat in range(len(self.scores)) if seat not in self.left)

    def next_turn(self) -> "State":
        """Pass to the next player who has dice. If no one has, the highest score wins."""
        if not any(self.hands[seat] for seat in self.playing):
            return self.won_by_highest()
        seat, round_ = self.seat, self.round
        while True:
            seat = (seat + 1) % len(self.scores)
            round_ += seat == self.starter
            if self.hands[seat] and seat not in self.left:
                return self._turn_over(seat=seat, dice=self.hands[seat], round=round_)

    def won_by(self, *seats: int) -> "State":
        """Someone who reaches the goal as they leave does not win, and play goes on."""
        winners = tuple(seat for seat in seats if seat not in self.left)
        return self._turn_over(winners=winners, dice=0) if winners else self.next_turn()

    def won_by_highest(self) -> "State":
        best = max(self.scores[seat] for seat in self.playing)
        return self.won_by(*(seat for seat, score in enumerate(self.scores) if score == best))

    def _turn_over(self, **changes: Any) -> "State":
        return replace(self, turn_total=0, rolls=0, turn=self.turn + 1, turn_data=None, **changes)


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
