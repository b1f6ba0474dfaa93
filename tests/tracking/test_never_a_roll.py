"""Handling, light and knocks are never scored, even when just the expected number of dice lies there."""

import numpy as np
import pytest

from lab.simulator import mishaps, more_habits
from tests.support.watching import Watched, reader
from vision.simulator import habits
from vision.tracking.tracker import Tracker

HAPPENINGS = {
    "a hand passes": lambda table, dice: more_habits.pass_hand(table),
    "a hand rests on a die": lambda table, dice: more_habits.rest_hand(table, 3.5, over=dice[0]),
    "a die is nudged": lambda table, dice: more_habits.nudge(table, dice[0]),
    "both dice are slid aside": lambda table, dice: habits.slide(table, dice),
    "both dice are slid aside slowly": lambda table, dice: [
        setattr(table, "slowness", 3.0),
        habits.slide(table, dice),
    ],
    "a lamp is switched": lambda table, dice: mishaps.switch_lamp(table),
    "the light flickers": lambda table, dice: mishaps.flicker(table, 1.0, 0.12),
    "the camera refocuses": lambda table, dice: mishaps.refocus(table),
    "the camera re-exposes": lambda table, dice: mishaps.expose(table, 0.55, 0.2),
    "the light goes out and on": lambda table, dice: [
        table.stage.exposure.set(table.now_s + after_s, gain) for after_s, gain in ((0, 0.03), (0.6, 1.0))
    ],
    "the tray is knocked": lambda table, dice: mishaps.knock(table, 0.7),
    "the LEDs light": lambda table, dice: mishaps.light_leds(table, 5),
    "a hand fidgets beside the tray": lambda table, dice: more_habits.fidget_outside(table, 1.0),
    "the camera is picked up": lambda table, dice: mishaps.hold_camera(table, 0.3),
}


@pytest.mark.parametrize("happening", HAPPENINGS)
def test_scored_dice_are_left_in_peace_and_the_next_throw_counts(happening):
    watched = Watched(2)
    dice = watched.roll([3, 6])
    HAPPENINGS[happening](watched.table, dice)
    assert watched.film(1.2) == []
    habits.pick_up(watched.table)
    watched.roll([4, 5])


def test_dice_that_lie_there_at_the_start():
    watched = Watched(3, lying=[2, 4, 6])
    more_habits.nudge(watched.table, watched.lying[0])
    more_habits.pass_hand(watched.table)
    assert watched.film() == []
    assert watched.tracker.finish() is None


def test_live_dice_left_alone_when_the_dead_are_lifted_out():
    watched = Watched(5)
    dice = watched.roll([2, 5, 3, 4, 6], then_expect=3)
    habits.pick_up(watched.table, dice[:2])
    assert watched.film(1.5) == []


def test_the_only_die_is_nudged_or_its_tray_knocked():
    watched = Watched(1)
    [die] = watched.roll([4])
    more_habits.nudge(watched.table, die)
    watched.table.wait(0.5)
    mishaps.knock(watched.table, 0.8)
    assert watched.film(1.0) == []


def test_an_old_die_that_tips_over_by_itself_is_not_the_one_die_due():
    watched = Watched(1)
    [die] = watched.roll([4])
    more_habits.tip_over(watched.table, die)
    assert watched.film(1.0) == []


def test_a_throw_outside_the_playing_area():
    corner = [(0.0, 0.0), (30.0, 0.0), (30.0, 30.0), (0.0, 30.0)]
    watched = Watched(2, tracker=Tracker(reader(), area=corner))
    habits.throw(watched.table, [3, 4])
    assert watched.film() == []
    watched.tracker.refit(reader())
    habits.pick_up(watched.table)
    watched.roll([5, 6])


def test_dismissed_dice_even_if_they_were_not_yet_read():
    watched = Watched(3)
    habits.throw(watched.table, [3, 4])
    assert watched.film() == []
    watched.tracker.dismiss()
    assert watched.tracker.expect(2) is None
    more_habits.pass_hand(watched.table)
    assert watched.film() == []


def test_a_hand_the_colour_of_the_table_at_ten_frames_a_second():
    watched = Watched(4, fps=10, skin=(80.0, 110.0, 40.0))
    dice = watched.roll([2, 5, 3, 6], then_expect=2)
    habits.pick_up(watched.table, dice[2:])
    more_habits.pass_hand(watched.table)
    assert watched.film() == []


@pytest.mark.parametrize("shape", [(1, 1, 3), (8, 2000, 3), (480, 640, 3)])
def test_frames_of_pure_noise_and_of_any_size(shape):
    rng, tracker = np.random.default_rng(0), Tracker(reader())
    events = [tracker.see(rng.integers(0, 256, shape, np.uint8), index / 10) for index in range(20)]
    assert not any(events) and tracker.finish() is None
