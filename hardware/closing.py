"""Closes a camera with a timeout, because its driver can block for ever and would hang the game."""

import threading
from collections.abc import Callable

THREAD_NAME = "camera-close"


def close_within(timeout_s: float, close: Callable[[], None]) -> None:
    """Call `close`, and leave it behind if it takes too long."""
    thread = threading.Thread(target=close, name=THREAD_NAME, daemon=True)
    thread.start()
    thread.join(timeout_s)


def driver_hangs() -> bool:
    """Tell whether a camera is still closing. It stays busy until then, or until this process ends."""
    return any(thread.name == THREAD_NAME for thread in threading.enumerate())
