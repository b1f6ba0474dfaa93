"""Runs a real `dicecam` command on mock pins in this process, while a second thread acts at the table."""

import io
import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout

from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from hardware.panel import Pins
from pi.cli import run
from tests.support.evening import move_text
from tests.support.waiting import wait_until

PATIENCE_S = 120


class Appliance(io.TextIOBase):
    """Also stands in for standard output, to note what the LEDs show as each roll is announced."""

    def __init__(self, data, monkeypatch):
        self.data = data
        self.pins = MockFactory()
        self.lines, self.lit_at_rolls = [], []
        self.messages = io.StringIO()
        self._ended = threading.Event()
        monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
        monkeypatch.setattr(Device, "pin_factory", self.pins)
        self.set_camera(width=640)

    def set_camera(self, width):
        (self.data / "settings.toml").write_text(f"[camera]\nwidth = {width}\n[sound]\nspeech = false\n")

    def run(self, *arguments, meanwhile):
        """Return the exit status. Once `meanwhile` returns, the command gets SIGTERM."""

        def act():
            try:
                self.wait_for(lambda: self.of("start"))
                meanwhile()
            finally:
                if not self._ended.is_set():
                    signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)

        self.lines.clear()
        self._ended.clear()
        before = signal.signal(signal.SIGTERM, lambda *_: None)
        try:
            with ThreadPoolExecutor(1) as pool, redirect_stdout(self), redirect_stderr(self.messages):
                acting = pool.submit(act)
                try:
                    status = run([*arguments, "--data", str(self.data), "--json"])
                finally:
                    self._ended.set()
        finally:
            signal.signal(signal.SIGTERM, before)
        acting.result()
        return status

    def serve(self, meanwhile, *arguments):
        return self.run("serve", "--host", "127.0.0.1", "--port", "0", *arguments, meanwhile=meanwhile)

    def wait_for(self, condition):
        wait_until(lambda: condition() or self._ended.is_set(), PATIENCE_S)
        assert condition(), f"the command ended early: {self.messages.getvalue()}"

    def write(self, text):
        line = json.loads(text)
        if line["event"] == "roll":
            self.lit_at_rolls.append(self.lit)
        self.lines.append(line)
        return len(text)

    def of(self, *kinds):
        return [line for line in self.lines if line["event"] in kinds]

    @property
    def moves(self):
        return [move_text(line) for line in self.of("roll", "stop", "undo")]

    @property
    def lit(self):
        return sum(self.pins.pin(number).state for number in Pins().leds)

    def press(self, number):
        self.pins.pin(number).drive_low()
        self.pins.pin(number).drive_high()
