"""Exact odds: against known values, and against brute force through the games' own rules."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from statistics import mean, stdev

import pytest
from pytest import approx

from scoring import Roll, rules_for
from scoring.analysis import race
from scoring.errors import OddsOutOfReach
from tests.support.games import drop_dead, fifty, house_rules, play_randomly


def odds(game, rules="", players=1):
    return rules_for(game, house_rules(rules)).odds(players)


@cache
def every_roll(dice):
    ways = Counter(tuple(sorted(values)) for values in product(range(1, 7), repeat=dice))
    return [(values, Fraction(count, 6**dice)) for values, count in ways.items()]


def after_roll(rules, state, values):
    return rules.roll(replace(state, rolls=state.rolls + 1), values)[0]


@pytest.mark.parametrize(
    ("rules", "mean_turn", "zero_turn"),
    [
        ("", 35, Fraction(1, 243)),
        ("scoring=clean", Fraction(837242, 52117), approx(0.204654, abs=1e-6)),
        ("dead=1,2,5", Fraction(65, 3), Fraction(1, 32)),
        ("dead=none", Fraction(105, 2), 0),
        ("bust=lose", 0, 1),
        ("rolls=399", approx(35, abs=1e-9), approx(1 / 243, abs=1e-12)),
        ("rolls=1000000", 35, Fraction(1, 243)),
        ("dead=none rolls=1000000", 17_500_000, 0),
        ("dead=1,2,3,4,5,6 rounds=1", 0, 1),
    ],
)
def test_known_odds_of_a_turn(rules, mean_turn, zero_turn):
    found = odds("drop-dead", rules)
    assert (found["mean_turn"], found["zero_turn"]) == (mean_turn, zero_turn)


def test_known_length_of_a_turn():
    found = odds("drop-dead")
    assert (found["mean_dice"], found["first_roll_kills"]) == (15, Fraction(211, 243))
    assert found["mean_rolls"] == approx(6.131, abs=5e-4)


@pytest.mark.parametrize("dead", ["2,5", "6", "1,2,3,4", "none"])
@pytest.mark.parametrize("rules", ["", "scoring=clean", "bust=lose", "bust=lose scoring=clean"])
def test_a_capped_turn_equals_trying_every_roll(dead, rules):
    game = drop_dead(rules=f"dead={dead} rolls=2 {rules}")
    going, banked = {game.state: Fraction(1)}, Counter()
    while going:
        before, going = going, Counter()
        for state, chance in before.items():
            for values, share in every_roll(state.dice):
                after = after_roll(game.rules, state, values)
                if after.seat:
                    banked[after.scores[0]] += chance * share
                else:
                    going[after] += chance * share
    found = game.rules.odds(2)
    assert found["mean_turn"] == sum(total * chance for total, chance in banked.items())
    assert found["zero_turn"] == banked[0]
    assert game.rules.turn.totals() == approx({total: float(chance) for total, chance in banked.items()})


@pytest.mark.parametrize("rules", ["", "dead=1,2,3 scoring=clean", "dead=1,6 rolls=25", "bust=lose rolls=6"])
def test_the_totals_of_a_long_turn_agree_with_its_closed_forms(rules):
    turn = drop_dead(rules=rules).rules.turn
    totals, outlook = turn.totals(), turn.outlook(5)
    assert sum(total * chance for total, chance in totals.items()) == approx(outlook.mean, abs=1e-9)
    assert totals[0] == approx(outlook.zero, abs=1e-9)


@pytest.mark.parametrize(
    ("players", "mean_rounds", "median"),
    [(1, 67.907421, 54), (2, 41.82, 36), (4, 27.681741, 25), (6, 22.30, 21)],
)
def test_known_length_of_fifty(players, mean_rounds, median):
    found = odds("fifty", players=players)
    assert (found["mean_rounds"], found["median_rounds"]) == (approx(mean_rounds, abs=5e-3), median)


def test_known_odds_of_fifty_alone():
    assert odds("fifty")["double_three"] == approx(0.6535, abs=5e-5)
    assert race.solve(fifty().rules.board(), False, 1).unfinished(134, 1) == approx(0.0998, abs=5e-5)


def unfinished_by_brute_force(rules, rounds):
    """The chance that a lone player has not won after 0, 1, 2... rounds."""
    start = fifty(rules=rules, players=["Ann"])

    @cache
    def results(score):
        state = start.state.with_score(score)
        rolled = [(after_roll(start.rules, state, values), share) for values, share in every_roll(2)]
        return [(after.score, after.turn > 1, float(share)) for after, share in rolled if not after.winners]

    chances, unfinished = {0: 1.0}, []
    for _ in range(rounds):
        unfinished.append(sum(chances.values()))
        rolling, chances = chances, defaultdict(float)
        while sum(rolling.values()) > 1e-14 * unfinished[-1]:
            before, rolling = rolling, defaultdict(float)
            for score, chance in before.items():
                for after, ended, share in results(score):
                    (chances if ended else rolling)[after] += chance * share
    return unfinished


@pytest.mark.parametrize("again", ["off", "on"])
@pytest.mark.parametrize("three", ["reset", "gentle"])
@pytest.mark.parametrize("rest", ["target=42", "target=40 exact=on double=10 six=15", "double=0 target=30"])
def test_the_length_of_fifty_equals_following_every_roll(again, three, rest):
    rules = f"again={again} three={three} {rest}"
    unfinished = [chance**4 for chance in unfinished_by_brute_force(rules, 800)]
    found = odds("fifty", rules, players=4)
    assert found["mean_rounds"] == approx(sum(unfinished), abs=1e-9)
    assert found["median_rounds"] == next(index for index, chance in enumerate(unfinished) if chance <= 0.5)


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("target", [300, 1500, 2500])
def test_far_targets_equal_the_solution_in_fractions(again, target):
    # Rounds to go from each score, as a + b * (rounds to go from 0), worked down from the target.
    to_go = defaultdict(lambda: (0, 0))
    for score in range(target - 5, -1, -5):
        (a5, b5), (a25, b25) = to_go[score + 5], to_go[score + 25]
        to_go[score] = (Fraction(4 * a5 + a25 + (31 if again else 36), 6), Fraction(4 * b5 + b25 + 1, 6))
    rounds = to_go[0][0] / (1 - to_go[0][1]) + again
    found = odds("fifty", f"target={target} again={'on' if again else 'off'}")
    assert found["mean_rounds"] == approx(rounds, rel=1e-9)


def test_whole_simulated_games_last_as_long_as_computed():
    rules, rng = "again=on three=gentle exact=on target=30", random.Random(7)
    start = fifty(rules=rules, players=("Ann", "Ben", "Cat"))
    rounds = [play_randomly(start, rng).round for _ in range(600)]
    assert mean(rounds) == approx(odds("fifty", rules, 3)["mean_rounds"], abs=3 * stdev(rounds) / 600**0.5)


@pytest.mark.parametrize("rules", ["target=100000", "target=999999999999", "target=20000 three=gentle"])
def test_odds_beyond_the_limits_are_refused_with_a_cure(rules):
    with pytest.raises(OddsOutOfReach, match="lower target"):
        odds("fifty", rules)


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("drop-dead", ""),
        ("drop-dead", "bust=lose"),
        ("drop-dead", "dead=none rolls=20"),
        ("drop-dead", "dead=1,2,3,4,5,6 rounds=1 bust=lose"),
        ("fifty", "target=1"),
        ("fifty", "target=5000"),
    ],
)
def test_a_chart_covers_every_result_once(game, rules):
    chart = odds(game, rules, players=32).chart
    assert 1 <= len(chart) <= 17
    assert sum(bar.chance for bar in chart) == approx(1, abs=1e-9)


@pytest.mark.parametrize(
    "game",
    [
        drop_dead("35421"),
        drop_dead("35421", "scoring=clean rolls=3"),
        drop_dead("35421", "bust=lose"),
        drop_dead("35421", "dead=none"),
        fifty("66 12 22 12", "exact=on"),
    ],
)
def test_luck_averages_nothing_over_all_rolls(game):
    luck = [
        (game.apply(Roll(values)).tallies[0].luck - game.tallies[0].luck, share)
        for values, share in every_roll(game.dice)
    ]
    assert sum(gained * share for gained, share in luck) == approx(0, abs=1e-9)
    assert max(luck)[0] > 1


def test_the_luck_of_a_whole_turn_is_its_score_less_the_mean():
    assert drop_dead("35421 346 214 53 2").tallies[0].luck == approx(29 - 35)
