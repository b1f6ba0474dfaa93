"""Keeps count of the errors met in following a live camera, so that they are a fault and end no game."""

import logging
import math

from scoring.message import msg

# Errors that go on for this long are not cured by trying again, so the tracker starts afresh.
RESTART_AFTER_S = 1.0
# The fault stays up this long after the last error, so that it can be read.
SHOWN_S = 4.0
FAILED = msg(
    "Reading the dice failed, and I am trying again. If a throw is not scored, type it in.",
    code="reading_failed",
)

log = logging.getLogger(__name__)


class ReadingFault:
    """It belongs to the loop's thread. Times are on the frames' clock."""

    def __init__(self) -> None:
        self._first_s = self._last_s = -math.inf

    def reason(self, time_s: float) -> str | None:
        return FAILED if 0 <= time_s - self._last_s < SHOWN_S else None

    def note(self, error: Exception, time_s: float) -> bool:
        """Take an error, and tell whether it is time to start afresh."""
        if not self.reason(time_s):
            log.error("Reading the dice failed, and the game goes on.", exc_info=error)
        if not 0 <= time_s - self._last_s < RESTART_AFTER_S:
            self._first_s = time_s
        self._last_s = time_s
        if lasting := time_s - self._first_s >= RESTART_AFTER_S:
            self._first_s = time_s
        return lasting
