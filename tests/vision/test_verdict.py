"""What the reader makes of the face reader's predictions, which are scripted here."""

import numpy as np
import pytest

from lab.training.logistic import fit_model
from vision.errors import VisionError
from vision.reader.candidate import Candidate
from vision.reader.finder import Proposal
from vision.reader.fusion import load_models, probability, weigh
from vision.reader.network import WEIGHTS
from vision.reader.verdict import decide
from vision.reading import Doubt, Pose

PICTURE = np.full((900, 900, 3), 128, np.uint8)
PIPS, COCKED = (0, 1, 0, 0, 0), (0, 0.4, 0, 0, 0.6)
NO_CLEAR_VALUE = (0.4, 0.35, 0.25, 0, 0, 0)
BLUE, YELLOW = (200, 80, 20), (20, 220, 240)
MODELS = load_models(WEIGHTS / "fusion.json")


def candidate(y=300, size=40, value=3, slant=(0, 0), kinds=PIPS, stacked=0, score=0.8, body=BLUE, floor=128):
    """With a `value` of None it has no clear value, and no pattern of pips."""
    values = np.eye(6)[value - 1] if value else np.array(NO_CLEAR_VALUE)
    crop = np.full((48, 48, 3), floor, np.uint8)
    crop[11:37, 11:37] = body
    crop[21:27, 21:27] = 255
    place, pips = Proposal(300, y, size, score), ((300, y),) * (value or 0)
    pose = Pose(slant, 0.08, stacked)
    return Candidate(place, np.array(kinds), values, np.array(slant), pips, crop, MODELS, pose)


def read(*candidates):
    reading = decide(list(candidates), PICTURE)
    return [die.value for die in reading.dice], reading.sure


def test_a_top_and_its_side_are_one_die_but_the_top_of_its_neighbour_is_another():
    top = candidate(100, slant=(0, -0.7))  # under a camera at 45 degrees
    assert top.is_same_die(candidate(128, slant=(0, 0.7)))
    assert not top.is_same_die(candidate(128, slant=(0, -0.7)))


def test_a_weak_side_is_left_out_but_two_plain_faces_of_one_cube_are_a_doubt():
    top = candidate(100, slant=(0, -0.7))
    assert read(top, candidate(128, value=2, slant=(0, 0.7), kinds=(0.6, 0.4, 0, 0, 0), score=0.4)) == (
        [3],
        True,
    )
    assert not read(top, candidate(128, value=2, slant=(0, 0.7)))[1]


def test_a_plain_die_is_not_taken_for_the_side_of_a_neighbour_that_has_more_pips():
    assert not read(candidate(100, value=6, slant=(0, -0.4)), candidate(133, value=2, slant=(0, 0.4)))[1]


def test_a_table_with_one_die_on_it_is_no_one():
    assert read(candidate(size=330, value=1), candidate(size=50, value=4)) == ([4], True)


def test_ringed_pips_are_no_small_dice():
    pips = [candidate(y, 40, value=1, kinds=(0.2, 0.8, 0, 0, 0), score=0.5) for y in (250, 300, 350)]
    assert read(candidate(size=200), *pips) == ([3], True)


def test_a_near_tie_between_one_huge_die_and_one_small_one_is_a_doubt():
    assert not read(candidate(size=330, value=1), candidate(size=50, value=1))[1]


def test_a_die_of_twice_the_size_is_counted():
    assert read(candidate(100, value=2), candidate(200, value=6), candidate(400, 80, value=4))[0] == [2, 6, 4]


def test_a_plain_face_of_quite_another_size_is_never_dropped_in_silence():
    reading = decide([candidate(100, value=2), candidate(300, 150, 4), candidate(600, 150, 4)], PICTURE)
    assert not reading.sure
    assert sorted(die.value for die in reading.dice + reading.possible_dice) == [2, 4, 4]


def test_an_unlikely_die_with_a_plain_face_is_a_doubt_not_an_empty_tray():
    unlikely = {"kinds": (0.75, 0.25, 0, 0, 0), "score": 0.3}
    assert read(candidate(**unlikely)) == ([], False)
    assert read(candidate(value=None, **unlikely)) == ([], True)


@pytest.mark.parametrize(("value", "sure"), [(5, True), (2, False)])
def test_a_pattern_of_pips_vouches_for_a_doubtful_die_unless_two_specks_could_make_it(value, sure):
    doubtful = candidate(value=value, kinds=(0.5, 0.5, 0, 0, 0), score=0.45)
    assert 0.5 < probability(doubtful.die_log_odds) < 0.7
    assert read(doubtful) == ([value], sure)


@pytest.mark.parametrize(("nothing", "sure"), [(0.1, True), (0.01, False)])
def test_part_of_a_thing_unlike_the_dice_is_a_doubt_only_if_it_is_a_likely_die(nothing, sure):
    part = candidate(500, value=None, kinds=(nothing, 0, 0, 1 - nothing, 0), score=0.45, body=YELLOW)
    assert read(candidate(), part) == ([3], sure)


@pytest.mark.parametrize(
    ("body", "floor", "sure"), [(BLUE, 128, False), (YELLOW, 128, True), (BLUE, BLUE, True)]
)
def test_an_unlikely_die_is_a_doubt_if_it_looks_like_its_neighbour_and_unlike_the_floor(body, floor, sure):
    unlikely = candidate(500, value=None, kinds=(0.7, 0.25, 0.05, 0, 0), score=0.4, body=body, floor=floor)
    assert read(candidate(), unlikely) == ([3], sure)


@pytest.mark.parametrize(
    ("fields", "doubt"),
    [({}, None), ({"stacked": 0.99}, Doubt.LEANING), ({"kinds": COCKED, "value": None}, Doubt.LEANING)],
)
def test_a_die_that_is_cocked_or_lies_on_another_is_counted_and_doubted(fields, doubt):
    assert [die.doubt for die in decide([candidate(**fields)], PICTURE).dice] == [doubt]


def test_a_likely_die_that_may_show_a_numeral_is_not_sure_of_its_pips():
    [die] = decide([candidate(kinds=(0, 0.8, 0.2, 0, 0))], PICTURE).dice
    assert die.confidence > 0.7 and die.doubt is Doubt.UNKNOWN_FACE


def test_a_faint_sign_of_a_numeral_die_is_worth_a_question():
    faint = candidate(kinds=(0.5, 0, 0.5, 0, 0), value=None, score=0.4)
    assert probability(faint.die_log_odds) < 0.35 and len(decide([faint], PICTURE).possible_dice) == 1


def test_each_opinion_of_the_shipped_fusion_counts_for_a_die():
    likely = {"kinds": (0.1, 0.9, 0, 0, 0), "score": 0.6}
    for worse in ({"kinds": (0.5, 0.5, 0, 0, 0)}, {"score": 0.3}, {"value": None}):
        assert candidate(**likely | worse).die_log_odds < candidate(**likely).die_log_odds


@pytest.mark.parametrize("text", [None, "{"])
def test_a_lost_or_damaged_fusion_names_its_cure(tmp_path, text):
    if text:
        (tmp_path / "fusion.json").write_text(text)
    with pytest.raises(VisionError, match="Install dicecam again"):
        load_models(tmp_path / "fusion.json")


def test_a_fit_finds_the_weights_that_made_the_outcomes():
    rng, weights = np.random.default_rng(0), {"constant": 0, "helps": 1.5, "harms": -0.5}
    seen = [{"helps": one, "harms": other} for one, other in rng.normal(size=(20_000, 2)).tolist()]
    examples = [(evidence, rng.random() < probability(weigh(weights, evidence))) for evidence in seen]
    assert fit_model(examples) == pytest.approx(weights, abs=0.06)
