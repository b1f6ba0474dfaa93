"""Between the camera and calibration: throws become samples, and chosen settings become a lock."""

from dataclasses import asdict

from calibration.camera import CameraSettings
from calibration.setup import Setup
from calibration.survey import Sample, sensor_noise
from hardware.frames import CameraState, Frame
from vision.tracking import Event, Question, QuestionKind, Throw

# Dice set down by hand say nothing of the area: dead ones are put beside the tray.
_THROWN = (QuestionKind.TOO_MANY, QuestionKind.TOO_FEW, QuestionKind.UNCLEAR)


class Sampler:
    def __init__(self) -> None:
        self.frame: Frame | None = None
        self._before: Frame | None = None

    def see(self, frame: Frame) -> None:
        self._before, self.frame = self.frame, frame

    def sample(self, event: Event | None) -> Sample | None:
        """The throw in `event`, if there is one, with what the latest frames tell of the camera."""
        if not (isinstance(event, Throw) or (isinstance(event, Question) and event.kind in _THROWN)):
            return None
        frame, before, noise = self.frame, self._before, None
        if frame and before and frame.image.shape == before.image.shape:
            noise = sensor_noise(frame.image, before.image)
        camera = CameraSettings(**asdict(frame.camera)) if frame and frame.camera else None
        return Sample(event.image, event.dice, event.reading, noise, camera)


def camera_lock(setup: Setup | None) -> CameraState:
    """What to hold the camera at; with no setup, everything is automatic."""
    return CameraState(**asdict(setup.camera)) if setup else CameraState()
