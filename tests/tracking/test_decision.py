"""The decision as a table, with no pixels.

The last roll was scored at 1 s. A hand takes dice at 5 s, and new ones rest at 7 s. Places are in die widths.
"""

from dataclasses import replace
from itertools import count

import pytest

from vision.reading import Die, Doubt
from vision.tracking.decision import Cause, Turn, decide
from vision.tracking.tracks import Presence, Scene, Track

DIE_PX, TRAY_WIDTH, NOW_S = 40, 30, 7.5
ids = count()


def die(face, x, y, rest_s, **fields):
    fields = {"seen_s": NOW_S, "free": True, **fields}
    return Track(next(ids), Die(face, x * DIE_PX, y * DIE_PX, DIE_PX, 0.99), rest_s, **fields)


def lying(*faces, y=0):
    """Old dice in a row."""
    return [die(face, 3 * n, y, 0.8) for n, face in enumerate(faces)]


def gone(dice, at_s=5.0, touched=True):
    return [replace(t, presence=Presence.GONE, seen_s=at_s, gone_s=at_s, touched=touched) for t in dice]


def covered(dice):
    return [replace(t, presence=Presence.COVERED, seen_s=5.0, touched=True) for t in dice]


def new(*faces, x=0, y=10, rest_s=7.0, maybe=(), bare_s=6.5, **fields):
    """New dice in a row. `maybe` are missing dice that could have come here unseen."""
    fields |= {"sources": frozenset(t.id for t in maybe), "bare_s": bare_s}
    return [die(face, x + 3 * n, y, rest_s, **fields) for n, face in enumerate(faces)]


def decided(counts, due, others, *, accept_placed=True, **scene):
    turn = Turn(
        counts and frozenset(counts), frozenset(t.id for t in due), old_until_s=1, accept_placed=accept_placed
    )
    scene = Scene(**{"time_s": NOW_S, "tracks": (*due, *others), "began_s": 0, **scene})
    return decide(scene, turn, lambda track: track.die.x < TRAY_WIDTH * DIE_PX)


def faces(dice):
    return sorted(track.die.value for track in dice)


def outcome(*args, **fields):
    """The faces of a roll, the cause of a question, "wait", or None for silence."""
    decision = decided(*args, **fields)
    if not decision.dice:
        return None
    return (decision.cause or faces(decision.dice)) if decision.ready else "wait"


def test_dice_that_lie_or_only_leave_are_nothing():
    assert outcome({2}, lying(3, 4), []) is None
    assert outcome({2}, gone(lying(3, 4)), []) is None


@pytest.mark.parametrize("tumbled", [True, False])
@pytest.mark.parametrize("thrown", [[1, 6], [3, 4]])
def test_new_dice_on_bare_floor_after_the_due_ones_left_are_a_roll_however_they_came(thrown, tumbled):
    assert outcome({2}, gone(lying(3, 4)), new(*thrown, tumbled=tumbled)) == thrown


@pytest.mark.parametrize(("tumbled", "expected"), [(True, [1, 6]), (False, Cause.NOT_SEEN_ROLLING)])
def test_a_table_may_insist_on_seeing_dice_roll(tumbled, expected):
    assert outcome({2}, gone(lying(3, 4)), new(1, 6, tumbled=tumbled), accept_placed=False) == expected


@pytest.mark.parametrize("x", [0, TRAY_WIDTH + 2])
@pytest.mark.parametrize("shown", [[2, 5], [1, 6]])
@pytest.mark.parametrize("due", [lying(3, 4), gone(lying(3, 4), 7.2)], ids=["still there", "taken after"])
def test_dead_dice_put_down_before_the_due_ones_have_left_are_tidying(due, shown, x):
    dead = gone(lying(2, 5, y=5))
    moved = new(*shown, x=x, maybe=dead)
    decision = decided({2}, due, dead + moved)
    assert (decision.dice, decision.handled) == ((), [moved])


def test_dead_dice_put_beside_the_tray_in_the_reach_that_takes_the_due_ones_are_tidying():
    dead = gone(lying(2, 5, y=5))
    assert outcome({2}, gone(lying(3, 4)), dead + new(1, 6, x=TRAY_WIDTH + 2)) is None


def test_throwing_the_dead_dice_instead_of_the_due_ones_is_a_question():
    assert outcome({2}, lying(3, 4), gone(lying(2, 5, y=5)) + new(1, 6, tumbled=True)) is Cause.WRONG_DICE


@pytest.mark.parametrize(
    ("shown", "how", "expected"),
    [
        pytest.param([3, 4], {}, None, id="same faces, carried"),
        pytest.param([3, 4], {"tumbled": True}, [3, 4], id="same faces, seen tumbling"),
        pytest.param([3, 4], {"tumbled": True, "bare_s": 4.9}, None, id="same faces, flicked along"),
        pytest.param([3, 4], {"y": 1, "bare_s": 4.9}, None, id="same faces, nudged"),
        pytest.param([3, 6], {"y": 0, "bare_s": 0}, None, id="one turned in place"),
        pytest.param([1, 6], {"y": 0, "bare_s": 0}, Cause.NOT_SEEN_ROLLING, id="both changed in place"),
        pytest.param([1, 6], {"y": 0, "tumbled": True}, [1, 6], id="shaken and seen to fall in place"),
        pytest.param([1, 6], {"bare_s": 4.9}, [1, 6], id="other faces in other places"),
    ],
)
def test_with_no_sight_of_the_empty_tray_motion_breaks_the_tie(shown, how, expected):
    due = gone(lying(3, 4))
    assert outcome({2}, due, new(*shown, maybe=due, **how)) == expected


def test_a_hand_that_hides_the_due_dice_is_waited_for():
    others = gone(lying(2, 5, y=5)) + new(1, 6)
    assert outcome({2}, covered(lying(3, 4)), others, hand=True, hand_still_s=0) == "wait"


@pytest.mark.parametrize(
    ("counts", "thrown", "expected"),
    [
        (None, [4], [4]),
        (None, [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]),
        ({3}, [1, 2], Cause.TOO_FEW),
        ({3}, [1, 2, 3, 4], Cause.TOO_MANY),
        ({2, 4}, [1], Cause.TOO_FEW),
        ({2, 4}, [1, 2], [1, 2]),
        ({2, 4}, [1, 2, 3], Cause.TOO_FEW),
        ({2, 4}, [1, 2, 3, 4], [1, 2, 3, 4]),
        ({2, 4}, [1, 2, 3, 4, 5], Cause.TOO_MANY),
    ],
)
def test_only_an_allowed_count_is_a_roll(counts, thrown, expected):
    assert outcome(counts, gone(lying(6, 6, 6)), new(*thrown, tumbled=True), time_s=12) == expected


@pytest.mark.parametrize(("counts", "expected"), [({1, 2, 3, 4, 5}, [1, 2]), ({2}, [1, 2]), ({5}, None)])
def test_due_dice_may_stay_as_keepers_where_the_count_leaves_room_for_them(counts, expected):
    taken = gone(lying(4, 5, y=5))
    assert outcome(counts, lying(6, 6, 6) + taken, new(1, 2, maybe=taken)) == expected


def test_keepers_that_are_pushed_aside_are_no_roll():
    keepers = gone(lying(3, 3, y=5))
    assert outcome({1, 2, 3, 4, 5}, lying(1, 4, 6) + keepers, new(3, 3, maybe=keepers, bare_s=4.9)) is None


def test_too_few_dice_wait_for_a_late_one():
    due, first = gone(lying(3, 4, 6)), new(1, 2, tumbled=True)
    assert outcome({3}, due, first) == "wait"
    assert outcome({3}, due, first + new(5, y=15, rest_s=9.0, tumbled=True), time_s=9.5) == [1, 2, 5]


def test_a_doubtful_face_is_a_question():
    thrown = new(1, 6, tumbled=True)
    thrown[0].die = replace(thrown[0].die, doubt=Doubt.GLARE)
    assert outcome({2}, gone(lying(3, 4)), thrown) is Cause.DOUBT


@pytest.mark.parametrize(
    ("dead_shows", "thrown", "thrown_y", "expected"),
    [
        pytest.param(2, [1, 6], 15, [1, 6], id="shoved"),
        pytest.param(2, [2, 6], 7, [2, 6], id="shoved, and a thrown die has its face"),
        pytest.param(3, [1, 6], 15, [1, 6], id="tipped, far from the others"),
        pytest.param(3, [1, 6], 7, Cause.KNOCKED, id="tipped, among the others"),
        pytest.param(3, [2, 6], 7, Cause.KNOCKED, id="tipped, and a thrown die has its old face"),
    ],
)
def test_a_struck_dead_die_is_left_out_of_the_roll(dead_shows, thrown, thrown_y, expected):
    dead = gone(lying(2, y=5), 6.8, touched=False)
    landed = new(dead_shows, y=4, maybe=dead) + new(*thrown, y=thrown_y, maybe=dead, tumbled=True)
    assert outcome({2}, gone(lying(3, 4)), dead + landed) == expected
    assert len(decided({2}, gone(lying(3, 4)), dead + landed).struck) == 1


def test_a_struck_keeper_is_left_out_even_though_one_more_die_would_be_allowed():
    keeper = gone(lying(6, y=5), 6.8, touched=False)
    shoved = new(6, y=4, maybe=keeper)
    decision = decided({1, 2, 3}, keeper + gone(lying(3, 4)), shoved + new(1, 2, tumbled=True))
    assert (faces(decision.dice), decision.cause, list(decision.struck)) == ([1, 2], None, shoved)


def test_a_struck_dead_die_does_not_make_up_for_a_missing_one():
    dead = gone(lying(2, y=5), 6.8, touched=False)
    landed = new(2, y=4, maybe=dead) + new(6, tumbled=True)
    assert outcome({2}, gone(lying(3, 4)), dead + landed, time_s=12) is Cause.TOO_FEW
