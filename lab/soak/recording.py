"""Records the scenes of a soak episode beside its truth, and plays them through the decision again.

Filming and reading take nearly all of a soak's time. A recording needs neither, so other costs or a changed
decision can be tried on thousands of throws in seconds.
"""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Any
from unittest.mock import patch

from lab.soak.film import Said
from lab.soak.holding import play_game
from lab.soak.marks import RoundResult
from lab.soak.play import play
from lab.soak.world.script import LAID_SHARE, Round
from vision.tracking import decision, tuning
from vision.tracking.decision import Ask, Memory, Phase, Score, Step
from vision.tracking.terms import Costs
from vision.tracking.tracks import Scene

LAYING = "laying"  # In an episode of this kind, half of the rounds are laid down.
Told = tuple[frozenset[int] | None, tuple[int, ...]]  # The counts and the staying faces that a game expects.
Watcher = Callable[[Round, bool, Scene, Step], None]  # It is also told whether the round has been scored.


@dataclass
class Recording:
    seed: int
    scenes: list[Scene] = field(default_factory=list)
    told: list[tuple[float, Told]] = field(default_factory=list)  # Each with its time.
    rounds: list[Round] = field(default_factory=list)

    def told_for(self, this: Round) -> Told:
        """The players keep the scoreboard right, so what the game expected as they threw is the truth."""
        return next(told for at_s, told in self.told[::-1] if at_s < this.start_s + tuning.HAND_WAIT_S)


@contextmanager
def recorded(seed: int) -> Iterator[Recording]:
    """Keep all that a tracker decides on meanwhile, less the pictures."""
    recording, decide, begin, expect = Recording(seed), decision.decide, decision.begin, decision.expect

    def keeping(function: Callable[..., Step]) -> Callable[..., Step]:
        def keep(memory: Memory, scene: Scene, **options: Any) -> Step:
            if not options:  # With `hurry`, a scene is being looked at for a second time.
                recording.scenes.append(replace(scene, image=None, calm_image=None, searched_s=inf))
            return function(memory, scene, **options)

        return keep

    def told(memory: Memory, scene: Scene, counts: frozenset[int] | None, stay: Sequence[int]) -> Step:
        recording.told.append((scene.time_s, (counts, tuple(stay))))
        return expect(memory, scene, counts, stay)

    with patch.multiple(decision, decide=keeping(decide), begin=keeping(begin), expect=told):
        yield recording


def record(folder: Path, kind: str, seed: int) -> Recording:
    """The `kind` is "soak", `LAYING`, or a game with held dice. It is filmed only if `folder` lacks it."""
    path = folder / f"{kind}-{seed}.pickle"
    if not path.exists():
        with recorded(seed) as recording:
            recording.rounds = _rounds(kind, seed)
        path.write_bytes(pickle.dumps(recording))
    loaded: Recording = pickle.loads(path.read_bytes())
    return loaded


def _rounds(kind: str, seed: int) -> list[Round]:
    if kind not in ("soak", LAYING):
        return _held_rounds(kind, seed)
    return [each.round for each in play(seed, laid_share=1 / 2 if kind == LAYING else LAID_SHARE)]


def _held_rounds(game: str, seed: int) -> list[Round]:
    marks = play_game(game, seed, most_turns=6)
    return [
        Round(
            len(this.values),
            values=this.values,
            start_s=this.start_s,
            rest_s=this.rest_s,
            shown_s=this.rest_s,
            handled_s=this.looked_s,
            end_s=end_s,
            habits=[game, this.hold.value if this.hold else "nothing held"],
        )
        for this, end_s in zip(marks, [*(each.start_s for each in marks[1:]), inf], strict=True)
    ]


def replay(recording: Recording, costs: Costs, watch: Watcher = lambda *_: None) -> list[RoundResult]:
    """Mark what the decision makes of each round. As in the soak, the players put the score right."""
    player, results = _Replay(recording, costs, watch), []
    for index, this in enumerate(recording.rounds):
        following = recording.rounds[min(index + 1, len(recording.rounds) - 1)]
        said = player.play(this, recording.told_for(following))
        results.append(RoundResult(recording.seed, index, this, tuple(said)))
    return results


class _Replay:
    def __init__(self, recording: Recording, costs: Costs, watch: Watcher) -> None:
        self._scenes, self._watch = recording.scenes[::-1], watch
        self._scene = self._scenes.pop()
        memory = decision.begin(Memory(costs=costs), self._scene).memory
        self._memory = decision.expect(memory, self._scene, *recording.told_for(recording.rounds[0])).memory

    def play(self, this: Round, then: Told) -> list[Said]:
        said: list[Said] = []
        done = False
        while self._scenes and self._scenes[-1].time_s < this.end_s:
            scene = self._scene = self._scenes.pop()
            asked = self._memory.phase is not Phase.WATCHING
            if asked and not done and this.want.counts and scene.time_s >= this.handled_s:
                done = self._move_on(then, typed=True)
            step = decision.decide(self._memory, scene)
            self._memory = step.memory
            self._watch(this, done, scene, step)
            if isinstance(step.action, Score | Ask):
                proposal = step.action.proposal
                values = tuple(track.die.value for track in proposal.dice)
                said.append(
                    Said(scene.time_s, values, proposal.cause.name.lower() if proposal.cause else None)
                )
            if isinstance(step.action, Score):
                done = self._move_on(then, typed=False)
        if not done and this.want.counts:
            self._move_on(then, typed=True)
        return said

    def _move_on(self, then: Told, typed: bool) -> bool:
        if typed:
            self._memory = decision.dismiss(self._memory, self._scene, self._scene.time_s).memory
        self._memory = decision.expect(self._memory, self._scene, *then).memory
        return True
