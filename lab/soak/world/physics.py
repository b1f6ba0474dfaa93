"""Rigid-body motion of dice in a tray, by MuJoCo. Lengths are in die widths, as in the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations, product

import mujoco
import numpy as np

from vision.simulator.cube import Pose
from vision.simulator.rig import Array, SimTray

DIE_M = 0.016
METRE = 1 / DIE_M
STEP_S = 1 / 1500
STEPS_A_SAMPLE = 10
SAMPLE_S = STEP_S * STEPS_A_SAMPLE
LONGEST_S = 2.5  # Dice that still move this long after the last release count as never resting.
GONE = 22.0  # This far from the tray's middle, a die is out of every picture and is not waited for.
STILL, STILL_SAMPLES = 0.004, 6  # Dice rest when they move less than STILL widths in so many samples.
FINGER_RADIUS = 0.5
# A cube with rounded edges. A plain bevel would be flat enough for a die to stand on.
_CORNERS = {
    point
    for signs in product((-1, 1), repeat=3)
    for lengths in (*permutations((0.5, 0.39, 0.39)), *permutations((0.468, 0.468, 0.39)), (0.454,) * 3)
    for point in [tuple(np.multiply(signs, lengths) * DIE_M)]
}
_MESH = " ".join(f"{part:.6f}" for point in sorted(_CORNERS) for part in point)
_TURNS = [
    np.diag(signs)[list(order)] for order in permutations(range(3)) for signs in product((-1, 1), repeat=3)
]
_SYMMETRIES = [turn for turn in _TURNS if np.linalg.det(turn) > 0]


@dataclass(frozen=True)
class Surface:
    friction: float = 0.55  # from 0.3 for varnish to 0.8 for felt
    damping: float = 420.0  # of a contact, in 1/s: from 250, which bounces, to 600


@dataclass(frozen=True)
class RigidBody:
    """A die as the simulation begins: lying there or, with a velocity, let go after `after_s`."""

    pose: Pose
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    spin: Array = field(default_factory=lambda: np.zeros(3))  # about the die's own axes, in radians a second
    after_s: float = 0.0


@dataclass(frozen=True)
class Push:
    """A fingertip, or the cupped edge of a hand `width` across, that moves over the floor."""

    start: Array
    end: Array
    seconds: float
    width: float = 0.0


@dataclass(frozen=True)
class Cup:
    """A cup that stands upside down."""

    centre: Array
    radius: float


@dataclass(frozen=True)
class Flight:
    """One die's poses, every SAMPLE_S from the start of the simulation."""

    samples: Array  # (n, 7): centre and quaternion
    relabel: Array = field(default_factory=lambda: np.eye(3))

    def at(self, time_s: float) -> Pose:
        place = min(max(time_s / SAMPLE_S, 0), len(self.samples) - 1)
        first = int(place)
        before, after = self.samples[first], self.samples[min(first + 1, len(self.samples) - 1)]
        mixed, turn = before + (after - before) * (place - first), np.zeros(9)
        mujoco.mju_quat2Mat(turn, mixed[3:] / np.linalg.norm(mixed[3:]))
        return Pose(mixed[:3], turn.reshape(3, 3) @ self.relabel)

    @property
    def end(self) -> Pose:
        return self.at(np.inf)

    def moving(self, by: float) -> tuple[float, float] | None:
        """From when it is more than `by` from its first pose until it is within `by` of its last."""
        left, to_go = (np.flatnonzero(self._distances(self.samples[index]) > by) for index in (0, -1))
        if not (len(left) and len(to_go)):
            return None
        return min(left[0] - 1, to_go[-1]) * SAMPLE_S, (to_go[-1] + 1) * SAMPLE_S

    @property
    def creeps(self) -> bool:
        """MuJoCo's friction never quite holds, so a propped die can sink slowly, as no real one does."""
        roughly, nearly = self.moving(0.35) or (0, 0), self.moving(0.06) or (0, 0)
        return nearly[1] - max(roughly[1], nearly[0]) > 0.3

    def showing(self, value: int) -> "Flight":
        """The same motion by a die that was held another way up, so that it ends with `value` on top."""
        end = replace(self, relabel=np.eye(3)).end
        return replace(
            self, relabel=next(s for s in _SYMMETRIES if Pose(end.centre, end.turn @ s).value == value)
        )

    def _distances(self, sample: Array) -> Array:
        """About how far the corners are from where `sample` has them."""
        return np.asarray(np.linalg.norm((self.samples - sample) * (1, 1, 1, 1.5, 1.5, 1.5, 1.5), axis=1))


def simulate(
    tray: SimTray,
    surface: Surface,
    bodies: Sequence[RigidBody],
    push: Push | None = None,
    cup: Cup | None = None,
) -> list[Flight] | None:
    """Each body's flight until all lie still, or None if they never do."""
    model = mujoco.MjModel.from_xml_string(_world(tray, surface, len(bodies), push, cup))
    data, count = mujoco.MjData(model), len(bodies)
    places, speeds = data.qpos[: 7 * count].reshape(count, 7), data.qvel[: 6 * count].reshape(count, 6)
    starts = np.array([_state(body.pose) for body in bodies])
    releases = [round(body.after_s / SAMPLE_S) for body in bodies]
    busy_until = max(*releases, round(push.seconds / SAMPLE_S) if push else 0)
    # Until it is let go, a die falls freely far above the table.
    places[:, :3] = [(index, 0, 100) for index in range(count)]
    samples = []
    for index in range(busy_until + round(LONGEST_S / SAMPLE_S)):
        for die, body in enumerate(bodies):
            if releases[die] == index:
                places[die], speeds[die] = starts[die], (*(body.velocity * DIE_M), *body.spin)
        if push:
            share = min((index + 0.5) * SAMPLE_S / push.seconds, 1)
            data.qvel[-2:] = (push.end - push.start) * (DIE_M * 6 * share * (1 - share) / push.seconds)
        samples.append(places.copy())
        mujoco.mj_step(model, data, STEPS_A_SAMPLE)
        if index >= busy_until + STILL_SAMPLES:
            moved = np.abs((places - samples[-STILL_SAMPLES]) * (METRE, METRE, METRE, 2, 2, 2, 2)).max(axis=1)
            if ((moved < STILL) | (np.abs(places[:, :2]).max(axis=1) > GONE * DIE_M)).all():
                break
    else:
        return None
    record = np.array(samples)
    for die, release in enumerate(releases):
        record[:release, die] = starts[die]
    record[..., :3] *= METRE
    return [Flight(record[:, die]) for die in range(count)]


def _state(pose: Pose) -> Array:
    quaternion = np.zeros(4)
    mujoco.mju_mat2Quat(quaternion, np.ascontiguousarray(pose.turn, float).ravel())
    return np.concatenate([pose.centre * DIE_M, quaternion])


def _world(tray: SimTray, surface: Surface, dice: int, push: Push | None, cup: Cup | None) -> str:
    walls = _ring(cup.centre, (cup.radius,) * 12, 0.3, 8) if cup else ""
    if tray.shape == "round":
        walls += _ring(np.zeros(2), (tray.half_depth,) * 20, tray.wall_width, tray.wall_height)
    elif tray.shape == "square":
        walls += _ring(np.zeros(2), (tray.half_width, tray.half_depth) * 2, tray.wall_width, tray.wall_height)
    # A mesh touches a plane at only three points, on which a die chatters and walks. So the floor meets
    # balls in the die's corners, which have the same outline.
    balls = "".join(
        f'<geom size="{_metres(0.11)}" pos="{_metres(*corner)}" mass="0" contype="0" conaffinity="4"/>'
        for corner in product((-0.39, 0.39), repeat=3)
    )
    die = f'<body><freejoint/><geom type="mesh" mesh="die" density="1200" contype="3"/>{balls}</body>'
    return f"""<mujoco>
      <size memory="1M"/>
      <option timestep="{STEP_S}" cone="elliptic"/>
      <default>
        <geom condim="6" friction="{surface.friction} 0.0006 0.0001" solref="-400000 {-surface.damping}"/>
      </default>
      <asset><mesh name="die" vertex="{_MESH}"/></asset>
      <worldbody>
        <geom type="plane" size="0 0 1" contype="4" conaffinity="0"/>
        {walls}{die * dice}{_fingers(push) if push else ""}
      </worldbody>
    </mujoco>"""


def _ring(centre: Array, reaches: Sequence[float], thickness: float, height: float) -> str:
    """Straight walls evenly around `centre`, each with its inner side at its reach."""
    half_length, walls = (max(reaches) + thickness) * np.tan(np.pi / len(reaches)), []
    for index, reach in enumerate(reaches):
        angle = 2 * np.pi * index / len(reaches)
        middle = centre + (reach + thickness / 2) * np.array([np.cos(angle), np.sin(angle)])
        length = reaches[index - 1] + thickness if len(reaches) == 4 else half_length
        walls.append(
            f'<geom type="box" pos="{_metres(*middle, height / 2)}" euler="0 0 {np.degrees(angle)}"'
            f' size="{_metres(thickness / 2, length, height / 2)}"/>'
        )
    return "".join(walls)


def _fingers(push: Push) -> str:
    """Heavy, so that no die slows them, and soft. They touch only dice."""
    ahead = (push.end - push.start) / np.linalg.norm(push.end - push.start)
    across = np.array([-ahead[1], ahead[0]])
    tips = [(*(ahead * push.width / 4 + side * across * push.width / 2), 0) for side in (-1, 1)]
    geoms = "".join(
        f'<geom type="capsule" fromto="0 0 0 {_metres(*tip)}" size="{FINGER_RADIUS * DIE_M}" mass="50"'
        ' contype="0" conaffinity="2" priority="1" condim="1" solref="-100000 -600"/>'
        for tip in (tips if push.width else [(0, 0, 2)])
    )
    joints = '<joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/>'
    return f'<body pos="{_metres(*push.start, 0.35)}">{joints}{geoms}</body>'


def _metres(*lengths: float) -> str:
    return " ".join(f"{length * DIE_M:.6f}" for length in lengths)
