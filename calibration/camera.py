"""Chooses the camera settings to hold, from what the camera chose by itself during the throws."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, Protocol

from vision.reading import Image

LONGEST_EXPOSURE_US = 20_000  # With a longer one, tumbling dice are only a smear.
MAX_GAIN = 12.0


@dataclass(frozen=True)
class CameraSettings:
    """None is unknown, or left to the camera."""

    exposure_us: int | None = None
    gain: float | None = None
    colour_gains: tuple[float, float] | None = None  # red, blue
    lens_position: float | None = None


class CameraFrame(Protocol):
    """What calibration uses of `hardware.frames.Frame`, which it may not import."""

    @property
    def image(self) -> Image: ...
    @property
    def grey(self) -> Image | None: ...
    @property
    def time_s(self) -> float: ...
    @property
    def camera(self) -> Any:
        """None, or a dataclass with the fields of CameraSettings."""


def settings_to_lock(seen: Sequence[CameraSettings], mains_hz: int) -> CameraSettings:
    """The usual focus and white balance of `seen`, and its brightness at an exposure that can't flicker."""
    focus = [each.lens_position for each in seen if each.lens_position is not None]
    colours = [each.colour_gains for each in seen if each.colour_gains]
    light = [each.exposure_us * each.gain for each in seen if each.exposure_us and each.gain]
    exposure_us, gain = _flicker_free(median(light), mains_hz) if light else (None, None)
    return CameraSettings(
        exposure_us,
        gain,
        (median(red for red, _ in colours), median(blue for _, blue in colours)) if colours else None,
        median(focus) if focus else None,
    )


def is_flicker_free(held: CameraSettings, mains_hz: int) -> bool:
    """Whether the exposure is whole flickers of the lamp, or is left to the camera."""
    flickers = (held.exposure_us or 0) * 2 * mains_hz / 1e6
    return abs(flickers - round(flickers)) < 0.01


def _flicker_free(light: float, mains_hz: int) -> tuple[int | None, float | None]:
    """Whole flickers of the lamp, and the gain that makes `light` (exposure times gain) of them."""
    period_us = 1e6 / (2 * mains_hz)
    if not 0.8 * period_us <= light <= LONGEST_EXPOSURE_US * MAX_GAIN:
        return None, None  # It is so bright that one period would wash the pips out, or too dark to hold.
    # One flicker blurs moving dice least. Above a gain of 4 the noise is worse than the blur.
    periods = 1 if light / period_us <= 4 else int(LONGEST_EXPOSURE_US // period_us)
    exposure_us = round(periods * period_us)
    return exposure_us, round(max(light / exposure_us, 1.0), 3)
