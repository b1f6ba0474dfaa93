"""Frames from a folder of pictures, in natural order: frame2 comes before frame10."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps

from hardware.errors import SourceError
from hardware.frames import PICTURE_SUFFIXES, USUAL_FPS, Frame, FrameSource, Image

MAX_MEGAPIXELS = 60


class FrameFolder(FrameSource):
    """Pictures carry no times, so they are taken to be 1/30 s apart."""

    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._paths = sorted(filter(_is_picture, folder.iterdir()), key=_natural_order)
        if not self._paths:
            raise SourceError(f"{folder} holds no pictures. Give a folder of JPEG or PNG frames, or a video.")

    def frames(self) -> Iterator[Frame]:
        first_shape = None
        for index, path in enumerate(self._paths):
            image = _load(path)
            first_shape = first_shape or image.shape
            if image.shape != first_shape:
                raise SourceError(
                    f"{path} has another size than the frames before it. "
                    "Move it out of the folder, or use dicecam read for separate photos."
                )
            yield Frame(index, index / USUAL_FPS, image)


def _is_picture(path: Path) -> bool:
    hidden = path.name.startswith(".")  # macOS leaves a "._frame1.jpg" beside each file
    return path.suffix.lower() in PICTURE_SUFFIXES and not hidden and path.is_file()


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def _load(path: Path) -> Image:
    """Pillow refuses a damaged picture, where OpenCV prints a warning and fills the rest with grey."""
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(path) as picture:
            if picture.width * picture.height > MAX_MEGAPIXELS * 1e6:
                raise Pillow.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
                grey: Image = (np.asarray(picture) >> 8).astype(np.uint8)
                return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
            return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)
    except Pillow.DecompressionBombError as error:
        raise SourceError(f"{path} has over {MAX_MEGAPIXELS} megapixels. Scale the frames down.") from error
    except PermissionError as error:
        raise SourceError(f"Can't read {path}: {error.strerror}. Check its permissions.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise SourceError(f"{path} is not a picture, or it is damaged. Move it out of the folder.") from error
