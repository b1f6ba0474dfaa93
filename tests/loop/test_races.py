"""Buttons and phones against real throws: the simulator, the real reader and the real tracker."""

from dataclasses import replace

import pytest

from lab.simulator import more_habits
from pi.loop.commands import MendRoll, NextPlayersRoll, PressContinue, TypedRoll, Undo
from pi.storage import Store
from tests.support.evening import Evening, shared_reader
from vision.reading import Doubt
from vision.simulator import habits

OPENING = [3, 5, 4, 2, 1]


def opened(**options):
    evening = Evening(**options)
    evening.throw(OPENING)
    return evening


def stop_while_tumbling(evening, values, **how):
    thrown = evening.throw(values, **how)
    evening.press("stop", hold_s=0.05, at_s=thrown.rest_s - 0.25)


def test_stop_while_dice_tumble_follows_that_roll():
    evening = opened()
    stop_while_tumbling(evening, [3, 4, 6])
    log = evening.play()
    assert log.moves == ["Ann 12345", "Ann 346", "Ann stop"]
    assert any(snapshot.stop_waiting for snapshot in log.snapshots)
    assert evening.game.scores == {"Ann": 21, "Ben": 0}


def test_a_waiting_stop_does_not_land_on_the_next_player():
    evening = opened()
    stop_while_tumbling(evening, [2, 5, 5])
    evening.throw([1, 1, 3, 4, 6])
    assert evening.play().moves == ["Ann 12345", "Ann 255", "Ben 11346"]


@pytest.mark.parametrize("presses", [1, 2])
def test_after_a_forgotten_stop_the_five_dice_go_to_the_next_player(presses):
    evening = opened()
    evening.throw([1, 1, 3, 4, 6])
    for _ in range(presses):
        evening.press("stop", then_s=0.3)
    log = evening.play()
    assert log.moves == ["Ann 12345", "Ann stop", "Ben 11346"]
    assert "Ben's roll, press Stop" in log.of("question")[0].details["reason"]
    assert evening.loop.snapshot.question is None


def test_a_late_stop_while_the_next_players_dice_tumble_gives_them_the_throw():
    evening = opened()
    stop_while_tumbling(evening, [1, 1, 3, 4, 6])
    assert evening.play().moves == ["Ann 12345", "Ann stop", "Ben 11346"]


def test_a_phone_gives_a_scored_roll_to_the_next_player():
    evening = Evening(camera=False)
    evening.submit(TypedRoll((6, 6, 6, 6, 6)))
    evening.submit(TypedRoll((1, 1, 1, 1, 1)))
    evening.submit(NextPlayersRoll())
    evening.play()
    assert (evening.game.scores["Ann"], evening.game.player, evening.game.turn_total) == (30, "Ben", 5)


def test_continue_clears_a_wrong_count_without_scoring_it():
    evening = opened()
    evening.throw([1, 1, 3, 4, 6])
    evening.press("continue", then_s=1)
    evening.press("continue")
    evening.throw([3, 4, 6])
    log = evening.play()
    assert log.moves == ["Ann 12345", "Ann 346"]
    assert [event.kind for event in log.of("question", "cleared")] == ["question", "cleared"]


def test_undone_dice_that_still_lie_there_are_never_scored_again():
    evening = opened()
    evening.press("stop", "continue", hold_s=2.2)
    more_habits.pass_hand(evening.table)
    evening.wait(1)
    evening.press("continue")
    evening.throw([1, 1, 3, 4, 6])
    assert evening.play().moves == ["Ann 12345", "undo", "Ann 11346"]


def test_undo_calls_off_a_waiting_stop_and_nothing_else():
    evening = opened()
    habits.pick_up(evening.table)
    thrown = more_habits.throw_spinning(evening.table, [3, 4, 6], 1.5)
    evening.press("stop", at_s=thrown.rest_s - 1.2)
    with evening.table.meanwhile(-0.6):
        evening.submit(Undo())
    evening.wait(1)
    evening.play()
    assert (evening.game.player, evening.game.turn_total) == ("Ann", 21)


def test_continue_accepts_dice_that_were_set_down():
    evening = Evening("fifty", accept_placed=False)
    more_habits.set_down(evening.table, [6, 6])
    evening.wait(2.5)
    evening.press("continue")
    evening.press("continue", then_s=1)
    log = evening.play()
    assert [event.kind for event in log.of("question", "roll")] == ["question", "roll"]
    assert log.moves == ["Ann 66"]


def test_typed_values_answer_a_question_and_keep_its_picture():
    evening = Evening("fifty", accept_placed=False)
    more_habits.set_down(evening.table, [6, 3])
    evening.wait(2.5)
    evening.submit(TypedRoll((6, 6)))
    evening.wait(1)
    evening.submit(PressContinue())
    assert evening.play().moves == ["Ann 66"]
    assert evening.loop.snapshot.question is None
    assert evening.store.pictures.load(evening.game.last.move.picture)


def test_confirm_mode_wants_continue_before_each_further_roll():
    evening = opened(confirm=True)
    evening.press("continue")
    evening.throw([3, 4, 6])
    evening.throw([1, 1, 6])
    unconfirmed = []
    evening.do(lambda: unconfirmed.extend(evening.log.moves))
    evening.press("continue")
    log = evening.play()
    assert unconfirmed == ["Ann 12345", "Ann 346"]
    assert log.moves == [*unconfirmed, "Ann 116"]
    assert len(log.of("question")) == 1


def test_in_confirm_mode_stop_gives_an_unconfirmed_throw_to_the_next_player():
    evening = Evening(confirm=True)
    evening.throw([1, 3, 4, 6, 6])
    evening.throw([1, 1, 3, 4, 6])
    evening.press("stop")
    assert evening.play().moves == ["Ann 13466", "Ann stop", "Ben 11346"]


def test_the_roll_off_is_thrown_in_the_tray():
    evening = Evening("fifty", first="roll-off")
    for values in ([4], [4], [2], [6], [1, 1]):
        evening.throw(values)
    assert evening.play().moves == ["Ann 4", "Ben 4", "Ann 2", "Ben 6", "Ben 11"]


def test_a_throw_after_the_win_is_refused():
    evening = Evening("fifty", rules={"target": "5"})
    evening.throw([1, 1])
    evening.throw([3, 3])
    log = evening.play()
    assert log.moves == ["Ann 11"]
    assert "rematch" in log.of("refused")[0].details["reason"]


def test_mending_a_die_back_to_life_answers_the_question_of_one_too_many():
    evening = opened()
    evening.throw([1, 3, 4, 6])

    def mend():
        values = tuple(6 if value == 5 else value for value in evening.game.last.move.values)
        evening.loop.submit(MendRoll(1, values))

    evening.do(mend)
    assert evening.play().moves == ["Ann 12345", "Ann 1346"]
    assert evening.game.turn_total == 28


def test_each_roll_keeps_a_picture_with_its_dice_in_the_order_of_its_values(tmp_path):
    with Store.open(tmp_path) as store:
        evening = Evening(store=store)
        thrown = evening.throw(OPENING)
        truth = {die.value: die for die in evening.table.truth(thrown.dice)}
        evening.play()
        roll = evening.game.last.move
        assert store.pictures.load(roll.picture).startswith(b"\xff\xd8")
        for value, place in zip(roll.values, store.pictures.notes(roll.picture)["dice"], strict=True):
            assert (place["x"], place["y"]) == pytest.approx((truth[value].x, truth[value].y), abs=10)


class DoubtsSixes:
    def read(self, image, size=None, boxes=None):
        reading = shared_reader().read(image, size, boxes)
        dice = (replace(die, doubt=Doubt.UNCLEAR) if die.value == 6 else die for die in reading.dice)
        return replace(reading, dice=tuple(dice))


def unclear_roll_then_stop(presses):
    evening = opened(reader=DoubtsSixes())
    evening.throw([3, 4, 6])
    evening.wait(1)
    for _ in range(presses):
        evening.press("stop", hold_s=0.05, then_s=0.1)
        evening.press("stop", then_s=1.6)
    return evening


def test_stop_waits_for_a_roll_that_is_in_question():
    evening = unclear_roll_then_stop(presses=1)
    evening.submit(TypedRoll((3, 4, 6)))
    assert evening.play().moves == ["Ann 12345", "Ann 346", "Ann stop"]


def test_a_second_stop_banks_without_the_roll_in_question():
    evening = unclear_roll_then_stop(presses=2)
    assert evening.play().moves == ["Ann 12345", "Ann stop"]
    assert evening.loop.snapshot.question is None


def test_undo_brings_back_a_dropped_roll_with_its_picture():
    evening = unclear_roll_then_stop(presses=2)
    evening.submit(Undo())
    evening.wait(1)
    evening.press("continue")
    assert evening.play().moves == ["Ann 12345", "Ann stop", "undo", "Ann 346"]
    assert evening.futures[0].result().question.image is not None
    assert evening.store.pictures.load(evening.game.last.move.picture)


def test_the_next_players_unclear_throw_is_theirs_and_still_asked_about():
    evening = opened(reader=DoubtsSixes())
    evening.throw([1, 1, 3, 4, 6])
    evening.wait(1)
    evening.submit(NextPlayersRoll())
    evening.wait(1)
    evening.press("continue")
    assert evening.play().moves == ["Ann 12345", "Ann stop", "Ben 11346"]
    assert evening.futures[0].result().game.length == 2


def test_stop_follows_the_throw_that_puts_a_wrong_count_right():
    evening = opened()
    evening.throw([1, 1, 3, 4, 6])
    stop_while_tumbling(evening, [3, 4, 6])
    assert evening.play().moves == ["Ann 12345", "Ann 346", "Ann stop"]


def test_the_next_player_may_lift_out_dead_dice_before_the_forgotten_stop_is_pressed():
    evening = opened()
    thrown = evening.throw([2, 5, 3, 4, 6])
    habits.pick_up(evening.table, thrown.dice[:2])
    evening.wait(1.5)
    evening.press("stop")
    assert evening.play().moves == ["Ann 12345", "Ann stop", "Ben 23456"]
