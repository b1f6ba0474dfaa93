"""Whether dice are fair, by a chi-square test on how often each face came up."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from scoring import words
from scoring.message import msg, plural
from scoring.moves import FACES

# Below 30 dice the chi-square curve is a poor guide. Below 300, a face that comes up half as often again
# as it should would more often than not go unnoticed, so "fair" would be an empty word.
FEWEST_TO_TEST = 30
FEWEST_TO_PASS = 300
SUSPECT_P = 0.05
UNFAIR_P = 0.001

# The non-centrality at which a test with 5 degrees of freedom, at SUSPECT_P, succeeds 4 times in 5.
_DETECTABLE = 12.83

Verdict = Literal["too-few", "fair", "suspect", "unfair"]


@dataclass(frozen=True)
class Fairness:
    counts: tuple[int, ...]  # How often each of the faces 1 to 6 came up.

    @property
    def dice(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        return self.dice / len(FACES)

    @property
    def chi_square(self) -> float | None:
        if self.dice < FEWEST_TO_TEST:
            return None
        return sum((count - self.expected) ** 2 for count in self.counts) / self.expected

    @property
    def p_value(self) -> float | None:
        """How often fair dice give counts at least this uneven."""
        if (x := self.chi_square) is None:
            return None
        # With 5 degrees of freedom the tail has this closed form.
        return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)

    @property
    def verdict(self) -> Verdict:
        p = self.p_value
        if p is not None and p < UNFAIR_P:
            return "unfair"
        if p is None or self.dice < FEWEST_TO_PASS:
            return "too-few"
        return "suspect" if p < SUSPECT_P else "fair"

    @property
    def text(self) -> str:
        if self.verdict == "too-few":
            return msg(
                "Too few throws to tell: {seen} so far, and it takes at least {least}. Play on.",
                seen=words.dice(self.dice),
                least=FEWEST_TO_PASS,
            )
        if self.verdict == "fair":
            share = 1 / 6 + math.sqrt(_DETECTABLE * 5 / 36 / self.dice)
            return msg(
                "No sign of bias in {seen}. A face that came up {share} of the time, "
                "instead of {fair}, would probably have shown. A smaller bias could still hide.",
                seen=words.dice(self.dice),
                share=words.percent(share),
                fair=words.percent(1 / 6),
            )
        count, face = max(zip(self.counts, FACES, strict=True), key=lambda pair: abs(pair[0] - self.expected))
        odd = plural(
            "{face} came up {n} time, against {expected:.0f} expected",
            "{face} came up {n} times, against {expected:.0f} expected",
            count,
            face=face,
            expected=self.expected,
        )
        if self.verdict == "suspect":
            return msg(
                "A little uneven: {odd}. Fair dice do that now and then, so play on and test again.", odd=odd
            )
        return msg(
            "These dice look unfair: {odd}. Fair dice are this uneven less than once in 1,000 tests.", odd=odd
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "counts": list(self.counts),
            "dice": self.dice,
            "expected": self.expected,
            "chi_square": self.chi_square,
            "p_value": self.p_value,
            "verdict": self.verdict,
            "text": self.text,
        }
