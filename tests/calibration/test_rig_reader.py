"""The reader that is fitted to a rig."""

from dataclasses import replace

import numpy as np

import calibration.reader
from calibration.reader import RigReader, is_distorted
from tests.support.rigs import laid, measured
from tests.support.watching import reader
from vision.reader.verdict import decide
from vision.reading import Doubt
from vision.simulator import Rig, Table


def test_a_straightened_reading_has_its_slants_as_the_camera_sees_them(monkeypatch):
    table, looks = Table(Rig(tilt_deg=25, distance=14)), []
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
