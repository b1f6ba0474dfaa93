"""Photographs, cut-outs and fonts, packed from Debian's packages into one archive.

None of it shows a die.
"""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from dicecam.atomic import replacing
from vision.errors import VisionError
from vision.reading import Image

PACKAGES = (
    "fonts-comic-neue fonts-dejavu-core fonts-dkg-handwriting fonts-font-awesome fonts-liberation2 "
    "fonts-urw-base35 fonts-wqy-microhei lomiri-wallpapers-16.04 mate-backgrounds openclipart-png opencv-doc "
    "oxygen-icon-theme tuxpaint-stamps-default ukui-wallpapers visp-images-data"
)
SHARE = Path("/usr/share")
# Each is a pattern under SHARE, and how many files to take from one folder: some hold the frames of a film.
PHOTOS = {
    "backgrounds/**/*.jpg": 40,
    "doc/opencv-doc/examples/**/*.jpg": 80,
    "doc/opencv-doc/examples/data/*.png": 40,
    "doc/opencv-doc/opencv4/html/*.jpg": 400,
    "visp-images-data/ViSP-images/**/*.p[gp]m": 3,
}
CUT_OUTS = {
    "icons/oxygen/base/128x128/*/*.png": 150,
    "openclipart/png/**/*.png": 70,
    "tuxpaint/stamps/**/*.png": 70,
}
FONTS = {
    "fonts/opentype/comic-neue/*.otf": 3,
    "fonts/opentype/urw-base35/[CNPUZ]*.otf": 16,
    "fonts/truetype/dejavu/DejaVuS*.ttf": 4,
    "fonts/truetype/fifthhorseman/*.ttf": 2,
    "fonts/truetype/liberation2/*.ttf": 6,
}
SYMBOL_FONTS = {"icons": "fonts/truetype/font-awesome/*.ttf", "hanzi": "fonts/truetype/wqy/wqy-microhei.ttc"}
# Pictures that may show pips, and the hearts and paws with which teaching is tested on unseen faces.
LEFT_OUT = re.compile(
    r"dice|\bdie\b|domino|games/|kiriki|jumpingcube|/roll\.|mire|signalflag|paw|heart|love|favorit"
)
PHOTO_PX, CUT_OUT_PX = 900, 144


def _files(patterns: dict[str, int]) -> Iterator[Path]:
    for pattern, most in patterns.items():
        paths = [p for p in sorted(SHARE.glob(pattern)) if not (p.is_symlink() or LEFT_OUT.search(str(p)))]
        if not paths:
            raise VisionError(f"There is no {SHARE / pattern}. Run: sudo apt install {PACKAGES}")
        for folder in sorted({path.parent for path in paths}):
            beside = [path for path in paths if path.parent == folder]
            yield from beside[:: -(-len(beside) // most)]


def _reduced(path: Path, mode: str, least_px: int, most_px: int) -> bytes | None:
    if path.stat().st_size > 500_000 and mode == "RGBA":  # such clip art is slow to decode
        return None
    with PIL.Image.open(path) as opened:
        if min(opened.size) < least_px or opened.width * opened.height > 40e6:
            return None
        picture, packed = opened.convert(mode), io.BytesIO()
    picture.thumbnail((most_px, most_px))
    picture.save(packed, "WEBP", quality=72, alpha_quality=60)
    return packed.getvalue()


def pack(archive: Path) -> None:
    PIL.Image.MAX_IMAGE_PIXELS = None  # _reduced has its own limit
    pictures = (("photos", PHOTOS, "RGB", 200, PHOTO_PX), ("cut-outs", CUT_OUTS, "RGBA", 40, CUT_OUT_PX))
    with replacing(archive) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as packed:
        for name, pattern in SYMBOL_FONTS.items():
            packed.write(next(_files({pattern: 1})), name)
        for path in _files(FONTS):
            packed.write(path, f"fonts/{path.name}")
        for folder, patterns, *form in pictures:
            for path in _files(patterns):
                if data := _reduced(path, *form):  # type: ignore[arg-type]
                    packed.writestr(f"{folder}/{path.relative_to(SHARE)}", data)


class Assets:
    """Reads the archive. Each list holds the names of one kind of its members."""

    def __init__(self, archive: Path) -> None:
        with ZipFile(archive) as packed:
            self._members = {name: packed.read(name) for name in packed.namelist()}
        self.photos, self.cut_outs, self.fonts = (
            [name for name in self._members if name.startswith(folder)]
            for folder in ("photos/", "cut-outs/", "fonts/")
        )
        self._font = lru_cache(maxsize=400)(self._load_font)

    def picture(self, name: str) -> Image:
        """A photo in BGR, or a cut-out in premultiplied BGRA."""
        picture = cv2.imdecode(np.frombuffer(self._members[name], np.uint8), cv2.IMREAD_UNCHANGED)
        if name.startswith("photos/"):
            return picture
        return cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA if picture.shape[2] == 4 else cv2.COLOR_BGR2BGRA)

    def _load_font(self, name: str, height: int) -> PIL.ImageFont.FreeTypeFont:
        data = io.BytesIO(self._members[name])
        return PIL.ImageFont.truetype(data, height, layout_engine=PIL.ImageFont.Layout.BASIC)

    def lettering(self, font_name: str, text: str, height: float) -> Image:
        """The ink of some lines of print, from 0 to 255."""
        font = self._font(font_name, max(round(height / 2) * 2, 4))
        lines, pitch = text.split("\n"), int(font.size * 1.25)
        page = PIL.Image.new("L", (int(font.getlength(lines[0]) + font.size / 4) + 1, pitch * len(lines)))
        for row, line in enumerate(lines):
            PIL.ImageDraw.Draw(page).text((1, row * pitch), line, 255, font)
        return np.array(page)
