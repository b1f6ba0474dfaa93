"""The panel on a Raspberry Pi's pins, through gpiozero."""

import logging
import os
from contextlib import ExitStack
from functools import partial
from typing import Any

from hardware.board import board_model
from hardware.errors import GpioError, NoGpioError
from hardware.panel import ButtonName, Channel, Panel, Pins

BOUNCE_S = 0.02  # A level must last this long for lgpio to report it, so more would swallow taps.

log = logging.getLogger(__name__)


def open_panel(pins: Pins, factory: Any = None) -> Panel:
    """Claim the pins, through gpiozero's pin `factory` if one is given.

    Raises NoGpioError on a computer that is no Pi, and GpioError if a Pi's pins can't be had.
    """
    with ExitStack() as claimed:
        # Setting GPIOZERO_PIN_FACTORY is gpiozero's own way to ask for mock or remote pins.
        if factory is None and not os.environ.get("GPIOZERO_PIN_FACTORY"):
            if board_model() is None:
                raise NoGpioError("This is not a Raspberry Pi, so it has no buttons or LEDs.")
            from hardware.gpio_chip import open_header_chip

            factory = open_header_chip()
            claimed.callback(factory.close)
        buttons, outputs = _claim(pins, factory, claimed)
        return GpioPanel(buttons, outputs, claimed.pop_all())


class GpioPanel(Panel):
    """Made by `open_panel`."""

    wired = True

    def __init__(
        self, buttons: dict[ButtonName, Any], outputs: dict[Channel, list[Any]], claimed: ExitStack
    ) -> None:
        self._outputs = outputs
        self._claimed = claimed
        super().__init__()
        for name, button in buttons.items():
            button.when_pressed = partial(self.edge, name, True)
            button.when_released = partial(self.edge, name, False)

    def close(self) -> None:
        super().close()
        try:
            self._claimed.close()
        except Exception as error:
            log.warning("The pins were not freed cleanly: %s", error)

    def _write(self, channel: Channel, value: int) -> None:
        for bit, device in enumerate(self._outputs[channel]):
            device.value = value >> bit & 1


def _claim(
    pins: Pins, factory: Any, claimed: ExitStack
) -> tuple[dict[ButtonName, Any], dict[Channel, list[Any]]]:
    from gpiozero import Button, DigitalOutputDevice

    def device(kind: Any, number: int, **options: object) -> Any:
        try:
            return claimed.enter_context(kind(number, pin_factory=factory, **options))
        except Exception as error:  # Each of gpiozero's back ends has errors of its own.
            raise GpioError(
                f"Can't use GPIO {number} ({error}). Stop the program that holds it, "
                "or choose another pin in the settings."
            ) from error

    def outputs(active_high: bool, *numbers: int | None) -> list[Any]:
        return [device(DigitalOutputDevice, n, active_high=active_high) for n in numbers if n is not None]

    numbers: dict[ButtonName, int | None] = {"stop": pins.stop_button, "continue": pins.continue_button}
    buttons = {
        name: device(Button, number, pull_up=not pins.buttons_active_high, bounce_time=BOUNCE_S)
        for name, number in numbers.items()
        if number is not None
    }
    for button in buttons.values():
        # Closing leaves gpiozero's lgpio callback in place, and a press after that would end in a traceback.
        claimed.callback(setattr, button.pin, "when_changed", None)
    return buttons, {
        "leds": outputs(pins.leds_active_high, *pins.leds),
        "status": outputs(pins.leds_active_high, pins.status_led),
        "buzzer": outputs(pins.buzzer_active_high, pins.buzzer),
    }
