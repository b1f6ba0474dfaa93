"""The rules of Fifty."""

from itertools import product

import pytest

from scoring import BadSetup, IllegalMove, rules_for
from tests.support.games import fifty


@pytest.mark.parametrize(
    ("rules", "typed", "scores", "player", "effect"),
    [
        ("", "11 66 25 44 55", (10, 30), "Ben", ""),
        ("", "66 22 33", (0, 5), "Ben", "crash"),
        ("", "66 12 22 12 66", (55, 0), None, ""),
        ("again=on", "22 66", (30, 0), "Ann", "again"),
        ("again=on", "22 33", (0, 0), "Ben", "crash"),
        ("again=on", "66 66", (50, 0), None, ""),
        ("three=gentle", "66 11 22 33 33", (5, 0), "Ben", "crash"),
        ("exact=on", "66 12 22 12 66", (30, 0), "Ben", "overshoot"),
        ("exact=on again=on", "66 22 66", (30, 0), "Ann", "overshoot"),
        ("exact=on", "66 12 66", (50, 0), None, ""),
        ("double=10 six=20", "66 11", (20, 10), "Ann", ""),
        ("double=0 again=on", "11", (0, 0), "Ann", "again"),
    ],
)
def test_house_rules_alone_and_together(rules, typed, scores, player, effect):
    game = fifty(typed, rules)
    assert (game.state.scores, game.player, game.last.effect.kind) == (scores, player, effect)
    assert game.turn_total == 0


def test_there_is_no_stop_even_between_two_rolls_of_a_turn():
    with pytest.raises(IllegalMove, match="no stop"):
        fifty("22 stop", "again=on")


def test_progress_follows_the_score_to_the_target():
    assert [fifty("66 12 22 11 66").progress(seat) for seat in (0, 1)] == [1.0, 0.1]


def can_reach(target, double, six, gentle):
    seen, waiting = {0}, [0]
    while waiting:
        score = waiting.pop()
        for after in (score + double, score + six, max(0, score - 25) if gentle else 0):
            if after <= target and after not in seen:
                seen.add(after)
                waiting.append(after)
    return target in seen


def test_an_exact_target_is_refused_just_when_no_rolls_reach_it():
    points = (0, 2, 5, 6, 10, 24, 25, 35, 61)
    for double, six, target, gentle in product(points, points, range(1, 150, 2), (False, True)):
        three = "gentle" if gentle else "reset"
        try:
            rules_for(
                "fifty", {"exact": "on", "double": double, "six": six, "target": target, "three": three}
            )
            accepted = True
        except BadSetup:
            accepted = False
        assert accepted == can_reach(target, double, six, gentle), (double, six, target, gentle)


@pytest.mark.parametrize("rules", ["double=0 six=0", "exact=on target=52", "exact=on target=999999999999"])
def test_unwinnable_rules_are_refused_with_the_reason(rules):
    with pytest.raises(BadSetup, match="No one could win"):
        fifty(rules=rules)
