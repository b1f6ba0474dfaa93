"""How much of everything one training run has."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

SHARD_SCENES = 100


@dataclass(frozen=True)
class Recipe:
    seed: int
    start: Path | None = None  # a folder of weights to go on from
    shards: int = 340
    held_out_shards: int = 10  # never trained on: the fusion is fitted to them
    steps: int = 14_000
    crops: int = 192  # in a batch of the face reader
    patches: int = 36  # in a batch of the finder

    def shortened(self, share: float) -> "Recipe":
        """With `share` of the scenes and of the steps."""
        counts = ("shards", "held_out_shards", "steps")
        return replace(self, **{name: math.ceil(getattr(self, name) * share) for name in counts})

    def shards_at(self, step: int) -> int:
        """Training starts while the scenes are still being made, and takes them up on this schedule."""
        return math.ceil(self.shards * min(0.1 + 1.6 * step / self.steps, 1))
