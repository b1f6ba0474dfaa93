"""More of what people do with dice, beyond the throwing and picking up that the demo needs."""

from collections.abc import Sequence

import numpy as np

from lab.simulator import more_motion
from vision.simulator import motion
from vision.simulator.cube import Pose
from vision.simulator.habits import Arm, launch, let_go, pixel_of, slide, throw_to
from vision.simulator.hand import Grip
from vision.simulator.rig import Array
from vision.simulator.stage import SimDie
from vision.simulator.table import SimTable, Thrown, Values


def throw_unseen(table: SimTable, values: Values = 5) -> Thrown:
    """Dice fly in from out of view, with no hand to be seen."""
    lens = table.stage.lens
    arm = Arm(table, lens.project(np.zeros(3)))
    thrown = launch(table, table.resting_poses(values), arm.at_px - arm.homeward * lens.die_px * 2.5)
    table.now_s = thrown.rest_s
    return thrown


def throw_and_linger(table: SimTable, values: Values, seconds: float) -> Thrown:
    """The throwing hand stays at the side of the tray while the dice roll."""
    arm, thrown = let_go(table, table.resting_poses(values))
    die_px = table.stage.lens.die_px
    arm.go(arm.at_px + arm.homeward * die_px * 1.5, 0.2, Grip.OPEN)
    arm.stay(seconds, Grip.OPEN, tremble_px=die_px * 0.5)
    arm.leave(0.3, Grip.OPEN)
    table.now_s = max(thrown.rest_s, table.now_s)
    return thrown


def throw_spinning(table: SimTable, values: Values, seconds: float) -> Thrown:
    """The last die spins on for so long."""
    poses = table.resting_poses(values)
    whirl = more_motion.spin(poses[-1], seconds)
    thrown = throw_to(table, [*poses[:-1], whirl(0)])
    track = thrown.dice[-1].track
    track.move(track.end_s, seconds, whirl)
    table.now_s = max(thrown.rest_s, track.end_s)
    return Thrown(thrown.dice, tuple(pose.value for pose in poses), thrown.start_s, table.now_s)


def throw_leaning(table: SimTable, values: Values) -> Thrown:
    """The last die ends up leaning on the wall."""
    poses = table.resting_poses(values)
    return throw_to(table, [*poses[:-1], _against_wall(table, poses)])


def throw_stacked(table: SimTable, values: Values) -> Thrown:
    """The last die lands on top of the first."""
    *poses, last = table.resting_poses(values)
    x, y = poses[0].centre[:2] + table.rng.uniform(-0.25, 0.25, 2)
    return throw_to(table, [*poses, Pose.lying(last.value, x, y, table.rng.uniform(0, 6), level=1)])


def drop(table: SimTable, values: Values = 5) -> Thrown:
    """Let dice fall from a low hand, as a small child does: they roll only a little way."""
    rng, lens, start_s = table.rng, table.stage.lens, table.now_s
    poses = table.resting_poses(values, near=table.free_place(), within=1.5)
    middle_px = lens.project(np.mean([pose.centre for pose in poses], axis=0))
    arm = Arm(table, middle_px, throwing=True)
    arm.go(middle_px + arm.homeward * lens.die_px * rng.uniform(0, 1), 0.3, Grip.FIST)
    palm, dice = lens.unproject(arm.at_px + arm.homeward * lens.die_px * 2.5, 1.0), []
    for pose in poses:
        start = (palm + pose.centre) / 2 if len(poses) > 1 else palm
        path = motion.tumble(start, (start + pose.centre)[:2] / 2, pose, rng)
        dice.append(die := table.add(path(0), table.now_s))
        die.track.move(table.now_s, rng.uniform(0.35, 0.55), path)
    arm.leave(0.25, Grip.OPEN)
    table.now_s = max(die.track.end_s for die in dice)
    return Thrown(tuple(dice), tuple(pose.value for pose in poses), start_s, table.now_s)


def throw_one_out(table: SimTable, values: Sequence[int]) -> Thrown:
    """Throw `values` and one more die, which bounces out of the tray and out of view."""
    far = table.rig.tray.edge(table.rng.uniform(0, 2 * np.pi), 12)
    thrown = throw_to(table, [*table.resting_poses(values), Pose.lying(1, far[0], far[1])])
    table.vanish(thrown.dice[-1:])
    return Thrown(thrown.dice[:-1], thrown.values[:-1], thrown.start_s, thrown.rest_s)


def throw_against(table: SimTable, values: Sequence[int], old: SimDie, *, tip: bool) -> Thrown:
    """Throw dice, one of which stops beside `old` and shoves it, or knocks it over onto another face."""
    pose = table.pose(old)
    onward = 1.5 * np.array([-np.cos(table.seat), np.sin(table.seat)])  # away from the player
    away = table.free_place(near=pose.centre[:2] + onward, within=0.5) - pose.centre[:2]
    hit_s = table.now_s + table.rng.uniform(0.6, 0.8)
    if tip:
        old.track.move(hit_s, 0.18, more_motion.topple(pose, away))
    else:
        end = pose.centre + np.append(away, 0) * table.rng.uniform(0.2, 1)
        old.track.move(hit_s, 0.15, motion.glide(pose, end, table.rng.uniform(-0.6, 0.6)))
    striker = table.resting_poses(values[:1], near=pose.centre[:2] - onward, within=1.0)
    poses = list(striker)
    for value in values[1:]:
        x, y = table.free_place([other.centre[:2] for other in poses])
        poses.append(Pose.lying(value, x, y, table.rng.uniform(0, 2 * np.pi)))
    return throw_to(table, poses)


def nudge(table: SimTable, die: SimDie) -> None:
    """Shift a die by about its own width, with the same face up."""
    slide(table, [die], [table.free_place(near=table.pose(die).centre[:2], within=1.5)])


def tip_over(table: SimTable, die: SimDie) -> None:
    """Roll a die onto its next face with no hand near, as when another die hits it. Takes no time."""
    pose = table.pose(die)
    towards = table.free_place(near=pose.centre[:2], within=1.5) - pose.centre[:2]
    die.track.move(table.now_s, 0.18, more_motion.topple(pose, towards))


def set_down(table: SimTable, values: Values, *, outside: bool = False) -> list[SimDie]:
    """Put dice down one by one, in the tray or `outside` it."""
    dice = []
    for pose in table.resting_poses(values):
        if outside:
            pose = Pose(np.append(_beside_tray(table), 0.5), pose.turn)
        spot_px = table.stage.lens.project(pose.centre)
        arm = Arm(table, spot_px)
        die = table.add(Pose(table.stage.lens.unproject(arm.at_px, 0.5), pose.turn), table.now_s)
        arm.go(spot_px, 0.4, Grip.PINCH, [die])
        arm.stay(0.1, Grip.PINCH)
        arm.leave(0.3, Grip.PINCH)
        dice.append(die)
    return dice


def cup(table: SimTable, values: Values = 5) -> Thrown:
    """Bring a cup down on the tray and lift it off the dice; ends when it is out of view."""
    start_s, spot = table.now_s, table.free_place() * 0.4
    spot_px = table.stage.lens.project([*spot, 0.5])
    arm = Arm(table, spot_px)
    arm.go(spot_px, 0.4, Grip.CUP)
    poses = table.resting_poses(values, near=spot, within=1.5)
    dice = tuple(table.add(pose, table.now_s) for pose in poses)
    arm.stay(0.5, Grip.CUP)
    arm.leave(0.4, Grip.CUP)
    return Thrown(dice, tuple(pose.value for pose in poses), start_s, table.now_s)


def pass_hand(table: SimTable, seconds: float = 1.0) -> None:
    """Sweep a hand across the tray, touching nothing."""
    first_px, last_px = (table.stage.lens.project([*table.free_place(), 1]) for _ in range(2))
    arm = Arm(table, first_px)
    arm.go(first_px, seconds / 3, Grip.OPEN)
    arm.go(last_px, seconds / 3, Grip.OPEN)
    arm.leave(seconds / 3, Grip.OPEN)


def rest_hand(table: SimTable, seconds: float = 2.0, over: SimDie | None = None) -> None:
    """Lay a hand in the tray, or `over` a die, and keep it nearly still."""
    spot_px = pixel_of(table, over) if over else table.stage.lens.project([*table.free_place(), 1])
    arm = Arm(table, spot_px)
    arm.go(spot_px - arm.homeward * table.stage.lens.die_px * (3 if over else 0), 0.4, Grip.OPEN)
    arm.stay(seconds, Grip.OPEN, tremble_px=table.rng.uniform(0, 1.5))
    arm.leave(0.35, Grip.OPEN)


def fidget_outside(table: SimTable, seconds: float = 2.0) -> None:
    """Move a hand about beside the tray."""
    seat, table.seat = table.seat, 0.0
    lens, tray = table.stage.lens, table.rig.tray
    rim_px = max(lens.project([*tray.edge(way, tray.wall_width), 0])[0] for way in (0, np.pi))
    spot_px = np.array([rim_px + 1.8 * lens.die_px, table.rig.height / 2])
    arm = Arm(table, spot_px)
    for _ in range(4):
        arm.go(spot_px + np.array([0, table.rng.uniform(-2, 2) * lens.die_px]), seconds / 5, Grip.OPEN)
    arm.leave(seconds / 5, Grip.OPEN)
    table.seat = seat


def _beside_tray(table: SimTable) -> Array:
    """A free point of the table to the left or right of the tray; it may be out of view."""
    tray, others = table.rig.tray, [table.pose(die).centre[:2] for die in table.dice]
    angles = table.rng.uniform(-0.5, 0.5, 12) + np.pi * table.rng.integers(2, size=12)
    places = [tray.edge(angle, tray.wall_width + 1.2) for angle in angles]
    return max(places, key=lambda place: min((np.hypot(*(place - other)) for other in others), default=0))


def _against_wall(table: SimTable, poses: Sequence[Pose]) -> Pose:
    tray = table.rig.tray
    others = [pose.centre[:2] for pose in (*poses[:-1], *map(table.pose, table.dice))]
    places = [tray.edge(angle, -0.45) for angle in table.rng.uniform(0, 2 * np.pi, 12)]
    x, y = max(places, key=lambda place: min((np.hypot(*(place - other)) for other in others), default=0))
    outward = np.array([tray.distance(x + 0.01, y), tray.distance(x, y + 0.01)]) - tray.distance(x, y)
    return more_motion.leaning(Pose.lying(poses[-1].value, x, y), outward, table.rng.uniform(0.5, 0.75))
