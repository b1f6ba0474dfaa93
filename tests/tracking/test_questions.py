"""What could be a roll but isn't plainly one is asked about, and each question has a way out."""

from dataclasses import replace

import pytest

from lab.simulator import mishaps, more_habits
from pi.language.questions import worded
from pi.loop import calls
from pi.loop.snapshot import QuestionView
from tests.support.watching import Altered, Watched, each_die, reader, said
from vision.reading import Die, Doubt, Reading
from vision.simulator import Pose, habits
from vision.tracking import Question, QuestionKind
from vision.tracking.proposal import Cause
from vision.tracking.tracker import Tracker


def sixes_lean():
    return Tracker(each_die(lambda die, _: replace(die, doubt=Doubt.LEANING) if die.value == 6 else die))


def test_too_many_dice_are_never_accepted_but_fit_the_next_player():
    watched = Watched(3)
    habits.throw(watched.table, [2, 3, 4, 5, 6])
    assert watched.film() == ["too_many"]
    assert worded(watched.tracker.question) == "5 dice landed, but this roll takes 3: throw again with 3."
    assert watched.tracker.accept() is None
    assert said(watched.tracker.expect(5)) == [2, 3, 4, 5, 6]
    assert watched.tracker.question is None


def test_too_many_with_the_extra_die_still_spinning():
    watched = Watched(2)
    more_habits.throw_spinning(watched.table, [3, 4, 6], 2.5)
    assert watched.film() == ["too_many"]


def test_picking_out_the_extra_dice_does_not_make_a_roll_of_the_rest():
    watched = Watched(2)
    thrown = habits.throw(watched.table, [3, 4, 6])
    assert watched.film() == ["too_many"]
    habits.pick_up(watched.table, thrown.dice[:1])
    assert watched.film() == ["unclear"]
    assert said(watched.tracker.accept()) == [4, 6]


def test_too_few_after_a_wait_and_the_missing_die_mends_it():
    watched = Watched(3)
    habits.throw(watched.table, [3, 4])
    assert watched.film(3.5) == []
    assert watched.film(1.0) == ["too_few"] and not watched.tracker.settling
    habits.throw(watched.table, [6])
    assert watched.film() == [[3, 4, 6]]


def test_too_few_that_are_picked_up_at_once_are_not_lost_in_silence():
    watched = Watched(3)
    habits.throw(watched.table, [3, 4])
    watched.table.wait(0.6)
    habits.pick_up(watched.table)
    assert watched.film() == ["too_few"]
    assert watched.tracker.accept() is None
    watched.roll([2, 3, 4])


def test_a_question_clears_when_its_dice_are_taken_away():
    watched = Watched(1)
    habits.throw(watched.table, [3, 4])
    assert watched.film() == ["too_many"]
    habits.pick_up(watched.table)
    assert watched.film() == ["cleared"] and watched.tracker.question is None


@pytest.mark.parametrize("expect", [3, None])
def test_a_leaning_die_is_thrown_again_alone(expect):
    watched = Watched(expect, tracker=sixes_lean())
    thrown = habits.throw(watched.table, [3, 4, 6])
    assert watched.film() == ["unclear"]
    assert watched.tracker.question.code == "leaning"
    assert [die.value for die in watched.tracker.question.dice if die.doubt] == [6]
    habits.pick_up(watched.table, thrown.dice[2:])
    assert watched.film() == []
    habits.throw(watched.table, [5])
    assert watched.film() == [[3, 4, 5]]


def test_playing_on_past_a_question_never_mixes_two_throws():
    watched = Watched(3, tracker=sixes_lean())
    thrown = habits.throw(watched.table, [2, 4, 6])
    assert watched.film() == ["unclear"]
    habits.pick_up(watched.table, thrown.dice[1:])
    habits.throw(watched.table, [3, 4])
    assert watched.film() == ["unclear"]


def test_continue_accepts_a_doubtful_face_once():
    watched = Watched(2, tracker=sixes_lean())
    habits.throw(watched.table, [4, 6])
    assert watched.film() == ["unclear"]
    throw = watched.tracker.accept()
    assert said(throw) == [4, 6] and throw.accepted
    assert watched.tracker.accept() is None and watched.film(2.0) == []


def test_a_die_that_leans_on_the_wall_is_known_by_the_dice_before_it():
    watched = Watched(5)
    watched.roll([2, 3, 4, 5, 6], then_expect=1)
    habits.pick_up(watched.table)
    more_habits.throw_leaning(watched.table, [4])
    assert watched.film() == ["unclear"]
    assert watched.tracker.question.code == "leaning"


def test_a_die_that_rolls_and_is_gone_before_it_can_be_read():
    watched = Watched(1, fps=30)
    habits.throw(watched.table, [3])
    watched.table.vanish()
    assert watched.film(1.0) == ["unclear"] and not watched.tracker.question.acceptable
    watched.roll([4])


def test_a_stacked_die():
    watched = Watched(3)
    more_habits.throw_stacked(watched.table, [3, 4, 6])
    assert watched.film(4.6) in (["too_few"], ["unclear"])


def test_frames_that_disagree():
    fickle = each_die(lambda die, count: replace(die, value=1 + count % 6, confidence=0.9))
    watched = Watched(1, tracker=Tracker(fickle))
    habits.throw(watched.table, [3])
    assert watched.film(3.0) == ["unclear"]


def test_more_frames_are_read_before_asking():
    slow = each_die(lambda die, count: replace(die, doubt=Doubt.GLARE, confidence=0.5) if count == 1 else die)
    watched = Watched(2, fps=30, tracker=Tracker(slow, die_size=39))
    watched.roll([3, 4])


def test_dice_that_the_reader_cannot_see_at_all():
    watched = Watched(2, tracker=Tracker(Altered(lambda reading, count: Reading())))
    habits.throw(watched.table, [3, 4])
    assert watched.film(1.2) == ["unclear"] and not watched.tracker.question.acceptable


@pytest.mark.parametrize("seed", range(3))
def test_a_dead_die_knocked_to_another_face_is_never_scored_for_its_twin(seed):
    watched = Watched(1, seed=seed)
    [dead] = watched.roll([2], then_expect=2)
    more_habits.throw_against(watched.table, [2, 2], dead, tip=True)
    assert watched.film() == [[2, 2]] or (watched.tracker.question.code, len(watched.events)) == (
        "knocked",
        1,
    )


@pytest.mark.parametrize("value", [1, 3, 6])
def test_what_is_left_of_a_knocked_throw_is_never_a_roll(value):
    watched = Watched(1)
    [dead] = watched.roll([2], then_expect=1)
    watched.tracker.expect(1, stay=[2])
    thrown = more_habits.throw_against(watched.table, [value], dead, tip=True)
    first = watched.film()
    habits.pick_up(watched.table, thrown.dice)
    assert first in (["knocked"], [[value]])
    assert not any(isinstance(event, list) for event in watched.film(1.0))


@pytest.mark.parametrize("accept_placed", [False, True])
def test_dice_left_by_a_cup(accept_placed):
    watched = Watched(2, tracker=Tracker(reader(), accept_placed))
    more_habits.cup(watched.table, [3, 6])
    if accept_placed:
        assert watched.film(1.0) == [[3, 6]]
    else:
        assert watched.film(1.0) == ["placed"] and watched.tracker.question.by_hand
        assert said(watched.tracker.accept()) == [3, 6]


def test_dice_that_are_laid_down_one_by_one_are_asked_about_and_continue_scores_them():
    watched = Watched(3)
    more_habits.set_down(watched.table, [6, 6, 6])
    assert watched.film(1.0) == ["placed"]
    assert said(watched.tracker.accept()) == [6, 6, 6]


def test_dead_dice_put_back_on_the_empty_tray_are_asked_about():
    watched = Watched(4)
    watched.roll([2, 5, 3, 4])
    watched.tracker.expect(2, stay=[2, 5])
    habits.pick_up(watched.table)
    watched.roll([1, 6])
    habits.pick_up(watched.table)
    more_habits.set_down(watched.table, [2, 5])
    assert watched.film(1.0) == ["placed"]


def test_one_of_five_due_dice_is_picked_up_and_thrown_alone():
    watched = Watched(5)
    dice = watched.roll([1, 3, 4, 4, 6])
    habits.pick_up(watched.table, dice[:1])
    habits.throw(watched.table, [3])
    assert watched.film(4.6) == ["too_few"]


def blind_to_sixes(until):
    def alter(reading, _):
        return reading if until() else replace(reading, dice=tuple(d for d in reading.dice if d.value != 6))

    return Tracker(Altered(alter))


def test_with_no_count_a_throw_with_a_die_that_the_reader_missed_is_asked_about():
    watched = Watched(None, tracker=blind_to_sixes(lambda: False))
    habits.throw_to(watched.table, [Pose.lying(3, -3, 0, 0.3), Pose.lying(6, 3, 0, 0.5)])
    assert watched.film(1.5) == ["unclear"] and watched.tracker.question.code == "unread"


def test_a_die_that_was_missed_and_has_joined_the_background_is_not_taken_for_print():
    cured = []
    watched = Watched(2, tracker=blind_to_sixes(lambda: cured))
    habits.throw(watched.table, [6])
    assert watched.film(2.0) == ["unclear"]
    cured.append(True)
    habits.throw(watched.table, [3])
    assert watched.film(1.5) == [[3, 6]]


@pytest.mark.parametrize(
    "code", [*(c.name.lower() for c in Cause if c is not Cause.DOUBT), *(d.code for d in Doubt)]
)
def test_every_question_has_words_and_offers_continue_once(code):
    dice = (Die(3, 0, 0, 1, 1), Die(4, 0, 0, 1, 1))
    reason = worded(
        Question(QuestionKind.UNCLEAR, "", dice, None, Reading(), 0, True, code=code, counts=(5,))
    )
    assert reason.code == code and reason.endswith(".")
    assert calls.question(QuestionView("unclear", reason, True, dice)).count("Continue") == 1


def test_a_table_that_plays_with_a_cup_may_still_nudge_a_die():
    watched = Watched(1, tracker=Tracker(reader(), accept_placed=True))
    [die] = watched.roll([4])
    more_habits.nudge(watched.table, die)
    assert watched.film(1.0) == []


@pytest.mark.parametrize(("accept_placed", "outcome"), [(True, [3, 4]), (False, "placed")])
def test_a_throw_that_the_stalled_camera_never_saw(accept_placed, outcome):
    watched = Watched(2, tracker=Tracker(reader(), accept_placed))
    mishaps.stall(watched.table, 1.5)
    habits.throw(watched.table, [3, 4])
    assert watched.film(1.5) == [outcome]
