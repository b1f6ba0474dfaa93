"""Scenes under physics, each with all that dicecam must say. In Drop Dead, 2s and 5s are dead."""

from dataclasses import replace

import numpy as np
import pytest

from lab.simulator import mishaps, more_habits
from lab.soak.world.handling import pick_up, reach
from lab.soak.world.table import CHILD, Lie
from lab.soak.world.throwing import Strike, Way
from lab.soak.world.tower import build_tower
from tests.soak.scene import Scene
from vision.simulator import SimTray
from vision.simulator.rig import SKINS

FIRST, SECOND = [1, 3, 4, 2, 5], [3, 4, 6]  # three stay alive, and are thrown again
BOTH = [[1, 2, 3, 4, 5], [3, 4, 6]]
BARE = SimTray(shape="bare", half_width=8, half_depth=6.5)
BARE_AS_SKIN = replace(BARE, table=SKINS[1])


def first_throw(scene, way=Way.TOSS):
    """The live dice and the dead."""
    dice = scene.roll(FIRST, way)
    return dice[:3], dice[3:]


@pytest.mark.parametrize("way", [way for way in Way if way is not Way.LOW], ids=lambda way: way.value)
def test_each_way_of_throwing_is_scored_among_dead_dice(way):
    scene = Scene()
    if way is Way.TOWER:
        build_tower(scene)
    live, _ = first_throw(scene, way)
    pick_up(scene, live)
    scene.roll(SECOND, way)
    assert scene.said() == BOTH


def test_a_single_die_dropped_from_the_fingertips_is_scored():
    scene = Scene()
    scene.roll([3, 2, 2, 5, 5])
    pick_up(scene)
    scene.roll([6], Way.LOW)
    assert scene.said() == [[2, 2, 3, 5, 5], [6]]


def test_four_sixes_laid_down_in_one_reach_are_asked_about():
    scene = Scene()
    pick_up(scene, scene.roll([1, 3, 4, 6, 2])[:4])
    with reach(scene) as hand:
        for _ in range(4):
            hand.put(6, scene.free_place())
    scene.wait(0.6)
    assert scene.said() == [[1, 2, 3, 4, 6], "placed"]


def test_a_child_drops_the_same_values_again_and_keeps_a_hand_over_them():
    scene = Scene("fifty")
    scene.hand_size = CHILD
    pick_up(scene, scene.roll([3, 4], Way.DROP))
    scene.roll([3, 4], Way.DROP, hover_s=1.2)
    assert scene.said() == [[3, 4], [3, 4]]


def test_a_throw_that_strikes_a_dead_die_is_scored():
    scene = Scene()
    live, _ = first_throw(scene)
    pick_up(scene, live)
    scene.roll(SECOND, Way.FLING, strikes=[Strike.MOVES])
    assert scene.said() == BOTH


def test_snatched_dice_are_scored_on_the_recommended_camera():
    scene = Scene("fifty", width=1536, height=864, fps=30)
    pick_up(scene, scene.roll([2, 6], look_s=0.35))
    assert scene.said() == [[2, 6]]


def test_a_spinning_die_is_waited_for():
    scene = Scene("fifty")
    scene.roll([1, 6], spin_s=2.0)
    assert scene.said() == [[1, 6]]


def test_a_die_that_left_the_tray_and_is_thrown_again_completes_the_roll():
    scene = Scene("fifty")
    scene.roll([4, 1], last=Lie.GONE, look_s=1.2)
    scene.roll([6], strikes=[Strike.NONE])
    assert scene.said() == [[4, 6]]


def test_stop_gives_all_five_dice_to_the_next_player():
    scene = Scene()
    scene.roll(FIRST)
    scene.press("stop")
    with reach(scene) as hand:
        hand.scoop(scene.dice)
    scene.roll([1, 1, 3, 6, 6])
    assert scene.said() == [sorted(FIRST), [1, 1, 3, 6, 6]]


@pytest.mark.parametrize("order", ["first", "in the same reach", "in a second reach"])
def test_dead_dice_put_beside_the_tray_are_no_roll_though_as_many_are_due(order):
    scene = Scene()
    *dead, one, other = scene.roll([2, 5, 5, 1, 3])
    if order == "in a second reach":
        pick_up(scene, [one, other])
        scene.wait(0.4)
    with reach(scene) as hand:
        hand.take(dead if order != "in the same reach" else scene.dice)
        hand.put_beside([4, 6])
    scene.wait(0.8)
    pick_up(scene, [one, other])
    scene.roll([1, 4])
    assert scene.said() == [[1, 2, 3, 5, 5], [1, 4]]


def test_dead_dice_swept_aside_and_jostled_are_no_roll():
    scene = Scene()
    live, dead = first_throw(scene)
    with reach(scene) as hand:
        hand.take(live)
        assert any(hand.push(dead[0], np.array(way), 4) for way in ((1, 0), (-1, 0), (0, 1), (0, -1)))
        assert any(hand.jostle(dead[1]) for _ in range(5))
    scene.wait(0.8)
    scene.roll(SECOND)
    assert scene.said() == BOTH


def test_the_last_live_die_turned_over_by_fingers_is_no_roll():
    scene = Scene()
    live = scene.roll([3, 2, 2, 5, 5])[0]
    with reach(scene) as hand:
        hand.turn_over(live)
    scene.wait(0.8)
    pick_up(scene, [live])
    scene.roll([6])
    assert scene.said() == [[2, 2, 3, 5, 5], [6]]


def test_dice_lying_there_at_the_start_are_no_roll_when_a_hand_uncovers_them():
    scene = Scene("fifty", lying=[(3, 0, 0), (5, 1.5, 1)])
    more_habits.rest_hand(scene, 1.0, scene.lying[0])
    scene.wait(0.7)
    pick_up(scene)
    scene.roll([1, 4])
    assert scene.said() == [[1, 4]]


def test_a_lamp_a_knock_the_leds_and_refocusing_are_no_roll():
    scene = Scene("fifty")
    scene.roll([3, 4])
    for mishap in (mishaps.switch_lamp, mishaps.knock, mishaps.refocus, lambda t: mishaps.light_leds(t, 5)):
        mishap(scene)
        scene.wait(0.6)
    pick_up(scene)
    scene.roll([5, 6])
    assert scene.said() == [[3, 4], [5, 6]]


@pytest.mark.parametrize(
    "condition",
    [
        pytest.param(lambda scene: mishaps.flicker(scene, 60, depth=0.125), id="flicker bands"),
        pytest.param(lambda scene: mishaps.hunt_focus(scene, 60), id="hunting focus"),
        pytest.param(lambda scene: mishaps.hold_camera(scene, 0.25), id="hand-held camera"),
    ],
)
def test_an_unsteady_picture_loses_no_throw(condition):
    scene = Scene()
    condition(scene)
    live, _ = first_throw(scene)
    pick_up(scene, live)
    scene.roll(SECOND)
    assert scene.said() == BOTH


def test_a_throw_after_a_stall_in_which_the_dice_went():
    scene = Scene("fifty")
    scene.roll([3, 4])
    mishaps.stall(scene, 1.5)
    scene.wait(1.5)
    scene.vanish()
    scene.roll([1, 4])
    assert scene.said() == [[3, 4], [1, 4]]


def test_a_slow_hand_the_colour_of_a_bare_table_at_ten_frames_a_second():
    scene = Scene(fps=10, dropped=0.1, tray=BARE_AS_SKIN, skin=SKINS[1], style="blue")
    scene.slowness = 2.0
    live, dead = first_throw(scene)
    with reach(scene) as hand:
        hand.carry(dead[0], scene.free_place(near=np.array([6, 4])))
        hand.take(live)
    scene.roll(SECOND)
    assert scene.said() == BOTH


def test_ones_and_threes_are_scored_among_print_that_looks_like_them():
    scene = Scene("fifty", decoys=6)
    pick_up(scene, scene.roll([1, 3]))
    scene.roll([1, 1], Way.DROP)
    assert scene.said() == [[1, 3], [1, 1]]


def test_with_no_count_a_heap_from_a_cup_is_one_roll_and_so_is_a_throw_beside_its_dead():
    scene = Scene(game=None)
    live, _ = first_throw(scene, Way.CUP)
    pick_up(scene, live)
    scene.roll(SECOND)
    assert scene.said() == BOTH


def test_dead_dice_thrown_too_are_asked_about_and_the_right_number_then_scores():
    scene = Scene()
    scene.roll(FIRST)
    pick_up(scene)
    pick_up(scene, scene.roll([1, 1, 3, 4, 6], look_s=1.0))
    scene.roll(SECOND)
    assert scene.said() == [BOTH[0], "too_many", BOTH[1]]


def test_too_few_dice_are_asked_about():
    scene = Scene()
    scene.roll([3, 4], look_s=4.5)
    assert scene.said() == ["too_few"]


def test_a_leaning_die_is_asked_about_and_thrown_again_alone():
    scene = Scene("fifty")
    _, leaning = scene.roll([3, 4], last=Lie.LEANING, look_s=1.2)
    pick_up(scene, [leaning])
    scene.roll([6], strikes=[Strike.NONE])
    assert scene.said() == ["unclear", [3, 6]]


def test_a_stack_is_asked_about():
    scene = Scene("fifty")
    scene.roll([3, 4], last=Lie.STACKED, look_s=4.5)
    assert scene.said() in (["unclear"], ["too_few"])  # from above, the lower die may not show at all


def test_with_no_count_a_die_turned_by_a_hand_of_the_tables_colour_is_no_roll():
    scene = Scene(game=None, tray=BARE_AS_SKIN, skin=SKINS[1], style="blue", fps=30)
    scene.slowness = 2.0
    dice = scene.roll([3, 5, 6], Way.CUP)
    for die in dice:
        with reach(scene) as hand:
            hand.turn_over(die)
        scene.wait(0.8)
    assert scene.said() == [[3, 5, 6]]


def test_with_no_count_dice_under_a_hovering_hand_are_waited_for():
    scene = Scene(game=None)
    scene.hand_size = CHILD
    scene.roll([1, 2, 3, 4, 6], Way.POUR, hover_s=1.4)
    assert scene.said() == [[1, 2, 3, 4, 6]]
