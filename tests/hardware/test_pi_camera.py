"""The Pi camera, through the real picamera2."""

import itertools
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from hardware import pi_camera, reopening
from hardware.closing import driver_hangs
from hardware.errors import CameraError
from hardware.frames import CameraOptions, CameraState
from hardware.panel import Panel
from hardware.reopening import ReopeningCamera
from hardware.sharing import SharedCamera
from hardware.sources import open_source
from pi.settings.parsing import parse_settings
from tests.support.fake_camera import fake_camera
from tests.support.waiting import wait_until

PATIENT = CameraOptions(timeout_s=30, width=640)
HASTY = CameraOptions(timeout_s=0.5, width=640)
LOCKED = CameraState(exposure_us=10_000, gain=2.5, colour_gains=(1.8, 1.5))


def plain(level):
    return np.full((48, 64, 3), level, np.uint8)


def take(frames, count):
    return list(itertools.islice(frames, count))


@pytest.mark.parametrize(
    ("model", "mode", "size", "grey_size"),
    [
        ("ov5647", (1296, 972), (1296, 972), (384, 288)),
        ("imx219", (1640, 1232), (1280, 962), (384, 288)),
        ("imx708_wide", (2304, 1296), (1536, 864), (512, 288)),
        ("imx519", (2328, 1748), (1280, 962), (384, 288)),
    ],
)
def test_both_streams_come_whole_from_a_mode_that_does_not_crop(model, mode, size, grey_size):
    scene = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), np.uint8)
    with (
        fake_camera([scene], model) as camera,
        open_source("picamera", CameraOptions(timeout_s=30)) as source,
    ):
        frame = next(source.frames())
        (configuration,) = camera.device.configurations
    chosen = configuration.sensor_config.output_size
    assert (chosen.width, chosen.height) == mode
    assert np.array_equal(frame.image, scene)
    assert np.array_equal(frame.grey, cv2.cvtColor(cv2.resize(scene, grey_size), cv2.COLOR_BGR2GRAY))
    assert not camera.running


def test_frames_outlive_their_buffers_and_carry_the_sensors_times():
    with (
        fake_camera(map(plain, range(10)), fps=20, lockstep=True),
        open_source("picamera", PATIENT) as source,
    ):
        frames = take(source.frames(), 10)
    assert [(f.index, f.image[0, 0, 0], f.grey[0, 0]) for f in frames] == [(n, n, n) for n in range(10)]
    assert np.diff([frame.time_s for frame in frames]) == pytest.approx([0.05] * 9)


def test_frames_that_are_not_wanted_are_passed_over_but_a_borrower_gets_them_all():
    wanted = itertools.cycle([True, False, False])
    with fake_camera(map(plain, range(10)), lockstep=True):
        camera = ReopeningCamera(lambda: open_source("picamera", PATIENT), on_fault=pytest.fail)
        with SharedCamera(camera, Panel()) as source:
            source.skip_unless(lambda time_s: next(wanted))
            frames = source.frames()
            assert [frame.image[0, 0, 0] for frame in take(frames, 3)] == [0, 3, 6]
            with source.subscribe(lambda: None, pauses_game=False):
                assert [frame.image[0, 0, 0] for frame in take(frames, 3)] == [7, 8, 9]


def send_unread(camera, source, count):
    """Let the sensor send frames 0 to `count` - 1 while no one asks for any, and picamera2 handle them."""
    camera.feed(map(plain, range(count)))
    wait_until(lambda: source._camera.frames + camera.device.lost == count)
    wait_until(lambda: len(camera.device.queued) == pi_camera.BUFFERS - 1)


def test_frames_that_no_one_waits_for_are_lost_but_for_the_newest():
    with fake_camera() as camera, open_source("picamera", PATIENT) as source:
        send_unread(camera, source, 3)
        frames = source.frames()
        late = next(frames)
        camera.feed([plain(3)])
        next_one = next(frames)
    assert [late.grey[0, 0], next_one.grey[0, 0]] == [2, 3]


def test_the_sensor_runs_on_while_a_frame_is_copied_and_another_waits():
    with fake_camera([plain(0), plain(1)]) as camera, open_source("picamera", PATIENT) as source:
        wait_until(lambda: source._camera.frames == 2)
        with source._camera.captured_request(wait=30):
            camera.feed([plain(2)])
            wait_until(lambda: source._camera.frames == 3)
            wait_until(lambda: len(camera.device.queued) == 2)  # one being filled, and one to follow it
        assert (next(source.frames()).grey[0, 0], camera.device.lost) == (2, 0)


@pytest.mark.parametrize(
    ("lamp_hz", "mains_hz", "banded"), [(50, 50, False), (60, 60, False), (60, 50, True)]
)
def test_a_lamp_on_the_right_mains_leaves_no_bands_before_any_calibration(lamp_hz, mains_hz, banded):
    options = replace(parse_settings(f"[camera]\nmains_hz = {mains_hz}").camera, timeout_s=30)
    with fake_camera(itertools.repeat(plain(120))) as camera:
        camera.device.lamp_hz = lamp_hz
        with open_source("picamera", options) as source:
            assert (np.ptp(next(source.frames()).grey) > 5) == banded


def test_locking_fixes_colour_and_exposure_and_unlocking_frees_them():
    def modes():
        return [camera.controls[name] for name in ("ExposureTimeMode", "AnalogueGainMode", "AwbEnable")]

    with fake_camera(itertools.repeat(plain(9))) as camera, open_source("picamera", PATIENT) as source:
        frames = source.frames()
        take(frames, 1)
        assert modes() == [0, 0, True]
        source.lock(LOCKED)
        assert replace(take(frames, 8)[-1].camera, lens_position=None) == LOCKED
        assert modes() == [1, 1, False]
        source.lock(CameraState())
        take(frames, 8)
        assert modes() == [0, 0, True]


def test_a_camera_without_autofocus_takes_the_rest_of_a_lock():
    with fake_camera(itertools.repeat(plain(9)), "imx219"), open_source("picamera", PATIENT) as source:
        source.lock(replace(LOCKED, lens_position=3.2))
        assert take(source.frames(), 8)[-1].camera == LOCKED


def test_idling_slows_the_sensor_without_configuring_it_again():
    with fake_camera(itertools.repeat(plain(9))) as camera, open_source("picamera", PATIENT) as source:
        frames = source.frames()
        for idle, duration_us in [(True, 100_000), (False, 33_333)]:
            source.set_idle(idle)
            times_s = [frame.time_s for frame in take(frames, 10)[-4:]]
            assert min(np.diff(times_s)) == pytest.approx(duration_us / 1e6, rel=0.01)
    assert len(camera.device.configurations) == 1


def test_no_camera_names_the_cable():
    with fake_camera() as camera:
        camera.unplug()
        with pytest.raises(CameraError, match=r"No Pi camera.*ribbon"):
            open_source("picamera")


def test_a_camera_held_by_another_program_is_called_busy():
    with fake_camera() as camera:
        camera.device.acquire()
        with pytest.raises(CameraError, match="busy"):
            open_source("picamera")


def test_without_picamera2_the_other_sources_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="--source webcam"):
        open_source("picamera")


def test_a_silent_camera_times_out_and_still_closes():
    with fake_camera() as camera:
        with open_source("picamera", HASTY) as source, pytest.raises(CameraError, match="stopped sending"):
            next(source.frames())
        assert not camera.running


def test_a_camera_that_hangs_on_closing_is_left_behind_and_known_to_hang(monkeypatch):
    monkeypatch.setattr(pi_camera, "CLOSE_TIMEOUT_S", 0.01)
    with fake_camera() as camera:
        camera.device.responsive.clear()
        open_source("picamera").close()
        assert driver_hangs()
    wait_until(lambda: not driver_hangs())
    assert not camera.running


def test_an_unplugged_camera_comes_back_locked_as_it_was(monkeypatch):
    monkeypatch.setattr(reopening, "FIRST_WAIT_S", 0.01)
    faults = []

    def on_fault(fault):
        faults.append(fault)
        if fault and "No Pi camera" in fault:
            camera.plug()

    with (
        fake_camera(itertools.repeat(plain(9)), "imx219") as camera,
        ReopeningCamera(lambda: open_source("picamera", HASTY), on_fault) as source,
    ):
        source.lock(LOCKED)
        frames = source.frames()
        before = take(frames, 2)
        camera.unplug()
        after = take(frames, 12)
    assert [frame.index for frame in before + after] == list(range(14))
    assert any("stopped sending" in fault for fault in faults if fault)
    assert any("No Pi camera" in fault for fault in faults if fault)
    assert faults[-1] is None
    assert after[-1].camera == LOCKED
    assert not camera.running
