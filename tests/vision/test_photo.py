"""Photos open as a viewer shows them, however they were saved, and bad files get a plain reason."""

import struct
import zlib
from functools import partial

import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest

from hardware.errors import SourceError
from hardware.folder import FrameFolder
from hardware.picture_file import open_photo
from vision.reader import Reader
from vision.simulator import STYLES, Rig, still

VALUES = [1, 2, 3, 5, 6]


@pytest.fixture(scope="module")
def tray():
    image, _ = still(VALUES, Rig(), STYLES["ivory"], 3)
    return PIL.Image.fromarray(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))


@pytest.fixture(scope="module")
def reader():
    return Reader()


def places(reader, path):
    photo = open_photo(path)
    reading = reader.read(photo.image).scaled(photo.scale)
    assert reading.sure
    return {die.value: (die.x, die.y, die.size) for die in reading.dice}


@pytest.fixture(scope="module")
def clean(tray, reader, tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "clean.png"
    tray.save(path)
    found = places(reader, path)
    assert sorted(found) == VALUES
    return found


def exif_turn(orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    return exif


def sixteen_bit(tray):
    return PIL.Image.fromarray(np.asarray(tray.convert("L")).astype(np.uint16) * 257)


def heic(picture, path, **options):
    pillow_heif.register_heif_opener()
    picture.save(path, "HEIF", enc_params={"preset": "ultrafast"}, **options)


def with_ending(picture, path, ending, kept=1.0, **options):
    """A JPEG with `ending` in place of its end marker."""
    picture.save(path, **options)
    body = path.read_bytes()[:-2]
    path.write_bytes(body[: int(len(body) * kept)] + ending)


ENDINGS = {"nothing": b"", "zeros": bytes(50_000), "noise": np.random.default_rng(0).bytes(50_000)}
WAYS = {
    "iphone.HEIC": heic,
    "turned.heic": lambda tray, path: heic(tray.rotate(90, expand=True), path, exif=exif_turn(6).tobytes()),
    "plain.avif": lambda tray, path: tray.save(path, speed=10),
    **{f"ends in {name}.jpg": partial(with_ending, ending=ending) for name, ending in ENDINGS.items()},
    "turned and ends in noise.jpg": lambda tray, path: with_ending(
        tray.rotate(180), path, ENDINGS["noise"], exif=exif_turn(3)
    ),
    "progressive.jpg": lambda tray, path: tray.save(path, progressive=True),
    "cmyk.jpg": lambda tray, path: tray.convert("CMYK").save(path),
    "turned.jpg": lambda tray, path: tray.rotate(90, expand=True).save(path, exif=exif_turn(6)),
    "turned.png": lambda tray, path: tray.rotate(180).save(path, exif=exif_turn(3)),
    "turned.webp": lambda tray, path: tray.rotate(270, expand=True).save(path, exif=exif_turn(8)),
    "turned.tiff": lambda tray, path: tray.rotate(90, expand=True).save(path, exif=exif_turn(6)),
    "alpha.png": lambda tray, path: tray.convert("RGBA").save(path),
    "grey-alpha.png": lambda tray, path: tray.convert("LA").save(path),
    "palette.png": lambda tray, path: tray.quantize(255).save(path),
    "grey.png": lambda tray, path: tray.convert("L").save(path),
    "deep-grey.png": lambda tray, path: sixteen_bit(tray).save(path),
    "deep-colour.png": lambda tray, path: cv2.imwrite(str(path), np.asarray(tray).astype(np.uint16) * 257),
    "plain.ppm": lambda tray, path: tray.save(path),
    "grey.pgm": lambda tray, path: tray.convert("L").save(path),
    "deep-grey.pgm": lambda tray, path: sixteen_bit(tray).save(path),
    "plain.bmp": lambda tray, path: tray.save(path),
    "really a png.JPG": lambda tray, path: tray.save(path, "PNG"),
    "würfel 骰子": lambda tray, path: tray.save(path, "JPEG"),
}


@pytest.mark.parametrize("name", WAYS)
def test_a_saved_photo_reads_like_the_clean_one(name, tray, reader, clean, tmp_path):
    WAYS[name](tray, tmp_path / name)
    found = places(reader, tmp_path / name)
    assert sorted(found) == VALUES
    for value in VALUES:
        assert found[value] == pytest.approx(clean[value], abs=4)


def test_a_50_megapixel_photo_is_reported_in_its_own_pixels(tray, reader, clean, tmp_path):
    tray.resize((640 * 13, 480 * 13)).save(tmp_path / "phone.jpg")
    assert max(open_photo(tmp_path / "phone.jpg").image.shape) < 4000
    found = places(reader, tmp_path / "phone.jpg")
    for value in VALUES:
        assert np.divide(found[value], 13) == pytest.approx(clean[value], abs=4)


def test_what_is_transparent_is_not_seen(tray, tmp_path):
    tray = tray.copy()
    tray.putalpha(0)
    tray.save(tmp_path / "clear.png")
    assert open_photo(tmp_path / "clear.png").image.min() == 255


def test_a_frame_of_a_folder_is_the_same_picture_as_the_photo(tray, tmp_path):
    twelve_bits = np.asarray(tray.convert("L")).astype(np.uint16) * 16
    PIL.Image.fromarray(twelve_bits).save(tmp_path / "1.png")
    [frame] = FrameFolder(tmp_path).frames()
    assert np.array_equal(frame.image, open_photo(tmp_path / "1.png").image)
    assert frame.image.mean() == pytest.approx(twelve_bits.mean() / 16, abs=1)


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b"a shopping list", "not a picture"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "not a picture"),
        (png_header(12_000, 12_000), "limit is 110 megapixels"),
        (png_header(60_000, 60_000), "limit is 110 megapixels"),
    ],
    ids=["empty", "text", "heic", "large", "vast"],
)
def test_a_bad_file_is_refused_by_name(content, reason, tmp_path):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(SourceError, match=reason):
        open_photo(tmp_path / "a.jpg")


@pytest.mark.parametrize("name", ["cut.jpg", "cut.png", "cut.webp"])
def test_half_a_photo_is_an_error_not_fewer_dice(name, tray, tmp_path):
    path = tmp_path / name
    tray.save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(SourceError, match="cut short"):
        open_photo(path)


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("ending", ENDINGS)
def test_half_a_jpeg_is_an_error_whatever_follows_it(ending, progressive, tray, tmp_path):
    with_ending(tray, tmp_path / "a.jpg", ENDINGS[ending], kept=0.6, progressive=progressive)
    with pytest.raises(SourceError, match="cut short"):
        open_photo(tmp_path / "a.jpg")


def test_half_a_heic_is_an_error(tray, tmp_path):
    heic(tray, path := tmp_path / "a.heic")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(SourceError, match="cut short"):
        open_photo(path)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(SourceError, match="does not exist"):
        open_photo(tmp_path / "nothing.jpg")
    with pytest.raises(SourceError, match="is not a file"):
        open_photo(tmp_path)
