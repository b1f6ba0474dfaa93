"""How long the calls last: espeak-ng's real output over seeded four-player games, brief against full.

python -m lab.benchmarks.speech [--games 20] [--game drop-dead] [--language en]
"""

import argparse
import random
import statistics
import subprocess
from dataclasses import replace
from functools import cache

import scoring
from hardware.speaker import PROGRAM, as_words
from pi.language.catalogue import codes, language
from pi.loop.events import Event
from pi.loop.scorekeeper import Scorekeeper
from pi.outputs.speech import spoken
from pi.settings import Settings
from pi.storage import Store

PLAYERS = ("Ann", "Ben", "Clara", "David")
WAV_HEADER_BYTES, WAV_BYTES_A_SECOND = 44, 2 * 22_050


def calls_of_a_game(name: str, seed: int, settings: Settings) -> list[str]:
    """Everyone rolls on until their turn ends by itself, or until a Stop would win."""
    rng, calls = random.Random(seed), []
    events: list[Event] = []
    with Store.open(None) as store:
        store.start(game := scoring.new_game(name, PLAYERS))
        keeper = Scorekeeper(store, game, events.append)
        keeper.open(resumed=False)
        while True:
            game = keeper.game
            calls.append(spoken(events, game, store.colours(PLAYERS), settings, language(settings.language)))
            events.clear()
            if game.over:
                return [call for call in calls if call]
            if game.stop_wins:
                keeper.stop()
            else:
                keeper.roll(scoring.Roll(tuple(rng.randint(1, 6) for _ in range(game.dice))), None)


@cache
def seconds(call: str, voice: str, words_per_minute: int) -> float:
    """With the silence at its end."""
    command = [PROGRAM, "-v", voice, "-s", str(words_per_minute), "-b", "1", "--stdin", "--stdout"]
    sound = subprocess.run(command, input=as_words(call).encode(), capture_output=True, check=True).stdout
    return (len(sound) - WAV_HEADER_BYTES) / WAV_BYTES_A_SECOND


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--game", default="drop-dead")
    parser.add_argument("--language", default="en", choices=codes())
    parser.add_argument("--calls", nargs="+", default=["brief", "full"], choices=["brief", "full"])
    options = parser.parse_args()
    for length in options.calls:
        settings = replace(Settings(), calls=length, language=options.language)
        lasted = [
            seconds(call, settings.espeak_voice, settings.words_per_minute)
            for seed in range(options.games)
            for call in calls_of_a_game(options.game, seed, settings)
        ]
        median_s, minutes = statistics.median(lasted), sum(lasted) / 60 / options.games
        print(f"{length}: {len(lasted)} calls, median {median_s:.2f} s, {minutes:.2f} min a game")


if __name__ == "__main__":
    main()
