"""What the game and the earlier rolls tell about the dice in view: which are old, and which are due."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from vision.tracking import tuning
from vision.tracking.tracks import Dice, Presence, Scene, Track


@dataclass(frozen=True)
class Link:
    """One way to explain a new die that was not thrown. With no source, it is no die of the game."""

    cost: float
    die: Track
    source: Track | None = None
    by_hand: bool = False


@dataclass
class Expectation:
    """Tracks are named by their ids."""

    counts: frozenset[int] | None = None  # None allows any
    accept_placed: bool = True
    on_floor: Callable[[Track], bool | None] = lambda track: True  # or beside the tray; None if it may be
    old_until_s: float = -math.inf  # whatever had come to rest by then is old
    last_roll: dict[int, int] = field(default_factory=dict)  # its faces
    due: set[int] = field(default_factory=set)  # the old dice that the next throw should come from
    played: set[int] = field(default_factory=set)  # all that have been thrown, and so are no print
    # Since the last roll:
    handled: set[int] = field(default_factory=set)  # these are old too
    moved: set[int] = field(default_factory=set)  # gone, and found again as one of the handled
    asked: set[int] = field(default_factory=set)
    lifted: list[Dice] = field(default_factory=list)  # out of the tray, reach by reach

    @property
    def one_count(self) -> bool:
        return len(self.counts or ()) == 1

    @property
    def most(self) -> float:
        return max(self.counts or [math.inf])

    def allows(self, count: int) -> bool:
        return self.counts is None or count in self.counts

    def is_old(self, track: Track) -> bool:
        return track.id in self.handled or track.rest_s <= self.old_until_s

    def has_left(self, track: Track) -> bool:
        return self.old_until_s < track.gone_s < math.inf and track.id not in self.moved

    def spare(self, scene: Scene) -> Dice:
        """The dice that are not due, and may be in the hand."""
        return [t for t in scene.tracks if t.id in self.played and t.id not in self.due and self.has_left(t)]

    def picked_up(self, scene: Scene, by_s: float) -> bool | None:
        """Whether enough of the due dice had left by then. None while a hand hides the answer."""
        due = [track for track in scene.tracks if track.id in self.due]
        # With a choice of counts, some of the next throw may have been held outside the tray.
        may_stay = max(len(self.due), *self.counts) - min(self.counts) if self.counts else len(due)
        stayed = sum(track.presence is Presence.RESTING or track.seen_s > by_s for track in due)
        unknown = sum(track.presence is Presence.COVERED and track.seen_s <= by_s for track in due)
        return False if stayed > may_stay else None if stayed + unknown > may_stay else True

    def in_hand(self, scene: Scene, rest_s: float, links: Sequence[Link]) -> float:
        """The most dice that a throw which rested then can have had, if the `links` are dice that moved."""
        taken_s = rest_s - tuning.QUICKEST_THROW_S
        lay = {t.id for t in scene.tracks if t.presence is Presence.RESTING or t.seen_s > taken_s}
        lay |= {link.source.id for link in links if link.source}
        return max(len(self.due), self.most) - len(self.due & lay)

    def expect(self, counts: frozenset[int] | None, stay: Sequence[int], scene: Scene) -> None:
        self.counts, self.due, staying = counts, set(self.last_roll), Counter(stay)
        for number, face in self.last_roll.items():
            if staying[face]:
                staying[face] -= 1
                self.due.remove(number)
        if counts and len(counts) > 1 and self.most > len(self.last_roll):  # held dice may be thrown again
            self.due |= {t.id for t in scene.tracks if t.id in self.played and t.gone_s == math.inf}

    def take_stock(self, links: Sequence[Link], scene: Scene) -> None:
        """Handled dice become old, in the place of their sources. Others that went were lifted out."""
        for link in links:
            self.handled.add(link.die.id)
            if source := link.source:
                self.moved.add(source.id)
                # Any other may be a dead die or uncovered print, which must not hold up play.
                near = source.die.value == link.die.die.value and source.distance(link.die) < tuning.NEAR
                if source.id in self.played:
                    self.played.add(link.die.id)
                if near and source.id in self.due:
                    self.due = self.due - {source.id} | {link.die.id}
                if near and source.id in self.last_roll:
                    self.last_roll[link.die.id] = self.last_roll.pop(source.id)
        known = {track.id for group in self.lifted for track in group}
        left = [t for t in scene.tracks if t.id in self.played and t.id not in known and self.has_left(t)]
        groups = ([track for track in group if track.id not in self.moved] for group in (*self.lifted, left))
        self.lifted = [group for group in groups if group]

    def close(self, roll: Dice, until_s: float, scene: Scene) -> None:
        """All that had come to rest by `until_s` is old. The next throw should come from `roll`, if any."""
        self.played &= {track.id for track in scene.tracks}
        self.played |= {track.id for track in roll if not track.suspected}
        if sure := [track for track in roll if not track.die.doubt]:  # the others may be no dice
            self.last_roll, self.due = {track.id: track.die.value for track in sure}, {t.id for t in sure}
        self.old_until_s = max(until_s, self.old_until_s)
        self.handled, self.moved, self.asked, self.lifted = set(), set(), set(), []
