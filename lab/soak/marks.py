"""Marks what was said in each round against the truth, and sums the marks up."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from lab.soak.film import Said
from lab.soak.world.script import Round, Want

EARLY_S = 0.25  # A score may come this early, since a die's face is plain during its last wobble.


class Mark(Enum):
    RIGHT = "right"
    ASKED = "asked"  # A question came in place of a score.
    MISSED = "missed"  # The throw was lost in silence.
    WRONG = "wrong"  # The throw was scored with other values.
    FALSE = "false"  # Something was scored that must not be.


@dataclass(frozen=True)
class RoundResult:
    seed: int
    index: int
    round: Round
    said: tuple[Said, ...]
    stop_lost: bool = False  # Stop was pressed after the score, and did not end the turn

    @property
    def mark(self) -> Mark:
        this, rolls = self.round, self._rolls
        if not rolls:
            return Mark.ASKED if self.said else Mark.MISSED
        if len(rolls) > 1 or this.want is Want.QUESTION or rolls[0].time_s < this.rest_s - EARLY_S:
            return Mark.FALSE
        return Mark.RIGHT if sorted(rolls[0].values) == sorted(this.values) else Mark.WRONG

    @property
    def failed(self) -> bool:
        return self.stop_lost or self.mark in (Mark.MISSED, Mark.WRONG, Mark.FALSE)

    @property
    def asked_first(self) -> bool:
        """A question came before the score, or in place of it."""
        return bool(self.said) and self.said[0].kind is not None

    @property
    def asked_after(self) -> bool:
        """A question came after the score, so it was about handling."""
        return bool(self._rolls) and any(said.kind for said in self.said[self.said.index(self._rolls[0]) :])

    @property
    def needless(self) -> bool:
        return (self.asked_after and self.round.want.counts) or (
            self.asked_first and self.round.want is Want.ROLL
        )

    @property
    def delay_s(self) -> float | None:
        scored = self.mark is Mark.RIGHT and self._rolls
        return self._rolls[0].time_s - self.round.shown_s if scored else None

    def as_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "round": self.index,
            "mark": self.mark.value,
            "asked_first": self.asked_first,
            "asked_after": self.asked_after,
            "stop_lost": self.stop_lost,
            **vars(self.round),
            "want": self.round.want.value,
            "said": [vars(said) for said in self.said],
        }

    def __str__(self) -> str:
        this = self.round
        label = "stop lost" if self.stop_lost else self.mark.value
        if label == "right" and self.needless:
            label = "needless question"
        return (
            f"{label}: seed {self.seed} round {self.index}: wanted {this.want.value} {sorted(this.values)}"
            f" with {this.due} due; start {this.start_s:.2f}, rest {this.rest_s:.2f},"
            f" shown {this.shown_s:.2f}, handled {this.handled_s:.2f}, end {this.end_s:.2f} s"
            f" ({', '.join(this.habits)}); said {'; '.join(map(str, self.said)) or 'nothing'}"
        )

    @property
    def _rolls(self) -> list[Said]:
        return [said for said in self.said if said.kind is None]


def summary(results: Sequence[RoundResult]) -> dict[str, int | float | None]:
    marks = Counter(result.mark for result in results)
    honest = [result for result in results if result.round.want is Want.ROLL]
    asked = sum(result.asked_first for result in honest)
    scored = sum(result.mark is Mark.RIGHT and not result.asked_first for result in honest)
    delays = sorted(1000 * result.delay_s for result in honest if result.delay_s is not None)
    return {
        "throws": len(results),
        **{mark.value: marks[mark] for mark in Mark},
        "slight_leans_scored": sum(r.mark is Mark.RIGHT and r.round.want is Want.SLIGHT for r in results),
        "clean": len(honest),
        "clean_scored_%": round(100 * scored / len(honest), 2) if honest else None,
        "clean_asked": asked,
        "clean_asked_%": round(100 * asked / len(honest), 2) if honest else None,
        "asked_about_handling": sum(result.asked_after and result.round.want.counts for result in results),
        "stops_lost": sum(result.stop_lost for result in results),
        "median_delay_ms": round(statistics.median(delays)) if delays else None,
        "delay_95th_ms": round(delays[len(delays) * 95 // 100]) if delays else None,
    }
