"""The doctor's checks judge the picture as a game would."""

from dataclasses import replace

from calibration import file
from pi.doctor import calibration
from tests.support.rigs import laid, measured, taught
from vision.simulator import ODD_STYLES, Rig, SimTable

RIG = Rig(fill=0.8)


def test_taught_dice_are_known(tmp_path):
    table = SimTable(RIG, ODD_STYLES["numerals"])
    file.save(tmp_path, file.Calibration(measured(table), taught(table)))
    image, _ = laid(table, [2, 4, 6])
    assert not calibration.read_as_in_a_game(None, image).sure
    reading = calibration.read_as_in_a_game(tmp_path, image)
    assert (sorted(die.value for die in reading.dice), reading.sure) == ([2, 4, 6], True)


def test_a_calibration_is_good_only_while_it_fits(tmp_path):
    file.save(tmp_path, file.Calibration(measured(SimTable(RIG))))
    pictures = [laid(SimTable(rig))[0] for rig in (RIG, replace(RIG, fill=0.55), replace(RIG, width=480))]
    findings = [calibration.fit(tmp_path, picture) for picture in (*pictures, None)]
    assert [finding.status for finding in findings] == ["ok", "warn", "warn", "skip"]
