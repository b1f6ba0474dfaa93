"""Play a sitting through the tracker, as a game would, and mark each round against the truth."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import islice

from vision.reading import DiceReader
from vision.soak.script import Player, Round, Sitting, Want
from vision.tracking import Event, Question, Throw
from vision.tracking.tracker import Tracker

ROUNDS_A_SITTING = 10
EARLY_S = 0.25  # a die's last wobble may still be going on when its face is plain


class Mark(Enum):
    RIGHT = "right"
    ASKED = "asked"  # a question in place of a score
    MISSED = "missed"  # neither
    WRONG = "wrong"  # the throw was scored with other values
    FALSE = "false"  # something was scored that must not be


@dataclass(frozen=True)
class Result:
    seed: int
    index: int
    round: Round
    mark: Mark
    delay_s: float | None
    asked_first: bool  # a question came before the score, or in place of it
    asked_after: bool  # a question about the handling that followed the score
    said: tuple[str, ...]

    @property
    def failed(self) -> bool:
        return self.mark in (Mark.MISSED, Mark.WRONG, Mark.FALSE)

    @property
    def needless(self) -> bool:
        return self.asked_after or (self.asked_first and self.round.want is Want.ROLL)

    def __str__(self) -> str:
        truth = f"{sorted(self.round.values)} at {self.round.rest_s:.2f} s ({', '.join(self.round.habits)})"
        return f"{self.mark.value}: seed {self.seed} round {self.index}: {truth}; {'; '.join(self.said)}"


def soak(reader: DiceReader, throws: int, seed: int = 0) -> Iterator[Result]:
    """Play `throws` rounds, with a new rig, dice and seed for each sitting."""
    for sitting, first in enumerate(range(0, throws, ROUNDS_A_SITTING)):
        yield from islice(play(reader, seed + sitting), min(ROUNDS_A_SITTING, throws - first))


def play(reader: DiceReader, seed: int, player: Player | None = None) -> Iterator[Result]:
    sitting = Sitting(seed, player)
    tracker = Tracker(reader, area=sitting.area)
    for index, this in enumerate(sitting.rounds()):
        events: list[Event | None] = [tracker.expect(this.due if sitting.counted else None)]
        for image, time_s in sitting.table.frames(tracker.wants):
            events.append(tracker.see(image, time_s))
            if isinstance(events[-1], Throw) and sitting.counted:
                events.append(tracker.expect(this.next_due))
        if tracker.question:  # the players type the values in
            tracker.dismiss()
        yield marked(seed, index, this, [event for event in events if isinstance(event, Throw | Question)])


def marked(seed: int, index: int, this: Round, events: Sequence[Throw | Question]) -> Result:
    throws = [event for event in events if isinstance(event, Throw)]
    before = events.index(throws[0]) if throws else len(events)
    delay_s = None
    if not throws:
        mark = Mark.ASKED if events else Mark.MISSED
    elif len(throws) > 1 or this.want is Want.QUESTION or throws[0].time_s < this.rest_s - EARLY_S:
        mark = Mark.FALSE
    elif sorted(throws[0].values) != sorted(this.values):
        mark = Mark.WRONG
    else:
        mark, delay_s = Mark.RIGHT, throws[0].time_s - this.rest_s
    said = tuple(
        f"{'roll' if isinstance(e, Throw) else e.kind.value} {sorted(e.values)} at {e.time_s:.2f} s"
        + (f" ({e.reason[:32]})" if isinstance(e, Question) else "")
        for e in events
    )
    return Result(seed, index, this, mark, delay_s, before > 0, len(events) > before + len(throws), said)


def summary(results: Sequence[Result]) -> dict[str, int | float | None]:
    marks = Counter(result.mark for result in results)
    clean = [result for result in results if result.round.want is Want.ROLL]
    clean_asked = sum(result.asked_first for result in clean)
    delays = sorted(1000 * result.delay_s for result in results if result.delay_s is not None)
    return {
        "throws": len(results),
        **{mark.value: marks[mark] for mark in Mark},
        "clean": len(clean),
        "clean_asked": clean_asked,
        "clean_asked_%": round(100 * clean_asked / len(clean), 2) if clean else None,
        "asked_about_handling": sum(result.asked_after for result in results),
        "median_delay_ms": round(statistics.median(delays)) if delays else None,
        "delay_95th_ms": round(delays[len(delays) * 95 // 100]) if delays else None,
    }
