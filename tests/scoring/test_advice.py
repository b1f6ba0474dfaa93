"""Live odds, and which move expects more."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from pytest import approx

from tests.support.games import any_game, drop_dead, fifty


def test_the_odds_of_the_next_roll():
    advice = drop_dead("35421").advice()
    assert (advice.lose_chance, advice.roll_worth, advice.best) == (approx(19 / 27), approx(7), None)
    assert advice.text.startswith("70.4% chance to lose a die. Another roll is worth 7.0 points")


@given(any_game())
def test_stopping_is_advised_only_to_win_or_when_points_can_be_lost(game):
    advice = game.advice()
    if advice is None:
        assert game.over or game.rolling_off
    elif game.rules.chosen.get("bust") != "lose":
        wins = game.can_stop and game.rules.target and game.state.score + game.turn_total >= game.rules.target
        assert (advice.best == "stop") == bool(wins) == ("stop" in advice.text.lower())


@pytest.mark.parametrize(
    ("rules", "typed", "best"),
    [
        ("target=30", "66666", "stop"),
        ("bust=lose", "62222", "roll"),
        ("bust=lose", "62222 1", None),
        ("bust=lose", "62222 3", "stop"),
        ("bust=lose scoring=clean", "62222", "roll"),
        ("bust=lose reset=never", "66666", "stop"),
        ("reset=never", "66666", "roll"),
        ("bust=lose reset=never rounds=1000", "66666", None),
    ],
)
def test_the_better_move(rules, typed, best):
    assert drop_dead(typed, rules).advice().best == best


@pytest.mark.parametrize(
    "rules",
    [
        "rounds=1 rolls=4",
        "rounds=1 rolls=4 scoring=clean",
        "rounds=1 rolls=4 scoring=clean dead=2,3,4,5",
        "rounds=2 rolls=3 reset=never",
        "rounds=3 rolls=3 reset=never scoring=clean dead=1,6",
    ],
)
def test_advice_agrees_with_searching_the_whole_game(rules):
    game = drop_dead(rules=f"bust=lose {rules}", players=["Ann"])
    ruled, checked = game.rules, Counter()

    @cache
    def rolls(dice):
        """One roll of each kind that scores differently, with its chance."""
        example, ways = {}, Counter()
        for values in product(range(1, 7), repeat=dice):
            alive = [value for value in values if value not in ruled.turn.dead]
            ways[example.setdefault((len(alive), sum(alive)), values)] += 6.0**-dice
        return ways.items()

    def to_come(state):
        return state.score + (0 if state.winners else best_play(state.with_score(0)))

    @cache
    def best_play(state):
        rolled = replace(state, rolls=state.rolls + 1)
        rolling = sum(chance * to_come(ruled.roll(rolled, values)[0]) for values, chance in rolls(state.dice))
        if state.rolls == 0:
            return rolling
        stopping = to_come(ruled.end_turn(state))
        if abs(rolling - stopping) > 1e-9:
            better = "roll" if rolling > stopping else "stop"
            assert ruled.advice(state).best == better, state
            checked[better] += 1
        return max(rolling, stopping)

    best_mean = best_play(game.state)
    assert checked["roll"] and checked["stop"]
    if ruled.rounds == 1:
        assert ruled.odds(1)["best_mean_turn"] == approx(best_mean, abs=1e-9)


def test_fifty_tells_the_chance_to_win_and_what_is_at_stake():
    advice = fifty("66 12 22 12").advice()
    assert advice.roll_worth == approx((4 * 5 + 25 - 30) / 36)
    assert advice.text.endswith("2.8% chance to win with it. 2.8% chance to lose 30.")
