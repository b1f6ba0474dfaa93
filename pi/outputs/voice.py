"""Speaks the calls through the Pi's speaker."""

from collections.abc import Sequence

from hardware.speaker import Speaker
from pi.loop.events import Event
from pi.loop.snapshot import Snapshot


class Voice:
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        # As one call, because a busy speaker keeps only the newest.
        if words := " ".join(event.call for event in events if event.call):
            self._speaker.say(words)
