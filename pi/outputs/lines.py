"""Prints the game a line at a time: as JSON for programs, or as its calls for a pipe or a log."""

import os
import sys
from collections.abc import Callable, Sequence

from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.outputs.printing import note, print_json
from pi.outputs.summary import summary_lines


class LinePrinter:
    def __init__(self, as_json: bool, on_closed: Callable[[], None] = lambda: None) -> None:
        """`on_closed` is called when no one reads standard output any more."""
        self._as_json = as_json
        self._on_closed = on_closed

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        try:
            for event in events:
                self._print(event)
                if event.kind == "end" and not self._as_json:
                    for line in summary_lines(snapshot.game, plain=True):
                        print(line, flush=True)
        except BrokenPipeError:
            # Python flushes once more as it exits, and would complain of the same pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            self._on_closed()

    def _print(self, event: Event) -> None:
        if self._as_json:
            print_json(event.as_json())
        if event.kind in ("fault", "notice"):
            note(event.call)
        elif not self._as_json and (text := as_text(event)):
            print(text, flush=True)


def as_text(event: Event) -> str:
    if event.kind == "roll":
        return f"[{' '.join(map(str, event.details['values']))}] {event.call}"
    if event.kind == "question":
        return f"? {event.call}"
    if event.kind == "refused":
        return f"Refused: {event.call}"
    if event.kind == "end":
        scores = ", ".join(f"{name} {score}" for name, score in event.details["scores"].items())
        return scores and f"Scores: {scores}"
    return event.call
