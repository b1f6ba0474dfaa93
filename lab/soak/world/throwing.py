"""The ways of throwing dice. A throw is simulated until it ends as the script allows, and then filmed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from lab.simulator import more_motion
from lab.soak.world import tower
from lab.soak.world.physics import METRE, Cup, Flight, RigidBody
from lab.soak.world.table import AT_REST, Lie, PhysicsTable
from vision.simulator import Pose, SimDie, motion
from vision.simulator.habits import Arm
from vision.simulator.hand import Grip
from vision.simulator.lens import rotation
from vision.simulator.rig import Array
from vision.simulator.table import Values

ATTEMPTS = 300
CUP_RADIUS = 2.3
# Where up to six dice sit in a hand or cup, clear of each other however they are turned.
_HANDFUL = np.array(
    [(0.8, -0.46, 0), (-0.8, -0.46, 0), (0, 0.92, 0), (0, -0.92, 1.35), (0.8, 0.46, 1.35), (-0.8, 0.46, 1.35)]
)


class Way(Enum):
    TOSS = "toss"
    FLING = "fling"
    DROP = "drop"  # as a small child does, from a low hand that stays over them
    LOW = "low drop"  # One die is let go from the fingertips, a finger's breadth above the floor.
    POUR = "cup poured"
    CUP = "cup lifted"
    TOWER = "tower"  # see tower.build_tower
    UNSEEN = "no hand"  # from out of view


class Strike(Enum):
    """What a throw does to the dice that already lie there."""

    NONE = "no old die struck"
    MOVES = "old die struck"
    TURNS = "old die turned"


@dataclass(frozen=True)
class _Release:
    back: tuple[float, float]  # how far from the middle towards the player, as a share of the way to the wall
    height_m: tuple[float, float]
    speed_m_s: tuple[float, float]
    spin_rad_s: float
    hover_s: tuple[float, float]  # how long the hand stays afterwards
    gap_s: float = 0.0  # between one die and the next


_RELEASES = {
    Way.TOSS: _Release((0.1, 0.75), (0.04, 0.07), (0.2, 0.55), 14, (0.05, 0.35)),
    Way.FLING: _Release((0.5, 0.8), (0.035, 0.06), (0.65, 1.0), 22, (0.02, 0.15)),
    Way.DROP: _Release((-0.3, 0.6), (0.03, 0.05), (0.0, 0.12), 5, (0.2, 0.7)),
    Way.LOW: _Release((-0.5, 0.6), (0.02, 0.03), (0.0, 0.08), 5, (0.1, 0.4)),
    Way.POUR: _Release((0.1, 0.7), (0.035, 0.06), (0.25, 0.6), 16, (0.2, 0.45), gap_s=0.03),
    Way.CUP: _Release((0, 0), (0.035, 0.045), (0.1, 0.4), 14, (0.1, 0.5)),
    Way.TOWER: _Release((0, 0), (0, 0), (0.45, 0.75), 22, (0.05, 0.2)),
    Way.UNSEEN: _Release((1.5, 1.6), (0.07, 0.09), (0.6, 0.9), 18, (0, 0)),
}


@dataclass(frozen=True)
class Landed:
    """The truth about one throw."""

    dice: tuple[SimDie, ...]
    values: tuple[int, ...]
    lies: tuple[Lie, ...]
    rest_s: float  # when the last die stopped
    shown_s: float  # from when all of them lie still and uncovered
    strike: Strike = Strike.NONE

    def only(self, *lies: Lie) -> "Landed":
        kept = [index for index, lie in enumerate(self.lies) if lie in lies]
        return replace(
            self,
            dice=tuple(self.dice[index] for index in kept),
            values=tuple(self.values[index] for index in kept),
            lies=tuple(self.lies[index] for index in kept),
        )

    def joined(self, later: "Landed", table: PhysicsTable) -> "Landed":
        """Both as one roll, just after the `later` throw."""
        strike = max(self.strike, later.strike, key=list(Strike).index)
        dice, values, lies = self.dice + later.dice, self.values + later.values, self.lies + later.lies
        return Landed(dice, values, lies, later.rest_s, table.uncovered_since(dice, later.rest_s), strike)


@dataclass(frozen=True)
class _Plan:
    way: Way
    origin: Array
    bodies: list[RigidBody]


def throw(
    table: PhysicsTable,
    values: Values = 5,
    way: Way = Way.TOSS,
    *,
    allow: Collection[Lie] = (),
    strikes: Collection[Strike] = (Strike.NONE, Strike.MOVES),
    at: SimDie | None = None,
    last: Lie | None = None,
    spin_s: float = 0.0,
    hover_s: float | None = None,
    linger_s: float = 0.0,
) -> Landed:
    """Throw dice; ends when they rest and the hand has gone.

    They land flat or as `allow` says, and do one of `strikes` to the old dice, `at` one of which they can be
    aimed. The `last` die can be made to end in some other way, or to spin on for `spin_s`. The hand stays
    `hover_s` where it let go, and then `linger_s` at the tray's side.
    """
    count = values if isinstance(values, int) else len(values)
    scripted = bool(spin_s) or last in (Lie.LEANING, Lie.STACKED)
    old = table.in_tray()
    plan, flights, strike = _rehearse(table, old, count - scripted, way, allow, strikes, at, last)
    if not isinstance(values, int):
        flights[len(old) :] = map(Flight.showing, flights[len(old) :], values)

    leave = _bring_hand(table, plan)
    dice = [
        table.add(f.at(0), table.now_s + b.after_s)
        for f, b in zip(flights[len(old) :], plan.bodies, strict=True)
    ]
    rest_s = max([table.now_s, *map(table.follow, [*old, *dice], flights)])
    ends = [flight.end for flight in flights[len(old) :]]
    if scripted:
        value = int(table.rng.integers(1, 7)) if isinstance(values, int) else values[-1]
        ends.append(_rare_pose(table, value, last, ends))
        dice.append(_guide(table, plan.origin, ends[-1], spin_s))
        rest_s = max(rest_s, dice[-1].track.end_s)
    if plan.way is Way.CUP:
        table.now_s = max(rest_s - 0.2, table.now_s)
    leave(table.rng.uniform(*_RELEASES[plan.way].hover_s) if hover_s is None else hover_s, linger_s)

    table.now_s = max(table.now_s, *(die.track.end_s for die in (*old, *dice)))
    shown_s = table.uncovered_since(dice, rest_s)
    return Landed(
        tuple(dice), tuple(end.value for end in ends), tuple(map(table.lie, ends)), rest_s, shown_s, strike
    )


def _rehearse(
    table: PhysicsTable,
    old: Sequence[SimDie],
    count: int,
    way: Way,
    allow: Collection[Lie],
    strikes: Collection[Strike],
    at: SimDie | None,
    last: Lie | None,
) -> tuple[_Plan, list[Flight], Strike]:
    leaves = last in (Lie.OUTSIDE, Lie.GONE)
    for attempt in range(ATTEMPTS):
        aim = at if at or Strike.NONE in strikes else old[attempt % len(old)]
        target = table.pose(aim).centre[:2] if aim else None
        # Someone whose dice keep running off the table throws more gently.
        plan = _plan(table, count, way, target, vigour=max(0.7 ** (attempt + 1), 0.2))
        if leaves:
            plan.bodies[-1] = _over_wall(table, plan.bodies[-1], far=last is Lie.GONE)
        cup = Cup(plan.origin[:2], CUP_RADIUS) if plan.way is Way.CUP else None
        flights = table.simulate(old, plan.bodies, cup=cup)
        if flights is None or any(flight.creeps for flight in flights):
            continue
        lies = [table.lie(flight.end) for flight in flights]
        if leaves and lies.pop() is not last:
            continue
        # Under a cup a die may lean on the cup itself, and would fall when that is lifted.
        allowed = {Lie.FLAT, *allow} - ({Lie.LEANING} if cup else set())
        strike = _strike([table.pose(die) for die in old], flights)
        moved = {
            lie for lie, flight in zip(lies[: len(old)], flights, strict=False) if flight.moving(AT_REST)
        }
        if moved <= {Lie.FLAT} and set(lies[len(old) :]) <= allowed and strike in strikes:
            return plan, flights, strike
    raise ValueError(
        f"No {way.value} of {count} dice ended as asked in {ATTEMPTS} tries. Allow more outcomes."
    )


def _strike(before: Sequence[Pose], flights: Sequence[Flight]) -> Strike:
    if any(pose.value != flight.end.value for pose, flight in zip(before, flights, strict=False)):
        return Strike.TURNS
    return (
        Strike.MOVES if any(flight.moving(3 * AT_REST) for flight in flights[: len(before)]) else Strike.NONE
    )


def _plan(table: PhysicsTable, count: int, way: Way, target: Array | None, vigour: float) -> _Plan:
    rng, tray, back = table.rng, table.rig.tray, table.towards_player()
    spot = _room_for_cup(table) if way is Way.CUP else None
    if way is Way.CUP and spot is None:
        way = Way.POUR
    if way in (Way.FLING, Way.UNSEEN) and tray.shape == "bare":  # no wall would stop them
        way = Way.TOSS
    release = _RELEASES[way]
    if way is Way.TOWER:
        origin = tower.mouth(table)
        back = origin[:2] / np.linalg.norm(origin[:2])
    else:
        if spot is None:
            spot = tray.edge(np.arctan2(back[1], back[0]), -0.6) * rng.uniform(*release.back)
            spot = spot + back[::-1] * (1, -1) * rng.uniform(-2, 2)
        origin = np.append(spot, rng.uniform(*release.height_m) * METRE)
    bearing = np.arctan2(*(-back if target is None else target - origin[:2])[::-1]) + rng.normal(0, 0.2)
    # A tower has one speed. Slower, a die would stop at its mouth and the next be let go inside it.
    gently = tray.shape == "bare" and way is not Way.TOWER
    speed = rng.uniform(*release.speed_m_s) * METRE * (vigour if gently else 1)
    seats = _HANDFUL @ rotation((0, 0, 1), rng.uniform(0, 2 * np.pi)) * (way is not Way.TOWER)
    # The lowest and foremost go first, so that none is let go inside another.
    ahead = np.array([np.cos(bearing), np.sin(bearing), -10])
    seats = seats[:count][np.argsort(-seats[:count] @ ahead)]
    gap_s = 2.2 / speed if way is Way.TOWER else release.gap_s
    bodies = []
    for index in range(count):
        heading = rng.uniform(0, 2 * np.pi) if way is Way.CUP else bearing + rng.normal(0, 0.14)
        velocity = speed * rng.uniform(0.85, 1.15) * np.array([np.cos(heading), np.sin(heading), -0.1])
        pose = Pose(origin + seats[index] * (count > 1), _any_turn(rng))
        bodies.append(RigidBody(pose, velocity, rng.normal(0, release.spin_rad_s, 3), index * gap_s))
    return _Plan(way, origin, bodies)


def _any_turn(rng: np.random.Generator) -> Array:
    """Every orientation is equally likely."""
    quaternion = rng.normal(size=4)
    return rotation(quaternion[1:], 2 * np.arccos(quaternion[0] / np.linalg.norm(quaternion)))


def _room_for_cup(table: PhysicsTable) -> Array | None:
    old = [table.pose(die).centre[:2] for die in table.in_tray()]
    for spot in table.rng.uniform(-4, 4, (40, 2)):
        clear = all(np.hypot(*(spot - place)) > CUP_RADIUS + 1.2 for place in old)
        if clear and table.rig.tray.distance(*spot) < -CUP_RADIUS - 0.4:
            return np.asarray(spot)
    return None


def _over_wall(table: PhysicsTable, body: RigidBody, far: bool) -> RigidBody:
    """The same die, let slip so that it clears the wall to one side."""
    rng, tray = table.rng, table.rig.tray
    bearing = rng.uniform(-0.5, 0.5) + np.pi * rng.integers(2)
    landing = tray.edge(bearing, tray.wall_width + (rng.uniform(4, 8) if far else rng.uniform(0.5, 1.5)))
    seconds = 0.2 if far else 0.3
    rising = 9.81 * METRE * seconds / 2 - body.pose.centre[2] / seconds
    return replace(body, velocity=np.append((landing - body.pose.centre[:2]) / seconds, rising))


def _bring_hand(table: PhysicsTable, plan: _Plan) -> Callable[[float, float], None]:
    """Script the hand up to the release, and return what scripts the rest from its hover and linger times."""
    lens, way = table.stage.lens, plan.way
    if way is Way.UNSEEN:
        return lambda hover_s, linger_s: None
    cup = {Way.CUP: Grip.CUP, Way.POUR: Grip.POUR}.get(way)
    point = tower.opening(table) if way is Way.TOWER else plan.origin * (1, 1, 0.5 if way is Way.CUP else 1)
    spot_px = lens.project(point)
    arm = Arm(table, spot_px, throwing=True)
    palm_px = 0 if cup or way is Way.LOW else 3.3 * lens.die_px * table.hand_size
    arm.go(
        spot_px - arm.homeward * palm_px,
        table.rng.uniform(0.22, 0.4),
        cup or (Grip.PINCH if way is Way.LOW else Grip.FIST),
    )
    if way is Way.TOWER:
        arm.stay(0.3, Grip.OPEN)  # while they fall through it

    def leave(hover_s: float, linger_s: float) -> None:
        grip = cup or Grip.OPEN
        arm.stay(max(hover_s, 0.01), grip, tremble_px=0 if way is Way.CUP else lens.die_px * 0.3)
        if linger_s:
            back = table.towards_player()
            side = table.rig.tray.edge(np.arctan2(back[1], back[0]), 1.0)
            arm.go(lens.project([*side, 1]), 0.25, grip)
            arm.stay(linger_s, grip, tremble_px=lens.die_px * 0.4)
        arm.leave(table.rng.uniform(0.25, 0.45), grip)

    return leave


def _rare_pose(table: PhysicsTable, value: int, lie: Lie | None, others: Sequence[Pose]) -> Pose:
    rng, tray = table.rng, table.rig.tray
    if lie is Lie.STACKED:
        x, y = others[0].centre[:2] + rng.uniform(-0.25, 0.25, 2)
        return Pose.lying(value, x, y, rng.uniform(0, 6), level=1)
    if lie is not Lie.LEANING:
        x, y = table.free_place()
        return Pose.lying(value, x, y, rng.uniform(0, 6))
    taken = [pose.centre[:2] for die in table.dice if (pose := die.track.at(np.inf))]
    taken += [pose.centre[:2] for pose in others]
    places = [tray.edge(angle, -0.62) for angle in rng.uniform(0, 2 * np.pi, 12)]
    x, y = max(places, key=lambda place: min((np.hypot(*(place - other)) for other in taken), default=0))
    outward = np.array([tray.distance(x + 0.01, y), tray.distance(x, y + 0.01)]) - tray.distance(x, y)
    return more_motion.leaning(Pose.lying(value, x, y), outward, rng.uniform(0.5, 0.75))


def _guide(table: PhysicsTable, origin: Array, end: Pose, spin_s: float) -> SimDie:
    """A die on a scripted path, for the endings that physics gives too seldom to wait for."""
    whirl = more_motion.spin(end, spin_s) if spin_s else None
    path = motion.tumble(origin, (origin + end.centre)[:2] / 2, whirl(0) if whirl else end, table.rng)
    die = table.add(path(0), table.now_s)
    die.track.move(table.now_s, table.rng.uniform(0.5, 0.7), path)
    if whirl:
        die.track.move(die.track.end_s, spin_s, whirl)
    return die
