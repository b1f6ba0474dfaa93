"""Switching the Pi off. The service has no right to, so it leaves a note for systemd and ends."""

import os
from pathlib import Path

from pi.errors import RefusedError
from scoring.message import msg

VARIABLE = "DICECAM_POWER_OFF"  # The unit dicecam.service names the file, and powers off when it finds it.


def can_power_off() -> bool:
    return bool(os.environ.get(VARIABLE))


def power_off_at_exit() -> None:
    if not can_power_off():
        reason = msg("Only the installed service can switch this computer off.", code="not_a_service")
        raise RefusedError(reason)
    Path(os.environ[VARIABLE]).touch()
