"""The whole path: the real picamera2 over a fake libcamera, the production loop, and gpiozero's mock pins."""

import json
import socket
import subprocess
import sys
import threading
from functools import partial
from itertools import chain, repeat
from urllib.request import ProxyHandler, build_opener

import pytest

from hardware import pi_camera, reopening
from hardware.closing import driver_hangs
from hardware.frames import Frame
from hardware.panel import Pins
from hardware.recording import Recorder
from hardware.sources import open_source
from pi.loop import loop
from pi.storage import journal
from pi.system import watchdog
from tests.support import fake_camera as cameras
from tests.support.appliance import Appliance
from tests.support.disks import full_disk
from tests.support.fake_lgpio import fake_board
from tests.support.waiting import wait_until
from vision.simulator import SimTable, habits

STOP, CONTINUE = Pins().stop_button, Pins().continue_button
PLAY = ("play", "drop-dead", "--players", "Ann,Ben", "--source", "picamera")
fake_camera = partial(cameras.fake_camera, lockstep=True)  # so that a busy machine loses no throw


@pytest.fixture
def appliance(tmp_path_factory, monkeypatch):
    return Appliance(tmp_path_factory.mktemp("games"), monkeypatch)


@pytest.fixture
def table():
    return SimTable(seed=3)


def throw(table, values):
    table.wait(0.5)
    habits.pick_up(table)
    habits.throw(table, values)
    table.wait(0.9)
    yield from (image for image, _ in table.frames())


def clip(path, frames=None):
    with open_source(str(path)) as source:
        yield from (frame.image for frame in source.frames() if frames is None or frame.index < frames)


def camera_faults(appliance):
    return [line["reason"] for line in appliance.of("fault") if line["part"] == "camera"]


def test_the_worked_example_lights_the_dead_dice_and_ann_banks_29(appliance, shared):
    appliance.set_camera(width=960)
    with fake_camera(clip(shared / "clips/staged/dead-taken-out.mp4"), "imx219") as camera:
        assert appliance.run(*PLAY, meanwhile=lambda: appliance.wait_for(camera.exhausted.is_set)) == 0
    assert appliance.lit_at_rolls == [2, 2, 3, 4, 5], appliance.of("question", "fault")
    assert appliance.lines[-1]["scores"] == {"Ann": 29, "Ben": 0}


def test_the_stop_pin_after_the_second_roll_banks_21(appliance, shared):
    def stop_after_two_rolls():
        appliance.wait_for(lambda: len(appliance.of("roll")) == 2)
        appliance.press(STOP)
        appliance.wait_for(lambda: appliance.of("stop"))

    appliance.set_camera(width=960)
    with fake_camera(clip(shared / "clips/staged/dead-taken-out.mp4", frames=225), "imx219"):
        assert appliance.run(*PLAY, meanwhile=stop_after_two_rolls) == 0
    assert appliance.lines[-1]["scores"] == {"Ann": 21, "Ben": 0}


def test_with_no_camera_serve_shows_a_fault_and_plays_once_one_is_plugged_in(appliance, table):
    def plug_in():
        appliance.wait_for(lambda: camera_faults(appliance))
        camera.plug()
        appliance.wait_for(lambda: appliance.moves)

    with fake_camera(throw(table, [3, 5, 4, 2, 1]), "imx219") as camera:
        camera.unplug()
        assert appliance.serve(plug_in) == 0
    assert appliance.of("start")[0]["players"] == ["Player 1", "Player 2"]
    assert "camera" in camera_faults(appliance)[0]
    assert camera_faults(appliance)[1] is None
    assert appliance.moves == ["Player 1 12345"]


def test_a_stall_in_mid_turn_leaves_the_turn_intact(appliance, table):
    def stall_and_recover():
        appliance.wait_for(lambda: camera.exhausted.is_set() and any(camera_faults(appliance)[-1:]))
        table.vanish()
        camera.feed(throw(table, [3, 4, 6]))
        appliance.wait_for(lambda: len(appliance.moves) == 2)
        appliance.press(STOP)
        appliance.wait_for(lambda: appliance.of("stop"))

    with fake_camera(throw(table, [3, 5, 4, 2, 1]), "imx219") as camera:
        appliance.serve(stall_and_recover)
    assert None in camera_faults(appliance)
    assert appliance.lines[-1]["scores"] == {"Player 1": 21, "Player 2": 0}


def test_after_sigterm_all_is_off_and_a_restart_goes_on_without_scoring_the_old_dice(appliance, table):
    with fake_camera(throw(table, [3, 5, 4, 2, 1]), "imx219") as camera:
        assert appliance.serve(lambda: appliance.wait_for(lambda: appliance.lit == 2)) == 0
        assert not camera.running
        assert not any(appliance.pins.pin(n).state for n in (*Pins().leds, Pins().status_led, Pins().buzzer))

        def go_on():
            assert appliance.lit == 2
            camera.feed(throw(table, [3, 4, 6]))
            appliance.wait_for(lambda: appliance.moves)

        camera.feed([])
        appliance.serve(go_on)
    assert appliance.moves == ["Player 1 346"]
    assert appliance.lines[-1]["turn_total"] == 21


def test_a_button_callback_that_raises_loses_one_press_and_no_more(appliance, table, monkeypatch):
    faults, press = [RuntimeError("a glitch")], loop.Loop.press

    def faulty_press(self, edge):
        if faults:
            raise faults.pop()
        press(self, edge)

    def press_twice():
        appliance.wait_for(lambda: appliance.moves)
        appliance.press(CONTINUE)
        appliance.press(STOP)
        appliance.wait_for(lambda: appliance.of("stop"))

    monkeypatch.setattr(loop.Loop, "press", faulty_press)
    with fake_camera(throw(table, [3, 5, 4, 2, 1]), "imx219"):
        appliance.serve(press_twice)
    assert not appliance.of("continue")
    assert appliance.lines[-1]["scores"]["Player 1"] == 8


def test_a_full_disk_warns_keeps_the_game_going_and_catches_up(appliance, table, monkeypatch):
    def storage_faults():
        return [line["reason"] for line in appliance.of("fault") if line["part"] == "storage"]

    def fill_the_disk():
        with full_disk():
            camera.feed(chain(throw(table, [3, 5, 4, 2, 1]), throw(table, [3, 4, 6])))
            appliance.wait_for(lambda: len(appliance.moves) == 2)
        appliance.wait_for(lambda: None in storage_faults())

    monkeypatch.setattr(journal, "RETRY_EVERY_S", 0.2)
    with fake_camera([], "imx219") as camera:
        appliance.serve(fill_the_disk)
        assert "not being saved" in storage_faults()[0]
        camera.feed([])
        appliance.serve(lambda: None)
    assert appliance.lines[-1]["turn_total"] == 21


def test_systemd_hears_ready_and_the_watchdog_even_with_no_camera(appliance, monkeypatch, tmp_path_factory):
    heard = []
    path = tmp_path_factory.mktemp("s") / "n"
    monkeypatch.setenv("NOTIFY_SOCKET", str(path))
    monkeypatch.setenv("WATCHDOG_USEC", "400000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, fake_camera() as camera:
        systemd.bind(str(path))
        systemd.settimeout(60)
        camera.unplug()
        appliance.serve(lambda: heard.extend(systemd.recv(64) for _ in range(3)))
    assert heard == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


def test_the_watchdog_starves_once_the_camera_hangs_on_closing(appliance, monkeypatch):
    """However often the camera is tried again meanwhile: only a new process can have it back."""
    answers, tries, open_camera = [], threading.Semaphore(0), pi_camera._open_first_camera

    def counted():
        tries.release()
        return open_camera()

    def hang():
        appliance.wait_for(lambda: reopening.HANGS in camera_faults(appliance))
        assert all(tries.acquire(timeout=60) for _ in range(4))

    monkeypatch.setattr(pi_camera, "_open_first_camera", counted)
    monkeypatch.setattr(pi_camera, "START_UP_FACTOR", 0.5)
    monkeypatch.setattr(pi_camera, "CLOSE_TIMEOUT_S", 0.01)
    monkeypatch.setattr(reopening, "FIRST_WAIT_S", 0.01)
    monkeypatch.setattr(watchdog.Watchdog, "camera_answered", lambda self, now_s: answers.append(now_s))
    with fake_camera() as camera:
        camera.device.responsive.clear()
        appliance.serve(hang)
    wait_until(lambda: not driver_hangs())
    assert len(answers) == 1  # the first opening


def test_serve_outlives_a_file_and_its_buttons_still_work(appliance, table, tmp_path_factory):
    film = tmp_path_factory.mktemp("film") / "turn.dicecam"
    with Recorder(film) as recorder:
        for index, image in enumerate(throw(table, [3, 5, 4, 2, 1])):
            recorder.add(Frame(index, index / 30, image))
    states = []

    def stop_and_look():
        appliance.wait_for(lambda: appliance.moves)
        appliance.press(STOP)
        appliance.wait_for(lambda: appliance.of("stop"))
        url = appliance.messages.getvalue().split("The scoreboard is at ")[1].split()[0]
        with build_opener(ProxyHandler({})).open(f"{url}api/state", timeout=60) as reply:
            states.append(json.load(reply))

    assert appliance.serve(stop_and_look, "--source", str(film)) == 0
    assert "Player 2" in json.dumps(states[0])
    assert appliance.lines[-1]["player"] == "Player 2"


def test_a_turn_on_a_pi_5_through_lgpio(appliance, table, monkeypatch, tmp_path):
    pi = fake_board(monkeypatch, tmp_path, {0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"})

    def look_and_stop():
        appliance.wait_for(lambda: [pi.levels[gpio] for gpio in Pins().leds] == [1, 1, 0, 0, 0])
        pi.edge(STOP, 0)
        pi.edge(STOP, 1)
        appliance.wait_for(lambda: appliance.of("stop"))

    with fake_camera(throw(table, [3, 5, 4, 2, 1]), "imx219"):
        assert appliance.serve(look_and_stop) == 0
    assert appliance.lines[-1]["scores"]["Player 1"] == 8
    assert pi.used_chips == {4}
    assert not any(pi.levels[gpio] for gpio in Pins().leds)


def test_throws_for_a_calibration_are_not_scored(appliance, table):
    def lend_the_tray():
        with open_source("picamera", data=appliance.data, pause_game=True):
            camera.feed(throw(table, [6, 6, 6, 6, 6]))
            appliance.wait_for(camera.exhausted.is_set)
        camera.feed(throw(table, [3, 5, 4, 2, 1]))
        appliance.wait_for(lambda: appliance.moves)

    with fake_camera([], "imx219") as camera:
        appliance.serve(lend_the_tray)
    assert appliance.moves == ["Player 1 12345"]


def test_record_works_beside_serve(appliance, table, tmp_path_factory):
    film = tmp_path_factory.mktemp("film") / "beside.dicecam"
    command = [sys.executable, "-m", "dicecam", "record", film, "--seconds", "1", "--data", appliance.data]

    def record():
        subprocess.run(command, check=True, capture_output=True, timeout=120)

    with cameras.fake_camera(repeat(table.picture()), "imx219"):
        appliance.serve(record)
    assert next(clip(film)).shape[1] == 640
