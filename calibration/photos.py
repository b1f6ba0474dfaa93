"""Reads photos with a stored calibration, wherever a photo shows the rig that it was made on."""

from collections.abc import Sequence
from pathlib import Path

from calibration import file
from calibration.change import RigCheck
from calibration.errors import CalibrationError, Note, note
from calibration.file import Calibration
from calibration.reader import CalibratedReader
from vision.pictures import size_of
from vision.reader import Reader
from vision.reading import Box, Image, Reading


def reader_for(image: Image, reader: Reader, stored: Calibration) -> CalibratedReader:
    """Taught faces apply to any picture, but the profile only to one that matches it."""
    fits = stored.profile is not None and RigCheck(stored.profile).change(image) is None
    profile = stored.profile if fits else None
    return CalibratedReader(reader, profile, stored.templates, stored.drawn_for(size_of(image)))


class PhotoReader:
    """The reader for `dicecam read --data`. A calibration that can't be used is a notice, not an error."""

    def __init__(self, data: Path, reader: Reader) -> None:
        self.notices: list[Note] = []
        self._reader = reader
        try:
            self._stored = file.load(data)
        except CalibrationError as error:
            self._stored = Calibration()
            self.notices.append(note("not_loaded", cause=error.note))

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        return reader_for(image, self._reader, self._stored).read(image, size, boxes)
