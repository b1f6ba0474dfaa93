"""Print on the tray's floor, told from dice by a picture from before."""

import cv2
import numpy as np

from vision.reading import Die
from vision.tray.fixtures import is_fixture

DOTS = (88, 88), (100, 100), (112, 112)
THREE = Die(3, 100, 100, 44, 0.9, pips=DOTS)


def dotted(picture):
    for dot in DOTS:
        cv2.circle(picture, dot, 3, (20, 50, 20), -1)
    return picture


def felt():
    return np.full((200, 200, 3), (60, 150, 50), np.uint8)


def test_printed_dots_are_print_with_a_shadow_beside_them():
    now = dotted(felt())
    now[:88, 112:] //= 5
    assert is_fixture(THREE, now, dotted(felt()))


def test_a_three_that_lands_on_printed_dots_is_a_die():
    now = felt()
    now[78:122, 78:122] = 235
    assert not is_fixture(THREE, dotted(now), dotted(felt()))
