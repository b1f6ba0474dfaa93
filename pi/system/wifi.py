"""A Wi-Fi network's name and password, checked in one way wherever they come from."""

import re
from dataclasses import dataclass, field

from pi.errors import RefusedError
from scoring.message import msg

LONGEST_NAME_BYTES = 32


@dataclass(frozen=True)
class Wifi:
    """An open network has an empty password. Making one that no network could have raises RefusedError."""

    name: str
    password: str = field(default="", repr=False)
    hidden: bool = False

    def __post_init__(self) -> None:
        if not _is_text(self.name) or not 0 < len(self.name.encode()) <= LONGEST_NAME_BYTES:
            raise RefusedError(msg("A Wi-Fi name has 1 to 32 characters.", code="bad_wifi_name"))
        if self.password and not is_password(self.password):
            raise RefusedError(msg("A Wi-Fi password has 8 to 63 characters.", code="bad_wifi_password"))


def is_password(text: str) -> bool:
    """WPA takes a phrase, or the key itself as 64 hexadecimal digits."""
    return _is_text(text) and (8 <= len(text.encode()) <= 63 or bool(re.fullmatch("[0-9a-fA-F]{64}", text)))


def _is_text(text: str) -> bool:
    """False for control characters, and for half of a surrogate pair, which JSON can carry."""
    return not re.search("[\x00-\x1f\x7f\ud800-\udfff]", text)
