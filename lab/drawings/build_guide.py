"""Draw the build guide's pictures: python -m lab.drawings.build_guide

The wiring comes from the default pins, and a test fails when the committed pictures are out of date.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from hardware.header import BUZZER_SUPPLY, HEADER, header_position
from hardware.panel import Pins
from lab.drawings.svg import BLUE, FAINT, GREEN, INK, RED, Point, box, dot, line, sheet, text
from lab.drawings.table_card import table_card

FOLDER = Path(__file__).parents[2] / "docs/images"
WOOD, CARD, TAPE = "#d9b382", "#8a6a45", "#ffe9a8"
SHUTDOWN_GPIO = 3  # This is the default of the gpio-shutdown overlay.

MIDDLE_X, TOP_Y, ROW_PX, RAIL_PX = 490, 110, 34, 310

TRAY_CM, WALL_CM, LENS_CM, LAMP_CM, DIE_CM = 20, 3, 30, 35, 1.6
VIEW_CM = (40, 23)  # A Camera Module 3 sees this much from LENS_CM.
SPAN_CM, STRIP_CM, BOOK_CM = 44, 70, 16
PX_PER_CM = 9.5


def place(position: int) -> tuple[int, int]:
    """Return which side of the header a position is on (-1 or 1), and its height."""
    return (-1 if position % 2 else 1), TOP_Y + (position - 1) // 2 * ROW_PX


def symbol(name: str, at: Callable[[int], int], y: int) -> list[str]:
    """Draw a part on its wire. `at` turns a distance from the header into x."""
    if "LED" in name:
        colour = GREEN if name.startswith("status") else RED
        return [
            box(min(at(140), at(200)), y - 9, 60, 18, "#f3e3c3"),
            text(at(170), y, "330 Ω", size=12),
            line((at(245), y - 11), (at(245), y + 11), (at(265), y), (at(245), y - 11), fill=colour),
            line((at(265), y - 11), (at(265), y + 11)),
            text(at(235), y - 10, "+"),
        ]
    if name == "buzzer":
        return buzzer_module(at, y)
    gap = box(min(at(240), at(270)), y - 3, 30, 6, "white", "none")
    cap = line((at(238), y - 9), (at(272), y - 9)) + line((at(255), y - 9), (at(255), y - 17), width=5)
    return [gap, dot(at(240), y, 3.5, INK), dot(at(270), y, 3.5, INK), cap]


def buzzer_module(at: Callable[[int], int], y: int) -> list[str]:
    """A small board with the buzzer and its transistor. Its supply comes from the header's other side."""
    end = (at(205), y - 88)
    return [
        line((at(205), y - 58), end, colour=RED),
        dot(*end, 4, RED),
        text(end[0], end[1] - 16, f"to header pin {BUZZER_SUPPLY} (3.3 V)", size=13, colour=RED),
        box(min(at(120), at(290)), y - 58, 170, 76, "#dcefe3", rx=5),
        dot(at(180), y - 14, 19, INK) + dot(at(180), y - 14, 3, "white"),
        box(at(240) - 8, y - 22, 16, 11, INK),
        text(at(240), y - 31, "transistor", size=11),
        text(at(135), y, "I/O", size=12) + text(at(272), y, "GND", size=12),
        text(at(205), y - 47, "VCC", size=12),
    ]


def buzzer_supply() -> list[str]:
    side, y = place(BUZZER_SUPPLY)
    end = (MIDDLE_X + side * 110, y)
    return [
        line((MIDDLE_X + side * 18, y), end, colour=RED),
        dot(*end, 4, RED),
        text(MIDDLE_X + side * 78, y - 10, "3.3 V", size=12, colour=RED),
        text(end[0] + side * 10, y, "to the buzzer's VCC", "end" if side < 0 else "start", 13, RED),
    ]


def wire(name: str, gpio: int) -> list[str]:
    side, y = place(header_position(gpio))

    def at(distance: int) -> int:
        return MIDDLE_X + side * distance

    return [
        line((at(18), y), (at(RAIL_PX), y), colour=BLUE),
        dot(at(RAIL_PX), y, 4, INK),
        text(at(78), y - 10, f"GPIO {gpio}", size=12, colour=BLUE),
        *symbol(name, at, y),
        text(at(RAIL_PX + 14), y, name[0].upper() + name[1:], "end" if side < 0 else "start"),
    ]


def wiring(pins: Pins) -> str:
    parts = pins.parts() | {"Shutdown (optional)": SHUTDOWN_GPIO}
    used = [header_position(gpio) for gpio in parts.values()]
    # Each side's rail goes to the last ground pin on that side.
    grounds = {place(at)[0]: at for at, what in enumerate(HEADER, 1) if what == "GND"}
    drawn = [
        text(MIDDLE_X, 30, "The Pi's header from above, with the SD card's end at the top", size=18),
        text(MIDDLE_X - 44, 70, "← middle of the board", "end", 13, FAINT),
        text(MIDDLE_X + 44, 70, "edge of the board →", "start", 13, FAINT),
        box(MIDDLE_X - 37, TOP_Y - 20, 74, 19 * ROW_PX + 40, "#e9edf2", rx=6),
    ]
    for side, ground in grounds.items():
        rows = [y for its_side, y in map(place, [*used, ground]) if its_side == side]
        rail_x, ground_y = MIDDLE_X + side * RAIL_PX, place(ground)[1]
        drawn.append(line((rail_x, min(rows)), (rail_x, max(rows)), width=3))
        drawn.append(line((MIDDLE_X + side * 18, ground_y), (rail_x, ground_y), width=3))
        drawn.append(text(MIDDLE_X + side * 78, ground_y - 11, "Ground", size=12))
    for name, gpio in parts.items():
        drawn += wire(name, gpio)
    drawn += buzzer_supply()
    fills = dict.fromkeys(used, BLUE) | dict.fromkeys(grounds.values(), INK) | {BUZZER_SUPPLY: RED}
    for position in range(1, len(HEADER) + 1):
        side, y = place(position)
        fill = fills.get(position, "white")
        drawn.append(dot(MIDDLE_X + side * 18, y, 14, fill, FAINT))
        drawn.append(
            text(MIDDLE_X + side * 18, y, position, size=13, colour=FAINT if fill == "white" else "white")
        )
    legend = (
        "Circles are header pins. + is the long leg. The thick lines are the breadboard's two ground rails."
    )
    return sheet(2 * MIDDLE_X, 830, "dicecam's wiring", [*drawn, text(MIDDLE_X, 805, legend, size=14)])


def measure(start: Point, end: Point, words: str, offset: Point) -> list[str]:
    """A dimension line with a tick at each end, and its words `offset` pixels from its middle."""
    (x1, y1), (x2, y2) = start, end
    tick_x, tick_y = (0, 6) if y1 == y2 else (6, 0)
    ticks = [
        line((x - tick_x, y - tick_y), (x + tick_x, y + tick_y), colour=BLUE, width=1.5)
        for x, y in (start, end)
    ]
    label = text((x1 + x2) / 2 + offset[0], (y1 + y2) / 2 + offset[1], words, colour=BLUE)
    return [line(start, end, colour=BLUE, width=1.5), *ticks, label]


def side_view() -> list[str]:
    def at(right_cm: float, up_cm: float) -> Point:
        return 235 + right_cm * PX_PER_CM, 450 - up_cm * PX_PER_CM

    half, lens, lamp = TRAY_CM / 2, at(0, LENS_CM), at(LAMP_CM, LAMP_CM)
    die_px = DIE_CM * PX_PER_CM
    return [
        text(320, 30, "From the side", size=18),
        line(at(-half - 1.5, 0), lens, at(half + 1.5, 0), colour="none", fill="#e6f0fb"),
        line(lamp, at(0, 0), colour="#d99a00", width=1.5, stroke_dasharray="6 5"),
        line(at(-23, -0.6), at(LAMP_CM + 3, -0.6), colour=FAINT),
        *(box(*at(x, LENS_CM + 0.5), 2 * PX_PER_CM, PX_PER_CM, WOOD) for x in (-4.5, 2.5)),
        line(at(-4.5, LENS_CM + 0.65), at(4.5, LENS_CM + 0.65), colour=CARD, width=3),
        box(lens[0] - 14, lens[1] - 15, 28, 8, GREEN) + box(lens[0] - 5, lens[1] - 7, 10, 7, INK),
        text(*at(0, LENS_CM + 4.5), "Camera, looking straight down"),
        line(at(-half, WALL_CM), at(-half, 0), at(half, 0), at(half, WALL_CM), colour=GREEN, width=5),
        *(box(at(x, 0)[0], at(x, 0)[1] - die_px - 3, die_px, die_px, "white", rx=2) for x in (-6, -3, 5)),
        dot(*lamp, 20, "#ffe9a8", "#d99a00"),
        text(lamp[0], lamp[1] - 36, "Shaded lamp"),
        *measure(at(-17, 0), at(-17, LENS_CM), f"{LENS_CM} cm", (-30, 0)),
        *measure(at(-half, -2.5), at(half, -2.5), f"{TRAY_CM} cm", (0, 14)),
        *measure(at(13, 0), at(13, WALL_CM), f"{WALL_CM} cm", (30, 0)),
        *measure(at(0, -6.5), at(LAMP_CM, -6.5), f"{LAMP_CM} cm", (0, 14)),
        *measure(at(LAMP_CM, 0), at(LAMP_CM, LAMP_CM - 2.2), f"{LAMP_CM} cm", (-32, 0)),
    ]


def top_view() -> list[str]:
    def at(right_cm: float, down_cm: float) -> Point:
        return 850 + right_cm * PX_PER_CM, 270 + down_cm * PX_PER_CM

    def centred(width_cm: float, height_cm: float, fill: str, stroke: str, **more: Any) -> str:
        return box(
            *at(-width_cm / 2, -height_cm / 2),
            width_cm * PX_PER_CM,
            height_cm * PX_PER_CM,
            fill,
            stroke,
            **more,
        )

    half, (wide, deep) = TRAY_CM / 2, (side / 2 for side in VIEW_CM)
    return [
        text(850, 30, "From above", size=18),
        centred(*VIEW_CM, "#e6f0fb", stroke=BLUE, stroke_dasharray="6 5"),
        centred(TRAY_CM, TRAY_CM, "#bfe3cc", stroke=GREEN, stroke_width=5),
        text(*at(0, -1.2), "Tray") + text(*at(0, 1.2), f"{TRAY_CM} cm square, inside", size=13),
        *measure(at(-wide, -deep - 2), at(wide, -deep - 2), f"The camera sees {VIEW_CM[0]} cm", (0, -15)),
        *measure(at(wide + 1.5, -deep), at(wide + 1.5, deep), f"{VIEW_CM[1]} cm", (30, 0)),
        box(*at(-half, deep + 2), TRAY_CM * PX_PER_CM, 44, "#e9edf2", rx=6),
        *(dot(*at(x, deep + 4.3), 14, colour) for x, colour in ((-7.5, RED), (7.5, GREEN))),
        *(dot(*at(x * 1.5, deep + 4.3), 4, RED) for x in range(-2, 3)),
        text(*at(0, deep + 8.5), "Buttons and LEDs, out of the camera's view"),
    ]


def stand_from_the_front() -> list[str]:
    def at(right_cm: float, up_cm: float) -> Point:
        return 400 + right_cm * 8.5, 420 - up_cm * 8.5

    def block(left_cm: float, top_cm: float, width_cm: float, height_cm: float, fill: str) -> str:
        return box(*at(left_cm, top_cm), width_cm * 8.5, height_cm * 8.5, fill)

    half, inner, pile = TRAY_CM / 2, SPAN_CM / 2, LENS_CM - 1
    covers = ["#c9d8ea", "#e8cfc9", "#d3e4cf", "#e6e0c4"]
    books = [
        block(left + 0.5 * (level % 2), (level + 1) * pile / 8, BOOK_CM - 0.5, pile / 8, covers[level % 4])
        for left in (-inner - BOOK_CM, inner)
        for level in range(8)
    ]
    ribbon = [at(1, pile + 1.8), at(6, pile + 4), at(18, pile + 4), at(26, pile + 2.5)]
    return [
        text(400, 30, "The stand, from where you throw", size=18),
        line(at(-VIEW_CM[0] / 2, 0), at(0, LENS_CM), at(VIEW_CM[0] / 2, 0), colour="none", fill="#e6f0fb"),
        line(at(-42, 0), at(42, 0), colour=FAINT),
        *books,
        block(-STRIP_CM / 2, pile + 1, STRIP_CM, 1, WOOD),
        block(-4.5, pile + 1.4, 9, 0.4, CARD) + block(-1.25, pile + 2.1, 2.5, 0.7, GREEN),
        block(-inner - 14, pile + 4, 13, 3, covers[1]),
        line(*ribbon, colour=FAINT, width=4),
        block(25, pile + 3.5, 8.5, 2.5, GREEN) + text(*at(29.2, pile + 2.25), "Pi", colour="white"),
        text(*at(-inner - 7.5, pile + 6), "A book as a weight"),
        text(*at(-3, pile + 4.5), "Camera"),
        text(*at(13, pile + 6), "Ribbon, slack"),
        text(*at(-12.5, pile - 1.7), f"Two strips, {STRIP_CM} cm", size=14),
        line(at(-half, WALL_CM), at(-half, 0.3), at(half, 0.3), at(half, WALL_CM), colour=GREEN, width=5),
        text(*at(0, 3), "Tray"),
        *measure(at(-inner, -2.5), at(inner, -2.5), f"{SPAN_CM} cm between the piles of books", (0, 16)),
        *measure(at(inner - 2, 0), at(inner - 2, pile), f"{pile} cm", (-28, -60)),
    ]


def camera_mount() -> list[str]:
    """Twice, larger than life: from above, and cut through the lens."""

    def part(
        middle_y: float, left_cm: float, top_cm: float, width_cm: float, height_cm: float, fill: str
    ) -> str:
        return box(960 + left_cm * 22, middle_y + top_cm * 22, width_cm * 22, height_cm * 22, fill)

    above, cut = 175, 385
    return [
        text(980, 30, "The camera, from above", size=18),
        *(part(above, -6.5, top, 13, 2, WOOD) for top in (-4.5, 2.5)),
        part(above, -4.5, -4.5, 9, 9, "#efe4d2"),
        *(part(above, left, top, 2, 1, TAPE) for left in (-5.5, 3.5) for top in (-4, 3)),
        part(above, -0.8, -5.6, 1.6, 4.6, "#c4cad3"),
        part(above, -1.25, -1.2, 2.5, 2.4, GREEN),
        *(part(above, left, -0.6, 1.6, 1.2, TAPE) for left in (-2.4, 0.8)),
        text(985, 60, "Ribbon, to the back", "start", 13),
        text(960, above + 45, "Its back, taped at the edges", size=13),
        text(960, above + 78, "Card, 9 cm square", size=13),
        text(1108, above - 77, "Strip", "start", 13) + text(1108, above + 77, "Strip", "start", 13),
        *measure((1085, above - 55), (1085, above + 55), "5 cm", (26, 0)),
        text(980, 320, "Cut through the lens", size=18),
        *(part(cut, left, 0.2, 2, 1, WOOD) for left in (-4.5, 2.5)),
        *(part(cut, left, 0, 3.75, 0.2, CARD) for left in (-4.5, 0.75)),
        part(cut, -1.2, -0.3, 2.4, 0.3, GREEN) + part(cut, -0.5, 0, 1, 0.7, INK),
        line((934, cut - 9), (900, cut - 24), (850, cut - 24), colour=FAINT, width=4),
        text(960, cut + 50, "The lens looks down through a 15 mm hole,", size=13),
        text(960, cut + 68, "and touches nothing", size=13),
    ]


def drawings() -> dict[str, str]:
    return {
        "wiring.svg": wiring(Pins()),
        "stand.svg": sheet(1160, 480, "The camera's stand", stand_from_the_front() + camera_mount()),
        "tray.svg": sheet(1120, 545, "The tray, the camera and the lamp", side_view() + top_view()),
        "table-card.svg": table_card(),
    }


if __name__ == "__main__":
    for name, drawing in drawings().items():
        (FOLDER / name).write_text(drawing, "utf-8")
