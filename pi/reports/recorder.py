"""Remembers what the tray saw, said and was told, and cuts a report out of that afterwards."""

import math
import tempfile
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from calibration import file as calibration_file
from calibration.file import Calibration
from pi.errors import RefusedError
from pi.reports.buffer import FrameBuffer
from pi.reports.file import LONGEST_S, Call, Json, Report, Right, StoredFrame
from scoring.message import msg
from vision.tracking import Question, Throw

REMEMBERED = 60  # This many events are kept, though the buffer drops their frames sooner.
TAIL_S = 1.5
SETTLED_S = 0.35  # A replay gives an event within this long of its time at the table.


@dataclass(eq=False)
class _RecordedEvent:
    number: int
    time_s: float
    told: Json
    # It is kept as it was then, since a later correction adds a template that would hide the fault.
    calibration: Calibration
    accept_placed: bool
    picture: str | None = None


def event_json(event: Throw | Question) -> Json:
    dice = [
        {
            "value": int(die.value),
            **{key: round(float(getattr(die, key)), 3) for key in ("x", "y", "size", "confidence")},
            "doubt": die.doubt and die.doubt.name.lower(),
        }
        for die in event.reading.dice + event.reading.possible_dice
    ]
    told: Json = {"event": "roll", "values": [int(value) for value in event.values]}
    if isinstance(event, Question):
        told |= {"event": "question", "code": event.code, "reason": event.reason}
    return told | {"time_s": event.time_s, "reading": dice}


class FlightRecorder:
    """Written to in the loop's thread. `report` may be called from any."""

    def __init__(self, calibration: Callable[[], Calibration], accept_placed: bool) -> None:
        self.buffer = FrameBuffer()
        self.accept_placed = accept_placed
        self._calibration = calibration
        self._heard: deque[_RecordedEvent] = deque(maxlen=REMEMBERED)
        self._calls: deque[Call] = deque(maxlen=10 * REMEMBERED)
        self._count = 0

    def heard(self, event: Throw | Question) -> None:
        self._count += 1
        told = event_json(event)
        self._heard.append(
            _RecordedEvent(self._count, event.time_s, told, self._calibration(), self.accept_placed)
        )

    def pictured(self, name: str | None) -> None:
        """The latest event has become the roll with this picture."""
        if self._heard:
            self._heard[-1].picture = name

    def told(self, name: str, count: int | Collection[int] | None = None, stay: Sequence[int] = ()) -> None:
        counts = None if count is None else [count] if isinstance(count, int) else sorted(count)
        self._calls.append(Call(self.buffer.now_s, self._count, name, counts, list(stay)))

    def report(self, right: Right, picture: str | None = None, back: int = 1) -> Report:
        """For the roll with `picture`, or the `back`th latest event. 0 is the time since the latest."""
        now_s, frames = self.buffer.now_s, self.buffer.frames()
        heard, calls = list(self._heard), list(self._calls)
        place = len(heard) - back
        if picture:
            place = next((n for n, each in enumerate(heard) if each.picture == picture), -1)
        if not 0 <= place <= len(heard):
            raise _not_kept()
        earlier, subject, later = heard[:place], heard[place : place + 1], heard[place + 1 :]
        at_s = subject[0].time_s if subject else now_s
        until_s = min(now_s, at_s + TAIL_S, *(max(each.time_s - 2 * SETTLED_S, at_s + 0.1) for each in later))
        frames = _from_a_keyframe([each for each in frames if each.time_s <= until_s], earlier, at_s)
        start_s = frames[0].time_s
        shown = [each for each in earlier if each.time_s > start_s + SETTLED_S]
        before = earlier[len(earlier) - len(shown) - 1].number if len(earlier) > len(shown) else 0
        standing = [call for call in calls if call.name == "expect" and call.time_s <= start_s][-1:]
        during = [call for call in calls if start_s < call.time_s <= until_s]
        return Report(
            right,
            min(earlier[-1].time_s + SETTLED_S, (earlier[-1].time_s + at_s) / 2) if shown else start_s,
            until_s,
            [each.told for each in shown + subject],
            [replace(call, time_s=start_s, after=0) for call in standing]
            + [replace(call, after=max(call.after - before, 0)) for call in during],
            subject[0].accept_placed if subject else self.accept_placed,
            frames,
            _as_file(subject[0].calibration if subject else self._calibration()),
        )


def _from_a_keyframe(
    frames: list[StoredFrame], earlier: list[_RecordedEvent], at_s: float
) -> list[StoredFrame]:
    """Trim to a keyframe, from before the previous throw if possible, so that a replay knows its dice."""
    keyframes = [n for n, frame in enumerate(frames) if frame.whole and frame.time_s < at_s - SETTLED_S]
    starts = keyframes[:1] if len(earlier) < 2 else []
    for heard in earlier[-2:]:
        starts += [n for n in keyframes if frames[n].time_s <= heard.time_s + 0.1][-1:]
    since_s = earlier[-1].time_s if len(earlier) > 1 else -math.inf
    for start in starts + [n for n in keyframes if frames[n].time_s > since_s]:
        first, *rest = frames[start:]
        # A long wait before the first movement shows nothing.
        first = replace(first, time_s=max(first.time_s, (rest[0].time_s if rest else at_s) - 1))
        if at_s - first.time_s < LONGEST_S:
            return [first, *rest]
    raise _not_kept()


def _not_kept() -> RefusedError:
    reason = msg(
        "The camera's pictures of that roll are not kept. Only the last few rolls can be reported.",
        code="not_kept",
    )
    return RefusedError(reason)


def _as_file(calibration: Calibration) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        calibration_file.save(Path(folder), calibration)
        return Path(folder, calibration_file.FILE_NAME).read_bytes()
