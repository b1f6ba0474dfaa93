"""How calibration tells the application things: by codes, which pi/language/calibration.py puts in words.

Importing this does not load OpenCV.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dicecam.errors import DicecamError


@dataclass(frozen=True)
class Note:
    """A finding, a piece of advice, a prompt or a notice."""

    code: str
    details: Mapping[str, Any]


def note(code: str, /, **details: object) -> Note:
    return Note(code, details)


class CalibrationError(DicecamError):
    """Something could not be learned, stored or used."""

    def __init__(self, code: str, /, **details: object) -> None:
        super().__init__(code)
        self.note = Note(code, details)
