"""The faces that a user has taught, and the rules that keep a mistake from spoiling them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from calibration.faces import FaceBank, Likeness
from vision.reading import Image

MAX_PER_FACE = 12
MAX_DISPUTES = 6
WITNESSES = 2  # separate occasions that must agree, so that one mistake never decides
# The least correlation and the largest `worst` of two faces that may be the same; see Likeness.
ALIKE, WORST = 0.88, 0.3
# The same while some faces are untaught, and so can't speak for themselves: a numeral 5 is much like a 6.
TWIN, TWIN_WORST = 0.93, 0.22
LEAD = 2.5  # a rival value must be this many times further from a perfect match


@dataclass(frozen=True, eq=False)
class Example:
    value: int
    patch: Image = field(repr=False)
    occasion: int  # shared by the dice of one correction, which may all be wrong together
    die: int = 0  # which die of that occasion
    shown: bool = False  # in a guided lesson, and not by a correction


@dataclass(frozen=True)
class Verdict:
    value: int
    witnesses: int
    correlation: float


def alike(likeness: Likeness) -> bool:
    return likeness.correlation >= ALIKE and likeness.worst <= WORST


@dataclass(frozen=True, eq=False)
class Lessons:
    examples: tuple[Example, ...] = ()
    disputes: tuple[Example, ...] = ()  # corrections that went against the examples; they read nothing

    def verdict(self, patch: Image, without: Example | None = None) -> Verdict | None:
        """The value of a face, if examples from separate occasions agree on it and no others come close."""
        witnesses: dict[int, dict[int, Likeness]] = {}
        for example, likeness in self.matches(patch, without):
            if self._complete or (likeness.correlation >= TWIN and likeness.worst <= TWIN_WORST):
                witnesses.setdefault(example.value, {}).setdefault(example.occasion, likeness)
        verdicts = [
            Verdict(value, len(found), list(found.values())[WITNESSES - 1].correlation)
            for value, found in witnesses.items()
            if len(found) >= WITNESSES
        ]
        if not verdicts:
            return None
        best, *rivals = sorted(verdicts, key=lambda verdict: -verdict.correlation)
        return (
            best
            if all(rival.correlation < 1 - LEAD * (1.01 - best.correlation) for rival in rivals)
            else None
        )

    def matches(self, patch: Image, without: Example | None = None) -> list[tuple[Example, Likeness]]:
        skip = [index for index, example in enumerate(self.examples) if example is without]
        return [(self.examples[each.index], each) for each in self._bank.nearest(patch, skip) if alike(each)]

    def with_shown(self, shown: Sequence[Example]) -> "Lessons | None":
        """After a guided lesson, or None if that would read the stored examples worse.

        The lesson overrules what contradicts it, so teaching again mends a bad lesson.
        """
        lesson = Lessons(tuple(shown))
        kept = [old for old in self.examples if lesson._mark(old) >= 0]
        before, after = Lessons(tuple(kept)), Lessons(_newest([*kept, *shown]))
        return after if after._no_worse_than(before, [*kept, *shown]) else None

    def with_correction(self, new: Example) -> "Lessons":
        """After a player said what a die showed. It replaces what was said of that very die before."""
        before = self.without(new.occasion, [new.die])
        if before._mark(new) < 0:
            return before._disputed_by(new)
        after = replace(before, examples=_newest([*before.examples, new]))
        # Only faces like the new one, and any that made room for it, can be read differently now.
        touched = [old for old, _ in before.matches(new.patch)]
        touched += [old for old in before.examples if old not in after.examples]
        return after if after._no_worse_than(before, touched) else before

    def with_objection(self, new: Example) -> "Lessons":
        """`new` counts only if it goes against the examples."""
        return self._disputed_by(new) if self._mark(new) < 0 else self

    def without(self, occasion: int, dice: Sequence[int]) -> "Lessons":
        """With nothing of what was said about those dice on that occasion."""
        gone = [old for old in self.examples + self.disputes if old.occasion == occasion and old.die in dice]
        return self._less(gone) if gone else self

    def _less(self, gone: Sequence[Example]) -> "Lessons":
        return Lessons(*(tuple(e for e in kind if e not in gone) for kind in (self.examples, self.disputes)))

    def _disputed_by(self, new: Example) -> "Lessons":
        """One dispute is taken for a slip. After a second, that face is forgotten, and asked about again."""
        earlier = Lessons(self.disputes).matches(new.patch)
        if not any(old.value == new.value and old.occasion != new.occasion for old, _ in earlier):
            return replace(self, disputes=(*self.disputes, new)[-MAX_DISPUTES:])
        misleading = [old for old, _ in self.matches(new.patch) if old.value != new.value]
        return self._less([*misleading, *(old for old, _ in earlier)])

    def _no_worse_than(self, before: "Lessons", examples: Sequence[Example]) -> bool:
        """An earlier correction that is now outvoted does not count: it was the mistake."""
        now, then = ([(lessons._mark(e), e.shown) for e in examples] for lessons in (self, before))
        right_now, right_then = (sum(mark == 1 for mark, _ in marks) for marks in (now, then))
        return right_now >= right_then and now.count((-1, True)) <= then.count((-1, True))

    def _mark(self, example: Example) -> int:
        """1 if the other examples read this one right, -1 if wrong, 0 if they can't say."""
        verdict = self.verdict(example.patch, without=example)
        return 0 if verdict is None else 1 if verdict.value == example.value else -1

    @cached_property
    def _complete(self) -> bool:
        return len({example.value for example in self.examples if example.shown}) == 6

    @cached_property
    def _bank(self) -> FaceBank:
        return FaceBank([example.patch for example in self.examples])


def _newest(examples: Sequence[Example]) -> tuple[Example, ...]:
    """At most MAX_PER_FACE of each value. Corrections make room first, oldest first."""
    ranked = sorted(examples, key=lambda example: example.shown)
    kept = [e for value in range(1, 7) for e in [e for e in ranked if e.value == value][-MAX_PER_FACE:]]
    return tuple(example for example in examples if example in kept)
