"""A match with a taught face is no proof of a die, and its confidence says so."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.area import whole_picture
from calibration.confidence import WEIGHTS
from calibration.faces import cut_face
from calibration.reader import RigReader
from calibration.taught import SURE, TaughtReader
from lab.benchmarks import calibration_confidence
from tests.support.rigs import Says, laid, measured, taught, unknown
from tests.support.watching import reader
from vision.reader import Reader
from vision.reader.finder import Proposal
from vision.reader.network import sigmoid
from vision.reading import Die, Doubt, Reading
from vision.simulator import ODD_STYLES, Rig, SimTable, SimTray

PALE = Rig(tray=SimTray(felt=(200, 200, 200)))


class Dismissing(Reader):
    """Its finder proposes `dice`, and its face reader takes none of them."""

    def __init__(self, dice):
        self.proposals = [Proposal(die.x, die.y, die.size, 0.3) for die in dice]

    def find(self, pyramid, size, boxes=None):
        return self.proposals

    def examine(self, pyramid, proposals):
        return []


def uncropped(table):
    """A profile whose area is the whole picture, so that proposals are in the picture's own pixels."""
    profile = measured(table)
    return replace(profile, found_area=whole_picture(profile.frame))


def with_speck(table, size, ink=(30, 26, 26)):
    """The empty tray with a spot that would be the pip of a one of this `size`, and that one."""
    table.vanish()
    image = cv2.circle(table.picture(), (320, 240), round(0.092 * size), ink, -1, cv2.LINE_AA)
    return image, Die(1, 320, 240, size, 0.4, Doubt.MAYBE_DIE)


@pytest.fixture(scope="module")
def pale():
    table = SimTable(PALE)
    return table, uncropped(table), taught(table)


@pytest.mark.parametrize("ink", [(30, 26, 26), (150, 150, 150)], ids=["black", "faint"])
def test_a_speck_that_matches_the_ones_stays_a_doubt(pale, ink):
    table, profile, templates = pale
    image, speck = with_speck(table, profile.die_px, ink)
    assert templates.classify(cut_face(image, speck)).value == 1
    said = Reading(possible_dice=(speck,))
    assert TaughtReader(Says(said), templates).read(image) == said


@pytest.mark.parametrize("zoom", [0.7, 1, 3])
def test_a_speck_that_the_networks_dismissed_is_no_die_at_any_size(pale, zoom):
    table, profile, templates = pale
    image, speck = with_speck(table, profile.die_px * zoom)
    assert templates.classify(cut_face(image, speck)).value == 1
    assert RigReader(Dismissing([speck]), profile, templates).read(image, profile.die_px) == Reading()


@pytest.mark.parametrize(("zoom", "found"), [(1, [1, 4]), (1.6, [])])
def test_a_dismissed_numeral_is_found_if_it_has_the_size_of_the_measured_dice(zoom, found):
    table = SimTable(Rig(), ODD_STYLES["numerals"])
    profile, templates = uncropped(table), taught(table)
    geometry = replace(profile.geometry, distance=profile.geometry.distance / zoom)
    profile = replace(profile, die_px=profile.die_px * zoom, geometry=geometry)
    image, dice = laid(table, [1, 4])
    fitted = TaughtReader(RigReader(Dismissing(dice), profile, templates), templates)
    assert [die.value for die in fitted.read(image, profile.die_px).dice] == found


def test_a_taught_die_is_confident_unless_it_leans_or_the_networks_are_sure_of_another_value():
    table = SimTable(Rig(), ODD_STYLES["numerals"])
    templates, (image, dice) = taught(table, each=2), laid(table, [4, 4, 4])
    flat, leaning, _ = unknown(dice)
    said = Reading((flat, replace(leaning, doubt=Doubt.LEANING), replace(dice[2], value=2)))
    confidences = [die.confidence for die in TaughtReader(Says(said), templates).read(image).dice]
    assert confidences == [pytest.approx(1, abs=0.02), leaning.confidence, 0.5]


def test_the_shipped_weights_hold_on_rigs_that_they_were_not_fitted_on():
    cases = [case for seed in (5004, 5007) for case in calibration_confidence.cases(reader(), seed)]
    rows, right = map(np.array, zip(*cases, strict=True))
    chances = sigmoid(rows @ WEIGHTS)
    assert right[chances >= SURE].all()
    assert (chances[right] >= SURE).mean() > 0.9
    assert chances.sum() == pytest.approx(right.sum(), rel=0.05)


@pytest.mark.parametrize("doubt", [None, Doubt.UNCLEAR])
def test_a_loose_match_questions_a_confident_reading_but_never_overrules_it(doubt):
    table = SimTable(Rig(), ODD_STYLES["numerals"])
    templates, (image, (truth,)) = taught(table, each=4), laid(table, [4])
    said, outcomes = Says(Reading((replace(truth, value=6, doubt=doubt),))), set()
    for noise in range(0, 120, 4):
        noisy = np.clip(image + np.random.default_rng(0).normal(0, noise, image.shape[:2])[..., None], 0, 255)
        noisy = noisy.astype(np.uint8)
        if (match := templates.classify(cut_face(noisy, truth))) and len(match.voters) >= 3:
            (die,) = TaughtReader(said, templates).read(noisy).dice
            outcomes.add((match.correlation >= 0.96, die.value, die.doubt))
    assert outcomes == {(True, 4, None), (False, 6, Doubt.UNCLEAR)}
