"""Wraps an output that may block."""

import logging
import queue
import threading
from collections.abc import Sequence
from contextlib import suppress

from pi.loop.events import Event
from pi.loop.snapshot import Output, Snapshot

BACKLOG = 1000
CLOSING_TIMEOUT_S = 2.0

log = logging.getLogger(__name__)


class ThreadedOutput:
    """Runs an output in a thread of its own, so that a log which no one drains can't hold up the game."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._backlog: queue.Queue[tuple[Snapshot, Sequence[Event]] | None] = queue.Queue(BACKLOG)
        self._thread = threading.Thread(target=self._drain, name="output", daemon=True)
        self._thread.start()

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        with suppress(queue.Full):
            self._backlog.put_nowait((snapshot, events))

    def close(self) -> None:
        with suppress(queue.Full):
            self._backlog.put_nowait(None)
        self._thread.join(CLOSING_TIMEOUT_S)

    def _drain(self) -> None:
        failed = False
        while change := self._backlog.get():
            try:
                self._output.show(*change)
            except Exception as error:
                if not failed:
                    log.warning("%s failed, and the game goes on: %r", type(self._output).__name__, error)
                failed = True
