"""A seeded dice tray on film, for the demo, the tests and the soak. It shares nothing with training.

table = SimTable(random_rig(7), random_style(7), seed=7)
thrown = habits.throw(table, [3, 4, 6])
table.wait(0.8)
habits.pick_up(table)
for image, time_s in table.frames():
    ...
"""

from vision.simulator import habits
from vision.simulator.cube import Pose
from vision.simulator.rig import Rig, SimTray, random_rig
from vision.simulator.stage import SimDie
from vision.simulator.styles import ODD_STYLES, STYLES, DiceStyle, random_style
from vision.simulator.table import SimTable, Thrown, still

__all__ = [
    "ODD_STYLES",
    "STYLES",
    "DiceStyle",
    "Pose",
    "Rig",
    "SimDie",
    "SimTable",
    "SimTray",
    "Thrown",
    "habits",
    "random_rig",
    "random_style",
    "still",
]
