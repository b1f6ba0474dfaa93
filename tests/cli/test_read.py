"""`dicecam read` and `dicecam bench`, as a user calls them."""

import json

import cv2
import pytest

from pi.cli import run
from vision.simulator import STYLES, Rig, still


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "throw.png"
    cv2.imwrite(str(path), still([2, 4, 6], Rig(), STYLES["ivory"], 5)[0])
    return path


def test_a_bad_file_gets_its_line_and_the_rest_are_read(photo, tmp_path, capsys):
    assert run(["read", str(tmp_path / "gone.jpg"), str(photo), "--json"]) == 1
    bad, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert bad.keys() == {"file", "error"}
    assert sorted(die["value"] for die in good["dice"]) == [2, 4, 6]
    assert (good["file"], good["sure"], good["reason"]) == (str(photo), True, None)
    assert good["dice"][0].keys() == {"value", "x", "y", "size", "confidence"}


def test_without_json_the_values_follow_the_name(photo, capsys):
    assert run(["read", str(photo)]) == 0
    name, values = capsys.readouterr().out.split(": ")
    assert (name, sorted(values.split())) == (str(photo), ["2", "4", "6"])


def test_overlays_overwrite_neither_a_photo_nor_each_other(photo):
    before = photo.read_bytes()
    assert run(["read", str(photo), str(photo), "--overlay", str(photo.parent)]) == 0
    assert photo.read_bytes() == before
    assert {path.name for path in photo.parent.iterdir()} == {"throw.png", "throw-2.png", "throw-3.png"}


def test_bench_reports_each_stage_beside_the_detector(monkeypatch, capsys):
    monkeypatch.setattr("pi.bench.reading.FRAMES", 1)
    monkeypatch.setattr("pi.bench.reading.ROUNDS", 1)
    assert run(["bench", "--only", "reading", "--json"]) == 0
    cost = json.loads(capsys.readouterr().out)["reading"]
    assert all(
        cost[name] > 0 for name in ("find_ms", "faces_ms", "read_ms", "lone_ms", "detector_ms", "peak_mb")
    )
