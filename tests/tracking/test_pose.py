"""The tracker knows where the tray is in the picture, whatever moves the camera or the tray."""

import math

import numpy as np
import pytest

from lab.simulator import mishaps, more_habits
from vision.simulator import Rig, SimTable, SimTray
from vision.tracking.segmentation import Segmenter

MIDDLE = (320.0, 240.0)


def middle_after(table):
    """Where the first frame's middle has got to."""
    first, *frames = table.frames()
    segmenter, place = Segmenter(*first), np.array([*MIDDLE, 1])
    for frame in frames:
        if (seen := segmenter.observe(*frame)) and seen.warp is not None:
            place = seen.warp @ place
    return place[:2]


@pytest.mark.parametrize("shape", ["square", "round"])
def test_a_knocked_tray_is_followed_though_the_table_stays(shape):
    table = SimTable(Rig(fps=15, tray=SimTray(shape=shape)))
    table.lay(3)
    table.wait(1.0)
    mishaps.knock(table, 0.5)
    table.wait(0.6)
    lens = table.stage.lens
    shift_px = lens.project(table.stage.tray_shift.at(table.now_s)) - lens.project(np.zeros(3))
    assert math.dist(middle_after(table), MIDDLE + shift_px) < 1.7


def test_a_hand_does_not_drag_a_hand_held_camera_along_a_bare_table():
    poses = []
    for with_hand in (False, True):
        table = SimTable(Rig(fps=15, tray=SimTray(shape="bare")))
        table.lay(2)
        mishaps.hold_camera(table, 0.3)
        table.wait(0.5)
        more_habits.pass_hand(table, 2.0) if with_hand else table.wait(2.0)
        table.wait(0.3)
        poses.append(middle_after(table))
    assert math.dist(poses[0], MIDDLE) > 5
    assert math.dist(*poses) < 1.7
