"""The webcam, over a stand-in for OpenCV's capture."""

import queue
import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware import video_devices, webcam
from hardware.closing import driver_hangs
from hardware.errors import CameraError
from hardware.frames import CameraOptions, CameraState
from hardware.sources import open_source
from tests.support.fake_optics import defocused
from tests.support.waiting import wait_until
from vision.simulator import Rig, still


class Driver:
    """Sends a frame for each grey level put into it, and is unplugged by None."""

    def __init__(self):
        self.levels = queue.Queue()
        self.properties = {cv2.CAP_PROP_FOCUS: 40.0}
        self.get, self.set = self.properties.__getitem__, self.properties.__setitem__
        self.plugged, self.released, self.grabs, self.decoded = True, False, 0, 0

    def isOpened(self):
        return self.plugged

    def grab(self):
        self.grabs += 1
        self.level = self.levels.get()
        return self.level is not None

    def retrieve(self):
        self.decoded += 1
        return True, np.full((4, 4, 3), self.level, np.uint8)

    def release(self):
        self.released = True

    def send(self, *levels):
        wait_until(lambda: self.grabs)
        grabs = self.grabs + len(levels)
        for level in levels:
            self.levels.put(level)
        wait_until(lambda: self.grabs == grabs)


@pytest.fixture(autouse=True)
def add_device(tmp_path, monkeypatch):
    """Add a device to a stand-in for /sys/class/video4linux."""

    def add(number, name, bus, index=0):
        folder = tmp_path / f"video{number}"
        (folder / "device").mkdir(parents=True)
        (folder / "device" / "subsystem").symlink_to(tmp_path / "bus" / bus)
        (folder / "name").write_text(f"{name}\n")
        (folder / "index").write_text(f"{index}\n")

    monkeypatch.setattr(video_devices, "DEVICES", tmp_path)
    return add


@pytest.fixture
def driver(monkeypatch):
    driver = Driver()
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, api: driver)
    yield driver
    driver.levels.put(None)


def test_a_slow_reader_gets_the_newest_frame_and_an_unplugged_camera_says_so(driver):
    with open_source("webcam:2") as source:
        frames = source.frames()
        driver.send(1, 2, 3)
        assert next(frames).image[0, 0, 0] == 3
        driver.levels.put(None)
        with pytest.raises(CameraError, match="webcam:2 stopped"):
            next(frames)
    wait_until(lambda: driver.released)


def test_a_driver_that_hangs_times_out(driver):
    with open_source("webcam", CameraOptions(timeout_s=0.02)) as source, pytest.raises(CameraError):
        next(source.frames())
    assert driver_hangs()
    driver.levels.put(None)
    wait_until(lambda: not driver_hangs())


@pytest.mark.parametrize("ribbon", ["unicam-image", "rp1-cfe-csi2_ch0"])
def test_plain_webcam_is_the_first_usb_camera_and_never_the_ribbons(driver, add_device, ribbon):
    add_device(0, ribbon, "platform")
    add_device(10, "bcm2835-codec-decode", "platform")
    with pytest.raises(CameraError, match="No USB camera"):
        open_source("webcam")
    with pytest.raises(CameraError, match="ribbon cable"):
        open_source("webcam:0")
    for number, index in [(2, 1), (8, 0), (24, 0)]:
        add_device(number, "HD Pro Webcam C920", "usb", index)
    with open_source("webcam") as source:
        assert source.name == "webcam:8"
        driver.levels.put(None)


def test_a_missing_webcam_is_named(driver):
    driver.plugged = False
    with pytest.raises(CameraError, match="Can't open webcam:1"):
        open_source("webcam:1")


def test_frames_that_are_not_wanted_are_not_decoded(driver):
    with open_source("webcam:0") as source:
        source.skip_unless(lambda time_s: driver.level == 2)
        driver.send(1, 2, 3)
        assert (driver.decoded, next(source.frames()).image[0, 0, 0]) == (1, 2)
        driver.levels.put(None)


def test_idling_decodes_fewer_frames(driver):
    with open_source("webcam:0", CameraOptions(idle_fps=0.001)) as source:
        source.set_idle(True)
        driver.send(1, 2, 3)
        assert driver.decoded == 1
        source.set_idle(False)
        driver.send(4, 5)
        assert driver.decoded == 3
        driver.levels.put(None)


class Autofocusing:
    """A webcam whose tray is sharp at focus 40. It sends a minute of frames, on a clock of its own."""

    def __init__(self, reports):
        self.reports, self.now_s, self.blurred_s, self.released = reports, 0.0, 0.0, False
        self.properties = {cv2.CAP_PROP_AUTOFOCUS: 1, cv2.CAP_PROP_AUTO_WB: 1}
        self.set = self.properties.__setitem__
        self.tray, self.started = still([2, 5], Rig(width=640, height=360))[0], threading.Event()

    def isOpened(self):
        return True

    def get(self, name):
        return self.reports if self.properties[cv2.CAP_PROP_AUTOFOCUS] else self.properties[name]

    def grab(self):
        self.started.wait(30)
        self.now_s += 0.125
        self.last = dict(self.properties)
        return self.now_s < 60

    def retrieve(self):
        error = 0 if self.properties[cv2.CAP_PROP_AUTOFOCUS] else self.properties[cv2.CAP_PROP_FOCUS] - 40
        self.blurred_s += 0.125 * bool(error)
        return True, defocused(self.tray, error / 20)

    def release(self):
        self.released = True


def locked_for_a_minute(monkeypatch, reports, stored):
    camera = Autofocusing(reports)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, api: camera)
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: camera.now_s))
    with open_source("webcam:0") as source:
        source.lock(CameraState(lens_position=stored))
        camera.started.set()
        wait_until(lambda: camera.released)
    return camera


def test_a_lock_holds_a_sharp_focus_whatever_was_stored_until_the_camera_is_closed(monkeypatch):
    camera = locked_for_a_minute(monkeypatch, reports=40, stored=0)
    switches = [cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB]
    assert [camera.last[name] for name in (*switches, cv2.CAP_PROP_FOCUS)] == [0, 0, 40]
    assert [camera.properties[name] for name in switches] == [1, 1]
    assert camera.blurred_s == 0


def test_a_webcam_that_reports_only_its_default_focus_is_left_on_automatic(monkeypatch):
    camera = locked_for_a_minute(monkeypatch, reports=0, stored=0)
    assert (camera.last[cv2.CAP_PROP_AUTOFOCUS], camera.last[cv2.CAP_PROP_AUTO_WB]) == (1, 0)
    assert camera.blurred_s == 1  # the one try
