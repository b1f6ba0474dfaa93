"""How much of everything one training run has."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

SHARD_SCENES = 100


@dataclass(frozen=True)
class Mix:
    """How common each trait is in one set of scenes."""

    name: str
    counts: tuple[int, ...]  # of dice in a scene
    harshness: float  # It scales the chances of clutter, odd views and bad pictures.
    leaning: float
    stacked: float


ANYWHERE = Mix("scenes", (0, 0, 1, 1, 2, 3, 5, 9, 12, 14, 16, 18), harshness=1, leaning=0.13, stacked=0.035)
# The pose reader learns from trays, where the outlines of dice can be seen.
IN_A_TRAY = Mix("trays", (7, 9, 11, 13), harshness=0.25, leaning=0.25, stacked=0.33)


@dataclass(frozen=True)
class Recipe:
    seed: int
    start: Path | None = None  # a folder of weights to go on from
    shards: int = 210
    held_out_shards: int = 15  # never trained on: the fusion is fitted to them
    steps: int = 10_000
    tray_shards: int = 55
    pose_steps: int = 4000
    leaning_rigs: int = 200  # simulated, to fit the ground plane's model
    crops: int = 192  # in a batch of the face reader
    patches: int = 36  # in a batch of the finder

    def shortened(self, share: float) -> "Recipe":
        """With `share` of the scenes and of the steps."""
        counts = ("shards", "held_out_shards", "steps", "tray_shards", "pose_steps", "leaning_rigs")
        return replace(self, **{name: math.ceil(getattr(self, name) * share) for name in counts})

    def shards_at(self, step: int) -> int:
        """Training starts while the scenes are still being made, and takes them up on this schedule."""
        return math.ceil(self.shards * min(0.1 + 3 * step / self.steps, 1))
