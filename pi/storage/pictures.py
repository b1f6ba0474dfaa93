"""Pictures of rolls: all of the latest game's, and older ones that were questioned or corrected."""

import json
import re
import secrets
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from dicecam.atomic import DRAFT_SUFFIX
from pi.storage.picture_files import DiskFiles, MemoryFiles, PictureFiles

VERSION = 1
DISK_BUDGET_BYTES = 200 * 2**20
MEMORY_BUDGET_BYTES = 4 * 2**20

# A number that gives the order, the game's id, and a token so that a deleted picture's name never returns.
_NAME = re.compile(r"(?P<number>[0-9]{8,12})-(?P<game>[0-9a-f]{12})-[0-9a-f]{4}")
_JPEG, _NOTES, _KEEP = ".jpg", ".json", ".keep"


@dataclass
class _PictureInfo:
    size_bytes: int = 0
    keep: bool = False


class Pictures:
    """Safe from any thread. A picture that can't be stored or read is simply absent."""

    def __init__(self, files: PictureFiles, budget_bytes: int) -> None:
        self._files = files
        self._budget_bytes = budget_bytes
        self._mutex = threading.Lock()
        # The oldest comes first. They are listed when first needed.
        self._known: dict[str, _PictureInfo] | None = None
        self._unsaved: Callable[[], None] | None = None

    @classmethod
    def open(cls, data_folder: Path | None) -> Self:
        if data_folder is None:
            return cls(MemoryFiles(), MEMORY_BUDGET_BYTES)
        return cls(DiskFiles(data_folder / "pictures"), DISK_BUDGET_BYTES)

    def save_soon(
        self,
        game_id: str,
        encode: Callable[[], bytes],
        questioned: bool = False,
        notes: Mapping[str, Any] | None = None,
    ) -> str | None:
        """Name a picture now, to be stored at `flush` or when first wanted, so that no score waits for it."""
        self.flush()
        noted = json.dumps({"version": VERSION, "notes": dict(notes or {})}).encode()
        with self._mutex, suppress(OSError):
            number = int(next(reversed(self._entries()), "0").partition("-")[0]) + 1
            name = f"{number:08d}-{game_id}-{secrets.token_hex(2)}"
            if _NAME.fullmatch(name):
                self._unsaved = lambda: self._put(name, game_id, encode(), noted, questioned)
                return name
        return None

    def flush(self) -> None:
        with self._mutex, suppress(OSError):
            unsaved, self._unsaved = self._unsaved, None
            if unsaved:
                unsaved()

    def keep(self, names: Collection[str]) -> None:
        """Let these pictures outlast their game."""
        if not names:
            # Flushing here would make every score wait for its picture to be written.
            return
        self.flush()
        with self._mutex, suppress(OSError):
            for name in names:
                self._keep(name)

    def load(self, name: str | None) -> bytes | None:
        return self._get(name, _JPEG) or None

    def notes(self, name: str | None) -> dict[str, Any]:
        with suppress(ValueError, TypeError, KeyError):
            stored = json.loads(self._get(name, _NOTES))
            if stored["version"] == VERSION:
                return dict(stored["notes"])
        return {}

    def games(self) -> set[str]:
        """The ids of the games that have pictures. Raises OSError."""
        self.flush()
        with self._mutex:
            return {match["game"] for file in self._files.sizes() if (match := _NAME.match(file))}

    def delete(self, game_ids: Collection[str], names: Collection[str] = ()) -> None:
        """Delete every picture of these games, and those named. Raises OSError: it must not fail unseen."""
        self.flush()
        with self._mutex:
            self._known = None
            for file in self._files.sizes():
                if (match := _NAME.match(file)) and (match["game"] in game_ids or match[0] in names):
                    self._files.remove(file)

    def _get(self, name: str | None, suffix: str) -> bytes:
        self.flush()
        with suppress(OSError):
            if name and _NAME.fullmatch(name):
                return self._files.get(name + suffix)
        return b""

    def _put(self, name: str, game_id: str, jpeg: bytes, noted: bytes, questioned: bool) -> None:
        size = len(jpeg) + len(noted)
        if jpeg and size <= self._budget_bytes:
            self._make_room(game_id, size)
            self._files.put(name + _JPEG, jpeg)
            self._entries()[name] = _PictureInfo(size)
            self._files.put(name + _NOTES, noted)
            if questioned:
                self._keep(name)

    def _entries(self) -> dict[str, _PictureInfo]:
        if self._known is None:
            known: dict[str, _PictureInfo] = {}
            for file, size in sorted(self._files.sizes().items()):
                if (match := _NAME.match(file)) and file.endswith(DRAFT_SUFFIX):
                    self._files.remove(file)  # A power cut left this draft behind.
                elif match:
                    entry = known.setdefault(match[0], _PictureInfo())
                    entry.size_bytes += size
                    entry.keep |= file.endswith(_KEEP)
            self._known = known
        return self._known

    def _keep(self, name: str) -> None:
        if entry := self._entries().get(name):
            entry.keep = True
            self._files.put(name + _KEEP, b"")

    def _make_room(self, game_id: str, size_bytes: int) -> None:
        entries = self._entries()
        for name in [name for name, entry in entries.items() if game_id not in name and not entry.keep]:
            self._remove(name)
        excess = sum(entry.size_bytes for entry in entries.values()) + size_bytes - self._budget_bytes
        while excess > 0:
            excess -= self._remove(next(iter(entries)))

    def _remove(self, name: str) -> int:
        for suffix in (_JPEG, _NOTES, _KEEP):
            self._files.remove(name + suffix)
        return self._entries().pop(name).size_bytes
