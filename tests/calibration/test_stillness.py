"""A lesson looks at the tray once each time that it is left alone."""

import pytest

from calibration.guided import _after_each_change
from hardware.frames import Frame
from lab.simulator import mishaps, more_habits
from vision.simulator import Pose, Rig, SimTable


def turn_a_die(table):
    x, y, _ = table.pose(table.dice[0]).centre
    table.dice[0].track.set(table.now_s, Pose.lying(5, x, y, 0.3))


@pytest.mark.parametrize("light", [{}, {"noise": 8, "brightness": 0.35}], ids=["bright", "dim"])
@pytest.mark.parametrize(
    ("event", "looks"),
    [
        (mishaps.flicker, 1),
        (mishaps.refocus, 1),
        (turn_a_die, 2),
        (lambda table: more_habits.pass_hand(table, 2), 2),
        (lambda table: mishaps.expose(table, 1.8, 0.1), 2),
    ],
    ids=["flicker", "focus", "a turned die", "a hand", "more light"],
)
def test_only_a_change_earns_another_look(event, looks, light):
    table = SimTable(Rig(fps=3, **light))
    table.lay([3] * 4)
    table.wait(1.5)
    event(table)
    table.wait(2)
    frames = (Frame(n, time_s, image) for n, (image, time_s) in enumerate(table.frames()))
    assert len(list(_after_each_change(frames))) == looks
