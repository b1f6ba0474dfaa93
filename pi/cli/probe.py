"""Run one job in a process of its own, and print its CPU time and peak memory as the last line."""

import json
import sys
import time
from pathlib import Path

from pi.bench.memory import peak_mb
from pi.system.allocator import keep_freed_memory


def decode(film: str, detect: bool) -> dict[str, float]:
    import cv2

    from hardware.sources import open_source

    cv2.setNumThreads(1)
    detector = cv2.SimpleBlobDetector.create()
    frames, seconds, detector_s, start_s = 0, 0.0, 0.0, time.process_time()
    with open_source(film) as source:
        for frame in source.frames():
            frames, seconds = frames + 1, frame.time_s
            if detect:
                before_s = time.thread_time()
                detector.detect(frame.image)
                detector_s += time.thread_time() - before_s
    cpu_s = detector_s if detect else time.process_time() - start_s
    return {"frames": frames, "seconds": seconds, "cpu_s": cpu_s}


def main(job: str, *arguments: str) -> None:
    """Each job imports only what it needs, since start-up is part of what is measured."""
    keep_freed_memory()
    if job == "film":
        from pi.bench.film import film_game

        film_game(Path(arguments[0]), float(arguments[1]))
    elif job == "film-live":
        from pi.bench.live_film import film_throws

        film_throws(Path(arguments[0]), int(arguments[1]))
    elif job == "live":
        from pi.assembly.live_game import play_live

        film, data, throws, pace = arguments
        print(json.dumps(play_live(Path(film), Path(data), int(throws), float(pace))))
    elif job in ("decode", "detect"):
        print(json.dumps(decode(arguments[0], detect=job == "detect")))
    else:
        run_command([job, *arguments])


def run_command(arguments: list[str]) -> None:
    from pi.cli import run

    if status := run(arguments):
        sys.exit(status)
    print(json.dumps({"cpu_s": time.process_time(), "peak_mb": peak_mb()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
