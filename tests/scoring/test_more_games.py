"""Pig, Farkle, Yatzy and Free roll: their rules, odds and advice."""

import json
import random
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest

from pi.errors import RefusedError
from pi.loop import commands
from pi.terminal.typed import parse_line
from scoring import Act, IllegalMove, Keep, Roll, Stop, hand_over, mend, rules_for
from scoring.analysis import pig
from scoring.analysis.rolls import every_roll
from scoring.views import game_json
from tests.support.games import game_of

PERFECT = "11111;22222;33333;44444;55555;66666;66123;66551;66612;66661;12345;23456;66655;66666;11111"


def test_pig_has_the_published_odds():
    odds = rules_for("pig").odds(2)
    figures = [float(odds[key]) for key in ("mean_turn", "zero_turn", "first_wins")]
    assert figures == pytest.approx([8.141795, 0.624541, 0.530593], abs=5e-7)
    assert pig.first_player_wins(2) == pytest.approx(6 / 7)


@pytest.mark.parametrize(
    ("lines", "rules", "best"),
    [
        ("", "", None),
        ("6;6;6", "", "roll"),
        ("6;6;6;2", "", None),
        ("6;6;6;3", "", "stop"),
        ("6", "target=6", "stop"),
    ],
)
def test_pig_names_the_better_move(lines, rules, best):
    assert game_of("pig", lines, rules).advice().best == best


def test_farkle_has_the_exact_chances_to_bust():
    odds = rules_for("farkle").odds(2)
    chances = map(Fraction, ["2/3", "4/9", "5/18", "17/108", "25/324", "5/216"])
    assert [odds[f"farkle_{count}"] for count in range(1, 7)] == list(chances)


def test_following_farkles_advice_earns_the_mean_that_it_promises():
    rng, start, banked = random.Random(1), game_of("farkle"), []
    for _ in range(2000):
        game = start
        while game.player == "Ann":
            advice = game.advice()
            count = len(game.table.showing) - len(advice.keep) or 6
            game = game.apply(Stop() if advice.best == "stop" else Roll(rng.choices(range(1, 7), k=count)))
        banked.append(game.scores["Ann"])
    assert sum(banked) / 2000 == pytest.approx(
        start.rules.odds(2)["best_mean_turn"], abs=60
    )  # 3 standard errors


@pytest.mark.parametrize(
    ("lines", "rules", "best", "keep"),
    [
        ("152344", "", "roll", (1,)),
        ("666234", "", "stop", (6, 6, 6)),
        ("666234", "opening=1000", "roll", (6, 6, 6)),
        ("222234; stop; 666234", "target=1000", "roll", (6, 6, 6)),
        ("222234; stop; 123456", "target=1000", "stop", (1, 2, 3, 4, 5, 6)),
    ],
)
def test_farkle_names_the_better_move(lines, rules, best, keep):
    advice = game_of("farkle", lines, rules).advice()
    assert (advice.best, advice.keep) == (best, keep)


def test_in_farkle_the_count_says_what_was_kept():
    assert game_of("farkle", "222115").counts == (1, 2, 3, 4, 5, 6)
    assert game_of("farkle", "333246").counts == (3,)
    game = game_of("farkle", "152344; 22256; 15; 444423")
    assert (game.turn_total, game.dice) == (1450, 2)


def test_a_forgotten_stop_below_the_opening_banks_nothing():
    game = hand_over(game_of("farkle", "111555; 122346", "opening=5000")).game
    assert (game.player, game.scores["Ann"], game.turn_total) == ("Ben", 0, 100)


def test_a_perfect_sheet_scores_374_and_a_latecomer_plays_on_alone():
    keys = [box.key for box in game_of("yatzy").sheet(0) if box.key not in ("sum", "bonus")]
    turns = [f"{roll}; score {key}" for roll, key in zip(PERFECT.split(";"), keys, strict=True)]
    game = game_of("yatzy", ";".join(turns), players=["Ann"])
    assert (game.scores, game.over, game.rules.odds(1)["highest_score"]) == ({"Ann": 374}, True, 374)
    game = game_of("yatzy", ";".join([*turns[:-1], "join Ben", turns[-1], "11111; stop"]), players=["Ann"])
    assert (game.player, game.scores["Ben"]) == ("Ben", 50)


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        ("", Keep((1,))),
        ("22356", Keep((2, 2, 2))),
        ("22356", Keep((2, 2, 3, 5, 6))),
        ("22356", Keep(())),
        ("22356", Roll((1, 1))),
        ("22356; keep 2 2; 111", Roll((1, 1, 1))),
        ("22356; 22356; 22356", Keep((2,))),
        ("22356; 22356; 22356", Roll((1, 1, 1, 1, 1))),
        ("22356; score ones; skip; 22356", Act("score", "ones")),
        ("22356", Act("score", "bonus")),
    ],
)
def test_yatzy_refuses(lines, move):
    with pytest.raises(IllegalMove):
        game_of("yatzy", lines).apply(move)


def test_the_sheet_shows_what_each_open_box_would_score():
    shown = game_json(game_of("yatzy", "11111; score ones; skip; 33344"))
    sheet = {box["key"]: (box["points"], box["would"]) for box in shown["sheets"]["Ann"]}
    assert (sheet["ones"], sheet["full-house"], sheet["yatzy"]) == ((5, None), (None, 17), (None, 0))
    assert [offer["what"] for offer in shown["offers"][:3]] == ["full-house", "chance", "two-pairs"]


def test_yatzy_shows_the_best_dice_to_hold_for_a_box():
    game = game_of("yatzy", "23446")
    assert game.advice(Act("score", "large straight")).keep == (2, 3, 4, 6)
    assert game.advice(Act("score", "large straight")).roll_worth == pytest.approx(20 * 11 / 36)
    assert game.advice(Act("score", "chance")).keep == (6,)
    assert game.rules.odds(1)["mean_yatzy"] == pytest.approx(50 * 2783176 / 6**10)
    assert game_of("yatzy", "66666").advice().text.startswith("For Yatzy")


def test_a_misread_die_that_was_held_stays_held_when_it_is_mended():
    mended = mend(game_of("yatzy", "33416; keep 334; 55; score chance"), 1, (3, 3, 5, 1, 6))
    assert (mended.warnings(), mended.game.scores["Ann"]) == ([], 21)


@pytest.mark.parametrize(
    ("name", "lines"), [("pig", "6;5"), ("farkle", "111235"), ("yatzy", "33416; keep 334")]
)
def test_luck_averages_nothing(name, lines):
    game = game_of(name, lines)
    luck = sum(ways * game.rules.luck(game.state, roll) for roll, ways in every_roll(game.dice))
    assert luck == pytest.approx(0, abs=1e-6)


def test_free_roll_takes_any_dice_and_has_no_players():
    game = game_of("free", "346; 6; 1234561234")
    assert (game.players, game.scores, game.player, game.length) == ((), {}, None, 3)
    assert game.steps()[0].effect.words == "3, 4 and 6: 13."
    with pytest.raises(IllegalMove, match="no players"):
        game.apply(Stop())


@pytest.mark.parametrize("dice", [1, 4, 10])
def test_drop_dead_starts_with_any_number_of_dice(dice):
    game = game_of("drop-dead", f"{'6' * dice}; stop", f"dice={dice}")
    assert (game.scores["Ann"], game.dice) == (6 * dice, dice)
    outlook = game.rules.turn.outlook(dice)
    assert (outlook.mean, outlook.zero) == (7 * dice, Fraction(1, 3**dice))


def test_the_reference_games_come_out_right():
    path = Path(__file__).parents[3] / "shared" / "more-games.json"
    if not path.exists():
        pytest.skip("../shared is not here")
    for case in json.loads(path.read_text()):
        _, name, _, players, _, _, *rules = case["command"].split()
        game = game_of(name, rules=" ".join(rules[1::2]), players=players.split(","))
        for line in case["typed"]:
            with suppress(RefusedError, IllegalMove):
                game = typed(game, line)
        assert {key: game_json(game)[key] for key in case["expect"]} == case["expect"], case["name"]


def typed(game, line):
    match parse_line(line, game.rules.move_verbs):
        case commands.TypedRoll(values=values):
            return game.apply(Roll(values))
        case commands.Play(move=move):
            return game.apply(move)
        case commands.PressStop():
            return game.apply(Stop())
    return getattr(game, line)()
