"""A Pi's GPIO chips for tests: the real lgpio and gpiozero, with only lgpio's C library replaced."""

import importlib.util
import struct
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from gpiozero.pins.local import LocalPiFactory

from hardware import board, gpio_chip

PI_5, PI_4 = 0xD04170, 0xC03114
HANDLE_BASE = 0x7F00  # lgpio keeps the chip's number in the upper half of a handle
IS_OUTPUT, PULL_UP = 1 << 1, 1 << 5
BUSY, CANNOT_OPEN = -79, -78


class Board:
    """Stands in for `lgpio._lgpio`: a few chips with labels, and the lines of whichever is used."""

    def __init__(self, lgpio, labels):
        self.lgpio, self.labels = lgpio, labels
        self.open_chips, self.used_chips = set(), set()
        self.modes, self.levels, self.debounce_us = {}, {}, {}
        self.busy = set()
        self._error_text = lgpio._lgpio._error_text

    def __getattr__(self, name):
        return MagicMock(return_value=0)

    def _gpiochip_open(self, chip):
        if self.labels[chip] is None:
            return CANNOT_OPEN
        self.open_chips.add(chip)
        return HANDLE_BASE + chip

    def _gpiochip_close(self, handle):
        self.open_chips.remove(handle - HANDLE_BASE)
        return 0

    def _gpio_get_chip_info(self, handle):
        return [0, 54, "gpiochip", self.labels[handle - HANDLE_BASE]]

    def _gpio_claim_input(self, handle, flags, gpio):
        self.used_chips.add(handle - HANDLE_BASE)
        self.modes[gpio] = flags
        self.levels.setdefault(gpio, 0)
        self.levels[gpio] |= bool(flags & PULL_UP)
        return BUSY if gpio in self.busy else 0

    def _gpio_claim_output(self, handle, flags, gpio, level):
        self.modes[gpio], self.levels[gpio] = IS_OUTPUT, level
        return 0

    def _gpio_get_mode(self, handle, gpio):
        return self.modes[gpio]

    def _gpio_read(self, handle, gpio):
        return self.levels[gpio]

    def _gpio_write(self, handle, gpio, level):
        self.levels[gpio] = int(level)
        return 0

    def _gpio_set_debounce_micros(self, handle, gpio, microseconds):
        self.debounce_us[gpio] = microseconds
        return 0

    def edge(self, gpio, level):
        """Send what the C library would send down the pipe that lgpio's thread reads."""
        (chip,) = self.used_chips
        self.levels[gpio] = level
        pipe = Path(f"/proc/self/fd/{self.lgpio._notify_thread._file.fileno()}")
        pipe.write_bytes(struct.pack("QBBBBI", 10**9, chip, gpio, level, 0, 0))


def fake_board(monkeypatch, folder, labels, revision=PI_5):
    """Make this computer a Pi whose chips have these labels, by number. None is a chip that won't open."""
    if not importlib.util.find_spec("lgpio"):
        pytest.skip("needs lgpio: pip install --no-deps -r tests/requirements-pi.txt")
    lgpio = gpio_chip.import_lgpio()
    for number in labels:
        (folder / f"gpiochip{number}").touch()
    (folder / "model").write_text("Raspberry Pi\0")
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(board, "MODEL_FILE", folder / "model")
    monkeypatch.setattr(gpio_chip, "DEVICES", folder)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda self: revision)
    monkeypatch.setattr(lgpio, "_lgpio", Board(lgpio, labels))
    return lgpio._lgpio
