"""What the voice says, and when it gives way."""

import shutil
import statistics
import threading
from types import SimpleNamespace

import pytest

import scoring
from lab.benchmarks.speech import calls_of_a_game, seconds
from pi.language.catalogue import language
from pi.loop import calls
from pi.loop.events import Event, notice
from pi.loop.snapshot import Snapshot
from pi.outputs import address
from pi.outputs.animals import COLOUR_OF
from pi.outputs.speech import spoken, spoken_names
from pi.outputs.voice import Voice
from pi.settings import Settings
from tests.support.waiting import wait_until

GAME = scoring.new_game("fifty", ["奶奶", "Zoë"])
OWLS = dict.fromkeys(GAME.players, COLOUR_OF["owl"])


@pytest.mark.parametrize(
    ("name", "by_animal"),
    [
        ("奶奶", True),
        ("Ваня", True),
        ("🦄", True),
        ("Oma 奶", True),
        ("Zoë", False),
        ("7", False),
        ("Al 🦄", False),
    ],
)
def test_a_name_that_the_voice_cannot_read_is_called_by_its_animal(name, by_animal):
    assert spoken_names({name: COLOUR_OF["owl"]}, {}, language("en")) == ({name: "Owl"} if by_animal else {})


def test_a_spelling_comes_before_the_animal():
    turn = [Event("turn", {"player": "奶奶"}, calls.next_up(GAME))]
    assert spoken(turn, GAME, OWLS, Settings(), language("de")) == "Eule ist dran."
    assert spoken(turn, GAME, OWLS, Settings(say={"奶奶": "Nai nai"}), language("en")) == "Nai nai's turn."


def test_a_drivers_english_is_not_read_out_in_another_language():
    fault = [Event("fault", {"part": "camera", "reason": "It is busy."}, "It is busy.")]
    assert spoken(fault, GAME, OWLS, Settings(), language("en")) == "It is busy."
    assert spoken(fault, GAME, OWLS, Settings(), language("de")).startswith("Die Kamera geht nicht.")


def test_a_move_cuts_the_last_call_off_and_a_notice_waits():
    done = []
    speaker = SimpleNamespace(say=done.append, hush=lambda: done.append("hush"), configure=lambda *_: None)
    voice = Voice(speaker)
    voice.show(Snapshot(0, GAME), [notice("Learned.")])
    voice.show(Snapshot(1, GAME), [Event("undo", {}, "Undone.")])
    voice.configure(Settings(speech=False))
    voice.show(Snapshot(2, GAME), [Event("redo", {}, "Put back.")])
    assert done == ["Learned.", "hush", "Undone.", "hush"]


@pytest.mark.parametrize(
    ("chosen", "voice"),
    [
        ({"voice": "en-us"}, "en-us"),
        ({"language": "de"}, "de"),
        ({"language": "fr", "voice": "fr-be+f3"}, "fr-be+f3"),
    ],
)
def test_the_voice_is_one_of_the_language(chosen, voice):
    assert Settings(**chosen).espeak_voice == voice


def test_the_ip_address_is_said_as_soon_as_there_is_one(monkeypatch):
    said, found = [], iter([[], [], ["192.168.1.23"]])
    monkeypatch.setattr(address, "ip_addresses", lambda _: next(found))
    monkeypatch.setattr(address, "LOOK_EVERY_S", 0.001)
    address.announce_address("http://dice-box.local:8080/", "0.0.0.0", said.append, threading.Event())
    wait_until(lambda: len(said) == 2)
    assert said == [
        "The scoreboard is at dice dash box dot local, colon, 8 0 8 0.",
        "By number it is 192 dot 168 dot 1 dot 23, colon, 8 0 8 0.",
    ]


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_brief_calls_last_a_third_of_full_ones_at_most():
    brief, full = (
        [seconds(call, "en", 165) for call in calls_of_a_game("drop-dead", 0, Settings(calls=length))[1:41]]
        for length in ("brief", "full")
    )
    assert statistics.median(brief) <= 1.5
    assert sum(brief) <= sum(full) / 3
