"""The focus of a Camera Module 3, through the real picamera2, and the measure that it goes by."""

import itertools

import cv2
import numpy as np
import pytest

from hardware.focus import BLURRED
from hardware.frames import CameraOptions, CameraState
from hardware.sharpness import edge_width_px, moved, thumbnail
from hardware.sources import open_source
from tests.support.fake_camera import fake_camera
from tests.support.fake_optics import CONTINUOUS, MANUAL, TRAY_DIOPTRES, defocused, under_lamp
from vision.simulator import STYLES, Rig, still

FPS = 8
RIG = Rig(width=640, height=360)
BLURRED_LOCK = CameraState(lens_position=9.0)  # as a calibration may have stored it


@pytest.fixture(scope="module")
def tray():
    return still([1, 2, 4, 5, 6], RIG)[0]


def with_hand(image, x):
    return cv2.circle(image.copy(), (x, 180), 90, (130, 160, 220), cv2.FILLED)


class Bench:
    def __init__(self, camera, source):
        self.camera, self.source, self.lens = camera, source, camera.device.lens
        self._frames = source.frames()

    def run(self, seconds):
        return list(itertools.islice(self._frames, round(seconds * FPS)))

    def lock(self):
        self.source.lock(BLURRED_LOCK)
        self.run(5)
        assert self.held_at == TRAY_DIOPTRES

    @property
    def held_at(self):
        return self.lens.position if self.lens.mode == MANUAL else None


@pytest.fixture
def bench(tray):
    with (
        fake_camera(itertools.repeat(tray), fps=FPS, lockstep=True) as camera,
        open_source("picamera", CameraOptions(timeout_s=30, width=640)) as source,
    ):
        yield Bench(camera, source)


def test_a_lock_runs_a_cycle_and_holds_its_result_not_the_stored_position(bench):
    bench.lens.subject = 5.0
    bench.source.lock(BLURRED_LOCK)
    bench.run(5)
    assert (bench.held_at, bench.lens.cycles) == (5.0, 1)
    bench.source.lock(CameraState())
    bench.run(3)
    assert bench.lens.mode == CONTINUOUS


def test_a_good_lock_outlasts_other_dice_a_hand_and_a_dark_room(bench, tray):
    bench.lock()
    for scene in (
        still([], RIG)[0],
        still([3], RIG, style=STYLES["red"])[0],
        with_hand(tray, 300),
        tray // 20,
    ):
        bench.camera.feed(itertools.repeat(scene))
        bench.run(6)
    assert (bench.held_at, bench.lens.cycles) == (TRAY_DIOPTRES, 1)


def test_a_lens_that_finds_no_focus_is_neither_reported_nor_locked_until_it_does(bench):
    bench.lens.finds_focus = False
    bench.source.lock(BLURRED_LOCK)
    assert {frame.camera.lens_position for frame in bench.run(6)[FPS:]} == {None}
    assert (bench.lens.mode, bench.lens.cycles) == (CONTINUOUS, 1)
    bench.lens.finds_focus = True
    assert bench.run(7)[-1].camera.lens_position == bench.held_at == TRAY_DIOPTRES


def test_repeated_blur_ends_a_lock_and_a_moments_blur_does_not(bench):
    bench.lock()
    bench.run(5)
    for _ in range(3):
        bench.lens.subject = 5.0
        bench.run(1.2)
        bench.lens.subject = TRAY_DIOPTRES
        bench.run(1.2)
    assert bench.lens.cycles == 1
    bench.lens.subject = 5.0
    bench.run(7)
    assert (bench.held_at, bench.lens.cycles) == (5.0, 2)


def test_continuous_focus_that_sticks_is_restarted_before_any_calibration(bench):
    bench.run(9)
    bench.lens.subject = 5.0
    bench.run(7)
    assert (bench.lens.mode, bench.lens.position) == (CONTINUOUS, 5.0)


def test_no_cycle_runs_while_anything_moves(bench, tray):
    bench.camera.feed(itertools.cycle([with_hand(tray, x) for x in range(100, 500, 60)]))
    bench.source.lock(BLURRED_LOCK)
    bench.run(6)
    assert (bench.lens.mode, bench.lens.cycles) == (CONTINUOUS, 0)


def test_a_cycle_that_catches_a_passing_hand_is_not_locked(bench):
    bench.source.lock(BLURRED_LOCK)
    bench.run(1)
    bench.lens.passing = 6.0
    for _ in range(5 * FPS):
        bench.run(1 / FPS)
        assert bench.held_at is None
    assert bench.lens.passing is None
    bench.run(6)
    assert bench.held_at == TRAY_DIOPTRES


@pytest.mark.parametrize("style", ["ivory", "red", "black"])
def test_edges_widen_with_blur_and_not_with_dim_light_or_noise(style):
    image = still([3, 6], RIG, style=STYLES[style])[0]
    noisy = np.clip(np.random.default_rng(0).normal(image / 2, 4), 0, 255).astype(np.uint8)
    sharp_px = edge_width_px(image)
    assert edge_width_px(noisy) < BLURRED * sharp_px < edge_width_px(defocused(image, 1))


def test_noise_alone_has_no_edges():
    assert edge_width_px(np.random.default_rng(0).normal(90, 5, (360, 640, 3)).astype(np.uint8)) is None


def test_a_hand_is_movement_and_neither_blur_nor_flicker_is(tray):
    others = [with_hand(tray, 300), defocused(tray, 2), under_lamp(tray, 50, 0.008, 0)]
    assert [moved(thumbnail(tray), thumbnail(other)) for other in others] == [True, False, False]
