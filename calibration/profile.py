"""What has been measured about one rig."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from calibration.area import Area
from calibration.camera import CameraSettings
from calibration.encoding import Photo
from calibration.geometry import CameraGeometry
from vision.colour import Colour
from vision.reading import Die, Point

# Within a tray, perspective changes a die's size by no more than these factors.
SMALLEST, LARGEST = 0.6, 1.6
SIZE_RATIO = 1.25  # A die that is further than this from the expected size is not one of the measured dice.
# From this tilt, or this ratio of the largest die to the smallest, a straightened view helps the reader.
DISTORTED_DEG, DISTORTED_RATIO = 14, 1.3


@dataclass(frozen=True, eq=False)
class RigProfile:
    geometry: CameraGeometry
    found_area: Area
    background: Photo = field(repr=False)  # This is a small BGR picture of the empty tray.
    die_px: float
    dice_colours: tuple[Colour, ...]
    noise: float | None  # This is a standard deviation, in grey levels.
    camera: CameraSettings
    throws: int
    rests: tuple[Point, ...]  # The thrown dice came to rest at these points.
    doubted: int  # The reader was not sure of so many of them.
    false_dice: tuple[Point, ...]  # The reader took fixed things at these points for dice.
    drawn_area: Area | None = None

    @property
    def frame(self) -> tuple[int, int]:
        return self.geometry.frame

    @property
    def area(self) -> Area:
        return self.drawn_area or self.found_area

    @property
    def is_distorted(self) -> bool:
        smallest, largest = self.die_px_range
        return self.geometry.tilt_deg > DISTORTED_DEG or largest / smallest > DISTORTED_RATIO

    def fits_size(self, die: Die) -> bool:
        """Whether `die` is as large as the measured dice would look in its place."""
        expected = np.clip(self.geometry.die_px([(die.x, die.y)])[0], *self.die_px_range)
        return bool(1 / SIZE_RATIO < die.size / expected < SIZE_RATIO)

    @cached_property
    def die_px_range(self) -> tuple[float, float]:
        """The smallest and the largest that a die looks within the area."""
        middle = np.mean(self.area.outline, axis=0)
        sizes = self.geometry.die_px(middle + np.vstack([0.85 * (self.area.outline - middle), np.zeros(2)]))
        sizes = np.clip(sizes, SMALLEST * self.die_px, LARGEST * self.die_px)
        return min(float(sizes.min()), self.die_px), max(float(sizes.max()), self.die_px)
