"""Yahtzee: its boxes, jokers, odds and advice."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest
from pytest import approx

from scoring import Act, Roll, rules_for
from scoring.analysis.rolls import every_roll
from scoring.views import game_json
from tests.support.games import game_of

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]
LOWER = ["three-of-a-kind", "four-of-a-kind", "full-house", "small-straight", "large-straight", "chance"]


def solo(lines, rules=""):
    return game_of("yahtzee", lines, rules, ["Ann"])


def offered(game):
    return {offer.move.what: offer.points for offer in game.offers}


@cache
def as_printed(hand):
    shape, faces = sorted(Counter(hand).values()), "".join(map(str, sorted(set(hand))))
    return {
        **{box: face * hand.count(face) for face, box in enumerate(UPPER, 1)},
        "three-of-a-kind": sum(hand) * (shape[-1] >= 3),
        "four-of-a-kind": sum(hand) * (shape[-1] >= 4),
        "full-house": 25 * (shape == [2, 3]),
        "small-straight": 30 * any(run in faces for run in ("1234", "2345", "3456")),
        "large-straight": 40 * (faces in ("12345", "23456")),
        "yahtzee": 50 * (shape == [5]),
        "chance": sum(hand),
    }


def test_every_roll_scores_as_the_sheet_says_and_stop_takes_the_first_of_the_best():
    start = solo("")
    for hand, _ in every_roll(5):
        game, right = start.apply(Roll(hand[::-1])), as_printed(hand)
        assert offered(game) == right
        assert (game.offers[0].move.what, game.turn_total) == max(right.items(), key=lambda box: box[1])


def test_the_mean_of_each_box_is_that_of_trying_every_hold_after_every_roll():
    rolls = {n: Counter(tuple(sorted(roll)) for roll in product(range(1, 7), repeat=n)) for n in range(6)}
    holds = {hand: {held for n in range(6) for held in combinations(hand, n)} for hand in rolls[5]}
    leads_to = {
        held: [(tuple(sorted(held + roll)), ways / 6 ** (5 - n)) for roll, ways in rolls[5 - n].items()]
        for n in range(6)
        for held in rolls[n]
    }
    odds = rules_for("yahtzee").odds(1)
    for box in as_printed((1, 1, 1, 1, 1)):
        worth = {hand: as_printed(hand)[box] for hand in rolls[5]}
        for _ in range(3):
            means = {held: sum(worth[hand] * p for hand, p in ends) for held, ends in leads_to.items()}
            worth = {hand: max(means[held] for held in holds[hand]) for hand in rolls[5]}
        assert odds[f"mean_{box.replace('-', '_')}"] == approx(means[()], rel=1e-9)
    assert odds["mean_yahtzee"] == approx(50 * 2783176 / 6**10)
    assert (odds["highest_score"], rules_for("kniffel", {"jokers": "none"}).odds(1)["highest_score"]) == (
        1575,
        375,
    )


def test_a_joker_goes_in_its_own_box_then_a_lower_one_then_an_upper_one_for_nothing():
    lines = "44444; stop; 44444"
    assert offered(solo(lines)) == {"fours": 20}
    lines += "; stop; 44444"
    assert offered(solo(lines)) == dict(zip(LOWER, (20, 20, 25, 30, 40, 20), strict=True))
    game = solo(lines + "; stop; 44444" * len(LOWER))
    assert offered(game) == {box: 0 for box in UPPER if box != "fours"}
    filled = game.apply(Act("score", "sixes"))
    sheet = {box.key: box.points for box in filled.sheet(0)}
    assert (filled.last.banked, sheet["extra"], filled.scores["Ann"]) == (100, 800, 50 + 20 + 155 + 800)


@pytest.mark.parametrize(
    ("lines", "rules", "banked"),
    [
        ("44444; score fours; 44444; score large-straight", "", 0),
        ("12346; score yahtzee; 44444; stop", "", 20),
        ("44444; stop; 44412; keep 444; 44; skip", "", 120),
        ("44444; stop; 44444; score full-house", "jokers=none", 0),
        ("66666; stop; 55551; score fives; 44441; score fours; 66666; stop", "", 30 + 100 + 35),
    ],
)
def test_what_five_alike_earn(lines, rules, banked):
    assert solo(lines, rules).last.banked == banked


def test_advice_and_luck_count_the_joker_and_its_100():
    game = solo("44444; stop; 44123; score fours; 44442; keep 4444")
    advice = game.advice(Act("score", "large-straight"))
    assert (advice.keep, advice.roll_worth) == ((4, 4, 4, 4), approx(140 * 11 / 36))
    assert sum(game.rules.luck(game.state, (face,)) for face in range(1, 7)) == approx(0)
    assert solo("44444; stop; 33333").advice().text == "For Threes, no roll does better: it scores 115."


def test_a_sheet_adds_up_with_a_head_start_and_says_which_roll_it_is():
    shown = game_json(
        game_of("yahtzee", "head-start Ben\t20; 44444; stop; 12345; stop; 44444; stop; 11223; 11223")
    )
    for name, sheet in shown["sheets"].items():
        assert sum(box["points"] or 0 for box in sheet if box["key"] != "sum") == shown["scores"][name]
    assert (shown["rolls"], shown["most_rolls"]) == (2, 3)


def test_a_joker_is_called_with_its_roll_and_a_first_five_alike_is_not():
    assert "joker" not in game_of("yahtzee", "44444").last.effect.words
    game = game_of("yahtzee", "44444; stop; 44444", "", ["Ann"])
    assert (game.last.effect.words.endswith("A joker!"), game.prompt.startswith("A joker!")) == (True, True)
