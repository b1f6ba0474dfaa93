"""Throws that strike old dice, by physics alone.

Few of the soak's throws tip an old die over, too few to show where tipped dice end up. With no filming or
reading, hundreds take a minute. Each is given as the tracks that a perfect reader would leave.
"""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lab.soak.world.physics import Surface
from lab.soak.world.rigs import GUIDE_RIG
from lab.soak.world.script import SEATS
from lab.soak.world.table import PhysicsTable
from lab.soak.world.throwing import Strike, Way, throw
from vision.reading import Die
from vision.simulator import SimDie
from vision.tracking import tuning
from vision.tracking.expectation import Expectation
from vision.tracking.tracks import Arrival, Presence, Track, distance, ids_of

THROWS_A_SEED = 20
WAYS = (Way.TOSS, Way.TOSS, Way.FLING, Way.POUR, Way.DROP)
AIMED_SHARE = 0.4  # This share of the throws is flung at an old die.
SCORED_S, STRUCK_S, RESTED_S = 1.0, 5.0, 5.4  # These times are the same for every throw.


@dataclass(frozen=True)
class Struck:
    tracks: tuple[Track, ...]
    expected: Expectation
    values: tuple[int, ...]  # Those of the dice that were truly thrown.


def strikes(folder: Path, seed: int) -> list[Struck]:
    """Those of a seed's throws that moved an old die. They are simulated only if `folder` lacks them."""
    path = folder / f"strikes-{seed}.pickle"
    if not path.exists():
        rng = np.random.default_rng([seed, 80])
        surface = Surface(rng.uniform(0.3, 0.8), rng.uniform(250, 600))
        table = PhysicsTable(replace(GUIDE_RIG, width=240, height=180), None, seed, surface)
        path.write_bytes(pickle.dumps([one for _ in range(THROWS_A_SEED) if (one := _throw_among(table))]))
    loaded: list[Struck] = pickle.loads(path.read_bytes())
    return loaded


def _throw_among(table: PhysicsTable) -> Struck | None:
    rng = table.rng
    table.vanish()
    table.seat = SEATS[rng.integers(len(SEATS))]
    old = table.lay(int(rng.integers(1, 4)))
    before = [_read(table, die) for die in old]
    at = old[0] if rng.random() < AIMED_SHARE else None
    way = Way.FLING if at else WAYS[rng.integers(len(WAYS))]
    landed = throw(table, int(rng.integers(1, 6 - len(old))), way, strikes=list(Strike), at=at)
    after = [_read(table, die) for die in old]
    moves = [
        (was, now)
        for was, now in zip(before, after, strict=True)
        if was.value != now.value or distance(was, now) > tuning.SHAKEN_WIDTHS
    ]
    if not moves:
        return None
    gone = [
        Track(number, was, 0.0, Presence.GONE, seen_s=STRUCK_S, gone_s=RESTED_S)
        for number, (was, _) in enumerate(moves)
    ]
    # The middle of a thrower's arm is about over the tray's wall.
    x, y = table.stage.lens.project([*table.towards_player() * table.rig.tray.half_depth, 1])
    arrival = Arrival(STRUCK_S, tumbled=True, thrower=(x, y))
    dice = [*(now for _, now in moves), *(_read(table, die) for die in landed.dice)]
    new = [
        Track(number, die, RESTED_S, arrival=arrival, sources=ids_of(gone))
        for number, die in enumerate(dice, len(gone))
    ]
    expected = Expectation(frozenset([len(landed.dice)]), old_until_s=SCORED_S, played=ids_of(gone))
    return Struck((*gone, *new), expected, landed.values)


def _read(table: PhysicsTable, die: SimDie) -> Die:
    """Of its pips, only two opposite corners are given. They tell the angle at which it lies."""
    [seen], pose = table.truth([die]), table.pose(die)
    diagonal = sum(axis for axis in pose.turn.T if abs(axis[2]) < 0.5) / 4
    corners = table.stage.lens.project([pose.centre + (0, 0, 0.5) + way * diagonal for way in (-1, 1)])
    return replace(seen, pips=tuple(map(tuple, corners.tolist())) if seen.value > 1 else ())
