"""Measure a whole `dicecam play`: its CPU beyond decoding, beside a blob detector, and its memory."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pi.errors import DicecamError

REPEATS = 10
# A target that no replay reaches keeps the game scoring to the last frame.
GAME = ("play", "drop-dead", "--players", "Ann,Ben", "--rule", "target=1000000", "--json")


@dataclass(frozen=True)
class TrackingCost:
    frames: int
    seconds: float
    rolls: int
    decode_ms: float  # This and the next two are CPU time for one frame.
    command_ms: float  # This is the whole command, start-up included, less the decoding.
    detector_ms: float  # SimpleBlobDetector runs on every frame.
    peak_mb: float
    long_rolls: int | None = None  # These two are for a replay ten times as long.
    long_peak_mb: float | None = None


def measure_tracking(
    film: Path | None = None,
    *,
    seconds: float = 60.0,
    long_replay: bool = True,
    on_step: Callable[[str], None] = lambda step: None,
) -> TrackingCost:
    """Play `film`, a game of Drop Dead, or else `seconds` or more of a simulated one at 960x720.

    The long replay joins copies of the file end to end, which only an MPEG transport stream (.ts) allows.
    """
    with tempfile.TemporaryDirectory(prefix="dicecam-bench-") as folder:
        if film is None:
            on_step("Filming a simulated game")
            film = Path(folder) / "game.ts"
            # It is filmed in another process, since OpenCV's encoder prints warnings.
            run_probe("film", str(film), str(seconds))
        on_step("Decoding it")
        *_, decoded = run_probe("decode", str(film))
        on_step("Playing it")
        rolls, played = _play(film)
        on_step("Running the blob detector on every frame")
        *_, detected = run_probe("detect", str(film))
        long_rolls = long_peak_mb = None
        if long_replay and film.suffix == ".ts":
            on_step(f"Playing it {REPEATS} times over")
            long_rolls, long_played = _play(_repeated(film, Path(folder) / "long.ts"))
            long_peak_mb = long_played["peak_mb"]
    to_ms = 1000 / decoded["frames"]
    return TrackingCost(
        frames=decoded["frames"],
        seconds=decoded["seconds"],
        rolls=rolls,
        decode_ms=decoded["cpu_s"] * to_ms,
        command_ms=(played["cpu_s"] - decoded["cpu_s"]) * to_ms,
        detector_ms=detected["cpu_s"] * to_ms,
        peak_mb=played["peak_mb"],
        long_rolls=long_rolls,
        long_peak_mb=long_peak_mb,
    )


def _repeated(film: Path, path: Path) -> Path:
    with path.open("wb") as long_film:
        for _ in range(REPEATS):
            long_film.write(film.read_bytes())
    return path


def _play(film: Path) -> tuple[int, dict[str, Any]]:
    *events, cost = run_probe(*GAME, "--source", str(film))
    return sum(event["event"] == "roll" for event in events), cost


def run_probe(*arguments: str) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "pi.cli.probe", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode:
        cause = done.stderr.strip().splitlines() or [f"status {done.returncode}"]
        raise DicecamError(f"The benchmark failed: {cause[-1]}")
    return [json.loads(line) for line in done.stdout.splitlines()]
