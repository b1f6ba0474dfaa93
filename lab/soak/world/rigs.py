"""The rigs that the soak plays on: mostly the build guide's, with other trays and bare tables."""

from dataclasses import replace

import numpy as np

from vision.simulator import Rig, SimTray, random_rig
from vision.simulator.lens import SimLens

# 20 cm square with 3 cm walls, and the lens 30 cm up, in widths of a 16 mm die.
GUIDE_TRAY = SimTray(half_width=6.25, half_depth=6.25, wall_height=1.9, wall_width=0.5)
GUIDE_RIG = Rig(width=768, height=432, tray=GUIDE_TRAY, distance=18.75, tilt_deg=4.0, fill=0.98)
SMALLEST_DIE_PX = 22
PI_CAMERA = (1536, 864)
SIZES = ((640, 480), (640, 480), (640, 480), (768, 432), (768, 432), (854, 480), (960, 540), PI_CAMERA)
RATES = (10, 10, 12, 15, 15, 20, 24, 25, 30, 30, 30, 30, 60)


def soak_rig(seed: int) -> Rig:
    """Of any eight seeds in a row, one has the recommended camera's frame size."""
    rng = np.random.default_rng([seed, 78])
    width, height = SIZES[seed % len(SIZES)]
    fps = 30.0 if (width, height) == PI_CAMERA else float(rng.choice(RATES))
    rig = random_rig(seed, width=width, height=height, fps=fps, dropped=float(rng.choice([0, 0, 0.05, 0.1])))
    if rng.random() < 0.65:
        colours = rig.tray
        tray = replace(GUIDE_TRAY, felt=colours.felt, wood=colours.wood, table=colours.table)
        distance = rng.uniform(11, 13) if rig.barrel else rng.uniform(17, 22)
        rig = replace(rig, tray=tray, distance=distance, tilt_deg=rig.tilt_deg / 2)
    elif rig.tray.shape == "bare":
        rig = replace(rig, tray=replace(rig.tray, half_width=8.0, half_depth=6.5))
    else:
        rig = replace(rig, tray=replace(rig.tray, wall_height=rng.uniform(1.2, 2.2)))
    while smallest_die_px(rig) < SMALLEST_DIE_PX:  # the builder aims the camera better
        rig = replace(
            rig,
            fill=min(rig.fill + 0.03, 1.05),
            tilt_deg=rig.tilt_deg * 0.7,
            barrel=rig.barrel * 0.8,
            distance=rig.distance + 0.5,
        )
    return rig


def smallest_die_px(rig: Rig) -> float:
    """The width of a die's top in the worst corner of the tray."""
    lens = SimLens(rig)
    tops = np.array([(*rig.tray.edge(angle, -0.6), 1) for angle in np.arange(8) * np.pi / 4])
    sides = [lens.project(tops + half) - lens.project(tops - half) for half in np.eye(3)[:2] / 2]
    return float(np.sqrt(np.abs(np.linalg.det(np.stack(sides, axis=1)))).min())
