"""What a stranger on the network, or another site's page, can and can't do."""

import re
import socket
from contextlib import ExitStack, closing

import pytest

from pi.errors import WrongCallError
from pi.system.address import is_our_name, scoreboard_url, spoken_address
from pi.web import limits
from pi.web.server import ROUTES, Scoreboard
from tests.support.scoreboard import read_events
from tests.support.waiting import wait_until


def test_a_stranger_can_reach_only_these_routes(table):
    reached = {
        f"{route.method} {route.path}"
        for route in ROUTES
        if _status(table, route.method, re.sub(r"{.*?}", "x", route.path)) != 401
    }
    assert reached == {
        "GET /",
        "GET /tv",
        "GET /old-browser",
        "GET /static/{name:.+}",
        "GET /api/state",
        "GET /api/events",
        "POST /api/pair",
        "GET /ui/stream",
        "GET /ui/catalogue.js",
        "GET /ui/session",
        "GET /ui/qr.svg",
        "GET /ui/odds",
        "POST /ui/code-to-show",
        "GET /ui/welcome",
        "GET /ui/languages",
    }


def _status(table, method, path):
    with closing(table.connect()) as connection:
        connection.request(method, path, None if method == "GET" else b'{"code": "0"}')
        return connection.getresponse().status


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_another_sites_page_is_refused_even_on_a_paired_phone(table, origin):
    table.play("11111")
    answer = table.call("POST", "/api/moves", {"move": "stop"}, table.pair(), {"Origin": origin})
    assert answer.status == 403
    assert table.state()["player"] == "Ann"


def test_a_strangers_domain_that_points_here_is_refused(table):
    assert table.call("GET", "/api/state", headers={"Host": "other.example"}).status == 421


@pytest.mark.parametrize(
    ("host", "ours"),
    [
        ("dicecam.local:8080", True),
        ("DICECAM.local.", True),
        ("dicecam-2.local", True),
        ("dicecam", True),
        ("dicecam.fritz.box:8080", True),
        ("192.0.2.7:8080", True),
        ("[::1]:8080", True),
        ("dicecam.example", False),
        ("dicecam.local.example", False),
        ("other.example@localhost", False),
        ("[", False),
        ("", False),
    ],
)
def test_host_names(monkeypatch, host, ours):
    monkeypatch.setattr(socket, "gethostname", lambda: "DiceCam")
    assert is_our_name(host, "0.0.0.0") == ours


def test_the_address_is_the_local_name_and_can_be_said(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "dicecam")
    url = scoreboard_url("0.0.0.0", 8080)
    assert url == "http://dicecam.local:8080/"
    assert spoken_address(url) == "The scoreboard is at dicecam dot local, colon, 8 0 8 0."


@pytest.mark.parametrize("path", ["/", "/api/state", "/static/js/main.js", "/missing", "/ui/camera.jpg"])
def test_every_answer_carries_the_security_policy(table, path):
    policy = table.call("GET", path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/static/../server.py", "/static/%2e%2e/server.py", "/static/js"])
def test_only_the_pages_own_files_are_served(table, path):
    assert table.call("GET", path).status == 404


def test_pairing_can_be_skipped_only_on_loopback(table):
    with pytest.raises(WrongCallError, match="no pairing"):
        Scoreboard(table.loop, None, "0.0.0.0", 0, paired=True)


def test_viewers_past_the_limit_are_told_and_a_place_frees_when_one_leaves(table, monkeypatch):
    monkeypatch.setattr(limits, "VIEWERS", 1)
    with closing(table.connect()) as first:
        first.request("GET", "/api/events")
        with first.getresponse():
            assert _status(table, "GET", "/api/events") == 503
    wait_until(lambda: _status(table, "GET", "/api/events") == 200)


def test_connections_past_the_limit_are_turned_away(table, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS", 2)
    with ExitStack() as stack:
        for _ in range(2):
            held = stack.enter_context(closing(table.connect()))
            held.request("GET", "/api/state")
            assert held.getresponse().read()
        with pytest.raises(ConnectionError):
            table.state()


def test_a_connection_that_never_asks_is_closed(table, monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_S", 0.05)
    with closing(table.connect()) as silent:
        silent.connect()
        assert silent.sock.recv(1) == b""


def test_a_stalled_viewer_is_dropped_while_another_hears_everything(table, monkeypatch):
    monkeypatch.setattr(limits, "VIEWERS", 2)
    monkeypatch.setattr(limits, "VIEWER_BACKLOG", 8)
    long_notice = "dice " * 100_000
    with closing(table.connect()) as stalled, closing(table.connect()) as keen:
        stalled.request("GET", "/api/events")
        with stalled.getresponse():
            keen.request("GET", "/api/events")
            notices = (event for event in read_events(keen.getresponse()) if event["event"] == "notice")
            for _ in range(60):  # more than the kernel will buffer
                table.loop.say(long_notice)
                assert next(notices)["text"] == long_notice
            assert _status(table, "GET", "/api/events") == 200
