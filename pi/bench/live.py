"""Measure how soon a throw is scored under a camera that does not wait, and the memory that it takes."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from calibration.file import FILE_NAME
from pi.bench.tracking import REPEATS, run_probe

THROWS = 5
LONG_CPU_SHARE, LONG_TOP_PACE = 0.6, 10.0  # The long game is hurried as far as this computer keeps up.


@dataclass(frozen=True)
class LiveCost:
    """A delay is from the last die's rest to the roll's event, and None if there was no such roll."""

    slowdown: float
    throws: int
    right: int
    false: int
    questions: int
    median_ms: float | None
    worst_ms: float | None
    first_ms: float | None  # This is the first throw after a start with an empty data folder.
    calibrated_first_ms: float | None  # This start has the calibration that the long game stored.
    lost_share: float  # This share of the frames was not taken in time.
    peak_mb: float
    long_slowdown: float
    long_throws: int
    long_right: int
    long_peak_mb: float


def measure_live(slowdown: float = 1.0, on_step: Callable[[str], None] = lambda step: None) -> LiveCost:
    """The film runs `slowdown` times as fast, so by its clock all work takes that many times as long."""
    on_step("Filming a simulated game")
    # A disk's delays would be multiplied too, so a slowed game is stored in memory.
    with _filmed(THROWS) as film, _temporary("/dev/shm" if slowdown > 1 else film) as data:
        on_step("Playing it live")
        game = _play(film, data / "short", THROWS, slowdown)
        on_step(f"Playing it {REPEATS} times over")
        pace = min(max(LONG_CPU_SHARE * (1 - game["lost_share"]) / game["cpu_share"], 1.0), LONG_TOP_PACE)
        long = _play(film, data / "long", THROWS * REPEATS, pace)
        on_step("Starting again with its calibration")
        calibrated = (data / "long" / FILE_NAME).exists()
        restart_ms = _play(film, data / "long", 1, slowdown)["delays_ms"][0] if calibrated else None
    delays_ms = _scored(game)
    return LiveCost(
        slowdown=slowdown,
        throws=THROWS,
        right=len(delays_ms),
        false=game["false"],
        questions=game["questions"],
        median_ms=statistics.median(delays_ms) if delays_ms else None,
        worst_ms=max(delays_ms, default=None),
        first_ms=game["delays_ms"][0],
        calibrated_first_ms=restart_ms,
        lost_share=game["lost_share"],
        peak_mb=game["peak_mb"],
        long_slowdown=pace,
        long_throws=THROWS * REPEATS,
        long_right=len(_scored(long)),
        long_peak_mb=long["peak_mb"],
    )


def rest_to_score_ms() -> float | None:
    """A quick measure: one throw is shown twice, and the sooner score counts. None if neither is scored."""
    with _filmed(1) as film:
        return min(_scored(_play(film, film / "data", 2, 1.0)), default=None)


@contextmanager
def _temporary(parent: str | Path) -> Iterator[Path]:
    with TemporaryDirectory(prefix="dicecam-bench-", dir=parent if Path(parent).is_dir() else None) as folder:
        yield Path(folder)


@contextmanager
def _filmed(throws: int) -> Iterator[Path]:
    with _temporary("/var/tmp") as folder:  # Raspberry Pi OS keeps /tmp in memory
        run_probe("film-live", str(folder), str(throws))
        yield folder


def _play(film: Path, data: Path, throws: int, pace: float) -> dict[str, Any]:
    return run_probe("live", str(film), str(data), str(throws), str(pace))[-1]


def _scored(game: dict[str, Any]) -> list[float]:
    return [delay_ms for delay_ms in game["delays_ms"] if delay_ms is not None]
