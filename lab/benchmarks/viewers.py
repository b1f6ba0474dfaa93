"""How soon 50 viewers, one of them stalled, hear of a roll, and what they cost the frame loop.

    python -m lab.benchmarks.viewers [--passes N]

The production loop watches simulated throws at 30 frames a second, and stores its games. The same five throws
are played again and again, by turns with no viewer and with 50. The viewers are a second process that
reads and parses the page's own stream over loopback; a browser's drawing is not timed.
"""

import argparse
import asyncio
import json
import multiprocessing
import socket
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

import scoring
from hardware.frames import Frame, FrameSource
from pi import assembly
from pi.loop.events import Event
from pi.loop.loop import Loop
from pi.loop.snapshot import Snapshot
from pi.settings import Settings
from pi.storage import Store
from pi.web.server import Scoreboard
from vision.simulator import SimTable, habits

VIEWERS = 50
FPS = 30
THROWS_A_PASS = 5
REQUEST = b"GET /ui/stream HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n"
FILLER = "dice " * 100_000


async def view(stream: asyncio.StreamReader, arrivals: list[tuple[int, float]]) -> None:
    async for line in stream:
        if line.startswith(b"data:"):
            change = json.loads(line[len(b"data:") :])
            if any(event["event"] == "roll" for event in change["events"]):
                arrivals.append((change["state"]["revision"], time.monotonic()))


async def watch_one_pass(port: int, pipe: Connection) -> None:
    arrivals: list[tuple[int, float]] = []
    viewers = [await asyncio.open_connection("127.0.0.1", port) for _ in range(VIEWERS - 1)]
    for stream, writer in viewers:
        writer.write(REQUEST)
        await stream.readuntil(b"\n\n")
    tasks = [asyncio.create_task(view(stream, arrivals)) for stream, _ in viewers]
    pipe.send("watching")
    await asyncio.to_thread(pipe.recv)
    for _, writer in viewers:
        writer.close()
    await asyncio.gather(*tasks)
    pipe.send(arrivals)


def audience(pipe: Connection) -> None:
    while port := pipe.recv():
        asyncio.run(watch_one_pass(port, pipe))


class Trial(FrameSource):
    """The loop's camera, which times what the loop does with each frame, and its first output."""

    def __init__(self, passes: int, pipe: Connection) -> None:
        self.board: Scoreboard
        self.loop: Loop
        self.scored_at: dict[int, float] = {}
        self.arrivals: dict[int, list[float]] = {}
        self.costs_ms: dict[int, list[tuple[float, float]]] = {0: [], VIEWERS: []}  # (wall, CPU) a frame
        self._passes, self._pipe, self._index, self._watched = passes, pipe, 0, False
        table = SimTable(seed=1)
        for _ in range(THROWS_A_PASS):
            table.wait(0.3)
            habits.throw(table, 5)
            table.wait(0.7)
            habits.pick_up(table)
        self._film = [image for image, _ in table.frames()]

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        if self._watched and any(event.kind == "roll" for event in events):
            self.scored_at[snapshot.revision] = time.monotonic()

    def frames(self) -> Iterator[Frame]:
        for _ in range(2):  # it calibrates itself during the first throws
            yield from self._one_pass([])
        for _ in range(self._passes):
            yield from self._one_pass(self.costs_ms[0])
            with self._stalled_viewer():
                self._pipe.send(self.board.port)
                self._pipe.recv()
                self._watched = True
                yield from self._one_pass(self.costs_ms[VIEWERS])
                self._watched = False
                self._pipe.send("over")
                for revision, at in self._pipe.recv():
                    self.arrivals.setdefault(revision, []).append(at)

    def _stalled_viewer(self) -> socket.socket:
        """One that reads nothing, and whose buffers are already full."""
        stalled = socket.create_connection(("127.0.0.1", self.board.port))
        stalled.sendall(REQUEST)
        stalled.recv(1)
        for _ in range(24):
            self.board.show(self.loop.snapshot, [Event("notice", {}, FILLER)])
        time.sleep(1)
        return stalled

    def _one_pass(self, costs_ms: list[tuple[float, float]]) -> Iterator[Frame]:
        start_s, wall_s, cpu_s = time.monotonic(), 0.0, 0.0
        for number, image in enumerate(self._film):
            time.sleep(max(0.0, start_s + number / FPS - time.monotonic()))
            wall_s, cpu_s = wall_s - time.perf_counter(), cpu_s - time.thread_time()
            yield Frame(self._index, self._index / FPS, image)
            wall_s, cpu_s = wall_s + time.perf_counter(), cpu_s + time.thread_time()
            self._index += 1
        costs_ms.append((1000 * wall_s / len(self._film), 1000 * cpu_s / len(self._film)))


def run(trial: Trial) -> None:
    with ExitStack() as stack:
        data, settings = Path(stack.enter_context(tempfile.TemporaryDirectory())), Settings()
        store = stack.enter_context(Store.open(data))
        players = [f"Player {number}" for number in range(1, 9)]
        store.start(game := scoring.new_game("drop-dead", players, {"dead": "none", "target": 10**6}))
        tray, calibrator = assembly.watch_tray(stack, trial, settings, store, data, for_scoreboard=True)
        trial.loop = Loop(store, game, tray, settings)
        trial.board = Scoreboard(trial.loop, data, "127.0.0.1", 0, calibrator)
        trial.board.start()
        stack.callback(trial.board.close)
        trial.loop.add_output(trial)
        trial.loop.add_output(trial.board)
        trial.loop.run(trial)


def report(trial: Trial) -> None:
    heard = [(trial.arrivals.get(revision, []), at) for revision, at in trial.scored_at.items()]
    delays_ms = [1000 * (max(times) - at) for times, at in heard if len(times) == VIEWERS - 1]
    in_time = sum(delay <= 50 for delay in delays_ms)
    print(f"{len(heard)} rolls; {len(delays_ms)} reached all {VIEWERS - 1} readers, {in_time} within 50 ms")
    median, high, worst = np.percentile(delays_ms, [50, 95, 100])
    print(f"To the last reader: median {median:.1f} ms, 95% {high:.1f} ms, worst {worst:.1f} ms")
    for column, clock in enumerate(("Wall", "CPU")):
        alone, watched = ([cost[column] for cost in trial.costs_ms[n]] for n in (0, VIEWERS))
        before, after = statistics.median(alone), statistics.median(watched)
        print(
            f"{clock} time a frame, median pass: {before:.3f} ms alone (passes from {min(alone):.3f} "
            f"to {max(alone):.3f}), {after:.3f} ms watched: {after / before - 1:+.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--passes", type=int, default=20, help="of each kind; a pair takes 40 s")
    passes = parser.parse_args().passes
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=audience, args=(theirs,), daemon=True).start()
    trial = Trial(passes, ours)
    run(trial)
    ours.send(None)
    report(trial)


if __name__ == "__main__":
    main()
