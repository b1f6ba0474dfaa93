"""Wait for another thread or process, without guessing how long it takes."""

import time


def wait_until(condition, timeout_s=30):
    deadline_s = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline_s, "gave up waiting"
        time.sleep(0.005)
