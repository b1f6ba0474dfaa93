"""Pairing by code and by holding Stop, and taking it back."""

import json
import logging
import shutil
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from hardware.panel import Edge
from pi import cli
from pi.web import limits
from pi.web.pairing import PairingCode, RateLimiter, TooManyError
from tests.support.disks import full_disk
from tests.support.scoreboard import PATIENCE_S, served
from tests.support.waiting import wait_until


def is_paired(table, token):
    return table.call("GET", "/ui/session", token=token).json["paired"]


def test_the_code_that_the_command_shows_pairs_once(table, capsys):
    assert cli.run(["pair", "--data", str(table.data), "--json"]) == 0
    code = json.loads(capsys.readouterr().out)["code"]
    answer = table.call("POST", "/api/pair", {"code": code})
    assert is_paired(table, answer.json["token"])
    assert "HttpOnly" in answer.headers["Set-Cookie"]
    assert "SameSite=Strict" in answer.headers["Set-Cookie"]
    assert table.call("POST", "/api/pair", {"code": code}).status == 403


def test_the_command_says_when_no_scoreboard_runs(tmp_path, capsys):
    with served(tmp_path):
        pass
    assert cli.run(["pair", "--data", str(tmp_path)]) == 1
    assert "dicecam serve" in capsys.readouterr().err


def test_a_code_that_could_not_be_saved_or_was_left_by_a_crash_is_never_shown(tmp_path, capsys):
    (tmp_path / "pairing-code").write_text("1234 5678\n")
    code = PairingCode(tmp_path)
    with full_disk():
        code.renew()
    assert cli.run(["pair", "--data", str(tmp_path)]) == 1
    shown = capsys.readouterr()
    assert (shown.out, "holding Stop" in " ".join(shown.err.split())) == ("", True)


def test_a_code_may_be_typed_in_other_digits(table):
    arabic = table.code().translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))
    assert table.call("POST", "/api/pair", {"code": arabic}).status == 200


def test_after_five_wrong_guesses_even_the_right_code_must_wait(table):
    for guess in ("", "1234", "é", "x" * 500, "0000-0000-0"):
        assert table.call("POST", "/api/pair", {"code": guess}).status == 403
    answer = table.call("POST", "/api/pair", {"code": table.code()})
    assert answer.status == 429
    assert 0 < int(answer.headers["Retry-After"]) <= limits.GUESS_WINDOW_S


def test_guesses_from_many_addresses_are_limited_together_until_time_passes():
    now_s = 0
    allowance = RateLimiter(each=2, in_all=3, clock=lambda: now_s)
    for address in "abc":
        allowance.spend(address)
    with pytest.raises(TooManyError):
        allowance.spend("d")
    now_s = limits.GUESS_WINDOW_S
    allowance.spend("d")


def press_stop(table, held_s):
    now_s = time.monotonic()

    def press():  # both edges at once, or the loop would see a button that has been down for a while
        table.loop.press(Edge("stop", True, now_s - held_s))
        table.loop.press(Edge("stop", False, now_s))

    table.loop.run_soon(press).result(PATIENCE_S)
    table.loop.run_soon(lambda: None).result(PATIENCE_S)


def test_holding_stop_pairs_and_makes_no_move_but_a_press_only_stops(table):
    table.play("11111")
    with ThreadPoolExecutor(1) as phone:
        asking = phone.submit(table.call, "POST", "/api/pair", {})
        wait_until(table.board.pairing.asking)
        press_stop(table, held_s=4)
        assert table.state()["player"] == "Ann"
        press_stop(table, held_s=0.2)
        assert table.state()["player"] == "Ben"
        assert table.board.pairing.asking()
        table.play("33333")
        press_stop(table, held_s=5.5)
        assert is_paired(table, asking.result().json["token"])
    assert (table.state()["player"], table.state()["turn_total"]) == ("Ben", 15)


def test_a_hold_pairs_no_one_while_two_ask(table):
    with ThreadPoolExecutor(2) as phones:
        askings = [phones.submit(table.call, "POST", "/api/pair", {}) for _ in range(2)]
        wait_until(lambda: len(table.board.pairing._waiting) == 2)
        press_stop(table, held_s=5.5)
        assert [asking.result().status for asking in askings] == [409, 409]


def test_a_phone_that_leaves_stops_asking(table):
    with closing(table.connect()) as phone:
        phone.request("POST", "/api/pair", b"{}")
        wait_until(table.board.pairing.asking)
    wait_until(lambda: not table.board.pairing.asking())


def test_no_one_can_ask_for_ever(table, monkeypatch):
    monkeypatch.setattr(limits, "ASK_S", 0.01)
    assert [table.call("POST", "/api/pair", {}).status for _ in range(6)] == [409] * 5 + [429]


def test_pairings_and_revocations_outlive_a_restart(tmp_path):
    with served(tmp_path) as table:
        kept, revoked = table.pair(), table.pair()
        devices = table.call("GET", "/ui/devices", token=kept).json["devices"]
        (other,) = (device for device in devices if not device["own"])
        table.call("DELETE", f"/ui/devices/{other['id']}", token=kept)
        assert not is_paired(table, revoked)
    with served(tmp_path) as table:
        assert (is_paired(table, kept), is_paired(table, revoked)) == (True, False)
        assert cli.run(["pair", "--revoke-all", "--data", str(tmp_path)]) == 0
        assert not is_paired(table, kept)


def test_no_secret_is_logged_printed_stored_or_shown_to_viewers(tmp_path, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    with served(tmp_path) as table:
        used, token = table.code(), table.pair()
        table.call("POST", "/api/moves", b"{", token)
        with closing(table.connect()) as malformed:
            malformed.connect()
            malformed.sock.sendall(f"GET / HTTP/1.1\r\nAuthorization Bearer {token}\r\n\r\n".encode())
            assert b" 400 " in malformed.sock.recv(100)
        public = [table.call("GET", path).body.decode() for path in ("/api/state", "/ui/session")]
        assert not (tmp_path / "pairing-code").stat().st_mode & stat.S_IRWXO
        secrets = [token, used, used.replace(" ", ""), table.code(), table.code().replace(" ", "")]
    seen = [caplog.text, *capfd.readouterr(), (tmp_path / "paired-devices.json").read_text(), *public]
    assert not [secret for secret in secrets if secret in "".join(seen)]


def test_version_1_of_the_paired_devices_still_opens(tmp_path):
    shutil.copy(Path(__file__).parent / "paired-devices-v1.json", tmp_path / "paired-devices.json")
    with served(tmp_path) as table:
        assert is_paired(table, "sample")


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "devices": {"a": 1}}', '{"version": 2}'])
def test_a_damaged_list_of_devices_pairs_no_one_and_stops_nothing(tmp_path, text):
    (tmp_path / "paired-devices.json").write_text(text)
    with served(tmp_path) as table:
        assert not is_paired(table, "sample")
        assert is_paired(table, table.pair())
