"""Three ways to prove that one is in the room: a code under the camera, Stop held down, a typed code."""

import asyncio
import base64
import math
import secrets
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock

from pi.connecting.scanner import Scanner
from pi.errors import RefusedError
from pi.web import files, limits
from scoring.message import msg

CODE_DIGITS = 8
# With 12 letters after it this fits the smallest QR code, whose large squares even a blurred camera can read.
SHOWN_PREFIX, SHOWN_LETTERS = "DICECAM:", 12
SHOW_S = 120.0  # A code for the camera lasts this long.
MOST_ISSUED = 256  # So many of those may be issued and not yet awaited. One more drops the oldest.


class WrongCodeError(RefusedError):
    """The code was not the one on the console."""


class TooManyError(RefusedError):
    """Someone has tried too often."""

    def __init__(self, wait_s: float) -> None:
        self.wait_s = math.ceil(wait_s)
        super().__init__(
            msg(
                "Too many tries. Wait {minutes} min, or pair another way.",
                code="too_many_tries",
                minutes=math.ceil(wait_s / 60),
            )
        )


class RateLimiter:
    """So many tries in a sliding window, for each address and for all together."""

    def __init__(self, each: int, in_all: int, clock: Callable[[], float]) -> None:
        self._each, self._in_all, self._clock = each, in_all, clock
        self._tries: deque[tuple[float, str]] = deque()

    def spend(self, address: str) -> None:
        now = self._clock()
        while self._tries and self._tries[0][0] <= now - limits.GUESS_WINDOW_S:
            self._tries.popleft()
        own = [at for at, who in self._tries if who == address]
        if len(own) >= self._each:
            raise TooManyError(own[0] + limits.GUESS_WINDOW_S - now)
        if len(self._tries) >= self._in_all:
            raise TooManyError(self._tries[0][0] + limits.GUESS_WINDOW_S - now)
        self._tries.append((now, address))

    def refund(self, address: str) -> None:
        """A try that succeeded does not count."""
        own = [entry for entry in self._tries if entry[1] == address]
        if own:
            self._tries.remove(own[-1])


class PairingCode:
    """A code that works once. It goes to a terminal and to a private file, never to a log or a page."""

    def __init__(self, data: Path | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._data = data
        self._lock: BaseFileLock | None = None
        self._guesses = RateLimiter(limits.GUESSES_PER_ADDRESS, limits.GUESSES_IN_ALL, clock)
        self._code: str | None = None

    def renew(self) -> None:
        self.withdraw()
        self._code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}d}"
        shown = f"{self._code[:4]} {self._code[4:]}"
        if self._data:
            self._lock = files.publish_code(self._data, shown)
        if sys.stderr.isatty():
            print(f"Pairing code: {shown}", file=sys.stderr, flush=True)

    def redeem(self, guess: str, address: str) -> None:
        self._guesses.spend(address)
        # A phone types the digits of its own script.
        digits = "".join(str(int(letter)) for letter in guess if letter.isdecimal()).encode()
        if self._code is None or not secrets.compare_digest(digits, self._code.encode()):
            raise WrongCodeError(
                msg("That is not the code. Run 'dicecam pair' on the Pi to see it.", code="wrong_code")
            )
        self._guesses.refund(address)
        self.renew()

    def withdraw(self) -> None:
        self._code = None
        if self._data and self._lock:
            with suppress(OSError):
                (self._data / files.CODE_FILE).unlink()
            self._lock.release()
            self._lock = None


class ShownCodes:
    """Codes for phones to show to the camera. Lives in the server's thread.

    Each code comes with a secret ticket, and only the holder of the ticket is paired. So a code is worth
    nothing to someone who sees it, and a ticket is worth nothing until its code has been in the room.
    """

    def __init__(self, scanner: Scanner | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._scanner, self._clock = scanner, clock
        self._issued: dict[str, tuple[str, float]] = {}  # Each ticket has its code, and its time of expiry.

    def issue(self) -> tuple[str, str]:
        """Return a new ticket and its code."""
        self._camera()
        if len(self._issued) >= MOST_ISSUED:
            del self._issued[next(iter(self._issued))]
        ticket = secrets.token_urlsafe(24)
        code = SHOWN_PREFIX + base64.b32encode(secrets.token_bytes(10)).decode()[:SHOWN_LETTERS]
        self._issued[ticket] = code, self._clock() + SHOW_S
        return ticket, code

    async def wait(self, ticket: str) -> None:
        """Return once the camera has seen the ticket's code. A ticket is spent by the first try."""
        if ticket not in self._issued:
            raise WrongCodeError(msg("That code is used up. Show a new one.", code="wrong_code"))
        code, expiry_s = self._issued.pop(ticket)
        seen, events = asyncio.Event(), asyncio.get_running_loop()

        def take(text: str) -> bool:
            if text == code:
                events.call_soon_threadsafe(seen.set)
            return text == code

        try:
            with self._camera().awaiting(take):
                await asyncio.wait_for(seen.wait(), expiry_s - self._clock())
        except TimeoutError:
            reason = msg(
                "The camera did not see the code. Check that it points at the tray.", code="not_seen"
            )
            raise RefusedError(reason) from None

    def _camera(self) -> Scanner:
        if self._scanner is None:
            raise RefusedError(msg("There is no camera to show a code to.", code="no_camera"))
        return self._scanner


class StopHold:
    """Phones that wait for Stop to be held. The loop calls `asking` and `approve` from its own thread."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._asks = RateLimiter(limits.ASKS_PER_ADDRESS, limits.GUESSES_IN_ALL, clock)
        self._waiting: set[Future[bool]] = set()
        self._lock = threading.Lock()

    def asking(self) -> bool:
        return bool(self._waiting)

    def approve(self) -> bool:
        """Pair the phone that asks. If several do, the hold can't say which was meant, so none is."""
        with self._lock:
            waiting, self._waiting = self._waiting, set()
        for answer in waiting:
            with suppress(InvalidStateError):  # The phone gave up just now.
                answer.set_result(len(waiting) == 1)
        return len(waiting) == 1

    async def wait(self, address: str, on_change: Callable[[], None]) -> None:
        """Return once Stop has been held for this phone. `on_change` lets every screen show the asking."""
        self._asks.spend(address)
        answer: Future[bool] = Future()
        with self._lock:
            self._waiting.add(answer)
        on_change()
        try:
            alone = await asyncio.wait_for(asyncio.wrap_future(answer), limits.ASK_S)
        except TimeoutError:
            raise RefusedError(
                msg("Stop was not held in time. Ask again, then hold it for 5 seconds.", code="not_held")
            ) from None
        finally:
            with self._lock:
                self._waiting.discard(answer)
            on_change()
        if not alone:
            raise RefusedError(
                msg(
                    "Another device asked at the same time, so neither was paired. Ask again.",
                    code="two_asked",
                )
            )
        self._asks.refund(address)
