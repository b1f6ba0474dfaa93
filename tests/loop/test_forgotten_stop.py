"""Ann forgets Stop and Ben throws on: every throw is kept until someone answers, also over a restart."""

import pytest

from pi.loop.commands import NewGame, NextPlayersRoll, PressContinue, PressStop, TypedRoll, Undo
from tests.support.evening import Evening
from tests.support.stepped import card, in_question
from vision.simulator import habits

ANN = "Ann 13425"  # she has three dice left


@pytest.mark.parametrize("lifted_between", [False, True])
@pytest.mark.parametrize("answer", [PressStop(), NextPlayersRoll()])
@pytest.mark.parametrize(
    "throws",
    [("66625", "134"), ("66625", "135", "46"), ("66662", "1134"), ("66666", "11111"), ("62225", "4")],
)
def test_all_of_the_next_players_throws_are_offered_to_them(sit_down, throws, answer, lifted_between):
    table = sit_down("13425")
    for throw in throws:
        table.throw(throw)
        if lifted_between:
            table.throw("")
    assert card(table) == [ANN]
    assert ["".join(map(str, each)) for each in table.snapshot.question.waiting] == list(throws)
    assert "Ben's, press Stop" in table.log.of("question")[-1].call
    table.send(answer)
    assert card(table) == [ANN, "Ann stop", *(f"Ben {throw}" for throw in throws)]
    assert table.snapshot.question is None


def test_continue_scores_only_the_last_throw_to_ann_and_undo_brings_both_back(sit_down):
    table = sit_down("13425")
    table.throw("66625")
    table.throw("134")
    table.send(PressContinue())
    assert (card(table), in_question(table)) == ([ANN, "Ann 134"], None)
    table.restart()
    table.send(Undo())
    table.send(PressStop())
    assert card(table) == [ANN, "Ann stop", "Ben 66625", "Ben 134"]
    table.send(Undo())
    assert (card(table), len(table.snapshot.question.waiting)) == ([ANN], 2)


def test_a_throw_that_only_ann_could_make_is_scored_with_no_question(sit_down):
    table = sit_down("13425")
    table.throw("66662")  # Ben would go on with four
    table.throw("134")
    assert (card(table), in_question(table)) == ([ANN, "Ann 134"], None)


def test_a_die_in_doubt_is_asked_about_and_the_next_throw_waits_behind_it(sit_down):
    table = sit_down("13425")
    table.throw("66625", leaning=True)
    table.throw("134")
    table.send(PressStop())
    assert (card(table), in_question(table)) == ([ANN, "Ann stop"], "66625")
    table.restart()
    table.send(TypedRoll((4, 6, 6, 2, 5)))
    assert card(table) == [ANN, "Ann stop", "Ben 46625", "Ben 134"]


def test_a_throw_with_a_die_missing_costs_no_earlier_one(sit_down):
    table = sit_down("13425")
    for throw in "66625", "13", "134":
        table.throw(throw)
    table.send(PressStop())
    assert card(table) == [ANN, "Ann stop", "Ben 66625", "Ben 134"]


def test_in_farkle_the_number_thrown_still_says_what_was_set_aside(sit_down):
    table = sit_down("111234", game="farkle")
    table.throw("555234")
    table.throw("126")
    table.send(PressStop())
    assert card(table) == ["Ann 111234", "Ann stop", "Ben 555234", "Ben 126"]


def test_in_yatzy_the_dice_held_for_the_second_throw_are_asked_about(sit_down):
    table = sit_down("12345 12346 66661", game="yatzy")
    table.throw("33312")
    table.throw("34")
    table.send(PressStop())
    assert (card(table)[-1], table.snapshot.question.keeps[0]) == ("Ben 33312", (3, 3, 3))
    table.send(PressContinue())
    assert sorted(table.game.table.showing) == [3, 3, 3, 3, 4]


def test_an_open_question_outlasts_a_restart_and_is_scored_once(sit_down):
    table = sit_down("13425")
    table.throw("664", leaning=True)
    for _ in range(2):
        table.restart()
        assert (card(table), in_question(table)) == ([ANN], "664")
    table.send(PressContinue())
    table.restart()
    assert (card(table), in_question(table)) == ([ANN, "Ann 664"], None)


def test_a_question_that_went_away_is_not_asked_after_a_restart(sit_down):
    table = sit_down("13425")
    table.throw("664", leaning=True)
    table.throw("")
    table.restart()
    assert (in_question(table), table.game.can_redo) == (None, False)


def test_waiting_throws_stay_with_a_game_that_is_left(sit_down):
    table = sit_down("13425")
    table.throw("66625")
    table.throw("134")
    table.send(NewGame("fifty", ("Cleo",)))
    table.restart()
    table.send(Undo())
    assert len(table.snapshot.question.waiting) == 2


@pytest.mark.parametrize("dead_stay", [False, True])
def test_both_throws_are_kept_under_the_camera(dead_stay):
    evening = Evening()
    evening.throw([1, 3, 4, 2, 5])
    thrown = evening.throw([6, 6, 6, 2, 5])
    evening.wait(0.5)
    habits.pick_up(evening.table, thrown.dice[:3] if dead_stay else None)
    evening.wait(0.3)
    habits.throw(evening.table, [1, 3, 4])
    evening.wait(1.5)
    evening.press("stop")
    assert evening.play().moves == ["Ann 12345", "Ann stop", "Ben 25666", "Ben 134"]
