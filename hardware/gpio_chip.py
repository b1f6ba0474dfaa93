"""Find the chip behind a Pi's pin header, and make gpiozero use it through lgpio."""

import contextlib
import tempfile
from pathlib import Path
from typing import Any

from hardware.errors import GpioError

DEVICES = Path("/dev")
# The header's chip has had different numbers under different kernels, so it is known by its label.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


def open_header_chip() -> Any:
    """Return a gpiozero pin factory for the header."""
    lgpio = import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    from gpiozero.pins.local import LocalPiFactory

    class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
        def __init__(self, chip: int, handle: int) -> None:
            # Skips LGPIOFactory's own start, which in gpiozero 2.0.1 ignores the chip it is given.
            LocalPiFactory.__init__(self)
            self._chip, self._handle, self.pin_class = chip, handle, LGPIOPin

    return HeaderFactory(*_find_chip(lgpio))


def import_lgpio() -> Any:
    """Importing lgpio makes a pipe in the current folder, which may be read-only and is not ours."""
    try:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            import lgpio
    except (ImportError, OSError) as error:
        raise GpioError(f"Can't load lgpio ({error}). Run: sudo apt install python3-lgpio") from error
    return lgpio


def _find_chip(lgpio: Any) -> tuple[int, int]:
    """Return the header chip's number and an open handle to it."""
    suffixes = (path.name.removeprefix("gpiochip") for path in DEVICES.glob("gpiochip*"))
    for number in sorted(int(suffix) for suffix in suffixes if suffix.isdigit()):
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            if lgpio.gpio_get_chip_info(handle)[-1] in HEADER_LABELS:
                return number, handle
            lgpio.gpiochip_close(handle)
    raise GpioError("Can't open the Pi's pins. Run: sudo usermod -aG gpio $USER, and log in again.")
