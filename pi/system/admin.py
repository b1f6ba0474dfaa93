"""How the service, which has no privileges, asks for the few things that need root, and sees how they went.

dicecam-admin.service does the work (see `pi.admin`). It takes one line of JSON on its socket, and answers
with one. It keeps its state in two small files beside the socket, so that looking never has to wait.
"""

import json
import os
import socket
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pi.errors import RefusedError
from pi.system.wifi import Wifi
from scoring.message import msg

VARIABLE = "DICECAM_ADMIN"  # dicecam.service sets it to the folder that holds the next three.
SOCKET_NAME, NETWORK_NAME, UPDATE_NAME = "socket", "network.json", "update.json"
HOTSPOT_NAME, HOTSPOT_ADDRESS = "dicecam", "10.42.0.1"
ANSWER_S = 30.0

Link = Literal["starting", "none", "joining", "wifi", "cable", "hotspot"]
JoinResult = Literal["", "joining", "joined", "wrong_password", "not_found", "failed"]
UpdateStatus = Literal["idle", "running", "updated", "up_to_date", "unreachable", "failed", "interrupted"]
UPDATE_STEPS = ("download", "packages", "install", "check", "switch")


@dataclass(frozen=True)
class Network:
    """`link` is "starting" while the known networks still have their chance, and only then "none"."""

    link: Link = "starting"
    name: str = ""  # This is the Wi-Fi network that the box is on.
    has_radio: bool = False
    hotspot: bool = False  # This is the switch. Whether the hotspot is up now shows in `link`.
    hotspot_password: str = field(default="", repr=False)
    join_count: int = 0  # It rises with each try, so that two like results can be told apart.
    join_name: str = ""
    join_result: JoinResult = ""


@dataclass(frozen=True)
class Update:
    """After "unreachable", "failed" and "interrupted" the old version is running."""

    version: str = ""  # This is the date and commit of what is installed, as in "2026-05-01 3fb82c7".
    source: str = ""  # Updates come from this address. With none, there are no updates.
    status: UpdateStatus = "idle"
    step: str = ""  # It is one of UPDATE_STEPS, while running and after a failure.


class Admin:
    """`network` and `update` only read a file. The rest wait for an answer, or raise RefusedError."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def network(self) -> Network | None:
        """None where NetworkManager does not run the network, so that it is not ours to change."""
        state = self._read(NETWORK_NAME, Network)
        return None if state is None else Network(**state)

    def update(self) -> Update:
        return Update(**self._read(UPDATE_NAME, Update) or {})

    def nearby(self) -> list[str]:
        """The names of the networks in reach, the strongest first. A scan takes some seconds."""
        return list(self._ask("nearby")["names"])

    def join(self, wifi: Wifi) -> None:
        """Start to join a network. If that fails, the box goes back to the one that it was on."""
        self._ask("join", **asdict(wifi))

    def set_hotspot(self, on: bool) -> None:
        """On starts the hotspot now, and at each later boot that finds no known network."""
        self._ask("hotspot", on=on)

    def start_update(self) -> None:
        """The service is restarted in the last step."""
        self._ask("update")

    def _read(self, name: str, kind: type[Network | Update]) -> dict[str, Any] | None:
        try:
            state = json.loads((self._folder / name).read_bytes())
        except FileNotFoundError:
            return None
        # During an update, the writer and the reader may be of different versions.
        return {key: value for key, value in state.items() if key in kind.__dataclass_fields__}

    def _ask(self, action: str, **arguments: object) -> dict[str, Any]:
        try:
            with socket.socket(socket.AF_UNIX) as channel:
                channel.settimeout(ANSWER_S)
                channel.connect(str(self._folder / SOCKET_NAME))
                channel.sendall(json.dumps({"action": action, **arguments}).encode() + b"\n")
                with channel.makefile("rb") as lines:
                    answer: dict[str, Any] = json.loads(lines.readline())
        except (OSError, ValueError) as error:
            raise RefusedError(_reason("no_answer")) from error
        if "refused" in answer:
            raise RefusedError(_reason(answer["refused"]))
        return answer


def find_admin() -> Admin | None:
    """None in anything but the installed service, such as the demo or a laptop's `serve`."""
    folder = os.environ.get(VARIABLE)
    return Admin(Path(folder)) if folder else None


def _reason(code: str) -> str:
    reasons = {
        "busy": msg(
            "The box is busy with the network or an update. Try again when that is done.", code="busy"
        ),
        "no_radio": msg("This box has no Wi-Fi that dicecam can use.", code="no_radio"),
        "no_source": msg("This box does not know where to get updates.", code="no_source"),
    }
    return reasons.get(code, msg("The box did not answer. Switch it off and on again.", code="no_answer"))
