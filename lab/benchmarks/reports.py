"""What keeping frames for reports costs, and how often a report replays as the throw went.

python -m lab.benchmarks.reports [--rigs N] [--width PIXELS] [FILM...]
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import cv2

from calibration.file import Calibration
from hardware.frames import Frame
from hardware.sources import open_source
from pi.assembly.replay import replay
from pi.loop.watched_tray import WatchedTray
from pi.reports import file
from pi.reports.buffer import FrameBuffer
from pi.reports.recorder import FlightRecorder
from vision.reader import Reader
from vision.simulator import SimTable, habits, random_rig, random_style
from vision.tracking import Question, Throw

THROWS = 3


class TimedBuffer(FrameBuffer):
    cpu_s = 0.0

    def add(self, *frame: Any) -> None:
        start_s = time.process_time()  # A file's frames are compressed before `add` returns.
        super().add(*frame)
        self.cpu_s += time.process_time() - start_s


def simulated(seed: int, width: int) -> Iterator[Frame]:
    rig = replace(random_rig(seed), width=width, height=width * 9 // 16, fps=30)
    table = SimTable(rig, random_style(seed), seed)
    table.wait(0.5)
    for _ in range(THROWS):
        habits.pick_up(table)
        table.wait(0.5)
        habits.throw(table, 5)
        table.wait(2)
    return (Frame(index, time_s, image) for index, (image, time_s) in enumerate(table.frames()))


def measure(name: str, frames: Iterator[Frame], dice: int | None) -> None:
    recorder = FlightRecorder(Calibration, accept_placed=True)
    recorder.buffer = timed = TimedBuffer()
    tray = WatchedTray(Reader(), recorder=recorder)
    tray.expect(dice)
    events = [tray.see(frame) for frame in frames]
    heard = sum(isinstance(event, Throw | Question) for event in events)
    reports = [recorder.report("nothing", back=back + 1) for back in range(min(heard, THROWS))]
    print(
        f"{name}: {1000 * timed.cpu_s / len(events):.2f} ms a frame over {len(events)} frames, "
        f"{sum(replay(report).same for report in reports)} of {len(reports)} the same, "
        f"largest {max((len(file.pack(report)) for report in reports), default=0) / 1e6:.1f} MB",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", nargs="*")
    parser.add_argument("--rigs", type=int, default=2)
    parser.add_argument("--width", type=int, default=1536)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for seed in range(options.rigs):
        measure(f"rig {seed}", simulated(seed, options.width), 5)
    for film in options.films:
        with open_source(film) as source:
            measure(film, source.frames(), None)
