"""Collects the throws that a rig is measured from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from math import dist

import cv2
import numpy as np

from calibration.camera import CameraFrame, CameraSettings
from vision.pictures import size_of
from vision.reading import Die, Doubt, Image, Reading
from vision.tracking import Event, Question, QuestionKind, Throw

THROWS_WANTED, DICE_WANTED = 4, 12
MAX_THROWS = 8  # Whole frames are kept, so this bounds the memory.
# A die with one of these doubts has no reliable place or size.
UNRELIABLE = (Doubt.LEANING, Doubt.CUT_OFF, Doubt.COVERED, Doubt.MAYBE_DIE)
# These questions are about thrown dice. Dice set down by hand may be dead ones beside the tray.
_THROWN = (QuestionKind.TOO_MANY, QuestionKind.TOO_FEW, QuestionKind.UNCLEAR)


@dataclass(frozen=True, eq=False)
class ThrowSample:
    """One throw at rest."""

    image: Image = field(repr=False)
    thrown: Sequence[Die]
    reading: Reading
    noise: float | None = None
    camera: CameraSettings | None = None

    @property
    def everything(self) -> tuple[Die, ...]:
        return self.reading.dice + self.reading.possible_dice


class ThrowSampler:
    """Turns the tracker's events into samples."""

    def __init__(self) -> None:
        self.frame: CameraFrame | None = None
        self._before: CameraFrame | None = None

    def see(self, frame: CameraFrame) -> None:
        self._before, self.frame = self.frame, frame

    def sample(self, event: Event | None) -> ThrowSample | None:
        """The throw in `event`, if there is one, with what the latest frames tell of the camera."""
        if not (isinstance(event, Throw) or (isinstance(event, Question) and event.kind in _THROWN)):
            return None
        frame, before, noise = self.frame, self._before, None
        if frame and before and frame.image.shape == before.image.shape:
            noise = sensor_noise(frame.image, before.image)
        camera = CameraSettings(**asdict(frame.camera)) if frame and frame.camera else None
        return ThrowSample(event.image, event.dice, event.reading, noise, camera)


class ThrowCollector:
    """The latest distinct throws, and whether they are enough."""

    def __init__(self) -> None:
        self.samples: list[ThrowSample] = []

    def add(self, sample: ThrowSample) -> bool:
        """Take a throw. False if it holds no usable die, or is one already taken."""
        if self.samples and size_of(sample.image) != size_of(self.samples[0].image):
            self.samples = []
        if not all(fits_a_tray(die, sample.image) for die in sample.thrown):
            return False
        known = self.samples[-1].thrown if self.samples else ()
        if all(die.doubt in UNRELIABLE or among(die, known) for die in sample.thrown):
            return False
        if any(among(die, known) for die in sample.thrown):
            self.samples.pop()  # It is the same throw again, now with a die that came late.
        self.samples = [*self.samples[1 - MAX_THROWS :], sample]
        return True

    @property
    def throws_wanted(self) -> int:
        """More throws are needed of two dice than of five."""
        dice = sum(len(sample.thrown) for sample in self.samples)
        needed = -(-DICE_WANTED * len(self.samples) // dice) if dice else 0
        return min(max(THROWS_WANTED, needed), MAX_THROWS)

    @property
    def enough(self) -> bool:
        return len(self.samples) >= self.throws_wanted


def fits_a_tray(die: Die, image: Image) -> bool:
    """False for the tray itself, which with five dice in it can look like one large die."""
    return bool(die.size < min(image.shape[:2]) / 3)


def sensor_noise(image: Image, before: Image) -> float:
    """The noise's standard deviation in grey levels, from two frames of a scene that is mostly still."""
    step = max(image.shape[0] // 120, 1)
    now, then = (
        cv2.cvtColor(np.ascontiguousarray(each[::step, ::step]), cv2.COLOR_BGR2GRAY).astype(np.float32)
        for each in (image, before)
    )
    change = now - then - np.median(now - then)
    still = np.abs(change) <= 5 * np.median(np.abs(change)) + 2
    return float(np.sqrt(np.mean(change[still] ** 2) / 2))


def among(die: Die, others: Sequence[Die]) -> bool:
    return any(dist((die.x, die.y), (other.x, other.y)) < 0.25 * die.size for other in others)
