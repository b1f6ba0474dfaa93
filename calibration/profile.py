"""What has been measured about one rig."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from calibration.area import Area
from calibration.camera import CameraSettings
from calibration.geometry import CameraGeometry
from vision.colour import Colour
from vision.reading import Die, Image, Point

SMALLEST, LARGEST = 0.6, 1.6  # of the usual size: the most that perspective does to a die within a tray
SIZE_RATIO = 1.25  # a die that is further from the expected size, either way, is not one of the measured dice


@dataclass(frozen=True, eq=False)
class RigProfile:
    geometry: CameraGeometry
    found_area: Area
    background: Image = field(repr=False)  # the empty tray, small, BGR
    die_px: float
    dice_colours: tuple[Colour, ...]
    noise: float | None  # standard deviation in grey levels
    camera: CameraSettings
    throws: int
    rests: tuple[Point, ...]  # where the thrown dice lay
    doubted: int  # how many of them the reader was not sure of
    false_dice: tuple[Point, ...]  # fixed things that the reader took for dice
    drawn_area: Area | None = None

    @property
    def frame(self) -> tuple[int, int]:
        return self.geometry.frame

    @property
    def area(self) -> Area:
        return self.drawn_area or self.found_area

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
