"""Every real throw is scored once, soon, and with few reads."""

import cv2
import pytest

from lab.simulator import mishaps, more_habits
from tests.support.watching import Altered, Watched, reader, said
from vision.simulator import Rig, SimTray, habits
from vision.tracking import detection
from vision.tracking.tracker import Tracker


@pytest.mark.parametrize(
    ("fps", "dropped", "width", "height"),
    [(10, 0.15, 640, 480), (30, 0.3, 400, 300), (60, 0, 480, 854), (24, 0, 1920, 1080)],
)
def test_at_any_frame_rate_and_size(fps, dropped, width, height):
    watched = Watched(3, fps=fps, dropped=dropped, width=width, height=height)
    thrown = habits.throw(watched.table, [3, 4, 6])
    assert watched.film() == [[3, 4, 6]]
    assert -0.1 < watched.events[0].time_s - thrown.rest_s < 0.1 + 3 / min(fps, 15)


@pytest.mark.parametrize("values", [[3], [4, 4]])
def test_the_same_values_again(values):
    watched = Watched(len(values))
    for _ in range(3):
        watched.roll(values)
        habits.pick_up(watched.table)


@pytest.mark.parametrize("cut", [False, True])
def test_the_very_same_throw_again_as_in_a_film_that_loops(cut):
    watched = Watched(2)
    poses = watched.table.resting_poses([3, 4])
    for _ in range(2):
        habits.throw_to(watched.table, poses)
        assert watched.film() == [[3, 4]]
        watched.table.vanish() if cut else habits.pick_up(watched.table)
        watched.table.wait(0 if cut else 1.0)


@pytest.mark.parametrize("values", [[4], [2, 3, 4, 5, 6]])
def test_dice_that_are_only_let_fall(values):
    watched = Watched(len(values), fps=30)
    more_habits.drop(watched.table, values)
    assert watched.film() == [values]


def test_one_die_is_thrown_late():
    watched = Watched(3)
    habits.throw(watched.table, [3, 4])
    assert watched.film(2.0) == [] and watched.tracker.settling
    habits.throw(watched.table, [6])
    assert watched.film() == [[3, 4, 6]]


def test_a_die_that_left_the_tray_is_thrown_again():
    watched = Watched(3)
    more_habits.throw_one_out(watched.table, [3, 4])
    watched.table.wait(1.5)
    habits.throw(watched.table, [6])
    assert watched.film() == [[3, 4, 6]]


@pytest.mark.parametrize("expect", [3, None])
def test_a_die_spins_on_for_seconds(expect):
    watched = Watched(expect)
    thrown = more_habits.throw_spinning(watched.table, [3, 4, 6], 3.0)
    assert watched.film() == [[3, 4, 6]]
    assert watched.events[0].time_s > thrown.rest_s - 0.1


@pytest.mark.parametrize("fps", [10, 30])
def test_dice_are_snatched_up(fps):
    watched = Watched(2, fps=fps)
    for values in ([6, 6], [3, 4]):
        habits.throw(watched.table, values)
        watched.table.wait(0.1)
        habits.pick_up(watched.table, reach_s=0.35)
    assert watched.film() == [[6, 6], [3, 4]]


def test_a_throw_among_dead_dice():
    watched = Watched(5)
    dice = watched.roll([2, 5, 3, 4, 6], then_expect=3)
    habits.pick_up(watched.table, dice[2:])
    watched.roll([2, 5, 6])
    assert len(watched.events[0].reading.dice) == 5


@pytest.mark.parametrize("stall_s", [0, 2.0])
def test_after_a_cut_or_a_stall_the_old_dice_have_simply_gone(stall_s):
    watched = Watched(2)
    watched.roll([3, 4])
    mishaps.stall(watched.table, stall_s)
    watched.table.wait(stall_s)
    watched.table.vanish()
    watched.roll([3, 4])


def test_with_no_count_it_follows_any_number_of_dice():
    watched = Watched(None)
    for values in ([2, 3, 4, 5, 6], [3], [4, 6, 6]):
        habits.throw(watched.table, values)
        assert watched.film() == [values]
        habits.pick_up(watched.table, watched.table.dice[1:])


@pytest.mark.parametrize("expect", [5, None])
def test_a_film_that_starts_with_some_dice_still_tumbling(expect):
    watched = Watched(expect, fps=30)
    thrown = habits.throw(watched.table, [2, 3, 4, 5, 6])
    watched.table.stalls.append((0, sorted(die.track.end_s for die in thrown.dice)[0] + 0.02))
    assert watched.film() == [[2, 3, 4, 5, 6]]


def test_a_film_that_ends_just_after_the_rest():
    watched = Watched(2, fps=30)
    habits.throw(watched.table, [3, 4])
    assert watched.film(0.09) + [said(event) for event in [watched.tracker.finish()] if event] == [[3, 4]]


def test_a_film_that_ends_in_mid_throw_scores_nothing():
    watched = Watched(None)
    more_habits.throw_spinning(watched.table, [3, 4], 2)
    assert watched.film(-1.0) == [] and watched.tracker.settling
    assert watched.tracker.finish() is None and not watched.tracker.settling


def test_the_throwing_hand_stays_in_view():
    watched = Watched(3)
    more_habits.throw_and_linger(watched.table, [3, 4, 6], 2.0)
    assert watched.film(-0.5) == [[3, 4, 6]]


def test_a_throw_that_tumbles_while_the_tray_is_dismissed_still_counts():
    watched = Watched(3)
    habits.throw(watched.table, [3, 4, 6])
    assert watched.film(-0.15) == []
    watched.tracker.dismiss()
    assert watched.film() == [[3, 4, 6]]


@pytest.mark.parametrize("factor", [0.4, 2.5])
def test_dice_of_another_size_than_those_before(factor):
    watched = Watched(2, tracker=Tracker(reader(), die_size=39 * factor))
    watched.roll([3, 6])
    assert watched.tracker.die_size == pytest.approx(39, rel=0.2)


def test_the_camera_changes_its_resolution():
    watched = Watched(2)
    watched.roll([3, 4])
    habits.pick_up(watched.table)
    habits.throw(watched.table, [5, 6])
    watched.table.wait(0.6)
    frames = ((cv2.resize(image, (960, 720)), time_s) for image, time_s in watched.table.frames())
    assert [said(event) for frame in frames if (event := watched.tracker.see(*frame))] == [[5, 6]]


def test_the_cameras_own_small_picture_is_enough_to_wake_it():
    watched = Watched(2)
    watched.table.wait(1.0)
    more_habits.throw_unseen(watched.table, [5, 6])
    watched.table.wait(0.6)
    frames = ((*frame, cv2.resize(frame[0], (384, 288))[..., 1]) for frame in watched.table.frames())
    assert [said(event) for frame in frames if (event := watched.tracker.see(*frame))] == [[5, 6]]


def test_a_still_tray_is_read_once_and_a_turn_needs_few_reads():
    counting = Altered()
    watched = Watched(3, tracker=Tracker(counting))
    watched.film(0.1)
    at_first = len(counting.sizes)  # The first frame is read once at each size that a die could have.
    assert watched.film(5.0) == [] and len(counting.sizes) == at_first <= 6
    for _ in range(3):
        watched.roll([3, 4, 6])
        habits.pick_up(watched.table)
    assert len(counting.sizes) <= 20


def test_a_first_throw_from_a_cup_in_a_heap_that_tells_nothing_of_the_size_of_a_die(monkeypatch):
    monkeypatch.setattr(detection, "SIZE_GUESSES", ())
    watched = Watched(5, fps=10)
    more_habits.cup(watched.table, [1, 3, 4, 5, 6])
    assert watched.film(1.0) == [[1, 3, 4, 5, 6]]


def test_forty_dice_are_scored_whole_before_they_are_picked_up():
    rig = Rig(width=800, height=600, fps=10, tray=SimTray(half_width=6.25, half_depth=6.25))
    watched = Watched(None, rig=rig, seed=3)
    thrown = habits.throw(watched.table, 40)
    assert watched.film(2.5) == [sorted(thrown.values)]
    habits.pick_up(watched.table, thrown.dice[:3])
    assert watched.film() == []


@pytest.mark.parametrize("expect", [2, None])
def test_a_throw_on_a_game_board_that_is_printed_with_larger_dice(expect):
    watched = Watched(expect, printed_dice=5)
    for values in ([3, 6], [1, 4]):
        habits.throw(watched.table, values)
        assert watched.film(1.0) == [values]
        habits.pick_up(watched.table)
