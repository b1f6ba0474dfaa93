"""The recording format."""

import errno
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from hardware.errors import SourceError
from hardware.frames import CameraState, Frame
from hardware.panel import Edge
from hardware.recording import Recorder
from hardware.sources import open_source

SAMPLE = Path(__file__).with_name("recording-1.dicecam")
PRESS = (Edge("stop", True, 100.02), Edge("stop", False, 100.09))
STATE = CameraState(10_000, 2.0, (1.5, 1.75), 3.25)


def sample_frames():
    for index, time_s in enumerate([100.0, 100.0 + 1 / 30, 100.25]):
        image = np.full((24, 32, 3), (40 * index, 120, 200), np.uint8)
        grey = np.arange(index, index + 48, dtype=np.uint8).reshape(6, 8)
        yield Frame(index, time_s, image, grey, PRESS if index == 2 else (), STATE)


def replay(path):
    with open_source(str(path)) as source:
        return list(source.frames())


def assert_is_the_sample(frames, levels_off):
    for got, wanted in zip(frames, sample_frames(), strict=True):
        assert (got.index, got.time_s) == (wanted.index, wanted.time_s)
        assert (got.presses, got.camera) == (wanted.presses, wanted.camera)
        assert np.array_equal(got.grey, wanted.grey)
        assert np.abs(got.image.astype(int) - wanted.image).max() <= levels_off


@pytest.mark.parametrize(("lossless", "levels_off"), [(False, 2), (True, 0)])
def test_a_replay_gives_back_frames_times_and_presses(tmp_path, lossless, levels_off):
    with Recorder(tmp_path / "renamed.mp4", lossless=lossless) as recorder:
        for frame in sample_frames():
            recorder.add(frame)
    assert_is_the_sample(replay(recorder.path), levels_off)


def test_a_version_1_recording_still_opens():
    assert_is_the_sample(replay(SAMPLE), levels_off=2)


def test_a_press_is_stored_with_the_next_frame(tmp_path):
    first, second, _ = sample_frames()
    with Recorder(tmp_path / "a") as recorder:
        recorder.add(first)
        recorder.press(PRESS[0])
        recorder.add(second)
    assert [frame.presses for frame in replay(recorder.path)] == [(), PRESS[:1]]


def test_a_recording_cut_anywhere_keeps_its_whole_frames(tmp_path, caplog):
    content = SAMPLE.read_bytes()
    starts = [at for at in range(len(content)) if content.startswith(b'{"time_s"', at)]
    for length in range(starts[1], len(content), 17):
        (tmp_path / "cut").write_bytes(content[:length])
        assert len(replay(tmp_path / "cut")) == (1 if length < starts[2] else 2)
    assert "cut short after 2 frames" in caplog.text


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content.replace(b"recording 1", b"recording 2"), "newer dicecam"),
        (lambda content: content.replace(b"recording 1", b"recording ?"), "damaged at its start"),
        (lambda content: content[:40], "no whole frame"),
        (lambda content: content[:-20] + b"x" * 20, "damaged at frame 2"),
        (lambda content: content.replace(b'"stop"', b'"spot"'), "damaged at frame 2"),
        (lambda content: content.replace(b'"image"', b'"imago"'), "damaged at frame 0"),
    ],
)
def test_a_spoilt_recording_is_refused_with_its_cause(tmp_path, spoil, cause):
    (tmp_path / "a").write_bytes(spoil(SAMPLE.read_bytes()))
    with pytest.raises(SourceError, match=cause):
        replay(tmp_path / "a")


def test_recording_never_replaces_a_file(tmp_path):
    (tmp_path / "a").write_text("precious")
    with pytest.raises(SourceError, match="already exists"):
        Recorder(tmp_path / "a")
    assert (tmp_path / "a").read_text() == "precious"


def test_no_frames_leave_no_file(tmp_path):
    Recorder(tmp_path / "a").close()
    assert not list(tmp_path.iterdir())


def test_a_full_disk_keeps_the_frames_so_far(tmp_path, monkeypatch):
    first, second, _ = sample_frames()
    with Recorder(tmp_path / "a") as recorder:
        recorder.add(first)
        full = Mock(wraps=recorder._file, **{"write.side_effect": OSError(errno.ENOSPC, "No space left")})
        monkeypatch.setattr(recorder, "_file", full)
        with pytest.raises(SourceError, match=r"No space left.*first 1 frames are kept"):
            recorder.add(second)
    assert len(replay(tmp_path / "a")) == 1
