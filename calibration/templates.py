"""Templates of the faces that a user has taught, and the rules that keep a mistake from spoiling them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Annotated

from pydantic import Field

from calibration.encoding import Patch
from calibration.faces import Face, FaceBank, Similarity

FACES = (1, 2, 3, 4, 5, 6)
MAX_PER_FACE = 12
MAX_DISPUTES = 6
VOTES_NEEDED = 2  # A value needs the votes of this many samples, so that one mistake never decides.
VOTE_LOG_ODDS = -2.0  # A template that is less like the face than this has no vote.
# Once all six faces have been shown, a face is so many times less likely to be one that was never taught.
ALL_SHOWN_ODDS = 10


@dataclass(frozen=True, eq=False)
class Template:
    value: Annotated[int, Field(ge=1, le=6)]
    patch: Patch = field(repr=False)
    # Templates with the same sample number have one vote between them. Each die of a lesson has its own
    # number, but the dice of one corrected roll share one, since they may all be wrong together.
    sample: int
    die: int = 0  # This says which die of that sample it is.
    shown: bool = False  # True if it comes from a lesson, and False if from a correction.

    @cached_property
    def face(self) -> Face:
        return Face(self.patch)


@dataclass(frozen=True)
class FaceMatch:
    value: int
    voters: tuple[Template, ...]  # These are the nearest template of each sample, best first.
    probability: float  # The rivals are the other values, and any face that was never taught.


@dataclass(frozen=True, eq=False)
class TemplateSet:
    accepted: tuple[Template, ...] = ()
    disputed: tuple[Template, ...] = ()  # These corrections contradicted the accepted ones, and have no vote.

    def classify(self, face: Face, without: Template | None = None) -> FaceMatch | None:
        """The value of a face, if templates of separate samples vote for it and it is likelier than not."""
        # For each value, each sample votes with the one of its templates that is nearest.
        votes: dict[int, dict[int, tuple[Template, float]]] = {}
        for template, similarity in self._nearest(face, without):
            if (log_odds := similarity.log_odds) > VOTE_LOG_ODDS:
                votes.setdefault(template.value, {}).setdefault(template.sample, (template, log_odds))
        odds = {
            value: math.exp(fmean(log_odds for _, log_odds in [*by_sample.values()][:VOTES_NEEDED]))
            for value, by_sample in votes.items()
            if len(by_sample) >= VOTES_NEEDED
        }
        total = sum(odds.values()) + (1 / ALL_SHOWN_ODDS if self._all_shown else 1)
        for value, own in odds.items():
            if own > total / 2:
                return FaceMatch(value, tuple(voter for voter, _ in votes[value].values()), own / total)
        return None

    def alike(self, face: Face) -> list[Template]:
        """The templates that are probably of the same face, best first."""
        return [template for template, similarity in self._nearest(face) if similarity.log_odds > 0]

    def with_shown(self, shown: Sequence[Template]) -> "TemplateSet | None":
        """After a lesson, or None if that would read the stored templates worse.

        The lesson overrules what contradicts it, so teaching again mends a bad lesson.
        """
        lesson = TemplateSet(tuple(shown))
        kept = [old for old in self.accepted if not lesson._contradicts(old)]
        before, after = TemplateSet(tuple(kept)), TemplateSet(_newest([*kept, *shown]))
        return after if after._no_worse_than(before, [*kept, *shown]) else None

    def with_correction(self, new: Template) -> "TemplateSet":
        """After a player said what a die showed. It replaces what was said of that very die before."""
        before = self.without(new.sample, [new.die])
        if before._contradicts(new):
            return before._disputed_by(new)
        after = replace(before, accepted=_newest([*before.accepted, new]))
        # Only faces like the new one, and any that made room for it, can be read differently now.
        touched = before.alike(new.face) + [old for old in before.accepted if old not in after.accepted]
        return after if after._no_worse_than(before, touched) else before

    def with_objection(self, new: Template) -> "TemplateSet":
        """With `new` as a dispute if it contradicts the accepted templates, and otherwise unchanged."""
        return self._disputed_by(new) if self._contradicts(new) else self

    def without(self, sample: int, dice: Sequence[int]) -> "TemplateSet":
        """Without the templates of those dice of that sample."""
        gone = [old for old in self.accepted + self.disputed if old.sample == sample and old.die in dice]
        return self._less(gone) if gone else self

    @cached_property
    def bank(self) -> FaceBank:
        return FaceBank([template.face for template in self.accepted])

    def _nearest(self, face: Face, without: Template | None = None) -> list[tuple[Template, Similarity]]:
        skip = [index for index, template in enumerate(self.accepted) if template is without]
        return [(self.accepted[each.index], each) for each in self.bank.nearest(face, skip)]

    def _less(self, gone: Sequence[Template]) -> "TemplateSet":
        kinds = self.accepted, self.disputed
        return TemplateSet(*(tuple(each for each in kind if each not in gone) for kind in kinds))

    def _disputed_by(self, new: Template) -> "TemplateSet":
        """One dispute is taken for a slip. After a second, that face is forgotten, and asked about again."""
        earlier = TemplateSet(self.disputed).alike(new.face)
        if not any(old.value == new.value and old.sample != new.sample for old in earlier):
            return replace(self, disputed=(*self.disputed, new)[-MAX_DISPUTES:])
        return self._less([*earlier, *(old for old in self.alike(new.face) if old.value != new.value)])

    def _no_worse_than(self, before: "TemplateSet", tested: Sequence[Template]) -> bool:
        """A correction that is now outvoted is no loss, since it was the mistake."""
        (right, wrong), (right_before, wrong_before) = self._marks(tested), before._marks(tested)
        return right >= right_before and wrong <= wrong_before

    def _marks(self, tested: Sequence[Template]) -> tuple[int, int]:
        """How many of `tested` the other templates read right, and how many from lessons they read wrong."""
        values = [(each, self._read_by_others(each)) for each in tested]
        right = sum(value == each.value for each, value in values)
        return right, sum(each.shown and value not in (None, each.value) for each, value in values)

    def _contradicts(self, template: Template) -> bool:
        return self._read_by_others(template) not in (None, template.value)

    def _read_by_others(self, template: Template) -> int | None:
        match = self.classify(template.face, without=template)
        return match.value if match else None

    @cached_property
    def _all_shown(self) -> bool:
        return {template.value for template in self.accepted if template.shown} == set(FACES)


def _newest(templates: Sequence[Template]) -> tuple[Template, ...]:
    """At most MAX_PER_FACE of each value. Corrections are dropped before lessons, oldest first."""
    ranked = sorted(templates, key=lambda template: template.shown)
    by_value = ([template for template in ranked if template.value == value] for value in FACES)
    kept = [template for some in by_value for template in some[-MAX_PER_FACE:]]
    return tuple(template for template in templates if template in kept)
