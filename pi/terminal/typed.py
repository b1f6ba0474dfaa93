"""Moves as people type them, one on a line."""

import codecs
import io
import re
import threading
from collections.abc import Callable, Collection, Iterator
from typing import BinaryIO

import scoring
from pi.errors import RefusedError
from pi.loop import commands
from pi.loop.loop import Loop
from scoring import ScoringError, parse_roll, words
from scoring.errors import RulebookError
from scoring.message import Message
from scoring.typed import plain, with_plain_commas, without_marks

LONGEST_LINE = 200
WORDS: dict[str, commands.Command] = {
    "stop": commands.PressStop(),
    "continue": commands.PressContinue(),
    "undo": commands.Undo(),
    "redo": commands.Redo(),
    "next": commands.NextPlayersRoll(),
    "skip": commands.Play(scoring.Skip()),
    "finish": commands.Play(scoring.Finish()),
}
USAGES = {
    "join": "join Cleo",
    "leave": "leave Ben",
    "rename": "rename Ann to Annie",
    "head-start": "head-start Ben 100",
    "keep": "keep 3 3 4",
}


def parse_line(line: str, verbs: Collection[str] = ()) -> commands.Command | None:
    """None for an empty line. `verbs` begin the rulebook's own moves. A slip raises RefusedError."""
    text = line.strip()
    if not plain(text):
        return None
    if command := WORDS.get(plain(text)):
        return command
    if len(text) > LONGEST_LINE:
        reason = f"That line is over {LONGEST_LINE} characters. Type one move on each line."
        raise _mistyped(reason)
    try:
        if move := _worded_move(text, verbs):
            return commands.Play(move)
        if any(character.isdigit() for character in text):
            return commands.TypedRoll(parse_roll(text).values)
    except ScoringError as error:
        raise RefusedError(str(error)) from error
    hint = words.suggestion(plain(text).split()[0], [*WORDS, *USAGES, *verbs])
    known = words.listed(
        ["stop", *verbs, "continue", "undo", "redo", "skip", "join", "leave", "finish"], "or"
    )
    raise _mistyped(f"{words.quoted(text)} is not a move.{hint} Type a roll such as 3 4 6, or {known}.")


def _worded_move(text: str, verbs: Collection[str]) -> scoring.Move | None:
    found = re.fullmatch(r"(head[ -]?start|[^\W\d_]+)\s*(.*)", without_marks(text).strip(), re.I | re.S)
    if found is None:
        return None
    verb, rest = re.sub("^head[ -]?start$", "head-start", plain(found[1])), found[2]
    if verb in verbs:
        return scoring.Act(verb, rest)
    if verb not in USAGES:
        return None
    if verb == "keep" and rest:
        return scoring.Keep(parse_roll(rest).values)
    if verb in ("join", "leave") and rest:
        return scoring.Join(rest) if verb == "join" else scoring.Leave(rest)
    if verb == "rename" and (
        names := re.fullmatch(r"(.+?)\s*(?:,|\sto\s)\s*(.+)", with_plain_commas(rest), re.I)
        or re.fullmatch(r"(\S+)\s+(\S+)", rest)
    ):
        return scoring.Rename(*names.groups())
    if verb == "head-start" and (given := re.fullmatch(r"(.+?)[\s=]+(\d{1,13})", rest)):
        return scoring.HeadStart(given[1], int(given[2]))
    raise _mistyped(f"{words.quoted(text)} is not complete. Type it like this: {USAGES[verb]}")


def _mistyped(reason: str) -> RefusedError:
    return RefusedError(Message("{text}", "", {"text": reason}, "not_a_move"))  # The terminal is in English.


def enter_line(loop: Loop, line: str) -> None:
    """Make the move, and return when it is made. A mistake is announced, and the game goes on."""
    try:
        if command := parse_line(line, loop.snapshot.game.rules.move_verbs):
            loop.submit(command).result()
    except RefusedError as error:
        if isinstance(error.__cause__, RulebookError):  # The fault is the rulebook's, not the typist's.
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
            pass  # Input that is closed or unreadable has simply ended.
        except Exception as error:
            on_failure(error)
            loop.close()
        finally:
            on_end()

    threading.Thread(target=follow, name="keys", daemon=True).start()
