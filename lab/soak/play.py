"""Plays episodes, and gives a result for each round."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import cv2

import scoring
from lab.soak.film import Film, serving, watch_uncounted
from lab.soak.marks import RoundResult
from lab.soak.players import Players
from lab.soak.world.script import LAID_SHARE, Episode, Round

ROUNDS_PER_EPISODE = 15
AFTERWARDS_S = 1.0  # The film runs on for this long, so that some frame follows the last round.


def soak(throws: int, seed: int, jobs: int = 1) -> Iterator[RoundResult]:
    """Play `throws` rounds, with a new seed for each episode. The results don't depend on `jobs`."""
    lengths = [min(ROUNDS_PER_EPISODE, throws - first) for first in range(0, throws, ROUNDS_PER_EPISODE)]
    seeds = range(seed, seed + len(lengths))
    if jobs == 1:
        for results in map(play, seeds, lengths):
            yield from results
        return
    with ProcessPoolExecutor(jobs) as pool:
        for results in pool.map(play, seeds, lengths):
            yield from results


def play(seed: int, rounds: int = ROUNDS_PER_EPISODE, laid_share: float = LAID_SHARE) -> list[RoundResult]:
    cv2.setNumThreads(1)
    episode, results = Episode(seed, laid_share), list[RoundResult]()
    players: Players | None = None

    def mark(this: Round, stop_lost: bool = False) -> None:
        results.append(RoundResult(seed, len(results), this, tuple(film.said), stop_lost))
        film.said.clear()

    def script() -> Iterator[None]:
        for this in islice(episode.rounds(), rounds):
            if players:
                players.expect(this, partial(mark, this))
            else:
                film.cue(this.end_s, partial(mark, this))
            yield
        episode.table.wait(AFTERWARDS_S)
        yield

    film = Film(episode.table, script())
    try:
        if episode.counted:
            with serving(film, scoring.new_game(episode.game, ("Ann", "Ben"))) as loop:
                players = Players(loop, film)
                loop.run(film)
                players.check()
        else:
            watch_uncounted(film)
    except Exception as error:
        error.add_note(f"In round {len(results)} of the soak's seed {seed}.")
        raise
    return results


def write_film(path: Path, seed: int, rounds: int) -> None:
    """Write an episode as a video that keeps its times: a frame that never came repeats the one before."""
    episode = Episode(seed)
    rig, written = episode.table.rig, 0
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix.lower() == ".avi" else "mp4v"))
    video = cv2.VideoWriter(str(path), codec, rig.fps, (rig.width, rig.height))
    if not video.isOpened():
        raise OSError(f"{path} can't be written. Name an .mp4 or .avi file in a folder that exists.")
    try:
        last = None
        for frame in Film(episode.table, islice(episode.rounds(), rounds)).frames():
            for _ in range(written, frame.index):
                video.write(frame.image if last is None else last)
            video.write(last := frame.image)
            written = frame.index + 1
    finally:
        video.release()
