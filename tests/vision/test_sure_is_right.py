"""Pictures of the kinds that have made a reader sure and wrong, from the simulator."""

from collections import Counter

import cv2
import numpy as np
import pytest

from lab.benchmarks import leaning
from lab.benchmarks.leaning import Lie
from vision.reader import Reader
from vision.reader.ground_plane import GroundPlane
from vision.reading import Doubt
from vision.simulator import ODD_STYLES, STYLES, DiceStyle, Rig, SimTable, SimTray, still

ALL_FACES = [1, 2, 3, 4, 5, 6]


@pytest.fixture(scope="module")
def reader():
    return Reader()


def values(reading):
    return sorted(die.value for die in reading.dice)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("squeeze", [(0.75, 1), (1, 0.66)])
def test_a_squeezed_picture_is_read(reader, style, squeeze):
    image, _ = still(ALL_FACES, Rig(width=800, height=600), STYLES[style], 2)
    assert values(reader.read(cv2.resize(image, None, fx=squeeze[0], fy=squeeze[1]))) == ALL_FACES


@pytest.mark.parametrize("value", ALL_FACES)
def test_the_edge_of_a_shadow_may_cross_a_die(reader, value):
    image, (die,) = still([value], Rig(), STYLES["red" if value % 2 else "ivory"], value)
    y, x = np.mgrid[: image.shape[0], : image.shape[1]]
    shade = 0.7 + 0.3 * np.tanh((x - die.x + y - die.y - 5) / 3)
    assert values(reader.read((image * shade[..., None]).astype(np.uint8))) == [value]


@pytest.mark.parametrize("value", ALL_FACES)
def test_a_plain_table_with_a_die_in_its_middle_is_no_one(reader, value):
    image, (die,) = still([value], Rig(tray=SimTray(shape="bare")), STYLES["black"], value)
    table = cv2.getRectSubPix(image, (round(5.5 * die.size), round(7 * die.size)), (die.x, die.y))
    assert values(reader.read(table)) == [value]


def test_a_small_die_between_large_printed_fours_is_never_left_out(reader):
    image, (die,) = still([3], Rig(tray=SimTray(shape="bare")), STYLES["ivory"], 1)
    board = cv2.getRectSubPix(image, (600, 240), (die.x, die.y))
    for middle in (110, 490):
        cv2.circle(board, (middle, 120), 95, (40, 40, 220), cv2.FILLED, cv2.LINE_AA)
        for x, y in ((-36, -36), (36, 36), (-36, 36), (36, -36)):
            cv2.circle(board, (middle + x, 120 + y), 22, (245, 245, 245), cv2.FILLED, cv2.LINE_AA)
    reading = reader.read(board)
    assert 3 in [seen.value for seen in reading.dice + reading.possible_dice]
    assert values(reading) == [3] or not reading.sure


@pytest.mark.parametrize(
    "style", [ODD_STYLES["logo"], DiceStyle(logo_face=1), DiceStyle(logo_face=1, line_art=3)]
)
@pytest.mark.parametrize("seed", range(4))
def test_an_untaught_logo_is_never_left_out_of_a_sure_reading(reader, style, seed):
    assert not reader.read(still([1, 6], Rig(), style, seed)[0]).sure


@pytest.mark.parametrize("seed", range(3))
def test_a_low_camera_never_gives_a_sure_miscount(reader, seed):
    table = SimTable(Rig(tilt_deg=50, tray=SimTray(shape="bare")), STYLES["red"], seed)
    table.lay(ALL_FACES)
    reading = reader.read(table.picture())
    assert len(reading.dice + reading.possible_dice) >= 6
    assert values(reading) == ALL_FACES or not reading.sure


@pytest.mark.parametrize("seed", range(3))
def test_the_knots_of_a_carpet_do_not_outweigh_one_die(reader, seed):
    image, (die,) = still([6], Rig(tray=SimTray(shape="bare")), STYLES["ivory"], seed)
    face = cv2.resize(cv2.getRectSubPix(image, (round(1.5 * die.size),) * 2, (die.x, die.y)), (140, 140))
    knots = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(600, 600)), (0, 0), 3.5)
    carpet = np.clip((150 + 45 * knots / knots.std())[..., None] * (0.7, 0.85, 1), 0, 255).astype(np.uint8)
    carpet[230:370, 230:370] = face
    assert values(reader.read(carpet)) == [6]


def test_leaning_and_stacked_dice_are_asked_about_and_flat_ones_are_not(reader):
    marks = Counter(
        (outcome.lie, outcome.scored)
        for seed in range(20_000, 20_005)
        for outcome in leaning.outcomes(
            reader, GroundPlane(reader.poses.second_opinion), leaning.scenes(seed)
        )
    )
    assert marks[Lie.FLAT, True] >= 39
    assert marks[Lie.LEANING, True] == marks[Lie.STACKED, True] == 0


@pytest.mark.parametrize(
    ("name", "right"),
    [("squeezed-four.png", [4]), ("squeezed-left-out.png", [2, 4, 6]), ("half-shaded.jpg", [3])],
)
def test_real_pictures_of_these_kinds_are_read(reader, shared, name, right):
    assert values(reader.read(cv2.imread(str(shared / "cases" / name)))) == right


def test_a_real_logo_asks_to_be_taught(reader, shared):
    assert reader.read(cv2.imread(str(shared / "cases/logo-left-out.jpg"))).doubt is Doubt.UNKNOWN_FACE
