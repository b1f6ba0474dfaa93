"""The keyboard under the live scoreboard: two keys for the two buttons, and a line for everything else."""

import codecs
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hardware.panel import ButtonName, Panel
from pi.loop.loop import Loop
from pi.terminal.typed import LONGEST_LINE, enter_line
from scoring.typed import plain

STDIN = 0
ARROWS_AND_THE_LIKE = re.compile(r"\x1b(\[[0-9;]*[A-Za-z~]|O[A-Z])")
ERASE, ERASE_LINE, END_OF_INPUT = "\x7f\b", "\x15\x1b", "\x04"
# They are buttons only on an empty line, so that "3 4 6" and Enter can still be typed.
BUTTON_KEYS: dict[str, ButtonName] = {" ": "stop", "\n": "continue"}


def at_keyboard() -> bool:
    """Whether standard input is a terminal that is ours to read, as a background job's is not."""
    if not hasattr(os, "tcgetpgrp"):  # Windows has no background jobs.
        return os.isatty(STDIN)
    try:
        return os.tcgetpgrp(STDIN) == os.getpgrp()
    except OSError:
        return False


def has_single_keys() -> bool:
    """Whether keys can be taken as they are pressed. Without Unix's termios, only whole lines can."""
    try:
        import termios  # noqa: F401
    except ImportError:
        return False
    return True


class Keyboard:
    def __init__(
        self, loop: Loop, panel: Panel, on_failure: Callable[[Exception], None] = lambda _: None
    ) -> None:
        self.line = ""
        self._loop = loop
        self._panel = panel
        self._on_failure = on_failure

    def type(self, keys: str) -> None:
        for key in ARROWS_AND_THE_LIKE.sub("", keys).replace("\r", "\n"):
            self._key(key)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Take keys as they are pressed, and leave the terminal as it was."""
        import termios
        import tty

        before = termios.tcgetattr(STDIN)
        tty.setcbreak(STDIN, termios.TCSANOW)
        threading.Thread(target=self._listen, name="keyboard", daemon=True).start()
        try:
            yield
        finally:
            termios.tcsetattr(STDIN, termios.TCSANOW, before)

    def _listen(self) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        try:
            while keys := os.read(STDIN, 1024):
                self.type(decoder.decode(keys))
        except OSError:
            pass  # The terminal has gone.
        except Exception as error:
            self._on_failure(error)
        self._loop.close()

    def _key(self, key: str) -> None:
        if not self.line and key in BUTTON_KEYS:
            self._panel.edge(BUTTON_KEYS[key], True)
            self._panel.edge(BUTTON_KEYS[key], False)
        elif key == END_OF_INPUT or (key == "\n" and plain(self.line) in ("q", "quit")):
            self.line = ""
            self._loop.close()
        elif key == "\n":
            line, self.line = self.line, ""
            enter_line(self._loop, line)
        elif key in ERASE:
            self.line = self.line[:-1]
        elif key in ERASE_LINE:
            self.line = ""
        elif key.isprintable() and len(self.line) < LONGEST_LINE:
            self.line += key
