"""Farkle under any house rules: its points, its odds, its advice and its words."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest
from pytest import approx

from scoring import IllegalMove, Stop, hand_over, new_game, rules_for
from scoring.analysis import farkle
from scoring.analysis.farkle_sets import Points, best_sets
from scoring.analysis.rolls import every_roll
from scoring.message import code_of
from scoring.views import catalogue_json, game_json, house_rules
from tests.support.games import game_of

USUAL = Points(300, "fixed", 1500, 1500, 2500)
TABLES = [USUAL, Points(1000, "double", 1500, 1500, 0), Points(300, "add", 0, 0, 425)]
FARKLE = "223346"


@cache
def best_split(dice, table):
    """The rule as it is printed: take any combination out, and split the rest. None if that can't be done."""
    if not dice:
        return 0
    found = []
    for part in {part for size in range(1, len(dice) + 1) for part in combinations(dice, size)}:
        if points := combination(part, table):
            rest = best_split(tuple(sorted((Counter(dice) - Counter(part)).elements())), table)
            found += [] if rest is None else [points + rest]
    return max(found, default=None)


@cache
def combination(dice, table):
    three = table.ones if dice[0] == 1 else 100 * dice[0]
    more = {
        "fixed": (1000, 2000, 3000),
        "double": (2 * three, 4 * three, 8 * three),
        "add": (2 * three, 3 * three, 4 * three),
    }[table.alike]
    by_shape = {(3,): three, (4,): more[0], (5,): more[1], (6,): more[2], (1,) * 6: table.straight}
    by_shape |= {(2, 2, 2): table.pairs, (2, 4): table.pairs, (3, 3): table.triplets}
    return {(1,): 100, (5,): 50}.get(dice) or by_shape.get(tuple(sorted(Counter(dice).values())), 0)


@cache
def points_by_size(roll, table):
    sizes = range(1, len(roll) + 1)
    best = {
        size: max(best_split(part, table) or 0 for part in set(combinations(roll, size))) for size in sizes
    }
    return {size: points for size, points in best.items() if points}


@pytest.mark.parametrize("table", TABLES)
def test_every_roll_scores_as_the_table_says_and_the_odds_count_them_all(table):
    for count in range(1, 7):
        farkles = gain = 0
        for roll, ways in every_roll(count):
            right = points_by_size(roll, table)
            assert {len(kept.dice): kept.points for kept in best_sets(roll, table)} == right
            farkles, gain = farkles + ways * (not right), gain + ways * max(right.values(), default=0)
        odds = farkle.roll_odds(count, table)
        assert (odds.farkle, odds.mean_gain) == (Fraction(farkles, 6**count), approx(gain / 6**count))


def test_the_usual_odds_are_the_published_ones():
    odds = rules_for("farkle").odds(2)
    chances = map(Fraction, ["2/3", "4/9", "5/18", "17/108", "25/324", "5/216"])
    assert [odds[f"farkle_{count}"] for count in range(1, 7)] == list(chances)
    assert odds["best_mean_turn"] == approx(542.06, abs=0.005)


def test_the_odds_count_what_a_third_farkle_costs():
    odds = rules_for("farkle", {"farkles": 1000}).odds(2)
    # The first roll alone loses the 1000 in 5 of 216 turns, and stopping after it would risk no more.
    first_roll = farkle.roll_worth(6, 1000, USUAL)
    assert first_roll < odds["third_farkle_mean_turn"] < odds["best_mean_turn"] - 1000 * 5 / 216


@pytest.mark.parametrize(("table", "least", "penalty"), [(TABLES[1], 500, 0), (TABLES[2], 340, 1000)])
def test_the_mean_of_rolling_is_that_of_the_best_choice_after_every_possible_roll(table, least, penalty):
    rolling = cache(farkle.exact_plan(table, least, penalty).rolling)

    def after(roll, total):
        choices = [(len(roll) - size or 6, total + n) for size, n in points_by_size(roll, table).items()]
        means = [max(rolling(count, now), now if now >= least else -penalty) for count, now in choices]
        return max(means, default=-penalty)

    for total in (0, 300, 2950, 9000, 40_000):
        for count in range(1, 7):
            mean = sum(ways * after(roll, total) for roll, ways in every_roll(count)) / 6**count
            assert rolling(count, total) == approx(mean, rel=1e-9)


@pytest.mark.parametrize(
    ("table", "least", "penalty", "most_lost"),
    [(USUAL, 0, 0, 0), (TABLES[2], 340, 1000, 0), (TABLES[1], 5000, 0, 10)],
)
def test_the_quick_plan_of_advice_chooses_as_the_exact_one_does(table, least, penalty, most_lost):
    quick, exact = (
        cache(plan(table, least, penalty).rolling) for plan in (farkle.quick_plan, farkle.exact_plan)
    )

    def means(rolling, sets, total):
        stop = total + sets[0].points
        return [rolling(kept.to_roll, total + kept.points) for kept in sets] + [stop] * (stop >= least)

    for total in (0, 250, 1450, 2700, 4300):
        for sets in filter(None, (best_sets(roll, table) for n in (3, 6) for roll, _ in every_roll(n))):
            believed, true = means(quick, sets, total), means(exact, sets, total)
            assert true[believed.index(max(believed))] >= max(true) - most_lost


@pytest.mark.parametrize(
    ("lines", "rules", "score"),
    [
        ("222222; stop", "alike=add", 800),
        ("111111; stop", "alike=double ones=1000", 8000),
        ("222233; stop", "pairs=750", 1000),
        ("222233; 123446; stop", "pairs=750", 850),
        ("123456; stop", "straight=0", 150),
        ("111555; stop", "triplets=0", 800),
        (f"222234; stop; {FARKLE}; {FARKLE}; {FARKLE}", "farkles=300", 700),
        (f"222234; stop; {FARKLE}; {FARKLE}; {FARKLE}", "farkles=5000", 0),
        (f"222234; stop; {FARKLE}; {FARKLE}; 522346; stop; {FARKLE}", "farkles=300", 1050),
        (f"222234; stop; {FARKLE}; {FARKLE}; skip; {FARKLE}", "farkles=300", 700),
        (f"222234; stop; {FARKLE}; {FARKLE}; 522346; skip; {FARKLE}", "farkles=300 least=100", 700),
        (f"222234; stop; {FARKLE}; {FARKLE}; 522346; 22346", "farkles=300", 700),
        ("222234; stop" + f"; {FARKLE}" * 6, "farkles=300", 400),
    ],
)
def test_house_rules_score(lines, rules, score):
    assert game_of("farkle", lines, rules, ["Ann"]).scores == {"Ann": score}


def test_each_player_has_their_own_run_of_farkles():
    game = game_of("farkle", f"222234; stop; {FARKLE}; {FARKLE}; {FARKLE}; {FARKLE}", "farkles=300")
    assert (game.scores, game.player) == ({"Ann": 1000, "Ben": 0}, "Ben")


@pytest.mark.parametrize(
    ("lines", "rules", "code"),
    [
        ("333246", "least=350", "least"),
        ("444236", "least=350 opening=500", "opening"),
        ("222234; stop; 333246", "least=350 opening=500", "least"),
        (f"222234; stop; {FARKLE}; {FARKLE}; {FARKLE}; 444236", "farkles=1000 opening=500", "opening"),
    ],
)
def test_a_stop_that_would_bank_too_little_is_refused(lines, rules, code):
    with pytest.raises(IllegalMove) as refusal:
        game_of("farkle", lines, rules, ["Ann"]).apply(Stop())
    assert code_of(str(refusal.value)) == code


@pytest.mark.parametrize("name", ["10000", "10,000", "Zilch"])
def test_a_tables_name_starts_farkle_with_its_rules_and_any_others_on_top(name):
    game = new_game(name, ["Ann"], {"least": "1.000"})
    table = {"ones": "1000", "alike": "double", "triplets": "0", "opening": "500"}
    assert (game.rules.name, game.rules.chosen) == ("farkle", {**table, "least": "1.000"})
    assert (game_json(game)["table_name"], len(house_rules(game)), game.rules.least) == ("10,000", 1, 1000)
    assert game_json(new_game(name, ["Ann"], {"ones": 300}))["table_name"] == "The boxed game"


def test_new_game_can_show_the_points_of_each_table():
    farkle_entry = next(game for game in catalogue_json()["games"] if game["name"] == "farkle")
    points = [{line["label"]: line["points"] for line in table["points"]} for table in farkle_entry["tables"]]
    shown = [(table["Three 1s"], table.get("Two triplets")) for table in points]
    assert shown == [("300", "2500"), ("300", "2500"), ("1000", None)]


@pytest.mark.parametrize(
    ("lines", "rules", "best", "keep"),
    [
        ("152344", "", "roll", (1,)),
        ("666234", "", "stop", (6, 6, 6)),
        ("666234", "opening=1000", "roll", (6, 6, 6)),
        ("666234", "least=1000", "roll", (6, 6, 6)),
        ("333246", "", "roll", (3, 3, 3)),
        (f"222234; stop; skip; {FARKLE}; skip; {FARKLE}; skip; 333246", "farkles=1000", "stop", (3, 3, 3)),
        ("222234; stop; 666234", "target=1000", "roll", (6, 6, 6)),
        ("222234; stop; 123456", "target=1000", "stop", (1, 2, 3, 4, 5, 6)),
    ],
)
def test_advice_names_the_better_move(lines, rules, best, keep):
    advice = game_of("farkle", lines, rules).advice()
    assert (advice.best, advice.keep) == (best, keep)


def test_the_odds_are_for_the_dice_that_are_marked():
    game = game_of("farkle", "152344")
    advice = game.advice()
    assert (game.table.kept, advice.lose_chance) == ((1, 5), approx(17 / 108))
    assert advice.text.startswith("15.7% chance of a farkle with 4 dice.")
    assert advice.text.endswith("keep 1 and roll 5 dice, with a 7.7% chance of a farkle.")


def test_luck_averages_nothing_with_a_penalty_at_stake():
    game = game_of("farkle", f"222234; stop; {FARKLE}; {FARKLE}; 111234", "farkles=500 alike=add", ["Ann"])
    assert sum(ways * game.rules.luck(game.state, roll) for roll, ways in every_roll(3)) == approx(
        0, abs=1e-6
    )


def test_the_count_says_what_was_kept():
    assert game_of("farkle", "222115").counts == (1, 2, 3, 4, 5, 6)
    assert game_of("farkle", "333246").counts == (3,)
    assert game_json(game_of("farkle", "152344; 22256; 15"))["set_aside"] == ((1,), (2, 2, 2))
    game = game_of("farkle", "152344; 22256; 15; 444423")
    assert (game.turn_total, game.dice, game_json(game)["set_aside"]) == (1450, 2, ())


def test_a_forgotten_stop_below_the_opening_banks_nothing():
    game = hand_over(game_of("farkle", "111555; 122346", "opening=5000")).game
    assert (game.player, game.scores["Ann"], game.turn_total) == ("Ben", 0, 100)


def test_the_final_round_is_told_truly():
    game = game_of("farkle", "111234; stop; skip; 222234; stop", "target=1000")
    shown = game_json(game)
    assert game.last.effect.words.startswith("1000 banked!")
    assert (shown["to_beat"], shown["done"], shown["out"]) == (1300, ["Ann"], [])
    tied = game_of("farkle", "222234; stop; 333342", "target=1000")
    assert (tied.stop_wins, tied.stop_ties) == (False, True)
    assert tied.advice().text.endswith("Stop now to share the win.")
