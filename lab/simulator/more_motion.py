"""More ways for a die to move or lie, beyond those of `vision.simulator.motion`."""

import numpy as np

from vision.simulator.cube import UP, Pose
from vision.simulator.lens import rotation
from vision.simulator.motion import Path, standing_height
from vision.simulator.rig import Array


def spin(end: Pose, seconds: float) -> Path:
    """Whirl on one corner like a top, on the spot, then fall flat."""

    def path(share: float) -> Pose:
        left_s = (1 - share) * seconds
        upright = min(left_s / 0.3, 1)
        turn = rotation(UP, 11 * left_s + 2 * left_s**2) @ rotation((1, 1, 0), 0.9 * upright) @ end.turn
        wander = 0.12 * upright * np.array([np.cos(5 * left_s), np.sin(5 * left_s)])
        return Pose(np.array([*(end.centre[:2] + wander), standing_height(turn)]), turn)

    return path


def topple(start: Pose, towards: Array) -> Path:
    """Tip over the edge that is most nearly `towards`, onto the next face."""
    sides = np.vstack([start.turn.T, -start.turn.T])
    way = sides[np.argmax(sides[:, :2] @ towards)]
    axis = np.cross(UP, way)

    def path(share: float) -> Pose:
        turn = rotation(axis, share * np.pi / 2) @ start.turn
        return Pose(np.array([*(start.centre + way * share)[:2], standing_height(turn)]), turn)

    return path


def leaning(pose: Pose, outward: Array, angle: float) -> Pose:
    """`pose`, squared up to a wall that lies `outward` of it, with that side propped up by `angle`."""
    square = Pose.lying(pose.value, 0, 0, float(np.arctan2(outward[1], outward[0]))).turn
    turn = rotation((outward[1], -outward[0], 0), angle) @ square
    return Pose(np.array([*pose.centre[:2], standing_height(turn)]), turn)
