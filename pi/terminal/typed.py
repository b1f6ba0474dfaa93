"""Moves as people type them, one on a line."""

import codecs
import io
import threading
from collections.abc import Callable, Iterator
from typing import BinaryIO

from pi.errors import RefusedError
from pi.loop import commands
from pi.loop.loop import Loop
from scoring import ScoringError, parse_roll, words
from scoring.errors import RulebookError
from scoring.typed import plain

LONGEST_LINE = 200
WORDS: dict[str, commands.Command] = {
    "stop": commands.Stop(),
    "continue": commands.Continue(),
    "undo": commands.Undo(),
    "redo": commands.Redo(),
    "next": commands.NextPlayersRoll(),
}


def parse_line(line: str) -> commands.Command | None:
    """None for an empty line. Raises RefusedError for a typing mistake."""
    text = line.strip()
    if not plain(text):
        return None
    if command := WORDS.get(plain(text)):
        return command
    if len(text) > LONGEST_LINE:
        raise RefusedError(f"That line is over {LONGEST_LINE} characters. Type one move on each line.")
    if not any(character.isdigit() for character in text):
        hint = words.suggestion(plain(text), WORDS)
        cure = "Type a roll such as 3 4 6, or stop, continue, undo or redo."
        raise RefusedError(f"{words.quoted(text)} is not a move.{hint} {cure}")
    try:
        return commands.TypedRoll(parse_roll(text).values)
    except ScoringError as error:
        raise RefusedError(str(error)) from error


def enter_line(loop: Loop, line: str) -> None:
    """Make the move, and return when it is made. A mistake is announced, and the game goes on."""
    try:
        if command := parse_line(line):
            loop.submit(command).result()
    except RefusedError as error:
        if isinstance(error.__cause__, RulebookError):  # no mistake of the typist's
            raise error.__cause__ from None
        loop.refuse(str(error))


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """Lines in UTF-8 or, as Windows saves them, with a byte-order mark. Overlong ones are cut, not split."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    utf16 = buffered.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(buffered, "utf-16" if utf16 else "utf-8-sig", errors="replace")
    while line := text.readline(10 * LONGEST_LINE):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(10 * LONGEST_LINE)
        yield line


def follow_standard_input(
    loop: Loop, on_failure: Callable[[Exception], None], on_end: Callable[[], None]
) -> None:
    """Enter each line of standard input as it comes, from a thread of its own. A failure ends the game."""

    def follow() -> None:
        try:
            # Not sys.stdin, whose lock would hold up the exit while this thread waits for a line.
            for line in read_lines(io.FileIO(0, closefd=False)):
                enter_line(loop, line)
        except OSError:
            pass  # closed or unreadable: the same as its end
        except Exception as error:
            on_failure(error)
            loop.close()
        finally:
            on_end()

    threading.Thread(target=follow, name="keys", daemon=True).start()
