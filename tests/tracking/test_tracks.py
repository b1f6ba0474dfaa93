"""Following one die, and voting among its readings."""

from dataclasses import replace

import numpy as np

from vision.reading import Die, Doubt
from vision.tracking.follower import Follower


def test_a_die_that_leans_in_its_first_reading_can_be_found_again():
    image = np.random.default_rng(1).integers(0, 256, (100, 100, 3), np.uint8)
    die = Die(3, 50, 50, 30, 0.9, Doubt.LEANING)
    track = Follower(0, die, 0.0, 0.0)
    track.add_reading(die, True, image)
    assert track.mismatch(die, image) < 1


def read(*dice):
    image = np.random.default_rng(1).integers(0, 256, (100, 100, 3), np.uint8)
    track = Follower(0, dice[0], 0.0, 0.0)
    for die in dice:
        track.add_reading(die, True, image)
    return track, image


def test_a_finger_over_a_die_that_was_read_surely_spoils_neither_its_value_nor_its_template():
    die = Die(5, 50, 50, 30, 0.99)
    track, image = read(die)
    for later in (replace(die, value=3, doubt=Doubt.LEANING), die):
        track.add_reading(later, True, image[::-1].copy())
    assert track.sure and track.die.value == 5 and track.match(image) > 0.95


def test_three_sure_readings_outvote_one_and_two_do_not():
    two, three = Die(2, 50, 50, 30, 0.9), Die(3, 50, 50, 30, 0.9)
    assert read(two, three, three)[0].die.doubt is Doubt.UNCLEAR
    assert read(two, three, three, three)[0].die == three


def test_what_was_read_while_a_die_still_tilted_is_forgotten_once_it_has_moved():
    flat = Die(2, 50, 50, 30, 0.99)
    track, image = read(replace(flat, doubt=Doubt.LEANING), replace(flat, doubt=Doubt.LEANING))
    fallen = np.roll(image, 8, axis=1)
    track.add_reading(flat, True, fallen)
    assert not track.sure
    track.add_reading(flat, True, fallen)
    assert track.sure
