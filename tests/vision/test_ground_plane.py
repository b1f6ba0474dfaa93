"""The tracker's memory of how flat dice look."""

import numpy as np
import pytest

from vision.reader.ground_plane import GroundPlane, surroundings
from vision.reading import Die, Pose

PLACES = [(100, 100), (500, 120), (320, 240), (140, 400), (520, 380), (300, 90)]


def die(x, y, lean=(0, 0)):
    """Under a tilted camera with a wide lens."""
    return Die(3, x, y, 40, 1.0, slant=((x - 320) / 700 + lean[0], (y - 240) / 700 - 0.2 + lean[1]))


def floor_of(dice, second_opinion=lambda image, one: Pose(one.slant, one.slant_error, 0)):
    floor = GroundPlane(second_opinion)
    floor.learn(dice)
    return floor


def leans(floor, one, others=(), wall=True):
    """With a wall, if any, just to the die's right."""
    empty = np.full((480, 640, 3), 60, np.uint8)
    empty[:, one.x + 25 :] = 200 if wall else 60
    return floor.leans(one, others, empty, surroundings(one, empty))


@pytest.fixture
def floor():
    return floor_of([die(*place) for place in PLACES])


def test_a_lone_die_leans_only_if_it_differs_from_those_scored(floor):
    assert not leans(floor, die(600, 440))
    assert leans(floor, die(600, 240, lean=(-0.5, 0)))


def test_a_slight_tilt_counts_only_at_a_wall_and_a_steep_one_anywhere(floor):
    assert leans(floor, die(600, 240, lean=(-0.28, 0)))
    assert not leans(floor, die(600, 240, lean=(-0.28, 0)), wall=False)
    assert leans(floor, die(600, 240, lean=(-0.7, 0)), wall=False)


def test_a_die_that_faces_the_camera_with_nothing_to_lean_on_is_flat(floor):
    squarely = die(600, 240, lean=(-0.5, 0))
    assert not leans(floor, squarely, wall=False)
    assert leans(floor, squarely, wall=True)


@pytest.mark.parametrize(("gap", "leaning"), [(40, False), (53, True)])
def test_a_die_flat_against_another_is_too_close_to_lean_on_it(floor, gap, leaning):
    assert leans(floor, die(300, 240, lean=(-0.3, 0)), [die(300 + gap, 240)], wall=False) is leaning


def test_the_first_throw_is_judged_by_its_own_dice():
    assert leans(floor_of([]), die(600, 240, lean=(-0.5, 0)), [die(*place) for place in PLACES[:4]])
    assert not leans(floor_of([]), die(600, 240))


def test_a_tilt_that_the_second_opinion_denies_is_the_readers_error():
    floor = floor_of([die(*place) for place in PLACES], lambda image, one: Pose(die(600, 240).slant, 0.06, 0))
    assert not leans(floor, die(600, 240, lean=(-0.5, 0)))


def test_a_moved_camera_is_not_a_tray_of_leaning_dice(floor):
    dice = [die(*place, lean=(0.5, 0)) for place in PLACES]
    assert floor.forget_if_moved(dice, (480, 640))
    assert not any(leans(floor, one, [other for other in dice if other is not one]) for one in dice)
    assert not leans(floor, die(300, 300, lean=(0.5, 0)))


def test_dice_whose_slant_is_hard_to_judge_are_not_doubted():
    floor = floor_of([die(*place, lean=(0.25 * (-1) ** i, 0)) for i, place in enumerate(PLACES)])
    assert not leans(floor, die(300, 300, lean=(0, -0.45)))


def test_a_slight_tilt_towards_the_wall_is_the_lens_but_a_steep_one_is_the_side_of_a_leaning_die(floor):
    assert not leans(floor, die(600, 240, lean=(0.22, 0)))
    assert leans(floor, die(600, 240, lean=(-0.22, 0)))
    assert leans(floor, die(600, 240, lean=(0.55, 0)))


def test_an_odd_slant_that_the_reader_is_unsure_of_is_no_lean():
    seen = {
        (824, 403): (-0.24, -0.17),
        (494, 503): (0.07, 0.26),
        (604, 328): (0.08, 0),
        (509, 198): (-0.16, -0.02),
    }
    odd, *others = (
        Die(2, *at, 45, 1.0, slant=slant, slant_error=0.2)
        for at, slant in {**seen, (656, 152): (0.13, -0.04)}.items()
    )
    assert not floor_of([]).leans(odd, others, np.zeros((720, 960, 3), np.uint8), None)
