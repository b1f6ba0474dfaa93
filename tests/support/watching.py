"""A simulated table with a tracker over it."""

from dataclasses import replace
from functools import cache

from vision.reader import Reader
from vision.simulator import STYLES, Rig, SimTable, habits
from vision.tracking import Question, Throw
from vision.tracking.tracker import Tracker

reader = cache(Reader)


class Altered:
    """The real reader, with `alter(reading, number_of_the_read)` applied to what it finds."""

    def __init__(self, alter=lambda reading, count: reading):
        self.alter, self.sizes = alter, []

    def read(self, image, size=None, boxes=None):
        self.sizes.append(size)
        return self.alter(reader().read(image, size, boxes), len(self.sizes))


def each_die(change):
    return Altered(lambda reading, n: replace(reading, dice=tuple(change(die, n) for die in reading.dice)))


class Watched:
    def __init__(self, expect, *, lying=(), seed=0, style="ivory", rig=None, tracker=None, **rig_fields):
        self.table = SimTable(replace(rig or Rig(fps=15), **rig_fields), STYLES[style], seed)
        self.tracker = tracker or Tracker(reader())
        self.tracker.expect(expect)
        self.lying = self.table.lay(list(lying))
        self.events = []
        self.table.wait(0.3)

    def film(self, wait_s=0.6):
        """Wait, film all that is scripted, and return what the tracker said: values, or a kind's name."""
        self.table.wait(wait_s)
        frames = self.table.frames(self.tracker.wants)
        self.events = [event for image, time_s in frames if (event := self.tracker.see(image, time_s))]
        return [said(event) for event in self.events]

    def roll(self, values, then_expect=None):
        """A plain throw that must be scored."""
        thrown = habits.throw(self.table, values)
        assert self.film(0.5) == [sorted(values)]
        self.tracker.expect(then_expect or len(values))
        return list(thrown.dice)


def said(event):
    if isinstance(event, Throw):
        return sorted(event.values)
    return event.kind.value if isinstance(event, Question) else "cleared"
