"""`dicecam play` against a real mosquitto on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from pi.settings import SettingsError
from pi.settings.parsing import parse_settings
from tests.support.waiting import wait_until

paho = pytest.importorskip("paho.mqtt.client", reason="needs the mqtt extra")
MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
needs_mosquitto = pytest.mark.skipif(MOSQUITTO is None, reason="needs mosquitto")


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


@contextmanager
def broker(folder, port, open_to_all=True):
    config = folder / "mosquitto.conf"
    config.write_text(f"listener {port} 127.0.0.1\nallow_anonymous {str(open_to_all).lower()}\n")
    with subprocess.Popen([MOSQUITTO, "-c", config], stderr=subprocess.PIPE) as process:
        try:
            assert any(b"running" in line for line in process.stderr)
            yield
        finally:
            process.terminate()


@contextmanager
def listening(port):
    """The newest message of each topic."""
    heard, client = {}, paho.Client(paho.CallbackAPIVersion.VERSION2)
    client.on_message = lambda _client, _own, message: heard.update({message.topic: message.payload})
    client.connect("127.0.0.1", port)
    client.subscribe("#")
    client.loop_start()
    try:
        yield heard
    finally:
        client.disconnect()
        client.loop_stop()


@contextmanager
def playing(folder, port):
    (folder / "settings.toml").write_text(f'[mqtt]\nbroker = "127.0.0.1:{port}"\npassword = "hush"\n')
    command = [sys.executable, "-m", "dicecam", "play", "drop-dead", "--players", "Ann,Ben", "--json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--source", "keys", "--data", folder], **pipes, bufsize=0) as game:
        try:
            yield game
        finally:
            game.kill()


@needs_mosquitto
def test_rolls_arrive_also_after_the_broker_has_restarted(tmp_path, port):
    with playing(tmp_path, port) as game:
        for typed, points, total in (b"35421\n", 8, 8), (b"346\n", 13, 21):
            with broker(tmp_path, port), listening(port) as heard:
                wait_until(lambda: heard.get("dicecam/status") == b"online", 60)
                game.stdin.write(typed)
                wait_until(
                    lambda n=total: json.loads(heard.get("dicecam/state", "{}")).get("turn_total") == n
                )
                assert json.loads(heard["dicecam/event/roll"])["points"] == points
    sensor = json.loads(heard["homeassistant/sensor/dicecam/player/config"])
    assert (sensor["state_topic"], sensor["availability_topic"]) == ("dicecam/state", "dicecam/status")
    assert "turn-end" in json.loads(heard["homeassistant/event/dicecam/table/config"])["event_types"]


@needs_mosquitto
def test_the_broker_tells_of_a_pulled_plug(tmp_path, port):
    with broker(tmp_path, port), listening(port) as heard:
        with playing(tmp_path, port):
            wait_until(lambda: heard.get("dicecam/status") == b"online", 60)
        wait_until(lambda: heard["dicecam/status"] == b"offline")


@needs_mosquitto
def test_a_refusal_is_explained(tmp_path, port):
    with broker(tmp_path, port, open_to_all=False), playing(tmp_path, port) as game:
        assert any(b"Check username and password" in line for line in game.stderr)


def test_a_broker_that_never_answers_holds_up_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as mute, playing(tmp_path, mute.getsockname()[1]) as game:
        printed, _ = game.communicate(b"35421\nstop\n", timeout=60)
    assert (game.returncode, json.loads(printed.splitlines()[-1])["scores"]) == (0, {"Ann": 8, "Ben": 0})


def test_the_password_is_never_quoted():
    assert "hush" not in repr(parse_settings('[mqtt]\npassword = "hush"'))
    with pytest.raises(SettingsError, match="can't be that"):
        parse_settings("[mqtt]\npassword = 123456")
