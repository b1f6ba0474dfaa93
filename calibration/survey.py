"""Gathers a few throws, and measures the rig from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import dist

import cv2
import numpy as np

from calibration.area import find_area
from calibration.backdrop import empty_tray
from calibration.camera import CameraSettings, settings_to_lock
from calibration.errors import CalibrationError
from calibration.setup import Setup
from calibration.view import measure_view
from scoring.message import msg
from vision.colour import body_colour
from vision.pictures import size_of
from vision.reading import Die, Doubt, Image, Reading
from vision.tray.fixtures import is_fixture

THROWS_WANTED, DICE_WANTED = 4, 12
MAX_THROWS = 8  # whole frames are kept, so this bounds the memory
SMALLEST_DIE_PX = 12
# The place and size of such a die are not to be trusted.
_ASKEW = (Doubt.LEANING, Doubt.CUT_OFF, Doubt.COVERED, Doubt.MAYBE_DIE)


@dataclass(frozen=True, eq=False)
class Sample:
    """One throw at rest."""

    image: Image = field(repr=False)
    thrown: Sequence[Die]
    reading: Reading
    noise: float | None = None
    camera: CameraSettings | None = None

    @property
    def everything(self) -> tuple[Die, ...]:
        return self.reading.dice + self.reading.possible_dice


class Survey:
    def __init__(self) -> None:
        self.samples: list[Sample] = []

    def add(self, sample: Sample) -> bool:
        """Take a throw. False if it holds no usable die, or is one already taken."""
        if self.samples and size_of(sample.image) != size_of(self.samples[0].image):
            self.samples = []
        if not all(fits_a_tray(die, sample.image) for die in sample.thrown):
            return False
        known = self.samples[-1].thrown if self.samples else ()
        if all(die.doubt in _ASKEW or _among(die, known) for die in sample.thrown):
            return False
        if any(_among(die, known) for die in sample.thrown):
            self.samples.pop()  # the same throw, with a late die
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


def measure(samples: Sequence[Sample], mains_hz: int = 50) -> Setup:
    """Everything about the rig that `samples` show. It uses no reader, so any thread may call it."""
    if not samples:
        raise CalibrationError(
            msg(
                "No throw was seen: throw the dice where the camera sees them, and let them lie for a second."
            )
        )
    thrown = [die for sample in samples for die in sample.thrown]
    flat = [(sample.image, die) for sample in samples for die in sample.thrown if die.doubt not in _ASKEW]
    die_px = float(np.median([die.size for _, die in flat]))
    if die_px < SMALLEST_DIE_PX:
        raise CalibrationError(msg("The dice are only {size} px wide: lower the camera.", size=round(die_px)))
    view = measure_view(size_of(samples[0].image), [die for _, die in flat])
    # A dead die left lying is in later pictures too, and is no part of the tray.
    loose = [[*s.thrown, *(die for die in s.everything if _among(die, thrown))] for s in samples]
    backdrop = empty_tray([(s.image, dice) for s, dice in zip(samples, loose, strict=True)], die_px)
    rests = tuple((round(die.x, 1), round(die.y, 1)) for die in thrown)
    noises = [sample.noise for sample in samples if sample.noise is not None]
    return Setup(
        view=view,
        found_area=find_area(backdrop, view, rests),
        backdrop=backdrop,
        die_px=die_px,
        dice_colours=tuple(body_colour(image, die) for image, die in flat),
        noise=float(np.median(noises)) if noises else None,
        camera=settings_to_lock([sample.camera for sample in samples if sample.camera], mains_hz),
        throws=len(samples),
        rests=rests,
        doubted=sum(die.doubt is not None for _, die in flat),
        phantoms=tuple((round(die.x, 1), round(die.y, 1)) for die in _phantoms(samples, backdrop)),
    )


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


def _phantoms(samples: Sequence[Sample], backdrop: Image) -> list[Die]:
    found: list[Die] = []
    for sample in samples:
        fresh = [die for die in sample.everything if not _among(die, found)]
        found += [die for die in fresh if is_fixture(die, sample.image, backdrop)]
    return found


def _among(die: Die, others: Sequence[Die]) -> bool:
    return any(dist((die.x, die.y), (other.x, other.y)) < 0.25 * die.size for other in others)
