"""The webcam, over a stand-in for OpenCV's capture."""

import queue

import cv2
import numpy as np
import pytest

from hardware.errors import CameraError
from hardware.frames import CameraState
from hardware.sources import CameraOptions, open_source
from tests.support.waiting import wait_until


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


def test_a_missing_webcam_is_named(driver):
    driver.plugged = False
    with pytest.raises(CameraError, match="Can't open webcam:1"):
        open_source("webcam:1")


def test_idling_decodes_fewer_frames(driver):
    with open_source("webcam:0", CameraOptions(idle_fps=0.001)) as source:
        source.set_idle(True)
        driver.send(1, 2, 3)
        assert driver.decoded == 1
        source.set_idle(False)
        driver.send(4, 5)
        assert driver.decoded == 3
        driver.levels.put(None)


def test_a_lock_holds_the_focus_until_the_camera_is_closed(driver):
    with open_source("webcam:0") as source:
        driver.send(1)
        state = next(source.frames()).camera
        assert state == CameraState(lens_position=40)
        source.lock(state)
        driver.send(2)
        assert (driver.get(cv2.CAP_PROP_AUTOFOCUS), driver.get(cv2.CAP_PROP_AUTO_WB)) == (0, 0)
        driver.levels.put(None)
    wait_until(lambda: driver.released)
    assert (driver.get(cv2.CAP_PROP_AUTOFOCUS), driver.get(cv2.CAP_PROP_AUTO_WB)) == (1, 1)
