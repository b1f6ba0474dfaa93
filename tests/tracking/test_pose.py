"""The watch knows where the tray is in the picture, whatever moves the camera or the tray."""

import math

import numpy as np
import pytest

from vision.simulator import Rig, Table, Tray, habits, mishaps
from vision.tracking.watch import Watch

MIDDLE = (96.0, 72.0)


def watched(table):
    (image, time_s), *frames = table.frames()
    watch = Watch(image, time_s)
    for frame in frames:
        watch.take(*frame)
    return watch


def middle_now(watch):
    return watch.now.place(MIDDLE, watch.first)


@pytest.mark.parametrize("shape", ["square", "round"])
def test_a_knocked_tray_is_followed_though_the_table_stays(shape):
    table = Table(Rig(fps=15, tray=Tray(shape=shape)))
    table.lay(3)
    table.wait(1.0)
    mishaps.knock(table, 0.5)
    table.wait(0.6)
    watch, lens = watched(table), table.stage.lens
    shift_px = lens.project(table.stage.tray_shift.at(table.now_s)) - lens.project(np.zeros(3))
    assert math.dist(middle_now(watch), MIDDLE + shift_px / watch.scale) < 0.5


def test_a_hand_does_not_drag_a_hand_held_camera_along_a_bare_table():
    poses = []
    for with_hand in (False, True):
        table = Table(Rig(fps=15, tray=Tray(shape="bare")))
        table.lay(2)
        mishaps.hold_camera(table, 0.3)
        table.wait(0.5)
        habits.pass_hand(table, 2.0) if with_hand else table.wait(2.0)
        table.wait(0.3)
        poses.append(middle_now(watched(table)))
    assert math.dist(poses[0], MIDDLE) > 1.5
    assert math.dist(*poses) < 0.5
