"""The doctor: each fault is found, and comes with its fix."""

import errno
import itertools
import json
import os
import shutil
import tempfile
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory

from hardware import board
from hardware.frames import Frame, FrameSource
from hardware.gpio import open_panel
from hardware.panel import Pins
from pi.cli import run
from pi.doctor import all_checks, camera, checks_for_page, computer, data, picture, speed, wiring
from pi.doctor.check import run as run_check
from tests.support.appliance import Appliance
from tests.support.fake_camera import fake_camera
from tests.support.waiting import wait_until
from vision.reading import Reading
from vision.simulator import STYLES, Rig, still


@pytest.fixture(scope="module")
def tray():
    image, truth = still([1, 2, 4, 5, 6])
    return image, Reading(tuple(truth))


@pytest.fixture
def on_a_pi(tmp_path, monkeypatch):
    (tmp_path / "model").write_text("Raspberry Pi 4 Model B Rev 1.4\0")
    monkeypatch.setattr(board, "MODEL_FILE", tmp_path / "model")


@pytest.fixture(autouse=True)
def mock_pins(monkeypatch):
    monkeypatch.setattr(wiring, "STEP_S", 0.01)
    factory = MockFactory()
    monkeypatch.setattr("pi.doctor.checklist.open_panel", lambda pins: open_panel(pins, factory))
    yield factory
    factory.close()


@pytest.fixture(autouse=True)
def prompt_scores(monkeypatch):
    """The measure itself takes seconds, and is tested with the benchmarks."""
    monkeypatch.setattr(speed, "rest_to_score_ms", lambda: 120)


def report(capsys, *arguments):
    status = run(["doctor", "--json", *map(str, arguments)])
    checks = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert all(bool(check["fix"]) == (check["status"] in ("warn", "fail")) for check in checks)
    return status, {check["name"]: check for check in checks}


def test_a_good_rig_passes(tray, tmp_path, capsys):
    (tmp_path / "settings.toml").write_text("[camera]\nwidth = 640")
    with fake_camera(itertools.repeat(tray[0]), "imx219", lockstep=True) as pi_camera:
        _, checks = report(capsys, "--data", tmp_path)
    good = ["Libraries", "Settings", "Games", "Camera", "Flicker", "Light", "Glare", "Focus", "Dice", "Pins"]
    assert {name: checks[name]["status"] for name in good} == dict.fromkeys(good, "ok")
    assert checks["Frame rate"]["found"] == "30 frames a second."
    assert "reads 1 2 4 5 6" in checks["Dice"]["found"]
    assert "scored 120 ms after" in checks["Speed"]["found"]
    assert checks["Stop button"]["status"] == "skip"
    assert not pi_camera.running


def test_several_faults_are_all_reported_and_nothing_is_changed(tmp_path, capsys):
    files = {"settings.toml": "[pins]\nbuzer = 4", "calibration.json": "{"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    status, checks = report(capsys, "--data", tmp_path, "--source", tmp_path / "gone.mp4")
    assert status == 1
    assert checks["Settings"]["fix"] == "Did you mean buzzer?"
    assert (checks["Calibration"]["status"], checks["Camera"]["status"]) == ("warn", "fail")
    assert checks["Pins"]["status"] == "ok"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_people_get_a_table_with_fixes_and_a_verdict(capsys):
    assert run(["doctor", "--source", "[red]gone.mp4"]) == 1
    shown = " ".join(capsys.readouterr().out.split())
    assert "fail Camera There is no file or folder '[red]gone.mp4'. Fix: Give a video" in shown
    assert "checks failed" in shown


def test_the_page_gets_the_picture_checks_or_the_cameras_fault(tray):
    assert {check.name: check.status for check in checks_for_page(None, [tray[0]])}["Focus"] == "ok"
    without = {check.name: check for check in checks_for_page(None, [], "It is unplugged.")}
    assert (without["Camera"].status, without["Camera"].found) == ("fail", "It is unplugged.")


def test_a_check_that_breaks_is_a_finding():
    assert run_check("Luck", lambda: 1 / 0).status == "fail"


@pytest.mark.parametrize("style", ["ivory", "red", "black"])
def test_blur_is_told_from_dim_light_on_any_dice(style):
    image, truth = still([1, 2, 4, 5, 6], style=STYLES[style])
    reading = Reading(tuple(truth))
    blurred = cv2.GaussianBlur(image, (0, 0), 0.07 * truth[0].size)
    statuses = [picture.focus(each, reading).status for each in (image, image // 3, blurred)]
    assert statuses == ["ok", "ok", "warn"]


def test_dim_and_dark_pictures(tray):
    image, _ = tray
    cases = [(image, 1.0), (image, 12.0), (image // 3, None), (image // 10, None)]
    assert [picture.light(*case).status for case in cases] == ["ok", "warn", "warn", "fail"]


def test_a_reflection_is_glare_and_a_white_die_is_not(tray):
    image, reading = tray
    assert picture.glare(cv2.convertScaleAbs(image, alpha=1.3), reading).status == "ok"
    shiny = cv2.circle(image.copy(), (160, 120), 60, (255, 255, 255), cv2.FILLED)
    assert "25% across and 25% down" in picture.glare(shiny, Reading()).found


def test_small_dice_and_no_dice_get_advice():
    _, truth = still(2, Rig(width=320, height=240))
    assert "Lower the camera" in picture.dice(Reading(tuple(truth))).fix
    assert "Put a few dice" in picture.dice(Reading()).fix


def test_a_reader_that_misreads_the_test_picture_fails():
    assert picture.known_picture(SimpleNamespace(read=lambda image, size: Reading())).status == "fail"


@pytest.mark.parametrize(("delay_ms", "status"), [(250, "ok"), (251, "warn"), (None, "warn")])
def test_speed_is_judged_from_rest_to_score(monkeypatch, delay_ms, status):
    monkeypatch.setattr(speed, "rest_to_score_ms", lambda: delay_ms)
    assert speed.speed().status == status


class Lamp(FrameSource):
    live = True

    def __init__(self, fps, depth=0.0):
        self.fps, self.depth = fps, depth

    def frames(self):
        rng = np.random.default_rng(0)
        for index in itertools.count():
            row_times_s = index / self.fps + np.linspace(0, 0.02, 120)[:, None, None]
            levels = 120 * (1 + self.depth * np.sin(2 * np.pi * 100 * row_times_s))
            yield Frame(index, index / self.fps, rng.normal(levels, 6, (120, 160, 3)).astype(np.uint8))


def test_a_slow_camera_and_a_flickering_lamp():
    rates = [camera.frame_rate(camera.take_sample(Lamp(fps)), 30).status for fps in (30, 15, 6)]
    lamps = [camera.flicker(camera.take_sample(Lamp(30, depth)), 50).status for depth in (0, 0.08)]
    assert (rates, lamps) == (["ok", "warn", "fail"], ["ok", "warn"])


@pytest.mark.parametrize(
    ("answer", "status"),
    [("0x0", "ok"), ("0x50005", "fail"), ("0x50000", "warn"), ("0x80000", "warn"), ("", "skip")],
)
def test_under_voltage_and_heat(on_a_pi, monkeypatch, answer, status):
    monkeypatch.setattr(computer, "_output_of", lambda *command: f"throttled={answer}")
    assert computer.power().status == status


def test_a_pi_with_an_old_system_and_a_missing_group(on_a_pi, monkeypatch):
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: {"VERSION_CODENAME": "bullseye"})
    names = {"video": 44, "gpio": 997, "games": 60}
    monkeypatch.setattr(
        "grp.getgrall", lambda: [SimpleNamespace(gr_name=n, gr_gid=g) for n, g in names.items()]
    )
    monkeypatch.setattr(os, "getgroups", lambda: [44])
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert computer.system().status == "warn"
    assert "usermod -aG gpio $USER" in computer.groups().fix


@pytest.mark.parametrize(
    ("state", "status"), [("active", "ok"), ("inactive", "warn"), ("activating", "fail")]
)
def test_the_services_state(tmp_path, monkeypatch, state, status):
    monkeypatch.setattr(computer, "UNIT", tmp_path)
    monkeypatch.setattr(computer, "_output_of", lambda *command: state)
    assert computer.service().status == status


def test_a_full_and_a_read_only_disk(tmp_path, monkeypatch):
    def read_only(**options):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    assert "is full" in data.disk(tmp_path / "not yet made").found
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**10))
    monkeypatch.setattr(tempfile, "TemporaryFile", read_only)
    assert "Read-only file system" in data.disk(tmp_path).found


def test_a_default_game_that_cannot_start(tmp_path):
    (tmp_path / "settings.toml").write_text('[game]\nname = "fifty"\nrules = { bust = "lose" }')
    assert "bust" in data.settings(tmp_path).found


class Builder:
    """Looks at the mock pins and presses them, on a board where the buttons reach the pins given."""

    def __init__(self, factory, stop, continue_, leds_work=True):
        self.pin, self.leds_work = factory.pin, leds_work
        self.buttons = {"Stop": stop, "Continue": continue_}

    def confirms(self, question):
        pins = Pins()
        watched = (
            pins.leds if "dead-dice" in question else [pins.status_led if "LED" in question else pins.buzzer]
        )
        for number in watched:
            wait_until(lambda number=number: any(change.state for change in self.pin(number).states))
        return self.leds_work or "dead-dice" not in question

    def tell(self, words):
        if number := self.buttons[words.split()[2]]:
            self.pin(number).drive_low()
            self.pin(number).drive_high()


def walk(factory, builder):
    pins = Pins()
    with open_panel(pins, factory) as panel:
        return {check.name: check for check in wiring.wiring_checks(panel, pins, builder)}


def test_good_wiring_passes_the_walk(mock_pins):
    assert [check.status for check in walk(mock_pins, Builder(mock_pins, 5, 6)).values()] == ["ok"] * 5


def test_bad_wiring_is_told_by_header_pin(mock_pins, monkeypatch):
    monkeypatch.setattr(wiring, "PRESS_TIMEOUT_S", 0.01)
    checks = walk(mock_pins, Builder(mock_pins, 6, None, leds_work=False))
    assert "11, 13, 15, 16, 18" in checks["LEDs"].fix
    assert checks["Stop button"].fix == "Move its wire to header pin 29."
    assert "header pin 31 and ground" in checks["Continue button"].fix


def test_buttons_of_the_other_polarity_are_noticed(mock_pins):
    builder = Builder(mock_pins, 5, 6)
    builder.tell = lambda words: (mock_pins.pin(5).drive_low(), mock_pins.pin(5).drive_high())
    pins = Pins(continue_button=None, buttons_active_high=True)
    with open_panel(pins, mock_pins) as panel:
        mock_pins.pin(5).drive_high()
        checks = {check.name: check for check in wiring.wiring_checks(panel, pins, builder)}
    assert "buttons_active" in checks["Stop button"].fix


def test_the_doctor_uses_a_running_services_camera_and_pins_and_makes_no_move(tray, tmp_path, monkeypatch):
    appliance, checks = Appliance(tmp_path, monkeypatch), {}

    def examine():
        appliance.wait_for(lambda: pi_camera.running)
        builder = Builder(appliance.pins, 5, 6)
        checks.update((check.name, check) for check in all_checks(tmp_path, None, builder))

    with fake_camera(itertools.repeat(tray[0]), "imx219") as pi_camera:
        assert appliance.serve(examine) == 0
    assert "shared by dicecam serve" in checks["Camera"].found
    assert [checks[name].status for name in ("Dice", "LEDs", "Stop button", "Continue button")] == ["ok"] * 4
    assert not appliance.of("roll", "stop", "continue", "refused")
