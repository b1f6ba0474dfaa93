"""The ways a die moves. Each path maps the share of the move that is done, 0 to 1, to a pose.

Paths are worked backwards from where the die ends, so a script can choose the values. Dice do not collide.
"""

from collections.abc import Callable

import numpy as np

from vision.simulator.cube import UP, Pose
from vision.simulator.lens import rotation
from vision.simulator.rig import Array

Path = Callable[[float], Pose]


def ease(share: float) -> float:
    return share * share * (3 - 2 * share)


def standing_height(turn: Array) -> float:
    """How high the centre is when the lowest corner touches the floor, less a little for its rounding."""
    return 0.5 + 0.4 * (float(np.abs(turn[2]).sum()) - 1)


def tumble(start: Array, rebound: Array, end: Pose, rng: np.random.Generator) -> Path:
    """Fly from `start` to the floor, bounce off the point `rebound`, and roll to rest."""
    legs = np.linalg.norm([rebound - start[:2], end.centre[:2] - rebound], axis=1) + 1e-6
    knots, stops = (
        np.array([0, legs[0], legs.sum()]) / legs.sum(),
        np.array([start[:2], rebound, end.centre[:2]]),
    )
    heading = end.centre[:2] - rebound + rng.normal(0, 0.01, 2)
    axis = np.array([-heading[1], heading[0], 0])
    rolled, twisted, hops = rng.uniform(9, 15), rng.uniform(-5, 5), rng.uniform(2.5, 4)

    def path(share: float) -> Pose:
        left = 1 - share
        # A die keeps some speed to the last, then drops on its face: the moment of rest is plain.
        to_go = 0.86 * left**2.4 + 0.14 * left
        turn = (
            rotation(axis, -rolled * (0.7 * left**2 + 0.3 * left)) @ rotation(UP, twisted * to_go) @ end.turn
        )
        bounce = start[2] * left**3 * abs(np.cos(np.pi * hops * share))
        height = standing_height(turn) + end.centre[2] - standing_height(end.turn) + bounce
        return Pose(np.array([*(np.interp(1 - to_go, knots, stops[:, i]) for i in (0, 1)), height]), turn)

    return path


def glide(start: Pose, to: Array, twist: float = 0.0) -> Path:
    """Move to the centre `to`, keeping the same face up."""

    def path(share: float) -> Pose:
        done = ease(share)
        return Pose(start.centre + (to - start.centre) * done, rotation(UP, twist * done) @ start.turn)

    return path
