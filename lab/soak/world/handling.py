"""What a hand does to dice between throws. Dice in the way of a push are moved by physics."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from lab.simulator import more_motion
from lab.soak.world.physics import Push
from lab.soak.world.table import Lie, PhysicsTable
from vision.simulator import Pose, SimDie, motion
from vision.simulator.habits import Arm
from vision.simulator.hand import Grip
from vision.simulator.rig import Array

HAND_WIDTH = 3.6  # of the cupped fingers of a hand of size 1


class Reach:
    """One visit of the hand, in which it can do several things."""

    def __init__(self, table: PhysicsTable) -> None:
        self._table = table
        self._arm: Arm | None = None

    def take(self, dice: Sequence[SimDie]) -> None:
        """Pick dice up one by one, the nearest first."""
        table, left = self._table, [die for die in dice if die in self._table.dice]
        while left:
            die = min(left, key=lambda each: self._distance_to(table.pose(each).centre))
            left.remove(die)
            arm = self._go(table.pose(die).centre, Grip.PINCH)
            die.track.move(table.now_s, 0.07, motion.glide(table.pose(die), self._palm(arm)))
            arm.stay(0.07, Grip.PINCH)
            table.vanish([die])

    def put(self, value: int, place: Array, fumble_s: float = 0.0) -> SimDie:
        """Set a die down from the palm, once the fingers have taken `fumble_s` to bring it forward."""
        table, pose = self._table, Pose.lying(value, place[0], place[1], self._table.rng.uniform(0, 6))
        arm = self._go(pose.centre, Grip.PINCH)
        if fumble_s:
            arm.stay(fumble_s, Grip.PINCH, tremble_px=table.stage.lens.die_px * 0.3)
        held = Pose(self._palm(arm), pose.turn)
        die = table.add(held, table.now_s)
        die.track.move(table.now_s, 0.08, motion.glide(held, pose.centre))
        arm.stay(0.14, Grip.PINCH)
        return die

    def put_beside(self, values: Sequence[int]) -> list[SimDie]:
        """Set dice down beside the tray, in view."""
        return [self.put(value, _beside_tray(self._table)) for value in values]

    def carry(self, die: SimDie, place: Array) -> None:
        """Move a die between finger and thumb, with the same face up."""
        table, pose, end = self._table, self._table.pose(die), np.append(place, 0.5)
        arm = self._go(pose.centre, Grip.PINCH)
        die.track.move(
            table.now_s, 0.3 * table.slowness, motion.glide(pose, end, table.rng.uniform(-0.8, 0.8))
        )
        arm.go(self._pixel(end), 0.3, Grip.PINCH)
        arm.stay(0.06, Grip.PINCH)

    def turn_over(self, die: SimDie) -> None:
        """Turn a die to another face with the fingers, where it lies."""
        table, pose = self._table, self._table.pose(die)
        arm = self._go(pose.centre, Grip.PINCH)
        topple, seconds = more_motion.topple(pose, table.rng.normal(size=2)), table.rng.uniform(0.25, 0.6)
        die.track.move(
            table.now_s,
            seconds,
            lambda share: Pose(np.append(pose.centre[:2], topple(share).centre[2]), topple(share).turn),
        )
        arm.stay(seconds + 0.08, Grip.PINCH, tremble_px=table.stage.lens.die_px * 0.3)

    def push(self, die: SimDie, towards: Array, distance: float, *, whole_hand: bool = False) -> bool:
        """Push a die, and whatever is in the way. False if there is no room for that."""
        table, tray = self._table, self._table.rig.tray
        ahead, place = towards / np.linalg.norm(towards), table.pose(die).centre[:2]
        while distance > 0.2 and tray.distance(*(place + ahead * distance)) > -1.0:
            distance -= 0.2
        width = HAND_WIDTH * table.hand_size * whole_hand
        start = place - ahead * (1.3 + width / 4)  # the ends of a cupped hand are ahead of its middle
        end, seconds = place + ahead * (distance - 1), 0.2 + 0.04 * distance
        dice, push = table.in_tray(), Push(start, end, seconds * table.slowness, width)
        flights = table.simulate(dice, push=push) if distance > 0.2 else None
        # A finger that starts inside a die, or squeezes one against the wall, shoots it into the air.
        if not flights or any(f.samples[:, 2].max() > 1 or table.lie(f.end) is not Lie.FLAT for f in flights):
            return False
        grip = Grip.OPEN if whole_hand else Grip.POINT
        arm = self._go(np.append(start, 0.5), grip)
        for each, flight in zip(dice, flights, strict=True):
            table.follow(each, flight)
        arm.go(self._pixel(np.append(end, 0.5)), seconds, grip)
        arm.stay(max(0.03, *(each.track.end_s - table.now_s for each in dice)), grip)
        return True

    def jostle(self, die: SimDie) -> bool:
        """Bump a die with a finger, on the way to something else."""
        rng = self._table.rng
        return any(self.push(die, rng.normal(size=2), rng.uniform(0.3, 1.3)) for _ in range(3))

    def scoop(self, dice: Sequence[SimDie]) -> None:
        """Rake dice towards the player, close the hand on them, and pick up any that it missed."""
        table, back = self._table, self._table.towards_player()
        inside = [die for die in dice if die in table.in_tray()]
        furthest = min(inside, key=lambda die: float(table.pose(die).centre[:2] @ back), default=None)
        if furthest and self.push(furthest, back, table.rng.uniform(2, 5), whole_hand=True):
            assert self._arm
            palm = self._palm(self._arm)
            caught = [
                die for die in inside if np.hypot(*(table.pose(die).centre - palm)[:2]) < 3 * table.hand_size
            ]
            for die in caught:
                die.track.move(table.now_s, 0.12, motion.glide(table.pose(die), palm))
            self._arm.stay(0.12, Grip.PINCH)
            table.vanish(caught)
        self.take(dice)

    def leave(self) -> None:
        if self._arm:
            self._arm.leave(self._table.rng.uniform(0.22, 0.35), Grip.FIST)

    def _go(self, point: Array, grip: Grip) -> Arm:
        to_px, rng = self._pixel(point), self._table.rng
        if self._arm is None:
            self._arm = Arm(self._table, to_px)
            self._arm.go(to_px, rng.uniform(0.28, 0.4), Grip.OPEN if grip is Grip.PINCH else grip)
        else:
            self._arm.go(to_px, 0.07 + 0.018 * self._distance_to(point), grip)
        return self._arm

    def _distance_to(self, point: Array) -> float:
        if self._arm is None:
            return 0.0
        return float(np.hypot(*(self._pixel(point) - self._arm.at_px))) / self._table.stage.lens.die_px

    def _pixel(self, point: Array) -> Array:
        stage = self._table.stage
        return stage.lens.project(point + stage.tray_shift.at(self._table.now_s))

    def _palm(self, arm: Arm) -> Array:
        lens = self._table.stage.lens
        return lens.unproject(arm.at_px + arm.homeward * lens.die_px * 3.4 * self._table.hand_size, 1.0)


@contextmanager
def reach(table: PhysicsTable) -> Iterator[Reach]:
    """The hand comes in for the first thing that it does, and leaves at the end."""
    hand = Reach(table)
    yield hand
    hand.leave()


def pick_up(table: PhysicsTable, dice: Sequence[SimDie] | None = None) -> None:
    """Take `dice`, or all of them, in one reach."""
    with reach(table) as hand:
        hand.take(table.dice if dice is None else dice)


def _beside_tray(table: PhysicsTable) -> Array:
    """A free place on the table, near any dice that lie there already."""
    rng, tray = table.rng, table.rig.tray
    taken = [table.pose(die).centre[:2] for die in table.dice]
    side = next((np.pi * (x < 0) for x, y in taken if tray.distance(x, y) > 0), np.pi * rng.integers(2))
    if table.tower_bearing is not None:
        side = table.tower_bearing + np.pi
    place = np.zeros(2)
    for _ in range(60):  # if the picture has no room, the last try will do: it is out of view, or partly so
        place = tray.edge(side + rng.uniform(-0.55, 0.55), tray.wall_width + rng.uniform(1.3, 3))
        x, _ = table.stage.lens.project([*place, 1])
        margin = 0.8 * table.stage.lens.die_px
        if margin < x < table.rig.width - margin and all(np.hypot(*(place - other)) > 1.4 for other in taken):
            break
    return place
