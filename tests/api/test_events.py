"""What other programs get: the events' fields, named origins, and the WLED example."""

import json
import queue
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import scoring
from pi.loop.scorekeeper import Scorekeeper
from pi.settings import SettingsError
from pi.settings.parsing import parse_settings
from pi.storage import Store
from scoring.moves import read_move
from tests.support.scoreboard import PATIENCE_S, served

SITE = "http://localhost:8123"


def events_of(name, moves, **options):
    game, events = scoring.new_game(name, ["Ann", "Ben"], **options), []
    with Store.open(None) as store:
        store.start(game)
        keeper = Scorekeeper(store, game, events.append)
        for move in map(read_move, moves.split(";")):
            if isinstance(move, scoring.Roll):
                keeper.roll(move, None)
            else:
                keeper.stop() if move == scoring.Stop() else keeper.play(move)
    return [{"event": event.kind, **event.details} for event in events]


def test_a_roll_tells_its_points_dead_dice_and_effect():
    roll = events_of("drop-dead", "3 5 4 2 1")[0]
    assert (roll["points"], roll["dead"], roll["effect"]) == (8, [False, True, False, True, False], None)
    assert events_of("fifty", "6 6;1 2;3 3")[-3]["effect"] == "crash"


@pytest.mark.parametrize(
    ("name", "moves", "points", "cause", "then"),
    [
        ("drop-dead", "1 1 1 1 1;2 2 5 5 2", 5, "roll", "turn"),
        ("drop-dead", "1 1 1 1 1;stop", 5, "stop", "turn"),
        ("drop-dead", "skip", 0, "skip", "turn"),
        ("drop-dead", "leave Ann", 0, "leave", "turn"),
        ("drop-dead", "1 1 1 1 1;finish", 5, "finish", "win"),
        ("fifty", "1 2", 0, "roll", "turn"),
        ("yatzy", "1 1 1 2 3;score ones", 3, "score", "turn"),
    ],
)
def test_every_end_of_a_turn_has_one_event(name, moves, points, cause, then):
    *earlier, ended, last = events_of(name, moves)
    assert ended == {"event": "turn-end", "player": "Ann", "points": points, "score": points, "cause": cause}
    assert last["event"] == then
    assert "turn-end" not in [event["event"] for event in earlier]


def test_a_roll_off_is_no_turn():
    assert "turn-end" not in [event["event"] for event in events_of("fifty", "3;4", first="roll-off")]


def test_origins_are_spelt_as_browsers_send_them():
    text = '[scoreboard]\norigins = ["HTTP://Home.local:80/", "https://a.lan:443", "http://b.lan:8080"]'
    assert parse_settings(text).origins == ("http://home.local", "https://a.lan", "http://b.lan:8080")
    for wrong in "*", "null", "home.local", "http://a.lan/page", "http://a.lan; b", "http://a.lan:99999":
        with pytest.raises(SettingsError, match="no path"):
            parse_settings(f'[scoreboard]\norigins = ["{wrong}"]')


def test_other_sites_are_shut_out_by_default(tmp_path):
    with served(tmp_path) as table:
        assert table.call("GET", "/api/state", headers={"Origin": SITE}).status == 403
        assert "frame-ancestors 'none'" in table.call("GET", "/tv").headers["Content-Security-Policy"]


def test_a_named_site_may_watch_and_no_more(tmp_path):
    with served(tmp_path, origins=(SITE,)) as table, closing(table.connect()) as connection:
        named, token = {"Origin": SITE}, table.pair()
        connection.request("GET", "/api/events", headers=named)
        assert connection.getresponse().headers["Access-Control-Allow-Origin"] == SITE
        assert table.call("GET", "/api/state", headers={"Origin": f"{SITE}0"}).status == 403
        assert table.call("POST", "/api/moves", {"move": "skip"}, token, named).status == 403
        assert table.call("GET", "/ui/devices", None, token, named).status == 403
        assert table.call("GET", "/tv").headers["Content-Security-Policy"].endswith(f"frame-ancestors {SITE}")
        assert table.call("GET", "/").headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")


def test_the_wled_example_lights_a_strip(tmp_path):
    posted = queue.Queue()

    class Strip(BaseHTTPRequestHandler):
        def do_POST(self):
            posted.put((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(200)
            self.end_headers()

    with served(tmp_path) as table, HTTPServer(("127.0.0.1", 0), Strip) as strip:
        threading.Thread(target=strip.serve_forever, daemon=True).start()
        script = Path(__file__).parents[2] / "examples/wled.py"
        command = [sys.executable, script, table.url, f"http://127.0.0.1:{strip.server_port}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as example:
            try:
                assert example.stdout.readline() == b"Listening.\n"
                table.start(target=15)
                table.play("34662", "stop")
                (path, on), (_, roll), _, (_, win) = (posted.get(timeout=PATIENCE_S) for _ in range(4))
            finally:
                example.terminate()
                strip.shutdown()
    assert (path, on, list(roll)) == ("/json/state", {"on": True}, ["seg"])
    assert (roll["seg"]["i"].count("00FF00"), roll["seg"]["i"].count("FF0000")) == (19, 2)
    assert win["seg"] == {"fx": 9, "frz": False}
