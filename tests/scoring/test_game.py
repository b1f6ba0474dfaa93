"""What holds for every game: setting up, who starts, undo and redo."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import BadRoll, BadSetup, IllegalMove, Roll, Stop, games, new_game, parse_players, parse_roll
from scoring.views import catalogue_json, game_json, scorecard_json
from tests.support.games import WORKED_EXAMPLE, any_game, as_seen, drop_dead, fifty, play

any_move = st.just(Stop()) | st.lists(st.integers(1, 6), min_size=1, max_size=6).map(tuple).map(Roll)


@given(any_game(), st.lists(any_move, min_size=5, max_size=10))
def test_a_move_is_undone_exactly_and_a_refused_one_changes_nothing(game, moves):
    before = as_seen(game), game_json(game)
    for move in moves:
        try:
            after = game.apply(move)
        except IllegalMove:
            pass
        else:
            assert (after.undo().state, after.undo().tallies) == (game.state, game.tallies)
            assert as_seen(after.undo().redo()) == as_seen(after)
        assert (as_seen(game), game_json(game)) == before


@given(any_game())
def test_undo_reaches_the_start_and_redo_comes_all_the_way_back(game):
    back = game
    for _ in range(game.length):
        back = back.undo()
    assert not back.can_undo
    assert set(back.scores.values()) == {0}
    for _ in range(game.length):
        back = back.redo()
    assert not back.can_redo
    assert as_seen(back) == as_seen(game)


@given(any_game())
def test_the_scorecard_adds_up_to_the_scores(game):
    card = json.loads(json.dumps(scorecard_json(game)))
    for name, score in game.scores.items():
        turns = [turn for turn in card["turns"] if turn["player"] == name]
        ended = [turn["points"] for turn in turns if turn["ended"]]
        assert sum(move["points"] for turn in turns for move in turn["moves"]) >= score >= 0
        assert card["score_by_round"][name][-1:] == ([score] if card["turns"] else [])
        assert (card["tallies"][name]["turns"], card["tallies"][name]["best_turn"]) == (
            len(ended),
            max([0, *ended]),
        )
        if len(ended) == len(turns):
            assert sum(ended) == score
    assert all(game.scores[winner] == max(game.scores.values()) for winner in game.winners)


def test_score_by_round_lists_the_banked_scores_after_each():
    card = scorecard_json(drop_dead(f"{WORKED_EXAMPLE} 66666 stop 11111 stop 33333"))
    assert card["score_by_round"] == {"Ann": [29, 34], "Ben": [30, 30]}
    assert [turn["points"] for turn in card["turns"]] == [29, 30, 5, 15]


def test_a_new_move_ends_redo():
    with pytest.raises(IllegalMove, match="nothing to redo"):
        drop_dead("35421 undo 66666 redo")


def test_after_a_win_only_undo_is_allowed():
    won = drop_dead("66666 stop", "target=30")
    for move in (Stop(), Roll((1, 1, 1, 1, 1))):
        with pytest.raises(IllegalMove, match="Ann won"):
            won.apply(move)
    assert (won.undo().player, won.undo().turn_total) == ("Ann", 30)


def test_a_very_long_game_needs_no_deep_stack():
    game = fifty("12 " * 20_000)
    assert game == game.undo().redo()
    assert "number=20000" in repr(game)
    game = play(game, "undo " * 20_000)
    assert len({game, game.redo()}) == 2
    assert game.length == 0


def test_those_tied_in_a_roll_off_roll_again():
    game = drop_dead("6 3", players=("Ann", "Ben", "Cat"), first="roll-off")
    assert (game.player, game.dice, game.roll_off, game.dead_dice) == ("Cat", 1, {"Ann": 6, "Ben": 3}, 0)
    game = play(game, "6 2")
    assert (game.player, game.roll_off, game.can_stop) == ("Cat", {"Ann": 2}, False)
    game = play(game, "5")
    assert (game.player, game.dice, game.rolling_off, game.round) == ("Cat", 5, False, 1)
    assert play(game, "22255").player == "Ann"
    assert game.undo().rolling_off


def test_one_player_needs_no_roll_off():
    assert fifty(players=["Ann"], first="roll-off").dice == 2


def test_anyone_can_start_at_random_and_a_rematch_draws_again():
    game, rng = new_game("fifty", ["Ann", "Ben", "Cat"], {"target": 25}, "random"), random.Random(1)
    rematches = [game.rematch(rng) for _ in range(30)]
    assert {rematch.player for rematch in rematches} == {"Ann", "Ben", "Cat"}
    assert rematches[0].rules.target == 25


@pytest.mark.parametrize(
    "text", ["3 4 6", "3,4,6", "3-4-6", "346", " 3, 4,\t6\r\n", "\ufeff346", "\uff13\uff14\uff16"]
)
def test_a_roll_is_read_however_it_is_typed(text):
    assert parse_roll(text) == Roll((3, 4, 6))


@pytest.mark.parametrize(
    "text", ["", "3 4 7", "0", "3 12", "three", "-3", "3.5", "\u0667", "3\x00", "x" * 10**5]
)
def test_a_mistyped_roll_is_refused_in_one_short_line(text):
    with pytest.raises(BadRoll) as refusal:
        parse_roll(text)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 120


@pytest.mark.parametrize("values", [(), (True,), (3.0,), ("3",), (None,)])
def test_only_whole_faces_make_a_roll(values):
    with pytest.raises(BadRoll):
        Roll(values)


def test_names_are_tidied_and_any_script_is_welcome():
    family = "\U0001f468\u200d\U0001f467"
    assert parse_players(f" Zoe\u0308 ,Mary  Jo,李雷,{family},[b]") == (
        "Zoë",
        "Mary Jo",
        "李雷",
        family,
        "[b]",
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("Ann,,Ben", "empty"),
        ("Ann,\u200d", "empty"),
        ("Ann,ann", "Two players"),
        ("Zoë,Zoe\u0308", "Two players"),
        ("A" * 41, "too long"),
        ("An\nn", "control"),
        ("\x1b[2J", "control"),
        ("\u202eAnn", "control"),
        ("Ann\udcff", "control"),
        (",".join(map(str, range(33))), "1 to 32"),
    ],
)
def test_bad_names_are_refused(text, reason):
    with pytest.raises(BadSetup, match=reason) as refusal:
        parse_players(text)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    ("name", "rules", "first", "reason"),
    [
        ("dropdead", {}, "listed", "Did you mean drop-dead"),
        ("fifty", {"targt": "5"}, "listed", "Did you mean target"),
        ("fifty", {"target": "0"}, "listed", "whole number from 1"),
        ("fifty", {"target": "9" * 5000}, "listed", "whole number from 1"),
        ("fifty", {"double": "-5"}, "listed", "whole number from 0"),
        ("fifty", {"three": "soft"}, "listed", "reset or gentle"),
        ("drop-dead", {"dead": "7"}, "listed", "faces from 1 to 6"),
        ("drop-dead", {"rolls": "0"}, "listed", "or none"),
        ("fifty", {}, "oldest", "listed, random or roll-off"),
    ],
)
def test_a_bad_set_up_is_refused_with_what_would_do(name, rules, first, reason):
    with pytest.raises(BadSetup, match=reason):
        new_game(name, ["Ann"], rules, first)


def test_rules_are_read_in_any_case_and_described_in_plain_words():
    rules = new_game("Drop Dead", ["Ann"], {"DEAD": "6, 1", "bust": "LOSE", "target": 500}).rules
    assert rules.describe() == ["Dice die on: 1 and 6", "When the last die dies: lose the turn's points"]
    game = new_game("fifty", ["Ann"], {"again": True, "target": "1,000"}, "Random")
    assert (game.rules.again, game.rules.target, game.first) == (True, 1000, "random")


def test_every_choice_in_the_menu_starts_a_game():
    menu = catalogue_json()["games"]
    assert [game["name"] for game in menu[:2]] == ["drop-dead", "fifty"]
    assert sorted(game["name"] for game in menu) == list(games())
    for game in menu:
        for option in game["options"]:
            for choice in option["choices"]:
                started = new_game(game["name"], ["Ann"], {option["name"]: choice["value"]})
                assert started.player == ("Ann" if game["has_players"] else None)
        assert not new_game(game["name"], ["Ann"], game["short_game"]).over
