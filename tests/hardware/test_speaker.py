"""The speaker, over a script that takes espeak-ng's place and speaks until it is let go."""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from hardware.speaker import Speaker, as_words, usb_speaker
from pi.doctor.speech import speech
from pi.settings import Settings
from tests.support.waiting import wait_until

SCRIPT = """#!/bin/sh
cd "$(dirname "$0")"
echo "$@" > arguments
echo "$ALSA_CARD" > card
[ ! -e messages ] || cat messages >&2
cat >> said
while [ -e hold ]; do sleep 0.01; done
[ ! -e broken ]
"""


needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


@pytest.fixture(autouse=True)
def plug_in(tmp_path, monkeypatch):
    """Add a card to a stand-in for /proc/asound."""

    def add(number, name, *files):
        card = tmp_path / "asound" / f"card{number}"
        card.mkdir(parents=True)
        (card / "id").write_text(f"{name}\n")
        for file in files:
            (card / file).touch()

    monkeypatch.setattr("hardware.speaker.SOUND_CARDS", tmp_path / "asound")
    monkeypatch.delenv("ALSA_CARD", raising=False)
    return add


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


def test_a_stale_call_is_cut_off_and_that_is_no_failure(speaker, tmp_path, caplog):
    (tmp_path / "hold").touch()
    speaker.say("one")
    wait_for_calls(tmp_path, "one")
    speaker.hush()
    speaker.say("two")
    wait_for_calls(tmp_path, "one", "two")
    assert not caplog.text


def test_a_name_is_only_ever_text(speaker, tmp_path):
    speaker.say("-w Ann; $(Ben) [[h@l'oU]] \x0150S")
    wait_for_calls(tmp_path, "-w Ann; $(Ben) h@l'oU 50S")
    assert (tmp_path / "arguments").read_text() == "-v en-us -s 150 -a 100 -b 1 --stdin\n"


def test_a_failed_call_warns_and_the_next_is_still_tried(speaker, tmp_path, caplog):
    (tmp_path / "broken").touch()
    speaker.say("one")
    wait_until(lambda: "Can't speak" in caplog.text)
    speaker.say("two")
    wait_for_calls(tmp_path, "one", "two")


def test_a_card_that_does_not_open_is_a_failure_though_espeak_ends_well(speaker, tmp_path, caplog):
    (tmp_path / "messages").write_text("ALSA lib pcm.c:8570:(snd_pcm_recover) underrun occurred\n")
    assert speaker.try_out("one") is None
    (tmp_path / "messages").write_text("ALSA lib pcm_dmix.c:999: unable to open\nerror: Unknown error 524\n")
    speaker.say("two")
    wait_until(lambda: "Can't speak (Unknown error 524)" in caplog.text)


def test_a_usb_speaker_is_found_by_name_whenever_it_is_plugged_in(speaker, tmp_path, plug_in):
    plug_in(0, "vc4hdmi0", "pcm0p")
    plug_in(1, "C920", "usbid", "pcm0c")
    assert usb_speaker() is None
    plug_in(3, "UACDemoV10", "usbid", "pcm0p")
    speaker.say("one")
    wait_for_calls(tmp_path, "one")
    assert (tmp_path / "card").read_text() == "UACDemoV10\n"


def test_a_card_named_in_the_environment_is_kept(speaker, tmp_path, plug_in, monkeypatch):
    plug_in(3, "UACDemoV10", "usbid", "pcm0p")
    monkeypatch.setenv("ALSA_CARD", "Headphones")
    speaker.try_out("one")
    assert (tmp_path / "card").read_text() == "Headphones\n"


@pytest.mark.parametrize(("heard", "status"), [(True, "ok"), (False, "fail")])
def test_the_doctor_speaks_and_then_asks(speaker, tmp_path, plug_in, heard, status):
    def confirms(question):
        assert question == f'Did you hear "{(tmp_path / "said").read_text().strip()}"?'
        return heard

    plug_in(2, "UACDemoV10", "usbid", "pcm0p")
    finding = speech(Settings(), SimpleNamespace(confirms=confirms))
    assert (finding.status, "UACDemoV10" in finding.found) == (status, True)
    assert "-a 0" not in (tmp_path / "arguments").read_text()


def test_with_no_one_to_ask_the_doctor_tries_the_card_in_silence(speaker, tmp_path, plug_in):
    assert "Silence was played" in speech(Settings(), None).found
    assert "-a 0" in (tmp_path / "arguments").read_text()
    (tmp_path / "messages").write_text("error: Unknown error 524\n")
    assert "no sound card" in speech(Settings(), None).found
    plug_in(0, "vc4hdmi0", "pcm0p")
    assert "Plug in a USB speaker" in speech(Settings(), None).fix


@needs_espeak
def test_the_doctor_sees_the_real_espeak_fail_to_open_a_card_or_a_voice(plug_in, tmp_path, monkeypatch):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")  # a desktop's sound server would play it
    plug_in(2, "Unplugged", "usbid", "pcm0p")
    assert "Nothing can be played on the USB speaker 'Unplugged'" in speech(Settings(), None).found
    assert "no voice" in speech(Settings(voice="zzzz"), None).found


def test_without_espeak_it_is_silent(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    speaker = Speaker()
    speaker.say("one")
    speaker.close()
    assert not speaker.available


@needs_espeak
def test_the_real_espeak_takes_our_command():
    speaker = Speaker()
    speaker.close()
    words = as_words("Zoë: thirteen. Three dice left.").encode()
    sound = subprocess.run([*speaker._command, "--stdout"], input=words, capture_output=True, check=True)
    assert sound.stdout.startswith(b"RIFF")
    assert len(sound.stdout) > 44_100  # over a second of it
