"""Openly licensed photographs, cut-outs and fonts from Debian packages. None shows a die."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from vision.errors import VisionError
from vision.reading import Image
from vision.training.rng import Rng

PACKAGES = "fonts-dejavu-core fonts-liberation2 opencv-doc tuxpaint-stamps-default"
SKIMAGE_PHOTOS = (
    "astronaut.png brick.png camera.png chelsea.png coffee.png coins.png grass.png gravel.png "
    "hubble_deep_field.jpg ihc.png page.png rocket.jpg text.png"
)
OPENCV_PHOTOS = (
    "aero1.jpg aloeL.jpg basketball1.png blox.jpg board.jpg box.png box_in_scene.png building.jpg "
    "butterfly.jpg fruits.jpg graf1.png home.jpg imageTextN.png left.jpg left01.jpg leuvenA.jpg notes.png "
    "pca_test1.jpg rubberwhale1.png smarties.png squirrel_cls.jpg starry_night.jpg stuff.jpg sudoku.png "
    "text_defocus.jpg"
)
SHARE = Path("/usr/share")


def _found(folder: str, pattern: str) -> list[Path]:
    paths = sorted((SHARE / folder).rglob(pattern))
    if not paths:
        raise VisionError(f"{SHARE / folder} has no {pattern}. Run: sudo apt install {PACKAGES}")
    return paths


def _load(path: Path, mode: str) -> Image:
    with PIL.Image.open(path) as picture:
        return np.array(picture.convert(mode))


@cache
def photos() -> list[Image]:
    paths = [Path(str(files("skimage") / "data" / name)) for name in SKIMAGE_PHOTOS.split()]
    paths += [_found("doc/opencv-doc/examples/data", name)[0] for name in OPENCV_PHOTOS.split()]
    return [cv2.cvtColor(_load(path, "RGB"), cv2.COLOR_RGB2BGR) for path in paths]


@cache
def cut_outs() -> list[Image]:
    """Coins, tools, food, toys, hands and letters, in premultiplied BGRA."""
    held_back = ("pawprint", "heart", "math")  # what the test of teaching puts on dice
    paths = [p for p in _found("tuxpaint/stamps", "*.png") if not any(word in str(p) for word in held_back)]
    premultiplied = (cv2.cvtColor(_load(path, "RGBA"), cv2.COLOR_RGBA2mRGBA) for path in paths)
    return [cv2.cvtColor(picture, cv2.COLOR_RGBA2BGRA) for picture in premultiplied]


@cache
def _fonts() -> list[Path]:
    dejavu = [_found("fonts/truetype", f"DejaVu{name}.ttf")[0] for name in ("Sans", "Sans-Bold", "Serif")]
    return dejavu + _found("fonts/truetype/liberation2", "*.ttf")


@cache
def _font(path: Path, height: int) -> PIL.ImageFont.FreeTypeFont:
    return PIL.ImageFont.truetype(path, height, layout_engine=PIL.ImageFont.Layout.BASIC)


def lettering(rng: Rng, text: str, height: float) -> Image:
    """The ink of some lines of print, from 0 to 255."""
    font = _font(rng.choice(_fonts()), max(round(height / 2) * 2, 4))
    lines = text.split("\n")
    page = PIL.Image.new(
        "L", (int(font.getlength(lines[0]) + font.size / 4), int(font.size * 1.25) * len(lines))
    )
    for row, line in enumerate(lines):
        PIL.ImageDraw.Draw(page).text((1, row * int(font.size * 1.25)), line, 255, font)
    return np.array(page)


def check() -> None:
    """Fail now, with the cure, if something is not installed."""
    photos(), cut_outs(), _fonts()
