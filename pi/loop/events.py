"""The things that happen in a game, as `--json` prints them and the event stream sends them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from typing import Any, Literal

from scoring.message import code_of

# Beside each kind stand the keys of its details.
Kind = Literal[
    "start",  # game, players, resumed
    "roll",  # player, values, frame, points, dead, effect, turn_total, number
    "stop",  # player, banked
    "skip",  # player, banked
    "finish",  # player, banked
    "join",  # player
    "leave",  # player
    "rename",  # player, was
    "head-start",  # player, points
    "keep",  # player, values
    "move",  # player, move, points: one of the rulebook's own
    "dice",  # values: the last roll, asked for with the buttons
    "offer",  # move, label, points: what Stop would now do
    "turn-end",  # player, points, score, cause: however the turn ended
    "turn",  # player: who rolls next, at a new turn and after undo, redo or mend
    "win",  # winners
    "continue",  # player
    "undo",  # taken_back, added, scores
    "redo",  # the same
    "mend",  # the same
    "question",  # reason, code, frame
    "cleared",  # the question went away with no roll
    "refused",  # reason, code
    "fault",  # part, reason (None once it works again)
    "menu",  # choice (None when the menu closes)
    "paired",
    "network",  # state: "none" (it waits for a Wi-Fi code), "joining", "joined" or "hotspot"
    "notice",  # text: something for the table to know, that changes nothing
    "end",  # scores, winners, player, turn_total, dice
]


@dataclass(frozen=True)
class Event:
    kind: Kind
    details: Mapping[str, Any] = field(default_factory=dict)
    call: str = ""  # The Pi's speaker, a browser and the terminal all give these words.
    # The loop sets these two as it announces the event.
    id: int = field(default=0, compare=False)
    time: str | None = field(default=None, compare=False)  # It is in UTC, or None in a replay.

    def as_json(self) -> dict[str, Any]:
        return {"event": self.kind, **self.details, "id": self.id, "time": self.time}


class Stamps:
    """Gives each event its id and time.

    Ids begin at the clock's milliseconds, so that they go on rising after a restart. A replay has ids from 1
    and no time, so that the same file always prints the same lines.
    """

    def __init__(self, replay: bool = False) -> None:
        self._replay = replay
        self._ids = count(1 if replay else int(datetime.now(UTC).timestamp() * 1000))

    def stamped(self, event: Event) -> Event:
        time = None if self._replay else datetime.now(UTC).isoformat(timespec="milliseconds")
        return replace(event, id=next(self._ids), time=time)


def refusal(reason: str) -> Event:
    return Event("refused", {"reason": reason, "code": code_of(reason)}, reason)


def notice(text: str) -> Event:
    return Event("notice", {"text": text}, text)
