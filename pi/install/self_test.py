"""What a new install must do before it replaces the old one: load the service, and read a picture."""

import importlib
import sys

from pi.doctor.picture import speed
from vision.reader import Reader


def main() -> int:
    for module in ("gpiozero", "pi.cli.serve", "pi.learning", "pi.web.server"):
        importlib.import_module(module)
    finding = speed(Reader())
    print(f"    {finding.found}")
    return 1 if finding.status == "fail" else 0


if __name__ == "__main__":
    sys.exit(main())
