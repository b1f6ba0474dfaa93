"""Which of the new dice were thrown, and which are old ones that have moved? Each answer has a cost.

The due dice should have been picked up, and an allowed number thrown. Every other new die must be an old one
that was struck or handled, or no die at all. Having seen dice tumble only breaks ties.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np

from vision.colour import differ
from vision.tracking import tuning
from vision.tracking.expectation import Expectation, Link
from vision.tracking.tracks import Dice, Presence, Scene, Track


@dataclass(frozen=True)
class Explanation:
    cost: float
    thrown: tuple[Track, ...]
    links: tuple[Link, ...]  # for the other new dice

    @property
    def faces(self) -> list[int]:
        return sorted(track.die.value for track in self.thrown)


def explanations(new: Dice, set_down: Dice, scene: Scene, expected: Expectation) -> list[Explanation]:
    """Of the `new` dice, in the order of their rest, and any `set_down` before them. Cheapest first."""
    moves: dict[Track, list[Link]] = {}
    for track in scene.tracks:
        if not expected.is_old(track):
            moves[track] = list(_moves(track, moves, scene, expected))
    links = {die: [*moves[die], *_strangers(die, scene, expected)] for die in (*set_down, *new)}
    found = []
    for thrown in _possible_throws({die: links[die] for die in new}):
        needed = expected.due if thrown and expected.one_count else set()
        cost, chosen = _assignment([links[die] for die in links if die not in thrown], thrown, needed)
        cost += _throw_cost(thrown, chosen, scene, expected) if thrown else 0
        found.append(Explanation(cost, thrown, chosen))
    return sorted(found, key=lambda explanation: explanation.cost)


def _possible_throws(links: dict[Track, list[Link]]) -> list[tuple[Track, ...]]:
    """All that came to rest from some moment on, less any of the dice that are easiest to explain away."""
    least = {die: min(link.cost for link in links[die]) for die in links}
    explicable = (die for die in links if least[die] < tuning.STRAY)
    some = sorted(explicable, key=least.__getitem__)[: tuning.CONTESTED]
    left_out = [group for count in range(len(some) + 1) for group in combinations(some, count)]
    tails = (list(links)[first:] for first in range(len(links) + 1))
    return list(dict.fromkeys(tuple(t for t in tail if t not in out) for tail in tails for out in left_out))


def _assignment(choices: list[list[Link]], thrown: Dice, needed: set[int]) -> tuple[float, tuple[Link, ...]]:
    """The cheapest link from each list such that no source is used twice, by beam search.

    The `needed` dice are to be among the `thrown`, so they are unlikely sources for any other.
    """
    beam: list[tuple[float, tuple[Link, ...], frozenset[Track]]] = [(0, (), frozenset())]
    for links in choices:
        amid_throw = any(abs(track.rest_s - links[0].die.rest_s) < tuning.AMID_S for track in thrown)
        longer = [
            (
                cost + link.cost + tuning.NOT_IN_HAND * bool(link.source and link.source.id in needed),
                (*chosen, link),
                used | {link.source} if link.source else used,
            )
            for cost, chosen, used in beam
            for link in links
            if link.source not in used and not (link.by_hand and amid_throw)
        ]
        cheapest_by_sources = {each[2]: each for each in sorted(longer, key=lambda each: -each[0])}
        beam = sorted(cheapest_by_sources.values(), key=lambda each: each[0])[: tuning.BEAM]
    return beam[0][:2]


def _throw_cost(thrown: Dice, links: Sequence[Link], scene: Scene, expected: Expectation) -> float:
    picked_up, unseen, count = expected.picked_up(scene, thrown[0].rest_s), not tumbled(thrown), len(thrown)
    lacking = max(min(count, expected.most) - expected.in_hand(scene, thrown[0].rest_s, links), 0)
    costs = (
        (tuning.TOO_MANY if count > expected.most else tuning.TOO_FEW, not expected.allows(count)),
        (tuning.ANY_COUNT, not expected.one_count),
        (tuning.NOT_IN_HAND, 0 if expected.one_count else lacking),
        (tuning.UNSEEN, unseen),
        (tuning.HELD, not let_go(thrown)),
        (tuning.NEVER_BARE, unseen and any(t.sources & (expected.due | expected.handled) for t in thrown)),
        (tuning.PAUSE, sum(b.rest_s - a.rest_s > tuning.TOGETHER_S for a, b in pairwise(thrown))),
        (tuning.DUE_LIE, count * (picked_up is False)),
        (tuning.DUE_HIDDEN, picked_up is None),
        *((tuning.LANDED[expected.on_floor(track)], 1) for track in thrown),
    )
    return sum(cost * times for cost, times in costs)


def _strangers(die: Track, scene: Scene, expected: Expectation) -> Iterator[Link]:
    """It is no die of the game, or a spare one that a hand has brought back."""
    left = (
        t for t in scene.tracks if t.id in expected.played and abs(t.gone_s - die.rest_s) < tuning.TOGETHER_S
    )
    uncovered = any(track.distance(die) < 1 for track in left)
    stray = tuning.STRAY_UNCOVERED if uncovered else tuning.STRAY_DOUBTED if die.die.doubt else tuning.STRAY
    stray = tuning.STRAY_SUSPECTED if die.suspected else stray
    yield Link(min(stray + tuning.FLEW * die.tumbled, tuning.STRAY), die)
    # Far from all earlier dice may be beside the tray only in the reach that takes the due ones.
    on_floor = expected.on_floor(die)
    set_down = tuning.SET_DOWN[True if on_floor is None and not die.sources & expected.due else on_floor]
    for source in expected.spare(scene):
        yield Link(set_down + tuning.FLEW * die.tumbled, die, source, by_hand=True)


def _moves(die: Track, known: dict[Track, list[Link]], scene: Scene, expected: Expectation) -> Iterator[Link]:
    """The ways for a missing die to have come here, given those `known` for the tracks that began earlier."""
    for source in scene.tracks:
        if source.presence is Presence.RESTING or source.id >= die.id or source.id in expected.moved:
            continue
        if source.id in die.sources:
            steps = _steps(source, die, scene, expected)
        elif source.die.value == die.die.value and source.distance(die) < tuning.EXACT_PLACE:
            due = _is_due(source, expected)  # any other is not thrown, whatever seemed to fly there
            unmoved = Link(tuning.UNMOVED + tuning.FLEW * (due and die.tumbled), die, source, by_hand=due)
            steps = [unmoved] if expected.has_left(source) else []
        else:
            continue
        if expected.is_old(source) or source.id in expected.asked or not let_go([source, die]):
            yield from steps
        elif halt := min(known[source], key=lambda link: link.cost, default=None):
            # It halted on its way, and is as likely as the less likely of its two moves.
            yield from (replace(step, cost=max(halt.cost, step.cost), source=halt.source) for step in steps)


def _is_due(track: Track, expected: Expectation) -> bool:
    """In a new turn the dead dice are due again, and in a new game whatever lies there."""
    if not (expected.one_count and expected.most > len(expected.due)):
        return track.id in expected.due
    return track.id in expected.played if expected.played else expected.is_old(track)


def _steps(source: Track, die: Track, scene: Scene, expected: Expectation) -> list[Link]:
    """Struck by another die, and moved by a hand."""
    due = _is_due(source, expected)
    cost = _print_cost(source, scene, expected) + tuning.STILL_COVERED * (source.presence is Presence.COVERED)
    cost += tuning.OTHER_COLOUR * differ(source.colour, die.colour, tuning.RELIT)
    # The new place of a die that is pushed or tipped is not bare after it has left the old one.
    lifted = die.bare_s > min(source.gone_s, source.seen_s + tuning.FLIGHT_S) + tuning.IN_HAND_S
    not_taken = not source.touched or die.rest_s - source.seen_s < tuning.QUICKEST_THROW_S
    struck = _struck_cost(source, die) + tuning.LANDED[expected.on_floor(die)] + tuning.NOT_TAKEN * not_taken
    struck += tuning.DUE_STRUCK * (due and expected.one_count and (source.touched or lifted))
    near = source.distance(die) < tuning.NEAR
    turned = tuning.TURNED if near else tuning.SHUFFLED + tuning.DUE_SHUFFLED * due
    carried = tuning.CARRIED + tuning.DUE_CARRIED * (due and expected.one_count and not die.tumbled)
    handled = carried if source.die.value == die.die.value else turned
    handled += tuning.FLEW * (die.tumbled and lifted)
    return [Link(cost + struck, die, source), Link(cost + handled, die, source, by_hand=True)]


def _struck_cost(source: Track, die: Track) -> float:
    """By how far it went, onto which face, and whether that was straight on from the thrower."""
    distance, faces = source.distance(die), (source.die.value, die.die.value)
    turned = tuning.STRUCK_OPPOSITE_FACE if sum(faces) == 7 else tuning.STRUCK_NEXT_FACE
    costs = tuning.STRUCK_SAME_FACE if faces[0] == faces[1] else turned
    cost = float(np.interp(distance, tuning.STRUCK_DISTANCES, costs))
    if die.thrower is None or distance < tuning.ONE_PLACE:
        return cost
    start, end = complex(source.die.x, source.die.y), complex(die.die.x, die.die.y)
    bend = cmath.phase(end - start) - cmath.phase(start - complex(*die.thrower))
    return cost + (tuning.AHEAD if math.cos(bend) > tuning.AHEAD_COSINE else tuning.ASIDE)


def _print_cost(source: Track, scene: Scene, expected: Expectation) -> float:
    """Print that looks like a die seems to have left when a die comes to lie on it."""
    lying = [
        track for track in scene.tracks if track.presence is Presence.RESTING and not expected.is_old(track)
    ]
    unproven = expected.is_old(source) and source.id not in expected.played
    hidden = unproven and any(source.distance(track) < tuning.NEAR for track in lying)
    return tuning.PERHAPS_PRINT * (
        hidden + (hidden and bool(expected.played or lying[1:])) + source.suspected
    )


def let_go(dice: Dice) -> bool:
    return any(track.tumbled or track.free for track in dice)


def tumbled(dice: Dice) -> bool:
    """One die seen in flight speaks for all: the others stop under the hand, or between two frames."""
    return any(track.tumbled for track in dice)
