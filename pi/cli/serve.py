"""`dicecam serve`: the appliance, game after game."""

import os
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

import scoring
from hardware.board import board_model
from hardware.closing import driver_hangs
from hardware.frames import FrameSource
from hardware.sources import PI_CAMERA, WEBCAM, is_live, open_source
from pi import assembly
from pi.cli.browser import LOOPBACK, free_port, open_browser
from pi.cli.common import SOURCES_HELP, data_option, find_rulebooks, json_option, note
from pi.loop.loop import Loop
from pi.outputs.lines import LinePrinter
from pi.outputs.threaded import ThreadedOutput
from pi.settings import FILE_NAME, Settings, SettingsError, load_settings
from pi.storage import Store
from pi.system.paths import data_folder
from pi.system.watchdog import Watchdog

EXAMPLES = """\b
Examples:
  dicecam serve
  dicecam serve --local
  dicecam serve --source webcam --port 8000
  dicecam serve --source turn.mp4 --host 127.0.0.1 --data ~/dice
"""
AIMING = """\
Point the camera down at a plain patch of table, from about 30 cm.
You can see what it sees at {url}
Then open Play, and throw. Ctrl-C ends it."""


@click.command(epilog=EXAMPLES)
@click.option("--source", metavar="SOURCE", help=f"{SOURCES_HELP}. The default is in the settings.")
@click.option("--host", metavar="HOST", help="The address to listen on. The default is every network.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The scoreboard's port (8080).")
@click.option(
    "--local", is_flag=True, help="Play on this computer: its webcam, and its browser with no pairing."
)
@data_option
@json_option
def command(
    source: str | None, host: str | None, port: int | None, local: bool, data: Path | None, as_json: bool
) -> None:
    """Run the camera, buttons, LEDs and scoreboard until stopped.

    It goes on with the last game. A camera that is missing or fails is a fault to show, and is tried again.
    """
    if local and host:
        raise click.UsageError("--local needs no pairing, so it is for this computer alone: leave out --host")
    data = data_folder(data, live=source is None or is_live(source))
    find_rulebooks(data)
    settings = load_settings(data)
    if local:
        settings = _for_this_computer(settings)
    settings = replace(
        settings,
        source=settings.source if source is None else source,
        host=host or settings.host,
        port=settings.port if port is None else port,
    )
    if settings.source == "keys":
        raise click.UsageError("serve takes no keys: enter rolls on the scoreboard, or use 'dicecam play'")
    with ExitStack() as stack:
        _serve(stack, settings, data, as_json, local)


def _for_this_computer(settings: Settings) -> Settings:
    """The settings of --local. Speech is left to the browser, as a laptop seldom has espeak-ng."""
    source = WEBCAM if settings.source == PI_CAMERA and board_model() is None else settings.source
    return replace(settings, source=source, host=LOOPBACK, port=free_port(settings.port), speech=False)


def _serve(stack: ExitStack, settings: Settings, data: Path | None, as_json: bool, local: bool) -> None:
    from hardware.reopening import ReopeningCamera
    from hardware.sharing import SharedCamera
    from pi.outputs.address import announce_address

    camera: ReopeningCamera | None = None
    camera_options = settings.camera

    def open_camera() -> FrameSource:
        if not driver_hangs():  # else the watchdog runs out, and systemd's restart frees the camera
            watchdog.camera_answered(time.monotonic())
        return open_source(settings.source, camera_options)

    def follow_mains(changed: Settings) -> None:
        nonlocal camera_options
        if camera and changed.camera != camera_options:
            camera_options = changed.camera
            camera.reopen()

    watchdog = Watchdog(os.environ)
    store = stack.enter_context(Store.open(data))
    panel = assembly.open_panel(stack, settings)
    source: FrameSource
    if is_live(settings.source):
        source = camera = ReopeningCamera(open_camera, lambda reason: loop.report_fault("camera", reason))
    else:
        source = open_source(settings.source)
    shared = SharedCamera(source, panel) if data and source.live else None
    source = stack.enter_context(shared or source)
    tray, calibrator = assembly.watch_tray(
        stack,
        source,
        settings,
        store,
        data,
        for_scoreboard=True,
        lent_out=lambda: bool(shared and shared.paused),
    )

    stored = store.resume()
    game = stored or _first_game(settings)
    if stored is None:
        store.start(game)
    loop: Loop = Loop(store, game, tray, settings)
    assembly.connect(stack, loop, panel, settings, speak=source.live)
    loop.settings.follow(follow_mains)
    lines = ThreadedOutput(LinePrinter(as_json))
    stack.callback(lines.close)
    loop.add_output(lines)

    url = assembly.open_scoreboard(
        stack, loop, data, settings.host, settings.port, calibrator, paired=local, camera=shared, panel=panel
    )
    note(f"The scoreboard is at {url}")
    if local:
        note(AIMING.format(url=f"{url}#setup"))
        open_browser(f"{url}#setup")
    else:
        ended = threading.Event()
        stack.callback(ended.set)
        announce_address(url, settings.host, loop.say, ended)
    loop.watchdog = watchdog
    watchdog.ready()
    stack.callback(watchdog.stopping)
    loop.run(source, resumed=stored is not None, outlive_source=True)


def _first_game(settings: Settings) -> scoring.Game:
    try:
        return scoring.new_game(settings.game, settings.players, settings.rules, settings.first)
    except scoring.ScoringError as error:
        raise SettingsError(f"The game in {FILE_NAME} can't start. {error}") from error
