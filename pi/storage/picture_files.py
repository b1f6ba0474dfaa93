"""Where the files of roll pictures are kept: in a folder, or in memory."""

import shutil
from pathlib import Path
from typing import Protocol

from dicecam.atomic import replacing
from pi.storage.data_folder import share_with_group

# No picture is saved with less than this free, so that the disk always has room for the moves.
SPARE_DISK_BYTES = 50 * 2**20


class PictureFiles(Protocol):
    """Each method may raise OSError."""

    def sizes(self) -> dict[str, int]: ...
    def put(self, name: str, data: bytes) -> None: ...
    def get(self, name: str) -> bytes: ...
    def remove(self, name: str) -> None: ...


class DiskFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def sizes(self) -> dict[str, int]:
        return {file.name: file.stat().st_size for file in self._folder.glob("*")}

    def put(self, name: str, data: bytes) -> None:
        if not self._folder.exists():
            self._folder.mkdir()
            share_with_group(self._folder)
        if shutil.disk_usage(self._folder).free < len(data) + SPARE_DISK_BYTES:
            raise OSError("The disk is nearly full.")
        # The file is not synced, because the game's thread must not wait for the disk.
        with replacing(self._folder / name, sync=False) as draft:
            draft.write_bytes(data)

    def get(self, name: str) -> bytes:
        return (self._folder / name).read_bytes()

    def remove(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)


class MemoryFiles:
    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def sizes(self) -> dict[str, int]:
        return {name: len(data) for name, data in self._files.items()}

    def put(self, name: str, data: bytes) -> None:
        self._files[name] = data

    def get(self, name: str) -> bytes:
        if name not in self._files:
            raise FileNotFoundError(name)
        return self._files[name]

    def remove(self, name: str) -> None:
        self._files.pop(name, None)
