"""From the settings file's bytes to `Settings`, or to an error that names the mistake and its cure."""

import difflib
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import chardet
from pydantic import ValidationError

from hardware.frames import CameraOptions
from hardware.panel import Pins
from pi.settings.schema import KEYS, SECTIONS
from pi.settings.values import MqttOptions, Settings, SettingsError

VERSION = 1
MAX_BYTES = 100_000
# These are what editors offer. A short name is too little text for a choice among all the world's encodings.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise SettingsError(f"it is over {MAX_BYTES // 1000} kB, so it is no settings file. Move it away.")
    encoding = chardet.detect(raw, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise SettingsError("it is not plain text. Save it from a text editor, as UTF-8.")
    return raw.decode(encoding, errors="replace")


def parse_settings(text: str) -> Settings:
    document = _parse_toml(text)
    _check_version(document.pop("version", VERSION))
    given = defaultdict(dict, {section: checked(section, table) for section, table in document.items()})
    game, camera, pins = given["game"], given["camera"], given["pins"]
    if "name" in game:
        game["game"] = game.pop("name")
    options = {key: camera.pop(key) for key in ("fps", "idle_fps", "width") if key in camera}
    wiring = Pins(**{key.replace("_active", "_active_high"): value for key, value in pins.items()})
    _check_pins_differ(wiring)
    return Settings(
        **game | camera | given["play"] | given["sound"] | given["scoreboard"],
        camera=CameraOptions(**options),
        pins=wiring,
        mqtt=MqttOptions(**given["mqtt"]),
    )


def checked(section: str, table: object) -> dict[str, Any]:
    """The values that one section gives, as `Settings` holds them."""
    if section not in SECTIONS or not isinstance(table, dict):
        raise SettingsError(_unknown_section(section, table))
    try:
        model = SECTIONS[section].model_validate(table)
    except ValidationError as error:
        # The cause is left off, since pydantic's own words quote the value, which may be a password.
        raise SettingsError(_wrong_line(section, table, str(error.errors()[0]["loc"][0]))) from None
    return {key: getattr(model, key) for key in table}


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


def _wrong_line(section: str, table: Mapping[str, object], key: str) -> str:
    if field := SECTIONS[section].model_fields.get(key):
        # Errors go to the log, where a password must not.
        shown = "that" if key == "password" else json.dumps(table[key], default=str, ensure_ascii=False)[:60]
        return f"{key} in [{section}] can't be {shown}. Give {field.description}."
    if near := _nearest(key, KEYS[section]):
        cure = f"Did you mean {near}?"
    else:
        cure = _where_it_belongs(key) or f"It takes {', '.join(KEYS[section])}."
    return f"[{section}] has no setting {key!r}. {cure}"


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
