"""What a few throws tell about a rig."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.area import drawn_area
from calibration.camera import CameraSettings, settings_to_lock
from calibration.errors import CalibrationError
from calibration.geometry import fit_geometry
from calibration.measuring import measure
from calibration.report import report_on
from calibration.sampling import ThrowCollector, ThrowSample, sensor_noise
from pi.language.calibration import worded
from tests.support.rigs import laid, measured, samples
from vision.reading import Die, Reading
from vision.simulator import Pose, Rig, SimTable, SimTray, random_rig, random_style
from vision.tray.fixtures import is_fixture


def along_the_wall(table, beyond):
    return table.stage.lens.project([(*table.rig.tray.edge(a, beyond), 1) for a in np.arange(0, 6.28, 0.1)])


@pytest.mark.parametrize("throws", [1, 4])
@pytest.mark.parametrize("seed", [0, 4, 5, 9, 27, 63])
def test_no_die_inside_the_tray_is_left_out(seed, throws):
    table = SimTable(random_rig(seed), random_style(seed), seed)
    area = measured(table, throws).area
    assert all(area.holds(*top) for top in along_the_wall(table, -0.5))


@pytest.mark.parametrize(("shape", "called"), [("square", "rectangular"), ("round", "round")])
def test_dice_beside_the_tray_are_outside_the_area(shape, called):
    table = SimTable(Rig(tray=SimTray(shape), fill=0.75, tilt_deg=20))
    area = measured(table).area
    assert area.shape == called
    assert not any(area.holds(*top) for top in along_the_wall(table, table.rig.tray.wall_width + 0.8))


def test_a_tray_of_the_tables_own_wood_is_found_by_its_wall():
    wood = (110, 150, 190)
    table = SimTable(Rig(tray=SimTray(felt=wood, wood=wood, table=wood), fill=0.7))
    area = measured(table).area
    assert all(area.holds(*top) for top in along_the_wall(table, -0.5))
    assert not any(area.holds(*top) for top in along_the_wall(table, 3))


def test_a_bare_table_is_all_playing_area():
    assert measured(SimTable(Rig(tray=SimTray("bare")))).area.shape == "open"


def test_fewer_throws_give_a_larger_area():
    one, four = (np.array(measured(SimTable(Rig(fill=0.7)), n).area.outline, np.float32) for n in (1, 4))
    assert cv2.contourArea(one) > 1.05 * cv2.contourArea(four)


@pytest.mark.parametrize("divide", ["line", "shadow", "colour"])
def test_a_divide_across_the_floor_is_not_taken_for_the_wall(divide):
    table = SimTable(Rig(fill=0.8))
    for x, y in [(-5, -3), (-5, 2), (-3, 0), (-2, 3), (-2, -3)]:
        table.add(Pose.lying(3, x, y), 0)
    image, dice = table.picture(), tuple(table.truth())
    if divide == "line":
        cv2.line(image, (340, 0), (340, 480), (230, 230, 230), 4)
    elif divide == "shadow":
        image[:, 340:] = image[:, 340:] * 0.55
    else:
        image[:, 340:] = image[:, 340:, [1, 0, 2]]
    area = measure([ThrowSample(image, dice, Reading(dice))]).area
    assert all(area.holds(*top) for top in along_the_wall(table, -0.5))


@pytest.mark.parametrize(("tilt_deg", "distance", "barrel"), [(0, 22, 0), (28, 22, 0), (18, 12, 0.18)])
def test_the_geometry_is_measured_from_the_pips_of_fours(tilt_deg, distance, barrel):
    table = SimTable(Rig(tilt_deg=tilt_deg, distance=distance, barrel=barrel))
    corners = np.array([(x, y, 0.5) for x in (-0.25, 0.25) for y in (-0.25, 0.25)])
    dice = [
        replace(truth, pips=tuple(map(tuple, table.stage.lens.project(table.pose(die).centre + corners))))
        for die, truth in zip(table.lay([4] * 20), table.truth(), strict=True)
    ]
    geometry = fit_geometry((640, 480), dice)
    assert geometry.tilt_deg == pytest.approx(tilt_deg, abs=3)
    assert (geometry.barrel > 0.09) == bool(barrel)
    words = " ".join(map(worded, report_on(replace(measured(table, 1), geometry=geometry)).findings))
    assert ("wide lens; reading allows for that" in words) == bool(barrel)
    centres = np.array([(die.x, die.y) for die in dice])
    assert geometry.die_px(centres) == pytest.approx([die.size for die in dice], rel=0.04)
    assert geometry.unflatten(geometry.flatten(centres)) == pytest.approx(centres)


def test_a_steeply_seen_side_is_told_from_a_die_that_lies_clear():
    table = SimTable(Rig(tilt_deg=30, distance=13))
    geometry, lens = measured(table, 8).geometry, table.stage.lens
    top, side, clear, behind = (
        Die(1, *lens.project(point), 30, 1) for point in ((0, 4, 1), (0, 3.5, 0.5), (0, 2.4, 1), (0, 5, 1))
    )
    assert [geometry.is_side_of(face, top) for face in (side, clear, behind)] == [True, False, False]


def test_the_tray_itself_is_no_die_to_measure_by():
    (sample,) = samples(SimTable(), 1)
    assert not ThrowCollector().add(replace(sample, thrown=[Die(5, 320, 240, 380, 0.95)]))


def test_noise_is_measured_while_a_die_moves():
    table = SimTable(Rig(noise=6))
    before, _ = laid(table, 1)
    after, _ = laid(table, 1)
    assert sensor_noise(after, before) == pytest.approx(6 * 0.67, rel=0.1)  # grey averages three channels


def test_fixed_marks_are_known_and_a_die_on_top_of_one_is_a_die():
    table = SimTable(Rig(decoys=4))
    profile, lens = measured(table), table.stage.lens
    sticker = table.stage.backdrop.decoys[3]
    false_die = Die(1, *lens.project([*sticker, 0]), lens.die_px, 0.9)
    assert is_fixture(false_die, table.picture(), profile.background)
    assert len(report_on(profile).marks) >= 3
    table.add(Pose.lying(1, *sticker, angle=0.5), 0)
    assert not is_fixture(table.truth()[0], table.picture(), profile.background)


def test_a_three_that_lies_exactly_on_three_holes_is_a_die():
    table = SimTable(Rig(decoys=2, tilt_deg=0))
    profile = measured(table)
    table.add(Pose.lying(3, *table.stage.backdrop.decoys[1]), 0)
    table.add(Pose.lying(1, *table.stage.backdrop.decoys[0]), 0)
    assert not any(is_fixture(die, table.picture(), profile.background) for die in table.truth())


def test_a_dead_die_left_lying_does_not_become_a_fixed_mark():
    table = SimTable()
    table.lay([2])
    throws = []
    for number in range(4):
        thrown = table.lay(3)
        dice = tuple(table.truth(None if number == 0 else thrown))
        throws.append(ThrowSample(table.picture(), dice, Reading(tuple(table.truth()))))
        table.vanish(thrown)
    assert not is_fixture(table.truth()[0], table.picture(), measure(throws).background)


def test_a_throw_that_is_heard_twice_counts_once():
    collector, (first, second) = ThrowCollector(), samples(SimTable(), 2)
    assert [collector.add(sample) for sample in (first, first, second)] == [True, False, True]


@pytest.mark.parametrize(
    ("rig", "advice"),
    [
        (Rig(fill=0.46), "px: lower the camera"),
        (Rig(glare=1), "glare in the middle of the picture: move the lamp"),
        (Rig(brightness=0.3), "add light"),
    ],
)
def test_the_report_says_what_to_improve(rig, advice):
    (words,) = report_on(measured(SimTable(rig))).advice
    assert advice in worded(words)


def test_a_good_rig_gets_no_advice():
    assert report_on(measured(SimTable())).advice == ()


def test_failures_say_why():
    with pytest.raises(CalibrationError, match="no_throw"):
        measure([])
    with pytest.raises(CalibrationError) as raised:
        measured(SimTable(Rig(fill=0.235)))
    assert "only 9 px wide: lower the camera" in worded(raised.value.note)


@pytest.mark.parametrize(
    "corners",
    [
        [],
        [(0, 0), (9, 9)],
        [(0, 0), (5, 0), (0, 5)],
        [(0, 0), (1, 2), (3,)],
        [(0, 0), (400, 0), (np.nan, 400)],
    ],
)
def test_an_impossible_area_is_refused(corners):
    with pytest.raises(CalibrationError):
        drawn_area(corners, (640, 480), 40)


@pytest.mark.parametrize(
    ("exposure_us", "gain", "mains_hz", "locked"),
    [
        (14_000, 2.0, 50, (10_000, 2.8)),
        (14_000, 2.0, 60, (8_333, 3.36)),
        (30_000, 4.0, 60, (16_667, 7.2)),
        (2_000, 1.0, 50, (None, None)),  # daylight: a whole period would wash the pips out
    ],
)
def test_the_exposure_is_whole_flickers_at_the_same_brightness(exposure_us, gain, mains_hz, locked):
    seen = [CameraSettings(exposure_us, gain, (1.8, 1.5), focus) for focus in (3.1, 9.0, 3.0)]
    assert settings_to_lock(seen, mains_hz) == CameraSettings(*locked, (1.8, 1.5), 3.1)
