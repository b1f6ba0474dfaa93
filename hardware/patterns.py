"""What the LEDs and the buzzer do over time, as plain values."""

from dataclasses import dataclass

LED_COUNT = 5


@dataclass(frozen=True)
class Pattern:
    """Steps of (value, seconds). The last value stays, unless the pattern repeats.

    For the dead-dice LEDs a value is a bit mask with LED 1 in bit 0; elsewhere it is 0 or 1.
    """

    steps: tuple[tuple[int, float], ...]
    repeat: bool = False

    def then(self, ending: "Pattern") -> "Pattern":
        """Play this once, then `ending` once."""
        return Pattern(self.steps + ending.steps)

    def at(self, elapsed_s: float) -> tuple[int, float | None]:
        """Return the value after `elapsed_s`, and the seconds to the next step (None if there is none)."""
        length_s = sum(seconds for _, seconds in self.steps)
        if self.repeat and length_s > 0:
            elapsed_s %= length_s
        end_s = 0.0
        for value, seconds in self.steps:
            end_s += seconds
            if elapsed_s < end_s:
                return value, end_s - elapsed_s
        return self.steps[-1][0], None


def first(count: int) -> int:
    """Return the mask that lights the first `count` dead-dice LEDs."""
    return (1 << max(0, min(count, LED_COUNT))) - 1


def steady(value: int, at_least_s: float = 0.0) -> Pattern:
    """Show one value. `at_least_s` matters only when another pattern follows with `then`."""
    return Pattern(((value, at_least_s),))


def blink(on_s: float, off_s: float, value: int = 1) -> Pattern:
    """Blink for ever."""
    return Pattern(((value, on_s), (0, off_s)), repeat=True)


def pulses(count: int, on_s: float = 0.08, off_s: float = 0.14) -> Pattern:
    """Beep or flash `count` times, and end off."""
    return Pattern(((1, on_s), (0, off_s)) * count) if count > 0 else OFF


OFF = steady(0)
ON = steady(1)
