"""The speaker, over a script that takes espeak-ng's place and speaks until it is let go."""

import os
import shutil
import subprocess

import pytest

from hardware.speaker import Speaker, as_words
from tests.support.waiting import wait_until

SCRIPT = """#!/bin/sh
cd "$(dirname "$0")"
echo "$@" > arguments
cat >> said
while [ -e hold ]; do sleep 0.01; done
[ ! -e broken ]
"""


@pytest.fixture
def speaker(tmp_path, monkeypatch):
    (tmp_path / "espeak-ng").write_text(SCRIPT)
    (tmp_path / "espeak-ng").chmod(0o755)
    (tmp_path / "said").touch()
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    speaker = Speaker("en-us", 150)
    yield speaker
    speaker.close()


def wait_for_calls(folder, *calls):
    wait_until(lambda: tuple((folder / "said").read_text().splitlines()) == calls)


def test_calls_never_wait_and_only_the_newest_is_kept(speaker, tmp_path):
    (tmp_path / "hold").touch()
    speaker.say("one")
    wait_for_calls(tmp_path, "one")
    for call in ("two", "three", "four"):
        speaker.say(call)
    (tmp_path / "hold").unlink()
    wait_for_calls(tmp_path, "one", "four")


def test_a_name_is_only_ever_text(speaker, tmp_path):
    speaker.say("-w Ann; $(Ben) [[h@l'oU]] \x0150S")
    wait_for_calls(tmp_path, "-w Ann; $(Ben) h@l'oU 50S")
    assert (tmp_path / "arguments").read_text() == "-v en-us -s 150 -b 1 --stdin\n"


def test_a_failed_call_warns_and_the_next_is_still_tried(speaker, tmp_path, caplog):
    (tmp_path / "broken").touch()
    speaker.say("one")
    wait_until(lambda: "Can't speak" in caplog.text)
    speaker.say("two")
    wait_for_calls(tmp_path, "one", "two")


def test_without_espeak_it_is_silent(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    speaker = Speaker()
    speaker.say("one")
    speaker.close()
    assert not speaker.available


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_the_real_espeak_takes_our_command():
    speaker = Speaker()
    speaker.close()
    words = as_words("Zoë: thirteen. Three dice left.").encode()
    sound = subprocess.run([*speaker._command, "--stdout"], input=words, capture_output=True, check=True)
    assert sound.stdout.startswith(b"RIFF")
    assert len(sound.stdout) > 44_100  # over a second of it
