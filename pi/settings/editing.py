"""Changing single settings in the file, with its comments and all its other lines kept."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import tomlkit

from dicecam.atomic import replacing
from pi.settings import DEFAULT_FILE, FILE_NAME
from pi.settings.parsing import parse_settings, read_text
from pi.settings.schema import KEYS


def section_of(key: str) -> str:
    return next(section for section, keys in KEYS.items() if key in keys)


def save_settings(data: Path, changes: Mapping[str, object]) -> None:
    """Raises OSError, or SettingsError if the file has a mistake. Either way the file is as it was."""
    path = (data / FILE_NAME).resolve()
    text = read_text(path if path.exists() else DEFAULT_FILE)
    parse_settings(text)
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    for key, value in changes.items():
        document.setdefault(section_of(key), tomlkit.table())[key] = _item(value)
    changed = tomlkit.dumps(document)
    parse_settings(changed)

    with replacing(path) as draft:
        draft.write_text(changed, encoding="utf-8", newline="\r\n" if "\r\n" in text else "\n")
        if path.exists():
            shutil.copymode(path, draft)


def _item(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table
