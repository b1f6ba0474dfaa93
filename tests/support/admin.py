"""Stands in for the root helper, on a real socket and real files in a test's own folder."""

import json
import socketserver
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from pi.system import admin


class FakeRoot:
    def __init__(self, folder):
        self.folder, self.asked, self.answer = folder, [], {"names": ["Home", "Next door"]}
        self._network = admin.Network("wifi", "Home", has_radio=True, hotspot_password="tumble-dice-42")
        self._update = admin.Update("2026-05-01 3fb82c7", "https://me:secret@example.org/dicecam.git")
        self.network()
        self.update()

    def network(self, **changes):
        self._network = replace(self._network, **changes)
        self._write(admin.NETWORK_NAME, self._network)

    def update(self, **changes):
        self._update = replace(self._update, **changes)
        self._write(admin.UPDATE_NAME, self._update)

    def _write(self, name, state):
        (self.folder / "draft").write_text(json.dumps(asdict(state)))
        (self.folder / "draft").replace(self.folder / name)


@contextmanager
def fake_root(monkeypatch):
    """A service that starts within this finds it."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            root.asked.append(json.loads(self.rfile.readline()))
            self.wfile.write(json.dumps(root.answer).encode() + b"\n")

    with (
        tempfile.TemporaryDirectory() as folder,
        socketserver.UnixStreamServer(f"{folder}/{admin.SOCKET_NAME}", Handler) as server,
    ):
        root = FakeRoot(Path(folder))
        monkeypatch.setenv(admin.VARIABLE, folder)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield root
        finally:
            server.shutdown()
