"""Reads photos with a stored calibration, wherever a photo shows the rig that it was made on."""

from collections.abc import Sequence
from pathlib import Path

from calibration import file
from calibration.change import RigCheck
from calibration.drawn import AreaReader
from calibration.errors import CalibrationError
from calibration.profile import RigProfile
from calibration.reader import RigReader
from calibration.taught import with_templates
from calibration.templates import TemplateSet
from vision.pictures import size_of
from vision.reader import Reader
from vision.reading import Box, Image, Reading


class CheckedReader:
    """Uses the profile for each picture that matches it, and the plain reader for any other."""

    def __init__(self, reader: Reader, profile: RigProfile, templates: TemplateSet | None = None) -> None:
        self._plain, self._fitted = reader, RigReader(reader, profile, templates)
        self._check = RigCheck(profile)

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        return (self._plain if self._check.change(image) else self._fitted).read(image, size, boxes)


class PhotoReader:
    """The reader for `dicecam read --data`. A calibration that can't be used is a notice, not an error."""

    def __init__(self, data: Path, reader: Reader) -> None:
        self.notices: list[str] = []
        try:
            stored = file.load(data)
        except CalibrationError as error:
            stored = file.Calibration()
            self.notices.append(f"{error} Reading without it.")
        fitted = CheckedReader(reader, stored.profile, stored.templates) if stored.profile else reader
        self._stored, self._reader = stored, with_templates(fitted, stored.templates)

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        area = self._stored.drawn_for(size_of(image))
        return (AreaReader(self._reader, area) if area else self._reader).read(image, size, boxes)
