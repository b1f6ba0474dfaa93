"""Makes a proposal of the explanations: which dice to score, what speaks against it, and whether to wait."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from vision.reading import Doubt
from vision.tracking import tuning
from vision.tracking.expectation import Expectation, Move
from vision.tracking.explanation import Explanation, Link, explanations
from vision.tracking.terms import FITTED, Costs, Term
from vision.tracking.tracks import (
    Certainty,
    Dice,
    Hand,
    Motion,
    Presence,
    Scene,
    Track,
    any_tumbled,
    ids_of,
    lay_in_view,
)


class Cause(Enum):
    """Why dice that may be a roll are not scored. In lower case, the names are the questions' codes."""

    TOO_MANY = auto()
    TOO_FEW = auto()
    TOO_FEW_GONE = auto()  # There were too few, and they have been picked up again.
    DOUBT = auto()  # The reader doubts one of them.
    KNOCKED = auto()  # It is not plain which of the dice is an old one that was struck.
    LEFT_OVER = auto()  # They are what someone has left of a larger throw.
    NOT_SEEN_ROLLING = auto()
    WRONG_DICE = auto()  # The due dice still lie there.
    UNREAD = auto()  # Something landed that the reader takes for no die.
    LOST = auto()  # Something rolled, and was not seen to stop.


@dataclass(frozen=True)
class Proposal:
    dice: tuple[Track, ...] = ()  # What would be scored, from left to right.
    cause: Cause | None = None  # With none, they are a roll.
    ready: bool = False  # Whether waiting longer would tell no more.
    links: tuple[Link, ...] = ()  # These explain the new dice that were not thrown.
    explanations: tuple[Explanation, ...] = ()  # All that were weighed, the cheapest first.

    @property
    def moves(self) -> list[Move]:
        return [(link.source, link.die) for link in self.links]


def propose(scene: Scene, expected: Expectation, costs: Costs = FITTED) -> Proposal:
    weighed = explanations(scene.tracks, expected, costs)
    if not weighed:
        return Proposal()
    best, rivals = _choose(weighed, expected, costs.margin)
    if not best.thrown:
        return Proposal(links=best.links, explanations=weighed)
    cause = _objection(best, rivals, scene, expected)
    ready = _is_ready(best, cause, scene, expected)
    from_left = tuple(sorted(best.thrown, key=lambda track: (track.die.x, track.die.y)))
    return Proposal(from_left, cause, ready, best.links, weighed)


def _choose(
    weighed: Sequence[Explanation], expected: Expectation, margin: float
) -> tuple[Explanation, list[Explanation]]:
    """The explanation to act on, and its rivals: those that are nearly as cheap but have another result."""
    best = weighed[0]
    rivals = [other for other in weighed if other.cost < best.cost + margin and other.result != best.result]
    if best.thrown:
        # To score laid dice by their true faces does less harm than a wrong face, and drops look much alike.
        close = [other for other in rivals if other.cost < best.cost + margin / 4]
        return best, [other for other in rivals if other in close or other.result.faces != best.result.faces]
    if any(map(_is_unaccounted, best.links)):
        return next(other for other in weighed if other.thrown and not other.laid), [best]
    # Handling is passed over in silence, but not if a real throw explains the dice nearly as well. The margin
    # is narrower here, since players notice a throw that was not scored, and Continue still scores it.
    throws = (other for other in rivals if not other.laid and other.cost < best.cost + margin / 2)
    roll = next((one for one in throws if expected.allows(len(one.thrown)) or one.was_rolling), None)
    return (roll, [best]) if roll else (best, [])


def _is_unaccounted(link: Link) -> bool:
    """Whether a die has come onto the floor that no old one accounts for. That is never passed over."""
    die, source = link.die, link.source
    if die.suspected or die.arrival.on_floor is False:
        return False
    if source is None:
        return die.tumbled or Term.STRAY in link.terms or die.die.doubt is Doubt.LEANING
    return bool(link.terms.get(Term.HANDLED_FLEW)) and source.die.value != die.die.value


def _objection(
    best: Explanation, rivals: Sequence[Explanation], scene: Scene, expected: Expectation
) -> Cause | None:
    """The first thing that speaks against scoring the dice."""
    dice, tumbled = best.thrown, any_tumbled(best.thrown)
    due_lie = expected.picked_up(scene.tracks, dice[0].rest_s) is False
    doubts = {track.die.doubt for track in dice} - {None}
    other_dice = [other for other in rivals if other.result.faces != best.result.faces]
    unread = any(
        rest_s > max(dice[0].rest_s - tuning.TOGETHER_S, expected.old_until_s) for rest_s in scene.unread
    )
    objections = (
        (Cause.TOO_MANY, len(dice) > expected.most),
        # A leaning die may lie on the missing one, so the lean is then the thing to name.
        (Cause.TOO_FEW, not expected.allows(len(dice)) and Doubt.LEANING not in doubts),
        (Cause.DOUBT, doubts),
        # Something that can't be read matters only if the game has room for one more die.
        (Cause.UNREAD, unread and len(dice) < expected.most),
        # A plain throw of another set of dice is fine, but not one that may have been made with dead dice.
        (Cause.WRONG_DICE, due_lie and (rivals or expected.spare(scene.tracks) or not tumbled)),
        # Nearly as good an explanation takes another of the dice for the one that was struck.
        (Cause.KNOCKED, not best.laid and other_dice and (other_dice[0].thrown or tumbled)),
        # A sure die that came with the throw is passed over as print only if the players agree.
        (Cause.KNOCKED, any(_is_dismissed(link, dice[0].rest_s) for link in best.links)),
        # Any other rival says that the dice were laid down, or only handled.
        (Cause.NOT_SEEN_ROLLING, best.laid or rivals or not (expected.accept_placed or tumbled)),
        (Cause.LEFT_OVER, _left_over(best, scene.tracks, expected)),
    )
    return next((cause for cause, applies in objections if applies), None)


def _is_dismissed(link: Link, thrown_s: float) -> bool:
    die = link.die
    return not (link.source or die.suspected or die.die.doubt) and die.rest_s > thrown_s - tuning.FLIGHT_S


def _left_over(best: Explanation, tracks: Dice, expected: Expectation) -> bool:
    """Whether someone has picked dice from this throw. Only a doubtful one may be thrown again alone."""
    dice = best.thrown
    others = [
        track for track in tracks if track.taken_for_die and track not in dice and not expected.is_old(track)
    ]
    if ids_of(dice) & expected.asked:
        # Of the other dice in question, a hand should have taken the doubtful ones, and only those.
        return any(t.touched != bool(t.die.doubt) for t in others if t.id in expected.asked)
    # A sure die came with these and lay beside them, until it was taken or turned.
    first_s = dice[0].rest_s
    taken = (t for t in others if t.presence is Presence.GONE and t.certainty is Certainty.SURE)
    return any(
        t.rest_s > first_s - tuning.CALM_S
        and t.seen_s > max(first_s, t.rest_s) + tuning.HELD_WAIT_S
        and not _only_moved(t, tracks)
        for t in taken
    )


def _only_moved(gone: Track, tracks: Dice) -> bool:
    present = (track for track in tracks if track.presence is not Presence.GONE)
    return any(gone.id in track.sources and track.die.value == gone.die.value for track in present)


def _is_ready(best: Explanation, cause: Cause | None, scene: Scene, expected: Expectation) -> bool:
    dice = best.thrown
    if not expected.counts and ids_of(dice) < expected.asked and cause is None:
        return False  # The doubtful one is being thrown again.
    covered = [track for track in dice if track.presence is Presence.COVERED]
    reached_for = all(track.touched and track.id not in expected.asked for track in covered)
    if covered and not (reached_for and lay_in_view(dice)):
        return False  # They may be moving again.
    return scene.time_s - dice[-1].rest_s >= _wait_s(best, cause, scene, expected)


def _wait_s(best: Explanation, cause: Cause | None, scene: Scene, expected: Expectation) -> float:
    """How long after the last die's rest something more may yet come to light."""
    dice, hand = best.thrown, scene.hand_in_view
    complete = cause is None and _is_complete(best, scene.tracks, expected)
    hidden = ids_of([track for track in scene.tracks if track.presence is Presence.COVERED])
    # A die that spins shows its motion only now and then.
    spinning = scene.moved_s - dice[-1].rest_s > tuning.TOGETHER_S and cause is not Cause.LEFT_OVER
    quiet = scene.time_s - scene.moved_s >= (tuning.TOGETHER_S if spinning else tuning.CALM_S)
    may_be_held = cause or not (any_tumbled(dice) or all(track.seen_let_go for track in dice))
    hand_may_tell = cause not in (None, Cause.DOUBT) and any(track.sources & hidden for track in dice)
    one_short = expected.one_count and any(track.suspected and not track.tumbled for track in dice)
    waits_s = (
        # Any die may still be balanced on an edge.
        (tuning.STILL_S, True),
        # A hand that is leaving may uncover another die. One that is already taking the dice will not.
        (tuning.HAND_WAIT_S, (hand or scene.motion >= Motion.STIRRING) and not hidden & ids_of(dice)),
        # Fingers may not have let go yet.
        (tuning.HELD_WAIT_S, hand and may_be_held),
        # More dice are allowed, and may lie under a hand that hovers.
        (tuning.HOVER_S, not complete and (scene.hand is Hand.HOVERING or scene.motion is not Motion.STILL)),
        # More dice are allowed, and the hand may be laying them.
        (tuning.HOVER_S, not complete and hand and not any_tumbled(dice)),
        # A missing die may yet be thrown, or the hand may move off an old die and so settle a question.
        (tuning.LATE_DIE_S, cause is Cause.TOO_FEW or one_short or (hand and hand_may_tell)),
        # A die is in flight, or may be spinning, or has yet to be read surely.
        (tuning.SPIN_S, scene.motion is Motion.FLYING),
        (tuning.SPIN_S, not (complete or hand) and (scene.motion is not Motion.STILL or not quiet)),
        (tuning.SPIN_S, any(track.certainty is Certainty.PENDING for track in dice)),
    )
    return max((wait_s for wait_s, applies in waits_s if applies), default=0)


def _is_complete(best: Explanation, tracks: Dice, expected: Expectation) -> bool:
    """Whether all the dice that the game allows have come, and nothing hidden could change that."""
    if len(best.thrown) < expected.most:
        return False
    # With other dice in the hand or on the move, what the hand hides may show that these were only put down.
    if expected.picked_up(tracks, best.thrown[0].rest_s) is None and (best.links or expected.spare(tracks)):
        return False
    return all(link.die.presence is Presence.RESTING for link in best.links if link.source)
