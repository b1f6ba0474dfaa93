"""The phones and programs that are paired. Only a digest of each one's token is kept."""

import hashlib
import secrets
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from pi.errors import RefusedError
from pi.web import files, limits


@dataclass(frozen=True)
class Device:
    id: str  # names it in lists, and grants nothing
    name: str
    paired_at: float


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Devices:
    def __init__(self, data: Path | None) -> None:
        self._path = data / files.DEVICES_FILE if data else None
        self._on_disk = bool(self._path and self._path.exists())
        try:
            self._known = {key: Device(**row) for key, row in files.load(self._path, "devices").items()}
        except TypeError:
            self._known = {}

    def all(self) -> list[Device]:
        return list(self._current().values())

    def find(self, token: str) -> Device | None:
        return self._current().get(_digest(token)) if token else None

    def add(self, name: str) -> str:
        """Pair a device, and return the token that it must show from now on."""
        if len(self._current()) >= limits.PAIRED_DEVICES:
            raise RefusedError(
                f"{limits.PAIRED_DEVICES} devices are paired already. Remove one under Set up, "
                "or all of them with 'dicecam pair --revoke-all'."
            )
        token = secrets.token_urlsafe(32)
        self._known[_digest(token)] = Device(secrets.token_hex(4), name, time.time())
        self._save()
        return token

    def revoke(self, device_id: str) -> None:
        self._known = {key: device for key, device in self._current().items() if device.id != device_id}
        if not self._save() and self._on_disk:
            raise RefusedError(
                "That device is shut out for now, but this could not be saved, so a restart would let it "
                "back in. Free some disk space and remove it again."
            )

    def _current(self) -> dict[str, Device]:
        # `dicecam pair --revoke-all` works by deleting the file under a running server.
        if self._on_disk and self._path and not self._path.exists():
            self._known, self._on_disk = {}, False
        return self._known

    def _save(self) -> bool:
        saved = files.save(self._path, "devices", {key: asdict(row) for key, row in self._known.items()})
        self._on_disk |= saved
        return saved
