"""Videos and folders of frames, as people really have them."""

import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

from hardware.errors import CameraError, SourceError
from hardware.sources import open_source

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg to make the film")


def write_video(path, codec="mp4v", count=40, fps=20):
    """Noise, so that the frames make up most of the file, with a white top left corner."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), fps, (96, 64))
    for image in np.random.default_rng(0).integers(0, 120, (count, 64, 96, 3), np.uint8):
        image[:16, :16] = 255
        writer.write(image)
    writer.release()
    return path


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)


def frames_of(path):
    with open_source(str(path)) as source:
        return list(source.frames())


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "Würfel 100%d.MOV"])
def test_a_video_is_timed_by_its_own_frame_times(tmp_path, name):
    frames = frames_of(write_video(tmp_path / name))
    assert [frame.index for frame in frames] == list(range(40))
    assert [frame.time_s for frame in frames] == pytest.approx([n / 20 for n in range(40)])


def test_a_video_with_the_wrong_extension_plays(tmp_path):
    assert len(frames_of(write_video(tmp_path / "a.mp4").rename(tmp_path / "a.dat"))) == 40


@needs_ffmpeg
def test_a_title_in_an_old_encoding_is_no_matter(tmp_path):
    ffmpeg(
        "-i", write_video(tmp_path / "a.mp4"), "-c", "copy", "-metadata", "title=Wurfel", tmp_path / "a.avi"
    )
    (tmp_path / "a.avi").write_bytes((tmp_path / "a.avi").read_bytes().replace(b"Wurfel", b"W\xfcrfel"))
    assert len(frames_of(tmp_path / "a.avi")) == 40


def test_a_stream_with_no_times_of_its_own_still_moves_forward(tmp_path):
    picture = cv2.imencode(".jpg", np.zeros((64, 96, 3), np.uint8))[1].tobytes()
    (tmp_path / "a.mjpeg").write_bytes(picture * 5)
    assert [frame.time_s for frame in frames_of(tmp_path / "a.mjpeg")] == pytest.approx(np.arange(5) / 25)


@needs_ffmpeg
def test_dropped_frames_leave_a_gap_in_time(tmp_path):
    drop = ["-vf", r"select=not(between(n\,10\,29))", "-vsync", "vfr", "-c:v", "mpeg4"]
    ffmpeg("-i", write_video(tmp_path / "a.mp4"), *drop, tmp_path / "gap.mkv")
    times = [frame.time_s for frame in frames_of(tmp_path / "gap.mkv")]
    assert times == pytest.approx([n / 20 for n in [*range(10), *range(30, 40)]])


@needs_ffmpeg
def test_a_trimmed_film_is_not_taken_for_a_damaged_one(tmp_path):
    ffmpeg("-ss", 0.5, "-i", write_video(tmp_path / "a.mp4"), "-c", "copy", tmp_path / "trimmed.mp4")
    assert len(frames_of(tmp_path / "trimmed.mp4")) == 30


def side_of_white_corner(image):
    white = image.min(axis=2) > 200
    return white[4].sum(), white[:, 4].sum()


CODINGS = {
    "av1.mp4": ["-c:v", "libaom-av1", "-cpu-used", 8, "-usage", "realtime"],
    "vp9.webm": ["-c:v", "libvpx-vp9", "-deadline", "realtime"],
    "hdr.mov": [
        *("-c:v", "libx265", "-x265-params", "log-level=none", "-pix_fmt", "yuv420p10le"),
        *("-color_trc", "arib-std-b67", "-color_primaries", "bt2020", "-colorspace", "bt2020nc"),
    ],
    "reordered.avi": ["-c:v", "libx264", "-x264-params", "bframes=3:b-adapt=0:scenecut=0"],
    "starts late.ts": ["-c:v", "libx264"],
    "bare.h264": ["-c:v", "libx264"],
    "interlaced.mpg": ["-c:v", "mpeg2video", "-flags", "+ildct+ilme", "-q:v", 2],
    "sound goes on.mp4": ["-f", "lavfi", "-i", "sine=d=4", "-c:v", "copy"],
    "sound goes on.mkv": ["-f", "lavfi", "-i", "sine=d=4", "-c:v", "copy"],
}


@needs_ffmpeg
@pytest.mark.parametrize("name", CODINGS)
def test_every_usual_coding_plays_whole_and_in_time(tmp_path, caplog, name):
    ffmpeg("-i", write_video(tmp_path / "a.mp4", fps=25), *CODINGS[name], tmp_path / name)
    frames = frames_of(tmp_path / name)
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(40) / 25)
    assert (side_of_white_corner(frames[-1].image), caplog.text) == ((16, 16), "")


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("stored", ["48:64", "96:32"])
def test_pixels_that_are_not_square_are_made_so(tmp_path, name, stored):
    ffmpeg("-i", write_video(tmp_path / "square.mp4"), "-vf", f"scale={stored}", tmp_path / name)
    image = frames_of(tmp_path / name)[0].image
    assert image.shape == (64, 96, 3)
    assert side_of_white_corner(image) == pytest.approx((16, 16), abs=1)


@needs_ffmpeg
@pytest.mark.parametrize(
    ("later", "shape"),
    [("scale=48:32", (64, 96, 3)), ("scale=48:64", (64, 96, 3)), ("transpose", (96, 64, 3))],
)
def test_a_film_keeps_its_size_unless_its_shape_changes(tmp_path, later, shape):
    ffmpeg("-i", write_video(tmp_path / "a.mp4"), "-c:v", "libx264", tmp_path / "1.ts")
    ffmpeg("-i", tmp_path / "a.mp4", "-vf", later, "-c:v", "libx264", tmp_path / "2.ts")
    (tmp_path / "both.ts").write_bytes((tmp_path / "1.ts").read_bytes() + (tmp_path / "2.ts").read_bytes())
    frames = frames_of(tmp_path / "both.ts")
    assert [frame.image.shape for frame in frames] == [(64, 96, 3)] * 40 + [shape] * 40
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(80) / 20)
    assert side_of_white_corner(frames[-1].image) == pytest.approx((16, 16), abs=1)


@needs_ffmpeg
def test_a_stream_that_starts_small_keeps_its_detail_once_it_has_grown(tmp_path):
    ffmpeg("-i", write_video(tmp_path / "a.mp4"), "-c:v", "libx264", tmp_path / "large.ts")
    ffmpeg("-i", tmp_path / "a.mp4", "-vf", "scale=24:16", "-c:v", "libx264", tmp_path / "small.ts")
    small, large = ((tmp_path / name).read_bytes() for name in ("small.ts", "large.ts"))
    (tmp_path / "all.ts").write_bytes(small + large + small)
    assert [frame.image.shape[1] for frame in frames_of(tmp_path / "all.ts")] == [24] * 40 + [96] * 80


def test_a_damaged_stretch_is_skipped_with_a_warning(tmp_path, caplog):
    film = bytearray(write_video(tmp_path / "a.mov", "jpeg").read_bytes())
    film[len(film) // 2 : len(film) * 6 // 10] = bytes(len(film) * 6 // 10 - len(film) // 2)
    (tmp_path / "a.mov").write_bytes(film)
    frames = frames_of(tmp_path / "a.mov")
    assert (len(frames) < 40, frames[-1].time_s) == (True, pytest.approx(39 / 20))
    assert "some frames were skipped" in caplog.text


def test_a_phone_film_is_turned_upright(tmp_path):
    def matrix(a, b, c, d):
        return b"".join((n << 16).to_bytes(4, signed=True) for n in (a, b, 0, c, d))

    path = write_video(tmp_path / "a.mp4")
    before, track_header, after = path.read_bytes().partition(b"tkhd")
    path.write_bytes(before + track_header + after.replace(matrix(1, 0, 0, 1), matrix(0, 1, -1, 0), 1))
    image = frames_of(path)[0].image
    assert image.shape == (96, 64, 3)
    assert image[:12, -12:].min() > 200  # a quarter turn clockwise


@pytest.mark.parametrize("name", ["a.avi", "a.mkv", pytest.param("streamable.mp4", marks=needs_ffmpeg)])
def test_a_truncated_video_plays_what_is_there_and_then_says_so(tmp_path, name):
    path = tmp_path / name
    if name == "streamable.mp4":
        ffmpeg("-i", write_video(tmp_path / "a.mp4"), "-c", "copy", "-movflags", "faststart", path)
    else:
        write_video(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    seen = []
    with open_source(str(path)) as source, pytest.raises(SourceError, match="cut short after"):
        seen.extend(source.frames())
    assert 5 < len(seen) < 30


@needs_ffmpeg
@pytest.mark.parametrize("form", ["avi", "matroska"])
def test_a_film_that_was_written_live_may_end_anywhere(tmp_path, form):
    command = ["ffmpeg", "-v", "error", "-i", write_video(tmp_path / "a.mp4"), "-c", "copy", "-f", form, "-"]
    (tmp_path / "live").write_bytes(subprocess.run(command, capture_output=True).stdout[:-300])
    assert len(frames_of(tmp_path / "live")) >= 38


def bad_files(folder):
    film = write_video(folder / "whole.mp4").read_bytes()
    contents = {
        "empty.mp4": (b"", "is empty"),
        "noise.mp4": (np.random.default_rng(0).bytes(50_000), "not a video"),
        "half.mp4": (film[: len(film) // 2], "cut short"),
        "rolls.txt": (b"3 4 6\nstop\n" * 500, "is text"),
        "photo.jpg": (cv2.imencode(".jpg", np.zeros((64, 64, 3), np.uint8))[1].tobytes(), "dicecam read"),
    }
    for name, (content, _) in contents.items():
        (folder / name).write_bytes(content)
    (folder / "nothing").mkdir()
    causes = {name: cause for name, (_, cause) in contents.items()}
    return causes | {"missing.mp4": "no file or folder", "nothing": "holds no pictures"}


def test_a_bad_file_is_named_with_its_cause(tmp_path):
    for name, cause in bad_files(tmp_path).items():
        with pytest.raises(SourceError, match=cause) as caught:
            open_source(str(tmp_path / name))
        assert name in str(caught.value)


def test_the_decoders_print_nothing_of_their_own(tmp_path):
    program = (
        "import sys; from hardware.sources import *\n"
        "for name in sys.argv[1:]:\n"
        "    try: open_source(name)\n"
        "    except SourceError: print('refused')"
    )
    paths = [str(tmp_path / name) for name in bad_files(tmp_path)]
    result = subprocess.run([sys.executable, "-c", program, *paths], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("refused\n" * len(paths), "")


def test_a_webcam_needs_a_number():
    with pytest.raises(CameraError, match="as in webcam:0"):
        open_source("webcam:front")


def test_a_folder_plays_in_natural_order_and_skips_what_is_no_frame(tmp_path):
    for level, name in enumerate(["frame1.png", "Frame2.PNG", "frame09.png", "frame10.bmp", "frame100.png"]):
        Image.new("RGB", (8, 6), (level, 0, 200)).save(tmp_path / name)
    for name in ("._frame1.png", "Thumbs.db", "notes.txt"):
        (tmp_path / name).write_text("not a frame")
    frames = frames_of(tmp_path)
    assert [frame.image[0, 0].tolist() for frame in frames] == [[200, 0, level] for level in range(5)]
    assert frames[3].time_s == pytest.approx(0.1)


def test_grey_deep_clear_and_turned_pictures_all_become_plain_frames(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("L", (8, 6), 100).save(tmp_path / "1.png")
    Image.new("I;16", (8, 6), 100 << 8).save(tmp_path / "2.png")
    Image.new("RGBA", (8, 6), (100, 100, 100, 255)).save(tmp_path / "3.png")
    Image.new("RGB", (6, 8), (100, 100, 100)).save(tmp_path / "4.jpg", exif=turned)
    assert np.array_equal([frame.image for frame in frames_of(tmp_path)], np.full((4, 6, 8, 3), 100))


@pytest.mark.parametrize(("width", "kept", "cause"), [(64, 0.5, "damaged"), (32, 1, "another size")])
def test_a_frame_that_does_not_belong_is_named(tmp_path, width, kept, cause):
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    cv2.imwrite(str(tmp_path / "1.jpg"), noise)
    second = cv2.imencode(".jpg", noise[:, :width])[1].tobytes()
    (tmp_path / "2.jpg").write_bytes(second[: int(len(second) * kept)])
    with pytest.raises(SourceError, match=rf"2\.jpg.*{cause}"):
        frames_of(tmp_path)


def test_frames_that_are_not_wanted_are_left_out_and_the_rest_keep_their_numbers(tmp_path):
    path = write_video(tmp_path / "a.mp4")
    with open_source(str(path)) as source:
        source.skip_unless(lambda time_s: time_s >= 1.5)
        frames = list(source.frames())
    assert [frame.index for frame in frames] == list(range(30, 40))
    assert np.array_equal(frames[0].image, frames_of(path)[30].image)
