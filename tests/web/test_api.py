"""The promised routes, as docs/api.md describes them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

from pi.errors import DicecamError
from pi.web.server import Scoreboard
from tests.support.scoreboard import read_events, served


def test_state_has_the_fields_of_the_end_event(table):
    table.play("35421", "346", "214", "53", "2")
    assert table.state() == {
        "revision": 5,
        "game": "drop-dead",
        "rules": {},
        "players": ["Ann", "Ben"],
        "scores": {"Ann": 29, "Ben": 0},
        "winners": [],
        "left": [],
        "player": "Ben",
        "turn_total": 0,
        "dice": 5,
        "counts": [5],
        "table": {"showing": [], "kept": [], "may_keep": False},
        "offers": [],
        "sheets": {},
        "question": None,
        "question_code": None,
        "faults": {},
    }


def test_a_program_can_play_a_whole_game(table):
    token = table.pair()

    def move(name, **details):
        return table.call("POST", "/api/moves", {"move": name, **details}, token).json

    setup = {"game": "fifty", "players": ["Cleo", "Dad"], "rules": {"target": 25}}
    assert table.call("POST", "/api/games", setup, token).json["player"] == "Cleo"
    won = move("roll", values=[6, 6])
    assert (won["winners"], won["player"], won["turn_total"], won["dice"]) == (["Cleo"], None, None, None)
    assert move("undo")["scores"] == {"Cleo": 0, "Dad": 0}
    assert move("redo")["winners"] == ["Cleo"]
    assert move("rematch")["scores"] == {"Cleo": 0, "Dad": 0}


def test_a_forgotten_stop_gives_the_roll_to_the_next_player(table):
    table.play("11111", "33333")
    state = table.call("POST", "/api/moves", {"move": "next-players-roll"}, table.pair()).json
    assert (state["scores"]["Ann"], state["player"], state["turn_total"]) == (5, "Ben", 15)


def test_the_stream_starts_with_the_state_and_then_tells_each_roll(table):
    with closing(table.connect()) as connection:
        connection.request("GET", "/api/events")
        events = (event for event in read_events(connection.getresponse()) if event["event"] != "ping")
        assert next(events) == {"event": "state", **table.state()}
        table.play("35421")
        roll, state = islice(events, 2)
    assert (
        roll.items() >= {"event": "roll", "player": "Ann", "values": [3, 5, 4, 2, 1], "frame": None}.items()
    )
    assert (state["turn_total"], state["dice"]) == (8, 3)


@pytest.mark.parametrize(("move", "with_revision"), [("stop", True), ("stop", False), ("undo", True)])
def test_two_phones_pressing_together_make_one_move(table, move, with_revision):
    table.play("11111", "33333")
    body = {"move": move} | ({"revision": table.state()["revision"]} if with_revision else {})
    tokens = [table.pair(), table.pair()]
    with ThreadPoolExecutor(2) as phones:
        answers = list(phones.map(lambda token: table.call("POST", "/api/moves", body, token), tokens))
    assert sorted(answer.status for answer in answers) == [200, 409]
    assert table.loop.snapshot.game.length == (3 if move == "stop" else 1)


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/api/moves", b"{not json", 400, "not JSON"),
        ("/api/moves", b"\xff\xfe\xfd", 400, "not JSON"),
        ("/api/moves", b"[" * 10_000, 400, "not JSON"),
        ("/api/moves", b'{"move": "\\ud800"}', 400, "not JSON"),
        ("/api/moves", b" " * 20_000, 413, "16384 bytes"),
        ("/api/moves", [], 400, "object"),
        ("/api/moves", {}, 400, '"move" is missing'),
        ("/api/moves", {"move": "jump"}, 400, "no move"),
        ("/api/moves", {"move": "stop", "revison": 0}, 400, "revison"),
        ("/api/moves", {"move": "stop", "revision": True}, 400, "whole number"),
        ("/api/moves", {"move": "stop"}, 409, "has not rolled yet"),
        ("/api/moves", {"move": "roll", "values": [1, 2]}, 409, "5 dice"),
        ("/api/moves", {"move": "roll", "values": [1, 2, 3, 4, 7]}, 409, "7"),
        ("/api/moves", {"move": "roll", "values": [1, 2, 3, 4, "5"]}, 400, "whole number"),
        ("/api/games", {"game": "chess", "players": ["Ann"]}, 400, "chess"),
        ("/api/games", {"game": "fifty", "players": "Ann"}, 400, "a list"),
        ("/api/games", {"game": "fifty", "players": ["Ann", "ann"]}, 400, "Two players"),
        ("/api/games", {"game": "fifty", "players": ["A" * 41]}, 400, "40 characters"),
        ("/api/games", {"game": "fifty", "players": ["Ann"], "rules": {"target": []}}, 400, "target"),
        ("/api/nothing", {}, 404, "Not Found"),
        ("/api/state", {}, 405, "Not Allowed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_why_and_changes_nothing(table, path, body, status, words):
    before = table.state()
    answer = table.call("POST", path, body, table.pair())
    assert answer.status == status
    assert words in answer.json["error"]
    assert table.state() == before


def test_a_port_in_use_is_named(table):
    with pytest.raises(DicecamError, match=f"Port {table.port} is in use"):
        Scoreboard(table.loop, None, "127.0.0.1", table.port).start()
    assert table.pair()


def test_a_viewer_can_not_hold_the_server_open(tmp_path):
    with served(tmp_path) as table:
        connection = table.connect()
        connection.request("GET", "/api/events")
        events = read_events(connection.getresponse())
        next(events)
    with closing(connection), closing(table.connect()) as late, pytest.raises(ConnectionRefusedError):
        late.connect()


def test_the_example_reacts_to_rolls(table):
    example = Path(__file__).parents[2] / "examples" / "cheer.py"
    table.start("fifty", target=25)
    command = [sys.executable, example, table.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"no_proxy": "*"}) as process:
        try:
            assert process.stdout.readline() == "Listening.\n"
            table.play("12", "66")
            assert list(islice(process.stdout, 2)) == ["Ben rolled a six!\n", "Hooray for Ben!\n"]
        finally:
            process.kill()


def test_people_come_and_go_and_refusals_have_codes(table):
    token = table.pair()

    def move(what, **details):
        return table.call("POST", "/api/moves", {"move": what, **details}, token).json

    game = {"game": "fifty", "players": ["Ann", "Ben"], "head_starts": {"Ben": 10}}
    assert table.call("POST", "/api/games", game, token).json["scores"] == {"Ann": 0, "Ben": 10}
    assert move("join", name="Cy")["players"] == ["Ann", "Ben", "Cy"]
    assert move("join", name="cy")["code"] == "already_playing"
    assert move("skip")["player"] == "Ben"
    assert move("leave", name="Ben")["left"] == ["Ben"]
    assert move("leave")["error"] == '"name" is missing: give text.'
    assert move("rename", name="Cy", to="Di")["player"] == "Di"
    assert move("head-start", name="Di", points=5)["scores"]["Di"] == 5
    assert move("finish")["winners"] == ["Di"]
    assert move("skip")["code"] == "game_over"
