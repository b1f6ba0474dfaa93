"""What NetworkManager is asked and told, through its own command."""

import logging
import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass

from pi.system.admin import JoinResult

JOIN_S = 75  # NetworkManager gives up on a network after 25 s, and on getting an address after 45 s.
ANSWER_S = 20
RADIO_WAKES_S = 15
HIGHEST_PRIORITY = 999

log = logging.getLogger(__name__)


class NmcliError(Exception):
    """nmcli is missing, or it failed. The text is its own."""


@dataclass(frozen=True)
class Device:
    kind: str  # The kinds that matter are "wifi" and "ethernet".
    state: str
    uuid: str  # This and the next name the connection that is active on it.
    connection: str

    @property
    def connected(self) -> bool:
        return self.state.startswith("connected")


def devices() -> list[Device]:
    lines = _fields("TYPE,STATE,CON-UUID,CONNECTION", "device")
    found = [Device(*line.split(":", 3)) for line in lines]
    return [device for device in found if device.kind in ("wifi", "ethernet") and device.state != "unmanaged"]


def known_priorities() -> list[int]:
    """One for each Wi-Fi network that would be joined without being asked."""
    rows = (line.split(":") for line in _fields("TYPE,AUTOCONNECT,AUTOCONNECT-PRIORITY", "connection"))
    return [int(priority) for kind, auto, priority in rows if (kind, auto) == ("802-11-wireless", "yes")]


def network_name(uuid: str) -> str:
    return "".join(_fields("802-11-wireless.ssid", "connection", "show", "uuid", uuid))


def nearby() -> list[str]:
    """nmcli lists the strongest first, and a network once for each of its access points."""
    return [name for name in dict.fromkeys(_fields("SSID", "device", "wifi", "list")) if name]


def switch_radio_on() -> None:
    """Raspberry Pi OS ships with it off. NetworkManager lifts the kernel's block itself."""
    _run("radio", "wifi", "on")
    for _ in range(RADIO_WAKES_S):
        if any(device.kind == "wifi" and device.state != "unavailable" for device in devices()):
            return
        time.sleep(1)


def reload_profiles() -> None:
    _run("connection", "reload")


def activate(*which: str) -> JoinResult:
    """`which` is "uuid" or "id", and then its value."""
    try:
        _run("connection", "up", *which, wait_s=JOIN_S)
    except NmcliError as error:
        log.warning("%s", error)
        if "Secrets were required" in str(error):
            return "wrong_password"
        return "not_found" if "could not be found" in str(error) else "failed"
    return "joined"


def deactivate(*which: str) -> None:
    _run("connection", "down", *which)


def changes() -> Iterator[str]:
    """A line for each change in the network, for ever. It also tells of NetworkManager's own restarts."""
    with subprocess.Popen(["nmcli", "monitor"], stdout=subprocess.PIPE, errors="replace") as monitor:
        yield from monitor.stdout or ()


def _fields(names: str, *arguments: str) -> list[str]:
    return _run("--escape", "no", "--get-values", names, *arguments).split("\n")[:-1]


def _run(*arguments: str, wait_s: int = ANSWER_S) -> str:
    try:
        result = subprocess.run(
            ["nmcli", "--wait", str(wait_s), *arguments],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            timeout=wait_s + ANSWER_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NmcliError(str(error)) from error
    if result.returncode:
        raise NmcliError(result.stderr.strip())
    return result.stdout
