"""The Raspberry Pi camera, through picamera2: a colour stream to read, and a small grey one to watch."""

import itertools
import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from hardware.closing import close_within
from hardware.errors import CameraError
from hardware.focus import SETTLE_S, FocusControl
from hardware.frames import CameraOptions, CameraState, Frame, FrameSource

Size = tuple[int, int]

GREY_HEIGHT_PX = 288
# The first frame may take this many timeouts, as the sensor discards frames while the exposure settles.
START_UP_FACTOR = 2.5
CLOSE_TIMEOUT_S = 5.0
# Frame buffers: one being copied, one queued for a late reader, and two for the sensor to miss no frame.
BUFFERS = 4

# libcamera's AfModeEnum, AfTriggerEnum, AfStateEnum and AeFlickerModeEnum.
MANUAL_FOCUS, FOCUS_ON_TRIGGER, CONTINUOUS_FOCUS = 0, 1, 2
START_SCAN = 0
SCANNING, FOCUSED = 1, 2
MANUAL_FLICKER = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SensorMode:
    """A mode that sees the sensor's whole field, and the width that we scale it to."""

    size: Size
    bit_depth: int = 10
    width: int = 1280


# Left to itself picamera2 picks the mode by the picture's size, and some modes crop the tray away.
MODES = {
    "ov5647": SensorMode((1296, 972), width=1296),
    "imx219": SensorMode((1640, 1232)),
    "imx708": SensorMode((2304, 1296), width=1536),
    "imx477": SensorMode((2028, 1520), bit_depth=12),
}


class PiLens:
    """libcamera's autofocus. picamera2's own `autofocus_cycle` would swallow the frames meanwhile."""

    scan_s = SETTLE_S

    def __init__(self, send: Callable[[dict[str, Any]], None]) -> None:
        self.scanning = False
        self.position: float | None = None
        self._send = send
        self.release()

    def update(self, metadata: dict[str, Any]) -> None:
        state = metadata.get("AfState")  # The state reads as idle while the lens is held.
        self.scanning = state == SCANNING
        self.position = metadata.get("LensPosition") if self._held or state == FOCUSED else None

    def scan(self) -> None:
        self._held = False
        self._send({"AfMode": FOCUS_ON_TRIGGER, "AfTrigger": START_SCAN})

    def hold(self, position: float) -> None:
        self._held = True
        self._send({"AfMode": MANUAL_FOCUS, "LensPosition": position})

    def release(self) -> None:
        self._held = False
        self._send({"AfMode": CONTINUOUS_FOCUS})


class PiCamera(FrameSource):
    """The first ribbon-cable camera. After a CameraError, close it and open a new one."""

    live = True

    def __init__(self, options: CameraOptions) -> None:
        self._options = options
        self._camera = _open_first_camera()
        self._closed = False
        self.name = f"Pi camera {self._camera.camera_properties['Model']}"
        # Controls wait here for the thread that reads the frames: picamera2 loses those set in between.
        self._wanted = self._rate_controls(idle=False) | _lock_controls(CameraState())
        self._wanted |= {"AeFlickerMode": MANUAL_FLICKER, "AeFlickerPeriod": round(5e5 / options.mains_hz)}
        self._wanted_lock = threading.Lock()
        self._lens = PiLens(self._send)
        self._focus = FocusControl(self._lens) if "AfMode" in self._camera.camera_controls else None
        try:
            self._grey_size = self._start()
        except Exception as error:  # The failures of libcamera have no common class.
            self.close()
            raise CameraError(
                f"The Pi camera would not start ({error}). Reboot, or lower `width` in the settings."
            ) from error

    def frames(self) -> Iterator[Frame]:
        for index in itertools.count():
            try:
                frame = self._capture(index, self._options.timeout_s * (1 if index else START_UP_FACTOR))
            except TimeoutError as error:
                raise CameraError(
                    "The Pi camera stopped sending pictures. Switch off, and reseat both ends of its ribbon."
                ) from error
            except (OSError, RuntimeError) as error:
                raise CameraError(f"The Pi camera failed ({error}). Check its ribbon cable.") from error
            if frame:
                yield frame

    def set_idle(self, idle: bool) -> None:
        self._send(self._rate_controls(idle))

    def lock(self, state: CameraState) -> None:
        with self._wanted_lock:
            self._wanted.pop("ColourGains", None)
            self._wanted |= _lock_controls(state)
        if self._focus:
            self._focus.lock_wanted = state.lens_position is not None

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            close_within(CLOSE_TIMEOUT_S, self._shut_down)

    def _start(self) -> Size:
        """Configure once, as every further configuration takes memory. Return the grey stream's size."""
        mode = _sensor_mode(self._camera)
        main = _scaled(mode.size, min(self._options.width or mode.width, mode.size[0]))
        grey_width = round(GREY_HEIGHT_PX * mode.size[0] / mode.size[1] / 32) * 32
        grey = (grey_width, GREY_HEIGHT_PX) if main[1] > GREY_HEIGHT_PX else main
        configuration = self._camera.create_preview_configuration(
            main={"size": main, "format": "RGB888"},  # Despite the name, its bytes come as B, G, R.
            lores={"size": grey, "format": "YUV420"},
            sensor={"output_size": mode.size, "bit_depth": mode.bit_depth},
            controls=self._take_controls(),
            buffer_count=BUFFERS,
            queue=True,  # Otherwise a frame is lost whenever it comes a moment before we ask for it.
        )
        self._camera.start(configuration)
        width, height = self._camera.camera_config["lores"]["size"]
        return width, height

    def _capture(self, index: int, timeout_s: float) -> Frame | None:
        """None for a frame that is not needed, whose megabytes are then not copied."""
        with self._camera.captured_request(wait=timeout_s) as request:
            metadata = request.get_metadata()
            time_s = metadata.get("SensorTimestamp", time.monotonic_ns()) / 1e9
            if not self._is_wanted(time_s):
                return None
            image, small = request.make_array("main"), request.make_array("lores")
            if controls := self._take_controls():
                with request.lock:  # Recycling a buffer on picamera2's thread clears the controls.
                    self._camera.set_controls(controls)
        width, height = self._grey_size
        self._lens.update(metadata)
        frame = Frame(index, time_s, image, small[:height, :width], camera=_state(metadata, self._lens))
        if self._focus:
            self._focus.see(frame)
        return frame

    def _send(self, controls: dict[str, Any]) -> None:
        with self._wanted_lock:
            self._wanted |= controls

    def _take_controls(self) -> dict[str, Any]:
        """Return the controls that are waiting, less those that this camera would refuse."""
        with self._wanted_lock:
            wanted, self._wanted = self._wanted, {}
        return {name: value for name, value in wanted.items() if name in self._camera.camera_controls}

    def _rate_controls(self, idle: bool) -> dict[str, Any]:
        duration_us = round(1e6 / self._options.rate(idle))
        return {"FrameDurationLimits": (duration_us, duration_us)}

    def _shut_down(self) -> None:
        try:
            # Without this, stopping waits for ever behind a capture that timed out.
            self._camera.cancel_all_and_flush()
            self._camera.close()
        except Exception as error:
            log.warning("The Pi camera did not close cleanly: %s", error)


def _open_first_camera() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        from picamera2 import Picamera2  # The import itself probes the video devices.
    except ImportError as error:
        raise CameraError(
            "There is no Pi camera here: picamera2 is not installed. "
            "On a Pi, run dicecam's installer; elsewhere give --source webcam or a video file."
        ) from error
    except ValueError as error:
        raise CameraError(
            "picamera2 was built for another numpy than this one. Run dicecam's installer again."
        ) from error
    try:
        if not any("/usb" not in camera["Id"] for camera in Picamera2.global_camera_info()):
            raise IndexError
        return Picamera2()
    except IndexError as error:
        raise CameraError(
            "No Pi camera is connected. Switch off and check both ends of its ribbon cable, "
            "or use webcam as the source for a USB camera."
        ) from error
    except (OSError, RuntimeError) as error:
        raise CameraError(
            "The Pi camera is busy or not allowed. Close the program that uses it, "
            "and check that you are in the group video."
        ) from error


def _sensor_mode(camera: Any) -> SensorMode:
    # A model's name may list variants, as imx708_wide_noir does.
    model = str(camera.camera_properties["Model"]).partition("_")[0]
    if model in MODES:
        return MODES[model]
    width, height = camera.sensor_resolution
    bits = re.search(r"\d+", str(camera.sensor_format))
    binning = 2 if width > 3000 else 1
    return SensorMode((width // binning, height // binning), int(bits[0]) if bits else 10)


def _scaled(size: Size, width: int) -> Size:
    """Keep the mode's shape, as any other shape is cropped from it. Both sides must be even."""
    return width // 2 * 2, round(width * size[1] / size[0] / 2) * 2


def _lock_controls(state: CameraState) -> dict[str, Any]:
    # An exposure or gain of 0 is automatic. AeEnable would not do: it fights with manual values.
    controls: dict[str, Any] = {
        "ExposureTime": state.exposure_us or 0,
        "AnalogueGain": state.gain or 0.0,
        "AwbEnable": state.colour_gains is None,
    }
    if state.colour_gains is not None:
        controls["ColourGains"] = state.colour_gains
    return controls


def _state(metadata: dict[str, Any], lens: PiLens) -> CameraState:
    gains = metadata.get("ColourGains")
    return CameraState(
        metadata.get("ExposureTime"),
        metadata.get("AnalogueGain"),
        (gains[0], gains[1]) if gains else None,
        lens.position,
    )
