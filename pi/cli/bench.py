"""`dicecam bench`: what reading and tracking cost on this machine."""

from dataclasses import asdict
from pathlib import Path

import click
from rich.table import Table

from pi.bench.reading import ReadingCost, measure_reading
from pi.bench.tracking import REPEATS, TrackingCost, measure_tracking
from pi.cli.common import console, json_option, print_json

EXAMPLES = """\b
Examples:
  dicecam bench
  dicecam bench --only reading
  dicecam bench --only tracking --source game.mp4 --json
"""


@click.command("bench", epilog=EXAMPLES)
@click.option(
    "--only", type=click.Choice(["reading", "tracking"]), help="Tracking takes minutes, reading seconds."
)
@click.option(
    "--source",
    type=click.Path(path_type=Path),
    metavar="FILM",
    help="A filmed game of Drop Dead, in place of a simulated one.",
)
@json_option
def command(only: str | None, source: Path | None, as_json: bool) -> None:
    """Time the reader and the tracker on one thread, beside OpenCV's SimpleBlobDetector."""
    reading = tracking = None
    with console(stderr=True).status("Timing the reader") as status:
        if only != "tracking":
            reading = measure_reading(source)
        if only != "reading":
            tracking = measure_tracking(source, on_step=status.update)
    if as_json:
        costs = {"reading": reading, "tracking": tracking}
        print_json({name: asdict(cost) for name, cost in costs.items() if cost})
        return
    if reading:
        console().print(_reading_table(reading))
    if tracking:
        console().print(_tracking_table(tracking))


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
