"""A frame, and what every source of frames offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from hardware.panel import Edge

if TYPE_CHECKING:
    from numpy.typing import NDArray

Image: TypeAlias = "NDArray[Any]"

USUAL_FPS = 30.0
PICTURE_SUFFIXES = {
    *(".avif", ".bmp", ".heic", ".heif", ".jpeg", ".jpg"),
    *(".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"),
}


@dataclass(frozen=True)
class CameraOptions:
    """How a live camera is run."""

    fps: float = USUAL_FPS
    idle_fps: float = 10.0  # This is the lowest rate at which a throw is still followed.
    width: int | None = None  # It is in pixels. None picks what suits the camera.
    timeout_s: float = 2.0  # Without a frame for this long, the camera has stalled.
    mains_hz: int = 50  # Lamps flicker at twice this rate.

    def rate(self, idle: bool) -> float:
        return min(self.idle_fps, self.fps) if idle else self.fps


@dataclass(frozen=True)
class CameraState:
    """A camera's exposure, white balance and focus. None is unknown or, when locking, automatic."""

    exposure_us: int | None = None
    gain: float | None = None
    colour_gains: tuple[float, float] | None = None  # They are for red and blue.
    lens_position: float | None = None  # A Pi camera gives it in dioptres, and only while in focus.

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        exposure, gain, colours, lens = (
            fields.get(name) for name in ("exposure_us", "gain", "colour_gains", "lens_position")
        )
        return cls(
            None if exposure is None else int(exposure),
            None if gain is None else float(gain),
            None if colours is None else (float(colours[0]), float(colours[1])),
            None if lens is None else float(lens),
        )


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture and when it was taken. Its arrays are never written to again."""

    index: int  # The first frame is 0.
    time_s: float  # It only ever rises. Files count from their start, and cameras use time.monotonic().
    image: Image  # It is a (height, width, 3) uint8 array in BGR order.
    grey: Image | None = None  # This is a small uint8 copy, from cameras that make one for free.
    presses: tuple[Edge, ...] = ()  # These are the recorded button edges since the frame before.
    camera: CameraState | None = None  # Some cameras tell the settings that they took it with.


class FrameSource(ABC):
    """A camera, a clip, a folder or a recording. One thread reads it and closes it."""

    name = "camera"  # Messages call the source by this name.
    live = False  # Live frames come in real time, and are lost when not taken.
    fault: str | None = None  # It says why a camera that is being reopened has no frames just now.
    _is_wanted: Callable[[float], bool] = staticmethod(lambda time_s: True)

    @abstractmethod
    def frames(self) -> Iterator[Frame]:
        """Yield frames in order until the source ends. Raise HardwareError if it fails."""

    def close(self) -> None:  # noqa: B027
        """Free the device or file. Closing twice is harmless."""

    def interrupt(self) -> None:  # noqa: B027
        """From any thread: make a `frames()` that is waiting for a camera to come back end soon."""

    def set_idle(self, idle: bool) -> None:  # noqa: B027
        """From any thread: drop to a low frame rate, or return to the full one. Files ignore it."""

    def skip_unless(self, wanted: Callable[[float], bool]) -> None:
        """Save the work of making frames whose times are not `wanted`, which any thread may then ask."""
        self._is_wanted = wanted

    def lock(self, state: CameraState) -> None:  # noqa: B027
        """From any thread: fix the values given and make the rest automatic. Files ignore it.

        Any lens position asks for the focus to be locked, wherever the camera finds the picture sharp.
        """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
