"""Turn the name of a source into frames. OpenCV, PyAV and picamera2 load only when needed."""

import re
from pathlib import Path

from hardware.errors import CameraError, SourceError
from hardware.frames import CameraOptions, FrameSource
from hardware.video_devices import first_usb_camera, refuse_ribbon_camera

PI_CAMERA = "picamera"
WEBCAM = "webcam"
STREAMS = ("http://", "https://", "rtsp://", "rtsps://")


def is_live(name: str) -> bool:
    """Tell whether `name` is a camera rather than a file."""
    return name in (PI_CAMERA, WEBCAM) or name.startswith(f"{WEBCAM}:") or _is_stream(name)


def open_source(
    name: str, options: CameraOptions | None = None, data: Path | None = None, *, pause_game: bool = False
) -> FrameSource:
    """Open `picamera`, `webcam`, `webcam:N`, a stream, a video file, a folder of frames or a recording.

    If `dicecam serve` is running on the folder `data`, a camera's frames come from it, and `pause_game`
    asks it to score nothing until this source is closed.
    """
    if not is_live(name):
        return _open_path(name)
    number = _webcam_number(name) if name.startswith(WEBCAM) else None
    if data is not None:
        from hardware.borrowing import borrow_camera

        if borrowed := borrow_camera(data, pause_game=pause_game):
            return borrowed
    if name == PI_CAMERA:
        from hardware.pi_camera import PiCamera

        return PiCamera(options or CameraOptions())
    if _is_stream(name):
        from hardware.network_camera import NetworkCamera

        return NetworkCamera(name, options or CameraOptions())
    from hardware.webcam import Webcam

    if number is None:
        number = first_usb_camera()
    refuse_ribbon_camera(number)
    return Webcam(number, options or CameraOptions())


def _is_stream(name: str) -> bool:
    return name.lower().startswith(STREAMS)


def _webcam_number(name: str) -> int | None:
    _, colon, number = name.partition(":")
    if colon and not re.fullmatch(r"[0-9]{1,3}", number):
        raise CameraError(f"{name!r} is no webcam. Give webcam alone, or with a number, as in webcam:0.")
    return int(number) if colon else None


def _open_path(name: str) -> FrameSource:
    path = Path(name)
    try:
        if not name or not path.exists():
            raise SourceError(
                f"There is no file or folder {name!r}. "
                "Give a video, a folder of frames, a recording, picamera, webcam, "
                "or an rtsp:// or http:// stream."
            )
        if path.is_dir():
            from hardware.folder import FrameFolder

            return FrameFolder(path)
        return _open_file(path)
    except OSError as error:
        raise SourceError(f"Can't read {path}: {error.strerror}. Check its name and permissions.") from error


def _open_file(path: Path) -> FrameSource:
    from hardware.recording import Recording, is_recording

    if not path.is_file():
        raise SourceError(f"{path} is not an ordinary file. For a camera, give picamera or webcam.")
    if path.stat().st_size == 0:
        raise SourceError(f"{path} is empty. Copy or record it again.")
    if is_recording(path):
        return Recording(path)
    from hardware.video import VideoFile

    return VideoFile(path)
