"""What people do with dice. Each habit starts at `table.now_s` and moves it on to its end."""

from collections.abc import Sequence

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


def throw(
    table: SimTable,
    values: Values = 5,
    *,
    hand: bool = True,
    spin_s: float = 0.0,
    lean: bool = False,
    stack: bool = False,
    touching: bool = False,
    linger_s: float = 0.0,
) -> Thrown:
    """Throw dice; ends when the last one rests. Without `hand`, they fly in from out of view.

    The last die can spin on for `spin_s`, `lean` on the wall, or land on top of the first (`stack`).
    The throwing hand can `linger_s` at the side of the tray while they roll.
    """
    poses = table.resting_poses(values, touching=touching)
    if lean:
        poses[-1] = _against_wall(table, poses)
    if stack:
        x, y = poses[0].centre[:2] + table.rng.uniform(-0.25, 0.25, 2)
        poses[-1] = Pose.lying(poses[-1].value, x, y, table.rng.uniform(0, 6), level=1)
    return throw_to(table, poses, hand=hand, spin_s=spin_s, linger_s=linger_s)


def throw_to(
    table: SimTable, poses: Sequence[Pose], *, hand: bool = True, spin_s: float = 0.0, linger_s: float = 0.0
) -> Thrown:
    """Throw dice that come to rest exactly in `poses`."""
    rng, lens, start_s = table.rng, table.stage.lens, table.now_s
    middle_px = lens.project(np.zeros(3))
    arm = Arm(table, middle_px, throwing=True)
    if hand:
        arm.go(middle_px + arm.homeward * lens.die_px * rng.uniform(2.5, 4), 0.25, Grip.FIST)
    source = lens.unproject(arm.at_px + arm.homeward * lens.die_px * (3.5 if hand else -2.5), 1.6)
    dice = []
    for pose in poses:
        far_wall = table.rig.tray.edge(np.arctan2(*(pose.centre - source)[1::-1]) + rng.normal(0, 0.4), -0.7)
        rebound = far_wall + (pose.centre[:2] - far_wall) * rng.uniform(0, 0.6)
        whirl = motion.spin(pose, spin_s) if spin_s and pose is poses[-1] else None
        start = source + np.append(rng.uniform(-0.9, 0.9, 2), 0)
        path = motion.tumble(start, rebound, whirl(0) if whirl else pose, rng)
        dice.append(die := table.add(path(0), table.now_s))
        die.track.move(table.now_s, rng.uniform(0.55, 0.95), path)
        if whirl:
            die.track.move(die.track.end_s, spin_s, whirl)
    if hand:
        arm.stay(0.08, Grip.OPEN)
        if linger_s:
            arm.go(arm.at_px + arm.homeward * lens.die_px * 1.5, 0.2, Grip.OPEN)
            arm.stay(linger_s, Grip.OPEN, tremble_px=lens.die_px * 0.5)
        arm.leave(0.3, Grip.OPEN)
    rest_s = max(die.track.end_s for die in dice)
    table.now_s = max(rest_s, table.now_s) if linger_s else rest_s
    return Thrown(tuple(dice), tuple(pose.value for pose in poses), start_s, rest_s)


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


def _against_wall(table: SimTable, poses: Sequence[Pose]) -> Pose:
    tray = table.rig.tray
    others = [pose.centre[:2] for pose in (*poses[:-1], *map(table.pose, table.dice))]
    places = [tray.edge(angle, -0.45) for angle in table.rng.uniform(0, 2 * np.pi, 12)]
    x, y = max(places, key=lambda place: min((np.hypot(*(place - other)) for other in others), default=0))
    outward = np.array([tray.distance(x + 0.01, y), tray.distance(x, y + 0.01)]) - tray.distance(x, y)
    return motion.leaning(Pose.lying(poses[-1].value, x, y), outward, table.rng.uniform(0.5, 0.75))
