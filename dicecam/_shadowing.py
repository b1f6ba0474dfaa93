"""dicecam's packages have everyday names, and Python finds a user's file of the same name first."""

import sys
from importlib.util import find_spec
from pathlib import Path

from dicecam.errors import DicecamError

PACKAGES = ("calibration", "hardware", "pi", "scoring", "vision")


def refuse_shadowed_packages() -> None:
    home = Path(__file__).resolve().parents[1]
    for name in PACKAGES:
        spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
        if not (spec and spec.origin):
            continue
        found = Path(spec.origin).resolve()
        if found != home / name / "__init__.py":
            theirs = found.parent if found.stem == "__init__" else found
            raise DicecamError(
                f"{theirs} shadows dicecam's own package '{name}'. "
                f"Rename it, for example to my_{theirs.name}."
            )
