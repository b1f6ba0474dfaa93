"""The decision as a table, with no pixels.

The last roll was scored at 1 s. A hand takes dice at 5 s, and new ones rest at 7 s. Places are in die widths.
"""

from dataclasses import replace
from itertools import count

import pytest

from vision.reading import Die, Doubt
from vision.tracking.decision import Memory, Score, decide
from vision.tracking.expectation import Expectation
from vision.tracking.proposal import Cause, propose
from vision.tracking.tracks import Arrival, Hand, Motion, Presence, Scene, Track

DIE_PX, TRAY_WIDTH, NOW_S = 40, 30, 7.5
IVORY, PAPER = (200, 230, 240), (250, 150, 150)
ids = count()


def die(face, x, y, rest_s, fingered=False, **fields):
    """`fields` are those of a track or of its arrival. The fingertips stop at a die that is `fingered`."""
    how = {name: fields.pop(name) for name in ("bare_s", "tumbled", "thrower") if name in fields}
    stops = tuple((rest_s - before_s, (x * DIE_PX, y * DIE_PX)) for before_s in (0.3, 0.2) if fingered)
    arrival = Arrival(**how, fingertips=stops, on_floor=x < TRAY_WIDTH)
    fields = {"seen_let_go": True, "colour": IVORY, "arrival": arrival, **fields}
    return Track(next(ids), Die(face, x * DIE_PX, y * DIE_PX, DIE_PX, 0.99), rest_s, **fields)


def lying(*faces, y=0):
    """Old dice in a row."""
    return [die(face, 3 * n, y, 0.8) for n, face in enumerate(faces)]


def gone(dice, at_s=5.0, touched=True):
    return [replace(t, presence=Presence.GONE, seen_s=at_s, gone_s=at_s, touched=touched) for t in dice]


def covered(dice):
    return [replace(t, presence=Presence.COVERED, seen_s=5.0, touched=True) for t in dice]


def doubted(track, doubt, **fields):
    return replace(track, die=replace(track.die, doubt=doubt, **fields))


def new(*faces, x=0, y=10, rest_s=7.0, maybe=(), bare_s=6.5, **fields):
    """New dice in a row. `maybe` are missing dice that could have come here unseen."""
    fields |= {"sources": frozenset(t.id for t in maybe), "bare_s": bare_s}
    return [die(face, x + 3 * n, y, rest_s, **fields) for n, face in enumerate(faces)]


def decided(counts, due, others, *, accept_placed=True, dead=(), time_s=NOW_S, **scene):
    expected = Expectation(
        counts and frozenset(counts),
        accept_placed,
        old_until_s=1,
        due=frozenset(t.id for t in due),
        played=frozenset(t.id for t in (*due, *others) if 0 < t.rest_s < 1),
        dead=dead,
    )
    tracks = tuple(sorted((*due, *others), key=lambda t: t.id))
    return propose(Scene(time_s, tracks, began_s=0, **scene), expected)


def not_thrown(decision):
    return {link.die for link in decision.links}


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
    assert (decision.dice, not_thrown(decision)) == ((), set(moved))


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
    assert outcome({2}, covered(lying(3, 4)), others, hand=Hand.HOVERING) == "wait"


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


def test_keepers_of_one_face_that_are_pushed_into_one_anothers_places_are_no_roll():
    first, second = gone([die(3, 0, 5, 0.8), die(3, 8, 5, 0.8)])
    moved = new(3, x=2, y=5, maybe=[first], bare_s=4.9) + new(
        3, x=0.8, y=5, maybe=[first, second], bare_s=4.9
    )
    assert outcome({1, 2, 3, 4, 5}, [*lying(1, 4, 6), first, second], moved) is None


def test_too_few_dice_wait_for_a_late_one():
    due, first = gone(lying(3, 4, 6)), new(1, 2, tumbled=True)
    assert outcome({3}, due, first) == "wait"
    assert outcome({3}, due, first + new(5, y=15, rest_s=9.0, tumbled=True), time_s=9.5) == [1, 2, 5]


def test_a_suspected_die_does_not_cut_short_the_wait_for_a_late_one():
    due, landed = gone(lying(3, 4)), new(1, tumbled=True) + new(3, y=15, taken_for_die=False)
    landed[1] = doubted(landed[1], Doubt.MAYBE_DIE)
    assert outcome({2}, due, landed) == "wait"
    assert outcome({2}, due, landed, time_s=12) is Cause.DOUBT
    assert outcome({2}, due, landed + new(5, y=20, rest_s=9.0, tumbled=True), time_s=9.5) == [1, 5]


def test_a_doubtful_face_is_a_question():
    thrown = new(1, 6, tumbled=True)
    thrown[0] = doubted(thrown[0], Doubt.GLARE)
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
    assert len(decided({2}, gone(lying(3, 4)), dead + landed).links) == 1


@pytest.mark.parametrize(
    ("thrower", "expected"), [((0, 12), [3]), ((0, -2), Cause.KNOCKED), (None, Cause.KNOCKED)]
)
def test_a_dead_die_is_likelier_to_have_gone_straight_on_from_the_thrower(thrower, expected):
    dead = gone(lying(2, y=5), 6.8, touched=False)
    how = {"maybe": dead, "tumbled": True, "thrower": thrower and (thrower[0] * DIE_PX, thrower[1] * DIE_PX)}
    landed = new(2, y=3.3, **how) + new(3, y=6.2, **how)
    assert outcome({1}, gone(lying(4)), dead + landed) == expected


def test_with_no_count_a_die_that_may_be_a_tipped_one_is_asked_about():
    dead = gone(lying(5, y=5), 6.8)
    landed = new(6, y=4.1, maybe=dead, tumbled=True) + new(3, y=5.9, maybe=dead, tumbled=True)
    assert outcome(None, gone(lying(4)), dead + landed) is Cause.KNOCKED


def test_a_dead_die_that_halts_before_it_is_struck_again_is_still_left_out():
    dead = gone(lying(5, y=5), 6.6, touched=False)
    halt = gone(new(5, y=4.3, rest_s=6.7, maybe=dead, tumbled=True), 6.8, touched=False)
    landed = new(5, y=4.8, maybe=halt) + new(3, 4, maybe=dead + halt, tumbled=True)
    assert outcome({2}, gone(lying(1, 1)), dead + halt + landed) == [3, 4]


def test_a_die_that_is_pushed_about_many_times_in_one_reach_is_no_roll():
    due = places = gone(lying(4))
    for step in range(1, 20):
        places = places + gone(
            new(4, y=step / 2, rest_s=5 + step / 10, maybe=places, bare_s=0), 5 + step / 10
        )
    assert outcome({1}, due, places[1:] + new(4, maybe=places, bare_s=0)) is None


@pytest.mark.parametrize("counts", [{1}, {1, 2}, None])
@pytest.mark.parametrize("colour", [IVORY, PAPER])
def test_a_die_that_lands_on_print_of_its_own_face_is_not_that_print_struck(counts, colour):
    label = gone([die(1, 0, 10.4, 0, colour=colour)], 6.9)
    thrown = new(1, maybe=label, tumbled=True)
    # A choice of counts can't tell it from a spare die of the same colour that was nudged, but says so.
    assert outcome(counts, gone(lying(4)), label + thrown) in ([1], Cause.KNOCKED if colour is IVORY else [1])


def test_a_die_that_lands_on_print_is_not_taken_for_print_while_a_late_one_is_awaited():
    dots = gone([die(3, 0, 10.4, 0, taken_for_die=False)], 6.9)
    assert outcome({2}, gone(lying(3, 4)), dots + new(6)) == "wait"


def test_print_that_a_die_had_hidden_does_not_join_the_next_throw():
    due = gone(lying(3, 4))
    label = new(1, y=0.3, rest_s=5.0, colour=PAPER)
    assert outcome({2}, due, label + new(5, 6, tumbled=True)) == [5, 6]


def test_a_die_that_lies_exactly_where_it_did_is_no_roll_though_its_place_seemed_bare():
    assert outcome({1}, lying(4, y=5), gone(lying(2)) + new(2, y=0)) is None


def test_one_unseen_die_waits_for_a_late_one_though_dead_dice_were_lifted_out():
    assert outcome({2}, gone(lying(3, 4)), gone(lying(2, y=5)) + new(1)) == "wait"


def test_a_cup_of_all_the_dice_is_not_lost_because_it_shows_faces_that_lay_there():
    due, dead = gone(lying(5)), gone(lying(2, 6, 6, 4, y=5))
    thrown = new(2, 5, 5, 6, 6, y=15, maybe=due + dead, bare_s=4.9)
    assert outcome({5}, due, dead + thrown) in ([2, 5, 5, 6, 6], Cause.NOT_SEEN_ROLLING)


@pytest.mark.parametrize("counts", [None, {1, 2, 3}])
@pytest.mark.parametrize(("hand", "expected"), [(Hand.HOVERING, "wait"), (Hand.IN_VIEW, [6])])
def test_unless_the_count_is_full_a_hand_that_hovers_may_hide_more_dice(counts, hand, expected):
    scene = {"hand": hand, "time_s": 8}
    assert outcome(counts, gone(lying(3, 4, 4)), new(6, tumbled=True), **scene) == expected


def test_with_no_count_a_spinner_that_shows_only_now_and_then_joins_its_throw():
    due, first = gone(lying(3, 4)), new(1)
    assert outcome(None, due, first, time_s=9.3, moved_s=9.0) == "wait"
    assert outcome(None, due, first + new(2, y=15, rest_s=9.5, tumbled=True), time_s=10) == [1, 2]


def test_a_struck_keeper_is_left_out_even_though_one_more_die_would_be_allowed():
    keeper = gone(lying(6, y=5), 6.8, touched=False)
    shoved = new(6, y=4, maybe=keeper)
    decision = decided({1, 2, 3}, keeper + gone(lying(3, 4)), shoved + new(1, 2, tumbled=True))
    assert (faces(decision.dice), decision.cause, not_thrown(decision)) == ([1, 2], None, set(shoved))


def test_a_struck_dead_die_does_not_make_up_for_a_missing_one():
    dead = gone(lying(2, y=5), 6.8, touched=False)
    landed = new(2, y=4, maybe=dead, thrower=(0, 20 * DIE_PX)) + new(6, tumbled=True)
    assert outcome({2}, gone(lying(3, 4)), dead + landed, time_s=12) is Cause.TOO_FEW


def test_the_dice_that_lay_there_before_the_game_are_due():
    first = gone([die(4, 0, 0, 0), die(4, 3, 0, 0)])
    assert outcome({2}, [], first + new(6, 2, maybe=first)) == [2, 6]


def test_a_dead_die_that_reappears_just_as_it_lay_was_not_thrown():
    dead = gone(lying(2, y=5))
    assert outcome({2}, gone(lying(3, 4)), dead + new(2, y=5, tumbled=True) + new(1, 6, tumbled=True)) == [
        1,
        6,
    ]


@pytest.mark.parametrize(("tumbled", "expected"), [(False, [1, 6]), (True, Cause.TOO_MANY)])
def test_a_whole_throw_replaces_a_die_that_was_set_down_but_adds_to_one_that_was_thrown(tumbled, expected):
    earlier = new(5, y=20, rest_s=5.8, bare_s=5.5, tumbled=tumbled)
    assert outcome({2}, gone(lying(3, 4)), earlier + new(1, 6, tumbled=True)) == expected


@pytest.mark.parametrize(("width", "expected"), [(0.5, [4]), (1, Cause.DOUBT)])
def test_a_leaning_face_on_a_die_is_its_side_only_if_it_is_foreshortened(width, expected):
    plain, other = new(4, tumbled=True) + new(1, x=0.7)
    other = doubted(other, Doubt.LEANING, size=width * DIE_PX)
    assert outcome(None, [], [plain, other]) == expected


@pytest.mark.parametrize(("taken_s", "expected"), [(6.4, None), (5.0, [2, 3])])
def test_with_a_choice_of_counts_dice_that_left_a_moment_ago_were_pushed_and_not_thrown(taken_s, expected):
    left = gone(lying(2, 3), taken_s)
    slid = new(2, 3, y=7, maybe=left, tumbled=True, bare_s=6.8)
    assert outcome({1, 2, 3, 4, 5}, lying(4, 5, 6, y=20) + left, slid) == expected


def test_a_sweep_that_shoves_the_due_die_and_tips_a_dead_one_is_not_scored():
    due, dead = gone([die(1, 0, 10.3, 0.8)], 6.8, touched=False), gone([die(5, 3, 4, 0.8)], 6.3)
    swept = new(1, 4, maybe=due + dead, tumbled=True, bare_s=6.7)
    assert outcome({1}, due, dead + swept) in (None, Cause.KNOCKED)


def test_a_die_that_may_be_a_slid_one_waits_until_that_one_is_seen_again():
    dead = gone(lying(5, y=5))
    slid = [replace(t, presence=Presence.COVERED, seen_s=7.2) for t in new(5, y=5.7, rest_s=6.6, maybe=dead)]
    others = dead + slid + new(5, y=12, maybe=dead + slid)
    assert outcome({1}, gone(lying(3)), others, motion=Motion.READING) == "wait"


def test_a_dead_die_that_was_set_down_is_not_also_the_twin_in_the_next_throw():
    due, dead = gone(lying(3)), gone(lying(2, y=5))
    aside = new(2, y=20, rest_s=5.8, bare_s=5.5, maybe=dead)
    assert outcome({1, 3}, due, dead + aside + new(2, maybe=dead)) == [2]


def one_by_one(*faces, **fields):
    """Each is laid by the fingers after the one before has been let go."""
    rests_s = [7.0 - 0.5 * n for n in range(len(faces))][::-1]
    return [
        die(face, 3 * n, 10, rest_s, fingered=True, bare_s=rest_s - 0.3, **fields)
        for n, (face, rest_s) in enumerate(zip(faces, rests_s, strict=True))
    ]


@pytest.mark.parametrize("counts", [{2}, {1, 2}, None])
def test_dice_that_are_laid_down_one_by_one_are_asked_about(counts):
    assert outcome(counts, gone(lying(3, 4)), one_by_one(6, 6)) is Cause.NOT_SEEN_ROLLING


def test_laid_dice_are_asked_about_though_the_first_passes_for_the_fingertips():
    first = die(6, 0, 10, 6.4, fingered=True, bare_s=6.1)
    stops = tuple((6.2 + step / 10, (0, 10 * DIE_PX)) for step in range(7))
    first, second = (
        replace(track, arrival=Arrival(6.1, fingertips=stops)) for track in (first, die(6, 0, 11.3, 7.0))
    )
    assert outcome({2}, gone(lying(3, 4)), [first, second]) is Cause.NOT_SEEN_ROLLING


def test_two_dice_from_under_a_cup_that_stood_still_beside_them_are_a_roll():
    stood = tuple((6.3 + step / 15, (DIE_PX, 11 * DIE_PX)) for step in range(9))
    lifted = ((6.9, (DIE_PX / 3, 10.7 * DIE_PX)), (6.97, (DIE_PX / 2, 5 * DIE_PX)))
    arrival = Arrival(6.2, fingertips=stood + lifted)
    cupped = [replace(track, arrival=arrival) for track in (die(4, 0, 10, 7.0), die(6, 0.8, 8.8, 7.0))]
    assert outcome({2}, gone(lying(3, 4)), cupped) == [4, 6]


@pytest.mark.parametrize("face", [5, 6])
def test_a_single_die_from_the_fingertips_gets_the_benefit_of_the_doubt(face):
    assert outcome({1}, gone(lying(3)), one_by_one(face), dead=(2, 5)) == [face]


def test_dead_dice_that_are_put_back_in_one_handful_are_asked_about():
    [first] = new(2, fingered=True)
    handful = [first, replace(*new(5, x=1.1), arrival=first.arrival)]
    assert outcome({2}, gone(lying(3, 4)), handful, dead=(2, 5, 5)) is Cause.NOT_SEEN_ROLLING
    assert outcome({2}, gone(lying(3, 4)), lying(1, 1, y=5) + handful, dead=(2, 5, 5)) == [2, 5]


@pytest.mark.parametrize("face", [1, 6])
def test_one_of_five_due_dice_that_is_thrown_alone_is_asked_about(face):
    stay, taken = lying(3, 3, 4, 4), gone(lying(1, y=5))
    assert outcome({5}, stay + taken, new(face, tumbled=True), time_s=12) is Cause.TOO_FEW


def test_a_due_die_that_is_shoved_by_one_thrown_alone_is_not_taken_for_uncovered_print():
    stay, taken, shoved = lying(3, 3, 4), gone(lying(3, y=20)), gone(lying(6, y=5), 6.6)
    landed = new(6, x=-0.6, y=5, maybe=shoved) + new(1, x=1.45, y=5, maybe=shoved)
    assert isinstance(outcome({5}, stay + taken + shoved, landed, time_s=12), Cause)


@pytest.mark.parametrize("counts", [None, {1, 2}])
def test_a_suspected_die_that_tumbled_with_a_throw_is_asked_about(counts):
    plain, logo = new(6, tumbled=True) + new(1, y=15, tumbled=True, taken_for_die=False)
    assert isinstance(outcome(counts, gone(lying(3, 4)), [plain, doubted(logo, Doubt.UNKNOWN_FACE)]), Cause)


@pytest.mark.parametrize("thrower", [(20, 5), (-20, 5), None])
def test_a_tipped_dead_die_beside_a_thrown_one_with_its_old_face_is_asked_about(thrower):
    [two] = lying(2, y=5)
    pips = tuple((way * DIE_PX / 4, (5 + way / 4) * DIE_PX) for way in (-1, 1))
    dead = gone([replace(two, die=replace(two.die, pips=pips))], 6.8, touched=False)
    how = {"maybe": dead, "tumbled": True, "thrower": thrower and (thrower[0] * DIE_PX, thrower[1] * DIE_PX)}
    landed = new(2, x=-1.6, y=5, **how) + new(6, x=1.1, y=5, **how)
    assert outcome({1}, gone(lying(4)), dead + landed) is Cause.KNOCKED


@pytest.mark.parametrize(("counts", "expected"), [(None, Cause.UNREAD), ({1, 2}, Cause.UNREAD), ({1}, [6])])
def test_something_unread_that_landed_with_a_throw_matters_if_it_could_be_one_more_die(counts, expected):
    assert outcome(counts, gone(lying(3)), new(6, tumbled=True), unread=(7.1,)) == expected


def test_what_a_hand_has_left_of_a_throw_is_no_roll():
    *left, taken = new(1, 2, 3, 4, tumbled=True)
    assert outcome(None, [], left + gone([taken], 9), time_s=10) is Cause.LEFT_OVER


@pytest.mark.parametrize(("shows", "expected"), [(3, [3, 5, 6]), (1, Cause.LEFT_OVER)])
def test_a_die_that_fingers_turn_before_its_throw_is_scored_is_asked_about(shows, expected):
    *left, fingered = new(5, 6, 3, tumbled=True)
    taken = gone([fingered], 8.3)
    moved = new(shows, x=6.3, rest_s=9.0, maybe=taken, bare_s=6.5)
    assert outcome(None, [], left + taken + moved, time_s=12) == expected


def test_dice_that_are_laid_down_slowly_are_asked_about():
    slowly = [die(6, 3 * n, 10, 7 + 2 * n, fingered=True, bare_s=6.6 + 2 * n) for n in range(4)]
    assert outcome({4}, gone(lying(3, 4, 1, 1)), slowly, time_s=14) is Cause.NOT_SEEN_ROLLING


def test_a_die_that_is_put_back_with_tidied_ones_is_not_left_over_to_pass_for_a_throw():
    due, spare, dead = gone(lying(3)), gone(lying(4, y=20), 3), gone(lying(2, y=5), 5.5)
    tracks = (*due, *spare, *dead, *new(2, y=15, maybe=dead), *new(6, x=3, y=15))
    played = frozenset(t.id for t in due + spare + dead)
    expected = Expectation(frozenset({1}), old_until_s=1, due=frozenset({due[0].id}), played=played)
    memory = Memory(expected)
    for time_s in (7.5, 7.6, 7.7):
        step = decide(memory, Scene(time_s, tracks, began_s=0, searched_s=time_s))
        assert not isinstance(step.action, Score)
        memory = step.memory


def test_too_few_dice_that_were_not_seen_to_roll_are_asked_about_if_they_knocked_an_old_one():
    due, dead = gone(lying(3, 4, 4)), gone(lying(2, y=5), 6.8, touched=False)
    landed = new(6, y=5.3, maybe=due + dead) + new(2, y=4.45, maybe=dead)
    assert outcome({3}, due, dead + landed, time_s=12) is Cause.TOO_FEW


def test_dice_that_lay_beside_a_lingering_hand_are_not_lost_when_it_takes_them():
    taken = [replace(t, seen_s=9.0) for t in covered(new(3, 4, seen_let_go=False))]
    assert outcome(None, gone(lying(4, 6)), taken, hand=Hand.HOVERING, time_s=9.1) == [3, 4]


def test_a_sure_die_that_came_with_a_throw_is_never_left_out_in_silence():
    dead = gone(lying(2, y=5), 6.8)
    assert isinstance(outcome({3}, gone(lying(1, 1, 1)), dead + new(5, y=5.2) + new(3, 3, 2)), Cause)
