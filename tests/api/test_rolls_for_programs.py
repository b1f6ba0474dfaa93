"""Events with ids, a stream that resumes, the webhook example, and `dicecam export`."""

import csv
import io
import json
import queue
import subprocess
import sys
import threading
from contextlib import closing
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from pi.cli import run
from pi.loop.commands import MendRoll, NextPlayersRoll, Redo, Undo
from pi.storage import Store
from scoring import new_game
from tests.support.games import drop_dead, play
from tests.support.scoreboard import PATIENCE_S, served


@pytest.fixture
def table(tmp_path):
    with served(tmp_path) as running:
        yield running


def catch_up(table, last_id=None, token=None):
    """The events up to the first state, and the id to resume from."""
    headers = {"Last-Event-ID": last_id or "", "Authorization": f"Bearer {token}"}
    with closing(table.connect()) as connection:
        connection.request("GET", "/api/events", headers=headers)
        events = []
        for line in connection.getresponse():
            field, _, value = line.decode().strip().partition(": ")
            if field == "id":
                last_id = value
            elif field == "data" and (event := json.loads(value))["event"] == "state":
                return events, last_id
            elif field == "data":
                events.append(event)


def kinds(events):
    return [event["event"] for event in events]


def test_the_stream_resumes_with_each_event_once(table):
    nothing, seen = catch_up(table)
    table.play("13466", "stop")
    events, newest = catch_up(table, seen)
    assert (nothing, kinds(events)) == ([], ["roll", "stop", "turn-end", "turn"])
    assert [event["id"] for event in events] == list(range(int(seen) + 1, int(newest) + 1))
    assert abs(datetime.fromisoformat(events[0]["time"]) - datetime.now(UTC)).total_seconds() < PATIENCE_S
    assert catch_up(table, str(events[1]["id"]))[0] == events[2:]
    assert catch_up(table, newest)[0] == []


@pytest.mark.parametrize("last_id", ["soon", "-1", "9" * 5000])
def test_an_id_that_is_not_known_is_answered_with_missed(table, last_id):
    assert kinds(catch_up(table, last_id)[0]) == ["missed"]


@pytest.mark.parametrize("clock_set_back_ms", [0, 3_600_000])
def test_after_a_restart_a_listener_is_told_and_gets_all_that_has_happened_since(tmp_path, clock_set_back_ms):
    with served(tmp_path) as table:
        _, seen = catch_up(table)
    with served(tmp_path) as table:
        table.play("13466")
        seen = str(int(seen) + clock_set_back_ms)
        assert kinds(catch_up(table, seen)[0]) == ["missed", "start", "turn", "roll"]


def test_only_a_paired_listener_resumes_into_an_earlier_game_and_never_to_a_deleted_name(table):
    token, (_, seen) = table.pair(), catch_up(table)
    table.play("13466")
    table.start("fifty", ["Cat"])
    assert "Ann" in json.dumps(catch_up(table, seen, token))
    unpaired = catch_up(table, seen)[0]
    assert (unpaired[0], "Ann" in json.dumps(unpaired)) == ({"event": "missed"}, False)
    table.call("DELETE", "/ui/players", {"name": "Ann"}, token)
    assert "Ann" not in json.dumps(catch_up(table, seen, token))


def test_a_program_can_follow_the_moves_from_events_alone(table):
    _, seen = catch_up(table)
    table.play("13466", "66666", "11111", "stop")
    for command in Undo(), Undo(), Redo(), MendRoll(1, (1, 1, 4, 6, 6)), NextPlayersRoll(2), Undo(), Redo():
        table.do(command)
    rolls, events = {}, catch_up(table, seen)[0]
    for event in events:
        for move in event.get("taken_back", ()):
            assert rolls.pop(move["number"], None) == (
                (move["player"], move["values"]) if move["values"] else None
            )
        for move in [event] if event["event"] == "roll" else event.get("added", ()):
            if move["values"]:
                rolls[move["number"]] = move["player"], move["values"]
    assert rolls == {1: ("Ann", [1, 1, 4, 6, 6]), 3: ("Ben", [6] * 5), 4: ("Ben", [1] * 5)}
    mend = next(event for event in events if event["event"] == "mend")
    assert mend["taken_back"] == [{"number": 1, "player": "Ann", "move": "roll", "values": [1, 3, 4, 6, 6]}]


def test_the_webhook_gets_each_roll_once_and_in_order_though_it_fails_once(table):
    posted, statuses = queue.Queue(), [200, 503]

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = statuses.pop(0) if statuses else 200
            if status == 200:
                posted.put(event)
            self.send_response(status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as hook:
        threading.Thread(target=hook.serve_forever, daemon=True).start()
        script = Path(__file__).parents[2] / "examples/webhook.py"
        command = [sys.executable, script, table.url, f"http://127.0.0.1:{hook.server_port}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as example:
            try:
                assert example.stdout.readline() == b"Listening.\n"
                table.play("11111", "33333", "44444")
                table.do(Undo())
                events = [posted.get(timeout=PATIENCE_S) for _ in range(4)]
            finally:
                example.terminate()
                hook.shutdown()
    assert [event["values"][0] for event in events[:3]] == [1, 3, 4]
    assert events[3]["taken_back"][0]["number"] == events[2]["number"]


@pytest.fixture
def export(tmp_path, capsysbinary):
    """Beside a game that holds the folder."""
    with Store.open(tmp_path) as store:
        store.start(drop_dead("13425 666 stop 11111 undo", players=("=Ann", "Zoë")))
        store.start(play(new_game("free", []), "1234566"))

        def export(*arguments):
            assert run(["export", "--data", str(tmp_path), *arguments]) == 0
            return capsysbinary.readouterr().out.decode("utf-8-sig")

        yield export


def test_export_gives_a_row_for_each_throw_and_a_column_for_each_die(export):
    rows = list(csv.DictReader(io.StringIO(export("--rolls"))))
    dice = ["".join(row[f"die_{number}"] or "-" for number in range(1, 8)) for row in rows]
    assert dice == ["13425--", "666----", "1234566"]
    assert [(row["player"], row["sum"]) for row in rows] == [("'=Ann", "15"), ("'=Ann", "18"), ("", "27")]
    assert [json.loads(line)["count"] for line in export("--rolls", "--json").splitlines()] == [5, 3, 7]


def test_export_writes_the_games_as_csv_or_json(export, tmp_path):
    assert [row["move"] for row in csv.DictReader(io.StringIO(export()))] == ["roll", "roll", "stop", "roll"]
    (line,) = export("--json").splitlines()
    assert json.loads(line)["games"][0]["scores"] == {"=Ann": 26, "Zoë": 0}
    assert export(str(tmp_path / "all.json")) == ""
    assert json.loads((tmp_path / "all.json").read_text()) == json.loads(line)


def test_export_names_a_folder_with_no_games_and_leaves_it_empty(tmp_path, capsys):
    assert run(["export", "--data", str(tmp_path), str(tmp_path / "games.csv")]) == 1
    assert "No games are stored" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
