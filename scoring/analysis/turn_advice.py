"""Advice during a turn of Drop Dead: what the next roll risks, and which move expects more points."""

import math
from collections import defaultdict
from functools import lru_cache
from operator import mul

from scoring.analysis.phrases import Best, better_move, stop_ends_game, worth_of_roll
from scoring.analysis.turn import TurnModel, outcomes
from scoring.message import joined, msg
from scoring.odds import Advice
from scoring.state import State
from scoring.words import percent

Values = list[list[float]]  # By the dice in hand, and then by the turn total.
# For each number of dice that may survive a roll: that number, their fewest points, and the chance of each
# score from there up.
Survivals = list[tuple[int, int, list[float]]]

# A plan over several rounds is made between two rolls, so it is given up beyond this many multiplications.
_MOST_WORK = 1_200_000
_WORK_PER_SUM = 25  # Starting a sum takes about as long as so many multiplications.
_WORK_PER_TABLE = 1000  # And so does starting a table, however small it is.
_MOST_PLANNED_ROLLS = 100  # Under a limit on rolls, each roll's table is built from the next by recursion.


def advise(
    turn: TurnModel, state: State, *, target: int | None, rounds: int | None, dice_return: bool
) -> Advice:
    lose_chance = float(1 - turn.survivors(state.dice, state.dice))
    worth = turn.roll_worth(state.dice, state.turn_total)
    risk = (
        msg("{chance} chance to lose a die.", chance=percent(lose_chance))
        if lose_chance
        else msg("No die can die.")
    )
    best, why = _choice(turn, state, target, rounds, dice_return)
    return Advice(
        joined([risk, worth_of_roll(worth, another=state.rolls > 0), why]), worth, lose_chance, best
    )


def _choice(
    turn: TurnModel, state: State, target: int | None, rounds: int | None, dice_return: bool
) -> tuple[Best, str]:
    if state.rolls == 0:
        return None, ""
    if target is not None and (score := state.score + state.turn_total) >= target:
        return stop_ends_game(state.seat, state.with_score(score).won_by_highest().winners) or (None, "")
    if not turn.dead or (dice_return and not turn.bust_loses):
        return None, msg("Rolling on can't lose points.")
    if not turn.bust_loses:
        return "roll", msg("Saved dice would score no more later, so rolling on gets the points sooner.")
    if state.turn_total == 0:
        return "roll", msg("There is nothing to lose by rolling on.")
    if dice_return or rounds == state.round:
        # Each roll leaves more at stake on fewer dice, so one roll ahead is as far as we need look.
        edge: float | None = turn.roll_worth(state.dice, state.turn_total)
    elif rounds is None:
        return "stop", msg("Stopping expects more points in the end, though it takes more turns.")
    else:
        edge = _edge_over_rounds(turn, state, rounds - state.round)
    return (None, "") if edge is None else better_move(edge)


def _edge_over_rounds(turn: TurnModel, state: State, rounds_after: int) -> float | None:
    """By how much rolling beats stopping, when saved dice go on to a fixed number of later rounds."""
    if (turn.cap or 0) > _MOST_PLANNED_ROLLS or state.turn_total >= _highest_total(turn):
        return None
    if (later := _worth_of_hands(turn, rounds_after)) is None:
        return None
    values = _best_values(turn, later, None if turn.cap is None else turn.cap - state.rolls - 1)
    rolling = _rolling(_survivals(turn, state.dice), state.turn_total, values)
    return rolling - state.turn_total - later[state.dice]


@lru_cache(maxsize=256)
def _worth_of_hands(turn: TurnModel, rounds: int) -> tuple[float, ...] | None:
    """For each number of dice, the points that best play gets in so many rounds, unless that is slow."""
    later = (0.0,) * (turn.dice + 1)
    work = _work(turn, later)
    for _ in range(rounds):
        if work > _MOST_WORK:
            break
        values = _best_values(turn, later, None if turn.cap is None else turn.cap - 1)
        later = (0.0, *(_rolling(_survivals(turn, dice), 0, values) for dice in range(1, turn.dice + 1)))
        work += _work(turn, later)
    return later if work <= _MOST_WORK else None


def _work(turn: TurnModel, later: tuple[float, ...]) -> int:
    """Roughly how many multiplications it takes to plan one round."""
    work = _WORK_PER_TABLE + _WORK_PER_SUM * _highest_total(turn) * turn.dice // 4
    for dice, totals in _stop_from(turn, later).items():
        work += totals * sum(_WORK_PER_SUM + len(chances) for _, _, chances in _survivals(turn, dice))
    return work * (turn.cap or 1)


@lru_cache(maxsize=4)
def _stop_from(turn: TurnModel, later: tuple[float, ...]) -> dict[int, int]:
    """For each number of dice, a total from which no roll of that many or fewer is worth its risk."""
    stop_from, total = {}, 0
    for dice in range(1, turn.dice + 1):
        gain = sum(
            chance * (points + later[alive]) for alive, points, chance in outcomes(turn, dice) if alive
        )
        total = max(total, int((gain - later[dice]) / turn.survivors(dice, 0)) + 1)
        stop_from[dice] = min(total, _highest_total(turn))
    return stop_from


@lru_cache(maxsize=4)
def _best_values(turn: TurnModel, later: tuple[float, ...], rolls_left: int | None) -> Values:
    """What each position is worth to a player who may stop, or roll up to `rolls_left` more times."""
    values = [[total + worth for total in range(_highest_total(turn) + 6 * turn.dice)] for worth in later]
    if rolls_left == 0:
        return values
    after = values if rolls_left is None else _best_values(turn, later, rolls_left - 1)
    # A roll raises the total or loses dice, so in this order all that can follow is known already.
    for dice, stop_from in _stop_from(turn, later).items():
        survivals, row = _survivals(turn, dice), values[dice]
        for total in reversed(range(stop_from)):
            row[total] = max(row[total], _rolling(survivals, total, after))
    return values


def _rolling(survivals: Survivals, total: int, after: Values) -> float:
    """The worth of rolling once more. A roll that kills every die is worth nothing."""
    worth = 0.0
    for alive, fewest, chances in survivals:
        worth += sum(map(mul, chances, after[alive][total + fewest : total + fewest + len(chances)]))
    return worth


@lru_cache(maxsize=256)
def _survivals(turn: TurnModel, dice: int) -> Survivals:
    chances_of: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for alive, points, chance in outcomes(turn, dice):
        chances_of[alive][points] = chance
    return [
        (alive, min(chances), [chances.get(points, 0.0) for points in range(min(chances), max(chances) + 1)])
        for alive, chances in chances_of.items()
        if alive
    ]


@lru_cache(maxsize=16)
def _highest_total(turn: TurnModel) -> int:
    """The search's cut-off: one die is never rolled at this total, and two pass it once in 10^9 turns."""
    both_live = float(turn.survivors(2, 2)) or 1e-9
    rolls = math.ceil(math.log(1e-9) / math.log(both_live))
    return min(6 * turn.dice * (turn.cap or rolls), 12 * rolls + 6 * turn.dice)
