"""Time each stage of the reader, beside OpenCV's blob detector on the same frames, on one thread."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2

from hardware.sources import open_source
from pi.bench.memory import peak_mb
from pi.errors import DicecamError
from vision.reader import Reader
from vision.reader.pyramid import Pyramid
from vision.reader.verdict import decide
from vision.reading import Image
from vision.simulator import STYLES, Rig, still

ROUNDS = 7
FRAMES = 5


@dataclass(frozen=True)
class ReadingCost:
    """Milliseconds of CPU for one picture: the mean over the pictures of each one's median round."""

    find_ms: float
    faces_ms: float  # This covers the face reader and the pip check.
    verdict_ms: float
    read_ms: float  # The picture is 960x720, with five dice of known size.
    detector_ms: float
    lone_ms: float  # The picture is a 1600x1200 photo, with no hint of the dice's size.
    frames: int
    peak_mb: float


def _median_ms(job: Callable[[], object]) -> float:
    job()  # The first run sets up buffers.
    times = []
    for _ in range(ROUNDS):
        start_s = time.thread_time()
        job()
        times.append(time.thread_time() - start_s)
    return 1000 * statistics.median(times)


def _stages_ms(reader: Reader, frame: Image, size: float, photo: Image) -> Sequence[float]:
    pyramid, detector = Pyramid(frame), cv2.SimpleBlobDetector.create()
    proposals = reader.find(pyramid, size)
    candidates = reader.examine(pyramid, proposals)
    jobs: tuple[Callable[[], object], ...] = (
        lambda: reader.find(Pyramid(frame), size),
        lambda: reader.examine(pyramid, proposals),
        lambda: decide(candidates, frame),
        lambda: reader.read(frame, size),
        lambda: detector.detect(frame),
        lambda: reader.read(photo),
    )
    return [_median_ms(job) for job in jobs]


def _pictures(film: Path | None) -> Iterator[Image]:
    if film is None:
        for seed, style in enumerate(STYLES.values()):
            yield still([(seed + die) % 6 + 1 for die in range(5)], Rig(width=960, height=720), style, seed)[
                0
            ]
        return
    with open_source(str(film)) as source:
        for frame in islice(source.frames(), 0, None, 15):
            yield cv2.resize(frame.image, None, fx=(zoom := 960 / max(frame.image.shape)), fy=zoom)


def measure_reading(film: Path | None = None) -> ReadingCost:
    """On frames that show five dice, from `film` or from the simulator."""
    cv2.setNumThreads(1)
    reader, rows = Reader(), []
    for frame in _pictures(film):
        if len(dice := reader.read(frame).dice) == 5:
            photo = cv2.resize(frame, None, fx=1600 / 960, fy=1600 / 960)
            rows.append(_stages_ms(reader, frame, statistics.mean(die.size for die in dice), photo))
        if len(rows) == FRAMES:
            break
    if not rows:
        raise DicecamError(f"{film} never shows five dice. Give a film of Drop Dead, or leave out --source.")
    find, faces, verdict, read, detector, lone = map(statistics.mean, zip(*rows, strict=True))
    return ReadingCost(find, faces, verdict, read, detector, lone, len(rows), peak_mb())
