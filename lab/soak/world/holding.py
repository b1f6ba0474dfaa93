"""Script a player who holds some dice back between the throws of a turn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum

import numpy as np

from lab.soak.world.handling import Reach, pick_up, reach
from lab.soak.world.physics import Surface
from lab.soak.world.rigs import GUIDE_RIG, GUIDE_TRAY
from lab.soak.world.script import SEATS
from lab.soak.world.table import PhysicsTable
from lab.soak.world.throwing import Landed, Way, throw
from vision.simulator import SimDie, random_rig, random_style

WAYS = (Way.TOSS, Way.TOSS, Way.TOSS, Way.FLING, Way.DROP, Way.POUR)


class Hold(Enum):
    LYING = "left lying"
    ASIDE = "pushed aside"
    LIFTED = "lifted out first"
    TAKEN_BACK = "taken back out of view"  # some lifted dice are thrown again, and no camera can tell which


class Holder:
    """One player at the build guide's tray, with a small and slow camera. The seed picks dice and colours."""

    def __init__(self, seed: int) -> None:
        rng = self._rng = np.random.default_rng([seed, 79])
        rig = random_rig(seed, width=640, height=480, fps=15.0, dropped=0.0)
        tray = replace(GUIDE_TRAY, felt=rig.tray.felt, wood=rig.tray.wood, table=rig.tray.table)
        rig = replace(
            rig, tray=tray, distance=GUIDE_RIG.distance, tilt_deg=GUIDE_RIG.tilt_deg, fill=0.98, barrel=0.0
        )
        surface = Surface(rng.uniform(0.3, 0.8), rng.uniform(250, 600))
        self.table = PhysicsTable(rig, random_style(seed), seed, surface)
        self.table.seat = SEATS[rng.integers(len(SEATS))]
        self._outside: Counter[int] = Counter()  # the faces of the dice that are held out of the tray
        self.table.wait(0.5)

    def throw(self, count: int) -> Landed:
        """Ends when the player has looked at the dice."""
        table, rng = self.table, self._rng
        table.wait(rng.uniform(0.1, 0.5))
        landed = throw(table, count, WAYS[rng.integers(len(WAYS))])
        table.now_s = max(table.now_s, landed.shown_s + rng.uniform(0.6, 1.0))
        return landed

    def hold(self, keep: Sequence[int], among: Sequence[SimDie] | None, way: Hold) -> Hold:
        """Hold the faces `keep`, and pick up the rest: of the dice `among`, or of all this turn's."""
        table, wanted, unseen = self.table, Counter(keep), False
        if among is None:
            unseen = len(self._outside) > 1 and 0 < (self._outside & wanted).total() < self._outside.total()
            among, self._outside = table.dice, self._outside & wanted
            wanted -= self._outside
        kept = []
        for die in among:
            if wanted[table.value(die)] > 0:
                wanted[table.value(die)] -= 1
                kept.append(die)
        if kept and way is not Hold.LYING:
            with reach(table) as hand:
                if way is Hold.LIFTED:
                    self._outside.update(map(table.value, kept))
                    hand.take(kept)
                else:
                    self._move_aside(hand, kept)
            table.wait(self._rng.uniform(0.2, 0.9))
        pick_up(table, [die for die in among if die not in kept])
        return Hold.TAKEN_BACK if unseen else way

    def clear(self) -> None:
        self._outside.clear()
        pick_up(self.table)

    def _move_aside(self, hand: Reach, dice: Sequence[SimDie]) -> None:
        table = self.table
        aside = table.rig.tray.edge(self._rng.uniform(0, 2 * np.pi), -0.9)
        for die in dice:
            way = aside - table.pose(die).centre[:2]
            if not (self._rng.random() < 0.5 and hand.push(die, way, float(np.hypot(*way)))):
                hand.carry(die, table.free_place(near=aside, within=1))
