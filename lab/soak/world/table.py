"""A simulated table whose dice obey physics, and the truth about how each one lies."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from lab.soak.world import physics
from lab.soak.world.physics import Cup, Flight, Push, RigidBody, Surface
from vision.simulator import DiceStyle, Pose, Rig, SimDie, SimTable
from vision.simulator.rig import Array

ADULT, CHILD = 1.35, 1.05  # These are hand sizes, as the camera sees them a little above the floor.
FLAT_DEG, LEANING_DEG = 4.0, 22.0  # People would disagree about a die whose tilt is between these.
SLIGHT_DEG = 30.0  # Up to this lean, the top face is twice as near to level as any other.
UNMOVED = 0.015  # A move of less than this many die widths is not drawn.
AT_REST = 0.06  # A die counts as resting once it is this many widths from its last pose.
_SQUARE = np.array([(-0.45, -0.45, 0.5), (-0.45, 0.45, 0.5), (0.45, -0.45, 0.5), (0.45, 0.45, 0.5)])


class Lie(Enum):
    FLAT = "flat"  # on the tray's floor, with its top in plain view
    LEANING = "leaning"
    STACKED = "stacked"
    OUTSIDE = "out of the tray"  # It is still in view.
    GONE = "out of view"
    ARGUABLE = "arguable"  # such as slightly tilted, on the rim, or half in the picture


class PhysicsTable(SimTable):
    def __init__(
        self, rig: Rig, style: DiceStyle | None = None, seed: int = 0, surface: Surface | None = None
    ) -> None:
        super().__init__(rig, style, seed)
        self.surface = surface or Surface()
        self.hand_size = ADULT
        self.tower_bearing: float | None = None  # where a dice tower stands, seen from the tray's middle

    def in_tray(self) -> list[SimDie]:
        return [die for die in self.dice if self.rig.tray.distance(*self.pose(die).centre[:2]) < 0]

    def simulate(
        self,
        lying: Sequence[SimDie],
        thrown: Sequence[RigidBody] = (),
        push: Push | None = None,
        cup: Cup | None = None,
    ) -> list[Flight] | None:
        """What would happen to the dice `lying` and then those `thrown`. Nothing is scripted yet."""
        bodies = [*(RigidBody(self.pose(die)) for die in lying), *thrown]
        return physics.simulate(self.rig.tray, self.surface, bodies, push, cup) if bodies else []

    def follow(self, die: SimDie, flight: Flight) -> float:
        """Script a flight that begins now, and return when the die rests."""
        if span := flight.moving(UNMOVED):
            start_s = max(
                span[0], die.track.end_s - self.now_s
            )  # a thrown die is not there until it is let go
            seconds = span[1] - start_s
            begin_s = max(self.now_s + start_s, die.track.end_s)
            die.track.move(begin_s, seconds, lambda share: flight.at(start_s + share * seconds))
        if self.lie(flight.end) is Lie.GONE:
            die.track.set(die.track.end_s, None)
        return self.now_s + (flight.moving(AT_REST) or (0, 0))[1]

    def lie(self, pose: Pose) -> Lie:
        tray, lens = self.rig.tray, self.stage.lens
        size = self.rig.width, self.rig.height
        corners_px = lens.project(pose.corners())
        if (corners_px.max(axis=0) < 0).any() or (corners_px.min(axis=0) > size).any():
            return Lie.GONE
        if (corners_px < 0).any() or (corners_px > size).any():
            return Lie.ARGUABLE
        tilt_deg = _tilt_deg(pose)
        outside = tray.distance(*pose.centre[:2])
        if outside > -0.3:
            beside = tray.shape != "bare" and outside > tray.wall_width and tilt_deg < FLAT_DEG
            return Lie.OUTSIDE if beside else Lie.ARGUABLE
        if pose.centre[2] > 1.3:
            return Lie.STACKED
        if tilt_deg > LEANING_DEG:
            return Lie.LEANING
        return Lie.FLAT if tilt_deg < FLAT_DEG and not self._behind_wall(pose) else Lie.ARGUABLE

    def leans_slightly(self, die: SimDie) -> bool:
        return _tilt_deg(self.pose(die)) < SLIGHT_DEG

    def covered(self, dice: Sequence[SimDie], time_s: float) -> bool:
        """Whether a hand or cup then hides part of the top of any of these dice."""
        tops = [_top(pose) for die in dice if (pose := die.track.at(time_s))]
        shift = self.stage.tray_shift.at(time_s)
        return bool(tops) and self.stage.hand_covers(self.stage.lens.project(np.vstack(tops) + shift), time_s)

    def uncovered_since(self, dice: Sequence[SimDie], rest_s: float) -> float:
        """The time, from `rest_s` on, after which no hand has hidden any of these dice."""
        step_s = 0.02
        covered_s = [time_s for time_s in np.arange(rest_s, self.now_s, step_s) if self.covered(dice, time_s)]
        return float(covered_s[-1] + step_s if covered_s else rest_s)

    def towards_player(self) -> Array:
        """The level unit vector from the tray to the player's seat."""
        lens = self.stage.lens
        nearer_px = lens.project(np.zeros(3)) + lens.die_px * np.array([np.cos(self.seat), np.sin(self.seat)])
        way = lens.unproject(nearer_px, 0)[:2]
        return np.asarray(way / np.linalg.norm(way))

    def _behind_wall(self, pose: Pose) -> bool:
        tray, eye = self.rig.tray, self.stage.lens.position
        if tray.shape == "bare" or tray.wall_height <= 1:
            return False
        top = _top(pose)
        at_rim = top + (eye - top) * (tray.wall_height - 1) / (eye[2] - 1)
        return bool((tray.distance(at_rim[:, 0], at_rim[:, 1]) > 0.05).any())


def _tilt_deg(pose: Pose) -> float:
    return float(np.degrees(np.arccos(min(np.abs(pose.turn[2]).max(), 1))))


def _top(pose: Pose) -> Array:
    """Four points just within the corners of the upper face."""
    axis = int(np.abs(pose.turn[2]).argmax())
    return np.asarray(
        pose.centre + np.roll(_SQUARE, axis + 1, axis=1) * np.sign(pose.turn[2, axis]) @ pose.turn.T
    )
