"""Speech through espeak-ng, which never delays the caller and never piles up."""

import logging
import os
import shutil
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

PROGRAM = "espeak-ng"
SOUND_CARDS = Path("/proc/asound")
MAX_CHARACTERS = 400
LONGEST_CALL_S = 45.0  # A sound card that hangs must not silence every later call.

log = logging.getLogger(__name__)


class Speaker:
    """Says one call at a time. While it speaks, only the newest further call is kept."""

    def __init__(self, voice: str = "en", words_per_minute: int = 165, volume: int = 100) -> None:
        self._program = shutil.which(PROGRAM)
        self.available = self._program is not None
        self.configure(voice, words_per_minute, volume)
        self._waiting: str | None = None
        self._speaking: subprocess.Popen[bytes] | None = None
        self._changed = threading.Condition()
        self._closed = False
        self._trouble: str | None = None
        if self.available:
            threading.Thread(target=self._run, name="speaker", daemon=True).start()

    def configure(self, voice: str, words_per_minute: int, volume: int) -> None:
        """From the next call on. `volume` is in percent of espeak-ng's usual."""
        options = ["-v", voice, "-s", str(words_per_minute), "-a", str(volume), "-b", "1", "--stdin"]
        self._command = [self._program or PROGRAM, *options]

    def hush(self) -> None:
        """Cut off the call that is being spoken, and drop the one that waits."""
        with self._changed:
            self._waiting = None
            if self._speaking:
                self._speaking.kill()
                self._speaking = None

    def say(self, text: str) -> None:
        """Speak `text` soon. Does nothing if espeak-ng is not installed."""
        if words := as_words(text):
            with self._changed:
                self._waiting = words
                self._changed.notify()

    def try_out(self, text: str, *, aloud: bool = True) -> str | None:
        """Speak `text` now, or else as much silence. Return what went wrong, if anything."""
        try:
            return _finish(self._start(*([] if aloud else ["-a", "0"])), as_words(text))
        except OSError as error:
            return str(error)

    def close(self) -> None:
        """Fall silent at once."""
        with self._changed:
            self._closed = True
            self.hush()
            self._changed.notify()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._waiting is not None)
                if self._closed or self._waiting is None:
                    return
                words, self._waiting = self._waiting, None
                try:
                    process = self._speaking = self._start()
                except OSError as error:
                    self._report(str(error))
                    continue
            trouble = _finish(process, words)
            if self._speaking is process:  # A call that `hush` killed is no failure.
                self._report(trouble)

    def _start(self, *options: str) -> "subprocess.Popen[bytes]":
        # Looked up for each call, as a speaker may be plugged in at any time. Unlike espeak-ng's -d, the
        # variable leaves a desktop's sound server in charge, and lets two programs share a card.
        card = usb_speaker()
        return subprocess.Popen(
            [*self._command, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={"ALSA_CARD": card, **os.environ} if card else None,
        )

    def _report(self, trouble: str | None) -> None:
        if trouble and trouble != self._trouble and not self._closed:
            log.warning("Can't speak (%s). Plug in a USB speaker, and run dicecam doctor.", trouble)
        self._trouble = trouble


def _finish(process: "subprocess.Popen[bytes]", words: str) -> str | None:
    """Give espeak-ng its words, wait until they are said, and return what went wrong, if anything."""
    # The words go in on standard input, where a name such as "-w file" can't be an option.
    try:
        _, messages = process.communicate(words.encode(errors="replace") + b"\n", timeout=LONGEST_CALL_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()
        return "the sound card hangs"
    # It ends with status 0 when it can't open the sound card. ALSA's own lines come with success too.
    for line in messages.decode(errors="replace").splitlines():
        if line.lower().startswith("error:"):
            return line.partition(":")[2].strip().rstrip(".")
    return f"{PROGRAM} ended with status {process.returncode}" if process.returncode else None


def playback_cards() -> list[Path]:
    """Return ALSA's folder for each card that can play, which a webcam's microphone can't."""
    return sorted({device.parent for device in SOUND_CARDS.glob("card[0-9]*/pcm*p")})


def usb_speaker() -> str | None:
    """Return the name of the first USB card that can play. Its number changes from boot to boot."""
    for card in playback_cards():
        with suppress(OSError):  # The card was unplugged just now.
            if (card / "usbid").exists():
                return (card / "id").read_text().strip()
    return None


def as_words(text: str) -> str:
    """Remove what espeak-ng obeys instead of saying: control characters and [[phoneme]] brackets."""
    plain = "".join(c if c.isprintable() and c not in "[]" else " " for c in text)
    return " ".join(plain.split())[:MAX_CHARACTERS]
