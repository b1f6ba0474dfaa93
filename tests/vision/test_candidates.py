"""What the reader makes of the face reader's predictions, which are scripted here."""

import numpy as np
import pytest

from lab.training.logistic import logistic_regression
from vision.errors import VisionError
from vision.reader.candidates import Candidate, _same_die
from vision.reader.finder import Proposal
from vision.reader.fusion import Fusion
from vision.reader.network import WEIGHTS, sigmoid
from vision.reader.verdict import decide
from vision.reading import Doubt

PICTURE = np.full((200, 200, 3), 128, np.uint8)
PIPS, COCKED = (0, 1, 0, 0, 0), (0, 0.4, 0, 0, 0.6)
THREE, NO_CLEAR_VALUE = (0, 0, 1, 0, 0, 0), (0.4, 0.35, 0.25, 0, 0, 0)
FUSION = Fusion.load(WEIGHTS / "fusion.json")


def candidate(y=100, slant=(0, 0), kinds=PIPS, values=THREE, stacked=0, score=0.8):
    pips = ((90, y - 10), (100, y), (110, y + 10)) if values == THREE else ()
    outputs = map(np.array, (kinds, values, slant))
    return Candidate(Proposal(100, y, 40, score), *outputs, stacked, pips, PICTURE[:48, :48], FUSION)


def test_a_top_and_its_side_are_one_die_but_the_top_of_its_neighbour_is_another():
    top = candidate(100, slant=(0, -0.7))  # under a camera at 45 degrees
    assert _same_die(top, candidate(128, slant=(0, 0.7)))
    assert not _same_die(top, candidate(128, slant=(0, -0.7)))


@pytest.mark.parametrize(
    ("fields", "doubt"),
    [
        ({}, None),
        ({"stacked": 0.99}, Doubt.LEANING),
        ({"kinds": COCKED, "values": NO_CLEAR_VALUE}, Doubt.LEANING),
    ],
)
def test_a_die_that_is_cocked_or_lies_on_another_is_counted_and_doubted(fields, doubt):
    assert [die.doubt for die in decide([candidate(**fields)], PICTURE).dice] == [doubt]


def test_a_likely_die_that_may_show_a_numeral_is_not_sure_of_its_pips():
    [die] = decide([candidate(kinds=(0, 0.8, 0.2, 0, 0))], PICTURE).dice
    assert die.confidence > 0.7 and die.doubt is Doubt.UNKNOWN_FACE


def test_a_faint_sign_of_a_numeral_die_is_worth_a_question():
    faint = candidate(kinds=(0.3, 0, 0.7, 0, 0), values=NO_CLEAR_VALUE, score=0.5)
    assert faint.is_die < 0.35 and len(decide([faint], PICTURE).possible_dice) == 1


def test_each_opinion_of_the_shipped_fusion_counts_for_a_die():
    likely = {"kinds": (0.1, 0.9, 0, 0, 0), "score": 0.6}
    for worse in ({"kinds": (0.5, 0.5, 0, 0, 0)}, {"score": 0.3}, {"values": NO_CLEAR_VALUE}):
        assert candidate(**likely | worse).is_die < candidate(**likely).is_die


@pytest.mark.parametrize("text", [None, "{"])
def test_a_lost_or_damaged_fusion_names_its_cure(tmp_path, text):
    if text:
        (tmp_path / "fusion.json").write_text(text)
    with pytest.raises(VisionError, match="Install dicecam again"):
        Fusion.load(tmp_path / "fusion.json")


def test_logistic_regression_finds_the_weights_that_made_the_outcomes():
    rng, weights = np.random.default_rng(0), np.array([1.5, -0.5, 0])
    features = rng.normal(size=(20_000, 3))
    outcomes = rng.random(len(features)) < sigmoid(features @ weights)
    assert logistic_regression(features, outcomes) == pytest.approx(weights, abs=0.06)
