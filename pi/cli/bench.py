"""`dicecam bench`: what reading, tracking and live play cost on this machine."""

from dataclasses import asdict
from pathlib import Path

import click
from rich.table import Table

from pi.bench.live import LiveCost, measure_live
from pi.bench.reading import ReadingCost, measure_reading
from pi.bench.tracking import REPEATS, TrackingCost, measure_tracking
from pi.cli.common import json_option
from pi.outputs.printing import console, print_json

EXAMPLES = """\b
Examples:
  dicecam bench
  dicecam bench --only reading
  dicecam bench --only tracking --source game.mp4 --json
  dicecam bench --only live --slowdown 10
"""


@click.command("bench", epilog=EXAMPLES)
@click.option(
    "--only",
    type=click.Choice(["reading", "tracking", "live"]),
    help="Tracking takes minutes, reading seconds. Live play is measured only when asked for.",
)
@click.option(
    "--source",
    type=click.Path(path_type=Path),
    metavar="FILM",
    help="A filmed game of Drop Dead, in place of a simulated one.",
)
@click.option(
    "--slowdown",
    type=float,
    metavar="N",
    help="With --only live: as on a computer N times slower, up to 100.",
)
@json_option
def command(only: str | None, source: Path | None, slowdown: float | None, as_json: bool) -> None:
    """Time the reader and the tracker on one thread, beside OpenCV's SimpleBlobDetector.

    --only live times a game under a simulated camera that does not wait, from the dice's rest to the score.
    """
    _check_options(only, source, slowdown)
    reading = tracking = live = None
    with console(stderr=True).status("Timing the reader") as status:
        if only in (None, "reading"):
            reading = measure_reading(source)
        if only in (None, "tracking"):
            tracking = measure_tracking(source, on_step=status.update)
        if only == "live":
            live = measure_live(slowdown or 1.0, status.update)
    if as_json:
        costs = {"reading": reading, "tracking": tracking, "live": live}
        print_json({name: asdict(cost) for name, cost in costs.items() if cost})
        return
    if reading:
        console().print(_reading_table(reading))
    if tracking:
        console().print(_tracking_table(tracking))
    if live:
        console().print(_live_table(live))


def _check_options(only: str | None, source: Path | None, slowdown: float | None) -> None:
    if slowdown is not None and only != "live":
        raise click.UsageError("--slowdown is for live play: add --only live")
    if slowdown is not None and not 1 <= slowdown <= 100:
        raise click.UsageError("--slowdown must be from 1 to 100")
    if source and only == "live":
        raise click.UsageError(
            "--only live must know when the dice rest, so it films its own game: leave out --source"
        )


def _table(title: str, caption: str, detector_ms: float, rows: dict[str, float]) -> Table:
    table = Table(title=title, caption=caption, title_justify="left", caption_justify="left")
    table.add_column("")
    table.add_column("CPU ms", justify="right")
    table.add_column("x detector", justify="right")
    for name, ms in (rows | {"SimpleBlobDetector, one frame": detector_ms}).items():
        table.add_row(name, f"{ms:.2f}", f"{ms / detector_ms:.2f}")
    return table


def _reading_table(cost: ReadingCost) -> Table:
    rows = {
        "Five dice of known size, 960x720": cost.read_ms,
        "  finder": cost.find_ms,
        "  face reader and pip check": cost.faces_ms,
        "  verdict": cost.verdict_ms,
        "A lone photo, 1600x1200": cost.lone_ms,
    }
    caption = f"Mean of {cost.frames} frames. Peak memory {cost.peak_mb:.0f} MB."
    return _table("Reading", caption, cost.detector_ms, rows)


def _tracking_table(cost: TrackingCost) -> Table:
    rows = {"Decoding a frame": cost.decode_ms, "All the rest of dicecam play": cost.command_ms}
    caption = f"{cost.rolls} rolls in {cost.seconds:.0f} s. Peak memory {cost.peak_mb:.0f} MB"
    if cost.long_peak_mb:
        caption += f", and {cost.long_peak_mb:.0f} MB for a replay {REPEATS} times as long"
    return _table("Tracking", f"{caption}.", cost.detector_ms, rows)


def _live_table(cost: LiveCost) -> Table:
    slowed = f", {cost.slowdown:g} times slower" if cost.slowdown > 1 else ""
    table = Table(title=f"Live play at 1536x864{slowed}", title_justify="left", show_header=False)
    table.add_column()
    table.add_column(justify="right")
    table.add_row("Throws scored rightly", f"{cost.right} of {cost.throws}")
    table.add_row("False rolls", str(cost.false))
    table.add_row("Questions", str(cost.questions))
    delays_ms = {
        "From rest to score, median": cost.median_ms,
        "  worst": cost.worst_ms,
        "  first after a start": cost.first_ms,
        "  first after a start with a calibration": cost.calibrated_first_ms,
    }
    for name, delay_ms in delays_ms.items():
        table.add_row(name, "no score" if delay_ms is None else f"{delay_ms:.0f} ms")
    table.add_row("Frames lost", f"{cost.lost_share:.0%}")
    table.add_row("Peak memory", f"{cost.peak_mb:.0f} MB")
    long = (
        f"  over {cost.long_throws} throws, {cost.long_slowdown:.0f} times slower ({cost.long_right} right)"
    )
    table.add_row(long, f"{cost.long_peak_mb:.0f} MB")
    return table
