"""The one object that the loop feeds with frames, throws and corrections, and that the set-up page drives."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from calibration.area import Area, drawn_area
from calibration.camera import is_flicker_free, settings_to_lock
from calibration.change import Change
from calibration.corrections import learn_acceptance, learn_correction
from calibration.drawn import AREA_DROPPED, AreaReader, with_setup
from calibration.errors import CalibrationError
from calibration.file import Calibration, DrawnArea
from calibration.lessons import Lessons
from calibration.reader import RigReader
from calibration.report import Report, report_on
from calibration.setup import Setup
from calibration.survey import Survey, measure
from calibration.taught import with_lessons
from calibration.teaching import FACES, Teaching, read_shown
from calibration.trust import Trust
from hardware.frames import CameraState, Frame, FrameSource
from pi.learning.sampler import Sampler, camera_lock
from pi.learning.shelf import Shelf
from scoring.message import joined, msg
from vision.pictures import size_of
from vision.reader import Reader
from vision.reading import DiceReader, Die, Image, Point
from vision.tracking import Event, Throw
from vision.tracking.tracker import Tracker

REFRESH_S = 1.0
IDLE_S = 600.0  # a lesson or calibration left open on a phone must not stop the scoring for good


class Learning:
    """Used from the loop's thread; only `status` and the properties are safe from any other.

    It learns the rig by itself with `self_calibrate`, and otherwise only when a live camera's has changed.
    """

    def __init__(
        self,
        data: Path | None,
        reader: Reader,
        *,
        source: FrameSource | None = None,
        mains_hz: int = 50,
        self_calibrate: bool = False,
    ) -> None:
        self._reader, self._source, self._mains_hz = reader, source, mains_hz
        self._self_calibrate, self._live = self_calibrate, bool(source and source.live)
        self._notices: list[str] = []
        self._failure: str | None = None  # why the last calibration failed
        self._shelf = Shelf(data, self._notify)
        self._sampler, self._survey = Sampler(), Survey()
        self._worker = ThreadPoolExecutor(1, "calibration")
        self._measuring: Future[Setup] | None = None
        self._asked_again = False
        self._trust: Trust | None = None
        self._told_stale: Change | None = None
        self._report: tuple[Setup, Report] | None = None
        self._fitted: tuple[Setup | None, Area | None, Lessons] | None = None
        self._lock: CameraState | None = CameraState()
        self._teaching: Teaching | None = None
        self._now_s = self._refreshed_s = self._attended_s = 0.0

    def see(self, frame: Frame, tracker: Tracker) -> None:
        """Call before the tracker sees `frame`: it is given the calibration only while that fits."""
        self._sampler.see(frame)
        self._now_s = frame.time_s
        if abs(frame.time_s - self._refreshed_s) >= REFRESH_S:
            self._refreshed_s = frame.time_s
            self._shelf.refresh()
        if self.pauses_game and frame.time_s - self._attended_s > IDLE_S:
            self.cancel_teaching()
            self.cancel_recalibrating()
            self._notify(msg("Setting up was left unfinished, and has been cancelled. The game goes on."))
        self._take_measures()
        self._check(frame)
        self._hold_camera()
        self._fit(tracker)

    def heard(self, event: Event | None) -> None:
        if self._teaching or not (sample := self._sampler.sample(event)):
            return
        if isinstance(event, Throw) and event.accepted:
            self._keep_lessons(learn_acceptance(self._shelf.calibration.lessons, event.image, event.dice))
        self._attended_s = self._now_s
        if self._trust:
            self._trust.see_throw(sample.image, sample.thrown)
        if self._surveying and not self._measuring and self._survey.add(sample) and self._survey.enough:
            # A second's work on a Pi must not cost a live camera its frames; a replay must repeat exactly.
            self._measuring = self._worker.submit(measure, self._survey.samples, self._mains_hz)
            if not self._live:
                self._measuring.exception()
                self._take_measures()

    def corrected(
        self, image: Image, dice: Sequence[Die], values: Sequence[int], in_order: bool = True
    ) -> None:
        lessons = self._shelf.calibration.lessons
        self._keep_lessons(learn_correction(lessons, image, dice, values, in_order=in_order))

    def set_mains(self, mains_hz: int) -> None:
        self._mains_hz = mains_hz

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def close(self) -> None:
        self._worker.shutdown()
        self._take_measures()

    @property
    def pauses_game(self) -> bool:
        """Whether the dice in the tray are there for setting up, and are not to be scored."""
        return self.teaching or self.recalibrating

    @property
    def in_use(self) -> Calibration:
        """The stored calibration, less a setup that is in doubt."""
        return replace(self._shelf.calibration, setup=self._setup)

    @property
    def recalibrating(self) -> bool:
        return self._asked_again

    def recalibrate(self) -> None:
        """Measure the rig from the next throws. What is known is used until that succeeds."""
        self._asked_again, self._attended_s = True, self._now_s
        self._survey, self._measuring, self._failure = Survey(), None, None

    def cancel_recalibrating(self) -> None:
        if self._asked_again:
            self._asked_again, self._survey, self._measuring = False, Survey(), None

    def reset(self) -> None:
        self._shelf.clear()
        self._survey, self._asked_again = Survey(), False
        self._trust = self._teaching = self._measuring = self._failure = None

    @property
    def area(self) -> tuple[Point, ...] | None:
        area = setup.area if (setup := self._setup) else self._drawn_area
        return area.outline if area else None

    def set_area(self, corners: Sequence[Point] | None) -> None:
        """Correct the playing area, or with None go back to the one found."""
        frame, setup = self._sampler.frame, self._setup
        if frame is None:
            raise CalibrationError(msg("There is no picture yet to draw an area on: check the camera."))
        size = size_of(frame.image)
        area = None if corners is None else drawn_area(corners, size, setup.die_px if setup else None)
        if area and setup is None:
            self._store(drawn=DrawnArea(area, size))
        else:
            stored = self._shelf.calibration.setup
            self._store(setup=stored and replace(stored, drawn_area=area), drawn=None)
            self._check(frame)

    @property
    def teaching(self) -> bool:
        return self._teaching is not None

    def start_teaching(self) -> None:
        self._teaching, self._attended_s = Teaching(), self._now_s

    def teach(self, face: int, image: Image) -> int:
        """Take the dice in `image` as examples of `face`, and return how many."""
        teaching, self._attended_s = self._lesson(), self._now_s
        return teaching.show(face, image, read_shown(self._rig_reader(), image))

    def finish_teaching(self) -> str:
        teaching = self._lesson()
        self._store(lessons=teaching.finish(self._shelf.calibration.lessons))
        self._teaching = None
        return teaching.summary

    def cancel_teaching(self) -> None:
        self._teaching = None

    def status(self) -> dict[str, Any]:
        setup, teaching, survey, frame = self._setup, self._teaching, self._survey, self._sampler.frame
        report, area = self._report_on(setup), self.area
        stage = "learning" if self._surveying else "calibrated" if setup else "uncalibrated"
        return {
            "stage": "teaching" if teaching else stage,
            "message": teaching.prompt if teaching else self._message(),
            "recalibrating": self._asked_again,
            "stale": f"{stale.value} since the calibration." if (stale := self._stale) else None,
            "throws": len(survey.samples),
            "throws_wanted": survey.throws_wanted,
            "findings": list(report.findings) if report else [],
            "advice": list(report.advice) if report else [],
            "area": [list(corner) for corner in area] if area else None,
            "area_by_user": self._drawn_area is not None,
            "frame": list(size_of(frame.image)) if frame else None,
            "face": teaching.face if teaching else None,
            "shown": [teaching.count(face) if teaching else 0 for face in FACES],
            "taught": len(self._shelf.calibration.lessons.examples),
        }

    @property
    def _setup(self) -> Setup | None:
        """The setup in use."""
        trust = self._trust
        return trust.setup if trust and trust.trusted else None

    @property
    def _stale(self) -> Change | None:
        return trust.stale if (trust := self._trust) else None

    @property
    def _drawn_area(self) -> Area | None:
        """The area in use, if a user drew it. Other light or other dice leave the tray where it was."""
        stored, frame = self._shelf.calibration, self._sampler.frame
        if setup := self._setup:
            return setup.drawn_area
        in_place = stored.setup if self._stale in (Change.LIGHT, Change.DICE) else None
        drawn = stored.drawn_for(size_of(frame.image)) if frame else None
        return drawn or (in_place.drawn_area if in_place else None)

    @property
    def _surveying(self) -> bool:
        learns = self._self_calibrate or (self._live and self._trust is not None)
        return self._asked_again or (learns and self._setup is None)

    def _check(self, frame: Frame) -> None:
        stored, trust = self._shelf.calibration.setup, self._trust
        if stored is not (trust.setup if trust else None):
            trust = Trust(stored) if stored else None
            self._lock = None  # `dicecam calibrate` may have changed it
        if trust:
            trust.see(frame.image, frame.time_s)
        self._trust = trust
        if self._stale and self._stale is not self._told_stale:
            self._notify(self._stale_words(self._stale))
        self._told_stale = self._stale
        if (setup := self._setup) and self._shelf.calibration.drawn:  # drawn while the setup was in doubt
            self._adopt(setup)
            self._check(frame)
        if not self._surveying:
            self._survey.samples = []

    def _hold_camera(self) -> None:
        trust = self._trust
        if trust and not (trust.trusted or trust.stale or self._asked_again):
            return  # an arm may be in the way: wait and see
        setup = None if self._asked_again else self._setup
        if setup and not is_flicker_free(setup.camera, self._mains_hz):  # it was learned for the other mains
            setup = replace(setup, camera=settings_to_lock([setup.camera], self._mains_hz))
        lock = camera_lock(setup)
        if self._source and lock != self._lock:
            self._source.lock(lock)
        self._lock = lock

    def _fit(self, tracker: Tracker) -> None:
        setup, drawn, lessons = self._setup, self._drawn_area, self._shelf.calibration.lessons
        if (setup, drawn, lessons) == self._fitted:
            return
        self._fitted = setup, drawn, lessons
        reader = with_lessons(self._rig_reader(), lessons)
        if setup is None:
            tracker.refit(reader, drawn.outline if drawn else None)
        else:
            outline = None if setup.area.shape == "open" else setup.area.outline
            tracker.refit(reader, outline, setup.die_px)

    def _rig_reader(self) -> DiceReader:
        if setup := self._setup:
            return RigReader(self._reader, setup, self._shelf.calibration.lessons)
        return AreaReader(self._reader, drawn) if (drawn := self._drawn_area) else self._reader

    def _take_measures(self) -> None:
        if not (self._measuring and self._measuring.done()):
            return
        measuring, samples, asked = self._measuring, self._survey.samples, self._asked_again
        self._measuring, self._survey, self._asked_again = None, Survey(), False
        try:
            setup = measuring.result()
        except CalibrationError as error:
            failure = joined([msg("Calibration failed."), str(error)])
            if failure != self._failure:  # it tries again by itself every few throws
                self._notify(failure)
            self._failure = failure
            return
        self._failure = None
        if samples:  # with none, the old setup has come to fit again meanwhile
            self._adopt(setup, [sample.image for sample in samples])
        if asked:
            self._notify(msg("The tray is learned. The game goes on."))

    def _adopt(self, setup: Setup, images: Sequence[Image] = ()) -> None:
        self._shelf.refresh()
        calibration, dropped = with_setup(self._shelf.calibration, setup, images)
        self._shelf.keep(calibration)
        if dropped:
            self._notify(AREA_DROPPED)

    def _keep_lessons(self, lessons: Lessons) -> None:
        if lessons is not self._shelf.calibration.lessons:
            self._store(lessons=lessons)

    def _store(self, **parts: Any) -> None:
        self._shelf.refresh()
        self._shelf.keep(replace(self._shelf.calibration, **parts))

    def _lesson(self) -> Teaching:
        if self._teaching is None:
            raise CalibrationError(msg("No lesson is going on: start teaching first."))
        return self._teaching

    def _report_on(self, setup: Setup | None) -> Report | None:
        if setup is None:
            return None
        if (known := self._report) is None or known[0] is not setup:
            known = self._report = setup, report_on(setup)
        return known[1]

    def _message(self) -> str:
        if self._asked_again:
            return msg(
                "Throw the dice a few times, into different parts of the tray. These throws are not scored."
            )
        if self._failure:
            return self._failure
        if stale := self._stale:
            return self._stale_words(stale)
        if self._surveying:
            return msg("Just play: the tray is learned from the next few throws.")
        return msg("The tray is learned.") if self._setup else msg("Reading without a calibration.")

    def _stale_words(self, change: Change) -> str:
        if self._surveying:
            return msg(
                "{change} since the calibration, so I am learning the tray again.", change=change.value
            )
        return msg(
            "{change} since the calibration, so I am not using it: calibrate again.", change=change.value
        )

    def _notify(self, words: str) -> None:
        self._notices.append(words)
