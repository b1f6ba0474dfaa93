"""The reader that is fitted to a rig."""

from dataclasses import replace

import pytest

import calibration.reader
from calibration.area import whole_picture
from calibration.reader import CalibratedReader
from tests.support.rigs import laid, measured
from tests.support.watching import reader
from vision.reader import Reader
from vision.reading import Doubt, Reading
from vision.simulator import Pose, Rig, SimTable


def uncropped(table, throws=4):
    """A profile whose area is the whole picture, so that the reader works in the picture's own pixels."""
    profile = measured(table, throws)
    return replace(profile, found_area=whole_picture(profile.frame))


@pytest.fixture
def read(monkeypatch):
    """Reads a picture, about which the networks have `said` something."""

    def call(profile, image, said, size=None):
        monkeypatch.setattr(calibration.reader, "decide", lambda *_: said)
        return CalibratedReader(reader(), profile).read(image, size)

    return call


@pytest.fixture(scope="module")
def tilted():
    table = SimTable(Rig(tilt_deg=25, distance=14))
    return uncropped(table, 8), *laid(table, [3, 4, 5])


def test_a_straightened_view_settles_a_doubt_but_changes_no_value_or_slant(read, tilted):
    profile, image, dice = tilted
    said = [replace(die, doubt=Doubt.UNCLEAR, slant=(0.1, 0.3)) for die in dice]
    said[2] = replace(said[2], value=2)
    reading = read(profile, image, Reading(tuple(said)), profile.die_px)
    assert [(die.value, die.doubt) for die in reading.dice] == [(3, None), (4, None), (2, Doubt.UNCLEAR)]
    assert {die.slant for die in reading.dice} == {(0.1, 0.3)}


@pytest.mark.parametrize("doubt", [Doubt.LEANING, Doubt.CUT_OFF, Doubt.COVERED, Doubt.UNKNOWN_FACE])
def test_a_straightened_view_clears_no_other_kind_of_doubt(read, tilted, doubt):
    profile, image, (unclear, other, possible) = tilted
    dice = replace(unclear, doubt=Doubt.UNCLEAR), replace(other, doubt=doubt)
    said = Reading(dice, (replace(possible, doubt=doubt),), Doubt.DARK)
    reading = read(profile, image, said, profile.die_px)
    assert [die.doubt for die in reading.dice] == [None, doubt]
    assert (reading.possible_dice, reading.scene_doubt) == (said.possible_dice, Doubt.DARK)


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

    fitted, image = CalibratedReader(Overlooking(), profile), table.picture()
    assert {2, 4} <= {die.value for die in fitted.read(image, profile.die_px).dice}
    assert [die.value for die in fitted.read(image).dice] == [2, 3, 4]


@pytest.mark.parametrize(
    ("zoom", "small", "counted", "sure"),
    [
        (1, {"value": 1, "doubt": Doubt.MAYBE_DIE}, 2, True),
        (1, {"value": 1}, 2, False),
        (1, {"value": 4}, 3, True),
        (1, {"doubt": Doubt.UNKNOWN_FACE}, 3, False),
        (1, {"doubt": Doubt.UNCLEAR, "pips": ((0, 0), (1, 1))}, 3, False),
        (0.55, {"value": 1}, 3, True),
    ],
    ids=["dust", "a clear dot", "a small die", "a small logo", "unclear pips", "other dice"],
)
def test_only_dust_is_dropped_for_being_far_smaller_than_the_measured_dice(read, zoom, small, counted, sure):
    table = SimTable(Rig())
    profile, (image, (*others, last)) = uncropped(table), laid(table, [2] * 3)
    dice = (
        *(replace(die, size=die.size * zoom) for die in others),
        replace(last, size=last.size * 0.55, **small),
    )
    reading = read(profile, image, Reading(dice))
    assert (len(reading.dice), reading.sure) == (counted, sure)
