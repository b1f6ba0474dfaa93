"""A table that is scripted ahead, action by action, and then filmed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from vision.reading import Die, Doubt, Image
from vision.simulator.cube import Pose
from vision.simulator.rig import Array, Rig
from vision.simulator.stage import SimDie, Stage
from vision.simulator.styles import DiceStyle

Values = int | Sequence[int]  # so many dice with random values, or the values themselves
BOTTOM = np.pi / 2


@dataclass(frozen=True)
class Thrown:
    """The truth about one throw."""

    dice: tuple[SimDie, ...]
    values: tuple[int, ...]
    start_s: float
    rest_s: float  # when the last die stopped


class SimTable:
    """Actions begin at `now_s` and move it on to their end; `frames` films up to there.

    What people do is in `habits`, and what happens to the light and the camera is in `mishaps`.
    """

    def __init__(self, rig: Rig | None = None, style: DiceStyle | None = None, seed: int = 0) -> None:
        self.rig, self.style = rig or Rig(), style or DiceStyle()
        self.rng = np.random.default_rng([seed, 5])
        self.stage = Stage(self.rig, seed)
        self.now_s = 0.0
        self.seat = BOTTOM  # where the player sits, as a direction in the picture
        self.slowness = 1.0  # how many times longer the hand takes over all but throwing
        self.hand_size = 1.0  # see HandPose.size
        self.stalls: list[tuple[float, float]] = []  # the camera gives nothing between these times
        self._next_frame = self._stills = 0
        self._drops = np.random.default_rng([seed, 6])

    def frames(self, wanted: Callable[[float], bool] = lambda time_s: True) -> Iterator[tuple[Image, float]]:
        """Yield (BGR image, time_s) for all that has been scripted since the last call, if `wanted`."""
        while (time_s := self._next_frame / self.rig.fps) < self.now_s:
            self._next_frame += 1
            stalled = any(start_s <= time_s < end_s for start_s, end_s in self.stalls)
            if self._drops.random() >= self.rig.dropped and not stalled and wanted(time_s):
                yield self.stage.picture(time_s), time_s
        self.stalls = [stall for stall in self.stalls if stall[1] > self.now_s]
        self.stage.forget(self.now_s - 1)

    def picture(self) -> Image:
        """One still picture of this moment."""
        self._stills += 1
        return self.stage.picture(self.now_s, take=self._stills)

    def wait(self, seconds: float) -> None:
        self.now_s += seconds

    @contextmanager
    def meanwhile(self, after_s: float = 0.0) -> Iterator[None]:
        """Script something that begins in `after_s` and overlaps whatever is scripted next."""
        resume_s = self.now_s
        self.now_s += after_s
        yield
        self.now_s = resume_s

    @property
    def dice(self) -> list[SimDie]:
        """The dice that are on the table now, inside the tray or beside it."""
        return [die for die in self.stage.dice if die.track.at(self.now_s)]

    def pose(self, die: SimDie) -> Pose:
        pose = die.track.at(self.now_s)
        if pose is None:
            raise ValueError("That die is not on the table now.")
        return pose

    def value(self, die: SimDie) -> int:
        return self.pose(die).value

    def truth(self, dice: Sequence[SimDie] | None = None) -> list[Die]:
        """What a perfect reader would report now, for `dice` or for all."""
        return [self._seen(self.pose(die)) for die in (self.dice if dice is None else dice)]

    def lay(self, values: Values, *, touching: bool = False) -> list[SimDie]:
        """Make dice appear at rest, in no time: lying there at the start, or for a still picture."""
        return [self.add(pose, self.now_s) for pose in self.resting_poses(values, touching=touching)]

    def add(self, pose: Pose, time_s: float, style: DiceStyle | None = None) -> SimDie:
        die = SimDie(style or self.style)
        die.track.set(time_s, pose)
        self.stage.dice.append(die)
        return die

    def vanish(self, dice: Sequence[SimDie] | None = None) -> None:
        """Remove dice in no time, as a cut in a film does."""
        for die in self.dice if dice is None else dice:
            die.track.set(self.now_s, None)

    def resting_poses(
        self, values: Values, *, touching: bool = False, near: Array | None = None, within: float = 2.0
    ) -> list[Pose]:
        """Free places for dice: anywhere in the tray, in a row, or `within` so far of the point `near`."""
        faces = self.rng.integers(1, 7, values).tolist() if isinstance(values, int) else list(values)
        poses: list[Pose] = []
        for face in faces:
            if touching and poses and (beside := self._beside(poses, face)):
                poses.append(beside)
                continue
            x, y = self.free_place([pose.centre[:2] for pose in poses], near, within)
            poses.append(Pose.lying(face, x, y, self.rng.uniform(0, 2 * np.pi)))
        return poses

    def free_place(
        self, taken: Sequence[Array] = (), near: Array | None = None, within: float = 2.0
    ) -> Array:
        """A point of the tray's floor where a die touches neither the wall, a die, nor the points `taken`."""
        tray = self.rig.tray
        others = self._occupied(taken)
        for attempt in range(2000):
            if near is None:
                place = self.rng.uniform(-1, 1, 2) * (max(tray.half_width, tray.half_depth), tray.half_depth)
            else:
                place = near + self.rng.uniform(-1, 1, 2) * within * (0.7 + attempt / 300)
            if tray.distance(*place) < -0.72 and all(np.hypot(*(place - other)) > 1.38 for other in others):
                return np.asarray(place)
        raise ValueError("The tray is full: take some dice out, or make it larger.")

    def _occupied(self, taken: Sequence[Array]) -> list[Array]:
        poses = (die.track.at(time_s) for die in self.stage.dice for time_s in (self.now_s, np.inf))
        return [*taken, *(pose.centre[:2] for pose in poses if pose)]

    def _beside(self, row: list[Pose], face: int) -> Pose | None:
        last = row[-1]
        side = next(axis[:2] for axis in last.turn.T if abs(axis[2]) < 0.5)
        others = self._occupied([pose.centre[:2] for pose in row])
        for way in (side, -side, side[::-1] * (1, -1), side[::-1] * (-1, 1)):
            x, y = place = last.centre[:2] + way * 1.01
            if self.rig.tray.distance(x, y) < -0.72 and all(np.hypot(*(place - o)) > 1 for o in others):
                return Pose.lying(face, x, y, float(np.arctan2(way[1], way[0])))
        return None

    def _seen(self, pose: Pose) -> Die:
        top = pose.centre + np.array([0, 0, 0.5]) + self.stage.tray_shift.at(self.now_s)
        middle, right, ahead = self.stage.lens.project(
            [top, top + np.eye(3)[0] / 10, top + np.eye(3)[1] / 10]
        )
        size = 10 * np.sqrt(abs(np.linalg.det([right - middle, ahead - middle])))
        doubt = None if pose.flat and pose.centre[2] < 1 else Doubt.LEANING
        return Die(pose.value, float(middle[0]), float(middle[1]), float(size), 1.0, doubt)


def still(
    values: Values = 5, rig: Rig | None = None, style: DiceStyle | None = None, seed: int = 0
) -> tuple[Image, list[Die]]:
    """One picture of dice at rest, and the truth about it. For many, reuse a `SimTable`: it is far faster."""
    table = SimTable(rig, style, seed)
    table.lay(values)
    return table.picture(), table.truth()
