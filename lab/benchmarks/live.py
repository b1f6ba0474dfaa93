"""Takes the figures of the live path, each for this checkout and then for an older one.

python -m lab.benchmarks.live [STEP]... [--beside CHECKOUT] [--every N] [--work FOLDER]

It needs ../shared, ffmpeg and an idle machine. docs/contributing/live.md says what each step shows.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pi.bench.tracking import GAME, run_probe

CHECKOUT = Path(__file__).resolve().parents[2]
SHARED = CHECKOUT.parent / "shared"
PI_4, ZERO_2_W = 10, 25  # So many times slower than one core of a server, by estimate.
ENLARGE = "-vf", "scale=1536:864", "-c:v", "mpeg4", "-q:v", "2"
MOST_LARGE_FRAMES = 900  # A film is held in memory while it is shown, and this many frames take 3.6 GB.


@dataclass(frozen=True)
class Bench:
    work: Path
    every: int

    def films(self, name: str, enlarged: bool = False) -> Path:
        """A folder of labels for every so many films of a shared set, at the Pi camera's size if asked."""
        source, folder = SHARED / "clips" / name, self.work / f"{name}{'-large' * enlarged}"
        folder.mkdir(parents=True, exist_ok=True)
        labels = json.loads((source / "labels.json").read_text())
        labels = [label for label in labels if label["frames"] <= MOST_LARGE_FRAMES or not enlarged]
        labels = labels[:: self.every]
        for film in (folder / label["file"] for label in labels):
            if not (film.exists() or enlarged):
                film.symlink_to(source / film.name)
            elif not film.exists():
                run(CHECKOUT, "ffmpeg", "-i", source / film.name, *ENLARGE, film)
        (folder / "labels.json").write_text(json.dumps(labels))
        return folder

    def cpu(self, checkout: Path) -> str:
        """Decoding and the blob detector are measured once, so that both checkouts have one yardstick."""
        film, yardstick = self.work / "game.ts", self.work / "yardstick.json"
        if not film.exists():
            run_probe("film", str(film), "60")
        if checkout == CHECKOUT:
            yardstick.write_text(json.dumps([run_probe(job, str(film))[-1] for job in ("decode", "detect")]))
        decode_s, detector_s = (each["cpu_s"] for each in json.loads(yardstick.read_text()))
        before_s = _childrens_cpu_s()
        rolls = run(checkout, "dicecam", *GAME, "--source", film).count('"event": "roll"')
        beyond_s = _childrens_cpu_s() - before_s - decode_s
        share = f"1/{detector_s / beyond_s:.1f} of the detector's {detector_s:.1f} s"
        return f"{rolls} rolls; decoding took {decode_s:.1f} s, and all else {beyond_s:.1f} s: {share}"


def _childrens_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(checkout: Path, *command: object) -> str:
    """Run a command with the checkout's code, in the environment that runs this script."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PYTHONPATH": str(checkout), "PATH": path}
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=checkout, env=environment, capture_output=True, text=True, check=False)
    return done.stdout if done.returncode == 0 else f"FAILED: {done.stderr[-300:]}"


def score(checkout: Path, films: Path, slowdown: int | None = None) -> str:
    pace = ("--slowdown", slowdown) if slowdown else ()
    return run(checkout, SHARED / "bin/score", "physics", films, *pace)


def noisy(checkout: Path, slowdown: int) -> str:
    return run(checkout, "dicecam", "bench", "--only", "live", "--slowdown", slowdown, "--json")


STEPS: dict[str, Callable[[Bench, Path], str]] = {
    "noisy": lambda bench, checkout: noisy(checkout, PI_4),
    "staged": lambda bench, checkout: score(checkout, bench.films("staged"), PI_4),
    "physics": lambda bench, checkout: score(checkout, bench.films("physics"), PI_4),
    "zero": lambda bench, checkout: score(checkout, bench.films("staged"), ZERO_2_W),
    "zero-noisy": lambda bench, checkout: noisy(checkout, ZERO_2_W),
    "large": lambda bench, checkout: score(checkout, bench.films("physics", enlarged=True), PI_4),
    "large-replay": lambda bench, checkout: score(checkout, bench.films("physics", enlarged=True)),
    "cpu": Bench.cpu,
    "reading": lambda bench, checkout: run(checkout, "dicecam", "bench", "--only", "reading", "--json"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"all, or some of: {', '.join(STEPS)}")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="an older checkout to measure too")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="play only every Nth film")
    parser.add_argument("--work", type=Path, metavar="FOLDER", help="where to keep the films that are made")
    options = parser.parse_args()
    if unknown := set(options.steps) - set(STEPS):
        parser.error(f"there is no step {unknown.pop()}")
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench((options.work or Path(temporary)).resolve(), options.every)
        bench.work.mkdir(parents=True, exist_ok=True)
        for step in options.steps or STEPS:
            for checkout in (CHECKOUT, *([options.beside.resolve()] if options.beside else ())):
                began_s, result = time.monotonic(), " ".join(STEPS[step](bench, checkout).split())
                print(f"{step}, {checkout.name} ({time.monotonic() - began_s:.0f} s): {result}", flush=True)


if __name__ == "__main__":
    main()
