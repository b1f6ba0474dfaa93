"""A report, and the ZIP file that holds it."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pi.errors import DicecamError
from scoring.moves import FACES

FORMAT, VERSION = "dicecam-report", 1
MAX_BYTES = 10_000_000
LONGEST_S = 120.0
FILE_NAME = "dicecam-report.zip"

Right: TypeAlias = list[int] | Literal["nothing", "question"]
Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class StoredFrame:
    time_s: float
    jpeg: bytes = field(repr=False)
    whole: bool  # True for a keyframe, and False for a thumbnail.
    after_stall: bool = False


@dataclass(frozen=True)
class Call:
    """Something that the game told the tray."""

    time_s: float
    after: int  # How many events had come before the call.
    name: str  # It is "expect", "accept" or "dismiss".
    counts: list[int] | None = None
    stay: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    right: Right
    from_s: float  # The events until this time belong to the throw before.
    until_s: float
    events: list[Json]
    calls: list[Call]
    accept_placed: bool
    frames: list[StoredFrame]
    calibration: bytes = field(repr=False)
    game: Json = field(default_factory=dict)


def is_right(value: object) -> bool:
    faces = isinstance(value, list) and bool(value) and all(type(v) is int and v in FACES for v in value)
    return faces or value in ("nothing", "question")


def pack(report: Report) -> bytes:
    document = {"format": FORMAT, "version": VERSION, **asdict(report)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("calibration.json", document.pop("calibration"), zipfile.ZIP_DEFLATED)
        for number, frame in enumerate(document["frames"]):
            archive.writestr(_frame_name(number), frame.pop("jpeg"))
        archive.writestr("report.json", json.dumps(document, indent=1), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def load(path: Path) -> Report:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > 2 * MAX_BYTES:
                raise ValueError("larger than any report")
            return _parse(archive, path)
    except OSError as error:
        raise DicecamError(f"Can't read {path}: {error.strerror}. Check its name and permissions.") from error
    except (zipfile.BadZipFile, zlib.error, ValueError, TypeError, LookupError, RuntimeError) as error:
        raise DicecamError(f"{path} is no dicecam report, or is damaged. Copy it again.") from error


def _parse(archive: zipfile.ZipFile, path: Path) -> Report:
    stored = json.loads(archive.read("report.json"))
    if stored["format"] == FORMAT and stored["version"] > VERSION:
        raise DicecamError(f"{path} is from a newer dicecam. Upgrade dicecam to replay it.")
    frames = [
        StoredFrame(**each, jpeg=archive.read(_frame_name(n))) for n, each in enumerate(stored["frames"])
    ]
    times = [*(frame.time_s for frame in frames), stored["until_s"]]
    in_order = times == sorted(times) and times[-1] - times[0] <= 2 * LONGEST_S
    if not (stored["format"] == FORMAT and frames[0].whole and in_order and is_right(stored["right"])):
        raise ValueError("its parts do not fit together")
    return Report(
        stored["right"],
        float(stored["from_s"]),
        stored["until_s"],
        [{"event": each["event"], "values": list(each["values"]), **each} for each in stored["events"]],
        [Call(**each) for each in stored["calls"]],
        stored["accept_placed"],
        frames,
        archive.read("calibration.json"),
        stored["game"],
    )


def _frame_name(number: int) -> str:
    return f"frames/{number:04}.jpg"
