"""Games for tests: typed out, or played at random."""

import random

from hypothesis import strategies as st

from scoring import (
    Act,
    BadSetup,
    Finish,
    HeadStart,
    Join,
    Keep,
    Leave,
    Rename,
    Roll,
    Skip,
    Stop,
    new_game,
    parse_roll,
    rules_for,
)
from scoring.moves import read_move

WORKED_EXAMPLE = "35421 346 214 53 2"


def house_rules(text):
    return dict(rule.split("=") for rule in text.split())


def play(game, typed):
    """Apply moves written like "35421 stop undo redo"."""
    for word in typed.split():
        if word in ("undo", "redo"):
            game = getattr(game, word)()
        else:
            game = game.apply(Stop() if word == "stop" else parse_roll(word))
    return game


def game_of(name, lines="", rules="", players=("Ann", "Ben"), first="listed"):
    """With moves as they are stored, and semicolons between."""
    game = new_game(name, players, house_rules(rules), first)
    for line in filter(None, map(str.strip, lines.split(";"))):
        game = getattr(game, line)() if line in ("undo", "redo") else game.apply(read_move(line))
    return game


def any_move(game, rng):
    """A move of any kind, which the game may refuse."""
    name, other = rng.choices(["Ann", "Ben", "Cy", "Di"], k=2)
    showing, counts = game.table.showing, game.counts or (2,)
    moves = {
        Roll(rng.choices(range(1, 7), k=rng.choice(counts))): 40,
        Stop(): 10,
        Keep(rng.sample(showing, rng.randrange(len(showing) or 1))): 10,
        rng.choice([offer.move for offer in game.offers] or [Act("score", "ones")]): 8,
        Join(name): 4,
        Leave(name): 3,
        Skip(): 3,
        Rename(name, other): 2,
        HeadStart(name, 5): 1,
        Finish(): 0.3,
    }
    return rng.choices(list(moves), list(moves.values()))[0]


def drop_dead(typed="", rules="", players=("Ann", "Ben"), first="listed"):
    return play(new_game("drop-dead", players, house_rules(rules), first), typed)


def fifty(typed="", rules="", players=("Ann", "Ben"), first="listed"):
    return play(new_game("fifty", players, house_rules(rules), first), typed)


def random_move(game, rng, stop_chance=0.2):
    if game.can_stop and rng.random() < stop_chance:
        return Stop()
    return Roll(tuple(rng.choices(range(1, 7), k=game.dice)))


def play_randomly(game, rng, moves=10**6, stop_chance=0.2):
    for _ in range(moves):
        if game.over:
            break
        game = game.apply(random_move(game, rng, stop_chance))
    return game


def as_seen(game):
    """All that a player can tell about a game, its undo and redo included."""
    whole = game
    while whole.can_redo:
        whole = whole.redo()
    moves = [(step.move, getattr(step.move, "picture", None)) for step in whole.steps()]
    return game.rules.name, game.rules.chosen, game.players, game.first, game.state, game.length, moves


_CHOICES = {
    "drop-dead": {
        "target": ["1", "30", "120"],
        "dead": ["1,6", "1,2,5", "none", "3", "1,2,3,4,5"],
        "rolls": ["1", "2", "4"],
        "reset": ["never"],
        "scoring": ["clean"],
        "bust": ["lose"],
        "rounds": ["1", "3"],
        "dice": ["1", "4", "7"],
    },
    "fifty": {
        "target": ["5", "30", "100"],
        "again": ["on"],
        "three": ["gentle"],
        "exact": ["on"],
        "double": ["0", "3", "10"],
        "six": ["7", "20"],
    },
}


def _winnable(name, rules):
    try:
        rules_for(name, rules)
    except BadSetup:
        return False
    return True


@st.composite
def any_game(draw):
    """Either game, under any mix of rules, part of the way through."""
    name = draw(st.sampled_from(list(_CHOICES)))
    optional = {rule: st.sampled_from(values) for rule, values in _CHOICES[name].items()}
    rules = draw(st.fixed_dictionaries({}, optional=optional).filter(lambda rules: _winnable(name, rules)))
    players = ["Ann", "Ben", "Cat", "Dev"][: draw(st.integers(1, 4))]
    rng = random.Random(draw(st.integers(0, 2**32)))
    game = new_game(name, players, rules, draw(st.sampled_from(["listed", "random", "roll-off"])), rng)
    return play_randomly(game, rng, draw(st.integers(0, 60)))
