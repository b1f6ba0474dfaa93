"""Looks for QR codes in a thread of its own, and only while someone awaits one."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pi.connecting.polling import polling

if TYPE_CHECKING:
    from vision.reading import Image

BETWEEN_LOOKS_S = 0.4
# A box with no network awaits a code all evening, so a picture is read when it has changed and come to rest.
# That is a look later than thrown dice stop, so their reading has the processor first.
WHILE_MOVING_S = 2.0  # A phone in the hand never rests, so a moving picture is read this often.
WHILE_UNCHANGED_S = 5.0  # Another frame's noise may let a code be read that could not be before.
CHANGE_LEVELS = 24  # A sampled pixel has changed if it differs by more grey levels than this.
CHANGE_SHARE = 0.003  # The picture has changed if this share of its sampled pixels has.
GONE_AFTER_S = 1.5  # A phone that is being lifted is blurred, and can't be read although it is still there.
LONGEST_PAUSE_S = 60.0  # A code that is left lying in view must not stop the game for good.

# It is given a code's text, in the scanner's thread, and returns whether that is a code that it awaited.
Taker = Callable[[str], bool]


@dataclass
class _Sighting:
    first_s: float
    last_s: float


class Scanner:
    """`picture` gives the camera's newest picture, or None. A code is taken once each time it is shown."""

    def __init__(
        self, picture: Callable[[], Image | None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._picture, self._clock = picture, clock
        self._takers: list[Taker] = []
        self._taken: dict[str, _Sighting] = {}
        self._codes: set[str] = set()
        self._sample_read: Image | None = None
        self._last_sample: Image | None = None
        self._read_s = self._paused_until_s = -math.inf

    @property
    def phone_in_view(self) -> bool:
        """While this is true, nothing in the tray is a roll."""
        return self._clock() < self._paused_until_s

    @property
    def taken_in_view(self) -> list[str]:
        """The codes that have been taken, and are still under the camera or only just gone."""
        return list(self._taken)

    def running(self) -> AbstractContextManager[None]:
        return polling("scanner", self.look, BETWEEN_LOOKS_S)

    @contextmanager
    def awaiting(self, taker: Taker) -> Iterator[None]:
        """Offer `taker` each code that comes into view. This may be used from any thread."""
        self._takers.append(taker)
        try:
            yield
        finally:
            self._takers.remove(taker)

    def look(self) -> None:
        """Look once, if a code is awaited or a phone has yet to be taken away."""
        takers = tuple(self._takers)
        codes = self._codes_in_view() if takers or self._taken else set()
        now_s = self._clock()
        for text in codes:
            if text in self._taken:
                self._taken[text].last_s = now_s
            elif any(taker(text) for taker in takers):
                self._taken[text] = _Sighting(now_s, now_s)
        self._taken = {text: seen for text, seen in self._taken.items() if now_s - seen.last_s < GONE_AFTER_S}
        ends_s = (seen.first_s + LONGEST_PAUSE_S for seen in self._taken.values())
        self._paused_until_s = max(ends_s, default=-math.inf)

    def _codes_in_view(self) -> set[str]:
        from vision import qr  # A scoreboard with no camera starts without OpenCV.

        if (image := self._picture()) is None:
            return set()
        sample = image[::8, ::8, 1].astype("int16")
        if self._clock() - self._read_s >= self._wait_s(sample):
            self._codes = qr.read_codes(image)
            self._sample_read, self._read_s = sample, self._clock()
        self._last_sample = sample
        return self._codes

    def _wait_s(self, sample: Image) -> float:
        """How long after the last read this picture is worth another."""
        if _differ(sample, self._last_sample):
            return WHILE_MOVING_S
        return 0.0 if _differ(sample, self._sample_read) else WHILE_UNCHANGED_S


def _differ(sample: Image, earlier: Image | None) -> bool:
    if earlier is None or earlier.shape != sample.shape:
        return True
    return bool((abs(sample - earlier) > CHANGE_LEVELS).mean() > CHANGE_SHARE)
