"""Decide: are the new dice a roll, a question, or only handling? A pure function, with no pixels.

A roll has happened when the dice that were due have been picked up, and after that an allowed number of new
dice lie in the playing area. Having seen them tumble only breaks ties.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from vision.reading import Doubt
from vision.tracking import tuning
from vision.tracking.tracks import Presence, Scene, Track

Dice = list[Track]


@dataclass(frozen=True)
class Turn:
    """What the game knows. Tracks are named by their ids."""

    counts: frozenset[int] | None = None  # None allows any
    due: frozenset[int] = frozenset()  # the old dice that the next throw should come from
    old: frozenset[int] = frozenset()  # handled since the last roll
    asked: frozenset[int] = frozenset()
    accounted: frozenset[int] = frozenset()  # gone, and known to have been moved or lifted out
    old_until_s: float = -math.inf  # whatever had come to rest by then is old too
    accept_placed: bool = True

    def allows(self, count: int) -> bool:
        return self.counts is None or count in self.counts

    def is_old(self, track: Track) -> bool:
        return track.id in self.old or track.rest_s <= self.old_until_s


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
    SNATCHED = auto()
    UNREAD = auto()
    LOST = auto()


class Origin(Enum):
    THROWN = auto()
    TIE = auto()  # likely thrown, so worth a question
    HANDLED = auto()
    UNKNOWN = auto()  # a hand hides the dice that would tell


@dataclass(frozen=True)
class Decision:
    dice: tuple[Track, ...] = ()  # what would be scored
    cause: Cause | None = None  # None: a roll
    ready: bool = False  # or more may yet come to light
    struck: tuple[Track, ...] = ()  # old dice that these have pushed
    handled: list[Dice] = field(default_factory=list)


def decide(scene: Scene, turn: Turn, on_floor: Callable[[Track], bool] = lambda track: True) -> Decision:
    """`on_floor` tells a die in the tray from one beside it, and is asked only when that matters."""
    present = [track for track in scene.tracks if track.presence is not Presence.GONE]
    new = [track for track in present if not turn.is_old(track) and not _is_side(track, present)]
    if not new:
        return Decision()
    batches = _batches(new)
    origins = [_origin(batch, scene, turn, on_floor) for batch in batches]
    origins = [
        Origin.TIE if origin is Origin.THROWN and _amid_sorting(batch, scene, turn) else origin
        for batch, origin in zip(batches, origins, strict=True)
    ]
    handled = [batch for batch, origin in zip(batches, origins, strict=True) if origin is Origin.HANDLED]
    thrown = [batch for batch in batches if batch not in handled]
    if not thrown:
        return Decision(handled=handled)
    dice, struck, knocked = _without_struck(_choose(thrown, scene, turn), scene, turn)
    if not dice or not any(track.counted or track.tumbled for track in dice):
        return Decision(handled=handled + thrown)
    theirs = {origin for batch, origin in zip(batches, origins, strict=True) if set(batch) & set(dice)}
    cause = _objection(dice, turn) or (Cause.KNOCKED if knocked else None)
    if cause is None and Origin.TIE in theirs:
        due_lie = picked_up(scene, turn, min(track.rest_s for track in dice)) is False
        cause = Cause.WRONG_DICE if due_lie else Cause.KNOCKED if tumbled(dice) else Cause.NOT_SEEN_ROLLING
    if cause is None and not (turn.accept_placed or tumbled(dice)):
        cause = Cause.NOT_SEEN_ROLLING
    if cause is None and _left_over(dice, scene, turn):
        cause = Cause.LEFT_OVER
    if theirs == {Origin.UNKNOWN} and not turn.allows(len(dice)) and cause is Cause.TOO_FEW:
        return Decision(handled=handled)
    if Origin.UNKNOWN in theirs:
        cause = cause or Cause.NOT_SEEN_ROLLING
    ready = Origin.UNKNOWN not in theirs and _is_ready(dice, cause, scene, turn)
    dice.sort(key=lambda track: (track.die.x, track.die.y))
    return Decision(tuple(dice), cause, ready, tuple(struck), handled)


def _origin(batch: Dice, scene: Scene, turn: Turn, on_floor: Callable[[Track], bool]) -> Origin:
    """How dice that came to rest together got there."""
    batch = [track for track in batch if track.counted] or batch
    sources, fits = _sources(batch, scene, turn), turn.allows(len(batch))
    picked = picked_up(scene, turn, min(track.rest_s for track in batch))
    due = [track for track in sources if track.id in turn.due or track.id in turn.asked]
    spare = _spare(scene, turn) >= len(batch)
    turned = (_faces(batch) - _faces(sources)).total()
    moved = min((track.distance(source) for track in batch for source in sources), default=math.inf)
    in_place = all(any(track.distance(source) < tuning.NEAR for source in sources) for track in batch)
    # Dice that fell on floor which was still bare after the due ones had gone were in the hand meanwhile.
    left_s = (
        t.seen_s + tuning.FLIGHT_S if t.presence is Presence.COVERED else t.gone_s for t in due or sources
    )
    in_hand = max(track.bare_s for track in batch) > max(left_s, default=-math.inf) + tuning.IN_HAND_S
    waiting = scene.hand_still_s < tuning.HELD_WAIT_S  # for a hand to show what it covers
    hidden = waiting and any(track.presence is Presence.COVERED for track in sources)

    if not turned and (in_place or not (in_hand and tumbled(batch))):  # nudged, slid, flicked or carried
        return Origin.UNKNOWN if hidden else Origin.HANDLED
    if in_place and len(sources) >= len(batch) and not any(track.touched for track in sources):  # tipped over
        return Origin.HANDLED
    if (spare or len(sources) >= len(batch)) and not any(
        map(on_floor, batch)
    ):  # dead dice put beside the tray
        return Origin.HANDLED
    if tumbled(batch):
        if len(sources) >= len(batch) and not in_hand:  # knocked by the hand that came for them
            if picked is False or not fits:
                return Origin.HANDLED
            if turned == 1 and due and max(len(batch), len(turn.counts or ())) > 1:
                return Origin.TIE
        return Origin.TIE if picked is False and spare else Origin.THROWN
    if picked is False:  # tidying, unless no die that was here can account for them
        return Origin.TIE if fits and not sources and not spare else Origin.HANDLED
    if len(sources) - len(due) >= len(batch):  # dead dice set down with any face up
        return Origin.UNKNOWN if hidden else Origin.HANDLED
    if picked is None and spare and waiting:
        return Origin.UNKNOWN
    if not any(on_floor(track) for track in batch):
        return Origin.TIE if fits and turn.counts and not sources else Origin.HANDLED
    if len(sources) < len(batch):
        return Origin.THROWN
    if not (fits and turn.counts):
        return Origin.HANDLED
    far = moved > 2 * tuning.NEAR or len(batch) > 1
    if not in_place and (in_hand or (far and 2 * turned > len(batch))):
        return Origin.THROWN
    if len(turn.counts) > 1 and turned == 1 and len(batch) > 2:  # keepers in a heap, and one is misread
        return Origin.HANDLED
    # Turned by fingers, or shaken and dropped where they lay.
    return Origin.TIE if turned > 1 or not in_place else Origin.HANDLED


def _amid_sorting(batch: Dice, scene: Scene, turn: Turn) -> bool:
    """Whether the hand was still moving keepers about. With a choice of counts, any that it knocks fit."""
    due = {track.id for track in _sources(batch, scene, turn)} & turn.due
    earlier_s = min(track.rest_s for track in batch) - tuning.TOGETHER_S
    moved = (t for t in scene.tracks if t.rest_s < earlier_s and not (t.tumbled or turn.is_old(t)))
    return len(turn.counts or ()) > 1 and any(track.sources & due for track in moved)


def snatched(before: Decision, now: Decision, scene: Scene, turn: Turn) -> Decision | None:
    """The question for thrown dice that have been picked up with nothing said, as when they were too few."""
    ids = {track.id for track in before.dice}
    if len(now.dice) >= len(ids) or ids <= turn.asked or scene.flying_since_s < math.inf:
        return None
    taken = [
        t for t in scene.tracks if t.id in ids and t.presence is Presence.GONE and t.touched and t.counted
    ]
    if not any(t.seen_s - t.rest_s > tuning.CALM_S for t in taken) or not _let_go(before.dice):
        return None
    return replace(
        before,
        cause={None: Cause.SNATCHED, Cause.TOO_FEW: Cause.TOO_FEW_GONE}.get(before.cause, before.cause),
    )


def heirs(batch: Dice, scene: Scene, turn: Turn, on_floor: Callable[[Track], bool]) -> dict[Track, Track]:
    """Which handled die each missing one has become. In doubt it is not due, which would hold up play."""
    sources = _sources(batch, scene, turn)
    dead_may_be = sum(source.id not in turn.due for source in sources) >= len(batch)
    pairs = ((source, t) for source in sources for t in batch if t.counted and source.id in t.sources)
    were: dict[Track, Track] = {}
    for source, track in sorted(pairs, key=lambda p: (p[0].die.value != p[1].die.value, p[0].distance(p[1]))):
        slid = source.die.value == track.die.value and not dead_may_be and on_floor(track)
        plausible = source.id not in turn.due or source.distance(track) < tuning.NEAR or slid
        if plausible and source not in were and track not in were.values():
            were[source] = track
    return were


def picked_up(scene: Scene, turn: Turn, by_s: float) -> bool | None:
    """Whether enough of the due dice had left by then. None while a hand hides the answer."""
    due = [track for track in scene.tracks if track.id in turn.due]
    # With a choice of counts, some of the next throw may have been held outside the tray.
    in_play = max(len(turn.due), *turn.counts) if turn.counts else 0
    may_stay = in_play - min(turn.counts) if turn.counts else len(turn.due)
    stayed = sum(track.presence is Presence.RESTING or track.seen_s > by_s for track in due)
    unknown = sum(track.presence is Presence.COVERED and track.seen_s <= by_s for track in due)
    return False if stayed > may_stay else None if stayed + unknown > may_stay else True


def _spare(scene: Scene, turn: Turn) -> int:
    """How many dice that are not due have left their places since the last roll."""
    gone = (t for t in scene.tracks if t.counted and turn.old_until_s < t.gone_s < math.inf)
    return sum(turn.is_old(track) and track.id not in turn.due for track in gone)


def _sources(dice: Sequence[Track], scene: Scene, turn: Turn) -> Dice:
    """The known dice that are missing, and that these may be."""
    ids = {source for track in dice for source in track.sources}
    for halt in reversed(scene.tracks):  # a die that is pushed twice in one visit of the hand
        if halt.id in ids and not (turn.is_old(halt) or halt.tumbled):
            ids |= {t.id for t in scene.tracks if t.id in halt.sources and t.die.value == halt.die.value}
    held = [
        t for t in scene.tracks if not _let_go([t]) and any(t.distance(die) < tuning.NEAR for die in dice)
    ]
    known = (
        t for t in scene.tracks if t.id in turn.asked or ((turn.is_old(t) or t in held) and not t.die.doubt)
    )
    missing = [track for track in known if track.id in ids and track.presence is not Presence.RESTING]
    new = [track for track in scene.tracks if track.presence is not Presence.GONE and not turn.is_old(track)]

    def is_print(track: Track) -> bool:
        """It has lain there from the start, and a die now hides it."""
        hidden = [other for other in new if other.distance(track) < tuning.NEAR]
        played = turn.old_until_s > scene.began_s or len(dice) > 1 or tumbled(hidden)
        return (
            track.rest_s == scene.began_s and played and any(t.die.value != track.die.value for t in hidden)
        )

    def is_under_hand(track: Track) -> bool:
        """What lies still on a dead die has not taken it."""
        covered = track.presence is Presence.COVERED and track.id not in turn.due
        return covered and scene.hand_still_s > tuning.HELD_WAIT_S

    return [track for track in missing if not (is_print(track) or is_under_hand(track))]


def _choose(batches: list[Dice], scene: Scene, turn: Turn) -> Dice:
    """All the new dice, as when one came late; or the last, if they are a whole throw beside a failed one."""
    every, last = [track for batch in batches for track in batch], batches[-1]
    given_up = all(
        t.id in turn.asked or last[0].rest_s - t.rest_s > tuning.LATE_DIE_S or not tumbled(batch)
        for batch in batches[:-1]
        for t in batch
    )
    choices = [every, last] if given_up else [every]
    mended = any(t.id in turn.asked and t.die.doubt and t.presence is Presence.GONE for t in scene.tracks)
    if turn.counts is None and not mended:
        choices.reverse()
    for dice in choices:
        counted = [track for track in dice if track.counted]
        for some in ([t for t in counted if t.die.doubt is not Doubt.MAYBE_DIE], counted, dice):
            if some and (
                len(some) in turn.counts if turn.counts else not tumbled([t for t in dice if t not in some])
            ):
                return some
    return [track for track in every if track.counted] or every


def _without_struck(dice: Dice, scene: Scene, turn: Turn) -> tuple[Dice, Dice, bool]:
    """Tell old dice that the throw pushed from the thrown ones. The flag is set if that took a guess."""
    landed_s = min(track.rest_s for track in dice) - tuning.FLIGHT_S
    old = [t for t in _sources(dice, scene, turn) if turn.is_old(t) and landed_s < t.gone_s]
    dice, struck, guessed = list(dice), [], False
    for source in sorted(old, key=lambda t: (t.id in turn.due, t.die.value not in _faces(dice))):
        near = sorted((t for t in dice if source.id in t.sources), key=source.distance)
        twin = next((t for t in near if t.die.value == source.die.value), None)
        too_many = turn.counts is not None and len(dice) > max(turn.counts)
        # With no die to spare, it takes more: the hand that threw may have taken that one, or still cover it.
        was_due = len(turn.counts or ()) == 1 and source.id in turn.due
        just_left = source.presence is Presence.GONE and source.seen_s > landed_s - tuning.TOGETHER_S
        may_be = just_left and source.rest_s > scene.began_s and not (was_due or source.die.doubt)
        by_itself = may_be and not (turn.counts or source.touched)
        if twin and source.distance(twin) < tuning.STRUCK_REACH and (too_many or may_be):
            pushed = twin  # unless it was tipped over, and a thrown die shows its face by chance
            tipped = (t for t in near if abs(source.distance(t) - tuning.TIPPED) < tuning.SAME_PLACE)
            beside = any(t.die.value not in (source.die.value, 7 - source.die.value) for t in tipped)
            guessed |= beside and source.distance(twin) > tuning.TIPPED + tuning.SAME_PLACE
        elif near and (too_many or (by_itself and source.distance(near[0]) < tuning.STRUCK_REACH)):
            pushed = twin or near[0]
            rivals = [t for t in near if t is near[0] or source.distance(t) < tuning.STRUCK_REACH]
            guessed |= any(t.die.value != pushed.die.value for t in rivals)
        else:
            continue
        dice.remove(pushed)
        struck.append(pushed)
    return dice, struck, guessed


def _objection(dice: Dice, turn: Turn) -> Cause | None:
    doubts = {track.die.doubt for track in dice} - {None}
    if turn.counts and len(dice) > max(turn.counts):
        return Cause.TOO_MANY
    if not turn.allows(len(dice)) and Doubt.LEANING not in doubts:  # it may lean on the die that it hides
        return Cause.TOO_FEW
    return Cause.DOUBT if doubts else None


def _left_over(dice: Dice, scene: Scene, turn: Turn) -> bool:
    """Whether someone has picked from a throw in question. Only a doubtful die may be thrown again alone."""
    lacking = (t for t in scene.tracks if t.id in turn.asked and t not in dice and t.counted)
    return any(t.id in turn.asked for t in dice) and any(t.touched is not bool(t.die.doubt) for t in lacking)


def _is_ready(dice: Dice, cause: Cause | None, scene: Scene, turn: Turn) -> bool:
    """Whether waiting longer would tell no more."""
    rest_s, ids = max(track.rest_s for track in dice), {track.id for track in dice}
    if covered := [track for track in dice if track.presence is Presence.COVERED]:
        # If a hand has come for dice that all lay in view together, this is the last chance.
        lay = rest_s < min(track.seen_s for track in dice) and _let_go(dice)
        came = all(track.touched and track.id not in turn.asked for track in covered)
        flying = scene.flying_since_s <= scene.time_s - tuning.CALM_S
        return lay and came and not flying and cause is not Cause.TOO_FEW
    mending = not turn.counts and ids < turn.asked and cause is None  # the doubtful one is being thrown again
    if mending or not all(track.confirmed for track in dice):
        return False
    complete = cause is None and turn.counts is not None and len(dice) >= max(turn.counts)
    hidden = {track.id for track in scene.tracks if track.presence is Presence.COVERED}
    in_doubt = cause or not _let_go(dice) or any(track.sources & hidden for track in dice)
    waits_s = (
        (tuning.STILL_S, True),
        (tuning.HAND_WAIT_S, scene.hand or scene.unsettled),
        (tuning.HELD_WAIT_S, scene.hand and in_doubt),
        (tuning.LATE_DIE_S, cause is Cause.TOO_FEW),
        (tuning.SPIN_S, scene.flying_since_s < math.inf or (scene.rereading and not complete)),
    )
    return scene.time_s - rest_s >= max(wait_s for wait_s, applies in waits_s if applies)


def _batches(tracks: Dice) -> list[Dice]:
    """The dice in the order of their rest, split at each pause."""
    batches: list[Dice] = []
    for track in sorted(tracks, key=lambda track: track.rest_s):
        if not batches or track.rest_s - batches[-1][-1].rest_s > tuning.TOGETHER_S:
            batches.append([])
        batches[-1].append(track)
    return batches


def _is_side(track: Track, present: Dice) -> bool:
    """A doubtful die that is too close to a plain one for both to lie flat is that die's side or shadow."""
    reach = 0.8 if track.counted else 1.0
    plain = (other for other in present if other.counted and not (track.counted and other.die.doubt))
    return bool(track.die.doubt) and any(
        other is not track and other.distance(track) < reach for other in plain
    )


def tumbled(dice: Sequence[Track]) -> bool:
    """One die seen in flight speaks for all: the others stop under the hand, or between two frames."""
    return any(track.tumbled for track in dice)


def _let_go(dice: Sequence[Track]) -> bool:
    return tumbled(dice) or all(track.free for track in dice)


def _faces(dice: Sequence[Track]) -> Counter[int]:
    return Counter(track.die.value for track in dice)
