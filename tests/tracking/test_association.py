"""Readings become tracks. The reader is scripted, and each face is a patch of noise of its own."""

import numpy as np

from vision.boxes import around
from vision.reading import Die, Reading
from vision.tracking.association import Associator
from vision.tracking.detection import Detector
from vision.tracking.observation import Observation, Region
from vision.tracking.tracks import Presence

DIE_PX, SCALE = 30, 2


def die(value, x=60):
    return Die(value, x, 60, DIE_PX, 0.999)


def picture(dice):
    image = np.full((120, 240, 3), 90, np.uint8)
    for one in dice:
        face = (
            np.random.default_rng(one.value).integers(0, 256, (6, 6, 1), np.uint8).repeat(5, 0).repeat(5, 1)
        )
        image[45:75, one.x - 15 : one.x + 15] = face
    return image


def mask(dice):
    covered = np.zeros((120 // SCALE, 240 // SCALE), np.uint8)
    for one in dice:
        covered[20:40, (one.x - 20) // SCALE : (one.x + 20) // SCALE] = 255
    return covered if dice else None


class Tray:
    def __init__(self):
        self._tracks, self._dice = Associator(Detector(self), 0), ()
        self.show(0, [], settled=[die(1)])

    def read(self, image, size=None, boxes=None):
        return Reading(self._dice)

    def show(self, time_s, dice, settled=(), touched=()):
        """A frame with these dice. A moving hand lies on the `touched` places, and the `settled` are read."""
        self._dice, image = tuple(dice), picture(dice)
        seen = Observation(time_s, 0, SCALE, (image, image), picture([]), changed=mask([*settled, *touched]))
        seen.regions = [Region(around(one, 0.6), time_s - 0.1, DIE_PX) for one in settled]
        seen.hand, seen.hand_still_s = mask(touched), 0 if touched else 9
        return [t for t in self._tracks.update(seen).tracks if t.presence is not Presence.GONE]


def test_a_finger_that_hides_a_pip_does_not_make_another_die_of_it():
    tray = Tray()
    [three] = tray.show(1, [die(3)], settled=[die(3)])
    assert [t.id for t in tray.show(3, [die(2)], settled=[die(2)], touched=[die(2)])] == [three.id]
    assert [(t.id, t.die.value) for t in tray.show(3.5, [die(3)], settled=[die(3)])] == [(three.id, 3)]


def test_a_die_that_is_turned_over_is_its_own_source_though_its_place_seemed_bare():
    tray = Tray()
    [four] = tray.show(1, [die(4)], settled=[die(4)])
    tray.show(3, [die(4)])
    tray.show(3.2, [], settled=[die(4)])
    tray.show(3.3, [])
    [two] = tray.show(3.6, [die(2)], settled=[die(2)])
    assert four.id in two.sources


def test_a_die_is_not_the_source_of_one_that_it_is_seen_beside():
    tray, dead, thrown = Tray(), die(5), die(2, x=150)
    [first] = tray.show(1, [dead], settled=[dead])
    tray.show(3, [dead])
    tray.show(3.2, [], touched=[dead])
    assert first.id in tray.show(3.5, [thrown], settled=[thrown], touched=[dead])[1].sources
    assert tray.show(3.8, [dead, thrown])[1].sources == set()
