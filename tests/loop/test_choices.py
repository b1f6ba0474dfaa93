"""Games with held dice at the tray: what it infers, what it asks, and the two buttons."""

import re

import pytest
from rich.console import Console

from hardware.panel import Panel
from pi.terminal.board import TerminalBoard
from tests.support.evening import Evening
from tests.support.stepped import SteppedTable
from vision.simulator import habits


@pytest.fixture
def sit(tmp_path):
    tables = []

    def sit(*arguments, **settings):
        tables.append(SteppedTable(tmp_path, *arguments, **settings))
        return tables[0]

    yield sit
    tables[0].switch_off()


@pytest.fixture
def yatzy(sit):
    table = sit("yatzy")
    table.throw("33416")
    return table


def showing(table):
    return "".join(map(str, table.game.table.showing))


@pytest.mark.parametrize(
    "seen",
    [
        {"stayed": "334"},
        {"stayed": "3345"},
        {"lifted": ["334", "16"]},
        {"lifted": ["3", "34"]},
        {"stayed": "4", "lifted": ["33", "16"]},
    ],
)
def test_the_tray_sees_what_is_held(yatzy, seen):
    yatzy.throw("55", **seen)
    assert (showing(yatzy), yatzy.snapshot.question) == ("33455", None)


def test_dice_lifted_out_stay_held_for_the_third_roll(yatzy):
    yatzy.throw("356", lifted=["33"])
    yatzy.throw("22", lifted=["3", "56"])
    assert showing(yatzy) == "22333"


@pytest.mark.parametrize(
    "seen", [{}, {"lifted": ["33416"]}, {"stayed": "335"}, {"stayed": "33", "lifted": ["416"]}]
)
def test_it_asks_when_it_cannot_tell_and_the_buttons_answer(yatzy, seen):
    yatzy.throw("55", **seen)
    assert (showing(yatzy), yatzy.snapshot.question.kind) == ("13346", "which_kept")
    for _ in range(7):
        if yatzy.snapshot.question.keeps[0] != (1, 3, 3):
            yatzy.press("stop", after_s=0.3)
    yatzy.press("continue")
    assert (showing(yatzy), yatzy.game.player) == ("13355", "Ann")


def test_it_asks_if_a_die_that_stayed_has_the_face_of_one_that_was_taken_out(yatzy):
    yatzy.throw("55", stayed="336", lifted=["16"])
    assert yatzy.snapshot.question.kind == "which_kept"


def test_it_asks_if_the_dice_outside_may_have_been_swapped(yatzy):
    yatzy.throw("661", lifted=["34"])
    yatzy.throw("222", lifted=["66", "1"])
    assert yatzy.snapshot.question.kind == "which_kept"


def test_it_asks_if_one_die_outside_may_have_made_way_for_another(yatzy):
    yatzy.throw("32", lifted=["334"])
    yatzy.throw("55", lifted=["3", "2"])
    assert yatzy.snapshot.question.kind == "which_kept"


def test_a_keep_answers_the_question_or_spares_it(yatzy):
    yatzy.throw("55")
    yatzy.enter("keep 3 3 6")
    assert showing(yatzy) == "33556"
    yatzy.enter("keep 5 5")
    yatzy.throw("111")
    assert showing(yatzy) == "11155"


def test_a_keep_and_a_roll_by_hand_replace_a_throw_in_question(yatzy):
    yatzy.throw("55")
    yatzy.enter("keep 3 3", "222")
    assert (showing(yatzy), yatzy.snapshot.question) == ("22233", None)


def test_the_tray_overrules_a_keep_that_was_not_followed(yatzy):
    yatzy.enter("keep 3 3")
    yatzy.throw("12345")
    yatzy.restart()
    assert showing(yatzy) == "12345"


def test_typed_values_for_a_leaning_die_go_on_to_ask_what_was_held(yatzy):
    yatzy.throw("55", leaning=True)
    assert yatzy.enter("56", "keep 334") is None
    assert showing(yatzy) == "33456"


def test_continue_steps_through_the_boxes_and_stop_fills_one(yatzy):
    for _ in range(3):
        yatzy.press("continue")
    assert [event.call for event in yatzy.log.of("offer")] == ["Chance, 17?", "Threes, 6?", "Sixes, 6?"]
    yatzy.press("stop")
    assert {box.key: box.points for box in yatzy.game.sheet(0)}["sixes"] == 6
    yatzy.throw("12345")
    yatzy.press("stop")
    assert yatzy.game.scores == {"Ann": 6, "Ben": 15}


def test_a_throw_before_the_box_is_filled_waits_for_the_next_player(yatzy):
    for values in ("33416", "33344", "66666"):
        yatzy.throw(values)
    assert "Ben's roll" in yatzy.snapshot.question.reason
    yatzy.press("continue")
    yatzy.press("stop")
    assert (yatzy.game.scores["Ann"], yatzy.game.player, showing(yatzy)) == (17, "Ben", "66666")


def test_confirm_mode_keeps_what_the_tray_saw(sit):
    table = sit("yatzy", confirm=True)
    table.throw("33416")
    table.throw("55", stayed="334")
    table.press("continue")
    assert showing(table) == "33455"


def test_farkle_needs_no_button_but_stop_and_a_forgotten_one_is_put_right(sit):
    table = sit("farkle")
    for values in ("152344", "22256", "666234"):
        table.throw(values)
    assert (table.game.turn_total, len(table.page["hand_overs"])) == (350, 1)
    table.press("stop")
    assert (table.game.scores["Ann"], table.game.turn_total) == (350, 600)


def test_free_roll_calls_any_throw_and_the_menu_remembers_who_played(sit):
    table = sit("yatzy")
    table.press("continue", hold_s=5.2)
    table.press("stop")
    table.press("continue")
    table.throw("346")
    assert table.log.of("roll")[0].call == "3, 4 and 6: 13."
    assert table.page["players"] == []
    table.press("continue", hold_s=5.2)
    for button in ("stop", "continue", "continue"):
        table.press(button)
    assert (table.game.rules.name, table.game.players) == ("drop-dead", ("Ann", "Ben"))


@pytest.mark.parametrize(
    ("name", "lines", "shown"),
    [
        ("yatzy", ("33344", "keep 4", "continue"), r"Full house +\(17\).*kept.*Full house for 17"),
        ("farkle", ("152344", "leave Ben"), r"Ben.*left.*best.*Roll 4 or 5 dice, or stop and bank 150"),
        ("free", ("346",), "Throw the dice"),
    ],
)
def test_the_terminal_shows_what_the_rulebook_describes(sit, name, lines, shown):
    table, console = sit(name), Console(width=80, height=30, record=True)
    table.enter(*lines)
    console.print(TerminalBoard(table.snapshot, Panel(), lambda: ""))
    assert re.search(shown, console.export_text(), re.DOTALL)


HOLDS = {"left lying": lambda table, dice: None, "pushed aside": habits.slide, "lifted out": habits.pick_up}


def hold_and_throw(evening, hold, keep, values):
    table = evening.table
    kept = [die for die in table.dice if table.pose(die).value in keep]
    others = [die for die in table.dice if die not in kept]
    HOLDS[hold](table, kept)
    evening.wait(0.8)
    habits.pick_up(table, others)
    evening.wait(0.3)
    habits.throw(table, values)
    evening.wait(1.2)


@pytest.mark.parametrize("hold", HOLDS)
def test_the_camera_follows_a_turn_of_yatzy(hold):
    evening = Evening("yatzy")
    evening.throw([3, 3, 4, 1, 6])
    hold_and_throw(evening, hold, {3}, [5, 2, 1])
    hold_and_throw(evening, hold, {3, 5}, [5, 3])
    evening.press("stop")
    assert evening.play().of("question") == []
    assert evening.game.steps()[-1].effect.words == "Full house: 19."


@pytest.mark.parametrize("hold", HOLDS)
def test_a_die_that_was_held_may_be_thrown_in_the_third_roll(hold):
    evening = Evening("yatzy")
    evening.throw([2, 3, 4, 5, 1])
    hold_and_throw(evening, "left lying", {2, 3, 4, 5}, [4])
    hold_and_throw(evening, hold, {4}, [6, 1, 6])
    assert evening.play().of("question") == []
    assert evening.game.table.showing == (1, 4, 4, 6, 6)


@pytest.mark.parametrize("hold", HOLDS)
def test_the_camera_follows_a_turn_of_farkle(hold):
    evening = Evening("farkle")
    evening.throw([1, 5, 2, 3, 4, 4])
    hold_and_throw(evening, hold, {1}, [2, 2, 2, 4, 6])
    hold_and_throw(evening, hold, {1, 2}, [5, 3])
    evening.press("stop")
    assert evening.play().of("question") == []
    assert evening.game.scores["Ann"] == 350
