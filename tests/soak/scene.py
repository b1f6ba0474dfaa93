"""Script a few throws under physics, and hear what dicecam says about them through the production loop."""

from dataclasses import replace
from functools import partial

import scoring
from lab.soak.film import Film, serving, watch_uncounted
from lab.soak.world.rigs import GUIDE_RIG
from lab.soak.world.table import PhysicsTable
from lab.soak.world.throwing import Way, throw
from vision.simulator import STYLES, Pose


class Scene(PhysicsTable):
    """The build guide's rig with any of its fields changed. With no `game` there is no count to expect.

    A throw ends with the values given, and as its options say, whatever the seed. The seed only picks
    among such throws.
    """

    def __init__(self, game="drop-dead", *, lying=(), style="ivory", seed=0, **rig_fields):
        super().__init__(replace(GUIDE_RIG, **{"fps": 15, **rig_fields}), STYLES[style], seed)
        self._game, self._film = game, Film(self)
        self.lying = [self.add(Pose.lying(*place), 0) for place in lying]  # each is (value, x, y)
        self.wait(0.4)

    def roll(self, values, way=Way.TOSS, *, look_s=0.7, **options):
        """Throw, and look at the dice for so long. Returns them in the order of `values`."""
        landed = throw(self, values, way, **options)
        self.now_s = max(self.now_s, landed.shown_s + look_s)
        return list(landed.dice)

    def press(self, button):
        self._film.cue(self.now_s, partial(self._film.tap, button))
        self.wait(0.2)

    def said(self):
        """Film it all. A roll is its values in order of size, and a question is its kind."""
        self.wait(0.6)
        if self._game:
            with serving(self._film, scoring.new_game(self._game, ("Ann", "Ben"))) as loop:
                loop.run(self._film)
        else:
            watch_uncounted(self._film)
        print(*self._film.said, sep="\n")  # shown with times and reasons if the test fails
        return [said.kind or sorted(said.values) for said in self._film.said]
