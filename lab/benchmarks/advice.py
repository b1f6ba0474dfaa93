"""`python -m lab.benchmarks.advice`: the CPU time of advice under the hardest house rules.

Each case runs in a fresh process, so the first figure includes every table that advice has to build.
"""

import random
import time
from concurrent.futures import ProcessPoolExecutor

from scoring import Game, Roll, Stop, new_game

MOVES = 60
CASES = (
    ("pig", ""),
    ("fifty", "exact=on three=gentle"),
    ("yatzy", ""),
    ("yahtzee", ""),
    ("farkle", ""),
    ("10000", "farkles=1000 least=350"),
    ("farkle", "ones=1000 alike=double straight=1237 pairs=751 triplets=1 least=24999"),
    ("farkle", "straight=1000000 pairs=999999 triplets=999998 alike=add least=3001 farkles=7"),
    ("farkle", "straight=1000000 pairs=999999 triplets=999998 alike=double opening=1000000000000"),
    ("drop-dead", ""),
    ("drop-dead", "dice=10 dead=1 rolls=400 bust=lose"),
    ("drop-dead", "bust=lose reset=never rounds=20"),
    ("drop-dead", "bust=lose reset=never rounds=10 rolls=3"),
    ("drop-dead", "bust=lose reset=never rounds=2 dice=8"),
    ("drop-dead", "bust=lose reset=never rounds=2 dice=10 dead=1,2,3"),
    ("drop-dead", "bust=lose reset=never rounds=1000"),
    ("drop-dead", "bust=lose reset=never rounds=30 dice=1 dead=1,2,3,4,5 rolls=99"),
    ("drop-dead", "bust=lose reset=never rounds=10 dice=8 dead=1"),
)


def advice_ms(name: str, rules: str) -> list[float]:
    """The time for each move of a game that is played at random."""
    rng, times = random.Random(0), []
    game = new_game(name, ["Ann", "Ben"], dict(rule.split("=") for rule in rules.split()))
    for _ in range(MOVES):
        started = time.process_time()
        game.advice()
        times.append(1000 * (time.process_time() - started))
        game = _moved(game, rng)
    return times


def _moved(game: Game, rng: random.Random) -> Game:
    if game.over:
        return game.rematch()
    if game.can_stop and (not game.counts or rng.random() < 0.3):
        return game.apply(Stop())
    return game.apply(Roll(tuple(rng.choices(range(1, 7), k=game.dice))))


def main() -> None:
    print("slowest ms  mean ms  game")
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for name, rules in CASES:
            times = pool.submit(advice_ms, name, rules).result()
            print(f"{max(times):10.1f} {sum(times) / MOVES:8.1f}  {name} {rules}")


if __name__ == "__main__":
    main()
