"""The soak's dice obey physics, and its labels agree with what the camera is shown."""

import subprocess
import sys
import zlib
from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest

from lab.soak.world.handling import reach
from lab.soak.world.physics import METRE, RigidBody, Surface, simulate
from lab.soak.world.rigs import GUIDE_RIG, GUIDE_TRAY, PI_CAMERA, smallest_die_px, soak_rig
from lab.soak.world.script import SHOWN_S, Episode, Want
from lab.soak.world.table import Lie, PhysicsTable
from lab.soak.world.throwing import Strike, Way, throw
from lab.soak.world.tower import build_tower
from vision.simulator import Pose
from vision.simulator.lens import rotation


@pytest.fixture
def table():
    return PhysicsTable(GUIDE_RIG)


def test_a_die_falls_as_fast_as_gravity_says():
    (flight,) = simulate(GUIDE_TRAY, Surface(), [RigidBody(Pose.lying(1, 0, 0, level=5))])
    fallen_m = (5.5 - flight.at(0.1).centre[2]) / METRE
    assert fallen_m == pytest.approx(9.81 * 0.1**2 / 2, rel=0.02)
    assert flight.end.centre[2] == pytest.approx(0.5, abs=0.01)


def test_a_die_moves_the_one_it_hits_and_the_wall_stops_both():
    sliding = RigidBody(Pose.lying(1, 0, 0), velocity=np.array([1.0 * METRE, 0, 0]))
    _, hit = flights = simulate(GUIDE_TRAY, Surface(friction=0.1), [sliding, RigidBody(Pose.lying(2, 2, 0))])
    assert hit.samples[:, 0].max() > 5.5
    assert all(GUIDE_TRAY.distance(*flight.end.centre[:2]) < -0.45 for flight in flights)


def test_a_die_that_lies_on_a_slick_bouncy_floor_stays_put():
    poses = [Pose.lying(value, 2 * value - 7, 0, angle=value) for value in range(1, 7)]
    late = RigidBody(Pose.lying(1, 0, 4), after_s=1.0)
    flights = simulate(GUIDE_TRAY, Surface(friction=0.3, damping=250), [*map(RigidBody, poses), late])
    assert [flight.moving(0.01) for flight in flights] == [None] * 7


@pytest.mark.parametrize("way", Way, ids=lambda way: way.value)
def test_a_throw_ends_with_the_values_asked_for_flat_and_apart(table, way):
    build_tower(table)
    landed = throw(table, [1, 2, 4, 5, 6], way)
    poses = [table.pose(die) for die in landed.dice]
    assert [pose.value for pose in poses] == list(landed.values) == [1, 2, 4, 5, 6]
    assert all(pose.flat and abs(pose.centre[2] - 0.5) < 0.03 for pose in poses)
    assert all(np.linalg.norm(one.centre - other.centre) > 0.97 for one, other in combinations(poses, 2))


def test_the_rest_time_is_when_the_last_die_stops(table):
    landed = throw(table, 5)

    def furthest_from_rest(time_s):
        return max(np.abs(d.track.at(time_s).corners() - table.pose(d).corners()).max() for d in landed.dice)

    assert furthest_from_rest(landed.rest_s) < 0.08 < furthest_from_rest(landed.rest_s - 0.06)


def test_dropped_dice_rest_under_the_hand_before_they_are_shown(table):
    landed = throw(table, 3, Way.DROP, hover_s=1.5)
    assert table.covered(landed.dice, landed.rest_s)
    assert landed.shown_s > landed.rest_s + 0.5
    assert not table.covered(landed.dice, landed.shown_s)


@pytest.mark.parametrize("strike", Strike)
def test_what_a_throw_is_said_to_do_to_an_old_die_is_what_the_film_shows(table, strike):
    old = table.add(before := Pose.lying(2, 0, 0), 0)
    assert throw(table, 4, Way.FLING, strikes=[strike]).strike is strike
    assert (table.value(old) != 2) == (strike is Strike.TURNS)
    moved = np.abs(table.pose(old).corners() - before.corners()).max()
    assert moved < 0.25 if strike is Strike.NONE else moved > 0.1


@pytest.mark.parametrize(
    ("pose", "lie"),
    [
        (Pose.lying(3, 5.7, 5.7), Lie.FLAT),
        (Pose.lying(3, 0, 0, level=1), Lie.STACKED),
        (Pose(np.array([5.6, 0, 0.66]), rotation((0, 1, 0), 0.6)), Lie.LEANING),
        (Pose(np.array([0, 0, 0.57]), rotation((0, 1, 0), 0.2)), Lie.ARGUABLE),
        (Pose.lying(3, 9, 0), Lie.OUTSIDE),
        (Pose.lying(3, 0, 14), Lie.GONE),
    ],
)
def test_how_a_die_lies(table, pose, lie):
    assert table.lie(pose) is lie


def test_a_finger_pushes_a_die_and_the_one_in_its_way_and_no_other(table):
    pushed, ahead, apart = (table.add(Pose.lying(4, x, y), 0) for x, y in ((-2, 0), (-0.5, 0), (0, 4)))
    with reach(table) as hand:
        assert hand.push(pushed, np.array([1.0, 0]), 1.5)
    assert table.pose(pushed).centre[0] > -1
    assert table.pose(ahead).centre[0] > 0
    assert table.pose(apart) is apart.track.at(0)


def test_rigs_show_dice_large_enough_and_are_mostly_the_build_guides():
    rigs = [soak_rig(seed) for seed in range(64)]
    assert min(map(smallest_die_px, rigs)) >= 22
    assert Counter((rig.width, rig.height) for rig in rigs)[PI_CAMERA] == 8
    assert sum(rig.tray.half_width == 6.25 for rig in rigs) > 32


@pytest.mark.parametrize("seed", range(4))
def test_every_honest_throw_lies_flat_and_uncovered_for_long_enough(seed):
    episode = Episode(seed)
    table, honest = episode.table, [this for this in islice(episode.rounds(), 10) if this.want is Want.ROLL]
    assert len(honest) >= 7
    for this in honest:
        for time_s in this.shown_s + np.linspace(0.01, SHOWN_S - 0.01, 4):
            plain = [
                pose.value
                for die in table.stage.dice
                if (pose := die.track.at(time_s)) and table.lie(pose) is Lie.FLAT
                if not table.covered([die], time_s)
            ]
            assert Counter(this.values) <= Counter(plain), this


def test_a_seeds_film_is_the_same_whichever_frames_are_skipped():
    def film(wanted):
        episode = Episode(2)
        frames = (frame for _ in islice(episode.rounds(), 2) for frame in episode.table.frames(wanted))
        return {time_s: zlib.crc32(image) for image, time_s in frames}

    whole, some = film(lambda time_s: True), film(lambda time_s: time_s % 0.5 < 0.1)
    assert 5 < len(some) < len(whole)
    assert some.items() <= whole.items()


def test_the_product_and_its_demo_do_not_import_mujoco():
    code = "import sys, pi.assembly, pi.cli.demo, pi.demo.virtual_table; sys.exit('mujoco' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
