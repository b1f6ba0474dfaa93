"""`dicecam rolls`: report each throw, with no game."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import click

from hardware.frames import FrameSource
from hardware.sources import is_live, open_source
from pi import assembly
from pi.cli.common import SOURCES, data_option, json_option, note, print_json
from pi.loop.tray import Tray
from pi.paths import data_folder
from pi.settings import load_settings
from vision.tracking import Event, Question, Throw

MOST_DICE = 40
EXAMPLES = """\b
Examples:
  dicecam rolls picamera
  dicecam rolls webcam:0 --dice 2
  dicecam rolls throws.mp4 --json
"""


@click.command(epilog=EXAMPLES, help=f"Report each throw seen in SOURCE: {SOURCES}.")
@click.argument("source")
@click.option(
    "--dice",
    type=click.IntRange(1, MOST_DICE),
    metavar="N",
    help="Wait for N thrown dice. Without it, a throw is whatever comes to rest together.",
)
@data_option
@json_option
def command(source: str, dice: int | None, data: Path | None, as_json: bool) -> None:
    from pi.learning import Learning
    from pi.loop.watched_tray import WatchedTray
    from vision.reader import Reader

    data = data_folder(data, live=is_live(source))
    settings = load_settings(data)
    throws, stopped = 0, threading.Event()
    with ExitStack() as stack:
        camera = stack.enter_context(open_source(source, settings.camera, data))
        stack.enter_context(assembly.on_signals(stopped.set))
        reader, learning = Reader(), None
        if data:
            learning = Learning(data, reader, source=camera, mains_hz=settings.mains_hz)
            stack.callback(learning.close)
        tray = WatchedTray(reader, settings.accept_placed, learning)
        tray.expect(dice)
        if camera.live:
            note("Watching the tray. Ctrl-C ends it.")
        for event, frame in _events(camera, tray, stopped):
            throws += isinstance(event, Throw)
            _report(event, frame, as_json)
    if not (throws or as_json):
        note("No throw was seen.")


def _events(camera: FrameSource, tray: Tray, stopped: threading.Event) -> Iterator[tuple[Event, int]]:
    """Yield what the tracker says, with the number of the newest frame."""
    index = 0
    camera.skip_unless(tray.wants)
    for frame in camera.frames():
        if stopped.is_set():
            return
        index = frame.index
        if camera.live:
            tray.watch(frame, wake=lambda: None)  # what it finds is collected with the next frame
        if event := tray.see(frame):
            yield event, index
        for notice in tray.take_notices():
            note(notice)
    if event := tray.finish():
        yield event, index


def _report(event: Event, frame: int, as_json: bool) -> None:
    if isinstance(event, Throw):
        if as_json:
            print_json({"event": "roll", "values": list(event.values), "frame": frame})
        else:
            click.echo(f"Frame {frame}: {' '.join(map(str, event.values))}")
    elif isinstance(event, Question):
        if as_json:
            print_json({"event": "question", "reason": event.reason, "frame": frame})
        else:
            click.echo(f"Frame {frame}: not sure. {event.reason}")
