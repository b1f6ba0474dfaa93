"""People come and go."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from scoring import HeadStart, IllegalMove, Join, Roll, Stop, hand_over, mend
from scoring.message import code_of
from scoring.moves import read_move
from scoring.views import page_scorecard, scorecard_json
from tests.support.games import any_move, game_of

THREE = ("Ann", "Ben", "Cy")


def test_a_guest_joins_at_the_end_and_the_turn_goes_on():
    game = game_of("drop-dead", "66666; join Cy")
    assert (game.players, game.player, game.turn_total) == (THREE, "Ann", 30)
    assert game.undo().scores == {"Ann": 0, "Ben": 0}
    game = game_of("drop-dead", "66666; join Cy; 11111; stop; skip")
    assert (game.player, game.scores["Ann"], game.tallies[0].best_turn) == ("Cy", 35, 35)
    assert game.tallies[1].turns == 0


def test_one_who_left_is_passed_over_and_comes_back_to_their_score():
    game = game_of("drop-dead", "66666; leave ANN; skip; skip", players=THREE)
    assert (game.player, game.scores["Ann"]) == ("Ben", 30)
    back = game.apply(Join("ann"))
    assert (back.players, back.present, back.scores["Ann"]) == (THREE, THREE, 30)
    assert game.rematch().players == ("Ben", "Cy")


@pytest.mark.parametrize(
    ("name", "lines", "rules", "winners"),
    [
        ("drop-dead", "66666; finish", "", ("Ann",)),
        ("drop-dead", "finish", "", ("Ann", "Ben")),
        ("drop-dead", "66666; leave Ann; finish", "", ("Ben",)),
        ("drop-dead", "66666; skip", "target=30", ("Ann",)),
        ("drop-dead", "66666; leave Ann", "target=30", ()),
        ("drop-dead", "11111; stop; 66666; leave Ben", "rounds=1", ("Ann",)),
        ("drop-dead", "11111; stop; join Cy; skip", "rounds=1", ()),
        ("drop-dead", "62222; 2; 66666; leave Ben", "reset=never", ("Ann",)),
        ("fifty", "skip; 66; finish", "", ("Ben",)),
        ("pig", "6; stop; 5; 5; finish", "", ("Ben",)),
        ("farkle", "111234; stop; skip", "target=300", ("Ann",)),
        ("farkle", "111234; stop; join Cy; skip; 222234; stop", "target=300", ("Cy",)),
        ("farkle", "111234; finish", "opening=500", ("Ann", "Ben")),
        ("yatzy", "11223; stop; 66666; finish", "", ("Ben",)),
    ],
)
def test_who_wins(name, lines, rules, winners):
    assert game_of(name, lines, rules).winners == winners


@pytest.mark.parametrize(
    ("lines", "move", "code"),
    [
        ("", "join ann", "already_playing"),
        ("", "join \x1b", "bad_name"),
        ("", "leave Cy", "no_such_player"),
        ("leave Ben", "leave Ben", "already_left"),
        ("leave Ben", "leave Ann", "last_player"),
        ("", "rename Ann\tben", "name_taken"),
        ("", "head-start Ann\t500", "bad_head_start"),
        ("", "head-start Ann\t0", "bad_head_start"),
        ("finish", "join Cy", "game_over"),
        (";".join(f"join P{n}" for n in range(30)), "join Cy", "bad_player_count"),
    ],
)
def test_a_refusal_has_its_code(lines, move, code):
    with pytest.raises(IllegalMove) as refusal:
        game_of("drop-dead", lines).apply(read_move(move))
    assert code_of(str(refusal.value)) == code


def test_a_head_start_is_no_turn_and_comes_again_in_a_rematch():
    game = game_of("drop-dead", "head-start Ann\t100; 66666; stop; rename Ann\tAnnie")
    assert (game.scores["Annie"], game.tallies[0].best_turn) == (130, 30)
    assert (game.rematch().scores, game.rematch().played) == ({"Annie": 100, "Ben": 0}, False)
    assert game_of("yatzy").apply(HeadStart("Ben", 20)).scores["Ben"] == 20


def test_people_come_and_go_during_the_roll_off():
    game = game_of("fifty", "3; join Di; leave Ben; skip", players=THREE, first="roll-off")
    assert (game.player, game.rolling_off) == ("Di", True)
    game = game.apply(read_move("6"))
    assert (game.player, game.dice, game.present) == ("Di", 2, ("Ann", "Cy", "Di"))
    assert game_of("fifty", "finish", first="roll-off").over


def test_a_mend_keeps_every_coming_and_going():
    game = game_of("drop-dead", "66666; join Cy; stop; skip; 11111; leave Cy; rename Ben\tBo; finish")
    mended = mend(game, 1, (2, 2, 2, 2, 2))
    assert [str(dropped.step.move) for dropped in mended.impossible] == ["stop"]
    assert (mended.game.scores, mended.game.winners) == ({"Ann": 0, "Bo": 0, "Cy": 5}, ("Ann", "Bo"))


def test_a_mend_that_ends_the_game_before_a_join_says_so_and_is_undone():
    game = game_of("fifty", "12; join Cy", "target=25")
    mended = mend(game, 1, (6, 6))
    assert "Cy's joining" in mended.warnings()[0]
    assert (mended.game.players, mended.game.undo().players) == (("Ann", "Ben"), THREE)


def test_a_hand_over_passes_over_one_who_left():
    game = game_of("drop-dead", "66666; leave Ben; 11111", players=THREE)
    assert hand_over(game).game.player == "Cy"


def test_the_scorecard_has_a_latecomer_in_every_round():
    card = scorecard_json(game_of("fifty", "11; 12; 12; join Cy; 12; 66"))
    assert card["score_by_round"] == {"Ann": [5, 5], "Ben": [0, 0], "Cy": [0, 25]}


def test_someone_who_comes_back_above_the_target_does_not_lose_to_a_lower_score():
    game = game_of("pig", "6; 6; leave Ann; 5; 5; join Ann", "target=10")
    assert (game.stop_wins, game.advice().best, game.apply(Stop()).winners) == (False, "roll", ("Ann",))
    assert game.apply(Roll((3,))).apply(Stop()).winners == ("Ben",)


@pytest.mark.parametrize("name", ["drop-dead", "fifty", "farkle", "yahtzee"])
def test_each_players_rows_on_the_scorecard_add_up_and_show_every_move(name):
    for seed in range(6):
        rng, game = (
            random.Random(seed),
            game_of(name, "head-start Ben\t7", first=["listed", "roll-off"][seed % 2]),
        )
        for _ in range(60):
            with suppress(IllegalMove):
                game = game.apply(any_move(game, rng))
        card, running = page_scorecard(game), Counter()
        for row in card["rows"]:
            running[row["player"]] += row["points"]
            assert row["score"] == running[row["player"]]
        assert {name: running[name] for name in game.players} == game.scores
        shown = card["roll_off"] + [move for row in card["rows"] for move in row["moves"]]
        assert sorted(move["number"] for move in shown) == list(range(1, game.length + 1))
