"""Dice that were taught with the first release are still read, whichever networks find them now.

That release wrote calibration-1-taught.json, with `calibrate` and then `calibrate --teach` on recordings of
RIG: four throws of the simulator's numeral dice, and three dice of each face. Never write it anew.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from calibration import file
from calibration.change import RigCheck, other_dice
from calibration.photos import PhotoReader
from calibration.taught import with_taught_faces
from tests.support.rigs import laid, unknown
from tests.support.watching import reader
from vision.reading import Reading
from vision.simulator import ODD_STYLES, Rig, SimTable

STORED = Path(__file__).with_name("calibration-1-taught.json")
RIG = Rig(fill=0.8, tilt_deg=15)
ALL_FACES = [1, 2, 3, 4, 5, 6]


@pytest.fixture
def data(tmp_path):
    shutil.copy(STORED, tmp_path / file.FILE_NAME)
    return tmp_path


@pytest.fixture
def table():
    return SimTable(RIG, ODD_STYLES["numerals"], seed=7)


def test_the_rig_still_fits_and_its_numerals_are_read(data, table):
    profile, photos = file.load(data).profile, PhotoReader(data, reader())
    for _ in range(4):
        image, _ = laid(table, ALL_FACES)
        reading = photos.read(image)
        assert (sorted(die.value for die in reading.dice), reading.sure) == (ALL_FACES, True)
        assert RigCheck(profile).change(image) is None
        assert not other_dice(profile, image, reading.dice)


@pytest.mark.parametrize("zoom", [0.9, 1, 1.1])
@pytest.mark.parametrize("shift", [(0.06, 0), (-0.05, 0.05), (0, -0.06)])
def test_networks_that_place_and_size_dice_a_little_differently_read_them_too(data, table, zoom, shift):
    stored, (image, truth) = file.load(data), laid(table, ALL_FACES * 2)
    found = [
        replace(die, x=die.x + shift[0] * die.size, y=die.y + shift[1] * die.size, size=die.size * zoom)
        for die in unknown(truth)
    ]
    reading = with_taught_faces(stored.templates, image, Reading(possible_dice=tuple(found)))
    left_to_right = [die.value for die in sorted(truth, key=lambda die: die.x)]
    assert ([die.value for die in reading.dice], reading.sure) == (left_to_right, True)
    assert not other_dice(stored.profile, image, found)


def test_saving_it_again_keeps_every_key_and_template(data):
    file.save(data, file.load(data))
    old, new = (json.loads(path.read_text())["content"] for path in (STORED, data / file.FILE_NAME))
    assert new["setup"] | {"backdrop": None} == old["setup"] | {"backdrop": None}  # a JPEG, encoded again
    assert [each | {"patch": None} for each in new["examples"]] == [
        each | {"patch": None} for each in old["examples"]
    ]
