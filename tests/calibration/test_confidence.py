"""A match with a taught face is no proof of a die, and its confidence says so."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.faces import Face
from calibration.fitted import fitted
from calibration.reader import CalibratedReader
from calibration.taught import SURE, SURE_TO_OVERRULE, with_taught_faces
from lab.simulator.logos import random_logo_style
from lab.training.fit_teaching import die_examples
from tests.support.rigs import laid, measured, taught, unknown
from tests.support.watching import reader
from vision.reader.fusion import probability, weigh
from vision.reading import Die, Doubt, Reading
from vision.simulator import ODD_STYLES, Rig, SimTable, SimTray

PALE = Rig(tray=SimTray(felt=(200, 200, 200)))


def dismissed(dice):
    return [replace(die, value=1, confidence=0, doubt=Doubt.MAYBE_DIE) for die in dice]


def with_speck(table, zoom, ink=(30, 26, 26)):
    """The empty tray with a spot that would be the pip of a one, `zoom` times a die's size, and that one."""
    table.vanish()
    size = table.stage.lens.die_px * zoom
    image = cv2.circle(table.picture(), (320, 240), round(0.092 * size), ink, -1, cv2.LINE_AA)
    return image, Die(1, 320, 240, size, 0.4, Doubt.MAYBE_DIE)


@pytest.fixture(scope="module")
def pale():
    table = SimTable(PALE)
    return table, taught(table)


@pytest.fixture(scope="module")
def logo():
    table = SimTable(Rig(), random_logo_style(0))
    return table, taught(table, [6], each=4)


@pytest.mark.parametrize("ink", [(30, 26, 26), (150, 150, 150)], ids=["black", "faint"])
def test_a_speck_that_looks_like_the_ones_stays_a_doubt(pale, ink):
    table, templates = pale
    image, speck = with_speck(table, 1, ink)
    said = Reading(possible_dice=(speck,))
    assert with_taught_faces(templates, image, said) == said


@pytest.mark.parametrize("zoom", [0.7, 1, 3])
def test_a_speck_that_the_networks_dismissed_is_no_die_at_any_size(pale, zoom):
    table, templates = pale
    image, speck = with_speck(table, zoom)
    assert with_taught_faces(templates, image, Reading(), [speck]) == Reading()


def test_a_taught_die_that_the_networks_dismissed_is_counted_once(logo):
    table, templates = logo
    image, (pips, *logos) = laid(table, [3, 6, 6])
    twice = dismissed([pips, *logos, *(replace(die, x=die.x + 2) for die in logos)])
    reading = with_taught_faces(templates, image, Reading((pips,)), twice)
    assert (sorted(die.value for die in reading.dice), reading.sure) == ([3, 6, 6], True)


def test_only_proposals_of_the_size_of_the_measured_dice_are_tried():
    table = SimTable(Rig(), ODD_STYLES["numerals"])
    profile, (image, _) = measured(table), laid(table, [1, 4])
    geometry = replace(profile.geometry, distance=profile.geometry.distance / 1.6)
    larger = replace(profile, die_px=profile.die_px * 1.6, geometry=geometry)
    tried = [
        len(CalibratedReader(reader(), each).survey(image, profile.die_px)[1]) for each in (profile, larger)
    ]
    assert tried[0] >= 2 and tried[1] == 0


def test_a_piece_of_a_taught_logo_is_no_doubt_but_anything_else_still_is(logo):
    table, templates = logo
    image, (taught_die, other) = laid(table, [6, 2])
    piece, hidden = (
        replace(*dismissed([taught_die]), size=taught_die.size / 3),
        replace(other, doubt=Doubt.COVERED),
    )
    said = Reading(possible_dice=(piece, hidden), scene_doubt=Doubt.DARK)
    reading = with_taught_faces(templates, image, said, dismissed([taught_die]))
    assert [(die.value, die.doubt) for die in reading.dice] == [(6, None)]
    assert (reading.possible_dice, reading.scene_doubt) == ((hidden,), Doubt.DARK)


def test_a_logo_that_was_not_taught_is_still_asked_about(logo):
    for seed in (2, 4, 6):
        image, dice = laid(SimTable(Rig(), replace(logo[0].style, line_art=seed)), [6] * 3)
        reading = with_taught_faces(logo[1], image, Reading(possible_dice=unknown(dice)))
        assert [bool(die.doubt) for die in reading.dice + reading.possible_dice] == [True] * 3


def test_a_taught_die_is_confident_unless_it_leans_or_the_networks_are_sure_of_another_value():
    table = SimTable(Rig(), ODD_STYLES["numerals"])
    templates, (image, dice) = taught(table, each=2), laid(table, [4, 4, 4])
    flat, leaning, other = sorted(dice, key=lambda die: die.x)
    flat, leaning = unknown([flat, leaning])
    other = replace(other, value=2)
    read = with_taught_faces(
        templates, image, Reading((flat, replace(leaning, doubt=Doubt.LEANING), other))
    ).dice
    assert [die.confidence for die in read] == [pytest.approx(1, abs=0.02), leaning.confidence, 0.5]
    assert [die.doubt for die in read] == [None, Doubt.LEANING, Doubt.UNCLEAR]


def test_the_shipped_weights_hold_on_rigs_that_they_were_not_fitted_on():
    examples = [example for seed in (5004, 5007) for example in die_examples(reader(), seed)]
    chances = np.array([probability(weigh(fitted()["is_die"], evidence)) for evidence, _ in examples])
    is_die = np.array([outcome for _, outcome in examples])
    assert is_die[chances >= SURE].all()
    assert (chances[is_die] >= SURE).mean() > 0.9
    assert chances.sum() == pytest.approx(is_die.sum(), rel=0.05)


@pytest.mark.parametrize("doubt", [None, Doubt.UNCLEAR])
def test_a_loose_match_questions_a_confident_reading_but_never_overrules_it(doubt):
    table = SimTable(Rig(), ODD_STYLES["numerals"])
    templates, (image, (truth,)) = taught(table, [4], each=4), laid(table, [4])
    said, outcomes = Reading((replace(truth, value=6, doubt=doubt),)), set()
    for blur_px in np.arange(0.2, 3, 0.1):
        blurred = cv2.GaussianBlur(image, (0, 0), blur_px)
        if (match := templates.classify(Face.of(blurred, truth))) and match.probability > 0.95:
            (die,) = with_taught_faces(templates, blurred, said).dice
            outcomes.add((match.probability >= SURE_TO_OVERRULE, die.value, die.doubt))
    assert outcomes == {(True, 4, None), (False, 6, Doubt.UNCLEAR)}
