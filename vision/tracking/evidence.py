"""Counts the terms that speak for or against each way in which a die may have come to its place."""

import cmath
import math
from functools import lru_cache
from itertools import pairwise

from vision.colour import differ
from vision.reading import Doubt
from vision.tracking import tuning
from vision.tracking.expectation import Expectation, Role
from vision.tracking.terms import Term, Terms
from vision.tracking.tracks import Dice, Presence, Track, any_tumbled, let_go


def thrown(dice: Dice, moved: frozenset[int], tracks: Dice, expected: Expectation) -> Terms:
    """These dice, in the order of their rest, came from the hand. The old dice `moved` did not."""
    count, first_s, unseen = len(dice), dice[0].rest_s, not any_tumbled(dice)
    picked_up = expected.picked_up(tracks, first_s)
    due = {track.id for track in tracks if expected.role(track) is Role.DUE} if unseen else set()
    lacking = max(min(count, expected.most) - expected.in_hand(tracks, first_s, moved), 0)
    return {
        Term.TOO_MANY if count > expected.most else Term.TOO_FEW: not expected.allows(count),
        Term.ANY_COUNT: not expected.one_count,
        Term.NOT_IN_HAND: 0 if expected.one_count else lacking,
        Term.DUE_LIE: count * (picked_up is False),
        Term.DUE_HIDDEN: picked_up is None,
        Term.NEVER_BARE: unseen and any(track.sources & (due | expected.handled) for track in dice),
        Term.UNSEEN: unseen,
        Term.HELD: not let_go(dice),
        Term.PAUSE: sum(b.rest_s - a.rest_s > tuning.TOGETHER_S for a, b in pairwise(dice)),
        Term.FAR_OUT: sum(track.arrival.on_floor is None for track in dice),
        Term.OUTSIDE: sum(track.arrival.on_floor is False for track in dice),
    }


def laid(dice: Dice, tracks: Dice, expected: Expectation) -> Terms | None:
    """What more speaks for their having been laid down, not thrown. None if they are not to be suspected.

    A single die that is laid down looks just like one dropped from low down, so the player is trusted.
    """
    if len(dice) == 1 or not expected.allows(len(dice)):
        return None
    unseen = [track for track in dice if not track.tumbled]
    by_fingers = sum(map(fingered, dice))
    one_by_one = not expected.may_be_dead(dice, tracks)  # Dead dice may be put back in one handful.
    return {
        Term.LAID: 1,
        Term.LAID_TUMBLED: len(dice) - len(unseen),
        Term.LAID_FINGERED: by_fingers,
        Term.LAID_UNFINGERED: len(dice) - by_fingers,
        Term.LAID_OUT_OF_STEP: one_by_one * sum(_out_of_step(a, b) for a, b in pairwise(dice)),
        Term.LAID_ONE_STOP: one_by_one and _stopped_once(dice),
        Term.LAID_IN_TURN: sum(track.arrival.bare_s > dice[0].rest_s for track in unseen),
        Term.LAID_APART: sum(_apart(a, b) for a, b in pairwise(dice)),
        Term.LAID_SLOWLY: _slowness(dice),
        Term.LAID_HURRIED: one_by_one * _hurried(dice),
        Term.LAID_LATE: any(b.arrival.bare_s - a.rest_s > tuning.QUICKEST_THROW_S for a, b in pairwise(dice)),
        Term.LAID_DEAD: 0 if one_by_one else len(dice),
    }


def _hurried(dice: Dice) -> float:
    """How many more dice had come to rest at some moment than fingers could have laid by then."""
    first_s = min(track.arrival.bare_s for track in dice) + tuning.HAND_WAIT_S
    return max(0, *(earlier - max(t.rest_s - first_s, 0) / tuning.LAY_S for earlier, t in enumerate(dice)))


def _apart(a: Track, b: Track) -> float:
    """From 0 if two dice came to rest together, to 1 if a hand had the time to go from one to the other."""
    return min(max(b.rest_s - a.rest_s - tuning.CALM_S, 0) / tuning.HAND_WAIT_S, 1)


def _slowness(dice: Dice) -> float:
    """The log of how long the dice were hidden, over the time of a throw. No throw is hidden for long."""
    hidden_s = dice[-1].rest_s - min(track.arrival.bare_s for track in dice)
    return math.log(min(max(hidden_s, tuning.HAND_WAIT_S), tuning.HOVER_S) / tuning.QUICKEST_THROW_S)


@lru_cache(maxsize=64)
def fingered(track: Track) -> float:
    """How plainly the fingertips stopped at this die's place while that was hidden, from 0 to 1."""
    miss = min((abs(here - _place(track)) + drift for here, drift in _stops(track)), default=math.inf)
    return min(max(2 - miss / (tuning.NEAR_WIDTHS * track.die.size), 0), 1)


@lru_cache(maxsize=256)
def _out_of_step(a: Track, b: Track) -> float:
    """How unlike the way between two dice is any step of the fingertips from stop to stop, from 0 to 1.

    A shadow puts the fingertips' place out by a die or two, but it puts every stop out alike.
    """
    way, widest_px = _place(b) - _place(a), 2 * tuning.NEAR_WIDTHS * a.die.size
    ends = _stops(b)
    misses = (
        abs(end - start - way) + tuning.DRIFT_SHARE * (start_drift + end_drift)
        for start, start_drift in _stops(a)
        if abs(start - _place(a)) < widest_px
        for end, end_drift in ends
    )
    # Fingertips that stop only once miss by the whole way, however short that is.
    return min(min(misses, default=math.inf) / max(min(abs(way), widest_px), 1), 1)


def _stopped_once(dice: Dice) -> bool:
    """Whether the fingertips kept to one place whenever they were still, and all the dice showed at once."""
    width_px = dice[0].die.size
    stops = (stop for track in dice for stop in _stops(track))
    still = {place for place, drift in stops if drift < tuning.SHAKEN_WIDTHS * width_px}
    spread_px = max((abs(a - b) for a in still for b in still), default=math.inf)
    return spread_px < tuning.CLOSEST_WIDTHS * width_px and not _apart(dice[0], dice[-1])


def _stops(track: Track) -> list[tuple[complex, float]]:
    """Each place of the fingertips, with how far they drift from it in `REREAD_S`. A true stop has none."""
    path = [(time_s, complex(*place)) for time_s, place in track.arrival.fingertips]
    steps = [abs(b - a) * tuning.REREAD_S / (b_s - a_s) for (a_s, a), (b_s, b) in pairwise(path)]
    # A place's drift is the lesser of the steps before and after it.
    drifts = map(min, pairwise([math.inf, *steps, math.inf]))
    return [(place, drift) for (_, place), drift in zip(path, drifts, strict=False)]


def _place(track: Track) -> complex:
    return complex(track.die.x, track.die.y)


def struck(source: Track, die: Track, expected: Expectation) -> Terms:
    """Another die has knocked the old die `source` to where `die` lies."""
    lifted, due = _was_lifted(source, die), expected.role(source) is Role.DUE
    return {
        **_struck_how_far(source, die),
        Term.ASTRAY: _astray(source, die),
        Term.NOT_TAKEN: not source.touched or die.rest_s - source.seen_s < tuning.QUICKEST_THROW_S,
        Term.STRUCK_DUE: due and expected.one_count and (source.touched or lifted),
        Term.STRUCK_SLOWLY: lifted,
        Term.STRUCK_AFTER_GOING: source.touched and source.gone_s <= die.arrival.bare_s,
        Term.STRUCK_FINGERED: fingered(die),
        Term.FAR_OUT: die.arrival.on_floor is None,
        Term.OUTSIDE: die.arrival.on_floor is False,
    }


def _struck_how_far(source: Track, die: Track) -> Terms:
    distance, faces = source.distance(die), (source.die.value, die.die.value)
    if faces[0] == faces[1]:
        return {Term.SLID: 1, Term.SLID_FAR: math.log(max(distance / tuning.DOUBTFUL_WIDTHS, 1))}
    opposite = sum(faces) == 7
    share = distance / (tuning.TIP_WIDTHS * (1 + opposite))
    return {
        Term.TIPPED: 1,
        Term.TIPPED_TWICE: opposite,
        Term.TIPPED_FAR: math.log(max(share, 1)),
        Term.TIPPED_SHORT: max(1 - share, 0),
        Term.TIPPED_ASKEW: _askew(source, die),
    }


def _astray(source: Track, die: Track) -> float:
    """From 0 if it went straight on from the thrower, to 1 if it went across or back."""
    if source.distance(die) < tuning.CLOSEST_WIDTHS:
        return 0  # A die that is only shoved may go any way.
    if source.die.value != die.die.value and _askew(source, die) < tuning.CLEAN_TIP_SHARE:
        return 0  # It lies just where tipping would put it, and a die that rebounds may strike from any side.
    if die.arrival.thrower is None:
        return 1 / 3  # About a fifth of all directions are straight on, and this costs about as much.
    start = _place(source)
    angle = cmath.phase(_place(die) - start) - cmath.phase(start - complex(*die.arrival.thrower))
    return 1 - max(math.cos(angle), 0)


def _askew(source: Track, die: Track) -> float:
    """From 0 if it went square to one of its edges, to 1 if it went over a corner. A half if not known."""
    pips = [complex(*pip) for pip in source.die.pips]
    if len(pips) < 2 or source.distance(die) > tuning.NEAR_WIDTHS:
        return 1 / 2
    # The outer pips lie on the face's diagonals. In the fourth power, all four diagonals point the same way.
    diagonals = sum((pip - sum(pips) / len(pips)) ** 4 for pip in pips)
    return (1 + math.cos(cmath.phase(diagonals) - 4 * cmath.phase(_place(die) - _place(source)))) / 2


def handled(source: Track, die: Track, expected: Expectation) -> Terms:
    """A hand has moved the old die `source` to where `die` lies."""
    due = expected.role(source) is Role.DUE
    terms = {
        Term.HANDLED_FLEW: die.tumbled and _was_lifted(source, die),
        Term.HANDLED_FINGERED: fingered(die),
    }
    if source.die.value == die.die.value:
        return {**terms, Term.CARRIED: 1, Term.CARRIED_DUE: due and expected.one_count and not die.tumbled}
    if source.distance(die) < tuning.NEAR_WIDTHS:
        return {**terms, Term.TURNED: 1}
    return {**terms, Term.SHUFFLED: 1, Term.SHUFFLED_DUE: due}


def _was_lifted(source: Track, die: Track) -> bool:
    """Whether the new place was still bare well after the die left the old one. A pushed die is quicker."""
    return die.arrival.bare_s > min(source.gone_s, source.seen_s + tuning.FLIGHT_S) + tuning.CALM_S


def same_die(source: Track, die: Track, new: Dice, expected: Expectation) -> Terms:
    """`source` is a real die and has become `die`, however it moved. `new` are the new dice in view."""
    # Print that looks like a die seems to have left when a die comes to lie on it.
    unproven = expected.is_old(source) and source.id not in expected.played
    hidden = unproven and any(source.distance(track) < tuning.NEAR_WIDTHS for track in new)
    return {
        Term.STILL_COVERED: source.presence is Presence.COVERED,
        Term.OTHER_COLOUR: _other_colour(source, die),
        Term.PERHAPS_PRINT: hidden + (hidden and bool(expected.played or new[1:])) + source.suspected,
    }


@lru_cache(maxsize=256)
def _other_colour(source: Track, die: Track) -> bool:
    return differ(source.colour, die.colour, tuning.RELIGHT_RATIO)


def unmoved(source: Track, die: Track, expected: Expectation) -> Terms:
    """The old die never left: a resting hand passed for bare floor. Only a due die could have been thrown."""
    return {Term.UNMOVED: 1, Term.HANDLED_FLEW: die.tumbled and expected.role(source) is Role.DUE}


def returned(die: Track, expected: Expectation) -> Terms:
    """A hand has brought back a spare die."""
    on_floor = die.arrival.on_floor
    # A place far from all earlier dice may be beside the tray, but only in the reach that takes the due ones.
    if on_floor or (on_floor is None and not die.sources & expected.due):
        where = Term.RETURNED
    else:
        where = Term.RETURNED_FAR_OUT if on_floor is None else Term.RETURNED_OUTSIDE
    return {where: 1, Term.HANDLED_FLEW: die.tumbled, Term.HANDLED_FINGERED: fingered(die)}


def unthrown(die: Track, was_struck: bool, tracks: Dice, expected: Expectation) -> Terms:
    """This die has come to its place, though nothing at all was thrown."""
    in_hand = expected.picked_up(tracks, die.rest_s) is True and not die.sources & expected.due
    throw_awaited = expected.one_count and in_hand
    return {Term.STRUCK_BY_NOTHING: was_struck, Term.FLEW_UNTHROWN: die.tumbled and throw_awaited}


def stray(die: Track, tracks: Dice, expected: Expectation) -> Terms:
    """It is no die of the game. A half-hidden die with the face of a missing one is more than a suspicion."""
    left = (t for t in tracks if t.id in expected.played and abs(t.gone_s - die.rest_s) < tuning.TOGETHER_S)
    lookalike = any(t.id in die.sources & expected.played and t.die.value == die.die.value for t in tracks)
    if die.suspected and not (lookalike and die.die.doubt is not Doubt.MAYBE_DIE):
        kind = Term.STRAY_SUSPECTED
    elif any(track.distance(die) < 1 and track.die.value != die.die.value for track in left):
        kind = Term.STRAY_UNCOVERED
    else:
        kind = Term.STRAY_DOUBTED if die.die.doubt else Term.STRAY
    return {kind: 1, Term.STRAY_FLEW: die.tumbled}
