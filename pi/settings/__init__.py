"""The settings file: what may stand in it, and what to tell someone who got it wrong."""

import codecs
import difflib
import json
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hardware.frames import CameraOptions
from hardware.panel import Pins
from hardware.patterns import LED_COUNT
from pi.errors import DicecamError
from pi.language.catalogue import ENGLISH, codes
from scoring.registry import game_name
from scoring.typed import plain

FILE_NAME = "settings.toml"
DEFAULT_FILE = Path(__file__).with_name(FILE_NAME)
VERSION = 1
MAX_BYTES = 100_000
GPIO_NUMBERS = range(2, 28)  # 0 and 1 belong to the ID chip of add-on boards


class SettingsError(DicecamError):
    """The settings file can't be used as it stands."""


@dataclass(frozen=True)
class MqttOptions:
    broker: str = ""  # HOST or HOST:PORT; with none, nothing is published
    username: str = ""
    password: str = field(default="", repr=False)
    topic: str = "dicecam"
    discovery: bool = True

    @property
    def address(self) -> tuple[str, int]:
        host, _, port = self.broker.partition(":")
        return host, int(port or 1883)


@dataclass(frozen=True)
class Settings:
    """Everything that the file can say, with its defaults."""

    game: str = "drop-dead"
    players: tuple[str, ...] = ("Player 1", "Player 2")
    first: str = "listed"
    rules: Mapping[str, str] = field(default_factory=dict)
    confirm: bool = False
    accept_placed: bool = True
    source: str = "picamera"
    mains_hz: int = 50
    idle_after_s: float = 60
    camera: CameraOptions = field(default_factory=CameraOptions)
    buzzer: bool = True
    speech: bool = True
    voice: str = "en"
    words_per_minute: int = 165
    host: str = "0.0.0.0"
    port: int = 8080
    pins: Pins = field(default_factory=Pins)
    language: str = ENGLISH
    volume: int = 100
    calls: str = "brief"
    say: Mapping[str, str] = field(default_factory=dict)  # names, and how to spell them for the voice
    origins: tuple[str, ...] = ()  # other sites that may watch, spelt as browsers send them
    mqtt: MqttOptions = field(default_factory=MqttOptions)

    def __post_init__(self) -> None:
        # The calibration and the camera's own anti-flicker must agree on the mains.
        object.__setattr__(self, "camera", replace(self.camera, mains_hz=self.mains_hz))

    @property
    def espeak_voice(self) -> str:
        """`voice` chooses among the voices of the language. One of another language would garble it."""
        base = self.language.partition("-")[0]
        suits = self.language == ENGLISH or re.search(rf"(^|[-/]){base}(?![a-z])", self.voice.lower())
        return self.voice if suits else self.language.lower()


def load_settings(data: Path | None) -> Settings:
    """Read the settings in the folder `data`. With no folder or no file, the defaults apply."""
    if data is None:
        return Settings()
    path = data / FILE_NAME
    try:
        with path.open("rb") as file:
            return parse_settings(decode(file.read(MAX_BYTES + 1)))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise SettingsError(f"Can't read {path}: {error.strerror}. Check its permissions.") from error
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from error


def parse_settings(text: str) -> Settings:
    """Turn the file's text into settings, or raise SettingsError with the fix."""
    document = _parse_toml(text)
    _check_version(document.pop("version", VERSION))
    values: dict[str, dict[str, Any]] = {"": {}, "camera": {}, "pins": {}, "mqtt": {}}
    for section, table in document.items():
        if section not in KEYS or not isinstance(table, dict):
            raise SettingsError(_unknown_section(section, table))
        for key, value in table.items():
            owner, _, name = _key(section, key).target.rpartition(".")
            values[owner][name or key] = _key(section, key).parse(f"{key} in [{section}]", value)
    pins = Pins(**values["pins"])
    _check_pins_differ(pins)
    return Settings(
        **values[""], camera=CameraOptions(**values["camera"]), pins=pins, mqtt=MqttOptions(**values["mqtt"])
    )


@dataclass(frozen=True)
class Key:
    """One line of the file: which values it takes, and which field it sets."""

    wanted: str
    fits: Callable[[Any], bool]
    target: str = ""  # "field" or "part.field"; with no field name, the key's own name
    convert: Callable[[Any], Any] = lambda value: value
    secret: bool = False  # errors go to the log, and must not quote it

    def parse(self, where: str, value: object) -> object:
        if not self.fits(value):
            shown = "that" if self.secret else json.dumps(value, default=str, ensure_ascii=False)[:60]
            raise SettingsError(f"{where} can't be {shown}. Give {self.wanted}.")
        return self.convert(value)


def _whole(value: object, allowed: range) -> bool:
    return type(value) is int and value in allowed


def _list_of(value: object, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and all(map(fits, value))


def _integer(low: int, high: int, target: str = "") -> Key:
    return Key(f"a whole number from {low} to {high}", lambda v: _whole(v, range(low, high + 1)), target)


def _text(wanted: str, pattern: str = r"[^\x00]+", target: str = "") -> Key:
    return Key(wanted, lambda v: isinstance(v, str) and re.fullmatch(pattern, v) is not None, target)


def _level(target: str) -> Key:
    return Key('"high" or "low"', lambda v: v in ("high", "low"), target, lambda v: v == "high")


def _rule_text(value: object) -> str:
    """Spell a rule's value as --rule takes it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return ",".join(map(str, value)) or "none" if isinstance(value, list) else str(value)


def _is_address(value: object, pattern: str) -> bool:
    match = re.fullmatch(pattern, value, re.ASCII | re.IGNORECASE) if isinstance(value, str) else None
    return match is not None and 0 < int(match["port"] or 1) <= 65_535


def _as_browsers_send(origin: str) -> str:
    origin = origin.lower().removesuffix("/")
    return origin.removesuffix(":443" if origin.startswith("https") else ":80")


_HOST_AND_PORT = r"[\w-]{1,63}(?:\.[\w-]{1,63})*(?::(?P<port>\d{1,5}))?"
_SWITCH = Key("true or false, without quotes", lambda v: isinstance(v, bool))
_PIN = Key(
    'a GPIO (BCM) number from 2 to 27, not a position on the header, or "none"',
    lambda v: v == "none" or _whole(v, GPIO_NUMBERS),
    "pins.",
    lambda v: None if v == "none" else v,
)

KEYS: Mapping[str, Mapping[str, Key]] = {
    "game": {
        "name": replace(
            _text('the name of a game in quotes, such as "fifty"', target="game"), convert=game_name
        ),
        "players": Key(
            'a list of names, such as ["Ann", "Ben"]',
            lambda v: bool(v) and _list_of(v, lambda name: isinstance(name, str)),
            convert=tuple,
        ),
        "first": Key(
            '"listed", "random" or "roll-off"',
            lambda v: isinstance(v, str) and plain(v) in ("listed", "random", "roll-off"),
            convert=plain,
        ),
        "rules": Key(
            "rules in braces, such as { target = 100 }",
            lambda v: isinstance(v, dict),
            convert=lambda v: {name: _rule_text(value) for name, value in v.items()},
        ),
    },
    "play": {"confirm": _SWITCH, "accept_placed": _SWITCH},
    "camera": {
        "source": _text('"picamera", "webcam" or the address of a stream'),
        "mains_hz": Key("50 or 60", lambda v: _whole(v, range(50, 61, 10))),
        "fps": _integer(10, 60, "camera."),
        "idle_fps": _integer(10, 60, "camera."),
        "idle_after_s": _integer(1, 86_400),
        "width": Key(
            '"auto", or a width from 320 to 4096',
            lambda v: v == "auto" or _whole(v, range(320, 4097)),
            "camera.",
            lambda v: None if v == "auto" else v,
        ),
    },
    "sound": {
        "buzzer": _SWITCH,
        "speech": _SWITCH,
        "voice": _text('an espeak-ng voice, such as "en-us"', r"[A-Za-z][\w+/-]*"),
        "words_per_minute": _integer(80, 450),
        "language": Key(f"one of {', '.join(map(json.dumps, codes()))}", lambda v: v in codes()),
        "volume": _integer(0, 200),
        "calls": Key('"brief" or "full"', lambda v: v in ("brief", "full")),
        "say": Key(
            'names and their spellings in braces, such as { "Siobhán" = "Shivawn" }',
            lambda v: isinstance(v, dict) and all(isinstance(each, str) for each in v.values()),
        ),
    },
    "scoreboard": {
        "host": _text('an address, such as "0.0.0.0"', r"[\w.:-]+"),
        "port": _integer(1, 65_535),
        "origins": Key(
            'a list of sites with no path and no *, such as ["http://homeassistant.local:8123"]',
            lambda v: _list_of(v, lambda each: _is_address(each, rf"https?://{_HOST_AND_PORT}/?")),
            convert=lambda v: tuple(map(_as_browsers_send, v)),
        ),
    },
    "mqtt": {
        "broker": Key(
            'a host, such as "homeassistant.local" or "192.168.1.5:1883"',
            lambda v: v == "" or _is_address(v, rf"(?:mqtt://)?{_HOST_AND_PORT}"),
            "mqtt.",
            lambda v: v.lower().removeprefix("mqtt://"),
        ),
        "username": _text("a name in quotes", r"[^\x00]{0,1000}", "mqtt."),
        "password": replace(_text("text in quotes", r"[^\x00]{0,1000}", "mqtt."), secret=True),
        "topic": _text('letters, digits, - and /, such as "dicecam"', r"(?a)[\w-]+(/[\w-]+)*", "mqtt."),
        "discovery": replace(_SWITCH, target="mqtt."),
    },
    "pins": {
        "stop_button": _PIN,
        "continue_button": _PIN,
        "leds": Key(
            f'a list of up to {LED_COUNT} GPIO (BCM) numbers from 2 to 27, or "none"',
            lambda v: v == "none" or (_list_of(v, lambda n: _whole(n, GPIO_NUMBERS)) and len(v) <= LED_COUNT),
            "pins.",
            lambda v: () if v == "none" else tuple(v),
        ),
        "status_led": _PIN,
        "buzzer": _PIN,
        "buttons_active": _level("pins.buttons_active_high"),
        "leds_active": _level("pins.leds_active_high"),
        "buzzer_active": _level("pins.buzzer_active_high"),
    },
}


def decode(raw: bytes) -> str:
    """Take any encoding that Notepad offers: UTF-8 with or without a BOM, UTF-16 and ANSI."""
    if len(raw) > MAX_BYTES:
        raise SettingsError(f"it is over {MAX_BYTES // 1000} kB, so it is no settings file. Move it away.")
    if raw in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # UnicodeDammit takes an empty text for a failure to decode
    from bs4.dammit import UnicodeDammit  # slow to load, and many folders have no settings file

    # It goes by the BOM, then by this order. Libraries that guess from the text garble short names.
    return UnicodeDammit(raw, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        twice = "twice" in str(error) or "overwrite" in str(error)
        cure = (
            "Keep only one of the two."
            if twice
            else 'Write each setting as name = value, with text in "straight quotes" and true or false '
            "in lower case."
        )
        if re.search("[\u00a0\u200b\u200e\u200f\u202f\u3000]", text):
            cure += " The file also has an unseen character from pasted text: type that line again."
        raise SettingsError(f"{error}. {cure}") from error


def _check_version(version: object) -> None:
    if type(version) is int and version > VERSION:
        raise SettingsError(f"it is version {version}, from a newer dicecam. Upgrade dicecam.")
    if version != VERSION:
        raise SettingsError(f"version can't be {version!r}. Write version = {VERSION}.")


def _key(section: str, key: str) -> Key:
    if key in KEYS[section]:
        return KEYS[section][key]
    if near := _nearest(key, KEYS[section]):
        cure = f"Did you mean {near}?"
    else:
        cure = _where_it_belongs(key) or f"It takes {', '.join(KEYS[section])}."
    raise SettingsError(f"[{section}] has no setting {key!r}. {cure}")


def _unknown_section(name: str, value: object) -> str:
    sections = f"The sections are {', '.join(f'[{section}]' for section in KEYS)}."
    if not isinstance(value, dict):
        return f"{name!r} stands outside any section. {_where_it_belongs(name) or sections}"
    near = _nearest(name, KEYS)
    return f"there is no section [{name}]. {f'Did you mean [{near}]?' if near else sections}"


def _where_it_belongs(key: str) -> str | None:
    homes = {name: section for section, keys in KEYS.items() for name in keys}
    near = _nearest(key, homes)
    return near and f"Write {near} under [{homes[near]}]."


def _nearest(word: str, words: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word.lower(), list(words), n=1, cutoff=0.7)), None)


def _check_pins_differ(pins: Pins) -> None:
    users: dict[int, str] = {}
    for part, number in pins.parts().items():
        if number in users:
            raise SettingsError(
                f"GPIO {number} is used twice, for the {users[number]} and the {part}. "
                "Give one of them another pin under [pins]."
            )
        users[number] = part
