"""Real footage, also at other frame rates, sizes and ways up, and through `dicecam rolls`."""

import json

import cv2
import pytest

from pi.bench.tracking import measure_tracking
from pi.cli import run
from tests.support.watching import Watched, reader, said
from vision.simulator import habits
from vision.tracking.tracker import Tracker


def label(shared, kind, name):
    labels = json.loads((shared / "clips" / kind / "labels.json").read_text())
    return next(clip for clip in labels if clip["file"] == f"{name}.mp4")


@pytest.mark.parametrize(
    ("kind", "name", "every", "scale", "turned"),
    [
        ("filmed", "dim_blue", 1, 1, False),
        ("filmed", "tirada_1", 3, 0.5, True),
        ("staged", "dead-pushed-aside", 3, 0.7, True),
        ("staged", "lamp-and-bump", 2, 1, False),
        ("staged", "fifty-fast", 3, 1, True),
    ],
)
def test_a_clip_gives_its_rolls_and_nothing_else(shared, kind, name, every, scale, turned):
    rolls = [roll["values"] for roll in label(shared, kind, name)["rolls"]]
    capture, tracker, heard = (
        cv2.VideoCapture(str(shared / "clips" / kind / f"{name}.mp4")),
        Tracker(reader()),
        [],
    )
    for index in range(int(capture.get(cv2.CAP_PROP_FRAME_COUNT))):
        if capture.grab() and index % every == 0:
            image = cv2.resize(capture.retrieve()[1], None, fx=scale, fy=scale)
            tracker.expect(len(rolls[min(len(heard), len(rolls) - 1)]))
            if event := tracker.see(
                cv2.transpose(image) if turned else image, index / capture.get(cv2.CAP_PROP_FPS)
            ):
                heard.append(said(event))
    assert heard == rolls


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Three dice, then two, with the film ending a tenth of a second after they rest."""
    table = Watched(None).table
    habits.throw(table, [3, 4, 6])
    table.wait(0.6)
    habits.pick_up(table)
    habits.throw(table, [2, 5])
    table.wait(0.15)
    path = tmp_path_factory.mktemp("film") / "two throws.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), table.rig.fps, (640, 480))
    for image, _ in table.frames():
        writer.write(image)
    writer.release()
    return str(path)


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_rolls_follows_a_changing_number_of_dice(film, capsys):
    assert run(["rolls", film, "--json"]) == 0
    first, second = printed(capsys)
    assert set(first) == {"event", "values", "frame"} and first["frame"] < second["frame"]
    assert (sorted(first["values"]), sorted(second["values"])) == ([3, 4, 6], [2, 5])


def test_rolls_asks_about_another_number_than_it_was_told(film, capsys, tmp_path):
    assert run(["rolls", film, "--dice", "2", "--data", str(tmp_path), "--json"]) == 0
    assert [event["event"] for event in printed(capsys)] == ["question", "roll"]


def test_rolls_prints_a_line_for_people(film, capsys):
    assert run(["rolls", film, "--dice", "3"]) == 0
    roll, question = capsys.readouterr().out.splitlines()
    assert sorted(roll.partition(": ")[2].split()) == ["3", "4", "6"]
    assert "2 dice landed, but this roll takes 3" in question


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [(["nowhere.mp4"], 1, "nowhere.mp4"), (["a.mp4", "--dice", "0"], 2, "--dice"), ([], 2, "SOURCE")],
)
def test_rolls_names_bad_input(arguments, status, named, capsys):
    assert run(["rolls", *arguments]) == status
    assert named in capsys.readouterr().err


def test_the_benchmark_plays_a_game_and_weighs_it():
    cost = measure_tracking(seconds=1, long_replay=False)
    assert cost.rolls >= 1 and cost.frames == pytest.approx(30 * cost.seconds, abs=2)
    assert cost.detector_ms > 0 and 20 < cost.peak_mb < 200
