"""What people try first, on a laptop that may not run Unix."""

import json
import os
import pty
import re
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import cv2
import pytest

from pi.cli import run
from pi.system import paths
from tests.support.streams import Phone
from tests.support.waiting import wait_until
from vision.simulator import STYLES, Rig, SimTable, habits, still

# asyncio and subprocess choose their back ends by the platform's name, so they load first.
WITHOUT_UNIX = """
import asyncio, os, signal, socket, subprocess, sys
for name in "fcntl termios tty pty grp pwd resource readline syslog".split():
    sys.modules[name] = None
for name in "nice tcgetpgrp getpgrp geteuid getegid getgroups fchmod statvfs getloadavg".split():
    delattr(os, name)
del signal.SIGHUP, socket.AF_UNIX
socket.socketpair = lambda pair=socket.socketpair: pair(1)
import pi.cli
pi.cli.main()
"""
DICECAM = [sys.executable, "-W", "ignore", "-c", WITHOUT_UNIX]
KEYS = ["play", "drop-dead", "--players", "Ann,Ben", "--source", "keys"]


def lines_without_unix(*arguments, typed=""):
    command = [*DICECAM, *map(str, arguments), "--json"]
    done = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_demo_needs_no_unix():
    assert lines_without_unix("demo", "fifty", "--seed", 1)[-1]["winners"]


def test_a_stored_game_needs_no_unix(tmp_path):
    lines_without_unix(*KEYS, "--data", tmp_path, typed="35421\nstop\n")
    end = lines_without_unix("play", "--resume", "--source", "keys", "--data", tmp_path)[-1]
    assert end["scores"] == {"Ann": 8, "Ben": 0}


def test_rolls_needs_no_unix(tmp_path):
    table = SimTable(seed=3)
    table.wait(0.3)
    habits.throw(table, [3, 4, 6])
    table.wait(0.9)
    images = [image for image, _ in table.frames()]
    film = cv2.VideoWriter(
        str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, images[0].shape[1::-1]
    )
    for image in images:
        film.write(image)
    film.release()
    assert [sorted(line["values"]) for line in lines_without_unix("rolls", tmp_path / "a.avi")] == [[3, 4, 6]]


def test_a_terminal_without_termios_takes_whole_lines():
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "r+b", 0) as keyboard, os.fdopen(theirs, "r+b", 0) as terminal:
        keyboard.write(b"35421\nstop\n\x04")
        done = subprocess.run([*DICECAM, *KEYS], stdin=terminal, stdout=terminal, timeout=120)
        shown = b""
        while done.returncode == 0 and b"Scores" not in shown:
            shown += keyboard.read(65536)
    assert b"Ann banks 8" in shown


def test_local_opens_the_cameras_picture_in_a_browser_that_is_already_paired(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    web = build_opener(ProxyHandler({}))
    with Phone("http", still([1, 2, 3], Rig(), STYLES["ivory"], 3)[0]) as phone:
        options = ["--local", "--source", phone.address, "--port", "0", "--data", tmp_path]
        environment = os.environ | {"BROWSER": str(browser)}
        with subprocess.Popen(
            [*DICECAM, "serve", *options], env=environment, stderr=subprocess.PIPE
        ) as serve:
            try:
                wait_until(lambda: serve.poll() is not None or (opened.exists() and opened.read_text()), 120)
                url = re.fullmatch(r"(http://127\.0\.0\.1:\d+/)#setup\n", opened.read_text())[1]
                wait_until(lambda: json.load(web.open(f"{url}ui/calibration"))["frame"], 120)
                assert web.open(f"{url}ui/camera.jpg").headers["Content-Type"] == "image/jpeg"
                assert json.load(web.open(f"{url}ui/session"))["url"] == ""  # no invitation to phones
                game = json.dumps({"game": "fifty", "players": ["Cy"]}).encode()
                web.open(Request(f"{url}api/games", game, {"Content-Type": "application/json"}))
                assert b"Cy" in web.open(f"{url}api/state").read()
            finally:
                serve.terminate()
            assert b"Point the camera down" in serve.stderr.read()
    assert serve.returncode == 0


def test_local_never_listens_on_the_network(capsys):
    assert run(["serve", "--local", "--host", "0.0.0.0"]) == 2
    assert "leave out --host" in capsys.readouterr().err


def test_a_webcam_loads_no_decoder_of_films_or_photos():
    program = (
        "import sys, hardware.webcam, hardware.reopening, hardware.sharing\n"
        "import pi.cli.serve, pi.assembly.calibrator, pi.loop.watched_tray\n"
        "import pi.web.server, pi.doctor.picture\n"
        "print(sorted(sys.modules.keys() & {'av', 'pillow_heif'}))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize("used_before", [False, True])
def test_the_data_folder_is_the_systems_own_unless_an_earlier_one_exists(tmp_path, monkeypatch, used_before):
    earlier, usual = tmp_path / "dicecam", tmp_path / "Application Support" / "dicecam"
    monkeypatch.delenv("DICECAM_DATA", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(paths, "SERVICE_DATA", tmp_path / "no service")
    monkeypatch.setattr(paths, "user_data_path", lambda *_, **__: usual)
    if used_before:
        earlier.mkdir()
    assert paths.default_data_folder() == (earlier if used_before else usual)
