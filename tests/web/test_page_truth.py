"""Over random games, every name and number on the Play screen agrees with the game."""

import random
import re
from contextlib import suppress

import pytest

import scoring
from pi.loop.snapshot import Snapshot
from pi.outputs.state import page_state
from scoring import IllegalMove, Roll
from tests.support.games import any_move, game_of, house_rules

GAMES = [
    ("drop-dead", "target=90"),
    ("drop-dead", "target=60 bust=lose reset=never"),
    ("fifty", "target=30"),
    ("fifty", "target=30 again=on exact=on three=gentle"),
    ("pig", "target=30"),
    ("farkle", "target=1500"),
    ("farkle", "target=1500 opening=300 farkles=200"),
    ("yatzy", ""),
    ("yahtzee", ""),
]

# Draws each state as if dicecam had sent it, and reads the screen.
READ = """async (states) => {
    const { change } = await import("/static/js/store.js");
    const texts = (parts) => [...document.querySelectorAll(parts)].map((part) => part.textContent.trim());
    return states.map((state) => {
        change({ state });
        return {
            heading: texts(".turn h2")[0],
            prompt: texts(".turn p")[0],
            outcome: texts(".outcome")[0] ?? "",
            words: texts(".words")[0] ?? "",
            total: texts(".total strong")[0] ?? null,
            names: texts(".lanes .name"),
            scores: texts(".lanes .score strong"),
            badges: texts(".lanes .badge"),
        };
    });
}"""


def random_games(seeds, moves=45):
    """Every position of games in which people also skip, leave, join, get head starts and finish early."""
    for seed in range(seeds):
        rng, (name, rules) = random.Random(seed), GAMES[seed % len(GAMES)]
        first = rng.choice(["listed", "listed", "roll-off"])
        game = scoring.new_game(name, ["Ann", "Ben", "Cy"], house_rules(rules), first)
        while game.length < moves and not game.over:
            with suppress(IllegalMove):
                yield (game := game.apply(any_move(game, rng)))


def state_of(game, revision=0):
    colours = dict.fromkeys(game.players, "#ff9a4d")
    return {**page_state(Snapshot(revision, game), colours), "faults": {}}


def latest_turn(game):
    """Who rolled last, and by how much each move of that turn has changed their score, from that roll on."""
    steps = game.steps()
    roll = next(step for step in reversed(steps) if isinstance(step.move, Roll))
    since = [step for step in steps[roll.number - 1 :] if step.before.turn == roll.before.turn]
    changes = [step.after.scores[roll.seat] - step.before.scores[roll.seat] for step in since]
    return game.players[roll.seat], changes


def check_outcome(game, line):
    """A line names the last roller. Its total is their score, and its gain is one that they really made."""
    roller, changes = latest_turn(game)
    score = game.scores[roller]
    assert line.startswith(roller)
    match (
        re.sub(r"\d+", "N", line.removeprefix(roller)),
        [int(number) for number in re.findall(r"\d+", line)],
    ):
        case " banks N" | " scores N", [gain]:
            assert gain == score and gain in changes
        case " banks N: N + N = N", [gain, before, added, total]:
            assert gain == added and gain in changes and before + gain == total == score
        case ": N + N = N", [before, gain, total]:
            assert gain in changes and before + gain == total == score
        case " stays on N" | " must land exactly, and stays on N", [total]:
            assert total == score and 0 in changes
        case " is back at N", [total]:
            assert total == score and min(changes) < 0
        case words, numbers:
            assert words in (" rolled", " rolled to start", " loses this turn's points") and not numbers


def check_banner(game, heading, prompt):
    if game.over:
        assert re.fullmatch(f"{' & '.join(game.winners)} (wins|share the win)!", heading)
        assert int(prompt.split()[0]) == game.scores[game.winners[0]]
        return
    assert heading == f"{game.player}'s turn"
    if prompt.startswith("Stop to"):
        winners = game.apply(scoring.Stop()).winners
        assert game.player in winners and (len(winners) == 1) == (prompt == "Stop to win!")


def check_screen(game, screen):
    check_banner(game, screen["heading"], screen["prompt"])
    assert dict(zip(screen["names"], map(int, screen["scores"]), strict=True)) == game.scores
    if screen["outcome"]:
        check_outcome(game, screen["outcome"])
    if screen["total"] is not None:
        assert (latest_turn(game)[0], int(screen["total"])) == (game.player, game.turn_total)
    if "one more turn" in screen["words"]:
        assert not game.over
    for name, badge in zip(game.players, screen["badges"], strict=True):
        assert (badge == "has left") == (name not in game.present)
        assert badge != "out" or game.rules.dice_die


def test_every_name_and_number_on_the_screen_agrees_with_the_game(table, visit):
    page = visit(table, paired=False)
    page.wait_for_selector(".board")
    games = list(random_games(seeds=27))
    screens = page.evaluate(READ, [state_of(game, number) for number, game in enumerate(games)])
    for game, screen in zip(games, screens, strict=True):
        check_screen(game, screen)
    after = {
        type(game.last.move).__name__
        for game, screen in zip(games, screens, strict=True)
        if screen["outcome"]
    }
    assert after >= {"Roll", "Stop", "Skip", "Leave", "Finish", "HeadStart", "Join", "Rename"}


@pytest.mark.parametrize(
    ("moves", "outcome"),
    [
        ("66666; stop; finish", ("banked", "Ann", 30)),
        ("66666; stop; skip", ("banked", "Ann", 30)),
        ("66666; stop; leave Ben", ("banked", "Ann", 30)),
        ("66666; stop; head-start Ben\t7", ("banked", "Ann", 30)),
        ("66666; stop; head-start Ann\t7", ("rolled", "Ann", 37)),
        ("66666; skip", ("banked", "Ann", 30)),
    ],
)
def test_the_last_roller_is_never_given_anothers_total(moves, outcome):
    told = state_of(game_of("drop-dead", moves))["outcome"]
    assert (told["kind"], told["player"], told["score"]) == outcome
