"""Checks of the LEDs, the buzzer and the buttons, which need a person to look, listen and press."""

import queue
import time
from collections.abc import Iterator
from typing import Protocol

from hardware.header import BUZZER_SUPPLY, header_position
from hardware.panel import ButtonName, Edge, Panel, Pins
from hardware.patterns import OFF, Pattern, blink
from pi.doctor.check import Check, Finding, fail, named, ok, skip

STEP_S = 0.4
PRESS_TIMEOUT_S = 15.0
UNATTENDED = "Run dicecam doctor in a terminal to try it."


class Person(Protocol):
    def tell(self, words: str) -> None: ...

    def confirms(self, question: str) -> bool: ...


def wiring_checks(panel: Panel, pins: Pins, person: Person | None) -> Iterator[Check]:
    edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
    panel.listen(edges.put)
    yield named("LEDs", _leds(panel, pins, person))
    yield named("Status LED", _status_led(panel, pins, person))
    yield named("Buzzer", _buzzer(panel, pins, person))
    yield named("Stop button", _button("stop", pins.stop_button, edges, person))
    yield named("Continue button", _button("continue", pins.continue_button, edges, person))


def _leds(panel: Panel, pins: Pins, person: Person | None) -> Finding:
    if not pins.leds:
        return skip("The settings leave them out.")
    one_by_one = [(1 << place, STEP_S) for place in range(len(pins.leds))]
    panel.play("leds", Pattern((*one_by_one, (0, STEP_S)), repeat=True))
    try:
        if person is None:
            time.sleep(STEP_S * len(pins.leds))
            return skip(f"They were lit one by one, with no one to ask. {UNATTENDED}")
        if person.confirms(f"Do the {len(pins.leds)} dead-dice LEDs light one by one, in order?"):
            return ok("They light in order.")
    finally:
        panel.play("leds", OFF)
    positions = ", ".join(str(header_position(number)) for number in pins.leds)
    return fail(
        "They do not light in order.",
        f"Their long legs go to header pins {positions}, each through its resistor. Turn a dark one round. "
        "If they go dark one by one instead, change leds_active in the settings.",
    )


def _status_led(panel: Panel, pins: Pins, person: Person | None) -> Finding:
    if pins.status_led is None or person is None:
        return _not_tried(pins.status_led)
    panel.play("status", blink(STEP_S, STEP_S))
    blinks = person.confirms("Does the status LED blink?")
    panel.play("status", OFF)
    fix = f"Its long leg goes to {_pin(pins.status_led)}, through its resistor. Try turning it round."
    return ok("It blinks.") if blinks else fail("It does not blink.", fix)


def _buzzer(panel: Panel, pins: Pins, person: Person | None) -> Finding:
    if pins.buzzer is None or person is None:
        return _not_tried(pins.buzzer)
    panel.play("buzzer", blink(0.1, 0.9))
    beeps = person.confirms("Does the buzzer give a short beep each second?")
    panel.play("buzzer", OFF)
    fix = (
        f"The module's I/O goes to {_pin(pins.buzzer)}, its VCC to header pin {BUZZER_SUPPLY} and its GND to "
        "ground. If it only clicks, it is passive: fit an active one. "
        "If it sounds nearly all the time, change buzzer_active in the settings."
    )
    return ok("It beeps.") if beeps else fail("It does not beep.", fix)


def _button(
    name: ButtonName, number: int | None, edges: "queue.SimpleQueue[Edge]", person: Person | None
) -> Finding:
    if number is None or person is None:
        return _not_tried(number)
    while not edges.empty():
        edges.get()
    person.tell(f"Press the {name.title()} button, and let go.")
    try:
        first = edges.get(timeout=PRESS_TIMEOUT_S)
    except queue.Empty:
        return fail(
            f"No press came in {PRESS_TIMEOUT_S:.0f} s.",
            f"It goes between {_pin(number)} and ground. Of four legs, use two at opposite corners.",
        )
    try:
        edges.get(timeout=PRESS_TIMEOUT_S)
    except queue.Empty:
        return fail(
            "It was pressed, but did not come up again.", "Free its cap, and look for a short circuit."
        )
    if first.button != name:
        return fail(f"That was the {first.button.title()} button's pin.", f"Move its wire to {_pin(number)}.")
    if not first.down:
        return fail("It reads as pressed when it is let go.", "Change buttons_active in the settings.")
    return ok("It works.")


def _not_tried(number: int | None) -> Finding:
    return skip("The settings leave it out." if number is None else UNATTENDED)


def _pin(number: int) -> str:
    return f"header pin {header_position(number)}"
