"""The simulator's pictures agree with its ground truth."""

from functools import partial

import cv2
import numpy as np
import pytest

from lab.simulator import mishaps, more_habits
from vision.reading import Doubt
from vision.simulator import Rig, SimTable, habits, random_rig, still
from vision.simulator.lens import SimLens

QUIET = Rig(width=320, height=240, noise=0, fps=15)


def film(table):
    return list(table.frames())


def count_pips(image, die):
    """Dark spots within the top face of an ivory die, counted without the reader."""
    side = round(die.size * 1.5)
    patch = cv2.getRectSubPix(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (side, side), (die.x, die.y))
    _, _, stats, middles = cv2.connectedComponentsWithStats((patch < 110).astype(np.uint8))
    near = np.hypot(*(middles - side / 2).T) < 0.4 * die.size
    return int(np.sum(near & (stats[:, cv2.CC_STAT_AREA] < 0.05 * die.size**2)))


def test_each_die_shows_the_pips_that_the_truth_says():
    image, truth = still([1, 2, 3, 4, 5, 6], Rig(width=960, height=720, tilt_deg=15), seed=1)
    assert [die.value for die in truth] == [1, 2, 3, 4, 5, 6]
    assert [count_pips(image, die) for die in truth] == [1, 2, 3, 4, 5, 6]


def test_a_seed_gives_the_same_film_and_another_seed_another():
    def last_frame(seed):
        table = SimTable(random_rig(3, width=320, height=240, fps=10), seed=seed)
        habits.throw(table, 2)
        return film(table)[-1][0]

    assert np.array_equal(last_frame(1), last_frame(1))
    assert not np.array_equal(last_frame(1), last_frame(2))


@pytest.mark.parametrize(
    "throw", [habits.throw, more_habits.throw_unseen, partial(more_habits.throw_spinning, seconds=1.0)]
)
def test_the_picture_changes_until_the_rest_time_and_no_longer(throw):
    table = SimTable(QUIET)
    thrown = throw(table, [3, 4])
    table.wait(0.3)
    frames = film(table)
    for image, time_s in frames[6:]:
        assert np.array_equal(image, frames[-1][0]) == (time_s >= thrown.rest_s)
    assert [die.value for die in table.truth()] == list(thrown.values) == [3, 4]


@pytest.mark.parametrize("throw", [more_habits.throw_leaning, more_habits.throw_stacked])
def test_a_die_that_is_not_flat_on_the_floor_is_doubted(throw):
    table = SimTable(QUIET)
    throw(table, 3)
    assert [die.doubt for die in table.truth()] == [None, None, Doubt.LEANING]


def test_the_tray_looks_empty_again_after_every_habit():
    table = SimTable(QUIET)
    empty = table.picture()
    first, second = more_habits.cup(table, [2, 5]).dice
    more_habits.nudge(table, first)
    habits.slide(table, [second])
    more_habits.set_down(table, [6], outside=True)
    more_habits.pass_hand(table)
    more_habits.rest_hand(table, 0.3, over=first)
    more_habits.fidget_outside(table, 0.5)
    assert [die.value for die in table.truth()] == [2, 5, 6]
    more_habits.tip_over(table, first)
    table.wait(0.2)
    assert table.value(first) not in (2, 5)
    habits.pick_up(table)
    table.wait(1.5)
    assert np.array_equal(film(table)[-1][0], empty)
    assert table.stage.dice == []


@pytest.mark.parametrize("mishap", [mishaps.switch_lamp, mishaps.flicker, mishaps.refocus, mishaps.knock])
def test_a_mishap_changes_the_picture_but_not_the_dice(mishap):
    table = SimTable(QUIET)
    table.lay([4, 1])
    before = table.picture()
    mishap(table)
    table.wait(0.4)
    assert cv2.absdiff(table.picture(), before).max() > 10
    assert [die.value for die in table.truth()] == [4, 1]


def test_a_stalled_camera_gives_no_frames():
    table = SimTable(QUIET)
    table.wait(0.2)
    mishaps.stall(table, 0.6)
    table.wait(0.79)
    assert [round(time_s * 15) for _, time_s in film(table)] == [0, 1, 2, 12, 13, 14]


def test_a_wide_tilted_lens_maps_pixels_back_to_where_they_came_from():
    lens = SimLens(Rig(distance=12, barrel=0.2, tilt_deg=30, roll_deg=7))
    point = np.array([5.0, -3.0, 1.0])
    assert lens.unproject(lens.project(point), 1.0) == pytest.approx(point, abs=1e-3)
