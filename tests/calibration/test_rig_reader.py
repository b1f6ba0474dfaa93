"""The reader that is fitted to a rig."""

from dataclasses import replace

import numpy as np
import pytest

import calibration.reader
from calibration.area import whole_picture
from calibration.reader import RigReader, is_distorted
from tests.support.rigs import laid, measured
from tests.support.watching import reader
from vision.reader import Reader
from vision.reader.verdict import decide
from vision.reading import Doubt, Reading
from vision.simulator import Pose, Rig, SimTable


def test_a_straightened_reading_has_its_slants_as_the_camera_sees_them(monkeypatch):
    table, looks = SimTable(Rig(tilt_deg=25, distance=14)), []
    profile = measured(table, 8)
    assert is_distorted(profile)

    def doubting_at_first(candidates, image):
        looks.append(reading := decide(candidates, image))
        unclear = tuple(replace(die, doubt=Doubt.UNCLEAR) for die in reading.dice)
        return replace(reading, dice=unclear) if len(looks) == 1 else reading

    monkeypatch.setattr(calibration.reader, "decide", doubting_at_first)
    reading = RigReader(reader(), profile).read(laid(table, [3, 4, 5])[0], profile.die_px)
    assert reading.sure and sorted(die.value for die in reading.dice) == [3, 4, 5]
    plain, straight, reported = ({die.value: die.slant for die in one.dice} for one in (*looks, reading))
    assert not np.allclose([plain[n] for n in plain], [straight[n] for n in plain], atol=0.02)
    assert reported == plain


def test_a_die_that_only_the_search_over_sizes_finds_is_not_lost_among_its_neighbours():
    table = SimTable(Rig())
    profile = measured(table)
    for value, x in enumerate((-1.5, 0, 1.5), 2):
        table.add(Pose.lying(value, x, 0), 0)

    class Overlooking(Reader):
        def find(self, pyramid, size, boxes=None):
            proposals = super().find(pyramid, size, boxes)
            middle = pyramid.shape[1] / 2
            return [each for each in proposals if not size or abs(each.x - middle) > 0.8 * size]

    fitted, image = RigReader(Overlooking(), profile), table.picture()
    assert [die.value for die in fitted.read(image, profile.die_px).dice] == [2, 4]
    assert [die.value for die in fitted.read(image).dice] == [2, 3, 4]


@pytest.mark.parametrize("value", [1, 4])
@pytest.mark.parametrize(("zooms", "kept"), [((1, 1, 0.55), 2), ((0.55, 0.55, 0.55), 3)])
def test_a_far_smaller_dot_is_dropped_only_beside_the_measured_dice(monkeypatch, zooms, kept, value):
    table = SimTable(Rig())
    profile = measured(table)
    profile, (image, dice) = (
        replace(profile, found_area=whole_picture(profile.frame)),
        laid(table, [value] * 3),
    )
    found = tuple(replace(die, size=die.size * zoom) for die, zoom in zip(dice, zooms, strict=True))
    monkeypatch.setattr(calibration.reader, "decide", lambda *_: Reading(found))
    assert RigReader(reader(), profile).read(image).dice == (found[:kept] if value == 1 else found)
