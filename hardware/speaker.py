"""Speech through espeak-ng, which never delays the caller and never piles up."""

import logging
import shutil
import subprocess
import threading

PROGRAM = "espeak-ng"
MAX_CHARACTERS = 400
LONGEST_CALL_S = 45.0  # a sound card that hangs must not silence every later call

log = logging.getLogger(__name__)


class Speaker:
    """Says one call at a time. While it speaks, only the newest further call is kept."""

    def __init__(self, voice: str = "en", words_per_minute: int = 165) -> None:
        program = shutil.which(PROGRAM)
        self.available = program is not None
        self._command = [program or PROGRAM, "-v", voice, "-s", str(words_per_minute), "-b", "1", "--stdin"]
        self._waiting: str | None = None
        self._speaking: subprocess.Popen[bytes] | None = None
        self._changed = threading.Condition()
        self._closed = False
        self._warned = False
        if self.available:
            threading.Thread(target=self._run, name="speaker", daemon=True).start()

    def say(self, text: str) -> None:
        """Speak `text` soon. Does nothing if espeak-ng is not installed."""
        if words := as_words(text):
            with self._changed:
                self._waiting = words
                self._changed.notify()

    def close(self) -> None:
        """Fall silent at once."""
        with self._changed:
            self._closed = True
            if self._speaking:
                self._speaking.kill()
            self._changed.notify()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._waiting is not None)
                if self._closed or self._waiting is None:
                    return
                words, self._waiting = self._waiting, None
                self._speaking = self._start()
            if self._speaking:
                self._finish(self._speaking, words)

    def _start(self) -> "subprocess.Popen[bytes] | None":
        try:
            return subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            self._warn(str(error))
            return None

    def _finish(self, process: "subprocess.Popen[bytes]", words: str) -> None:
        # The words go in on standard input, where a name such as "-w file" can't be an option.
        try:
            process.communicate(words.encode(errors="replace") + b"\n", timeout=LONGEST_CALL_S)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        if process.returncode and not self._closed:
            self._warn(f"{PROGRAM} ended with status {process.returncode}")

    def _warn(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            log.warning("Can't speak (%s). Check the speaker, and `voice` in the settings.", cause)


def as_words(text: str) -> str:
    """Remove what espeak-ng obeys instead of saying: control characters and [[phoneme]] brackets."""
    plain = "".join(c if c.isprintable() and c not in "[]" else " " for c in text)
    return " ".join(plain.split())[:MAX_CHARACTERS]
