"""Kill `dicecam play` with SIGKILL at random moments, and check that every announced move survives.

python -m lab.benchmarks.kills [KILLS]

One data folder goes through all the kills. Moves are typed as fast as the command takes them, so most kills
land while one is being stored; the rest land during start-up. A kill does not empty the system's cache as a
pulled plug does: for that, dicecam relies on SQLite's `synchronous=FULL`.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from pi.storage import Store
from scoring import Game, Roll, Stop, new_game

MOVE_EVENTS = {"roll", "stop", "undo", "redo"}
MOVES_TYPED = 400
KILLS_PER_GAME = 10
PLAY = (sys.executable, "-m", "dicecam", "play", "--resume", "--source", "keys", "--json", "--data")


def script(game: Game, rng: random.Random) -> tuple[list[str], list[Game]]:
    """Lines to type, and the game as it stands after none, one, two... of them."""
    lines, games = [], [game]
    for _ in range(MOVES_TYPED):
        pick = rng.random()
        if pick < 0.15 and game.can_undo:
            line, game = "undo", game.undo()
        elif pick < 0.4 and game.can_redo:
            line, game = "redo", game.redo()
        else:
            stops = pick > 0.8 and game.can_stop
            move = Stop() if stops else Roll(tuple(rng.choices(range(1, 7), k=game.dice)))
            line, game = str(move), game.apply(move)
        lines.append(line)
        games.append(game)
    return lines, games


def whole(game: Game) -> tuple[object, ...]:
    """Every move of a game, the undone ones included, and how many stand."""
    ahead = game
    while ahead.can_redo:
        ahead = ahead.redo()
    return game.length, game.state, [step.move for step in ahead.steps()]


def play_until_killed(folder: Path, lines: list[str], rng: random.Random, in_start_up: bool) -> int:
    """Return how many moves the command had announced."""
    with subprocess.Popen(
        [*PLAY, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.write("".join(f"{line}\n" for line in lines))
        process.stdin.flush()
        printed = [] if in_start_up else [process.stdout.readline() for _ in range(rng.randint(1, 60))]
        time.sleep(rng.uniform(0, 0.6 if in_start_up else 0.005))
        if process.poll() is not None:
            raise RuntimeError(f"dicecam ended by itself, with status {process.returncode}.")
        process.kill()
        printed += process.stdout.readlines()
    return sum(json.loads(line)["event"] in MOVE_EVENTS for line in printed if line.endswith("\n"))


def stored_game(folder: Path) -> Game | None:
    """Read from a copy, so that the next run meets the files just as the kill left them."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(folder, Path(scratch) / "data"))
        with Store.open(copy) as store:
            return None if store.notices or store.warning else store.resume()


def resumes_as(folder: Path, game: Game) -> bool:
    run = subprocess.run([*PLAY, folder], input="", capture_output=True, text=True, check=True)
    end: dict[str, object] = json.loads(run.stdout.splitlines()[-1])
    expected = {
        "scores": game.scores,
        "player": game.player,
        "turn_total": game.turn_total,
        "dice": game.dice,
    }
    return expected.items() <= end.items()


def measure(kills: int, folder: Path, seed: int = 1) -> Counter[str]:
    rng, found = random.Random(seed), Counter({"kills": kills, "wrong": 0})
    game = None
    for kill in range(kills):
        if game is None or kill % KILLS_PER_GAME == 0:
            game = new_game("drop-dead", ["Ann", "Ben", "Cat"], {"target": 10**9})
            with Store.open(folder) as store:
                store.start(game)
        lines, games = script(game, rng)
        announced = play_until_killed(folder, lines, rng, in_start_up=kill % 5 == 3)
        game = stored_game(folder)
        # One more than announced is fine: the kill came between storing a move and printing it.
        allowed = [whole(candidate) for candidate in games[announced : announced + 2]]
        right = game is not None and whole(game) in allowed
        if game and right and (kill + 1 == kills or (kill + 1) % KILLS_PER_GAME == 0):
            right = resumes_as(folder, game)
        found["announced_moves"] += announced
        found["stored_but_not_yet_announced"] += bool(game and right and whole(game) != allowed[0])
        found["wrong"] += not right
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        result = measure(int(sys.argv[1]) if len(sys.argv) > 1 else 200, Path(data))
    print(json.dumps(result))
    sys.exit(bool(result["wrong"]))
