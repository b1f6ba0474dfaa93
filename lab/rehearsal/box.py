"""The rehearsed box as a family meets it: its page, its camera, its voice and its card."""

import itertools
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from typing import Any

import cv2
import numpy as np
import segno

from lab.rehearsal.machine import PATIENCE_S, Machine, expect

BOOT_PARTITION = "@@8M"  # This is how mtools is told where stand_in.sh put it.
_cues = itertools.count(1)


class Box:
    """`start`, `token` and the like bring the box to where a scene needs it, so any scene can run alone."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._token = ""

    def start(self) -> None:
        if not self.machine.is_on:
            self.machine.switch_on()
        self.machine.wait_for(self.state, "the scoreboard")

    def call(self, path: str, body: object = None, token: str = "") -> tuple[int, Any]:
        """The status and the answer, which is JSON or a picture. The status is 0 when there is none."""
        connection = HTTPConnection("127.0.0.1", self.machine.port, timeout=PATIENCE_S)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            if body is None:
                connection.request("GET", path, headers=headers)
            else:
                connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            is_json = response.headers.get_content_type() == "application/json"
            return response.status, json.load(response) if is_json else response.read()
        except (OSError, HTTPException):
            return 0, None
        finally:
            connection.close()

    def state(self) -> Any:
        return self.call("/api/state")[1]

    def do(self, path: str, **body: object) -> Any:
        status, answer = self.call(path, body, self.token())
        expect(status == 200, f"{path} to be done, but got {status} {answer}")
        return answer

    def about(self, part: str) -> Any:
        """What the Set up page knows of the "network" or the "update"."""
        status, answer = self.call("/ui/box", token=self.token())
        return answer[part] if status == 200 else None

    def wait_until(self, part: str, holds: Callable[[Any], object], what: str) -> Any:
        return self.machine.wait_for(
            lambda: seen if (seen := self.about(part)) and holds(seen) else None, what, every_s=6
        )

    def token(self) -> str:
        return self._token or self.pair()

    def pair(self) -> str:
        _, code = self.call("/ui/code-to-show", {})
        with ThreadPoolExecutor() as phone:
            asked = phone.submit(self.call, "/api/pair", {"ticket": code["ticket"], "name": "Phone"})
            with self.holding_up(code["text"]):
                status, answer = asked.result()
        expect(status == 200, f"a token, but got {status} {answer}")
        self._token = str(answer["token"])
        return self._token

    @contextmanager
    def holding_up(self, text: str) -> Iterator[None]:
        """A phone that shows `text` as a QR code lies in the tray."""
        picture = np.load(self.machine.folder / "props/srv/films/empty.npy")[-1]
        modules = np.array(list(segno.make(text, micro=False).matrix_iter(scale=5)))
        picture[110:370, 190:450] = 15
        top, left = 240 - len(modules) // 2, 320 - len(modules) // 2
        picture[top : top + len(modules), left : left + len(modules)] = np.where(modules, 20, 235)[..., None]
        self.machine.run("cat >/run/rehearsal/phone.png", cv2.imencode(".png", picture)[1].tobytes())
        self.cue("/run/rehearsal/phone.png")
        yield
        self.film("empty")
        self.machine.run("sleep 4")

    def wait_for_camera(self) -> None:
        """Dice that are thrown before the box has seen the tray at rest are no roll."""
        self.machine.wait_for(lambda: self.call("/ui/camera.jpg", token=self.token())[0] == 200, "a picture")
        self.machine.run("sleep 4")

    def film(self, *names: str) -> None:
        self.cue(" ".join(f"/srv/films/{name}.npy" for name in names))

    def cue(self, line: str) -> None:
        self.machine.run("cd /run/rehearsal; cat >cue; mv cue camera", f"{next(_cues)} {line}".encode())

    @contextmanager
    def events(self) -> Iterator[Iterator[Any]]:
        """All that is announced from now on, but for the pings."""
        connection = HTTPConnection("127.0.0.1", self.machine.port, timeout=PATIENCE_S)
        deadline_s = time.monotonic() + PATIENCE_S
        try:
            connection.request("GET", "/api/events")
            lines = itertools.takewhile(lambda _: time.monotonic() < deadline_s, connection.getresponse())
            events = (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))
            yield (event for event in events if event.get("event") != "ping")
        finally:
            connection.close()

    def spoken(self) -> str:
        return self.machine.run("journalctl --boot --identifier spoken --output cat")

    def hears(self, words: str) -> None:
        self.machine.wait_for(lambda: words in self.spoken(), f'to hear "{words}"', every_s=5)

    def service(self, name: str) -> str:
        """One of the properties that systemd keeps of dicecam.service."""
        return self.machine.run(f"systemctl show dicecam --value --property {name}")

    def read_card(self, name: str) -> str:
        return self._mcopy(f"::{name}", "-").decode()

    def write_card(self, name: str, text: str) -> None:
        self._mcopy("-o", "-", f"::{name}", given=text.encode())

    def _mcopy(self, *arguments: str, given: bytes = b"") -> bytes:
        command = ["mcopy", "-i", f"{self.machine.disk}{BOOT_PARTITION}", *arguments]
        return subprocess.run(command, input=given, capture_output=True, check=True).stdout
