"""The exact length of a game of Fifty.

Players never affect each other, so all follows from the chance that one player has not yet won after each
round. That is followed round by round until the chance of winning in a round stops changing. From there on
it is a geometric series.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import OddsOutOfReach
from scoring.odds import Bar, Figure, Odds, round_width

MOST_SCORES = 100_000
_MOST_WORK = 15_000_000  # It counts scores times rounds, and takes a few seconds.
_RAREST = 1e-290
_SETTLED_OVER_ROUNDS = 50

# For each score, by its index: where double 1, 2, 4 or 5, double 6 and double 3 lead. One past the end wins.
Board = Sequence[tuple[int, int, int]]


@dataclass(frozen=True)
class Race:
    """How long one player takes. Chances are kept as logarithms, so that tiny ones stay exact."""

    log_unfinished: tuple[float, ...]  # The chance of no win yet, after 0, 1, 2... rounds.
    log_step: float  # What each further round adds to that logarithm.

    def unfinished(self, rounds: int, players: int) -> float:
        """The chance that no one has won after `rounds`."""
        known = min(rounds, len(self.log_unfinished) - 1)
        return math.exp(players * (self.log_unfinished[known] + (rounds - known) * self.log_step))

    def mean(self, players: int) -> float:
        *early, last = (math.exp(players * log) for log in self.log_unfinished)
        return math.fsum(early) + last / -math.expm1(players * self.log_step)

    def quantile(self, share: float, players: int) -> int:
        """The fewest rounds in which this share of games is won."""
        goal = math.log1p(-share) / players
        rounds = bisect_left(self.log_unfinished, -goal, key=lambda log: -log)
        if rounds < len(self.log_unfinished):
            return rounds
        return rounds - 1 + math.ceil((goal - self.log_unfinished[-1]) / self.log_step)


def report(board: Board, again: bool, players: int) -> Odds:
    race = solve(board, again, players)
    figures = (
        Figure("mean_rounds", "Mean rounds in a game", race.mean(players)),
        Figure("median_rounds", "Half of games are won by round", race.quantile(0.5, players)),
        Figure("rounds_90", "Nine games in ten are won by round", race.quantile(0.9, players)),
        Figure("double_three", "Chance that a lone player meets a double 3", 1 - _clear_run(board), True),
    )
    return Odds(figures, "Round in which the game is won", _chart(race, players), players=players)


def solve(board: Board, again: bool, players: int) -> Race:
    """Follow one player for as long as matters to a game of `players`."""
    if all(after_three == 0 for _, _, after_three in board):
        clear_run = _clear_run(board)
        if clear_run < _RAREST:
            raise OddsOutOfReach("A game would last more than 10^290 rounds. Choose a lower target.")
        if clear_run * len(board) < 1e-13:
            # Each double 3 starts a fresh attempt, and there are so many that one's length does not matter.
            rounds_per_attempt = 31 if again else 36
            return Race((0.0,), -clear_run / rounds_per_attempt)
    climb_per_round = (4 * board[0][0] + board[0][1]) / 36
    if len(board) ** 2 > _MOST_WORK * climb_per_round:
        raise too_long()
    chances = [1.0] + [0.0] * len(board)
    logs, hazards = [0.0], []
    for _ in range(_MOST_WORK // len(board)):
        chances, hazard = _one_round(board, again, chances)
        hazards.append(hazard)
        logs.append(logs[-1] + math.log1p(-hazard))
        earlier = hazards[-_SETTLED_OVER_ROUNDS] if len(hazards) > _SETTLED_OVER_ROUNDS else 0
        if hazard > _RAREST and (abs(hazard - earlier) < 1e-12 * hazard or players * logs[-1] < -30):
            return Race(tuple(logs), math.log1p(-hazard))
    raise too_long()


def too_long() -> OddsOutOfReach:
    return OddsOutOfReach(
        "The target is too far off for exact odds, though the game can be played. "
        "Choose a lower target, or more points for a double."
    )


def _one_round(board: Board, again: bool, chances: list[float]) -> tuple[list[float], float]:
    """From the chance of each score given no win yet: the same a round later, and the chance of a win."""
    after = [0.0] * len(chances)
    # Scoring doubles only lead upwards, so one upward sweep also plays all of their extra rolls.
    scored = chances if again else after
    for score, (double, six, three) in enumerate(board):
        repeats = 4 * (double == score) + (six == score) if again else 0
        one_roll = chances[score] / (36 - repeats)
        after[score] += 30 * one_roll
        after[three] += one_roll
        scored[double] += 4 * one_roll
        scored[six] += one_roll
    won = scored[-1]
    after[-1] = 0.0
    playing = sum(after)
    return [chance / playing for chance in after], won / (won + playing)


def _clear_run(board: Board) -> float:
    """The chance of winning from 0 before any double 3."""
    wins = [0.0] * len(board) + [1.0]
    for score, (double, six, _) in reversed(list(enumerate(board))):
        wins[score] = (4 * wins[double] + wins[six]) / (6 - 4 * (double == score) - (six == score))
    return wins[0]


def _chart(race: Race, players: int) -> tuple[Bar, ...]:
    low, high = race.quantile(0.01, players), race.quantile(0.98, players)
    width = round_width(high - low + 1, bars=14)
    ends = range((low - 1) // width * width + width, high, width)
    bars, start = [], 1
    for end in ends:
        bars.append(Bar(start, end, race.unfinished(start - 1, players) - race.unfinished(end, players)))
        start = end + 1
    return (*bars, Bar(start, None, race.unfinished(start - 1, players)))
