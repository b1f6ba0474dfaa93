"""The tracker's memory of how flat dice look."""

from vision.reading import Die, Doubt, Reading
from vision.tracking.floor import Floor

PLACES = [(100, 100), (500, 120), (320, 240), (140, 400), (520, 380), (300, 90)]


def die(x, y, lean=(0, 0)):
    """Under a tilted camera with a wide lens."""
    return Die(3, x, y, 40, 1.0, slant=((x - 320) / 700 + lean[0], (y - 240) / 700 - 0.2 + lean[1]))


def floor_of(dice):
    floor = Floor()
    floor.learn(dice)
    return floor


def test_a_lone_die_leans_only_if_it_differs_from_those_scored():
    floor = floor_of([die(*place) for place in PLACES])
    assert floor.check(Reading((die(600, 440),)), (480, 640)).sure
    assert floor.check(Reading((die(600, 240, lean=(-0.5, 0)),)), (480, 640)).doubt is Doubt.LEANING


def test_a_moved_camera_is_not_a_tray_of_leaning_dice():
    floor = floor_of([die(*place) for place in PLACES])
    assert floor.check(Reading(tuple(die(*place, lean=(0.5, 0)) for place in PLACES)), (480, 640)).sure
    assert floor.check(Reading((die(300, 300, lean=(0.5, 0)),)), (480, 640)).sure


def test_dice_whose_slant_is_hard_to_judge_are_not_doubted():
    floor = floor_of([die(*place, lean=(0.25 * (-1) ** i, 0)) for i, place in enumerate(PLACES)])
    assert floor.check(Reading((die(300, 300, lean=(0, -0.45)),)), (480, 640)).sure


def test_a_tilt_towards_the_wall_is_the_lens_not_a_lean():
    floor = floor_of([die(*place) for place in PLACES])
    assert floor.check(Reading((die(600, 240, lean=(0.5, 0)),)), (480, 640)).sure
