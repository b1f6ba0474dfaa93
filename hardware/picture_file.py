"""Opens a photo, or one frame of a folder, as a viewer would show it, whatever way it was saved."""

import io
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageFile
import PIL.ImageOps

from hardware.errors import SourceError
from hardware.frames import Image

# JPEG is decoded at a reduced size. Others are decoded whole, WebP at 16 bytes a pixel.
# Pillow's PPM includes PGM.
MOST_MEGAPIXELS = {
    **dict.fromkeys(("JPEG", "MPO", "PNG", "BMP", "GIF"), 110),
    **dict.fromkeys(("WEBP", "TIFF", "HEIF", "AVIF", "PPM"), 52),
}
MOST_BYTES = 400_000_000
WORKING_PX = 2000  # Larger photos are reduced by a whole factor, to no less than this on the long side.
EXIF_ORIENTATION = 0x0112
END_OF_JPEG = b"\xff\xd9"
CURE = "Save it as JPEG or PNG, and try again."


@dataclass(frozen=True)
class Photo:
    image: Image
    scale: float  # So many pixels of the file lie along each pixel of `image`.


def _check_file(path: Path) -> None:
    if not path.exists():
        raise SourceError(f"{path} does not exist. Check the name.")
    if not path.is_file():
        raise SourceError(f"{path} is not a file. Name the photos themselves, as in {path / '*.jpg'}.")
    if not 0 < (size := path.stat().st_size) <= MOST_BYTES:
        problem = f"is over {MOST_BYTES // 10**6} MB. {CURE}" if size else "is empty. Copy it again."
        raise SourceError(f"{path} {problem}")


def _too_large(path: Path, megapixels: int) -> SourceError:
    return SourceError(f"{path} is too large: the limit is {megapixels} megapixels. Save a smaller copy.")


def _eight_bit(picture: PIL.Image.Image) -> PIL.Image.Image:
    """The picture in a mode that can be reduced. Pillow's own conversion would clip 16-bit grey."""
    if picture.mode.startswith(("I", "F")):
        levels = np.asarray(picture)
        brightest = float(levels.max())
        full = next((top for top in (1, 255, 4095, 65535) if brightest <= top), brightest)
        native: Image = levels.astype(np.uint16 if levels.itemsize == 2 else np.float32, copy=False)
        return PIL.Image.fromarray(cv2.convertScaleAbs(native, alpha=255 / full))
    if picture.mode in ("L", "RGB", "RGBA", "CMYK"):
        return picture
    return picture.convert("RGBA" if picture.mode != "LAB" else "RGB")


def _reduced(picture: PIL.Image.Image, factor: int) -> PIL.Image.Image:
    """In RGB, strip by strip: converting a large picture whole would double its memory."""
    width, height = picture.size
    small = PIL.Image.new("RGB", (-(-width // factor), -(-height // factor)), "white")
    for top in range(0, height, 256 * factor):
        strip = picture.crop((0, top, width, min(top + 256 * factor, height))).reduce(factor)
        small.paste(strip, (0, top // factor), strip if strip.mode == "RGBA" else None)
    return small


def _open(file: Path | io.BytesIO) -> PIL.ImageFile.ImageFile:
    import pillow_heif  # It is imported late, as its decoder takes memory that a camera never needs.

    pillow_heif.register_heif_opener()
    return PIL.Image.open(file, formats=[name for name in MOST_MEGAPIXELS if name != "MPO"])


def _load(picture: PIL.ImageFile.ImageFile) -> PIL.ImageFile.ImageFile:
    """Decode it, at a reduced size where the format allows."""
    width, height = (max(side * WORKING_PX // max(picture.size), 1) for side in picture.size)
    picture.draft(None, (width, height))
    picture.load()
    return picture


def _load_without_end_marker(path: Path) -> PIL.ImageFile.ImageFile:
    """Some phones end a JPEG with data of their own. Viewers show it, and so do we if its last row is there.

    Rows that the decoder never reached are of one colour. A file that was given its full length before it
    was cut short ends in zeros, which would decode as a pattern.
    """
    picture = _open(io.BytesIO(path.read_bytes().rstrip(b"\0") + END_OF_JPEG))
    with suppress(OSError):  # The decoder fails on the data that follows the picture.
        _load(picture)
    last_row = np.asarray(picture.crop((0, picture.height - 1, *picture.size)))
    if (last_row == last_row[0, 0]).all():
        raise OSError("its last rows are missing")
    return picture


def _decode(path: Path) -> Photo:
    with _open(path) as picture:
        limit, long_side = MOST_MEGAPIXELS[picture.format or "TIFF"], max(picture.size)
        if picture.width * picture.height > limit * 10**6:
            raise _too_large(path, limit)
        try:
            _load(picture)
        except OSError:
            # Half of a progressive JPEG has all its rows, blurred.
            if picture.format not in ("JPEG", "MPO") or picture.info.get("progressive"):
                raise
            picture = _load_without_end_marker(path)
        factor = max(max(picture.size) // WORKING_PX, 1)
        scale = long_side / max(picture.size) * factor
        small = _reduced(_eight_bit(picture), factor)
        small.getexif()[EXIF_ORIENTATION] = picture.getexif().get(EXIF_ORIENTATION, 1)
    upright = PIL.ImageOps.exif_transpose(small)
    return Photo(cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR), scale)


def open_photo(path: Path) -> Photo:
    try:
        _check_file(path)
        # Pillow warns of odd metadata, and of sizes that we limit ourselves.
        with warnings.catch_warnings(action="ignore"):
            return _decode(path)
    except PermissionError as error:
        raise SourceError(f"{path} may not be read by this user. Change its permissions.") from error
    except PIL.Image.DecompressionBombError as error:
        raise _too_large(path, max(MOST_MEGAPIXELS.values())) from error
    except PIL.UnidentifiedImageError as error:
        raise SourceError(f"{path} is not a picture that dicecam can read. {CURE}") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise SourceError(f"{path} is damaged or cut short ({error}). Copy it again.") from error
