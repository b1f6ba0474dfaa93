"""NetworkManager's connection profiles.

They are written as files, because every user can read the arguments of nmcli, and a password would be one.
"""

import hashlib
import re
import secrets
from pathlib import Path

from pi.admin.places import Places, write_private
from pi.system.admin import HOTSPOT_ADDRESS, HOTSPOT_NAME
from pi.system.wifi import Wifi

HOTSPOT_ID = "dicecam-hotspot"
# These are easy to type on a phone: there are no capitals, and no letters that look like digits.
_PASSWORD_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"

# "powersave=2" keeps the radio awake. One that dozes misses the phones that ask for dicecam.local.
_CLIENT = """\
[connection]
id={id}
uuid={uuid}
type=wifi
autoconnect={autoconnect}
autoconnect-priority={priority}
autoconnect-retries=0

[wifi]
ssid={ssid}
hidden={hidden}
powersave=2

[ipv4]
method=auto

[ipv6]
method=auto
"""
_CLIENT_SECURITY = """
[wifi-security]
key-mgmt=wpa-psk
psk={password}
"""
# This is WPA2 alone, without protected management frames, which not every Pi's radio has.
_HOTSPOT = """\
[connection]
id={id}
type=wifi
autoconnect=false

[wifi]
mode=ap
band=bg
ssid={name}

[ipv4]
method=shared
address1={address}/24

[ipv6]
method=disabled

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
psk={password}
"""


def client_file_name(wifi: Wifi) -> str:
    """Each network has one file, so a new password replaces the old one."""
    return f"dicecam-{hashlib.sha256(wifi.name.encode()).hexdigest()[:12]}.nmconnection"


def client_profile(wifi: Wifi, uuid: str, priority: int, *, autoconnect: bool) -> str:
    text = _CLIENT.format(
        id=_escaped(f"{wifi.name} (dicecam)"),
        uuid=uuid,
        autoconnect=str(autoconnect).lower(),
        priority=priority,
        ssid="".join(f"{byte};" for byte in wifi.name.encode()),  # As bytes, no name needs escaping.
        hidden=str(wifi.hidden).lower(),
    )
    return text + (_CLIENT_SECURITY.format(password=_escaped(wifi.password)) if wifi.password else "")


def hotspot_password(places: Places) -> str:
    """Read the password. The first call on a box makes it up, so that no image holds one."""
    path = _hotspot_file(places)
    if path.exists() and (found := re.search("^psk=(.+)$", path.read_text("utf-8"), re.MULTILINE)):
        return re.sub(r"\\(.)", lambda escape: " " if escape[1] == "s" else escape[1], found[1])
    password = "".join(secrets.choice(_PASSWORD_CHARACTERS) for _ in range(12))
    set_hotspot_password(places, password)
    return password


def set_hotspot_password(places: Places, password: str) -> None:
    text = _HOTSPOT.format(
        id=HOTSPOT_ID, name=HOTSPOT_NAME, address=HOTSPOT_ADDRESS, password=_escaped(password)
    )
    write_private(_hotspot_file(places), text)


def _hotspot_file(places: Places) -> Path:
    return places.profiles / f"{HOTSPOT_ID}.nmconnection"


def _escaped(value: str) -> str:
    """GLib's key files give a meaning to backslashes, and drop the spaces that a value starts with."""
    return value.replace("\\", "\\\\").replace(" ", "\\s")
