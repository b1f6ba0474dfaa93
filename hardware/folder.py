"""Frames from a folder of pictures, in natural order: frame2 comes before frame10."""

import re
from collections.abc import Iterator
from pathlib import Path

from hardware.errors import SourceError
from hardware.frames import PICTURE_SUFFIXES, USUAL_FPS, Frame, FrameSource
from hardware.picture_file import open_photo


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
            image = open_photo(path).image
            first_shape = first_shape or image.shape
            if image.shape != first_shape:
                raise SourceError(
                    f"{path} has another size than the frames before it. "
                    "Move it out of the folder, or use dicecam read for separate photos."
                )
            yield Frame(index, index / USUAL_FPS, image)


def _is_picture(path: Path) -> bool:
    hidden = path.name.startswith(".")  # A Mac leaves a "._frame1.jpg" beside each file.
    return path.suffix.lower() in PICTURE_SUFFIXES and not hidden and path.is_file()


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name
