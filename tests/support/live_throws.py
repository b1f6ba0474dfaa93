"""Simulated throws in front of a served table's camera."""

import time

from tests.support.scoreboard import PATIENCE_S
from vision.simulator import habits


def throw_at(served, tray, values):
    """Return once the game has answered. Until then the camera goes on filming, as a real one would."""
    revision, deadline_s = served.loop.snapshot.revision, time.monotonic() + PATIENCE_S
    tray.wait(0.4)
    habits.pick_up(tray)
    tray.wait(0.3)
    habits.throw(tray, values)
    while served.loop.snapshot.revision == revision:
        assert time.monotonic() < deadline_s, "the throw gave nothing"
        tray.wait(0.1)
        served.camera.film(tray.frames())
        time.sleep(0.05)
    tray.wait(0.6)
    served.camera.film(tray.frames())
