"""A Pi camera for tests: the real picamera2, over a fake libcamera that shows the pictures it is given."""

import importlib
import importlib.util
import sys
import threading
import time
from contextlib import contextmanager
from unittest.mock import MagicMock

import pytest

# picamera2 imports these for its previews and encoders, which dicecam does not use.
UNUSED_MODULES = (
    "Imath",
    "kms",
    "OpenEXR",
    "pidng",
    "pidng.camdefs",
    "pidng.core",
    "prctl",
    "pykms",
    "simplejpeg",
)


class FakeCamera:
    """Shows `fps` pictures a second, whether or not anyone takes them, and skips some when it is slowed.

    In `lockstep` it sends each the moment that picamera2 asks for one, and no sooner. No sensor does that:
    it is for tests of what is made of the frames, which must not depend on the machine's speed.

    When the pictures run out, or while the iterable yields None, the camera is silent, as in a stall.
    """

    def __init__(self, libcamera, picamera2, images, model, fps, lockstep):
        self._libcamera, self._picamera2 = libcamera, picamera2
        self._step_ns = round(1e9 / fps)
        self._time_ns = time.monotonic_ns()
        self._lockstep, self._served = lockstep, None
        self.exhausted = threading.Event()
        self.device = libcamera.Camera(self._expose, model)
        self.feed(images)
        self.plug()

    @property
    def running(self):
        """Whether a program holds the camera."""
        return self.device.acquired

    @property
    def controls(self):
        return {key.name: value for key, value in self.device.values.items()}

    def feed(self, images):
        """Show these BGR images next."""
        self._images = iter(images)
        self.exhausted.clear()

    def plug(self):
        self._libcamera.CameraManager.cameras = [self.device]

    def unplug(self):
        self._libcamera.CameraManager.cameras = []

    def _expose(self, frame_s):
        if not self._libcamera.CameraManager.cameras:
            return None
        capture = self._waiting_capture()
        if self._lockstep and (capture in (None, self._served) or not self.device.queued):
            return None
        steps = 1 if self._lockstep else max(1, round(frame_s * 1e9 / self._step_ns))
        for _ in range(steps):
            if (image := self._next_image()) is None:
                return None
        self._served = capture
        self._time_ns += steps * self._step_ns
        return image, self._time_ns, 0 if self._lockstep else steps * self._step_ns / 1e9

    def _next_image(self):
        images = self._images
        image = next(images, self.exhausted)
        if image is self.exhausted and images is self._images:
            self.exhausted.set()
        return None if image is self.exhausted else image

    def _waiting_capture(self):
        for camera in list(self._picamera2.Picamera2._cm.cameras.values()):
            for job in list(getattr(camera, "_job_list", ())):
                if camera.capture_request_ in job._functions:
                    return job
        return None


@contextmanager
def fake_camera(images=(), model="imx708", fps=30, *, lockstep=False):
    """Plug in a camera for `open_source("picamera")` to find. Skips the test without picamera2."""
    if "picamera2" not in sys.modules and importlib.util.find_spec("picamera2") is None:
        pytest.skip("needs picamera2: pip install --no-deps -r tests/requirements-pi.txt")
    from tests.support import fake_libcamera

    if sys.modules.setdefault("libcamera", fake_libcamera) is not fake_libcamera:
        pytest.skip("the real libcamera is loaded")
    for name in UNUSED_MODULES:
        sys.modules.setdefault(name, MagicMock())
    picamera2 = importlib.import_module("picamera2.picamera2")
    picamera2.DmaAllocator = fake_libcamera.Allocator
    camera = FakeCamera(fake_libcamera, picamera2, images, model, fps, lockstep)
    try:
        yield camera
    finally:
        camera.unplug()
        camera.device.responsive.set()
