"""Pig and Yatzy: their rules, odds and advice. The typed reference games are played here too."""

import json
from contextlib import suppress
from fractions import Fraction

import pytest

from pi.errors import RefusedError
from pi.loop import commands
from pi.terminal.typed import parse_line
from scoring import Act, IllegalMove, Keep, Roll, Stop, mend, rules_for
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


@pytest.mark.parametrize("dice", [1, 4, 10])
def test_drop_dead_starts_with_any_number_of_dice(dice):
    game = game_of("drop-dead", f"{'6' * dice}; stop", f"dice={dice}")
    assert (game.scores["Ann"], game.dice) == (6 * dice, dice)
    outlook = game.rules.turn.outlook(dice)
    assert (outlook.mean, outlook.zero) == (7 * dice, Fraction(1, 3**dice))


@pytest.mark.parametrize("file", ["more-games.json", "family-games.json"])
def test_the_reference_games_come_out_right(shared, file):
    for case in json.loads((shared / file).read_text()):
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
