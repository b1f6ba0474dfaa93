"""`dicecam rolls`: report each throw, with no game."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import click

from pi import assembly
from pi.assembly.throws import MOST_DICE, open_tray, tray_events
from pi.cli.common import SOURCES_HELP, data_option, json_option
from pi.outputs.printing import note, print_json
from vision.tracking import Event, Question, Throw

EXAMPLES = """\b
Examples:
  dicecam rolls picamera
  dicecam rolls webcam:0 --dice 2
  dicecam rolls throws.mp4 --json
"""


@click.command(epilog=EXAMPLES, help=f"Report each throw seen in SOURCE: {SOURCES_HELP}.")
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
    throws = 0
    for event, frame in throws_until_stopped(source, dice, data, "Watching the tray. Ctrl-C ends it."):
        throws += isinstance(event, Throw)
        _report(event, frame, as_json)
    if not (throws or as_json):
        note("No throw was seen.")


def throws_until_stopped(
    source: str, dice: int | None, data: Path | None, greeting: str
) -> Iterator[tuple[Event, int]]:
    """Yield each event and its frame, until a film ends or Ctrl-C. A live camera first gives `greeting`."""
    stopped = threading.Event()
    with ExitStack() as stack:
        camera, tray = open_tray(stack, source, data)
        stack.enter_context(assembly.on_signals(stopped.set))
        tray.expect(dice)
        if camera.live:
            note(greeting)
        yield from tray_events(camera, tray, note, stopped.is_set)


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
