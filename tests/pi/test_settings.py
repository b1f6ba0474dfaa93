"""The settings file."""

import re
from pathlib import Path

import pytest

from hardware.frames import CameraOptions
from hardware.panel import Pins
from pi.settings import DEFAULT_FILE, Settings, SettingsError, load_settings
from pi.settings.parsing import parse_settings
from pi.settings.schema import KEYS

SAMPLE = Path(__file__).with_name("settings-1.toml")


def test_no_file_an_empty_file_and_the_shipped_file_all_give_the_defaults(tmp_path):
    assert load_settings(None) == load_settings(tmp_path) == Settings()
    assert parse_settings("") == parse_settings(DEFAULT_FILE.read_text()) == Settings()


def test_the_shipped_file_shows_every_setting_with_its_true_default():
    text, count = re.subn(r"(?m)^#(?=\w)", "", DEFAULT_FILE.read_text())
    assert count == sum(map(len, KEYS.values()))
    assert parse_settings(text) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_version_1_file_opens_however_notepad_saved_it(tmp_path, encoding):
    (tmp_path / "settings.toml").write_text(SAMPLE.read_text("utf-8"), encoding, newline="\r\n")
    assert load_settings(tmp_path) == Settings(
        game="fifty",
        players=("Zoë", "Ben", "Cy"),
        first="roll-off",
        rules={"target": "100", "again": "on"},
        confirm=True,
        accept_placed=True,
        source="webcam:1",
        mains_hz=60,
        idle_after_s=120,
        camera=CameraOptions(fps=20, idle_fps=12, width=960),
        buzzer=False,
        speech=False,
        voice="en-us",
        words_per_minute=140,
        host="127.0.0.1",
        port=8088,
        pins=Pins(16, 26, (4, 17, 18), None, 13, True, False, False),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["Åsa", "Ñ", "Þór", "Šárka €", "Zoë", "Zo€", "ÅÄÖ"])
def test_one_short_name_is_enough_to_tell_the_encoding(tmp_path, encoding, name):
    bom = "\ufeff" if "16" in encoding else ""
    (tmp_path / "settings.toml").write_text(f'{bom}[game]\nplayers = ["{name}"]', encoding)
    assert load_settings(tmp_path).players == (name,)


@pytest.mark.parametrize("raw", [b"", b"\xef\xbb\xbf", b"\xff\xfe", "# 設定、メモ\n".encode("shift-jis")])
def test_a_file_that_sets_nothing_opens_in_silence(tmp_path, caplog, raw):
    (tmp_path / "settings.toml").write_bytes(raw)
    assert (load_settings(tmp_path), caplog.text) == (Settings(), "")


@pytest.mark.parametrize(("value", "text"), [("[1, 6]", "1,6"), ("[]", "none"), ('"2,5"', "2,5")])
def test_a_rule_may_be_a_list(value, text):
    assert parse_settings(f"[game.rules]\ndead = {value}").rules == {"dead": text}


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[pins]\nstop_buton = 4", "no setting 'stop_buton'. Did you mean stop_button?"),
        ("[camra]\nfps = 20", "Did you mean [camera]?"),
        ("[Pins]", "Did you mean [pins]?"),
        ("[sound]\nconfirm = true", "Write confirm under [play]."),
        ("mains_hz = 60", "Write mains_hz under [camera]."),
        ("[play]\nzebra = 1", "It takes confirm, accept_placed."),
        ("[pins]\nbuzzer = 17", "GPIO 17 is used twice, for the LED 1 and the buzzer"),
        ("[pins]\nleds = [4, 4]", "GPIO 4 is used twice"),
        ("[pins]\nstop_button = 29", "not a position on the header"),
        ("[camera]\nmains_hz = 55", "can't be 55. Give 50 or 60."),
        ("[camera]\nfps = true", "from 10 to 60"),
        ('[play]\nconfirm = "yes"', "true or false, without quotes"),
        ("[play]\nconfirm = True", "line 2"),
        ("[game]\nname = \u201cfifty\u201d", "straight quotes"),
        ("[play]\nconfirm = true\nconfirm = false", "Keep only one"),
        ("[scoreboard]\nport = 0", "from 1 to 65535"),
        ('[mqtt]\nbroker = "home:0"', "Give a host"),
        ('[game]\nfirst = "youngest"', '"random" or "roll-off"'),
        ("PK\x03\x04" + "\x00" * 40, "not plain text"),
        ("version = 2", "newer dicecam"),
        ("#" * 200_000, "no settings file"),
    ],
    ids=lambda text: repr(text[:24]),
)
def test_a_mistake_is_named_with_its_fix(tmp_path, text, told):
    (tmp_path / "settings.toml").write_text(text, "utf-8")
    with pytest.raises(SettingsError, match=re.escape(told)) as caught:
        load_settings(tmp_path)
    assert "settings.toml" in str(caught.value)


@pytest.mark.parametrize("value", ["-1", "1.5", "nan", "[[1]]", "[{}]", "1979-05-27", '""'])
def test_no_setting_takes_nonsense(value):
    for section, keys in KEYS.items():
        for key in set(keys) - ({"broker", "username", "password"} if value == '""' else set()):
            with pytest.raises(SettingsError, match=key):
                parse_settings(f"[{section}]\n{key} = {value}")


def test_a_pasted_space_that_spoils_a_line_is_named():
    with pytest.raises(SettingsError, match=r"line 2.*unseen character"):
        parse_settings('[game]\nname =\u00a0"fifty"')
