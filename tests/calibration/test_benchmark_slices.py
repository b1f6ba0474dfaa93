"""Short seeded slices of the calibration benchmarks."""

import pytest

from lab.benchmarks import calibration_clips, calibration_photos, calibration_rigs, calibration_teaching


@pytest.mark.parametrize("calibrated_on", ["tirada_1.mp4", "dim_blue.mp4"])
def test_a_filmed_throw_reads_right_with_its_own_rigs_calibration_or_a_foreign_one(shared, calibrated_on):
    outcomes = calibration_clips.run(shared / "clips" / "filmed", calibrated_on, ["tirada_5.mp4"])
    assert outcomes == {"tirada_5.mp4": "right"}


def test_a_calibrated_rig_leaves_no_die_out_and_reads_no_worse():
    result = calibration_rigs.run([1000, 1001], pictures=3)
    assert result.places["inside, ignored"] == 0 < result.places["inside, counted"]
    for use in ("photo", "game"):
        with_it, without = result.marks[f"{use}, calibrated"], result.marks[f"{use}, uncalibrated"]
        assert with_it.right_and_sure >= max(without.right_and_sure, 5)
        assert with_it.misread == 0


def test_numerals_are_never_misread_and_are_sure_after_a_lesson():
    before, after = calibration_teaching.run("numerals", [2000], pictures=6)
    assert before.throws.misread == after.throws.misread == after.sure_and_wrong == 0
    assert after.right_and_sure >= after.dice - 1


@pytest.fixture(scope="module")
def logos():
    return calibration_teaching.run_logos(range(2000, 2004), pictures=2)


def test_thin_logos_on_marbled_dice_are_read_after_a_lesson_of_four(logos):
    after = logos.logos_only
    assert after.right_and_sure >= 8 / 9 * after.dice
    assert after.sure_and_wrong == after.throws.miscounted == 0


def test_an_untaught_thin_logo_among_pips_is_never_left_out_of_a_sure_reading(logos):
    before = logos.untaught
    assert (before.throws.pictures, before.throws.miscounted, before.sure_and_wrong) == (8, 0, 0)


def test_a_taught_logo_settles_the_question_and_changes_no_pips_beside_it(logos):
    before, after = logos.untaught, logos.taught
    assert after.throws.right_and_sure > before.throws.right_and_sure
    assert after.sure_and_wrong == after.throws.miscounted == 0


def test_learning_from_a_few_real_photos_does_no_harm(shared):
    before, after = calibration_photos.run(
        calibration_photos.sources(shared / "photos")["DamianTab"], at_most=3
    )
    assert after.right_and_sure >= before.right_and_sure
    assert (after.pictures, after.misread) == (3, 0)


@pytest.mark.parametrize(
    ("source", "names"),
    [("N3VERS4YDIE", ["006", "054", "058"]), ("NikitaMensh", ["116", "117"]), ("skovy", ["036"])],
)
def test_specks_and_odd_dice_in_real_photos_are_counted_no_worse_with_a_calibration(shared, source, names):
    before, after = calibration_photos.run(calibration_photos.sources(shared / "photos")[source], only=names)
    assert after.pictures == len(names)
    assert after.miscounted <= before.miscounted
    assert after.right >= before.right
