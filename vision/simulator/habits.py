"""What people do with dice. Each habit starts at `table.now_s` and moves it on to its end."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.simulator import motion
from vision.simulator.cube import Pose
from vision.simulator.hand import REACH, Grip, HandPose
from vision.simulator.rig import Array
from vision.simulator.stage import SimDie
from vision.simulator.table import SimTable, Thrown, Values


class Arm:
    """One visit of the hand: in from the player's seat, from spot to spot, and out again."""

    def __init__(self, table: SimTable, first_px: Array, throwing: bool = False) -> None:
        self._table, self._seat = table, table.seat
        self._slowness = 1.0 if throwing else table.slowness
        self._size = table.hand_size
        self.homeward = np.array([np.cos(table.seat), np.sin(table.seat)])
        self.at_px = self._out_of_view(first_px)

    def go(self, to_px: Array, seconds: float, grip: Grip, holding: Sequence[SimDie] = ()) -> None:
        table, start_px, seconds = self._table, self.at_px, seconds * self._slowness

        def place(share: float) -> Array:
            return np.asarray(start_px + (to_px - start_px) * motion.ease(share))

        table.stage.hand.move(table.now_s, seconds, lambda share: self._pose(place(share), grip))
        for die in holding:
            die.track.move(table.now_s, seconds, self._carried(table.pose(die), to_px - start_px))
        self.at_px = to_px
        table.wait(seconds)

    def stay(self, seconds: float, grip: Grip, tremble_px: float = 0.0) -> None:
        table, at_px = self._table, self.at_px

        def pose(share: float) -> HandPose:
            sway = np.sin(share * seconds * np.array([2.3, 3.1])) * np.sin(share * np.pi)
            return self._pose(at_px + tremble_px * sway, grip)

        table.stage.hand.move(table.now_s, seconds, pose)
        table.wait(seconds)

    def leave(self, seconds: float, grip: Grip, holding: Sequence[SimDie] = ()) -> None:
        self.go(self._out_of_view(self.at_px), seconds, grip, holding)
        self._table.stage.hand.set(self._table.now_s, None)
        self._table.vanish(holding)

    def _pose(self, at_px: Array, grip: Grip) -> HandPose:
        return HandPose(at_px, self._seat, grip, self._size)

    def _carried(self, pose: Pose, by_px: Array) -> motion.Path:
        lens = self._table.stage.lens
        start_px = lens.project(pose.centre)
        return lambda share: Pose(
            lens.unproject(start_px + by_px * motion.ease(share), pose.centre[2]), pose.turn
        )

    def _out_of_view(self, from_px: Array) -> Array:
        rig, margin = self._table.rig, (REACH + 1) * self._size * self._table.stage.lens.die_px
        limits = np.where(self.homeward > 0, (rig.width + margin, rig.height + margin), -margin)
        steps = np.abs(limits - from_px) / np.maximum(np.abs(self.homeward), 1e-6)
        return np.asarray(from_px + self.homeward * steps.min())


def throw(table: SimTable, values: Values = 5) -> Thrown:
    """Throw dice; ends when the last one rests."""
    return throw_to(table, table.resting_poses(values))


def throw_to(table: SimTable, poses: Sequence[Pose]) -> Thrown:
    """Throw dice that come to rest exactly in `poses`."""
    arm, thrown = let_go(table, poses)
    arm.leave(0.3, Grip.OPEN)
    table.now_s = thrown.rest_s
    return thrown


def let_go(table: SimTable, poses: Sequence[Pose]) -> tuple[Arm, Thrown]:
    """The start of a throw. It ends with the dice in flight and the open hand still over the tray."""
    lens, start_s = table.stage.lens, table.now_s
    middle_px = lens.project(np.zeros(3))
    arm = Arm(table, middle_px, throwing=True)
    arm.go(middle_px + arm.homeward * lens.die_px * table.rng.uniform(2.5, 4), 0.25, Grip.FIST)
    thrown = launch(table, poses, arm.at_px + arm.homeward * lens.die_px * 3.5)
    arm.stay(0.08, Grip.OPEN)
    return arm, replace(thrown, start_s=start_s)


def launch(table: SimTable, poses: Sequence[Pose], from_px: Array) -> Thrown:
    """Set dice flying from a point above the tray, each by way of the far wall. This takes no time."""
    rng, source, dice = table.rng, table.stage.lens.unproject(from_px, 1.6), []
    for pose in poses:
        far_wall = table.rig.tray.edge(np.arctan2(*(pose.centre - source)[1::-1]) + rng.normal(0, 0.4), -0.7)
        rebound = far_wall + (pose.centre[:2] - far_wall) * rng.uniform(0, 0.6)
        path = motion.tumble(source + np.append(rng.uniform(-0.9, 0.9, 2), 0), rebound, pose, rng)
        dice.append(die := table.add(path(0), table.now_s))
        die.track.move(table.now_s, rng.uniform(0.55, 0.95), path)
    rest_s = max(die.track.end_s for die in dice)
    return Thrown(tuple(dice), tuple(pose.value for pose in poses), table.now_s, rest_s)


def pick_up(table: SimTable, dice: Sequence[SimDie] | None = None, *, reach_s: float = 0.35) -> None:
    """Take `dice`, or all of them, one after another. The hand is on the first after `reach_s`."""
    left = list(table.dice if dice is None else dice)
    if not left:
        return
    arm = Arm(table, pixel_of(table, left[0]))
    arm.go(pixel_of(table, left[0]), reach_s, Grip.OPEN)
    while True:
        die = left.pop(0)
        if not left:
            arm.stay(0.08, Grip.PINCH)
            arm.leave(0.3, Grip.PINCH, [die])
            return
        pose = table.pose(die)
        palm = table.stage.lens.unproject(arm.at_px + arm.homeward * table.stage.lens.die_px * 3, 1.0)
        die.track.move(table.now_s, 0.08, motion.glide(pose, palm))
        arm.stay(0.08, Grip.PINCH)
        table.vanish([die])
        left.sort(key=lambda other: float(np.hypot(*(pixel_of(table, other) - arm.at_px))))
        arm.go(pixel_of(table, left[0]), 0.16, Grip.PINCH)


def slide(table: SimTable, dice: Sequence[SimDie], to: Sequence[Array] | None = None) -> None:
    """Push dice with one finger to the points `to`, or aside to the wall."""
    if not dice:
        return
    arm, lens = Arm(table, pixel_of(table, dice[0])), table.stage.lens
    aside = table.rig.tray.edge(table.rng.uniform(0, 2 * np.pi), -0.9)
    for index, die in enumerate(dice):
        pose = table.pose(die)
        end = np.append(table.free_place(near=aside, within=1) if to is None else to[index], 0.5)
        fingertip = arm.homeward * lens.die_px * 0.35
        arm.go(lens.project(pose.centre) + fingertip, 0.3, Grip.POINT)
        seconds = 0.15 + 0.05 * float(np.linalg.norm(end - pose.centre))
        path = motion.glide(pose, end, table.rng.uniform(-0.5, 0.5))
        die.track.move(table.now_s, seconds * table.slowness, path)
        arm.go(lens.project(end) + fingertip, seconds, Grip.POINT)
    arm.leave(0.3, Grip.POINT)


def pixel_of(table: SimTable, die: SimDie) -> Array:
    return table.stage.lens.project(table.pose(die).centre + table.stage.tray_shift.at(table.now_s))
