"""libcamera for the rehearsal's machine: the tests' fake, with a sensor that shows what the scenes ask for.

A scene writes a line to /run/rehearsal/camera: a number that differs from the last, and then "unplugged", or
the paths of films (.npy) and pictures. They are shown in turn, and the last frame stays.
"""

import sys
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import cv2
import numpy as np

fake: Any = __import__("tests.support.fake_libcamera", fromlist=["Camera"])

CUE = Path("/run/rehearsal/camera")
FIRST_CUE = "0 /srv/films/empty.npy"
MOVING_S, STILL_S = 1 / 15, 1 / 4  # These are the times between frames. Few frames keep the emulation quick.
# picamera2 imports these for its previews and encoders, which dicecam does not use.
UNUSED = "Imath kms OpenEXR pidng pidng.camdefs pidng.core prctl pykms simplejpeg jsonschema libarchive tqdm"


class Unused(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Unused(name)


class Sensor:
    def __init__(self) -> None:
        self._cue = ""
        self._frames: list[Any] = []

    def expose(self, frame_s: float) -> tuple[Any, int, float] | None:
        if not self.plugged_in():
            time.sleep(STILL_S)
            return None
        moving = len(self._frames) > 1
        image = self._frames.pop(0) if moving else self._frames[0]
        return np.asarray(image), time.monotonic_ns(), MOVING_S if moving else STILL_S

    def plugged_in(self) -> bool:
        cue = CUE.read_text() if CUE.exists() else FIRST_CUE
        if cue != self._cue:
            self._cue = cue
            paths = [word for word in cue.split()[1:] if word != "unplugged"]
            self._frames = [frame for path in paths for frame in _frames_of(path)]
        return bool(self._frames)


def _frames_of(path: str) -> Any:
    return np.load(path, mmap_mode="r") if path.endswith(".npy") else [cv2.imread(path)]


sensor = Sensor()
fake.MODES["rehearsal"] = [(640, 480)]
camera = fake.Camera(sensor.expose, "rehearsal")
fake.CameraManager.cameras = property(lambda _: [camera] if sensor.plugged_in() else [])
sys.modules.update({name: Unused(name) for name in UNUSED.split()}, libcamera=fake)
