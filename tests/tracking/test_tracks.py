"""One die's track."""

import numpy as np

from vision.reading import Die, Doubt
from vision.tracking.tracks import Track


def test_a_die_that_leans_in_its_first_reading_can_be_found_again():
    image = np.random.default_rng(1).integers(0, 256, (100, 100, 3), np.uint8)
    die = Die(3, 50, 50, 30, 0.9, Doubt.LEANING)
    track = Track(0, die, 0.0, 0.0)
    track.add_reading(die, True, image)
    assert track.cost(die, image) < 1
