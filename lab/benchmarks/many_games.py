"""Time start-up and resume with 10 stored games and with 10,000, turn and turn about.

python -m lab.benchmarks.many_games [GAMES]
"""

import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pi.storage import Store, game_rows, players
from pi.storage.sqlite_file import SqliteFile
from scoring import Game, Roll, new_game

FEW = 10
REPEATS = 15
NAMES = ("Ann", "Ben", "Cat", "Dev")


def played(rng: random.Random) -> Game:
    game = new_game("drop-dead", NAMES[:2] if rng.random() < 0.5 else NAMES)
    while not game.over:
        game = game.apply(Roll(tuple(rng.choices(range(1, 7), k=game.dice))))
    return game


def fill(folder: Path, games: int) -> None:
    """Store whole games to 500, and last the same unfinished one in every folder."""
    rng = random.Random(1)
    pool = [played(rng) for _ in range(FEW)]
    database = SqliteFile(folder)
    with database.write() as db:
        players.remember(db, players.colours_for(NAMES, {}))
        for index in range(games - 1):
            game_rows.write(db, game_rows.StoredGame(pool[index % FEW]))
        game_rows.write(db, game_rows.StoredGame(pool[0].undo()))
    database.close()


def open_and_resume_ms(folder: Path) -> float:
    start = time.process_time()
    with Store.open(folder) as store:
        assert store.resume()
    return 1000 * (time.process_time() - start)


def whole_command_ms(folder: Path) -> float:
    def children_s() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = children_s()
    command = [sys.executable, "-m", "dicecam", "play", "--resume", "--source", "keys", "--data", str(folder)]
    subprocess.run(command, input=b"", capture_output=True, check=True)
    return 1000 * (children_s() - start)


def compare(measure: Callable[[Path], float], folders: dict[int, Path]) -> dict[str, object]:
    runs = [[measure(folder) for folder in folders.values()] for _ in range(REPEATS)]
    return {
        f"{games} games": {"median": round(statistics.median(ms), 1), "sd": round(statistics.stdev(ms), 1)}
        for games, ms in zip(folders, zip(*runs, strict=True), strict=True)
    }


if __name__ == "__main__":
    many = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as scratch:
        folders = {games: Path(scratch) / str(games) for games in (FEW, many)}
        for games, folder in folders.items():
            fill(folder, games)
        result = {
            "database_mb": round((folders[many] / "games.db").stat().st_size / 2**20, 1),
            "open_and_resume_cpu_ms": compare(open_and_resume_ms, folders),
            "whole_command_cpu_ms": compare(whole_command_ms, folders),
        }
    print(json.dumps(result, indent=2))
