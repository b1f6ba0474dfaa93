"""Reports made from a served game, after the throw, and replayed."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pi.assembly.replay import replay
from pi.cli import run
from pi.reports import buffer, file
from pi.reports.explain import in_words
from tests.support.live_throws import throw_at
from tests.support.scoreboard import served
from vision.simulator import Rig, SimTable
from vision.tracking.observation import Observation, Region

SAMPLE = Path(__file__).parents[1] / "cases" / "version-1.zip"
THROWS = [1, 2, 3, 4, 6], [1, 3, 4, 5], [3, 4, 6, 6]  # the last has a die too many


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with served(tmp_path_factory.mktemp("served"), camera=True) as running:
        tray = SimTable(Rig(fps=15))
        for values in THROWS:
            throw_at(running, tray, values)
        yield running


def report(table, *arguments):
    return run(["report", *arguments, "--data", str(table.data)])


def test_the_command_saves_an_earlier_roll_that_replays_alike(table, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = table.code()
    assert report(table, "1 3 4 4", "--back", "2") == 0
    assert table.code() == code
    capsys.readouterr()
    assert run(["replay", file.FILE_NAME, "--json"]) == 0
    *events, end = map(json.loads, capsys.readouterr().out.splitlines())
    assert [sorted(event["values"]) for event in events] == list(THROWS[:2])
    assert (end["same"], end["right"]) == (True, False)
    with zipfile.ZipFile(file.FILE_NAME) as archive:
        text = archive.read("report.json").decode()
    assert json.loads(text)["game"]["name"] == "drop-dead"
    assert not [word for word in ("Ann", "Ben", str(table.data)) if word in text]


def test_explain_shows_the_best_two_explanations_with_terms_that_add_up(capsys):
    assert run(["replay", str(SAMPLE), "--explain", "--json"]) == 0
    [decision] = [line for line in map(json.loads, capsys.readouterr().out.splitlines()) if "outcome" in line]
    best, rival = decision["explanations"]
    assert (decision["outcome"], len(best["thrown"])) == ("roll", 5)
    assert rival["cost"] - best["cost"] > decision["margin"]
    for one in (best, rival):
        assert sum(term["cost"] for term in one["terms"]) == pytest.approx(one["cost"], abs=0.05)
    text = "\n".join(in_words(decision))
    assert all(part in text for part in ("roll 4 3 1 6 6", "Best, at a cost of", rival["terms"][0]["says"]))


def test_a_question_is_replayed_with_the_count_that_was_due(table):
    result = replay(table.loop.recorder.report("question"))
    assert (result.same, result.right, result.events[-1]["code"]) == (True, True, "too_many")
    assert not replace(result, report=replace(result.report, right="nothing")).right


def test_a_missed_throw_is_all_that_came_after_the_latest_event(table):
    result = replay(table.loop.recorder.report([6, 6, 6], back=0))
    assert (result.same, result.right) == (True, False)


def test_refusals(table, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert (report(table, "6", "--back", "9"), report(table, "7")) == (1, 2)
    assert "Only the last few rolls" in capsys.readouterr().err
    assert table.call("POST", "/ui/reports", {"values": [6]}).status == 401
    assert table.call("POST", "/ui/reports", {"values": [0]}, table.pair()).status == 400


def test_a_damaged_or_newer_file_is_refused(tmp_path, monkeypatch, capsys):
    (tmp_path / "cut").write_bytes(SAMPLE.read_bytes()[:5000])
    sample = file.load(SAMPLE)
    with monkeypatch.context() as patch:
        patch.setattr(file, "VERSION", 2)
        (tmp_path / "newer").write_bytes(file.pack(sample))
    for name, cure in ("cut", "Copy it again"), ("newer", "Upgrade"), ("absent", "Check its name"):
        assert run(["replay", str(tmp_path / name)]) == 1
        assert cure in capsys.readouterr().err


def test_a_busy_tray_fills_no_more_than_the_limit_and_an_idle_one_nothing(monkeypatch):
    monkeypatch.setattr(buffer, "STORED_BYTES", 100_000)
    frames, image = buffer.FrameBuffer(), np.random.default_rng(0).integers(0, 256, (90, 120, 3), np.uint8)
    for number in range(600):
        seen = Observation(number / 10, 0, 1, None, None, changed=image if number < 300 else None)
        seen.regions += [Region((0, 0, 9, 9), seen.time_s)] if number in range(0, 300, 10) else []
        frames.add(seen, image, image[:30, :40], live=False)
    kept = frames.frames()
    frames.close()
    assert 80_000 < sum(len(frame.jpeg) for frame in kept) <= 100_000
    assert kept[-1].time_s < 31
