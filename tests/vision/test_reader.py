"""The reader on simulated stills, which share nothing with its training scenes."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.simulator import more_habits
from vision.overlay import DOUBT_BGR, SURE_BGR, draw
from vision.reader import Reader
from vision.reader.network import WEIGHTS
from vision.reader.pips import is_face
from vision.reading import Die, Doubt, Reading
from vision.simulator import ODD_STYLES, STYLES, Rig, SimTable, random_rig, still

ALL_FACES = [1, 2, 3, 4, 5, 6]


@pytest.fixture(scope="module")
def reader():
    return Reader()


def values(reading):
    return sorted(die.value for die in reading.dice)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("hint", [False, True])
def test_every_face_is_read_where_it_lies(reader, style, hint):
    image, truth = still(ALL_FACES, Rig(), STYLES[style], 1)
    reading = reader.read(image, truth[0].size if hint else None)
    assert values(reading) == ALL_FACES
    assert reading.sure
    for true in truth:
        (die,) = (die for die in reading.dice if die.value == true.value)
        assert math.hypot(die.x - true.x, die.y - true.y) < true.size / 6
        assert die.size == pytest.approx(true.size, rel=0.2)
        assert len(die.pips) == die.value


def test_a_reading_is_the_same_to_the_last_digit_whatever_was_read_before():
    image, _ = still(ALL_FACES)
    fresh, used = Reader(), Reader()
    used.read(image[:48, :48], 40)
    assert fresh.read(image) == used.read(image)


def test_forty_dice_20_px_wide_need_no_hint(reader):
    image, truth = still([2, 3, 4, 5, 1], Rig(), STYLES["ivory"], 2)
    small = cv2.resize(
        image, None, fx=20 / truth[0].size, fy=20 / truth[0].size, interpolation=cv2.INTER_AREA
    )
    assert values(reader.read(np.tile(small, (2, 4, 1)))) == sorted([1, 2, 3, 4, 5] * 8)


@pytest.mark.parametrize("value", ALL_FACES)
def test_one_die_may_fill_the_frame(reader, value):
    image, (die,) = still([value], Rig(width=1280, height=960), STYLES["ivory"], value)
    close = cv2.getRectSubPix(image, (round(die.size * 1.6),) * 2, (die.x, die.y))
    assert values(reader.read(cv2.resize(close, (900, 900)))) == [value]


@pytest.mark.parametrize("seed", range(6))
def test_an_empty_tray_has_no_phantom_die(reader, seed):
    image, _ = still([], random_rig(seed, decoys=0), STYLES["ivory"], seed)
    assert reader.read(image) == Reading()


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (30, 7), (23, 3000)])
def test_a_sliver_of_a_picture_has_no_dice(reader, shape):
    image = np.full((*shape, 3), 120, np.uint8)
    assert reader.read(image) == reader.read(image, size=200) == Reading()


def test_a_black_picture_is_too_dark_not_empty(reader):
    assert reader.read(np.full((480, 640, 3), 3, np.uint8)).doubt is Doubt.DARK


def test_half_a_die_at_the_edge_is_a_doubt(reader):
    image, (die,) = still([6], Rig(), STYLES["ivory"], 4)
    assert reader.read(image[:, : round(die.x + die.size * 0.2)]).doubt is Doubt.CUT_OFF


def test_a_leaning_die_is_a_doubt(reader):
    table = SimTable(Rig(), STYLES["ivory"], seed=1)
    more_habits.throw_leaning(table, [2, 3, 4, 5, 6])
    table.wait(2)
    assert reader.read(table.picture()).doubt is Doubt.LEANING


def test_numerals_are_not_taken_for_pips(reader):
    image, _ = still(ALL_FACES, Rig(), ODD_STYLES["numerals"], 1)
    reading = reader.read(image)
    assert reading.possible_dice
    assert all(die.doubt for die in reading.dice)


CORNERS = [(1, 1), (-1, -1), (1, -1), (-1, 1)]
FACES = [
    [(0, 0)],
    CORNERS[:2],
    [*CORNERS[:2], (0, 0)],
    CORNERS,
    [*CORNERS, (0, 0)],
    [*CORNERS, (1, 0), (-1, 0)],
]


@given(st.sampled_from(FACES), st.floats(0, math.tau), st.floats(0.6, 1), st.floats(0.19, 0.32))
def test_a_pattern_is_a_face_at_any_turn_and_slant(face, turn, squash, spread):
    view = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]]) * (1, squash)
    assert is_face(np.array(face) * spread @ view)


@pytest.mark.parametrize(
    "pips",
    [CORNERS[:3], FACES[5][:5], [(1, 1)], [(0, 0), (1, 1)], [(-1.5, 0), (-0.5, 0), (0.5, 0), (1.5, 0)], []],
    ids=["four less one", "six less one", "two less one", "three less one", "a row", "blank"],
)
def test_a_face_that_lost_a_pip_to_glare_is_no_face(pips):
    assert not is_face(np.reshape(pips, (-1, 2)) * 0.27)


def test_the_overlay_colours_doubt_and_leaves_the_picture_alone():
    image = np.zeros((200, 400, 3), np.uint8)
    drawn = draw(image, Reading((Die(3, 100, 100, 90, 0.99), Die(4, 300, 100, 90, 0.5, Doubt.GLARE))))
    assert (drawn[:150, :200] == SURE_BGR).all(axis=2).any()
    assert (drawn[:150, 200:] == DOUBT_BGR).all(axis=2).any()
    assert not image.any()


def test_the_weights_fit_in_3_mb():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.glob("*.onnx")) <= 3_000_000
