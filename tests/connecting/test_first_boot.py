"""`serve` as it is installed, with a fake camera and root helper: Wi-Fi and pairing by codes in the tray."""

import io
import re
import socket
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from pi.connecting import network_watch, scanner
from pi.connecting.network_watch import NetworkWatch
from pi.system.address import scoreboard_url, spoken_address
from pi.system.admin import find_admin
from pi.web import pairing
from tests.support.admin import fake_root
from tests.support.appliance import Appliance
from tests.support.fake_camera import fake_camera
from tests.support.phone import with_phone
from tests.support.scoreboard import Client, served
from vision.qr import read_codes
from vision.simulator import SimTable, habits

HOME = "WIFI:S:Home;T:WPA;P:correct horse;;"


@pytest.fixture
def root(monkeypatch):
    with fake_root(monkeypatch) as helper:
        yield helper


@pytest.fixture
def appliance(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(scanner, "BETWEEN_LOOKS_S", 0.05)
    monkeypatch.setattr(scanner, "WHILE_MOVING_S", 0.2)
    monkeypatch.setattr(scanner, "GONE_AFTER_S", 0.3)
    monkeypatch.setattr(network_watch, "BETWEEN_LOOKS_S", 0.05)
    return Appliance(tmp_path_factory.mktemp("games"), monkeypatch)


def steadily(picture):
    while True:
        time.sleep(0.03)
        yield picture


def throw(table, values):
    table.wait(1.5)
    habits.pick_up(table)
    habits.throw(table, values)
    table.wait(0.9)
    for image, _ in table.frames():
        time.sleep(0.02)
        yield image
    yield from steadily(table.picture())


def codes_in(report):
    with zipfile.ZipFile(io.BytesIO(report)) as archive:
        jpegs = [archive.read(name) for name in archive.namelist() if name.endswith(".jpg")]
    pictures = (cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) for jpeg in jpegs)
    return {text for picture in pictures if len(picture) > 400 for text in read_codes(picture)}


def client_of(appliance):
    return Client(int(re.search(r"127.0.0.1:(\d+)", appliance.messages.getvalue())[1]), appliance.data)


def test_from_no_network_to_a_paired_phone_and_a_roll_with_no_phone_scored(root, appliance):
    table = SimTable(seed=3)
    table.lay([2, 6, 6])
    # Dice that come into view with a phone stand for whatever on its screen may look like dice.
    busy_tray = table.picture()
    table.vanish()
    table.lay([1, 3, 4, 4, 6])
    five_dice = table.picture()
    table.vanish()

    def states():
        return [line["state"] for line in appliance.of("network")]

    def show_wifi():
        appliance.wait_for(lambda: states() == ["none"])
        camera.feed(steadily(with_phone(busy_tray, HOME, 150)))
        appliance.wait_for(lambda: root.asked)
        root.network(link="wifi", name="Home", join_count=1, join_name="Home", join_result="joined")
        appliance.wait_for(lambda: states() == ["none", "joined"])

    def pair():
        box = client_of(appliance)
        mine, strangers = (box.call("POST", "/ui/code-to-show").json for _ in range(2))
        with ThreadPoolExecutor(1) as pool:
            stranger = pool.submit(box.call, "POST", "/api/pair", {"ticket": strangers["ticket"]})
            assert box.call("POST", "/api/pair", {"ticket": mine["text"]}).status == 403
            camera.feed(steadily(with_phone(table.picture(), mine["text"], 90, 0, (90, 240))))
            token = box.call("POST", "/api/pair", {"ticket": mine["ticket"]}).json["token"]
            assert box.call("GET", "/ui/session", token=token).json["paired"]
            assert box.call("POST", "/api/pair", {"ticket": mine["ticket"]}).status == 403
            camera.feed(steadily(with_phone(five_dice, mine["text"], 90, 0, (90, 240))))
            time.sleep(1.5)
            assert not stranger.done()
            camera.feed(steadily(with_phone(table.picture(), strangers["text"])))
            assert stranger.result().status == 200
        return token

    def first_boot():
        show_wifi()
        token = pair()
        camera.feed(throw(table, [3, 5, 4, 2, 1]))
        appliance.wait_for(lambda: appliance.moves)
        report = client_of(appliance).call("POST", "/ui/reports", {"instead": "nothing"}, token)
        assert {text[:5] for text in codes_in(report.body)} == {"DICEC"}  # The Wi-Fi's password is not in it.

    root.network(link="none", name="")
    with fake_camera(steadily(table.picture()), "imx219", lockstep=True) as camera:
        assert appliance.serve(first_boot) == 0
    assert root.asked == [{"action": "join", "name": "Home", "password": "correct horse", "hidden": False}]
    assert appliance.moves == ["Player 1 12345"]
    assert "horse" not in str(appliance.lines) + appliance.messages.getvalue()


class Listening:
    def __init__(self):
        self.said, self.picture = [], None
        self.scanner = scanner.Scanner(lambda: self.picture)
        self.watch = NetworkWatch(find_admin(), self.scanner, self.said.append, lambda: "Here.", lambda: None)

    def after(self, change, **state):
        change(**state)
        self.watch.look()
        calls, self.said[:] = [event.call for event in self.said], []
        return " ".join(calls)


@pytest.mark.parametrize("link", ["starting", "joining", "wifi", "cable", "hotspot"])
def test_a_wifi_code_is_not_taken_by_a_box_that_has_or_is_getting_a_network(root, link):
    box = Listening()
    box.after(root.network, link="none")
    box.picture = with_phone(SimTable().picture(), HOME)
    root.network(link=link)
    box.scanner.look()  # The watch has not noticed the change yet.
    assert root.asked == []
    box.after(root.network, link="none")
    box.scanner.look()
    assert len(root.asked) == 1


def test_each_change_of_the_network_is_told_once(root):
    box, change = Listening(), root.network
    assert box.after(change, link="starting", name="") == ""
    assert "QR code" in box.after(change, link="none")
    assert box.after(change) == ""
    tried = {"join_name": "Home", "join_count": 1}
    assert box.after(change, link="joining", join_result="joining", **tried) == "Joining Home."
    assert re.match(
        "The password for Home is wrong.*QR", box.after(change, link="none", join_result="wrong_password")
    )
    assert "is wrong" in box.after(change, join_count=2)
    assert box.after(change, link="wifi", name="Home", join_result="joined") == "I have joined Home. Here."
    assert box.after(change, link="starting") + box.after(change, link="wifi") == ""
    assert "cable" in box.after(change, link="none", has_radio=False)


def test_a_ticket_whose_code_never_came_into_the_room_pairs_no_one(tmp_path, monkeypatch):
    monkeypatch.setattr(pairing, "SHOW_S", 0.05)
    with served(tmp_path, lends={"scanner": scanner.Scanner(lambda: None)}) as table:
        ticket = table.call("POST", "/ui/code-to-show").json["ticket"]
        refusals = [table.call("POST", "/api/pair", {"ticket": each}) for each in (ticket, ticket, "")]
    assert [answer.json["code"] for answer in refusals] == ["not_seen", "wrong_code", "wrong_code"]


def test_the_extra_port_serves_too_and_one_that_is_taken_stops_nothing(tmp_path, caplog):
    with served(tmp_path, lends={"extra_port": 0}) as table:
        extra = table.board.extra_port
        assert extra != table.port
        assert Client(extra, tmp_path).state() == table.state()
        assert table.board.url == f"http://127.0.0.1:{extra}/"
    with (
        socket.create_server(("127.0.0.1", 0)) as other,
        served(tmp_path, lends={"extra_port": other.getsockname()[1]}) as table,
    ):
        assert table.board.url == table.url
        assert table.state()["player"] == "Ann"
    assert "in use" in caplog.text


def test_port_80_is_neither_written_nor_said():
    assert scoreboard_url("box.local", 80) == "http://box.local/"
    assert spoken_address("http://box.local/") == "The scoreboard is at box dot local."


def test_the_page_asks_root_for_the_fixed_actions_and_can_name_no_source(root, tmp_path):
    with served(tmp_path) as table:
        token = table.pair()

        def post(path, body):
            return table.call("POST", path, body, token)

        assert post("/ui/update", {"source": "https://example.org/other.git"}).status == 400
        assert post("/ui/wifi", {"name": "Home", "password": "short"}).json["code"] == "bad_wifi_password"
        assert root.asked == []
        assert [post("/ui/update", {}).status, post("/ui/hotspot", {"on": True}).status] == [200, 200]
        assert root.asked == [{"action": "update"}, {"action": "hotspot", "on": True}]
        assert b"secret" not in table.call("GET", "/ui/box", token=token).body
        root.answer = {"refused": "busy"}
        assert post("/ui/update", {}).json["code"] == "busy"
