"""A tray under a camera: the tracker, what is being learned about the rig, and the pictures of rolls."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Collection, Sequence
from operator import methodcaller
from typing import TYPE_CHECKING

from hardware.frames import Frame
from pi.language.calibration import worded
from pi.loop import pictures
from pi.loop.reading_fault import ReadingFault
from pi.loop.reading_thread import ReadingThread
from pi.loop.snapshot import CameraView
from pi.loop.tray import Tray
from pi.settings import Settings
from pi.storage import Store
from scoring import Roll
from vision.reading import DiceReader, Image
from vision.tracking import Cleared, Event, Question, Throw
from vision.tracking.observation import Observation
from vision.tracking.tracker import Tracker

if TYPE_CHECKING:
    from calibration.calibrator import Calibrator
    from pi.reports.recorder import FlightRecorder

# With nothing to read, as in the dark, the loop is still shown a frame this often.
HEARTBEAT_S = 0.25

log = logging.getLogger(__name__)


class WatchedTray(Tray):
    """`watch` belongs to the camera's thread. All else, calibration included, belongs to the loop's."""

    def __init__(
        self,
        reader: DiceReader,
        accept_placed: bool = True,
        calibrator: Calibrator | None = None,
        picture_store: Store | None = None,
        lent_out: Callable[[], bool] = lambda: False,
        recorder: FlightRecorder | None = None,
    ) -> None:
        """`lent_out` tells whether another command has asked that its throws are not scored."""
        self.recorder = recorder
        self._plain_reader = reader
        self._tracker = Tracker(reader, accept_placed, on_observation=self._record)
        self._calibrator = calibrator
        self._picture_store = picture_store
        self._lent_out = lent_out
        self._paused = False
        self._unlearned: list[Event] = []
        self._frame: Frame | None = None
        self._fault = ReadingFault()
        # The camera's thread writes these two. Only a live camera needs them.
        self._reading: ReadingThread | None = None
        self._woken_s = -math.inf

    @property
    def moving(self) -> bool:
        return self._tracker.moving or self._paused

    @property
    def settling(self) -> bool:
        return self._tracker.settling and not (self._paused or self.fault)

    @property
    def fault(self) -> str | None:
        return self._fault.reason(self._frame.time_s) if self._frame else None

    @property
    def sight(self) -> CameraView | None:
        frame, read = self._frame, self._tracker.sight
        return None if frame is None else CameraView(frame.image, read[1] if read else None)

    def wants(self, time_s: float) -> bool:
        return self._tracker.wants(time_s)

    def watch(self, frame: Frame, wake: Callable[[], None]) -> None:
        self._reading = self._reading or ReadingThread(self._tracker.read)
        # A stored calibration saves the first search over sizes.
        if self._frame is None and self._calibrator:
            wake()
            return
        try:
            seen = self._tracker.observe(frame.image, frame.time_s, frame.grey)
        except Exception as error:
            self._reading.fail(error, wake)
            return
        if seen:
            self._woken_s = frame.time_s
            self._reading.submit(seen, wake)
        elif abs(frame.time_s - self._woken_s) > HEARTBEAT_S:
            self._woken_s = frame.time_s
            wake()

    def see(self, frame: Frame) -> Event | None:
        if frame is not self._frame:
            self._catch_up()
            self._frame = frame
            self._learn(lambda calibrator: calibrator.see(frame, self._tracker))
        event = self._judge() if self._reading else self._tracker.see(frame.image, frame.time_s, frame.grey)
        self._heard(event)
        was_paused = self._paused
        self._paused = self._lent_out() or bool(self._calibrator and self._calibrator.pauses_game)
        if not (self._paused or was_paused):
            return event
        if event or not (self._paused and was_paused):
            self._tracker.dismiss()
            return Cleared()
        return None

    def finish(self) -> Event | None:
        event = None if self._paused else self._heard(self._judge(wait=True) or self._tracker.finish())
        self._catch_up()
        return event

    def expect(self, count: int | Collection[int] | None, stay: Sequence[int] = ()) -> Event | None:
        if self.recorder:
            self.recorder.told("expect", count, stay)
        return self._heard(self._tracker.expect(count, stay))

    def accept(self) -> Throw | None:
        if self.recorder:
            self.recorder.told("accept")
        if throw := self._tracker.accept():
            self._learn(lambda calibrator: calibrator.on_event(throw))
        return throw

    def dismiss(self) -> None:
        if self.recorder:
            self.recorder.told("dismiss")
        self._tracker.dismiss()

    def configure(self, settings: Settings) -> None:
        self._tracker.accept_placed = settings.accept_placed
        if self.recorder:
            self.recorder.accept_placed = settings.accept_placed
        self._learn(lambda calibrator: calibrator.set_mains(settings.mains_hz))

    def take_notices(self) -> list[str]:
        return [worded(note) for note in self._calibrator.take_notices()] if self._calibrator else []

    def scored(self, throw: Throw) -> str | None:
        if self._picture_store is None:
            return None
        return self._named(
            pictures.save_picture(self._picture_store, throw.image, throw.dice, throw.accepted)
        )

    def answered(self, asked: Question | Throw, values: tuple[int, ...]) -> str | None:
        if len(values) == len(asked.dice):
            self._learn(
                lambda calibrator: calibrator.corrected(asked.image, asked.dice, values, in_order=False)
            )
        if self._picture_store is None:
            return None
        dice = pictures.in_order_of(values, asked.dice)
        return self._named(pictures.save_picture(self._picture_store, asked.image, dice, questioned=True))

    def mended(self, roll: Roll, values: tuple[int, ...]) -> None:
        stored = pictures.load_picture(self._picture_store, roll.picture) if self._picture_store else None
        if stored and len(stored[1]) == len(values):
            image, dice = stored
            self._learn(lambda calibrator: calibrator.corrected(image, dice, values, in_order=True))

    def _named(self, picture: str | None) -> str | None:
        if self.recorder:
            self.recorder.pictured(picture)
        return picture

    def _record(self, seen: Observation, image: Image, thumbnail: Image) -> None:
        if self.recorder:
            self.recorder.buffer.add(seen, image, thumbnail, self._reading is not None)

    def _judge(self, wait: bool = False) -> Event | None:
        """Catch up with the reading thread, as far as its next event."""
        while self._reading and self._frame:
            try:
                scene = self._reading.take(wait)
                event = self._tracker.judge(scene) if scene else None
            except Exception as error:  # Whatever went wrong with one frame, the next may be read.
                if self._fault.note(error, self._frame.time_s):
                    self._tracker.restart()
                continue
            if event or not scene:
                return event
        return None

    def _heard(self, event: Event | None) -> Event | None:
        if self.recorder and isinstance(event, Throw | Question):
            self.recorder.heard(event)
        if event:
            self._unlearned.append(event)
        return event

    def _catch_up(self) -> None:
        """Do what a roll leaves to be done, now that its score is out."""
        while self._unlearned:
            self._learn(methodcaller("on_event", self._unlearned.pop(0)))
        if self._picture_store:
            self._picture_store.pictures.flush()

    def _learn(self, lesson: Callable[[Calibrator], object]) -> None:
        if self._calibrator is None:
            return
        try:
            lesson(self._calibrator)
        except Exception as error:  # Learning only improves the reading, so the game must outlive it.
            log.warning("Calibration failed, and is off until the next start: %r", error)
            self._calibrator = None
            self._tracker.refit(self._plain_reader)
