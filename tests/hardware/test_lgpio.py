"""The panel through gpiozero's real lgpio back end, with only lgpio's C library replaced."""

import importlib.util
import struct
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from gpiozero.pins.local import LocalPiFactory

from hardware import board, gpio_chip
from hardware.errors import GpioError
from hardware.gpio import open_panel
from hardware.panel import Pins
from hardware.patterns import first, steady
from tests.support.waiting import wait_until

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("lgpio"), reason="needs lgpio")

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


@pytest.fixture
def make_board(tmp_path, monkeypatch):
    def make(labels, revision=PI_5):
        monkeypatch.chdir(tmp_path)
        lgpio = gpio_chip._import_lgpio()
        assert not list(tmp_path.iterdir()), "importing lgpio must leave no pipe in the current folder"
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        (tmp_path / "model").write_text("Raspberry Pi\0")
        monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
        monkeypatch.setattr(board, "MODEL_FILE", tmp_path / "model")
        monkeypatch.setattr(gpio_chip, "DEVICES", tmp_path)
        monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda self: revision)
        monkeypatch.setattr(lgpio, "_lgpio", Board(lgpio, labels))
        return lgpio._lgpio

    return make


@pytest.mark.parametrize(
    ("revision", "labels", "header"),
    [
        (PI_5, {0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        (PI_5, {0: "pinctrl-rp1", 10: "gpio-brcmstb@107d508500"}, 0),
        (PI_5, {0: None, 4: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
        (PI_4, {0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
    ],
)
def test_the_header_is_found_by_its_label_whatever_its_number(make_board, revision, labels, header):
    pi = make_board(labels, revision)
    with open_panel(Pins()) as panel:
        panel.play("leds", steady(first(2)))
        assert pi.open_chips == pi.used_chips == {header}
        assert [pi.levels[gpio] for gpio in Pins().leds] == [1, 1, 0, 0, 0]
    assert not any(pi.levels[gpio] for gpio in Pins().leds)
    assert not pi.open_chips


def test_a_listener_that_raises_does_not_end_the_buttons(make_board):
    pi, edges = make_board({4: "pinctrl-rp1"}), []
    with open_panel(Pins()) as panel:
        panel.listen(lambda edge: 1 / 0)
        panel.listen(lambda edge: edges.append((edge.button, edge.down)))
        for count, (gpio, level) in enumerate([(5, 0), (5, 1), (6, 0)], 1):
            pi.edge(gpio, level)
            wait_until(lambda count=count: len(edges) == count)
        assert pi.debounce_us[5] == pi.debounce_us[6] == 20_000
    assert edges == [("stop", True), ("stop", False), ("continue", True)]


def test_chips_that_will_not_open_name_the_group(make_board):
    make_board({0: None})
    with pytest.raises(GpioError, match="usermod -aG gpio"):
        open_panel(Pins())


def test_a_line_that_another_program_holds_is_named(make_board):
    pi = make_board({0: "pinctrl-rp1"})
    pi.busy.add(23)
    with pytest.raises(GpioError, match=r"GPIO 23.*busy"):
        open_panel(Pins())
    assert not pi.open_chips
