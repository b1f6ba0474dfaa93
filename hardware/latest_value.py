"""Hands a camera's frames from its thread to its reader. One that is not taken in time is dropped."""

import threading
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")
# The first frame may take this many timeouts: webcams take seconds to start, and streams wait for a key
# frame.
START_UP_FACTOR = 4


class LatestValue(Generic[T]):
    def __init__(self) -> None:
        self.ended = False
        self._item: T | None = None
        self._changed = threading.Condition()

    def put(self, item: T) -> None:
        with self._changed:
            self._item = item
            self._changed.notify()

    def end(self) -> None:
        """From either side: no more will come, or no more are wanted."""
        with self._changed:
            self.ended = True
            self._changed.notify()

    def items(self, timeout_s: float) -> Iterator[T]:
        """Each as it comes, until the end or until none has come for `timeout_s`."""
        wait_s = timeout_s * START_UP_FACTOR
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._item is not None or self.ended, wait_s)
                item, self._item = self._item, None
            if item is None:
                return
            yield item
            wait_s = timeout_s
