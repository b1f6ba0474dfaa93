"""The calibration file: one small, versioned JSON document, replaced in one step."""

import base64
import json
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from calibration.area import Area
from calibration.camera import CameraSettings
from calibration.errors import CalibrationError
from calibration.faces import PATCH_PX
from calibration.geometry import CameraGeometry
from calibration.profile import RigProfile
from calibration.templates import Template, TemplateSet
from dicecam.atomic import replacing
from scoring.message import msg
from vision.reading import Image

FILE_NAME = "calibration.json"
FORMAT, VERSION = "dicecam-calibration", 1
MAX_BYTES = 4_000_000  # the largest that dicecam writes is about a tenth of this
# Fields whose key in the file is another word. Version 1 fixed the keys.
_KEYS = {"geometry": "view", "background": "backdrop", "false_dice": "phantoms", "sample": "occasion"}
_FIELDS = {key: name for name, key in _KEYS.items()}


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
    drawn: DrawnArea | None = None  # until a profile takes it over

    def drawn_for(self, frame: tuple[int, int]) -> Area | None:
        return self.drawn.area if self.drawn and self.drawn.frame == frame else None


def load(folder: Path) -> Calibration:
    """What is stored in `folder`; an empty calibration if nothing is."""
    path = folder / FILE_NAME
    try:
        with path.open("rb") as file:
            return _parse(json.loads(file.read(MAX_BYTES)), path)
    except (FileNotFoundError, NotADirectoryError):
        return Calibration()
    except OSError as error:
        raise CalibrationError(f"Can't read {path} ({error.strerror}): check its permissions.") from error
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, cv2.error) as error:
        raise DamagedFileError(msg("{path} is damaged: calibrate again to replace it.", path=path)) from error


def save(folder: Path, calibration: Calibration) -> None:
    """After a power cut the file is the old one or the new one, whole."""
    path = folder / FILE_NAME
    with suppress(DamagedFileError):
        load(folder)  # refuses a newer dicecam's file
    content = {
        "setup": _profile_json(calibration.profile) if calibration.profile else None,
        "examples": [_template_json(template) for template in calibration.templates.accepted],
        "disputes": [_template_json(template) for template in calibration.templates.disputed],
        "drawn": asdict(calibration.drawn) if calibration.drawn else None,
    }
    document = {"format": FORMAT, "version": VERSION, "checksum": _checksum(content), "content": content}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(document) + "\n", encoding="utf-8")
            draft.chmod(0o660)  # the service and the login user share the folder through its group
    except OSError as error:
        raise CalibrationError(
            f"Can't write {path} ({error.strerror}): free some space, or check its permissions."
        ) from error


def forget(folder: Path) -> bool:
    """Delete the file. False if there was none."""
    try:
        (folder / FILE_NAME).unlink()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise CalibrationError(
            f"Can't delete {error.filename} ({error.strerror}): check its permissions."
        ) from error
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


def _parse(document: Any, path: Path) -> Calibration:
    if document["format"] != FORMAT:
        raise ValueError("another program's file")
    if document["version"] > VERSION:
        raise CalibrationError(
            msg(
                "{path} is from a newer dicecam: upgrade, or reset the calibration.",
                path=path,
            )
        )
    content = document["content"]
    if document["checksum"] != _checksum(content):
        raise ValueError("wrong checksum")
    templates = TemplateSet(*(tuple(map(_template, content[kind])) for kind in ("examples", "disputes")))
    profile = _profile(content["setup"]) if content["setup"] else None
    drawn = _tuples(content.get("drawn"))  # the first files of this version have no such key
    return Calibration(profile, templates, drawn and DrawnArea(Area(**drawn["area"]), drawn["frame"]))


def _profile_json(profile: RigProfile) -> dict[str, Any]:
    return _renamed(asdict(profile) | {"background": _encode(profile.background, ".jpg")}, _KEYS)


def _profile(stored: Any) -> RigProfile:
    fields = _renamed(_tuples(stored), _FIELDS)
    parts: dict[str, Any] = {
        "geometry": CameraGeometry(**fields["geometry"]),
        "found_area": Area(**fields["found_area"]),
        "drawn_area": fields["drawn_area"] and Area(**fields["drawn_area"]),
        "camera": CameraSettings(**fields["camera"]),
        "background": _decode(fields["background"], cv2.IMREAD_COLOR),
    }
    profile = RigProfile(**fields | parts)
    if not (
        min(profile.die_px_range) > 0 and cv2.contourArea(np.array(profile.area.outline, np.float32)) > 0
    ):
        raise ValueError("impossible measurements")
    return profile


def _template_json(template: Template) -> dict[str, Any]:
    return _renamed(asdict(template) | {"patch": _encode(template.patch, ".png")}, _KEYS)


def _template(stored: Any) -> Template:
    fields = _renamed(stored, _FIELDS)
    fields["patch"] = _decode(fields["patch"], cv2.IMREAD_GRAYSCALE)
    template = Template(**fields)
    if template.value not in range(1, 7) or template.patch.shape != (PATCH_PX, PATCH_PX):
        raise ValueError("impossible template")
    return template


def _renamed(fields: Any, names: dict[str, str]) -> dict[str, Any]:
    return {names.get(name, name): fields[name] for name in fields}


def _tuples(stored: Any) -> Any:
    if isinstance(stored, dict):
        return {key: _tuples(value) for key, value in stored.items()}
    return tuple(map(_tuples, stored)) if isinstance(stored, list) else stored


def _encode(picture: Image, suffix: str) -> str:
    return base64.b64encode(cv2.imencode(suffix, picture)[1].tobytes()).decode()


def _decode(text: str, mode: int) -> Image:
    picture = cv2.imdecode(np.frombuffer(base64.b64decode(text), np.uint8), mode)
    if picture is None:
        raise ValueError("not a picture")
    return np.asarray(picture)
