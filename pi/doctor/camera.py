"""Checks of the camera as a device: that it sends pictures, often enough and at a steady brightness."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.frames import Frame, FrameSource
from pi.doctor.check import Finding, fail, ok, skip, warn

# This allows for exposure and a focus cycle, and for an idle service to return to its full rate.
SETTLE_S = 3.0
SAMPLE_S = 1.5
LEAST_FPS = 9.5  # The tracker is made for 10 frames a second and up.
BANDS = 24
FLICKER_SHARE = 0.02  # Sensor noise, averaged over a band, stays far below this.


@dataclass(frozen=True)
class FrameSample:
    """What the checks need from a second or two of frames."""

    last: Frame
    times_s: tuple[float, ...]
    bands: NDArray[np.float32]  # Each row is one frame's brightness in BANDS steps from top to bottom.


def take_sample(source: FrameSource) -> FrameSample | None:
    """Watch for a few seconds by the frames' own times. None if the source ends with no frame to keep."""
    start_s, last, times_s, bands = None, None, [], []
    for frame in source.frames():
        if start_s is None:
            start_s = frame.time_s + (SETTLE_S if source.live else 0)
        if frame.time_s >= start_s:
            last = frame
            times_s.append(frame.time_s)
            green = frame.image[::4, ::4, 1].astype(np.float32)
            bands.append(cv2.resize(green, (1, BANDS), interpolation=cv2.INTER_AREA).ravel())
        if frame.time_s >= start_s + SAMPLE_S:
            break
    return FrameSample(last, tuple(times_s), np.array(bands)) if last else None


def frame_rate(sample: FrameSample, wanted_fps: float | None) -> Finding:
    span_s = sample.times_s[-1] - sample.times_s[0]
    if span_s <= 0:
        return skip("One frame has no rate.")
    fps = (len(sample.times_s) - 1) / span_s
    fix = "Add light, as cameras slow down in the dark, or lower `width` under [camera] in the settings."
    if fps < LEAST_FPS:
        return fail(f"{fps:.0f} frames a second is too few to follow a throw.", fix)
    if wanted_fps and fps < 0.7 * wanted_fps:
        return warn(f"{fps:.0f} frames a second, of the {wanted_fps:.0f} asked for.", fix)
    return ok(f"{fps:.0f} frames a second.")


def flicker(sample: FrameSample, mains_hz: int) -> Finding:
    if len(sample.bands) < 5:
        return skip("There are too few frames to tell.")
    # The median leaves out a hand or a die, which changes only some bands some of the time.
    share = float(np.median(np.abs(np.diff(sample.bands, axis=0)) / (sample.bands[1:] + 10)))
    if share > FLICKER_SHARE:
        return warn(
            f"The brightness changes by {share:.0%} from frame to frame.",
            f"Check that your mains is {mains_hz} Hz, as the settings say, and run dicecam calibrate. "
            "A dimmed lamp may flicker all the same: turn it up fully.",
        )
    return ok("The light is steady.")
