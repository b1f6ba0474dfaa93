"""Decide what to do about a scene. All the deciding is here, in pure functions that see no pixels.

Each public function takes what is remembered, and returns a `Step`: what to remember now, and what to do.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from vision.reading import Image
from vision.tracking import tuning
from vision.tracking.expectation import Expectation
from vision.tracking.explanation import Link
from vision.tracking.proposal import Cause, Proposal, propose
from vision.tracking.terms import FITTED, Costs, Term
from vision.tracking.tracks import Dice, Motion, Presence, Scene, Track, any_tumbled, ids_of, lay_in_view


class Phase(Enum):
    """Where the tracker stands with the players."""

    WATCHING = auto()  # No question is open.
    ASKING = auto()  # A question is open about dice that lie there. It is withdrawn if they are taken away.
    RECOUNTED = auto()  # The game has since changed its count, so the question is to be put afresh.
    AWAITING_ANSWER = auto()  # A die in question is out of view, so only an answer or a throw ends it.


@dataclass(frozen=True)
class Memory:
    """All that the decision keeps from one scene to the next. Tracks are named by their ids."""

    expected: Expectation = field(default_factory=Expectation)
    costs: Costs = FITTED
    phase: Phase = Phase.WATCHING
    proposal: Proposal = field(default_factory=Proposal)  # The one made of the last scene.
    question: Proposal = field(default_factory=Proposal)  # The one that the open question is about.
    proposed: frozenset[int] = frozenset()  # The dice that seemed thrown while they were in view.
    continue_scores: frozenset[int] = frozenset()  # Dice that were taken for handled, but may be a throw.
    dealt_with_s: float = -math.inf  # Whatever flew before this time has been dealt with.
    searched_s: float = -math.inf  # When a search of the whole frame was last asked for.
    image_before: Image | None = field(default=None, repr=False)  # The tray before the new dice came.

    @property
    def waiting(self) -> bool:
        """Whether dice lie there that are on their way to being a roll or a question."""
        return not self.proposal.ready and bool(ids_of(self.proposal.dice) - self.expected.asked)


@dataclass(frozen=True)
class Score:
    proposal: Proposal
    stayed: tuple[Track, ...]  # The earlier dice that still lie there.
    lifted: tuple[tuple[Track, ...], ...]  # The dice that were taken out before this throw, reach by reach.


@dataclass(frozen=True)
class Ask:
    proposal: Proposal


@dataclass(frozen=True)
class Withdraw:
    """The open question's dice have gone."""


@dataclass(frozen=True)
class Search:
    """Read the whole frame. A die that is not in the picture `before` counts as having come at `rest_s`."""

    rest_s: float
    before: Image | None


@dataclass(frozen=True)
class Step:
    memory: Memory
    action: Score | Ask | Withdraw | Search | None = None


def begin(memory: Memory, scene: Scene) -> Step:
    """Take a camera's first scene. Whatever lies there is old, and only the game's count still holds."""
    expected = Expectation(memory.expected.counts, memory.expected.accept_placed, scene.began_s)
    fresh = Memory(expected, memory.costs, dealt_with_s=scene.began_s)
    return Step(fresh, None if memory.phase is Phase.WATCHING else Withdraw())


def decide(memory: Memory, scene: Scene, hurry: bool = False) -> Step:
    """Take the next scene. In a `hurry`, nothing more is waited for."""
    memory, before = _with_opening_throw(memory, scene), memory.proposal
    proposal = propose(scene, memory.expected, memory.costs)
    in_view = ids_of([track for track in proposal.dice if track.presence is Presence.RESTING])
    memory = replace(memory, proposal=proposal, proposed=memory.proposed | in_view)
    if _snatched(before, memory, scene):
        cause = Cause.TOO_FEW_GONE if before.cause is Cause.TOO_FEW else before.cause
        return _speak(memory, replace(before, cause=cause), scene)
    # Handled dice become old, and are then never explained again. That must wait if it is in question which
    # dice were handled, or the next scene would find the throw beyond doubt and score it.
    if scene.calm and proposal.cause not in (Cause.KNOCKED, Cause.NOT_SEEN_ROLLING):
        memory = _settle_handling(memory, scene)
    if not hurry and (search := _search(memory, scene)):
        return search
    if not proposal.dice:
        return _nothing_thrown(memory, scene)
    if not (proposal.ready or hurry) or _is_repeat(memory, scene):
        return Step(memory)
    return _speak(memory, proposal, scene)


def expect(memory: Memory, scene: Scene, counts: frozenset[int] | None, stay: Sequence[int]) -> Step:
    """The game allows these `counts` next, and the faces `stay` of the last roll are not to be thrown."""
    changed = counts != memory.expected.counts
    memory = replace(memory, expected=memory.expected.told(counts, stay, scene.tracks))
    if not changed:
        return Step(memory)
    phase = Phase.RECOUNTED if memory.phase is Phase.ASKING else memory.phase
    return decide(
        replace(memory, phase=phase, continue_scores=frozenset()), scene, hurry=phase is not Phase.WATCHING
    )


def accept(memory: Memory, scene: Scene) -> Step:
    """A person says yes to the dice in question, or to new dice of which nothing was said."""
    if memory.phase is not Phase.WATCHING:
        dice = memory.question.dice
        fit = dice and memory.expected.allows(len(dice))
        return _score(memory, memory.proposal, scene) if fit else Step(memory)
    offered = tuple(
        t for t in scene.tracks if t.id in memory.continue_scores and t.presence is Presence.RESTING
    )
    whole = offered and len(offered) == len(memory.continue_scores)
    return _score(memory, Proposal(offered), scene) if whole else Step(memory)


def dismiss(memory: Memory, scene: Scene, now_s: float) -> Step:
    """The dice that lie there at `now_s` are never to be scored. A throw still in flight does count."""
    until_s = min(now_s, scene.flying_since_s - tuning.CALM_S)
    dice = [*memory.proposal.dice, *(die for source, die in memory.proposal.moves if source)]
    return Step(_close(memory, [track for track in dice if track.rest_s <= until_s], until_s, scene))


def _with_opening_throw(memory: Memory, scene: Scene) -> Memory:
    """A film may start in the middle of a throw. The dice that had already stopped are then not old."""
    nothing_said = memory.dealt_with_s == scene.began_s and memory.expected.old_until_s > -math.inf
    flying_from_start = scene.flying_since_s - scene.began_s < tuning.CALM_S
    if nothing_said and flying_from_start and (scene.flew_s > scene.began_s or any_tumbled(scene.tracks)):
        return replace(memory, expected=replace(memory.expected, old_until_s=-math.inf))
    return memory


def _snatched(before: Proposal, memory: Memory, scene: Scene) -> bool:
    """Whether a hand has begun to take the dice of the last proposal, before anything was said of them."""
    ids = ids_of(before.dice)
    if len(memory.proposal.dice) >= len(ids) or ids <= memory.expected.asked or not lay_in_view(before.dice):
        return False
    gone = [t for t in scene.tracks if t.id in ids & memory.proposed and t.presence is Presence.GONE]
    # A die that left with no hand near was only struck, unless all left at once, as at a cut in a film.
    taken = (track for track in gone if track.touched or len(gone) == len(ids))
    had_rested = any(track.taken_for_die and track.seen_s - track.rest_s > tuning.CALM_S for track in taken)
    return had_rested and scene.motion is not Motion.FLYING


def _settle_handling(memory: Memory, scene: Scene) -> Memory:
    """Make the handled dice old. Those that came with a throw in question may yet be explained anew."""
    proposal, expected = memory.proposal, memory.expected
    first_s = min((track.rest_s for track in proposal.dice), default=math.inf) - tuning.TOGETHER_S
    links = [link for link in proposal.links if link.die.rest_s < first_s]
    first_of_a_throw = [link for link in links if _may_begin_a_throw(link, scene, expected)]
    # Dice that are enough for a roll wait for no more. Left new alone, they would pass for a plain throw.
    if not expected.allows(len(first_of_a_throw)):
        links = [link for link in links if link not in first_of_a_throw]
    ids = ids_of([link.die for link in links if link.die.taken_for_die])
    if expected.allows(len(ids)) and any(_may_be_thrown(link, expected) for link in links):
        memory = replace(memory, continue_scores=ids)
    after = expected.after_handling([(link.source, link.die) for link in links], scene.tracks)
    return memory if after is expected else replace(memory, expected=after)


def _may_begin_a_throw(link: Link, scene: Scene, expected: Expectation) -> bool:
    """A die that seems put back while the due dice are in the hand may be the first of them to come."""
    in_time = scene.time_s - link.die.rest_s < tuning.LATE_DIE_S
    return (
        in_time and Term.RETURNED in link.terms and expected.picked_up(scene.tracks, link.die.rest_s) is True
    )


def _may_be_thrown(link: Link, expected: Expectation) -> bool:
    """Whether a handled die is more than an old one that was nudged, or a dead one that was moved aside."""
    source, die = link.source, link.die
    if source and source.die.value == die.die.value:
        return source.id in expected.due and source.distance(die) > tuning.NEAR_WIDTHS
    return die.taken_for_die and die.arrival.on_floor is not False


def _search(memory: Memory, scene: Scene) -> Step | None:
    """Have the whole frame read, or wait for that. None if no such search is needed.

    Dice of the floor's colour may not show as a change. So while the game would allow more dice than have
    come, nothing is said before a search. One is made whenever the tray comes to rest.
    """
    if scene.searched_s < memory.searched_s:
        return Step(memory)
    expected, proposal = memory.expected, memory.proposal
    if len(proposal.dice) >= expected.most or proposal.cause is Cause.DOUBT:
        return None
    rest_s = max((track.rest_s for track in proposal.dice), default=-math.inf)
    stopped = not scene.hand_in_view and scene.motion is Motion.STILL and scene.moved_s < scene.time_s
    if stopped and (proposal.dice or expected.picked_up(scene.tracks, scene.time_s) is not False):
        rest_s = max(rest_s, scene.moved_s - tuning.CALM_S)
    if (stopped or proposal.ready) and rest_s > max(memory.searched_s, expected.old_until_s + tuning.CALM_S):
        return Step(replace(memory, searched_s=scene.time_s), Search(rest_s, memory.image_before))
    return None


def _nothing_thrown(memory: Memory, scene: Scene) -> Step:
    """Withdraw a question whose dice have gone, or ask about a flight that has left no die."""
    still_s = scene.time_s - scene.moved_s
    if still_s > tuning.CALM_S and memory.image_before is not scene.calm_image:
        memory = replace(memory, image_before=scene.calm_image)
    if memory.phase in (Phase.ASKING, Phase.RECOUNTED):
        return Step(replace(memory, phase=Phase.WATCHING, question=Proposal()), Withdraw())
    flew_s = max((scene.flew_s, *scene.unread))
    if not (scene.calm and memory.dealt_with_s < flew_s and still_s > tuning.TOGETHER_S):
        return Step(memory)
    cause = _unexplained_flight(flew_s, scene, memory.expected)
    memory = replace(memory, dealt_with_s=scene.time_s)
    return _speak(memory, Proposal(cause=cause), scene) if cause else Step(memory)


def _unexplained_flight(flew_s: float, scene: Scene, expected: Expectation) -> Cause | None:
    """Why to ask about a flight that left no new die. None if it may have been a hand, or a pushed die."""
    since_s = flew_s - tuning.TOGETHER_S
    played = [track for track in scene.tracks if track.id in expected.played]
    due_lie = [track.presence is Presence.RESTING for track in played if track.id in expected.due]
    if any(rest_s > since_s for rest_s in scene.unread):
        return None if due_lie and all(due_lie) else Cause.UNREAD
    taken = any(abs(track.gone_s - flew_s) < tuning.TOGETHER_S for track in played)
    pushed = any(track.rest_s > since_s > scene.began_s for track in scene.tracks)
    return None if any(due_lie) or taken or pushed else Cause.LOST


def _is_repeat(memory: Memory, scene: Scene) -> bool:
    """Whether the proposal only repeats a question.

    The same question is not put twice, and no new one is put each time that a hand takes one of its dice.
    """
    ids, cause = ids_of(memory.proposal.dice), memory.proposal.cause
    if cause is None or memory.phase is Phase.RECOUNTED:
        return False
    if memory.phase is Phase.ASKING and ids == ids_of(memory.question.dice):
        return cause is memory.question.cause or scene.hand_in_view
    return ids <= memory.expected.asked and (scene.hand_in_view or cause is not Cause.LEFT_OVER)


def _speak(memory: Memory, proposal: Proposal, scene: Scene) -> Step:
    """Score the proposal's dice, or ask about them if it has a cause."""
    if proposal.cause is None:
        return _score(memory, proposal, scene)
    ids = ids_of(proposal.dice)
    lying = ids and ids <= ids_of([track for track in scene.tracks if track.presence is Presence.RESTING])
    asked = memory.expected.asked | ids | {die.id for source, die in proposal.moves if source}
    memory = replace(
        memory,
        expected=replace(memory.expected, asked=asked),
        phase=Phase.ASKING if lying else Phase.AWAITING_ANSWER,
        question=proposal,
        dealt_with_s=scene.time_s,
    )
    return Step(memory, Ask(proposal))


def _score(memory: Memory, proposal: Proposal, scene: Scene) -> Step:
    expected = memory.expected.after_handling(memory.proposal.moves, scene.tracks)
    memory = _close(replace(memory, expected=expected), proposal.dice, scene.time_s, scene)
    others = (
        t for t in scene.tracks if t.presence is not Presence.GONE and t.id not in ids_of(proposal.dice)
    )
    stayed = tuple(
        t for t in others if t.id in expected.played or (t.taken_for_die and t.rest_s > scene.began_s)
    )
    return Step(memory, Score(proposal, stayed, expected.lifted))


def _close(memory: Memory, roll: Dice, until_s: float, scene: Scene) -> Memory:
    expected = memory.expected.after_roll(roll, until_s, scene.tracks)
    return Memory(
        expected,
        memory.costs,
        dealt_with_s=expected.old_until_s,
        searched_s=memory.searched_s,
        image_before=memory.image_before,
    )
