"""`dicecam calibrate`, on recordings of the simulator and through picamera2."""

import json

import cv2
import pytest

from calibration import file
from calibration.taught import SURE
from hardware.recording import Recorder
from lab.benchmarks.calibration_common import film, throws
from lab.simulator import more_habits
from pi.cli import run
from tests.support.fake_camera import fake_camera
from tests.support.rigs import laid, measured
from vision.simulator import ODD_STYLES, Rig, SimTable, SimTray

RIG = Rig(tray=SimTray("round", half_depth=4.4), fill=0.85, fps=12, decoys=4)


def record(path, frames):
    with Recorder(path) as recorder:
        for frame in frames:
            recorder.add(frame)
    return path


@pytest.fixture
def dicecam(capsys, tmp_path):
    def call(*args):
        status = run([*map(str, args), "--data", str(tmp_path / "data")])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def stored(tmp_path):
    file.save(tmp_path / "data", file.Calibration(measured(SimTable(RIG))))
    return tmp_path / "data" / file.FILE_NAME


def test_it_reports_in_words_and_a_picture_and_read_then_ignores_a_die_beside_the_tray(dicecam, tmp_path):
    table = SimTable(RIG)
    status, out, err = dicecam("calibrate", "--source", record(tmp_path / "a.dicecam", throws(table, 4, 3)))
    assert status == 0
    assert "a round tray" in out and "Fixed marks" in out and "Throw 4 of 4" in err
    assert cv2.imread(str(tmp_path / "data" / "calibration.png")).shape[1] > 600
    table.lay([2, 6])
    more_habits.set_down(table, [5], outside=True)
    cv2.imwrite(str(tmp_path / "a.png"), table.picture())
    reading = json.loads(dicecam("read", tmp_path / "a.png", "--json")[1])
    assert (sorted(die["value"] for die in reading["dice"]), reading["sure"]) == ([2, 6], True)


def test_a_failure_says_why_and_keeps_the_old_calibration(dicecam, stored, tmp_path):
    table, before = SimTable(RIG), stored.read_bytes()
    table.wait(1)
    status, out, err = dicecam("calibrate", "--source", record(tmp_path / "empty.dicecam", film(table)))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "No throw was seen" in err and "old calibration is kept" in err
    assert stored.read_bytes() == before


def test_the_area_can_be_corrected_and_restored(dicecam, stored):
    drawn = json.loads(dicecam("calibrate", "--area", "100, 20, 9999, 400", "--json")[1])
    assert sorted(drawn["area"]) == [[100, 20], [100, 400], [640, 20], [640, 400]]
    assert json.loads(dicecam("calibrate", "--show", "--json")[1]) == drawn
    assert json.loads(dicecam("calibrate", "--area", "auto", "--json")[1])["shape"] == "round"


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["--area", "left,top"], 2, "LEFT,TOP,RIGHT,BOTTOM"),
        (["--area", "1,2,3,4,5"], 2, "LEFT,TOP,RIGHT,BOTTOM"),
        (["--area", "0,0,9,9"], 1, "no room"),
        (["--area", "0,0,nan,400"], 1, "ordinary numbers"),
        (["--teach", "--reset"], 2, "only one"),
        (["--face", "7"], 2, "7"),
        (["--source", "nowhere.mp4"], 1, "nowhere.mp4"),
    ],
)
def test_a_wrong_call_is_one_line_and_changes_nothing(dicecam, stored, args, status, words):
    before = stored.read_bytes()
    got, _, err = dicecam("calibrate", *args)
    assert (got, words in err, err.count("\n"), stored.read_bytes() == before) == (status, True, 1, True)


def test_reset_forgets_even_a_damaged_file(dicecam, stored):
    stored.write_text("damaged")
    assert dicecam("calibrate", "--show")[0] == 1
    assert dicecam("calibrate", "--reset")[:2] == (0, "Forgot the tray and the dice that were taught.\n")
    assert "run 'dicecam calibrate' first" in dicecam("calibrate", "--show")[2]


def test_a_lesson_needs_no_key_and_waits_for_the_right_face(dicecam, tmp_path):
    table, frames = SimTable(Rig(fps=4), ODD_STYLES["numerals"]), []
    for values in ([2, 5, 6, 3], [3] * 4, [3] * 4, [4] * 4):
        laid(table, values)
        table.wait(1.5)
        frames += film(table)
    status, out, err = dicecam(
        "calibrate", "--face", 3, "--face", 4, "--source", record(tmp_path / "a.dicecam", frames)
    )
    assert (status, out) == (0, "Learned the threes and fours from 8 dice.\n")
    assert "don't all show the same face" in err and "These look like threes" in err
    cv2.imwrite(str(tmp_path / "a.png"), laid(table, [3, 4])[0])
    reading = json.loads(dicecam("read", tmp_path / "a.png", "--json")[1])
    assert (sorted(die["value"] for die in reading["dice"]), reading["sure"]) == ([3, 4], True)


def test_a_lesson_on_real_dice_with_a_thin_logo_reads_them_in_another_throw(dicecam, shared):
    case = shared / "cases" / "taught-logo"
    status, out, _ = dicecam("calibrate", "--teach", "--face", 6, "--source", case / "lesson.mp4", "--json")
    assert (status, json.loads(out)["shown"]) == (0, [0, 0, 0, 0, 0, 5])
    logos = []
    for name, count, sixes in (("five-sixes.jpg", 5, 5), ("another-throw.jpg", 24, 4)):
        dice = json.loads(dicecam("read", case / name, "--json")[1])["dice"]
        logos += (found := [die for die in dice if die["value"] == 6])
        assert (len(dice), len(found)) == (count, sixes)
    assert sum(die["confidence"] >= SURE for die in logos) >= 8


def test_a_pi_camera_is_locked_to_whole_flickers_of_the_mains(dicecam, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "settings.toml").write_text("[camera]\nmains_hz = 60\n")
    table = SimTable(Rig(width=640, height=360, tray=SimTray(half_depth=4), fps=12))
    with fake_camera((frame.image for frame in throws(table, 8, 3)), fps=12, lockstep=True):
        status, out, err = dicecam("calibrate", "--source", "picamera")
    assert status == 0, err
    assert "Locked: focus, white balance, a flicker-free exposure" in out
    assert file.load(tmp_path / "data").profile.camera.exposure_us in (8_333, 16_667)
