"""Builds the parts that `play`, `demo` and `serve` share, and has each closed when the command ends."""

from __future__ import annotations

import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from hardware.errors import GpioError, NoGpioError
from hardware.frames import Frame, FrameSource
from hardware.panel import Panel
from hardware.speaker import Speaker
from pi.loop.loop import Loop
from pi.loop.tray import Tray
from pi.outputs.lines import LinePrinter
from pi.outputs.panel import PanelOutput
from pi.outputs.printing import console
from pi.outputs.voice import Voice
from pi.settings import Settings
from pi.storage import Store

if TYPE_CHECKING:
    from calibration.calibrator import Calibrator
    from pi.web.server import Scoreboard

log = logging.getLogger(__name__)


def open_panel(stack: ExitStack, settings: Settings) -> Panel:
    """The buttons and LEDs on a Pi's pins or, on any other computer, a panel with nothing behind it."""
    from hardware import gpio

    try:
        panel = gpio.open_panel(settings.pins)
    except GpioError as error:
        if not isinstance(error, NoGpioError):
            log.warning("Going on without buttons and LEDs. %s", error)
        panel = Panel()
    return stack.enter_context(panel)


def watch_tray(
    stack: ExitStack,
    source: FrameSource,
    settings: Settings,
    store: Store | None,
    data: Path | None,
    *,
    for_scoreboard: bool = False,
    lent_out: Callable[[], bool] = lambda: False,
) -> tuple[Tray, Calibrator | None]:
    """Build the tray. Calibration and roll pictures are left out with no data folder and no scoreboard."""
    from pi.loop.watched_tray import WatchedTray
    from vision.reader import Reader

    reader = Reader()
    if data is None and not for_scoreboard:
        return WatchedTray(reader, settings.accept_placed), None

    from pi.assembly.calibrator import calibrator_for
    from pi.reports.recorder import FlightRecorder

    calibrator = calibrator_for(source, data, reader, settings.mains_hz, self_calibrate=for_scoreboard)
    stack.callback(calibrator.close)
    recorder = None
    if for_scoreboard:
        recorder = FlightRecorder(lambda: calibrator.in_use, settings.accept_placed)
        stack.callback(recorder.buffer.close)
    return WatchedTray(reader, settings.accept_placed, calibrator, store, lent_out, recorder), calibrator


def connect(stack: ExitStack, loop: Loop, panel: Panel, settings: Settings, speak: bool) -> None:
    """Join the buttons, lights, speaker and shutdown signals to the loop."""
    panel.listen(loop.press)
    lights = PanelOutput(panel, settings.buzzer)
    loop.add_output(lights)
    loop.settings.follow(lights.configure)
    if speak:
        speaker = Speaker(settings.espeak_voice, settings.words_per_minute, settings.volume)
        stack.callback(speaker.close)
        voice = Voice(speaker, settings, loop.store.colours)
        loop.add_output(voice)
        loop.settings.follow(voice.configure)
    if settings.mqtt.broker:
        _publish_to_mqtt(stack, loop, settings)
    for notice in loop.store.notices:
        loop.say(notice)
    stack.enter_context(on_signals(loop.close))


def _publish_to_mqtt(stack: ExitStack, loop: Loop, settings: Settings) -> None:
    try:
        from pi.outputs.mqtt import Mqtt
    except ImportError:
        log.warning("Going on without MQTT, which needs one more package: pip install 'paho-mqtt>=2.1'")
        return
    mqtt = Mqtt(settings.mqtt)
    stack.callback(mqtt.close)
    loop.add_output(mqtt)


def open_scoreboard(stack: ExitStack, loop: Loop, board: Scoreboard) -> str:
    """Start the web server, join it to the loop, and return its address."""
    board.start()
    stack.callback(board.close)
    loop.add_output(board)
    loop.pairing = board.pairing
    return board.url


def wants_board(as_json: bool) -> bool:
    return not as_json and sys.stdout.isatty()


def show_game(
    stack: ExitStack, loop: Loop, panel: Panel, as_json: bool, typed: Callable[[], str] | None = None
) -> None:
    """Draw a live scoreboard on a terminal, or print lines to anything else."""
    if not wants_board(as_json):
        loop.add_output(LinePrinter(as_json, on_closed=loop.close))
        return

    from pi.terminal.board import TerminalBoard

    board = TerminalBoard(loop.snapshot, panel, typed)
    loop.add_output(board)
    stack.enter_context(board.drawing(console()))


@contextmanager
def on_signals(close: Callable[[], None]) -> Iterator[None]:
    """Let Ctrl-C and SIGTERM end the command in good order. A second Ctrl-C ends it at once."""

    def handle(_number: int, _frame: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        close()

    numbers = [signal.SIGINT, signal.SIGTERM]
    # SIGHUP comes when a login drops, and nohup asks that it be ignored. Windows has no such signal.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def frames_until_signal(camera: FrameSource) -> Iterator[Iterator[Frame]]:
    """The camera's frames, which end in good order at Ctrl-C, so that what was seen so far can be used."""
    stopped = threading.Event()

    def stop() -> None:
        stopped.set()
        camera.interrupt()

    with on_signals(stop):
        yield takewhile(lambda _: not stopped.is_set(), camera.frames())
