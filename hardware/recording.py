"""Recordings: frames with their times and the button presses, in one file that survives being cut short."""

import itertools
import logging
import queue
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from hardware import packets
from hardware.errors import SourceError
from hardware.frames import Frame, FrameSource
from hardware.panel import Edge

MAGIC = b"dicecam recording "
VERSION = 1

log = logging.getLogger(__name__)


def is_recording(path: Path) -> bool:
    """Tell a recording by its first bytes, whatever it has been renamed to."""
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


class Recorder:
    """Writes a new recording. It never replaces a file, and leaves none behind if no frame came."""

    def __init__(self, path: Path, *, lossless: bool = False) -> None:
        self.path = path
        self.frame_count = 0
        self._coding: packets.Coding = "png" if lossless else "jpeg"
        self._edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
        try:
            self._file = path.open("xb")
        except FileExistsError as error:
            raise SourceError(f"{path} already exists. Choose another name, or remove it.") from error
        except OSError as error:
            raise SourceError(f"Can't write {path}: {error.strerror}. Choose another place.") from error
        self._file.write(MAGIC + b"%d\n" % VERSION)

    def press(self, edge: Edge) -> None:
        """From any thread: store a button edge with the next frame."""
        self._edges.put(edge)

    def add(self, frame: Frame) -> None:
        """Append a frame, with its own presses and those given to `press` since the last one."""
        edges = tuple(self._edges.get() for _ in range(self._edges.qsize()))
        try:
            self._file.write(packets.pack(replace(frame, presses=frame.presses + edges), self._coding))
            self._file.flush()
        except OSError as error:
            raise SourceError(
                f"Can't write {self.path}: {error.strerror}. "
                f"Its first {self.frame_count} frames are kept. Make room, or record to another disk."
            ) from error
        self.frame_count += 1

    def close(self) -> None:
        with suppress(OSError):  # `add` has flushed every frame, or has said why it couldn't.
            self._file.close()
        if not self.frame_count:
            self.path.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Recording(FrameSource):
    """Replays a recording. One that was cut short plays up to its last whole frame."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._file = path.open("rb")
        version = self._file.readline(64).removeprefix(MAGIC).strip()
        if not version.isdigit() or int(version) != VERSION:
            self._file.close()
            if version.isdigit() and int(version) > VERSION:
                raise SourceError(f"{path} was recorded by a newer dicecam. Upgrade dicecam to play it.")
            raise SourceError(f"{path} is damaged at its start. Copy it again.")

    def frames(self) -> Iterator[Frame]:
        for index in itertools.count():
            if frame := self._next(index):
                yield frame
            elif index == 0:
                raise SourceError(f"{self.name} holds no whole frame. Copy or record it again.")
            else:
                return

    def close(self) -> None:
        self._file.close()

    def _next(self, index: int) -> Frame | None:
        try:
            header = packets.read_header(self._file)
            return None if header is None else packets.unpack(header, self._file, index)
        except packets.CutShortError:
            if index:
                log.warning("%s was cut short after %d frames.", self.name, index)
            return None
        except (OSError, ValueError) as error:
            raise SourceError(f"{self.name} is damaged at frame {index}. Copy it again.") from error
