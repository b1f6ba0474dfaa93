"""`dicecam bench --only live`. How soon a throw is scored depends on the machine, and is not tested."""

import json
from types import SimpleNamespace

import pytest

from pi.assembly.live_game import RollChecker
from pi.cli import run
from pi.loop.events import Event


def test_it_reports_a_game_and_a_longer_one(monkeypatch, capsys):
    monkeypatch.setattr("pi.bench.live.THROWS", 1)
    monkeypatch.setattr("pi.bench.live.REPEATS", 2)
    assert run(["bench", "--only", "live", "--json"]) == 0
    cost = json.loads(capsys.readouterr().out)["live"]
    assert (cost["throws"], cost["long_throws"], cost["false"]) == (1, 2, 0)
    assert cost["median_ms"] == cost["worst_ms"] == cost["first_ms"]
    assert 50 < cost["peak_mb"] < 250


def test_a_wrong_roll_and_a_repeated_one_are_false():
    marks = RollChecker(SimpleNamespace(throws=[(0, 1, [1, 3]), (2, 3, [4, 6])], now_s=lambda: 1.25))
    marks.show(None, [Event("roll", {"values": values}) for values in ([4, 6], [3, 1], [1, 3])])
    assert (marks.delays_ms, marks.false) == ([250, None], 2)


@pytest.mark.parametrize(
    "call",
    ["--slowdown 10", "--only live --slowdown 0", "--only live --slowdown nan", "--only live --source a.mp4"],
)
def test_a_wrong_call_is_refused(call):
    assert run(["bench", *call.split()]) == 2
