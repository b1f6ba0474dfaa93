"""Keeps work on the stored games off the server's thread, and has them repaired when they are damaged."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from pi.storage.errors import DamagedError, StorageError

if TYPE_CHECKING:
    from pi.loop.loop import Loop

T = TypeVar("T")
log = logging.getLogger(__name__)


class StorageWork:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        # One thread, so that viewers who browse the history can take at most one core from the camera.
        self._queries = ThreadPoolExecutor(1, "history")
        self._transfers = ThreadPoolExecutor(1, "backup")
        self._closing = threading.Event()

    def start(self) -> None:
        """Look for damage, ahead of every query but without holding up the game."""
        self.check_soon()
        self._queries.submit(_logged, self._loop.store.tidy)
        self._transfers.submit(_logged, partial(self._loop.store.salvage_set_aside, self._closing))

    def check_soon(self) -> None:
        self._queries.submit(self._check)

    async def query(self, work: Callable[[], T]) -> T:
        """Do short work. If that meets damage, it is done again after the repair."""

        def attempt() -> T:
            try:
                return work()
            except DamagedError:
                self._check()
                return work()

        return await asyncio.wrap_future(self._queries.submit(attempt))

    async def transfer(self, work: Callable[[threading.Event], T]) -> T:
        """Check the database, then do long work. The event passed to `work` is set if the client leaves."""
        await self.query(self._check)
        cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(self._transfers.submit(work, cancelled))
        finally:
            cancelled.set()

    def close(self) -> None:
        self._closing.set()
        for threads in (self._queries, self._transfers):
            threads.shutdown(wait=False, cancel_futures=True)

    def _check(self) -> None:
        try:
            if report := self._loop.store.repair_if_damaged():
                self._loop.run_soon(self._loop.store.save_again)
                self._loop.say(report)
        except StorageError as error:
            log.warning("%s", error)


def _logged(work: Callable[[], None]) -> None:
    try:
        work()
    except StorageError as error:
        log.warning("%s", error)
