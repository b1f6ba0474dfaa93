"""The calibration file: one small, versioned JSON document, replaced in one step."""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from calibration.area import Area
from calibration.errors import CalibrationError
from calibration.profile import RigProfile
from calibration.templates import Template, TemplateSet
from dicecam.atomic import replacing

FILE_NAME = "calibration.json"
VERSION = 1
MAX_BYTES = 4_000_000  # The largest file that dicecam writes is about a tenth of this.
# These fields have another word as their key in the file. Version 1 fixed the keys.
_KEYS = {"geometry": "view", "background": "backdrop", "false_dice": "phantoms", "sample": "occasion"}


class DamagedFileError(CalibrationError):
    """The file holds nothing that can be used, so it may be replaced. One from a newer dicecam may not."""


@dataclass(frozen=True)
class DrawnArea:
    """An area that was drawn on a picture of size `frame` while no profile was in use."""

    area: Area
    frame: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Calibration:
    """The rig and the dice are learned apart, and either outlives a change of the other."""

    profile: RigProfile | None = None
    templates: TemplateSet = field(default_factory=TemplateSet)
    drawn: DrawnArea | None = None  # It is kept here until a profile takes it over.

    def drawn_for(self, frame: tuple[int, int]) -> Area | None:
        return self.drawn.area if self.drawn and self.drawn.frame == frame else None


class _Document(BaseModel):
    """What the files of every version have in common."""

    format: Literal["dicecam-calibration"]
    version: int
    checksum: Any = None
    content: Any = None


class _Content(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: _KEYS.get(name, name), allow_inf_nan=False)

    setup: RigProfile | None
    examples: tuple[Template, ...]
    disputes: tuple[Template, ...]
    drawn: DrawnArea | None = None  # The first files of version 1 have no such key.

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if (profile := self.setup) and not (
            cv2.contourArea(np.array(profile.area.outline, np.float32)) > 0 and min(profile.die_px_range) > 0
        ):
            raise ValueError("impossible measurements")
        return self


def load(folder: Path) -> Calibration:
    """What is stored in `folder`; an empty calibration if nothing is."""
    path = folder / FILE_NAME
    try:
        with path.open("rb") as file:
            document = _Document.model_validate(json.loads(file.read(MAX_BYTES)))
        if document.version > VERSION:
            raise CalibrationError("newer_file", path=str(path))
        if document.checksum != _checksum(document.content):
            raise DamagedFileError("damaged_file", path=str(path))
        content = _Content.model_validate(document.content)
    except (FileNotFoundError, NotADirectoryError):
        return Calibration()
    except OSError as error:
        raise CalibrationError("unreadable_file", path=str(path), why=error.strerror) from error
    except (ValueError, RecursionError, cv2.error) as error:
        raise DamagedFileError("damaged_file", path=str(path)) from error
    return Calibration(content.setup, TemplateSet(content.examples, content.disputes), content.drawn)


def save(folder: Path, calibration: Calibration) -> None:
    """After a power cut the file is the old one or the new one, whole."""
    path, templates = folder / FILE_NAME, calibration.templates
    with suppress(DamagedFileError):
        load(folder)  # This refuses a newer dicecam's file.
    content = _Content.model_construct(
        setup=calibration.profile,
        examples=templates.accepted,
        disputes=templates.disputed,
        drawn=calibration.drawn,
    ).model_dump(mode="json", by_alias=True)
    document = _Document(
        format="dicecam-calibration", version=VERSION, checksum=_checksum(content), content=content
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(document.model_dump()) + "\n", encoding="utf-8")
            draft.chmod(0o660)  # The service and the login user share the folder through its group.
    except OSError as error:
        raise CalibrationError("unwritable_file", path=str(path), why=error.strerror) from error


def forget(folder: Path) -> bool:
    """Delete the file. False if there was none."""
    try:
        (folder / FILE_NAME).unlink()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise CalibrationError("undeletable_file", path=error.filename, why=error.strerror) from error
    return True


def stamp(folder: Path) -> tuple[int, int] | None:
    """Changes whenever the file is replaced."""
    try:
        status = (folder / FILE_NAME).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _checksum(content: object) -> int:
    """Catches a changed digit, which would still be good JSON."""
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())
