"""What a new install must do before it replaces the old one: load the service, and read a picture."""

import importlib
import sys
from collections.abc import Sequence

from hardware.gpio_chip import import_lgpio
from pi.doctor.picture import known_picture
from vision.reader import Reader

SERVICE_MODULES = ("av", "gpiozero", "pillow_heif", "pi.cli.serve", "pi.assembly.calibrator", "pi.web.server")
ROOT_MODULES = ("pi.admin.__main__",)  # Without these, no later update could mend this one.


def main(pi_modules: Sequence[str] = ()) -> int:
    """`pi_modules` are the camera and GPIO libraries that the installer got from apt."""
    for module in (*ROOT_MODULES, *SERVICE_MODULES, *pi_modules):
        try:
            _load(module)
        except Exception as error:  # One built for another numpy or libcamera can raise anything.
            print(f"    {module} does not load: {error}")
            print("    Nothing was replaced. Bring the system up to date with: sudo apt full-upgrade")
            return 1
    finding = known_picture(Reader())
    print(f"    {finding.found}")
    return 1 if finding.status == "fail" else 0


def _load(module: str) -> None:
    if module == "lgpio":
        import_lgpio()
        importlib.import_module("gpiozero.pins.lgpio")
    else:
        importlib.import_module(module)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
