"""Plays a report through the production tray, and judges what comes out."""

import tempfile
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from calibration.calibrator import Calibrator
from calibration.file import FILE_NAME
from pi.loop.tray import Tray
from pi.loop.watched_tray import WatchedTray
from pi.reports.file import Call, Json, Report
from pi.reports.film import ReportFilm
from pi.reports.recorder import SETTLED_S, event_json
from vision.reader import Reader
from vision.tracking import Event, Question, Throw


@dataclass(frozen=True)
class Replay:
    report: Report
    events: list[Json]

    @property
    def same(self) -> bool:
        """Whether it went as it did at the table."""
        return list(map(_gist, self.events)) == list(map(_gist, self.report.events))

    @property
    def right(self) -> bool:
        """Whether the reported throw went as the player says that it should."""
        got = [_gist(event) for event in self.events if event["time_s"] > self.report.from_s]
        if self.report.right == "question":
            return {kind for kind, _ in got} == {"question"}
        return got == ([] if self.report.right == "nothing" else [("roll", sorted(self.report.right))])


def replay(report: Report) -> Replay:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, FILE_NAME).write_bytes(report.calibration)
        reader = Reader()
        with closing(Calibrator(Path(folder), reader)) as calibrator:
            return Replay(report, _play(report, WatchedTray(reader, report.accept_placed, calibrator)))


def _play(report: Report, tray: Tray) -> list[Json]:
    events: list[Json] = []
    calls = deque(report.calls)

    def note(event: Event | None) -> None:
        if isinstance(event, Throw | Question):
            events.append(event_json(event))

    for frame in ReportFilm(report).frames():
        # A call that answered an event waits for it, since a replay may give that a frame later.
        while calls and calls[0].time_s <= frame.time_s - (0 if len(events) >= calls[0].after else SETTLED_S):
            note(_make(calls.popleft(), tray))
        note(tray.see(frame))
    return events


def _make(call: Call, tray: Tray) -> Event | None:
    if call.name == "expect":
        return tray.expect(call.counts, call.stay)
    if call.name == "accept":
        tray.accept()
    else:
        tray.dismiss()
    return None


def _gist(event: Json) -> tuple[str, object]:
    return event["event"], sorted(event["values"]) if event["event"] == "roll" else event.get("code")
