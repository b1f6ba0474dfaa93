"""dicecam.txt on the card's boot partition, which any computer can edit.

It is no TOML, so that a password can be typed as it is, with no quotes and no escapes.
"""

import codecs
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

LARGEST_BYTES = 64_000
USED_ONCE = ("wifi_name", "wifi_password", "hotspot_password")
NOTE = "# Last time: "
_SETTING = re.compile(r"[ \t]*(\w+)[ \t]*[=:][ \t]*(.*?)[ \t]*")
# People put quotes round values, and word processors curl them.
_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019", "\u201e\u201c")


@dataclass(frozen=True)
class BootFile:
    country: str = ""
    wifi_name: str = ""
    wifi_password: str = field(default="", repr=False)
    hotspot_password: str = field(default="", repr=False)


def read(path: Path) -> BootFile:
    settings = (_SETTING.fullmatch(line) for line in _lines(path))
    values = {found[1].lower(): _unquoted(found[2]) for found in settings if found and found[2]}
    return BootFile(**{key: value for key, value in values.items() if key in BootFile.__dataclass_fields__})


def wipe(path: Path, note: str) -> None:
    """Empty the settings that are used once, and say at the top what came of them."""
    lines = [NOTE + note, *(_wiped(line) for line in _lines(path) if not line.startswith(NOTE))]
    content = "".join(f"{line}\r\n" for line in lines).encode()
    # A new file would leave the password in the card's free space, so the old bytes are written over.
    with path.open("r+b") as file:
        file.write(content.ljust(path.stat().st_size))
        file.flush()
        os.fsync(file)
        file.truncate(len(content))
        os.fsync(file)


def _lines(path: Path) -> list[str]:
    if not path.exists():
        return []
    with path.open("rb") as file:
        return re.split(r"\r\n|\r|\n", _decoded(file.read(LARGEST_BYTES)).rstrip())


def _decoded(content: bytes) -> str:
    """Windows' Notepad may save any of these three."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] + value[-1] in _QUOTES else value


def _wiped(line: str) -> str:
    found = _SETTING.fullmatch(line)
    return f"{found[1]} =" if found and found[1].lower() in USED_ONCE else line
