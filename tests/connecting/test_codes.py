"""Reading QR codes from pictures of the tray, and looking for them no more than is needed."""

from functools import cache

import numpy as np
import pytest
from segno.helpers import make_wifi_data

from pi.connecting import scanner as scanning
from pi.connecting.scanner import Scanner
from pi.connecting.wifi_code import parse_wifi_code
from pi.errors import RefusedError
from pi.system.wifi import Wifi
from tests.support.phone import with_phone
from tests.support.watching import Watched
from vision import qr
from vision.reader import Reader
from vision.simulator import Rig, SimTable

HOME = "WIFI:S:Home;T:WPA;P:correct horse;H:false;;"
PAIRING = "DICECAM:ABCDEFGH2345"


@cache
def tray():
    return SimTable(Rig(width=960, height=540)).picture()


@pytest.mark.parametrize(
    ("text", "how"),
    [
        (HOME, {"angle_deg": 200}),
        (HOME, {"blur_px": 1.2, "overexposure": 4}),
        (PAIRING, {"width_px": 110, "blur_px": 1.2}),
        ("WIFI:S:Café Müller;T:WPA;P:straßenbahn;;", {}),
        ("WIFI:S:Zuhause 🎲;T:WPA;P:straßenbahn;;", {}),
    ],
)
def test_a_code_is_read_turned_blurred_or_overexposed_and_is_no_dice(text, how):
    picture = with_phone(tray(), text, **how)
    assert qr.read_codes(picture) == {text}
    assert not Reader().read(picture, 42).dice


def test_a_phone_that_is_laid_over_scored_dice_and_lifted_is_no_roll_even_with_no_pause():
    watched = Watched(3)
    watched.roll([3, 4, 6])
    table, tracker = watched.table, watched.tracker
    over = np.mean([(die.x, die.y) for die in table.truth()], axis=0)
    sliding_px = [*range(600, 0, -100), *[0] * 20, *range(0, 700, 100), *[900] * 15]
    table.wait(len(sliding_px) / table.rig.fps)
    events = [
        tracker.see(with_phone(image, HOME, 200, 90, over + np.array([0, away_px])), time_s)
        for away_px, (image, time_s) in zip(sliding_px, table.frames(), strict=False)
    ]
    assert not any(events)


def test_another_code_in_view_hides_nothing():
    picture = with_phone(tray(), "https://example.org/game", 140, 0, (200, 270))
    assert PAIRING in qr.read_codes(with_phone(picture, PAIRING, 120, 20, (700, 270)))


@pytest.mark.parametrize(
    ("text", "wifi"),
    [
        (HOME, Wifi("Home", "correct horse")),
        ("WIFI:T:SAE;P:12345678;S:Attic;H:true;;", Wifi("Attic", "12345678", hidden=True)),
        ("WIFI:S:Guests;T:nopass;P:;;", Wifi("Guests")),
        ("WIFI:S:Guests;;", Wifi("Guests")),
        ('wifi:S:"CAFE";T:WPA;P:"00112233"', Wifi("CAFE", "00112233")),
        (make_wifi_data('"a;P:b"', 'c\\;d,e:"f\\', "WPA"), Wifi('"a;P:b"', 'c\\;d,e:"f\\')),
    ],
)
def test_wifi_codes_are_taken_as_phones_and_routers_write_them(text, wifi):
    assert parse_wifi_code(text) == wifi


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("WIFI:S:Old;T:WEP;P:1234567890;;", "too old"),
        ("WIFI:S:Work;T:WPA2-EAP;E:PEAP;I:ann;P:12345678;;", "user name"),
        ("WIFI:T:WPA;P:12345678;;", "name has"),
        ("WIFI:S:Home;T:WPA;P:short;;", "password has"),
    ],
)
def test_a_network_that_cant_be_joined_is_refused_with_the_cause(text, cause):
    with pytest.raises(RefusedError, match=cause):
        parse_wifi_code(text)


class Watching:
    def __init__(self, monkeypatch):
        self.picture, self.now_s, self.reads, self.offered = tray(), 0.0, 0, []
        self.scanner = Scanner(lambda: self.picture, lambda: self.now_s)
        self._read = qr.read_codes
        monkeypatch.setattr(qr, "read_codes", self._counted)

    def _counted(self, image):
        self.reads += 1
        return self._read(image)

    def take(self, text):
        self.offered.append(text)
        return text == HOME

    def look(self, picture, after_s=0.4):
        self.picture, self.now_s = picture, self.now_s + after_s
        self.scanner.look()
        return self.scanner.phone_in_view


@pytest.fixture
def watching(monkeypatch):
    return Watching(monkeypatch)


def test_nothing_is_read_unless_a_code_is_awaited_and_then_only_once_a_change_has_come_to_rest(watching):
    assert not watching.look(with_phone(tray(), HOME))
    assert watching.reads == 0
    table = SimTable(Rig(noise=4))
    with watching.scanner.awaiting(watching.take):
        for _ in range(10):
            watching.look(table.picture(), after_s=0.1)
        assert watching.reads == 1
        reads = []
        for _ in range(3):
            table.lay(3)
            watching.look(table.picture(), after_s=0.1)
            reads.append(watching.reads)
        watching.look(table.picture(), after_s=0.1)
        assert (reads, watching.reads) == ([1, 1, 1], 2)


def test_a_code_is_taken_once_each_time_and_pauses_the_game_until_it_has_gone(watching):
    phone = with_phone(tray(), HOME)
    with watching.scanner.awaiting(watching.take):
        assert [watching.look(picture) for picture in (phone, tray(), tray(), phone, phone)] == [True] * 5
    assert watching.look(phone, after_s=3)
    assert not watching.look(tray(), after_s=3)
    assert watching.offered == [HOME]
    with watching.scanner.awaiting(watching.take):
        watching.look(phone, after_s=3)
    assert watching.offered == [HOME, HOME]


def test_a_code_that_is_not_ours_or_is_left_lying_does_not_stop_the_game(watching):
    with watching.scanner.awaiting(watching.take):
        assert not watching.look(with_phone(tray(), "https://example.org/game"))
        assert watching.look(phone := with_phone(tray(), HOME), after_s=3)
        assert not watching.look(phone, after_s=scanning.LONGEST_PAUSE_S + 1)
    assert watching.offered.count(HOME) == 1
