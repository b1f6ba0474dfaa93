"""Templates of the faces that a user has taught, and the rules that keep a mistake from spoiling them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from calibration.faces import Appearance, FaceBank, Similarity, appearance
from vision.reading import Image

MAX_PER_FACE = 12
MAX_DISPUTES = 6
VOTES_NEEDED = 2  # from separate samples, so that one mistake never decides
# The least correlation and the largest `worst` of two faces that may be the same; see Similarity.
ALIKE, WORST = 0.88, 0.3
# Stricter limits while some faces have no templates to compete: a numeral 5 is much like a 6.
NEAR_IDENTICAL, NEAR_IDENTICAL_WORST = 0.93, 0.22
LEAD = 2.5  # a rival value must be this many times further from a perfect match


@dataclass(frozen=True, eq=False)
class Template:
    value: int
    patch: Image = field(repr=False)
    sample: int  # one vote each; the dice of one correction share it, since they may all be wrong together
    die: int = 0  # which die of that sample
    shown: bool = False  # in a guided lesson, and not by a correction

    @cached_property
    def appearance(self) -> Appearance:
        return appearance(self.patch)


@dataclass(frozen=True)
class FaceMatch:
    value: int
    voters: tuple[Template, ...]  # the nearest template of each sample, best first
    correlation: float  # with the last voter that was needed


def alike(similarity: Similarity) -> bool:
    return similarity.correlation >= ALIKE and similarity.worst <= WORST


def _near_identical(similarity: Similarity) -> bool:
    return similarity.correlation >= NEAR_IDENTICAL and similarity.worst <= NEAR_IDENTICAL_WORST


@dataclass(frozen=True, eq=False)
class TemplateSet:
    accepted: tuple[Template, ...] = ()
    disputed: tuple[Template, ...] = ()  # corrections that contradicted the accepted ones; they have no vote

    def classify(self, patch: Image, without: Template | None = None) -> FaceMatch | None:
        """The value of a face, if templates from separate samples vote for it and no other value is close."""
        votes: dict[int, dict[int, tuple[Template, float]]] = {}  # by value, then by sample
        for template, similarity in self.matches(patch, without):
            if self._complete or _near_identical(similarity):
                by_sample = votes.setdefault(template.value, {})
                by_sample.setdefault(template.sample, (template, similarity.correlation))
        matches = []
        for value, by_sample in votes.items():
            voters, correlations = zip(*by_sample.values(), strict=True)
            if len(voters) >= VOTES_NEEDED:
                matches.append(FaceMatch(value, voters, correlations[VOTES_NEEDED - 1]))
        if not matches:
            return None
        best, *rivals = sorted(matches, key=lambda match: -match.correlation)
        clear_lead = all(rival.correlation < 1 - LEAD * (1.01 - best.correlation) for rival in rivals)
        return best if clear_lead else None

    def matches(self, patch: Image, without: Template | None = None) -> list[tuple[Template, Similarity]]:
        skip = [index for index, template in enumerate(self.accepted) if template is without]
        return [(self.accepted[each.index], each) for each in self._bank.nearest(patch, skip) if alike(each)]

    def with_shown(self, shown: Sequence[Template]) -> "TemplateSet | None":
        """After a guided lesson, or None if that would read the stored templates worse.

        The lesson overrules what contradicts it, so teaching again mends a bad lesson.
        """
        lesson = TemplateSet(tuple(shown))
        kept = [old for old in self.accepted if lesson._leave_one_out(old) >= 0]
        before, after = TemplateSet(tuple(kept)), TemplateSet(_newest([*kept, *shown]))
        return after if after._no_worse_than(before, [*kept, *shown]) else None

    def with_correction(self, new: Template) -> "TemplateSet":
        """After a player said what a die showed. It replaces what was said of that very die before."""
        before = self.without(new.sample, [new.die])
        if before._leave_one_out(new) < 0:
            return before._disputed_by(new)
        after = replace(before, accepted=_newest([*before.accepted, new]))
        # Only faces like the new one, and any that made room for it, can be read differently now.
        touched = [old for old, _ in before.matches(new.patch)]
        touched += [old for old in before.accepted if old not in after.accepted]
        return after if after._no_worse_than(before, touched) else before

    def with_objection(self, new: Template) -> "TemplateSet":
        """`new` counts only if it contradicts the accepted templates."""
        return self._disputed_by(new) if self._leave_one_out(new) < 0 else self

    def without(self, sample: int, dice: Sequence[int]) -> "TemplateSet":
        """Without the templates of those dice of that sample."""
        gone = [old for old in self.accepted + self.disputed if old.sample == sample and old.die in dice]
        return self._less(gone) if gone else self

    def _less(self, gone: Sequence[Template]) -> "TemplateSet":
        return TemplateSet(
            *(tuple(e for e in kind if e not in gone) for kind in (self.accepted, self.disputed))
        )

    def _disputed_by(self, new: Template) -> "TemplateSet":
        """One dispute is taken for a slip. After a second, that face is forgotten, and asked about again."""
        earlier = TemplateSet(self.disputed).matches(new.patch)
        if not any(old.value == new.value and old.sample != new.sample for old, _ in earlier):
            return replace(self, disputed=(*self.disputed, new)[-MAX_DISPUTES:])
        misleading = [old for old, _ in self.matches(new.patch) if old.value != new.value]
        return self._less([*misleading, *(old for old, _ in earlier)])

    def _no_worse_than(self, before: "TemplateSet", tested: Sequence[Template]) -> bool:
        """By leave-one-out. A correction that is now outvoted is no loss: it was the mistake."""
        now, then = ([(templates._leave_one_out(e), e.shown) for e in tested] for templates in (self, before))
        right_now, right_then = (sum(mark == 1 for mark, _ in marks) for marks in (now, then))
        return right_now >= right_then and now.count((-1, True)) <= then.count((-1, True))

    def _leave_one_out(self, template: Template) -> int:
        """1 if the other templates read this one right, -1 if wrong, 0 if they can't say."""
        match = self.classify(template.patch, without=template)
        return 0 if match is None else 1 if match.value == template.value else -1

    @cached_property
    def _complete(self) -> bool:
        return len({template.value for template in self.accepted if template.shown}) == 6

    @cached_property
    def _bank(self) -> FaceBank:
        return FaceBank([template.patch for template in self.accepted])


def _newest(templates: Sequence[Template]) -> tuple[Template, ...]:
    """At most MAX_PER_FACE of each value. Corrections are dropped before lessons, oldest first."""
    ranked = sorted(templates, key=lambda template: template.shown)
    kept = [e for value in range(1, 7) for e in [e for e in ranked if e.value == value][-MAX_PER_FACE:]]
    return tuple(template for template in templates if template in kept)
