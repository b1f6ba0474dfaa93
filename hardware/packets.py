"""One frame as bytes: a line of JSON, then its pictures. Recordings and the shared camera both use it."""

import json
import math
import zlib
from dataclasses import asdict
from typing import IO, Any, Literal

import cv2
import numpy as np

from hardware.frames import CameraState, Frame, Image
from hardware.panel import BUTTONS, Edge

Coding = Literal["jpeg", "png", "raw"]

MAX_HEADER_BYTES = 1 << 16
MAX_PICTURE_BYTES = 1 << 27
_PARAMETERS = {
    "jpeg": [cv2.IMWRITE_JPEG_QUALITY, 95],
    "png": [cv2.IMWRITE_PNG_COMPRESSION, 1],
}


class CutShortError(Exception):
    """The bytes end in the middle of a frame."""


def pack(frame: Frame, coding: Coding) -> bytes:
    """Return the frame's bytes. The small grey picture, which shows movement, is never lossy."""
    header: dict[str, Any] = {"time_s": frame.time_s}
    header["image"], body = _pack_picture(frame.image, coding)
    if frame.grey is not None:
        header["grey"], grey = _pack_picture(frame.grey, "raw" if coding == "raw" else "png")
        body += grey
    if frame.presses:
        header["presses"] = [asdict(edge) for edge in frame.presses]
    if frame.camera:
        header["camera"] = asdict(frame.camera)
    return json_line(header) + body


def json_line(message: dict[str, Any]) -> bytes:
    return json.dumps(message).encode() + b"\n"


def read_header(stream: IO[bytes]) -> dict[str, Any] | None:
    """Return the next line of JSON, or None at the end. Raise ValueError if it is something else."""
    line = stream.readline(MAX_HEADER_BYTES)
    if not line:
        return None
    if not line.endswith(b"\n") and len(line) < MAX_HEADER_BYTES:
        raise CutShortError
    header = json.loads(line)
    if not isinstance(header, dict):
        raise ValueError("a header is not an object")
    return header


def unpack(header: dict[str, Any], stream: IO[bytes], index: int) -> Frame:
    """Read the pictures that follow `header`. Raise ValueError if they are damaged."""
    try:
        frame = Frame(
            index,
            float(header["time_s"]),
            _read_picture(header["image"], stream),
            _read_picture(header["grey"], stream) if "grey" in header else None,
            tuple(map(edge_from, header.get("presses", ()))),
            CameraState.from_json(header["camera"]) if "camera" in header else None,
        )
    except (AttributeError, KeyError, TypeError, cv2.error) as error:
        raise ValueError("a frame's header is wrong") from error
    if not math.isfinite(frame.time_s) or frame.image.shape[2:] != (3,):
        raise ValueError("a frame has no time or no colour")
    return frame


def edge_from(fields: dict[str, Any]) -> Edge:
    if fields["button"] not in BUTTONS:
        raise ValueError("no such button")
    return Edge(fields["button"], bool(fields["down"]), float(fields["time_s"]))


def _pack_picture(picture: Image, coding: Coding) -> tuple[dict[str, Any], bytes]:
    if coding == "raw":
        return {"bytes": picture.size, "shape": picture.shape}, picture.tobytes()
    body = cv2.imencode(f".{coding}", picture, _PARAMETERS[coding])[1].tobytes()
    return {"bytes": len(body), "crc32": zlib.crc32(body)}, body


def _read_picture(fields: dict[str, Any], stream: IO[bytes]) -> Image:
    if not 0 < fields["bytes"] <= MAX_PICTURE_BYTES:
        raise ValueError("a picture's size is wrong")
    body = stream.read(fields["bytes"])
    if len(body) < fields["bytes"]:
        raise CutShortError
    values = np.frombuffer(body, np.uint8)
    if "shape" in fields:
        return values.reshape(fields["shape"])
    picture = cv2.imdecode(values, cv2.IMREAD_ANYCOLOR) if zlib.crc32(body) == fields["crc32"] else None
    if picture is None:
        raise ValueError("a picture is damaged")
    return picture
