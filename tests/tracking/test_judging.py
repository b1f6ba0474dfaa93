"""What the tracker says of a run of scenes, which are made as in the decision's table."""

import math
from dataclasses import replace

import numpy as np

from tests.tracking.test_decision import die, gone, new
from vision.tracking import Question, Throw
from vision.tracking.tracker import Tracker
from vision.tracking.tracks import Hand, Presence, Scene


class NoReader:
    def read(self, image, size=None, boxes=None):
        raise AssertionError("These scenes have no pixels to read.")


def after_a_roll(faces, counts, stay=()):
    """The dice of a scored roll, and a function that shows the tracker its next scene."""
    tracker, image = Tracker(NoReader(), area=[(-99, -99), (999, -99), (999, 999), (-99, 999)]), np.zeros(1)

    def show(time_s, tracks, **fields):
        return tracker.judge(
            Scene(time_s, tuple(tracks), began_s=0, searched_s=math.inf, image=image, **fields)
        )

    tracker.expect(len(faces))
    show(0, [])
    dice = [die(face, 6 * n, 0, 0.8, tumbled=True) for n, face in enumerate(faces)]
    assert isinstance(show(1.2, dice), Throw)
    tracker.expect(counts, stay)
    return dice, show


def test_a_die_that_is_slid_aside_in_two_moves_was_not_thrown_and_snatched():
    (five, three), show = after_a_roll([5, 3], None)
    left = gone([five], 4.4)
    [halt] = new(5, y=6, rest_s=4.9, maybe=left, bare_s=4.7)
    assert show(5.8, [*left, three, halt], hand=Hand.IN_VIEW) is None
    left += gone([three], 5.8)
    aside = new(5, 3, y=14, rest_s=6.2, maybe=[*left, halt], bare_s=6.0)
    for time_s, presence in ((6.3, Presence.COVERED), (6.4, Presence.GONE)):
        later = replace(halt, presence=presence, seen_s=5.8, touched=True)
        assert show(time_s, [*left, later, *aside], hand=Hand.HOVERING) is None


def test_a_question_about_what_may_be_handling_does_not_answer_itself():
    dice, show = after_a_roll([4, 5], 1, stay=[5])
    left = gone(dice)
    early = new(3, y=12, rest_s=5.6, maybe=left, bare_s=5.2)
    late = new(5, y=16, maybe=left[1:])
    events = [show(time_s, left + early + late) for time_s in (7.5, 7.7, 7.9)]
    assert [type(event) for event in events if event] == [Question]
