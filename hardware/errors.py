"""What can go wrong with a camera, a file of frames or the pins."""

from dicecam.errors import DicecamError


class HardwareError(DicecamError):
    """A device or a source failed. The message names the cause and the cure."""


class SourceError(HardwareError):
    """A file or folder of frames can't be read or written."""


class CameraError(HardwareError):
    """A live camera is missing, busy, stalled or unplugged. Opening it again may help."""


class ServiceError(CameraError):
    """The running `dicecam serve`, which holds the camera, can't be reached or refuses a request."""


class GpioError(HardwareError):
    """The buttons and LEDs can't be reached."""


class NoGpioError(GpioError):
    """This computer has no Raspberry Pi pin header at all."""
