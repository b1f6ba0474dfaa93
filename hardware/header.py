"""The Raspberry Pi's 40-pin header: what is at each position."""

# From position 1 to 40. Odd positions are the inner row, and 1 is at the end nearest the SD card.
# fmt: off
HEADER: tuple[int | str, ...] = (
    "3.3 V", "5 V",  2, "5 V",  3, "GND",  4, 14,  "GND", 15,
    17, 18,  27, "GND",  22, 23,  "3.3 V", 24,  10, "GND",
    9, 25,  11, 8,  "GND", 7,  0, 1,  5, "GND",
    6, 12,  13, "GND",  19, 16,  26, 20,  "GND", 21,
)
# fmt: on

BUZZER_SUPPLY = 17  # This position has 3.3 V. Fed with 5 V, some buzzer modules can't be switched off.


def header_position(gpio: int) -> int:
    """Return where on the header a GPIO (BCM) number is."""
    return HEADER.index(gpio) + 1
