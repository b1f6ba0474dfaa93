"""Decide: are the new dice a roll, a question, or only handling? A pure function, with no pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, product

from vision.reading import Doubt
from vision.tracking import tuning
from vision.tracking.expectation import Expectation, Link
from vision.tracking.explanation import explanations, let_go, tumbled
from vision.tracking.tracks import Dice, Presence, Scene, Track


class Cause(Enum):
    """Why dice that may be a roll are not scored."""

    TOO_MANY = auto()
    TOO_FEW = auto()
    TOO_FEW_GONE = auto()
    DOUBT = auto()
    KNOCKED = auto()
    LEFT_OVER = auto()
    NOT_SEEN_ROLLING = auto()
    WRONG_DICE = auto()
    UNREAD = auto()
    LOST = auto()


@dataclass(frozen=True)
class Decision:
    dice: tuple[Track, ...] = ()  # what would be scored
    cause: Cause | None = None  # None: a roll
    ready: bool = False  # or more may yet come to light
    others: tuple[Link, ...] = ()  # the new dice that were not thrown


def decide(scene: Scene, expected: Expectation) -> Decision:
    present = [track for track in scene.tracks if track.presence is not Presence.GONE]
    arrived = [track for track in present if not expected.is_old(track) and not _is_side(track, present)]
    set_down, new = _latest_throw(sorted(arrived, key=lambda track: track.rest_s), scene, expected)
    if not new:
        return Decision()
    best, *others = explanations(new, set_down, scene, expected)
    margin = tuning.SURE_MARGIN if best.thrown else tuning.SILENT_MARGIN
    rivals = [other for other in others if other.cost < best.cost + margin and other.faces != best.faces]
    if not best.thrown:  # handling, unless a whole roll explains the dice nearly as well
        if not (roll := next((other for other in rivals if expected.allows(len(other.thrown))), None)):
            return Decision(others=best.links)
        best, rivals = roll, [best]
    dice = best.thrown
    due_lie = expected.picked_up(scene, dice[0].rest_s) is False
    doubts = {track.die.doubt for track in dice} - {None}
    objections = (
        (Cause.TOO_MANY, len(dice) > expected.most),
        (Cause.TOO_FEW, not expected.allows(len(dice)) and Doubt.LEANING not in doubts),  # it may hide one
        (Cause.DOUBT, doubts),
        (Cause.WRONG_DICE, due_lie and (rivals or expected.spare(scene) or not tumbled(dice))),
        (Cause.KNOCKED, rivals and (rivals[0].thrown or tumbled(dice))),
        (Cause.NOT_SEEN_ROLLING, rivals or not (expected.accept_placed or tumbled(dice))),
        (Cause.LEFT_OVER, _left_over(dice, scene, expected)),
    )
    cause = next((cause for cause, applies in objections if applies), None)
    from_left = tuple(sorted(dice, key=lambda track: (track.die.x, track.die.y)))
    return Decision(from_left, cause, _is_ready(dice, cause, best.links, scene, expected), best.links)


def _latest_throw(new: Dice, scene: Scene, expected: Expectation) -> tuple[Dice, Dice]:
    """A whole throw replaces dice that are in question or were set down. Anything less adds to them.

    Gives those that were set down, and those that may have been thrown.
    """
    pauses = (n for n, (a, b) in enumerate(pairwise(new), 1) if b.rest_s - a.rest_s > tuning.TOGETHER_S)
    first = max(pauses, default=0)
    whole = expected.allows(len(new) - first) and not expected.allows(len(new))
    afresh = whole if expected.counts else not _mended(scene, expected)
    earlier, later = new[:first], new[first:]
    asked = {track.id for track in new} & expected.asked == {track.id for track in earlier}
    set_down = whole and not tumbled(earlier) and all(b.bare_s > a.rest_s for a, b in product(earlier, later))
    return (() if asked else earlier, later) if afresh and (asked or set_down) else ((), new)


def _mended(scene: Scene, expected: Expectation) -> bool:
    """Whether a doubtful die in question has been picked up, to be thrown again."""
    return any(t.id in expected.asked and t.die.doubt and t.presence is Presence.GONE for t in scene.tracks)


def _left_over(dice: Dice, scene: Scene, expected: Expectation) -> bool:
    """Whether someone has picked from a throw in question. Only a doubtful die may be thrown again alone."""
    lacking = (t for t in scene.tracks if t.id in expected.asked and t not in dice and t.counted)
    asked = any(track.id in expected.asked for track in dice)
    return asked and any(track.touched is not bool(track.die.doubt) for track in lacking)


def _is_ready(
    dice: Dice, cause: Cause | None, links: Sequence[Link], scene: Scene, expected: Expectation
) -> bool:
    """Whether waiting longer would tell no more."""
    rest_s, ids = dice[-1].rest_s, {track.id for track in dice}
    if not expected.counts and ids < expected.asked and cause is None:
        return False  # the doubtful one is being thrown again
    covered = [track for track in dice if track.presence is Presence.COVERED]
    reached_for = all(track.touched and track.id not in expected.asked for track in covered)
    if covered and not (reached_for and lay_in_view(dice)):
        return False  # they may be moving again
    complete = cause is None and len(dice) >= expected.most
    # With other dice in the hand or on the move, what it hides may show that these were only put down.
    complete &= not (expected.picked_up(scene, dice[0].rest_s) is None and (links or expected.spare(scene)))
    complete &= all(link.die.presence is Presence.RESTING for link in links if link.source)
    spinning = scene.moved_s - rest_s > tuning.TOGETHER_S  # which shows only now and then
    quiet = scene.time_s - scene.moved_s >= (tuning.FLIGHT_S if spinning else tuning.CALM_S)
    stirring = scene.rereading or scene.unsettled or not quiet
    hidden = {track.id for track in scene.tracks if track.presence is Presence.COVERED}
    may_tell = cause is not Cause.DOUBT and any(track.sources & hidden for track in dice)
    one_short = expected.one_count and any(track.suspected and not track.tumbled for track in dice)
    waits_s = (
        (tuning.STILL_S, True),
        (tuning.HAND_WAIT_S, (scene.hand or scene.unsettled) and not covered),
        (tuning.HELD_WAIT_S, scene.hand and (cause or not (tumbled(dice) or all(t.free for t in dice)))),
        (tuning.HOVER_S, not complete and (scene.hovering or scene.unsettled or scene.rereading)),
        (tuning.LATE_DIE_S, cause is Cause.TOO_FEW or one_short or (cause and scene.hand and may_tell)),
        (tuning.SPIN_S, scene.flying_since_s < math.inf or (stirring and not (complete or scene.hand))),
        (tuning.SPIN_S, not all(track.confirmed for track in dice)),
    )
    return scene.time_s - rest_s >= max(wait_s for wait_s, applies in waits_s if applies)


def lay_in_view(dice: Dice) -> bool:
    """All at one time, and out of the hand."""
    return let_go(dice) and max(track.rest_s for track in dice) < min(track.seen_s for track in dice)


def _is_side(track: Track, present: Dice) -> bool:
    """A doubtful die that is too close to a plain one for both to lie flat is that die's side or shadow."""
    plain = (other for other in present if other.counted and not (track.counted and other.die.doubt))
    if track.counted and track.die.doubt is Doubt.LEANING:  # one of full size may lie on the other
        plain = (other for other in plain if track.die.size < tuning.FORESHORTENED * other.die.size)
    reach = tuning.SIDE_REACH if track.counted else 1
    return bool(track.die.doubt) and any(t is not track and t.distance(track) < reach for t in plain)
