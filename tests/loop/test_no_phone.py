"""With only the two buttons: hearing the dice, and mending a roll by turning a die."""

from dataclasses import replace

from lab.simulator import more_habits
from pi.loop.commands import Undo
from pi.outputs.lights import lights_for
from tests.support.evening import Evening
from tests.support.stepped import card, in_question
from vision.simulator import habits

BOTH = "stop", "continue"


def turn(table, place, value):
    dice = list(table.tray.sight.reading.dice)
    dice[place] = replace(dice[place], value=value)
    table.tray.show(dice)


def mending(sit_down, *throws, **rules):
    table = sit_down(**rules)
    for throw in throws:
        table.throw(throw)
    table.press(*BOTH)
    table.press(*BOTH)
    assert lights_for(table.snapshot).status == "menu"
    return table


def test_a_tap_of_both_calls_the_dice_and_changes_nothing(sit_down):
    table = sit_down()
    table.throw("13466")
    table.press(*BOTH)
    (dice,) = table.log.of("dice")
    assert dice.details["values"] == [1, 3, 4, 6, 6]
    assert "1, 3, 4, 6 and 6" in dice.call
    table.press(*BOTH, after_s=20)
    assert (len(table.log.of("dice")), table.snapshot.mending, card(table)) == (2, False, ["Ann 13466"])


def test_the_turned_die_mends_the_roll_and_undo_takes_that_back(sit_down):
    table = mending(sit_down, "13466")
    table.press("continue")
    assert (table.log.of("refused")[-1].details["code"], table.snapshot.mending) == ("not_turned", True)
    turn(table, 3, 5)
    table.press("continue")
    assert (card(table), table.game.dice, table.snapshot.mending) == (["Ann 13456"], 4, False)
    assert "from 20 to 14" in table.log.of("mend")[-1].call
    table.send(Undo())
    assert card(table) == ["Ann 13466"]


def test_a_die_may_be_turned_before_the_buttons_are_tapped(sit_down):
    table = sit_down()
    table.throw("13466")
    turn(table, 0, 4)
    for buttons in BOTH, BOTH, ("continue",):
        table.press(*buttons)
    assert card(table) == ["Ann 43466"]


def test_a_mend_that_takes_a_win_away_needs_a_second_press(sit_down):
    table = mending(sit_down, "66", "12", "66", game="fifty")
    turn(table, 0, 4)
    table.press("continue")
    assert table.game.over
    assert "no longer have won" in table.log.of("notice")[-1].call
    table.press("continue")
    assert (table.game.over, card(table)[-1]) == (False, "Ann 46")


def test_stop_leaves_the_roll_and_banks_nothing(sit_down):
    table = mending(sit_down, "13466")
    turn(table, 3, 5)
    table.press("stop")
    assert (card(table), table.snapshot.mending) == (["Ann 13466"], False)


def test_no_throw_is_lost_if_the_mending_was_begun_by_mistake(sit_down):
    table = mending(sit_down, "13466")
    table.throw("12255")
    assert (card(table), table.snapshot.mending) == (["Ann 13466", "Ann 12255"], False)
    table.press(*BOTH)
    table.press(*BOTH)
    table.throw("4")  # her last die, which might as well be a turned one
    table.wait(61)
    assert (len(card(table)), in_question(table), table.snapshot.mending) == (2, "4", False)


def test_a_die_that_is_turned_under_the_camera_mends_the_roll():
    evening = Evening()
    thrown = evening.throw([1, 3, 4, 6, 6])
    evening.press(*BOTH)
    evening.press(*BOTH)
    habits.pick_up(evening.table, thrown.dice[:1])
    more_habits.set_down(evening.table, [5])
    evening.wait(1.0)
    evening.press("continue")
    evening.throw([1, 1, 3, 3])
    evening.play()
    assert [sorted(step.move.values) for step in evening.game.steps()] == [[3, 4, 5, 6, 6], [1, 1, 3, 3]]
