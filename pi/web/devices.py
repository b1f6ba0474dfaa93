"""The phones and programs that are paired. Only a digest of each one's token is kept."""

import hashlib
import json
import logging
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from pi.errors import RefusedError
from pi.web import files, limits
from scoring.message import msg

VERSION = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Device:
    id: str  # Lists show it, and revoking names it. It is no secret.
    name: str
    paired_at: float


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # A folder that can't be read must not stop the scoreboard.
        return False


def _load(path: Path) -> dict[str, Device]:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(path.read_bytes())
        if stored["version"] == VERSION:
            return {digest: Device(**row) for digest, row in stored["devices"].items()}
    log.warning("%s is damaged or from a newer dicecam. Pair your devices again.", path)
    return {}


class Devices:
    def __init__(self, data: Path | None) -> None:
        self._path = data / files.DEVICES_FILE if data else None
        self._on_disk = self._path is not None and _exists(self._path)
        self._known = _load(self._path) if self._path and self._on_disk else {}

    def all(self) -> list[Device]:
        return list(self._current().values())

    def find(self, token: str) -> Device | None:
        return self._current().get(_digest(token)) if token else None

    def add(self, name: str) -> str:
        """Pair a device, and return the token that it must show from now on."""
        if len(self._current()) >= limits.PAIRED_DEVICES:
            raise RefusedError(
                msg(
                    "{count} devices are paired already. On one of them, remove another under "
                    "Set up. If none is at hand, run 'dicecam pair --revoke-all' on the Pi.",
                    code="too_many_devices",
                    count=limits.PAIRED_DEVICES,
                )
            )
        token = secrets.token_urlsafe(32)
        self._known[_digest(token)] = Device(secrets.token_hex(4), name, time.time())
        self._save()
        return token

    def revoke(self, device_id: str) -> None:
        self._known = {key: device for key, device in self._current().items() if device.id != device_id}
        if not self._save() and self._on_disk:
            raise RefusedError(
                msg(
                    "That device is shut out for now, but this could not be saved, so a restart would let it "
                    "back in. Run the checks to see what is wrong with the disk.",
                    code="not_saved",
                )
            )

    def _current(self) -> dict[str, Device]:
        # `dicecam pair --revoke-all` works by deleting the file under a running server.
        if self._on_disk and self._path and not _exists(self._path):
            self._known, self._on_disk = {}, False
        return self._known

    def _save(self) -> bool:
        stored = {"version": VERSION, "devices": {digest: asdict(row) for digest, row in self._known.items()}}
        saved = self._path is not None and files.write_private(self._path, json.dumps(stored, indent=1))
        self._on_disk |= saved
        return saved
