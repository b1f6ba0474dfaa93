"""A profile is used while the rig is the same, and no longer."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.change import Change, RigCheck, other_dice
from calibration.monitor import ProfileMonitor
from lab.simulator import mishaps, more_habits
from tests.support.rigs import laid, measured
from vision.simulator import STYLES, Rig, SimTable, SimTray, habits, random_rig

RIG = Rig(fill=0.7, fps=10)


@pytest.fixture(scope="module")
def profile():
    return measured(SimTable(RIG))


def watch(monitor, table):
    fits = []
    for image, time_s in table.frames():
        monitor.see(image, time_s)
        fits.append(monitor.fits)
    return fits


def test_hands_a_lamp_and_a_knock_are_no_change(profile):
    table = SimTable(RIG)
    table.wait(0.1)
    habits.throw(table)
    more_habits.set_down(table, 2, outside=True)
    for mishap in (mishaps.switch_lamp, mishaps.knock, mishaps.flicker, mishaps.refocus):
        mishap(table)
        more_habits.pass_hand(table)
    more_habits.rest_hand(table, 3)
    assert all(watch(ProfileMonitor(profile), table))


@pytest.mark.parametrize(
    ("other", "change"),
    [
        ({"width": 800, "height": 600}, Change.RESOLUTION),
        ({"roll_deg": 25}, Change.MOVED),
        ({"fill": 0.9}, Change.MOVED),
        ({"tray": SimTray("round")}, Change.MOVED),
        ({"tray": SimTray("bare")}, Change.MOVED),
        ({"brightness": 0.3}, Change.LIGHT),
        ({"tint": (0.5, 0.9, 1.4)}, Change.LIGHT),
    ],
)
def test_another_rig_never_fits(profile, other, change):
    monitor, image = ProfileMonitor(profile), SimTable(replace(RIG, **other)).picture()
    for time_s in range(7):
        monitor.see(image, time_s)
        assert not monitor.fits
    assert monitor.stale is change


@pytest.mark.parametrize("seed", range(4))
def test_a_strangers_rig_is_a_change(profile, seed):
    assert RigCheck(profile).change(SimTable(random_rig(seed)).picture())


@pytest.mark.parametrize("shift", [(0.9, 0, 0), (0, -0.9, 0), (2.5, 0, 0), (6, 0, 0), (2, 2, 0)])
def test_a_tray_pushed_along_the_table_is_noticed_within_a_second_and_forgiven_when_put_back(profile, shift):
    table = SimTable(RIG)
    table.stage.tray_shift.set(1.0, np.array(shift))
    table.stage.tray_shift.set(4.0, np.zeros(3))
    table.wait(5)
    fits = watch(ProfileMonitor(profile), table)
    assert (fits[9], fits[20], fits[-1]) == (True, False, True)


@pytest.mark.parametrize(
    ("style", "zoom", "stale"), [("ivory", 1, None), ("red", 1, Change.DICE), ("ivory", 1.4, Change.DICE)]
)
def test_other_dice_are_noticed_at_their_second_throw(profile, style, zoom, stale):
    table, monitor = SimTable(RIG, STYLES[style], seed=1), ProfileMonitor(profile)
    monitor.see(table.picture(), 0)
    for expected in (None, stale):
        image, dice = laid(table)
        monitor.see_throw(image, [replace(die, size=die.size * zoom) for die in dice])
        assert monitor.stale is expected
    assert monitor.fits == (stale is None)


def test_the_same_dice_under_a_dimmed_lamp_are_not_other_dice():
    table = SimTable(RIG, STYLES["red"])
    profile = measured(table)
    image, dice = laid(table)
    assert not other_dice(profile, (image * 0.35).astype(np.uint8), dice)
