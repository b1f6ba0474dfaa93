"""The text of a Wi-Fi QR code, as phones and routers' labels write it: `WIFI:S:Home;T:WPA;P:secret;;`."""

import re

from pi.errors import RefusedError
from pi.system.wifi import Wifi
from scoring.message import msg

PREFIX = "WIFI:"
_FIELD = re.compile(r"(\w+):((?:\\.|[^;])*)", re.DOTALL)
_SPECIAL = r'([\\;,:"])'  # In a value, each of these follows a backslash.


def is_wifi_code(text: str) -> bool:
    return text.upper().startswith(PREFIX)


def parse_wifi_code(text: str) -> Wifi:
    """Raises RefusedError for a network that the box can't join."""
    fields = {key.upper(): _plain(value) for key, value in _FIELD.findall(text[len(PREFIX) :])}
    security = fields.get("T", "").upper()
    if security == "WEP" or "EAP" in security or "E" in fields:
        raise RefusedError(
            msg(
                "That Wi-Fi is too old a kind, or needs a user name. Show the code of another network.",
                code="unsupported_wifi",
            )
        )
    password = "" if security == "NOPASS" else fields.get("P", "")
    return Wifi(fields.get("S", ""), password, hidden=fields.get("H", "").lower() == "true")


def _plain(value: str) -> str:
    """Some makers put a value in quotes. Quotes that belong to it are escaped."""
    quoted = re.fullmatch(r'"((?:\\.|[^\\])*)"', value, re.DOTALL)
    return re.sub(r"\\" + _SPECIAL, r"\1", quoted[1] if quoted else value)
