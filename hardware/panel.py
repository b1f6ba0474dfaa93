"""The two buttons, the LEDs and the buzzer, with or without pins behind them."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from hardware.patterns import OFF, Pattern

ButtonName = Literal["stop", "continue"]
Channel = Literal["leds", "status", "buzzer"]
BUTTONS: tuple[ButtonName, ...] = ("stop", "continue")
CHANNELS: tuple[Channel, ...] = ("leds", "status", "buzzer")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Edge:
    """A button going down or coming up."""

    button: ButtonName
    down: bool
    time_s: float  # This is on the frames' clock, which is time.monotonic() for a live camera.


Listener = Callable[[Edge], object]


@dataclass(frozen=True)
class Pins:
    """BCM pin numbers, and which level means on. None leaves a part out."""

    stop_button: int | None = 5
    continue_button: int | None = 6
    leds: tuple[int, ...] = (17, 27, 22, 23, 24)
    status_led: int | None = 25
    buzzer: int | None = 12
    buttons_active_high: bool = False
    leds_active_high: bool = True
    buzzer_active_high: bool = True

    def parts(self) -> dict[str, int]:
        """Return the pin of each part that is fitted, by the part's name."""
        parts = {
            "Stop button": self.stop_button,
            "Continue button": self.continue_button,
            **{f"LED {place}": number for place, number in enumerate(self.leds, 1)},
            "status LED": self.status_led,
            "buzzer": self.buzzer,
        }
        return {name: number for name, number in parts.items() if number is not None}


class Panel:
    """Plays patterns on a thread of its own and passes on button edges. No call blocks or raises.

    By itself it is the stand-in for a computer with no pins: `edge` presses, and `value` shows.
    """

    wired = False  # A wired panel has real buttons and LEDs behind it.

    def __init__(self) -> None:
        self._listeners: list[Listener] = []
        self._borrower: Listener | None = None
        self._held_for: dict[ButtonName, list[Listener]] = {}
        self._playing = dict.fromkeys(CHANNELS, (OFF, 0.0))
        self._values = dict.fromkeys(CHANNELS, 0)
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._animate, name="panel", daemon=True)
        self._thread.start()

    def listen(self, listener: Listener) -> None:
        """Call `listener` with every edge, from the pins' thread. It should only queue the edge."""
        self._listeners.append(listener)

    def edge(self, button: ButtonName, down: bool) -> None:
        """Report that a button went down or came up just now."""
        edge = Edge(button, down, time.monotonic())
        listeners = [self._borrower] if self._borrower else self._listeners
        if down:
            self._held_for[button] = listeners
        # A release goes to whoever got the press. If the panel is lent in between, the game would
        # otherwise see a button that is held for ever.
        for listener in self._held_for.get(button, listeners):
            # One thread serves all pins, and an exception would end it and every button with it.
            try:
                listener(edge)
            except Exception as error:
                log.warning("A press of %s was lost: %s", button, error)

    def play(self, channel: Channel, pattern: Pattern) -> None:
        """Replace what a channel is doing. Its first value is on the pins when this returns."""
        with self._changed:
            current, _ = self._playing[channel]
            if self._closed or (pattern.repeat and pattern == current):
                return  # A blink that is asked for again keeps its rhythm.
            self._playing[channel] = pattern, time.monotonic()
            if not self._borrower:
                self._show(channel, pattern.at(0.0)[0])
            self._changed.notify()

    def value(self, channel: Channel) -> int:
        """Return what a channel shows at this moment."""
        return self._values[channel]

    def lend(self, borrower: Listener) -> bool:
        """Go dark, and give the edges to `borrower` alone until `take_back`. False if it is lent already."""
        with self._changed:
            if self._borrower:
                return False
            self._borrower = borrower
            self._go_dark()
            return True

    def show_lent(self, channel: Channel, value: int) -> bool:
        """Show a value for the borrower. False if there is none."""
        with self._changed:
            if self._borrower and not self._closed:
                self._show(channel, value)
            return self._borrower is not None

    def take_back(self) -> None:
        """Show the owner's patterns again, as they stand by now."""
        with self._changed:
            self._borrower = None
            self._changed.notify()

    def close(self) -> None:
        """Switch everything off and free the pins."""
        with self._changed:
            self._closed = True
            self._go_dark()
            self._changed.notify()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _write(self, channel: Channel, value: int) -> None:
        """Put a value on the pins. The stand-in has none."""

    def _go_dark(self) -> None:
        for channel in CHANNELS:
            self._show(channel, 0)

    def _show(self, channel: Channel, value: int) -> None:
        if value == self._values[channel]:
            return
        self._values[channel] = value
        try:
            self._write(channel, value)
        except Exception as error:  # A dead LED must never stop the scoring.
            log.warning("Can't drive the %s: %s", channel, error)

    def _animate(self) -> None:
        with self._changed:
            while not self._closed:
                self._changed.wait(None if self._borrower else self._step())

    def _step(self) -> float | None:
        """Show what each pattern is at, and return the seconds until one of them changes."""
        waits_s = []
        for channel, (pattern, start_s) in self._playing.items():
            value, wait_s = pattern.at(time.monotonic() - start_s)
            self._show(channel, value)
            if wait_s is not None:
                waits_s.append(wait_s)
        return min(waits_s, default=None)
