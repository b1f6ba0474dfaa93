"""Changing the everyday settings from a page, and shutting down."""

from itertools import repeat

import pytest

from hardware.frames import Frame, FrameSource
from hardware.reopening import ReopeningCamera
from lab.simulator import more_habits
from pi.errors import RefusedError
from pi.settings import DEFAULT_FILE, Settings, load_settings
from pi.settings.editing import save_settings
from pi.system import power
from tests.support.waiting import wait_until
from vision.simulator import Rig, SimTable

CHANGES = {
    "language": "de",
    "speech": False,
    "volume": 40,
    "calls": "full",
    "buzzer": False,
    "confirm": True,
    "accept_placed": False,
    "mains_hz": 60,
}


def test_settings_take_effect_at_once_and_are_written_among_the_comments(table):
    token = table.pair()
    table.play("33311")
    assert table.call("POST", "/ui/settings", CHANGES, token).json == {"warning": None}
    assert table.loop.snapshot.needs_continue
    assert table.loop.settings.now == load_settings(table.data) == Settings(**CHANGES)
    assert table.call("GET", "/ui/settings", token=token).json["settings"] == CHANGES
    written = (table.data / "settings.toml").read_text().splitlines()
    assert set(DEFAULT_FILE.read_text().splitlines()) <= set(written)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('# Für Zoë\r\n[sound]\r\nvolume = 90  # loud\r\n[game]\r\nplayers = ["Zoë"]', "cp1252"),
        ('# Für Zoë\n[sound]\nvolume = 90  # loud\n[game]\nplayers = ["Zoë"]\n', "utf-16"),
        ('# Für Zoë\nsound.volume = 90  # loud\ngame = { players = ["Zoë"] }\n', "utf-8-sig"),
        (
            '# Für Zoë\ngame.players = ["Zoë"]\n[sound]\nvolume = 90  # loud\n[sound.say]\nAl = "Ahl"\n',
            "utf-8",
        ),
    ],
)
def test_a_file_as_people_save_it_keeps_all_that_was_in_it(tmp_path, text, encoding):
    path = tmp_path / "settings.toml"
    path.write_bytes(text.encode(encoding))
    path.chmod(0o660)
    changes = {"volume": 20, "calls": "full", "confirm": True, "say": {'奶"奶': "Nai # nai"}}
    save_settings(tmp_path, changes)
    assert load_settings(tmp_path) == Settings(players=("Zoë",), **changes)
    written = path.read_bytes().decode()
    assert "# Für Zoë" in written
    assert "20  # loud" in written
    assert ("\r\n" in written, path.stat().st_mode & 0o777) == ("\r\n" in text, 0o660)


@pytest.mark.parametrize("wrong", [{"volume": 500}, {"language": "tlh"}, {"speech": "no"}, {"port": 80}])
def test_a_wrong_value_changes_nothing(table, wrong):
    answer = table.call("POST", "/ui/settings", {"buzzer": False, **wrong}, table.pair())
    assert (answer.status, next(iter(wrong)) in answer.json["error"]) == (400, True)
    assert table.loop.settings.now == Settings()
    assert not (table.data / "settings.toml").exists()


def test_a_file_with_a_mistake_is_left_alone_and_the_change_still_counts(table):
    (table.data / "settings.toml").write_text("[sound\n")
    answer = table.call("POST", "/ui/settings", {"speech": False}, table.pair())
    assert "could not be saved" in answer.json["warning"]
    assert not table.loop.settings.now.speech
    assert (table.data / "settings.toml").read_text() == "[sound\n"


def test_strictness_changes_at_once_and_the_question_has_its_code(camera_table):
    camera_table.start("fifty")
    camera_table.call("POST", "/ui/settings", {"accept_placed": False}, camera_table.pair())
    tray = SimTable(Rig(fps=15), seed=2)
    tray.wait(1.0)
    more_habits.set_down(tray, [6, 4])
    tray.wait(4.0)
    camera_table.camera.film(tray.frames())
    wait_until(lambda: camera_table.state()["question_code"] == "not_seen_rolling")


def test_for_new_options_the_camera_is_opened_again_with_no_fault():
    opened, faults = [], []

    class Camera(FrameSource):
        def frames(self):
            opened.append(self)
            return repeat(Frame(0, 0.0, None))

    camera = ReopeningCamera(Camera, faults.append)
    frames = camera.frames()
    next(frames)
    camera.reopen()
    assert [next(frames).index for _ in range(3)] == [1, 2, 3]
    assert (len(opened), faults) == (2, [])


def test_a_spelling_is_kept_and_goes_when_its_player_is_deleted(table):
    token = table.pair()
    table.play("33311")
    table.call("POST", "/ui/say", {"name": "Ann", "as": "Anne"}, token)
    assert load_settings(table.data).say == {"Ann": "Anne"}
    table.call("DELETE", "/ui/players", {"name": "ann"}, token)
    assert "Anne" not in (table.data / "settings.toml").read_text()


def test_only_the_service_shuts_down_and_it_ends_in_good_order(table, tmp_path, monkeypatch):
    token = table.pair()
    monkeypatch.delenv(power.VARIABLE, raising=False)
    assert table.call("POST", "/ui/shut-down", {}, token).json["code"] == "not_a_service"
    monkeypatch.setenv(power.VARIABLE, str(tmp_path / "power-off"))
    assert table.call("POST", "/ui/shut-down", {}, token).status == 200
    assert (tmp_path / "power-off").exists()
    wait_until(lambda: isinstance(table.loop.run_soon(lambda: None).exception(10), RefusedError))


def test_an_error_keeps_its_english_and_gains_a_code_and_the_browsers_words(table):
    answer = table.call("POST", "/api/moves", {"move": "stop"}, headers={"Accept-Language": "fr-CA"}).json
    assert (answer["error"], answer["code"]) == ("Pair this device first.", "not_paired")
    assert answer["message"] == "Associe d'abord cet appareil."
