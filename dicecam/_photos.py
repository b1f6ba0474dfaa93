"""`dicecam.read`."""

import os
from functools import cache
from pathlib import Path

import numpy as np

from calibration.photos import PhotoReader
from dicecam.errors import DicecamError
from hardware.picture_file import open_photo
from vision.reader import Reader
from vision.reading import DiceReader, Image, Reading

_shared_reader = cache(Reader)


def read(image: str | os.PathLike[str] | Image, *, data: str | os.PathLike[str] | None = None) -> Reading:
    """Read the dice in a photo or a BGR array, with the calibration in the folder `data`, if one is given."""
    reader: DiceReader = _shared_reader() if data is None else PhotoReader(Path(data), _shared_reader())
    if isinstance(image, str | os.PathLike):
        photo = open_photo(Path(image))
        return reader.read(photo.image).scaled(photo.scale)
    return reader.read(_as_bgr(image))


def _as_bgr(image: object) -> Image:
    cure = "Give a photo's path, or a uint8 array of shape (height, width, 3) in BGR order."
    if not isinstance(image, np.ndarray):
        raise DicecamError(f"Can't read dice in a {type(image).__name__}. {cure}")
    planes = image[..., None] if image.ndim == 2 else image
    if planes.dtype != np.uint8 or planes.ndim != 3 or planes.shape[2] not in (1, 3, 4) or not planes.size:
        raise DicecamError(f"Can't read dice in a {image.dtype} array of shape {image.shape}. {cure}")
    return np.ascontiguousarray(planes.repeat(3, axis=2) if planes.shape[2] == 1 else planes[..., :3])
