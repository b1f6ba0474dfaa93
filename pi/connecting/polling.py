"""Doing something again and again in a thread, for as long as the service runs."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

CLOSING_PATIENCE_S = 5.0

log = logging.getLogger(__name__)


@contextmanager
def polling(name: str, look: Callable[[], None], rest_s: float) -> Iterator[None]:
    """Call `look` with a rest between the calls. If it raises, that is logged once, and it is tried again."""
    closed = threading.Event()

    def run() -> None:
        logged = False
        while not closed.wait(rest_s):
            try:
                look()
            except Exception:
                if not logged:
                    log.exception("The %s failed, and the game goes on.", name)
                logged = True

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        closed.set()
        thread.join(CLOSING_PATIENCE_S)
