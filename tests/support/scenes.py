"""Games that are hard to fit on a screen, a way to show one without playing it, and a check that it fits."""

from dataclasses import replace
from types import SimpleNamespace

from pi.language.questions import worded
from pi.loop.snapshot import QuestionView
from scoring import Keep, Roll, Stop
from tests.support.games import game_of
from vision.reading import Die

TWO = ["Ann", "Ben"]
FOUR = ["Ann", "Ben", "Cleo", "Grandpa Joe"]
EIGHT = ["Great-Grandmother Wilhelmina", "W" * 40, "Zoë", "مريم", "__proto__", "7", "Ben", "Ann"]
TEN = [*EIGHT, "Maximilian", "Jo"]


def _farkle(players, moves):
    starts = "; ".join(f"head-start {name}\t{10050 + 950 * seat}" for seat, name in enumerate(players))
    return game_of("farkle", f"{starts}; {moves}", "target=20000 opening=500", players)


def _half_filled(name, players, moves):
    game = game_of(name, players=players)
    for turn in range(7 * len(players)):
        game = game.apply(Roll([(turn * die + die * die) % 6 + 1 for die in range(1, 6)])).apply(Stop())
    for move in moves:
        game = game.apply(move)
    return game


def _free_roll(throws, dice):
    rolls = (
        "".join(str((throw * 7 + die * 5) ** 2 % 97 % 6 + 1) for die in range(dice))
        for throw in range(throws)
    )
    return game_of("free", "; ".join(rolls))


def too_few():
    reason = worded(SimpleNamespace(code="too_few", values=(3, 4, 6, 6), counts=(5,), reason=""))
    return QuestionView("too_few", reason, False, tuple(Die(face, 0, 0, 1, 1) for face in (3, 4, 6, 6)))


def scenes():
    """By name, the fields of a snapshot."""
    second_roll = [Roll([3, 3, 4, 1, 6]), Keep([3, 3]), Roll([3, 5, 5]), Keep([3, 3, 3])]
    games = {
        "drop-dead": game_of("drop-dead", "66625; stop; 35421; 346", players=TWO),
        "ten dice": game_of("drop-dead", "6666666666; 1343566215", "dice=10", EIGHT),
        "fifty": game_of("fifty", "66; 44; 12; 11; 33", players=FOUR),
        "pig": game_of("pig", "6; 5; stop; 4; 1", players=FOUR[:3]),
        "farkle": _farkle(EIGHT, "123346; 11155"),
        "last turn": _farkle(EIGHT, "111111; 222222; 333333; 444444; stop; 155234; 1153"),
        "yatzy": _half_filled("yatzy", EIGHT, second_roll),
        "yahtzee": _half_filled("yahtzee", TWO, second_roll),
        "box filled": _half_filled("yahtzee", EIGHT, []),
        "free roll": _free_roll(40, 2),
        "thirty dice": _free_roll(9, 30),
        "shared win": game_of("drop-dead", "66666; stop; 66666; stop; finish", players=EIGHT),
    }
    return {
        **{name: {"game": game} for name, game in games.items()},
        "question": {"game": game_of("drop-dead", "66666", players=EIGHT), "question": too_few()},
    }


def yatzy_for_ten():
    return _half_filled("yatzy", TEN, [Roll([2, 3, 4, 5, 6])])


def show(table, *pages, **fields):
    """Send the pages a snapshot with these fields, and return once they have drawn it."""
    table.shown = revision = getattr(table, "shown", 1000) + 1
    table.board.show(replace(table.loop.snapshot, revision=revision, **fields), ())
    for page in pages:
        page.evaluate(_DRAWN, revision)


_DRAWN = """async (revision) => {
    const { store, watch } = await import("/static/js/store.js");
    const isDrawn = () => store.state?.revision === revision && document.querySelector(".board");
    await new Promise((done) => watch(() => isDrawn() && done()));
    await document.fonts.ready;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""

# What is wrong with each part that the selectors find. Any ancestor that clips may cut a part off.
FLAWS = """(selectors) => Object.entries(selectors).flatMap(([selector, least]) => {
    const parts = [...document.querySelectorAll(selector)].filter((part) => part.getClientRects().length);
    const flaws = parts.length < least ? [`${parts.length} of ${selector}`] : [];
    for (const part of parts) {
        const box = part.getBoundingClientRect();
        const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
        for (let outer = part.parentElement; outer; outer = outer.parentElement) {
            if (getComputedStyle(outer).overflowY !== "visible") frames.push(outer.getBoundingClientRect());
        }
        const spills = ({ left, top, right, bottom }) =>
            Math.max(left - box.left, top - box.top, box.right - right, box.bottom - bottom) > 1.5;
        const size = part.matches("svg") ? box.height : parseFloat(getComputedStyle(part).fontSize);
        if (frames.some(spills)) flaws.push(`cut off: ${selector} ${part.textContent}`);
        if (size < (part.matches("svg") ? 14 : 9)) flaws.push(`${size} px: ${selector} ${part.textContent}`);
        const overflows = part.matches("button") && part.scrollWidth > part.clientWidth;
        if (overflows) flaws.push(`too long: ${part.textContent}`);
    }
    return flaws;
})"""


def essentials(game, question=None):
    """The least number of each part that must be on show."""
    players = len(game.players)
    return {
        ".turn h2": 1,
        ".turn p": 1,
        ".middle .dice .die": 1,
        ".reason, .answers button, .sum, .words, .ways li, .tally p": 1,
        ".lanes .name": players,
        ".lanes .score strong": players,
        ".last-turn": int(game.rules.name == "farkle" and 0 in game.state.hands),
        ".own-sheet .box": 13 if game.players and game.sheet(0) and not question else 0,
        ".histogram .column, .face-counts li": 0 if players else 12,
        ".controls button": 5,
    }
