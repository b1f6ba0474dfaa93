"""The panel through gpiozero's real lgpio back end."""

import subprocess
import sys
from functools import partial

import pytest

from hardware.errors import GpioError
from hardware.gpio import open_panel
from hardware.panel import Pins
from hardware.patterns import first, steady
from tests.support.fake_lgpio import PI_4, PI_5, fake_board
from tests.support.waiting import wait_until


@pytest.fixture
def make_board(monkeypatch, tmp_path):
    return partial(fake_board, monkeypatch, tmp_path)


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


def test_loading_lgpio_leaves_no_pipe_in_the_current_folder(make_board, tmp_path_factory):
    make_board({})  # skips without lgpio
    folder = tmp_path_factory.mktemp("current")
    program = "from hardware.gpio_chip import import_lgpio; import_lgpio()"
    subprocess.run([sys.executable, "-c", program], cwd=folder, check=True)
    assert not list(folder.iterdir())
