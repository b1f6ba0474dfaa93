"""Connects calibration to a camera. Neither package may import the other."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

from calibration.calibrator import Calibrator
from calibration.camera import CameraSettings
from hardware.frames import CameraState, FrameSource
from vision.reader import Reader


def calibrator_for(
    source: FrameSource, data: Path | None, reader: Reader, mains_hz: int = 50, self_calibrate: bool = False
) -> Calibrator:
    return Calibrator(
        data,
        reader,
        lock_camera=partial(lock_camera, source),
        live=source.live,
        mains_hz=mains_hz,
        self_calibrate=self_calibrate,
    )


def lock_camera(source: FrameSource, settings: CameraSettings) -> None:
    source.lock(CameraState(**asdict(settings)))
