"""`dicecam serve`: the appliance, game after game."""

from __future__ import annotations

import os
import threading
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

import scoring
from hardware.board import board_model
from hardware.frames import FrameSource, Image
from hardware.sources import PI_CAMERA, WEBCAM, is_live, open_source
from pi import assembly
from pi.assembly.service_camera import ServiceCamera
from pi.cli.common import SOURCES_HELP, data_option, find_rulebooks, json_option
from pi.connecting.network_watch import NetworkWatch
from pi.connecting.scanner import Scanner
from pi.loop.loop import Loop
from pi.outputs.address import address_words, announce_address
from pi.outputs.lines import LinePrinter
from pi.outputs.printing import note
from pi.outputs.threaded import ThreadedOutput
from pi.settings import FILE_NAME, Settings, SettingsError, load_settings
from pi.storage import Store
from pi.system.admin import find_admin
from pi.system.browser import LOOPBACK, free_port, open_browser
from pi.system.paths import data_folder
from pi.system.watchdog import Watchdog
from scoring import hangs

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
    "--extra-port",
    type=click.IntRange(0, 65535),
    metavar="N",
    envvar="DICECAM_EXTRA_PORT",
    help="Listen on this port as well, if it is free. The installed service uses 80.",
)
@click.option(
    "--local", is_flag=True, help="Play on this computer: its webcam, and its browser with no pairing."
)
@data_option
@json_option
def command(
    source: str | None,
    host: str | None,
    port: int | None,
    extra_port: int | None,
    local: bool,
    data: Path | None,
    as_json: bool,
) -> None:
    """Run the camera, buttons, LEDs and scoreboard until stopped.

    It goes on with the last game. A camera that is missing or fails is a fault to show, and is tried again.
    """
    if local and host:
        raise click.UsageError("--local needs no pairing, so it is for this computer alone: leave out --host")
    data = data_folder(data, live=source is None or is_live(source))
    hangs.watch_for_hangs(data)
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
        _serve(stack, settings, data, extra_port, as_json, local)


def _for_this_computer(settings: Settings) -> Settings:
    """The settings of --local. Speech is left to the browser, as a laptop seldom has espeak-ng."""
    source = WEBCAM if settings.source == PI_CAMERA and board_model() is None else settings.source
    return replace(settings, source=source, host=LOOPBACK, port=free_port(settings.port), speech=False)


def _serve(
    stack: ExitStack,
    settings: Settings,
    data: Path | None,
    extra_port: int | None,
    as_json: bool,
    local: bool,
) -> None:
    from hardware.sharing import SharedCamera
    from pi.web.server import Scoreboard

    def not_for_the_game() -> bool:
        """Whether the tray is in use by another command, or by a phone that shows its code."""
        # A phone causes no pause during a question: that would drop the question that it came to answer.
        return bool(shared and shared.paused) or (scanner.phone_in_view and not loop.snapshot.question)

    watchdog = Watchdog(os.environ)
    store = stack.enter_context(Store.open(data))
    panel = assembly.open_panel(stack, settings)
    camera = ServiceCamera(settings, watchdog, lambda reason: loop.report_fault("camera", reason))
    source: FrameSource = camera if is_live(settings.source) else open_source(settings.source)
    shared = SharedCamera(source, panel) if data and source.live else None
    source = stack.enter_context(shared or source)
    scanner = Scanner(lambda: _newest_picture(loop))
    tray, calibrator = assembly.watch_tray(
        stack, source, settings, store, data, for_scoreboard=True, lent_out=not_for_the_game
    )

    stored = store.resume()
    game = stored or _first_game(settings)
    if stored is None:
        store.start(game)
    loop: Loop = Loop(store, game, tray, settings)
    assembly.connect(stack, loop, panel, settings, speak=source.live)
    for notice in hangs.reports():
        loop.say(notice)
    loop.settings.follow(camera.configure)
    lines = ThreadedOutput(LinePrinter(as_json))
    stack.callback(lines.close)
    loop.add_output(lines)

    stack.enter_context(scanner.running())
    board = Scoreboard(
        loop,
        data,
        settings.host,
        settings.port,
        calibrator,
        paired=local,
        camera=shared,
        panel=panel,
        scanner=scanner,
        extra_port=extra_port,
    )
    assembly.open_scoreboard(stack, loop, board)
    note(f"The scoreboard is at {board.url}")
    if local:
        note(AIMING.format(url=f"{board.url}#setup"))
        open_browser(f"{board.url}#setup")
    else:
        _tell_the_address(stack, loop, scanner, board.url, settings.host)
    loop.watchdog = watchdog
    watchdog.ready()
    stack.callback(watchdog.stopping)
    loop.run(source, resumed=stored is not None, outlive_source=True)


def _newest_picture(loop: Loop) -> Image | None:
    sight = loop.sight
    return sight.image if sight and "camera" not in loop.snapshot.faults else None


def _tell_the_address(stack: ExitStack, loop: Loop, scanner: Scanner, url: str, host: str) -> None:
    """The installed service knows when it has a network, so it says the address then, and asks for one."""
    if admin := find_admin():
        assert loop.recorder  # A tray that has a scoreboard always has one.
        address = partial(address_words, url, host)
        watch = NetworkWatch(admin, scanner, loop.announce, address, loop.recorder.buffer.forget)
        stack.enter_context(watch.running())
    if admin is None or admin.network() is None:
        ended = threading.Event()
        stack.callback(ended.set)
        announce_address(url, host, loop.say, ended)


def _first_game(settings: Settings) -> scoring.Game:
    try:
        return scoring.new_game(settings.game, settings.players, settings.rules, settings.first)
    except scoring.ScoringError as error:
        raise SettingsError(f"The game in {FILE_NAME} can't start. {error}") from error
