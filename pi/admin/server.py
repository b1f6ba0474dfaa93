"""dicecam-admin.service: takes the service's requests, and does them one at a time."""

import json
import logging
import queue
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pi.admin import nmcli, update
from pi.admin.network import NetworkControl
from pi.admin.places import Places
from pi.errors import RefusedError
from pi.system.admin import SOCKET_NAME
from pi.system.wifi import Wifi

LONGEST_REQUEST_BYTES = 4096
REQUEST_S = 5.0
# A change of network waits this long, so that the page's answer gets out over the old one.
LAST_ANSWER_S = 1.0
# NetworkManager tells of each change, so the clock matters only while the known networks have their chance.
LOOK_WHILE_STARTING_S, LOOK_OTHERWISE_S = 5.0, 60.0
CHANGES_SETTLE_S = 0.5  # They come in bursts, and one look does for all.

Answer = dict[str, object]
log = logging.getLogger(__name__)


class AdminServer:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._network = NetworkControl(places)
        self._started = False
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._busy = threading.Event()
        self._wake = threading.Event()

    def listen(self) -> socket.socket:
        """Only root and the group dicecam can reach the socket."""
        path = self._places.shared / SOCKET_NAME
        path.unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(str(path))
        path.chmod(0o660)
        listener.listen()
        return listener

    def run(self) -> None:
        if not update.is_running():
            update.settle(self._places)
        threading.Thread(target=self._answer_for_ever, args=(self.listen(),), daemon=True).start()
        threading.Thread(target=self._wake_at_changes, daemon=True).start()
        while True:
            self._wake.clear()
            self.work(time.monotonic)
            starting = self._started and self._network.state.link in ("starting", "joining")
            self._wake.wait(LOOK_WHILE_STARTING_S if starting else LOOK_OTHERWISE_S)
            time.sleep(CHANGES_SETTLE_S)

    def work(self, clock: Callable[[], float]) -> None:
        """Do the job that waits, if there is one, and look at the network."""
        if not self._started:
            with suppress(nmcli.NmcliError):  # There is no NetworkManager, or not yet.
                self._network.start()
                self._started = True
                self._busy.set()
                self._jobs.put(self._network.apply_boot_file)
        if self._started:
            if not self._jobs.empty():
                _logging_failure(lambda: self._network.look(clock()))  # A join must know what to go back to.
                _logging_failure(self._jobs.get())
                self._busy.clear()
            _logging_failure(lambda: self._network.look(clock()))

    def answer(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rb") as lines:
            connection.settimeout(REQUEST_S)
            try:
                answer = self._act(json.loads(lines.readline(LONGEST_REQUEST_BYTES)))
            except (ValueError, RecursionError, RefusedError):
                answer = {"refused": "bad_request"}
            connection.sendall(json.dumps(answer).encode() + b"\n")

    def _act(self, request: Any) -> Answer:
        """These four are all that the service can ask of root."""
        match request:
            case {"action": "nearby"}:
                return {"names": self._nearby()}
            case {"action": "join", "name": str(name), "password": str(password), "hidden": bool(hidden)}:
                wifi = Wifi(name, password, hidden)
                return self._change_network(lambda: self._network.join(wifi))
            case {"action": "hotspot", "on": bool(on)}:
                return self._change_network(lambda: self._network.set_hotspot(on))
            case {"action": "update"}:
                return self._start_update()
        return {"refused": "bad_request"}

    def _nearby(self) -> list[str]:
        try:
            nmcli.switch_radio_on()
            return nmcli.nearby()
        except nmcli.NmcliError:
            return []

    def _change_network(self, change: Callable[[], object]) -> Answer:
        def after_the_answer() -> None:
            time.sleep(LAST_ANSWER_S)
            change()

        if not self._network.state.has_radio:
            return {"refused": "no_radio"}
        if self._busy.is_set() or update.is_running():
            return {"refused": "busy"}
        self._busy.set()
        self._jobs.put(after_the_answer)
        self._wake.set()
        return {}

    def _start_update(self) -> Answer:
        if not update.installed(self._places).source:
            return {"refused": "no_source"}
        if self._busy.is_set() or update.is_running():
            return {"refused": "busy"}
        update.start(self._places)
        return {}

    def _answer_for_ever(self, listener: socket.socket) -> None:
        while True:
            _logging_failure(lambda: self.answer(listener.accept()[0]))

    def _wake_at_changes(self) -> None:
        with suppress(FileNotFoundError):  # There is no NetworkManager.
            for _ in nmcli.changes():
                self._wake.set()


def _logging_failure(action: Callable[[], object]) -> None:
    """The box has no keyboard, so one failure, such as a full card, must not end its only way in."""
    try:
        action()
    except Exception:
        log.exception("That failed.")
