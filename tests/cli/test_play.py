"""`dicecam play`, `demo` and `record`, run as a user would run them."""

import json
import os
import pty
import select
import subprocess
import sys
import termios

import pytest

from hardware.recording import Recorder
from pi.cli import COMMANDS, run
from tests.support.evening import Evening, move_text

DICECAM = [sys.executable, "-m", "dicecam"]
KEYS = ["play", "drop-dead", "--players", "Ann,Ben", "--source", "keys"]
RESUME = ["play", "--resume", "--source", "keys"]


def typed(text, *arguments):
    done = subprocess.run(
        [*DICECAM, *map(str, arguments or KEYS), "--json"],
        input=text if isinstance(text, bytes) else text.encode(),
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return [json.loads(line) for line in done.stdout.splitlines()]


def of(kind, lines):
    return [line for line in lines if line["event"] == kind]


def lines_of(capsys, *arguments):
    assert run([*map(str, arguments), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_every_way_of_typing_gives_the_contracts_events():
    lines = typed("3 5 4 2 1\n\n3,4,6\r\n  CONTINUE \n2-1-4\nUndo\nredo\n53\nSTOP")
    assert of("roll", lines)[1].items() >= {"player": "Ann", "values": [3, 4, 6], "frame": None}.items()
    assert not of("refused", lines)
    assert {key: value for key, value in lines[-1].items() if key not in ("id", "time")} == {
        "event": "end",
        "scores": {"Ann": 29, "Ben": 0},
        "winners": [],
        "player": "Ben",
        "turn_total": 0,
        "dice": 5,
    }


def test_each_typing_mistake_is_refused_once_and_the_game_goes_on():
    mistakes = [b"stpo", b"3 4 7 1 1", b"12", b"\xff\xfa\x00", b"\x1b[2J", b"1" * 100_000, b"undo", b"redo"]
    lines = typed(b"\n".join([*mistakes, b"66666"]))
    assert len(of("refused", lines)) == len(mistakes)
    assert all(len(line["reason"]) < 200 and line["reason"].isprintable() for line in of("refused", lines))
    assert lines[-1]["turn_total"] == 30


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_game_saved_by_notepad_plays(encoding):
    assert typed("66666\r\nstop\r\n".encode(encoding))[-1]["scores"]["Ann"] == 30


def test_resume_goes_on_with_the_undo_history(tmp_path):
    typed("35421\n346\n", *KEYS, "--data", tmp_path)
    assert typed("undo\n111\n", *RESUME, "--data", tmp_path)[-1]["turn_total"] == 11


def test_undo_in_a_new_game_does_not_reach_into_an_old_one(tmp_path):
    typed("35421\n", *KEYS, "--data", tmp_path)
    assert of("refused", typed("undo\n", *KEYS, "--data", tmp_path))


def test_a_failed_start_does_not_bury_the_game_in_progress(tmp_path):
    typed("35421\n", *KEYS, "--data", tmp_path)
    assert run(["play", "fifty", "--source", str(tmp_path / "no.mp4"), "--data", str(tmp_path)]) == 1
    assert typed("", *RESUME, "--data", tmp_path)[-1]["turn_total"] == 8


def test_keys_store_nothing_and_load_no_opencv():
    check = "import sys, pi.cli; pi.cli.run(sys.argv[1:]); sys.exit('cv2' in sys.modules)"
    subprocess.run([sys.executable, "-c", check, *KEYS], input=b"66666\n", capture_output=True, check=True)
    assert not os.listdir(os.environ["DICECAM_DATA"])  # noqa: PTH208


def test_a_game_runs_opencv_on_one_thread(monkeypatch):
    monkeypatch.delenv("OPENCV_FOR_THREADS_NUM", raising=False)
    check = "import sys, pi.cli; pi.cli.run(sys.argv[1:]); import cv2; sys.exit(cv2.getNumThreads() != 1)"
    subprocess.run([sys.executable, "-c", check, *KEYS], input=b"", capture_output=True, check=True)


def test_a_closed_pipe_ends_the_game_quietly():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*DICECAM, *KEYS], **pipes) as game:
        game.stdout.close()
        assert game.wait(120) == 0
        assert game.stderr.read() == b""


@pytest.mark.parametrize(
    ("line", "status", "named"),
    [
        ("play drop-dead --source missing.mp4", 1, "missing.mp4"),
        ("play drop-dead --source empty.mp4", 1, "empty"),
        ("play drop-dead --source corrupt.mp4", 1, "corrupt.mp4"),
        ("play drop-dead --source webcam:99", 1, "--source keys"),
        ("play drop-dead --source keys --data empty.mp4/games", 1, "is a file"),
        ("play --resume --source keys --data games", 1, "no game to resume"),
        ("play --resume --source keys", 2, "--data"),
        ("play fifty --resume --data games", 2, "leave them out"),
        ("play", 2, "drop-dead, fifty, pig"),
        ("play chess --source keys", 2, "chess"),
        ("play fifty --source keys --rule colour=red", 2, "colour"),
        ("play fifty --source keys --rule again=maybe", 2, "maybe"),
        ("play fifty --source keys --rule target", 2, "NAME=VALUE"),
        ("play fifty --source keys --rule target=5 --rule target=6", 2, "twice"),
        ("play fifty --source keys --players Ann,,Ben", 2, "name"),
        ("play fifty --source keys --players Ann,Ann", 2, "Ann"),
        ("play fifty --source keys --players=", 2, "name"),
        ("play fifty --source keys --first oldest", 2, "roll-off"),
        ("play free --source keys --players Ann,Ben", 2, "has no players"),
        ("demo chess", 2, "chess"),
        ("demo --seed -1", 2, "--seed"),
        ("serve --source keys", 2, "dicecam play"),
        ("serve --source missing.mp4 --host 127.0.0.1 --port 0", 1, "missing.mp4"),
        ("record out.dicecam --source missing.mp4", 1, "missing.mp4"),
        ("record out.dicecam --seconds nan", 2, "--seconds"),
        ("paly", 2, "paly"),
    ],
)
def test_bad_input_gets_one_line_and_the_right_status(line, status, named, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "corrupt.mp4").write_bytes(bytes(range(256)) * 40)
    assert run(line.split()) == status
    out, error = capfd.readouterr()
    assert (out, len(error.splitlines())) == ("", 1)
    assert named in error


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_examples(name, capsys):
    assert run([name, "--help"]) == 0
    assert f"  dicecam {name}" in capsys.readouterr().out


def test_a_terminal_gets_the_live_board_and_is_left_as_it_was():
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    own_terminal = "import os, pi.cli; os.login_tty(0); pi.cli.main()"
    game = subprocess.Popen(
        [sys.executable, "-c", own_terminal, *KEYS],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm"},
    )
    try:
        for awaited, keys in [(b"roll 5 dice", b"35421\n"), (b"bank 8", b" "), (b"Ben: roll", b"\x03")]:
            shown = b""
            while awaited not in shown:
                assert select.select([ours], [], [], 120)[0]
                shown += os.read(ours, 65536)
            os.write(ours, keys)
        while game.poll() is None:
            if select.select([ours], [], [], 0.1)[0]:
                os.read(ours, 65536)
        assert game.returncode == 0
        assert termios.tcgetattr(theirs) == before
    finally:
        game.kill()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("game", ["drop-dead", "fifty", "farkle"])
def test_the_demo_plays_to_a_winner(game, capsys):
    lines = lines_of(capsys, "demo", game, "--seed", 1)
    assert lines[-1]["event"] == "end"
    assert lines[-1]["winners"]
    assert all(isinstance(roll["frame"], int) for roll in of("roll", lines))


def test_the_demo_holds_dice_and_fills_a_box(capsys, monkeypatch):
    monkeypatch.setattr(
        "pi.demo.virtual_table._finished", lambda game: game.round > 1
    )  # all 15 take a minute
    lines = lines_of(capsys, "demo", "yatzy", "--seed", 1)
    assert of("keep", lines)
    assert [stop["player"] for stop in of("stop", lines)] == ["Ann", "Ben"]


def test_the_demo_of_free_roll_ends_with_no_winner(capsys):
    lines = lines_of(capsys, "demo", "free", "--seed", 1)
    assert (len(of("roll", lines)), of("win", lines)) == (8, [])


def test_a_recording_replays_to_the_same_events_with_its_presses(tmp_path, capsys):
    evening = Evening()
    evening.throw([3, 5, 4, 2, 1])
    thrown = evening.throw([3, 4, 6])
    evening.press("stop", at_s=thrown.rest_s - 0.3)
    frames = evening.frames

    with Recorder(tmp_path / "first.dicecam") as recorder:
        evening.frames = lambda: (recorder.add(frame) or frame for frame in frames())
        first_hand = [event.as_json() for event in evening.play().events]
    report = lines_of(capsys, "record", tmp_path / "copy", "--source", tmp_path / "first.dicecam")
    replayed = lines_of(capsys, *KEYS[:-1], tmp_path / "copy")

    assert report[0]["frames"] == recorder.frame_count
    assert replayed == first_hand
    assert [move_text(line) for line in of("stop", replayed)] == ["Ann stop"]
    assert replayed[-1]["scores"]["Ann"] == 21


@pytest.mark.parametrize(
    ("name", "options", "winners", "said"),
    [
        ("Drop Dead", [], ["李明"], ""),
        ("drop-ded", [], [], "are not used"),
        ("drop-dead", ["--rule", "bust=lose"], [], "without target"),
    ],
)
def test_the_settings_house_rules_apply_or_it_says_why_not(tmp_path, name, options, winners, said):
    (tmp_path / "settings.toml").write_text(f'[game]\nname = "{name}"\nrules = {{ target = 10 }}')
    line = [
        "play",
        "drop-dead",
        "--players",
        "李明\uff0c王芳",
        "--source",
        "keys",
        "--data",
        tmp_path,
        "--json",
    ]
    moves = "\u0666\u30016\u30016\u30016\u30016\n\u200fstop\n"
    done = subprocess.run([*DICECAM, *line, *options], input=moves, capture_output=True, encoding="utf-8")
    end = json.loads(done.stdout.splitlines()[-1])
    assert (end["scores"], end["winners"]) == ({"李明": 30, "王芳": 0}, winners)
    assert said in done.stderr if said else not done.stderr
