"""The types of the pictures in the calibration file, which holds them as base64 text."""

import base64
from functools import partial
from typing import Annotated

import cv2
import numpy as np
from pydantic import AfterValidator, PlainSerializer, PlainValidator

from calibration.patches import PATCH_PX
from vision.reading import Image


def _encode(suffix: str, picture: Image) -> str:
    return base64.b64encode(cv2.imencode(suffix, picture)[1].tobytes()).decode()


def _decode(mode: int, text: object) -> Image:
    data = np.frombuffer(base64.b64decode(str(text)), np.uint8)
    if not data.size or (picture := cv2.imdecode(data, mode)) is None:
        raise ValueError("not a picture")
    return np.asarray(picture)


def _of_patch_size(picture: Image) -> Image:
    if picture.shape != (PATCH_PX, PATCH_PX):
        raise ValueError("not a patch")
    return picture


Photo = Annotated[
    Image, PlainValidator(partial(_decode, cv2.IMREAD_COLOR)), PlainSerializer(partial(_encode, ".jpg"))
]
Patch = Annotated[
    Image,
    PlainValidator(partial(_decode, cv2.IMREAD_GRAYSCALE)),
    AfterValidator(_of_patch_size),
    PlainSerializer(partial(_encode, ".png")),
]
