"""Which of Linux's video devices is a USB camera. On a Pi, the ribbon camera and the codecs are some too."""

from pathlib import Path

from hardware.errors import CameraError

DEVICES = Path("/sys/class/video4linux")
# The first is used up to the Pi 4, and the second on the Pi 5. They give only raw sensor data.
RIBBON_DRIVERS = ("unicam", "rp1-cfe")


def first_usb_camera() -> int:
    """Return its number. Where the system lists no devices, as off Linux, that is 0."""
    numbers = sorted(int(path.name.removeprefix("video")) for path in DEVICES.glob("video[0-9]*"))
    for number in numbers:
        bus = (DEVICES / f"video{number}" / "device" / "subsystem").resolve().name
        # A webcam's second device carries only metadata.
        if bus == "usb" and _attribute(number, "index") == "0":
            return number
    if numbers:
        raise CameraError("No USB camera is connected. Plug one in, or give picamera for a ribbon camera.")
    return 0


def refuse_ribbon_camera(number: int) -> None:
    if _attribute(number, "name").startswith(RIBBON_DRIVERS):
        raise CameraError(
            f"webcam:{number} is the camera on the ribbon cable. "
            "Give picamera for that one, or webcam with no number for the first USB camera."
        )


def _attribute(number: int, name: str) -> str:
    try:
        return (DEVICES / f"video{number}" / name).read_text(errors="replace").strip()
    except OSError:  # There is no such device, or it was unplugged just now.
        return ""
