"""`dicecam record`: frames, their times and the button presses, in one file to replay."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import click
from rich.progress import Progress, SpinnerColumn, TextColumn

from hardware.frames import Frame
from hardware.sources import is_live, open_source
from pi import assembly
from pi.cli.common import SOURCES_HELP, data_option, json_option
from pi.errors import DicecamError
from pi.outputs.printing import console, print_json
from pi.settings import load_settings
from pi.system.paths import data_folder

LIVE_S = 300.0  # A recording that is forgotten must not fill the card that the games are on.
EXAMPLES = """\b
Examples:
  dicecam record bug.dicecam --seconds 30
  dicecam record turn.dicecam --source webcam
  dicecam play drop-dead --players Ann,Ben --source bug.dicecam
"""


@click.command(epilog=EXAMPLES)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--source", metavar="SOURCE", help=f"{SOURCES_HELP}. The default is in the settings.")
@click.option("--seconds", type=float, metavar="N", help=f"When to stop. A camera's default is {LIVE_S:.0f}.")
@click.option("--lossless", is_flag=True, help="Keep every pixel exactly, in a far larger file.")
@data_option
@json_option
def command(
    file: Path, source: str | None, seconds: float | None, lossless: bool, data: Path | None, as_json: bool
) -> None:
    """Record the tray and the buttons to FILE, until Ctrl-C.

    It works while `dicecam serve` runs. Give FILE to any command as its source, or attach it to a bug report.
    """
    from hardware.borrowing import BorrowedCamera
    from hardware.recording import Recorder

    if seconds is not None and not seconds > 0:
        raise click.UsageError("--seconds must be more than 0")
    data = data_folder(data, live=source is None or is_live(source))
    settings = load_settings(data)
    with ExitStack() as stack:
        camera = stack.enter_context(
            open_source(settings.source if source is None else source, settings.camera, data)
        )
        recorder = stack.enter_context(Recorder(file, lossless=lossless))
        # Frames that are borrowed from `serve` already carry its button presses.
        if camera.live and not isinstance(camera, BorrowedCamera):
            assembly.open_panel(stack, settings).listen(recorder.press)
        progress = stack.enter_context(_progress())
        task, length_s = progress.add_task("Recording"), 0.0
        frames = stack.enter_context(assembly.frames_until_signal(camera))
        for frame, length_s in _timed(frames, seconds or (LIVE_S if camera.live else math.inf)):
            recorder.add(frame)
            progress.update(task, description=f"Recording: {length_s:.0f} s. Ctrl-C ends it.")
    if not recorder.frame_count:
        raise DicecamError("No frame came, so nothing was recorded. Run 'dicecam doctor'.")
    _report(file, recorder.frame_count, length_s, as_json)


def _timed(frames: Iterator[Frame], limit_s: float) -> Iterator[tuple[Frame, float]]:
    """Yield each frame with the seconds since the first, up to the limit."""
    start_s = None
    for frame in frames:
        start_s = frame.time_s if start_s is None else start_s
        if frame.time_s - start_s >= limit_s:
            return
        yield frame, frame.time_s - start_s


def _progress() -> Progress:
    errors = console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}")
    return Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)


def _report(file: Path, frames: int, length_s: float, as_json: bool) -> None:
    size = file.stat().st_size
    if as_json:
        print_json({"file": str(file), "frames": frames, "seconds": round(length_s, 3), "bytes": size})
    else:
        click.echo(f"Recorded {frames} frames ({length_s:.1f} s, {size / 1e6:.1f} MB) to {file}.")
