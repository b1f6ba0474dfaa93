"""What the tracker tells the game beyond a roll's faces, and what Continue does with no question open."""

from lab.simulator import more_habits
from pi.language.questions import worded
from tests.support.watching import Watched, said
from vision.simulator import Pose, habits


def test_continue_scores_new_dice_of_which_nothing_was_said_once():
    watched = Watched(1)
    [die] = watched.roll([4])
    assert watched.tracker.accept() is None
    table = watched.table
    x, y, _ = table.pose(die).centre
    with table.meanwhile(0.6):  # fingers turn it over
        die.track.set(table.now_s, Pose.lying(6, x, y, 0.4))
    more_habits.rest_hand(table, 0.5, over=die)
    assert watched.film(1.5) == []
    throw = watched.tracker.accept()
    assert throw and said(throw) == [6] and throw.accepted
    assert watched.tracker.accept() is None and watched.film() == []


def test_a_throw_tells_which_dice_stayed():
    watched = Watched(4)
    dice = watched.roll([3, 3, 4, 6], then_expect={1, 2, 3, 4})
    assert watched.events[0].stayed == ()
    habits.pick_up(watched.table, dice[2:])
    watched.roll([2, 5])
    assert [die.value for die in watched.events[0].stayed] == [3, 3]


def test_two_dice_of_five_that_are_picked_up_at_once_are_named_as_too_few():
    watched = Watched(5)
    habits.throw(watched.table, [3, 4])
    watched.table.wait(0.5)
    habits.pick_up(watched.table)
    assert watched.film() == ["too_few"]
    question = watched.tracker.question
    assert worded(question) == "2 dice landed, but this roll takes 5: throw again with 5."
    assert (question.code, question.counts, question.acceptable) == ("too_few_gone", (5,), False)
