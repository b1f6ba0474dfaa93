"""Faults that are scripted by themselves, a short slice of the soak, and its marking."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.watching import Watched, reader
from vision.reading import Die, Reading
from vision.simulator import Pose, Rig, Tray, habits, mishaps
from vision.simulator.rig import SKINS
from vision.soak.play import Mark, marked, play, soak, summary
from vision.soak.script import Round, Want
from vision.tracking import Question, QuestionKind, Throw

WOOD = Rig(fps=10, tray=Tray(shape="bare", table=(60, 82, 124), felt=(60, 82, 124)), skin=SKINS[3])


def test_a_hand_the_colour_of_the_table_picks_up_and_is_no_knock():
    watched = Watched(3, rig=WOOD)
    dice = watched.roll([3, 4, 6])
    habits.pick_up(watched.table, dice[:1])
    watched.table.wait(0.2)
    habits.pick_up(watched.table)
    watched.roll([2, 3, 5])


def test_dice_under_a_hand_the_colour_of_the_table_are_not_thrown_when_it_leaves():
    watched = Watched(5, rig=WOOD)
    thrown = habits.throw(watched.table, [2, 3, 4, 5, 6], touching=True)
    assert watched.film() == [[2, 3, 4, 5, 6]]
    watched.tracker.expect(2)
    for die in thrown.dice[:3]:
        habits.pick_up(watched.table, [die])
    assert watched.film() == []


def test_a_throw_is_not_lost_to_old_dice_that_seemed_to_roll_away():
    # At 10 frames a second, a hand the colour of the table takes two dice unseen. No count is given.
    assert next(play(reader(), 10048)).mark in (Mark.RIGHT, Mark.ASKED)


def test_a_slow_hand_over_a_plain_tray_is_not_a_moving_camera():
    watched = Watched(2, fps=30, tray=Tray(shape="bare"))
    watched.roll([3, 4])
    habits.pass_hand(watched.table, seconds=3)
    assert watched.film() == []


def test_a_dead_die_is_still_known_when_the_dice_that_touched_it_have_gone():
    watched = Watched(3)
    row = habits.throw_to(watched.table, [Pose.lying(v, x, 0) for v, x in ((4, -1.01), (2, 0), (6, 1.01))])
    assert watched.film() == [[2, 4, 6]]
    watched.tracker.expect(2)
    habits.pick_up(watched.table, row.dice[::2])
    watched.table.wait(7)
    habits.throw_to(watched.table, [Pose.lying(3, 0.3, -1.3), Pose.lying(5, 3, 2)])
    assert watched.film() == [[3, 5]]


def test_a_knocked_trays_rim_is_not_a_hand_that_never_leaves():
    watched = Watched(2)
    watched.roll([3, 4])
    mishaps.knock(watched.table, 0.6)
    watched.table.wait(0.5)
    habits.pick_up(watched.table)
    thrown = habits.throw(watched.table, [5, 6])
    assert watched.film() == [[5, 6]]
    assert watched.events[0].time_s - thrown.rest_s < 0.3


@pytest.mark.parametrize("expect", [2, None])
def test_a_die_that_stops_against_a_printed_one_does_not_make_it_new(expect):
    watched = Watched(expect)
    watched.table.add(Pose.lying(1, 0, 0), 0)  # to the camera, a sticker is a die that never moves
    habits.throw_to(watched.table, [Pose.lying(4, 0.75, -0.75), Pose.lying(6, -3, 2)])
    assert watched.film() == [[4, 6]]


def test_a_hand_held_camera_over_a_bare_table():
    watched = Watched(2, rig=replace(WOOD, fps=15, skin=SKINS[0]))
    mishaps.hold_camera(watched.table, 0.3)
    dice = watched.roll([2, 4])
    habits.pick_up(watched.table, dice[1:])
    watched.roll([3, 6])


def test_a_slice_of_the_soak():
    results = list(soak(reader(), throws=30, seed=0))
    assert [str(result) for result in results if result.failed] == []
    assert summary(results)["right"] >= 22


def heard(values, time_s, kind=None):
    dice = tuple(Die(value, 0, 0, 40, 1) for value in values)
    image = np.zeros((1, 1, 3), np.uint8)
    if kind:
        return Question(kind, "", dice, image, Reading(), time_s, acceptable=True)
    return Throw(dice, image, Reading(), time_s)


@pytest.mark.parametrize(
    ("want", "events", "mark"),
    [
        (Want.ROLL, [heard([4, 3], 5.1)], Mark.RIGHT),
        (Want.ROLL, [], Mark.MISSED),
        (Want.ROLL, [heard([3, 4], 5.4, QuestionKind.UNCLEAR)], Mark.ASKED),
        (Want.ROLL, [heard([3, 5], 5.1)], Mark.WRONG),
        (Want.ROLL, [heard([3, 4], 4.0)], Mark.FALSE),
        (Want.ROLL, [heard([3, 4], 5.1), heard([3, 4], 7.0)], Mark.FALSE),
        (Want.QUESTION, [heard([3, 4], 5.1)], Mark.FALSE),
    ],
)
def test_the_soak_marks_each_outcome(want, events, mark):
    assert marked(0, 0, Round(2, 2, want, (3, 4), rest_s=5.0), events).mark is mark
