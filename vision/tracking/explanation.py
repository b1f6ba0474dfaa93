"""Which of the new dice were thrown, and which are old ones that have moved? Each answer has a cost.

The due dice should have been picked up, and an allowed number thrown. Every other new die must be an old one
that was struck or handled, or no die at all. This module searches for the cheapest answers, and `evidence.py`
says what speaks for each.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from vision.reading import Doubt
from vision.tracking import evidence, tuning
from vision.tracking.expectation import Expectation, Role
from vision.tracking.terms import Costs, Term, Terms, added
from vision.tracking.tracks import Dice, Presence, Track, any_tumbled, ids_of, let_go

# These two keep the search quick. With up to six dice that may be old ones, it tries every possible throw.
_CONTESTED = 6
_BEAM = 10  # It follows this many ways of matching the other dice to old ones.


class How(Enum):
    """How a new die came to its place, if it was not thrown."""

    STRUCK = "struck"
    HANDLED = "moved by hand"
    UNMOVED = "never moved"
    STRAY = "no die"


@dataclass(frozen=True)
class Link:
    """One way to explain a new die that was not thrown."""

    die: Track
    how: How
    source: Track | None  # The old die that it is.
    terms: Terms
    cost: float


class Result(NamedTuple):
    """What an explanation means for the game. Two explanations with one result need not be told apart."""

    faces: list[int]  # Those of the thrown dice, in order of size.
    laid: bool


@dataclass(frozen=True, eq=False)
class Explanation:
    """An account of all the new dice."""

    thrown: tuple[Track, ...]  # In the order of their rest. With none, the dice were only handled.
    laid: bool  # Those dice were not really thrown, but laid down one by one.
    links: tuple[Link, ...]  # One for each other new die.
    terms: Terms  # Those of the links are not among these.
    cost: float

    @property
    def result(self) -> Result:
        return Result(sorted(track.die.value for track in self.thrown), self.laid)

    @property
    def was_rolling(self) -> bool:
        """Whether the thrown dice were seen to tumble, or have knocked an old die."""
        return any_tumbled(self.thrown) or any(link.how is How.STRUCK for link in self.links)

    def all_terms(self) -> Terms:
        return added((self.terms, *(link.terms for link in self.links)))


@lru_cache(maxsize=2)  # Most frames change nothing but the time.
def explanations(tracks: tuple[Track, ...], expected: Expectation, costs: Costs) -> tuple[Explanation, ...]:
    """The cheapest comes first. There are none if no new die is in view."""
    present = [track for track in tracks if track.presence is not Presence.GONE]
    arrived = [track for track in present if not expected.is_old(track) and not _is_side(track, present)]
    set_down, new = _latest_throw(sorted(arrived, key=lambda track: track.rest_s), tracks, expected)
    if not new:
        return ()
    search = _Search(tracks, expected, costs)
    links = {die: search.links_of(die) for die in (*set_down, *new)}
    throws = _possible_throws({die: links[die] for die in new}, costs.each[Term.STRAY])
    found = (each for thrown in throws for each in search.explain(thrown, links))
    return tuple(sorted(found, key=lambda explanation: explanation.cost))


def _is_side(track: Track, present: Dice) -> bool:
    """A doubtful die that is too close to a plain one for both to lie flat is that die's side or shadow."""
    if not track.die.doubt:
        return False
    plain = (
        other for other in present if other.taken_for_die and not (track.taken_for_die and other.die.doubt)
    )
    # A leaning one of full size may lie on top of the other.
    if track.taken_for_die and track.die.doubt is Doubt.LEANING:
        plain = (other for other in plain if track.die.size < tuning.FORESHORTENED * other.die.size)
    widths = tuning.SIDE_WIDTHS if track.taken_for_die else 1
    return any(other is not track and other.distance(track) < widths for other in plain)


def _latest_throw(new: Dice, tracks: Dice, expected: Expectation) -> tuple[Dice, Dice]:
    """Split the new dice into those that were only set down, and those that may be the throw.

    A whole throw replaces earlier dice that are in question or were set down. Anything less adds to them.
    """
    pauses = (n for n, (a, b) in enumerate(pairwise(new), 1) if b.rest_s - a.rest_s > tuning.TOGETHER_S)
    first = max(pauses, default=0)
    earlier, later = new[:first], new[first:]
    earlier_asked = ids_of(new) & expected.asked == ids_of(earlier)
    earlier_set_down = not any_tumbled(earlier) and all(
        t.arrival.bare_s > new[first - 1].rest_s for t in later
    )
    later_fit = expected.allows(len(later))
    later_whole = later_fit and not expected.allows(len(new))
    # A doubtful die in question may be picked up and thrown again alone, and then joins the others.
    mended = any(t.id in expected.asked and t.die.doubt and t.presence is Presence.GONE for t in tracks)
    afresh = not mended and (not expected.counts or (earlier_set_down and later_fit))
    if earlier_asked and (later_whole or afresh):
        return (), later
    return (earlier, later) if later_whole and earlier_set_down else ((), new)


def _possible_throws(links: dict[Track, list[Link]], stray_cost: float) -> list[tuple[Track, ...]]:
    """All that came to rest after some pause, less any of the dice that are easiest to explain away."""
    dice = list(links)
    explicable = (die for die in dice if links[die][0].cost < stray_cost)
    contested = sorted(explicable, key=lambda die: links[die][0].cost)[:_CONTESTED]
    left_out = [group for count in range(len(contested) + 1) for group in combinations(contested, count)]
    pauses = (n for n, (a, b) in enumerate(pairwise(dice), 1) if b.rest_s - a.rest_s > tuning.HAND_WAIT_S)
    tails = (dice[first:] for first in (0, *pauses, len(dice)))
    return list(dict.fromkeys(tuple(t for t in tail if t not in out) for tail in tails for out in left_out))


class _Search:
    def __init__(self, tracks: Dice, expected: Expectation, costs: Costs) -> None:
        self._tracks, self._expected, self._costs = tracks, expected, costs
        self._new = [t for t in tracks if t.presence is Presence.RESTING and not expected.is_old(t)]
        self._missing = [
            t for t in tracks if t.presence is not Presence.RESTING and t.id not in expected.moved
        ]
        self._spare = expected.spare(tracks)
        self._known_moves: dict[Track, list[Link]] = {}

    def links_of(self, die: Track) -> list[Link]:
        """The best ways to explain a die that was not thrown, the cheapest first."""
        terms = evidence.returned(die, self._expected)
        returns = (self._link(die, How.HANDLED, source, terms) for source in self._spare)
        links = sorted((*self._moves(die), *returns), key=lambda link: link.cost)[: 2 * _BEAM]
        stray = self._link(die, How.STRAY, None, evidence.stray(die, self._tracks, self._expected))
        return sorted((*links, stray), key=lambda link: link.cost)

    def explain(self, thrown: tuple[Track, ...], links: dict[Track, list[Link]]) -> Iterator[Explanation]:
        """The cheapest account in which just these dice were thrown, and one in which they were laid."""
        chosen = self._assign([links[die] for die in links if die not in thrown], thrown)
        sources = ids_of([link.source for link in chosen if link.source])
        if thrown:
            terms = evidence.thrown(thrown, sources, self._tracks, self._expected)
            terms = {**terms, Term.NEEDED: len(sources & self._needed(thrown))}
        else:
            terms = self._unthrown(chosen)
        cost = self._costs.total(terms) + sum(link.cost for link in chosen)
        yield Explanation(thrown, False, chosen, terms, cost)
        if thrown and (more := evidence.laid(thrown, self._tracks, self._expected)):
            yield Explanation(thrown, True, chosen, {**terms, **more}, cost + self._costs.total(more))

    def _unthrown(self, links: Sequence[Link]) -> Terms:
        return added(
            evidence.unthrown(link.die, link.how is How.STRUCK, self._tracks, self._expected)
            for link in links
        )

    def _needed(self, thrown: Dice) -> frozenset[int]:
        return self._expected.due if thrown and self._expected.one_count else frozenset()

    def _assign(self, choices: Sequence[Sequence[Link]], thrown: Dice) -> tuple[Link, ...]:
        """The cheapest link from each list such that no source is used twice, by beam search."""
        beam: dict[frozenset[Track], tuple[float, tuple[Link, ...]]] = {frozenset(): (0, ())}
        for links in choices:
            usable = [(link, link.cost + self._surcharge(link, thrown)) for link in _usable(links, thrown)]
            longer = [
                (cost + more, (*chosen, link), used | {link.source} if link.source else used)
                for used, (cost, chosen) in beam.items()
                for link, more in usable
                if link.source not in used
            ]
            beam = {}
            for cost, chosen, used in sorted(longer, key=lambda each: each[0]):
                if len(beam) < _BEAM:
                    beam.setdefault(used, (cost, chosen))
        return next(iter(beam.values()))[1]

    def _surcharge(self, link: Link, thrown: Dice) -> float:
        """What a link adds to the terms of the whole explanation."""
        if not thrown:
            return self._costs.total(self._unthrown([link]))
        return self._costs.each[Term.NEEDED] * bool(link.source and link.source.id in self._needed(thrown))

    def _moves(self, die: Track) -> list[Link]:
        """The ways for a missing die to have come here."""
        if die not in self._known_moves:
            sources = (source for source in self._missing if source.id < die.id)
            self._known_moves[die] = [link for source in sources for link in self._moves_from(source, die)]
        return self._known_moves[die]

    def _moves_from(self, source: Track, die: Track) -> list[Link]:
        steps, expected = self._steps(source, die), self._expected
        if not steps or expected.is_old(source) or source.id in expected.asked or not let_go([source, die]):
            return steps
        # The source is itself new, so the die only halted there. It is as likely as its less likely move.
        halt = min(self._moves(source), key=lambda link: link.cost, default=None)
        if halt is None:
            return []
        dearer = (max(halt, step, key=lambda link: link.cost) for step in steps)
        return [
            replace(one, die=die, how=step.how, source=halt.source)
            for step, one in zip(steps, dearer, strict=True)
        ]

    def _steps(self, source: Track, die: Track) -> list[Link]:
        expected = self._expected
        if source.id in die.sources:
            same = evidence.same_die(source, die, self._new, expected)
            return [
                self._link(die, How.STRUCK, source, {**same, **evidence.struck(source, die, expected)}),
                self._link(die, How.HANDLED, source, {**same, **evidence.handled(source, die, expected)}),
            ]
        alike = source.die.value == die.die.value and source.distance(die) < tuning.UNMOVED_WIDTHS
        if alike and expected.has_left(source):
            how = How.HANDLED if expected.role(source) is Role.DUE else How.UNMOVED
            return [self._link(die, how, source, evidence.unmoved(source, die, expected))]
        return []

    def _link(self, die: Track, how: How, source: Track | None, terms: Terms) -> Link:
        return Link(die, how, source, terms, self._costs.total(terms))


def _usable(links: Sequence[Link], thrown: Dice) -> Sequence[Link]:
    """No hand sets one die down at the very time that it throws others."""
    amid_throw = any(abs(track.rest_s - links[0].die.rest_s) < tuning.HELD_WAIT_S for track in thrown)
    return [link for link in links if link.how is not How.HANDLED] if amid_throw else links
