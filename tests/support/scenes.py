"""Games that are hard to fit on a screen, a way to show one without playing it, and a check that it fits."""

from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np

from pi.language.questions import worded
from pi.loop.forgotten_stop import whose_throws
from pi.loop.open_question import HeldThrow, WhichKept
from pi.loop.snapshot import QuestionView
from scoring import Keep, Roll, Stop
from scoring.correction import Unscored
from tests.support.games import game_of
from vision.reading import Die, Doubt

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


def _in_doubt(faces):
    reason = worded(SimpleNamespace(code=Doubt.LEANING.code, values=faces, counts=(6,), reason=""))
    dice = tuple(Die(face, 40 * face, 90, 30, 0.5, Doubt.LEANING if face == 1 else None) for face in faces)
    return QuestionView("unclear", reason, True, dice, np.zeros((240, 320, 3), np.uint8))


def _waiting(faces, kind=HeldThrow, **fields):
    return kind(Unscored(Roll(faces), True), tuple(Die(face, 0, 0, 1, 1) for face in faces), None, **fields)


def _questions():
    forgot = game_of("drop-dead", "66625", players=EIGHT)
    throws = (_waiting((1, 3, 4, 2, 5)), _waiting((3, 4, 6)))
    hand = _half_filled("yahtzee", EIGHT, [Roll([1, 2, 3, 4, 6])])
    kept = _waiting((5, 5, 6), WhichKept, keeps=tuple(combinations((1, 2, 3, 4, 6), 2)))
    asked = {
        "too few": (game_of("drop-dead", "66666", players=EIGHT), too_few()),
        "in doubt": (_farkle(EIGHT, "111222"), _in_doubt((1, 2, 3, 4, 5, 6))),
        "forgotten stop": (forgot, whose_throws(forgot, throws)),
        "which kept": (hand, kept.asking(hand)),
    }
    return {name: {"game": game, "question": question} for name, (game, question) in asked.items()}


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
    no_camera = {"camera": "No camera was found. Check its cable, or name another source with --source."}
    return {
        **{name: {"game": game} for name, game in games.items()},
        **_questions(),
        "farkle by hand": {"game": games["last turn"], "faults": no_camera},
        "yahtzee by hand": {"game": games["box filled"], "faults": no_camera},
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


def essentials(game, question=None, faults=None):
    """The least number of each part that must be on show."""
    players = len(game.players)
    return {
        "#notices p": len(faults or ()),
        ".turn h2": 1,
        ".turn p": 1,
        ".middle .dice .die, .waiting-throws .die": 1,
        ".reason, .answers button, .sum, .words, .ways li, .tally p": 1,
        ".lanes .name": players,
        ".lanes .score strong": players,
        ".last-turn": int(game.rules.name == "farkle" and 0 in game.state.hands),
        ".own-sheet .box": 13 if game.players and game.sheet(0) and not question else 0,
        ".histogram .column, .face-counts li": 0 if players else 12,
        ".controls button": 5,
    }
