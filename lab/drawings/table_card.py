"""The card to print and keep by the tray: what the two buttons do, and what the lights mean."""

from lab.drawings.svg import FAINT, GREEN, INK, RED, box, dot, line, sheet, text

WIDTH, HEIGHT, ROW_PX = 794, 1040, 42  # It fits both A4 and Letter, at 96 pixels to the inch.
WORDS_X = 300

# Each row has the buttons to press, for how long, and what that does.
PRESSES = (
    ((RED,), "Stop", "Keep your points. It is the next player's turn."),
    ((GREEN,), "Continue", "Yes, to a question. After a win, play again."),
    ((RED, GREEN), "Tap both", "Hear the last roll and the scores."),
    ((RED, GREEN), "Hold both 2 s", "Undo."),
    ((GREEN,), "Hold 5 s", "The menu: Stop steps through it, and Continue picks."),
    ((RED,), "Hold 5 s", "Let in a phone that is asking to pair."),
)
MISHAPS = (
    ("A die was read wrong", "Tap both, twice. Turn the right face up. Press Continue."),
    ("Forgot Stop", "Press Stop. The next player gets the throws that they made."),
)
# Each pattern is drawn as time passes, with # while the light is on.
STATUS_LIGHT = (
    ("####################", "Ready. Throw!"),
    ("####..##..##########", "It winks once for player 1, twice for player 2, and so on."),
    ("#.#.#.#.#.#.#.#.#.#.", "A question. Continue means yes."),
    ("#####.....#####.....", "The menu is open, or a die is being put right."),
    ("#.#.......#.#.......", "Something is wrong. The scoreboard says what."),
)
RED_LIGHTS = (
    ("##...", "In Drop Dead: this many dice are dead."),
    ("###..", "In other games: how near this player is to winning."),
    ("..#..", "One runs to and fro: no network. Show it a Wi-Fi code, or just play."),
)


def table_card() -> str:
    sections = {
        "The buttons": [_press(*row) for row in PRESSES],
        "Oops": [text(50, 0, what, "start", 18) + _meaning(cure) for what, cure in MISHAPS],
        "The green light": [_pattern(pattern) + _meaning(words) for pattern, words in STATUS_LIGHT],
        "The five red lights": [_lights(lit) + _meaning(words) for lit, words in RED_LIGHTS],
    }
    parts = [
        box(20, 20, WIDTH - 40, HEIGHT - 40, "none", FAINT, rx=16),
        text(WIDTH / 2, 62, "dicecam", size=34),
        text(
            WIDTH / 2,
            100,
            "Throw the dice. To go on, throw again. The scoreboard is at dicecam.local",
            size=17,
        ),
    ]
    y = 106
    for heading, rows in sections.items():
        y += ROW_PX + 2
        parts += [text(50, y, heading, "start", 22), line((50, y + 16), (WIDTH - 50, y + 16), colour=FAINT)]
        for row in rows:
            y += ROW_PX
            parts.append(f'<g transform="translate(0 {y})">\n{row}</g>\n')
    return sheet(WIDTH, HEIGHT, "dicecam's buttons and lights", parts)


def _meaning(words: str) -> str:
    return text(WORDS_X, 0, words, "start", 16)


def _press(colours: tuple[str, ...], how: str, words: str) -> str:
    """The letters tell the buttons apart on a printer that has no colour."""
    buttons = (
        dot(66 + place * 38, 0, 16, colour, INK)
        + text(66 + place * 38, 0, "S" if colour == RED else "C", size=17, colour="white")
        for place, colour in enumerate(colours)
    )
    return "".join(buttons) + text(140, 0, how, "start", 18) + _meaning(words)


def _pattern(pattern: str) -> str:
    lit = (
        box(50 + place * 11, -9, 11, 18, GREEN, GREEN) for place, mark in enumerate(pattern) if mark == "#"
    )
    return "".join(lit) + box(50, -9, len(pattern) * 11, 18, "none")


def _lights(lit: str) -> str:
    return "".join(
        dot(62 + place * 34, 0, 11, RED if mark == "#" else "white", INK) for place, mark in enumerate(lit)
    )
