"""Patterns, and the panel through the real gpiozero over mock pins."""

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory

from hardware import board
from hardware.errors import GpioError, NoGpioError
from hardware.gpio import open_panel
from hardware.panel import Panel, Pins
from hardware.patterns import OFF, ON, blink, first, pulses, steady
from tests.support.waiting import wait_until

PINS = Pins()


@pytest.fixture
def factory():
    factory = MockFactory()
    yield factory
    factory.close()


def levels(factory, *numbers):
    return [int(factory.pin(number).state) for number in numbers]


def heard(panel):
    edges = []
    panel.listen(lambda edge: edges.append((edge.button, edge.down)))
    return edges


def test_a_pattern_steps_and_keeps_its_last_value():
    linger = steady(first(5), 1.5).then(steady(first(2)))
    assert [linger.at(s) for s in (0, 1, 1.5, 99)] == [(31, 1.5), (31, 0.5), (3, None), (3, None)]
    assert [pulses(2, 1, 1).at(s)[0] for s in range(6)] == [1, 0, 1, 0, 0, 0]
    assert [blink(1, 2).at(s)[0] for s in range(300, 304)] == [1, 0, 0, 1]


def test_each_output_reaches_its_pin_and_closing_switches_all_off(factory):
    outputs = (*PINS.leds, PINS.status_led, PINS.buzzer)
    with open_panel(PINS, factory) as panel:
        panel.play("leds", steady(first(3)))
        panel.play("buzzer", ON)
        assert levels(factory, *outputs) == [1, 1, 1, 0, 0, 0, 1]
        panel.play("status", ON)
        panel.play("buzzer", OFF)
        assert levels(factory, *outputs) == [1, 1, 1, 0, 0, 1, 0]
    panel.play("leds", ON)
    assert levels(factory, *outputs) == [0] * 7


def test_a_pattern_plays_on_by_itself(factory):
    with open_panel(PINS, factory) as panel:
        panel.play("leds", steady(first(5), 0.02).then(steady(first(1))))
        wait_until(lambda: levels(factory, *PINS.leds) == [1, 0, 0, 0, 0])


def test_buttons_report_both_edges(factory):
    with open_panel(PINS, factory) as panel:
        edges = heard(panel)
        factory.pin(5).drive_low()
        factory.pin(6).drive_low()
        factory.pin(5).drive_high()
    assert edges == [("stop", True), ("continue", True), ("stop", False)]


def test_the_other_polarity_and_parts_left_out(factory):
    pins = Pins(
        continue_button=None, leds=(17, 27), buzzer=None, buttons_active_high=True, leds_active_high=False
    )
    with open_panel(pins, factory) as panel:
        edges = heard(panel)
        panel.play("leds", steady(first(1)))
        panel.play("buzzer", ON)
        factory.pin(5).drive_high()
        assert levels(factory, 17, 27, 25, 12) == [0, 1, 1, 0]
    assert edges == [("stop", True)]


def test_a_pin_in_use_is_named_and_the_others_are_freed(factory):
    with LED(22, pin_factory=factory), pytest.raises(GpioError, match="GPIO 22"):
        open_panel(PINS, factory)
    open_panel(PINS, factory).close()


def test_a_dead_output_leaves_the_others_working(factory, caplog):
    with open_panel(PINS, factory) as panel:
        factory.pin(PINS.buzzer).function = "input"
        panel.play("buzzer", ON)
        panel.play("status", ON)
        assert levels(factory, PINS.status_led) == [1]
    assert "Can't drive the buzzer" in caplog.text


def test_a_laptop_has_no_pins(tmp_path, monkeypatch):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(board, "MODEL_FILE", tmp_path / "model")
    with pytest.raises(NoGpioError):
        open_panel(PINS)


def test_a_button_held_while_the_panel_is_lent_is_released_to_its_owner():
    with Panel() as panel:
        edges, lent_edges = heard(panel), []
        panel.edge("continue", True)
        panel.lend(lent_edges.append)
        panel.edge("continue", False)
        panel.edge("stop", True)
        panel.take_back()
        panel.edge("stop", False)
    assert edges == [("continue", True), ("continue", False)]
    assert [(edge.button, edge.down) for edge in lent_edges] == [("stop", True), ("stop", False)]
