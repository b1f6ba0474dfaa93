"""What the game and the earlier rolls tell about the dice in view: which are old, and which are due."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from vision.tracking import tuning
from vision.tracking.tracks import Dice, Presence, Track, ids_of

Move = tuple[Track | None, Track]  # An old die, if one is known, and the new track that it has become.


class Role(Enum):
    """A track's part in the game."""

    NEW = "new"  # It came since the last roll, and has yet to be explained.
    DUE = "due"  # The next throw should be made with it.
    SPARE = "spare"  # It was thrown earlier, and is not to be thrown now.
    UNPLAYED = "unplayed"  # It is old but was never thrown, so it may be print.


@dataclass(frozen=True, eq=False)
class Expectation:
    """Tracks are named by their ids. Each method that changes something returns a new expectation."""

    counts: frozenset[int] | None = None  # None allows any number of dice.
    accept_placed: bool = True  # Whether dice may be scored that were not seen to roll.
    old_until_s: float = -math.inf  # Whatever had come to rest by then is old.
    last_roll: Mapping[int, int] = field(default_factory=dict)  # The face of each of its dice.
    due: frozenset[int] = frozenset()
    played: frozenset[int] = frozenset()  # All that have been thrown, and so are no print.
    dead: tuple[int, ...] = ()  # The faces that have been put out of play in this turn.
    dead_before: tuple[int, ...] = ()  # Those of them that were out before the last roll.
    # These four start afresh with each roll.
    handled: frozenset[int] = frozenset()  # New tracks that are only old dice, moved by hand.
    moved: frozenset[int] = frozenset()  # The tracks that those dice had before.
    asked: frozenset[int] = frozenset()  # The dice that a question has been about.
    lifted: tuple[tuple[Track, ...], ...] = ()  # The dice that were taken out of the tray, reach by reach.

    @property
    def one_count(self) -> bool:
        """Whether the game allows just one number of dice."""
        return len(self.counts or ()) == 1

    @property
    def most(self) -> float:
        return max(self.counts or [math.inf])

    def allows(self, count: int) -> bool:
        return self.counts is None or count in self.counts

    def is_old(self, track: Track) -> bool:
        return track.id in self.handled or track.rest_s <= self.old_until_s

    def role(self, track: Track) -> Role:
        if not self.is_old(track):
            return Role.NEW
        # In a new turn the dead dice are due again, and in a new game so is whatever lies there.
        all_due = self.one_count and self.most > len(self.due)
        if track.id in self.due or (all_due and (track.id in self.played or not self.played)):
            return Role.DUE
        return Role.SPARE if track.id in self.played else Role.UNPLAYED

    def has_left(self, track: Track) -> bool:
        """Whether it has gone since the last roll, and has not turned up elsewhere."""
        return self.old_until_s < track.gone_s < math.inf and track.id not in self.moved

    def spare(self, tracks: Dice) -> Dice:
        """The dice that are not due, and may be in the hand."""
        return [t for t in tracks if t.id in self.played and t.id not in self.due and self.has_left(t)]

    def may_be_dead(self, dice: Dice, tracks: Dice) -> bool:
        """Whether so many of this turn's dead dice have been taken out, and these show their faces."""
        lying = sum(t.presence is not Presence.GONE and self.role(t) is Role.SPARE for t in tracks)
        faces = Counter(track.die.value for track in dice)
        return len(dice) <= len(self.dead) - lying and faces <= Counter(self.dead)

    def picked_up(self, tracks: Dice, by_s: float) -> bool | None:
        """Whether enough of the due dice had left by then. None while a hand hides the answer."""
        due = [track for track in tracks if track.id in self.due]
        # With a choice of counts, some of the next throw may have been held outside the tray.
        may_stay = max(len(self.due), *self.counts) - min(self.counts) if self.counts else len(due)
        stayed = sum(track.seen_s > by_s for track in due)
        unknown = sum(track.presence is Presence.COVERED and track.seen_s <= by_s for track in due)
        return False if stayed > may_stay else None if stayed + unknown > may_stay else True

    def in_hand(self, tracks: Dice, rest_s: float, moved: frozenset[int]) -> float:
        """The most dice that a throw which rested then can have had, if those in `moved` were not taken."""
        lay = {track.id for track in tracks if track.seen_s > rest_s - tuning.QUICKEST_THROW_S}
        return max(len(self.due), self.most) - len(self.due & (lay | moved))

    def told(self, counts: frozenset[int] | None, stay: Sequence[int], tracks: Dice) -> "Expectation":
        """The game allows these `counts` next, and the faces `stay` of the last roll are out of play."""
        due, staying = set(self.last_roll), Counter(stay)
        for number, face in self.last_roll.items():
            if staying[face]:
                staying[face] -= 1
                due.remove(number)
        same_turn = counts is not None and max(counts) <= len(self.last_roll)
        if counts and len(counts) > 1 and not same_turn:  # Dice that were held may be thrown again.
            due |= {t.id for t in tracks if t.id in self.played and t.presence is not Presence.GONE}
        dead = (*self.dead_before, *stay) if same_turn else ()
        return replace(self, counts=counts, due=frozenset(due), dead=dead)

    def after_handling(self, moves: Sequence[Move], tracks: Dice) -> "Expectation":
        """Each handled die takes the place of its source. Other dice that have gone were lifted out."""
        after = self
        for source, die in moves:
            after = after._after_move(source, die)
        known = {track.id for group in after.lifted for track in group}
        left = tuple(t for t in tracks if t.id in after.played and t.id not in known and after.has_left(t))
        if not (moves or left):
            return self
        groups = (tuple(t for t in group if t.id not in after.moved) for group in (*after.lifted, left))
        return replace(after, lifted=tuple(group for group in groups if group))

    def _after_move(self, source: Track | None, die: Track) -> "Expectation":
        after = replace(self, handled=self.handled | {die.id})
        if source is None:
            return after
        played = self.played | {die.id} if source.id in self.played else self.played
        after = replace(after, moved=self.moved | {source.id}, played=played)
        # With an exact count, only a nudged die stays due. One that went further may really be a dead die or
        # uncovered print, and the next throw must not be held up because that still lies there.
        if source.die.value != die.die.value or (
            self.one_count and source.distance(die) > tuning.NEAR_WIDTHS
        ):
            return after
        due = frozenset(die.id if number == source.id else number for number in self.due)
        roll = {die.id if number == source.id else number: face for number, face in self.last_roll.items()}
        return replace(after, due=due, last_roll=roll)

    def after_roll(self, roll: Dice, until_s: float, tracks: Dice) -> "Expectation":
        """All that had come to rest by `until_s` is old. The next throw should come from `roll`, if any."""
        sure = {track.id: track.die.value for track in roll if not track.die.doubt}  # Others may be no dice.
        return Expectation(
            self.counts,
            self.accept_placed,
            max(until_s, self.old_until_s),
            last_roll=sure or self.last_roll,
            due=frozenset(sure) or self.due,
            played=self.played & ids_of(tracks) | {track.id for track in roll if not track.suspected},
            dead=self.dead,
            dead_before=self.dead if roll else self.dead_before,
        )
