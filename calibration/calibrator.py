"""Calibration during play. The loop feeds it frames, throws and corrections; the set-up page drives it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from calibration.area import Area, drawn_area
from calibration.cache import CalibrationCache
from calibration.camera import CameraFrame, CameraSettings, is_flicker_free, settings_to_lock
from calibration.change import Change
from calibration.corrections import learn_acceptance, learn_correction
from calibration.drawn import with_profile
from calibration.errors import CalibrationError, Note, note
from calibration.file import Calibration, DrawnArea
from calibration.measuring import measure
from calibration.monitor import ProfileMonitor
from calibration.profile import RigProfile
from calibration.reader import CalibratedReader
from calibration.report import CalibrationReport, report_on
from calibration.sampling import ThrowCollector, ThrowSampler
from calibration.teaching import Teaching, survey_shown
from calibration.templates import FACES, TemplateSet
from vision.pictures import size_of
from vision.reader import Reader
from vision.reading import Die, Image, Point
from vision.tracking import Event, Throw
from vision.tracking.tracker import Tracker

REFRESH_S = 1.0
IDLE_S = 600.0  # A lesson or calibration that is left open on a phone must not stop the scoring for good.


class Calibrator:
    """The loop's thread owns it. What it hands out (readers, `in_use`) is immutable, and safe in any thread.

    With `self_calibrate` it measures the rig whenever no profile fits. Without, it only replaces a stored
    profile that has stopped fitting, and only if the camera is `live`.
    """

    def __init__(
        self,
        data: Path | None,
        reader: Reader,
        *,
        lock_camera: Callable[[CameraSettings], None] | None = None,
        live: bool = False,
        mains_hz: int = 50,
        self_calibrate: bool = False,
    ) -> None:
        self._reader, self._lock_camera, self._mains_hz = reader, lock_camera, mains_hz
        self._self_calibrate, self._live = self_calibrate, live
        self._notices: list[Note] = []
        self._failure: Note | None = None  # This says why the last calibration failed.
        self._cache = CalibrationCache(data, self._notify)
        self._sampler, self._collector = ThrowSampler(), ThrowCollector()
        self._worker = ThreadPoolExecutor(1, "calibration")
        self._measuring: Future[RigProfile] | None = None
        self._recalibrating = False
        self._monitor: ProfileMonitor | None = None
        self._told_stale: Change | None = None
        self._report: tuple[RigProfile, CalibrationReport] | None = None
        self._fitted: tuple[RigProfile | None, Area | None, TemplateSet] | None = None
        self._lock: CameraSettings | None = CameraSettings()
        self._teaching: Teaching | None = None
        self._now_s = self._refreshed_s = self._attended_s = 0.0

    def see(self, frame: CameraFrame, tracker: Tracker) -> None:
        """Call before the tracker sees `frame`: it is given the calibration only while that fits."""
        self._sampler.see(frame)
        self._now_s = frame.time_s
        if abs(frame.time_s - self._refreshed_s) >= REFRESH_S:
            self._refreshed_s = frame.time_s
            self._cache.refresh()
        if self.pauses_game and frame.time_s - self._attended_s > IDLE_S:
            self.cancel_teaching()
            self.cancel_recalibrating()
            self._notify(note("abandoned"))
        self._take_profile()
        self._check(frame)
        self._hold_camera()
        self._fit(tracker)

    def on_event(self, event: Event | None) -> None:
        if self._teaching or not (sample := self._sampler.sample(event)):
            return
        if isinstance(event, Throw) and event.accepted:
            self._keep_templates(learn_acceptance(self._cache.calibration.templates, event.image, event.dice))
        self._attended_s = self._now_s
        if self._monitor:
            self._monitor.see_throw(sample.image, sample.thrown)
        if (
            self._collecting
            and not self._measuring
            and self._collector.add(sample)
            and self._collector.enough
        ):
            # Measuring takes about a second on a Pi, so a live loop goes on meanwhile.
            # A replay waits for it, so that its results don't depend on timing.
            self._measuring = self._worker.submit(measure, self._collector.samples, self._mains_hz)
            if not self._live:
                self._measuring.exception()
                self._take_profile()

    def corrected(
        self, image: Image, dice: Sequence[Die], values: Sequence[int], in_order: bool = True
    ) -> None:
        templates = self._cache.calibration.templates
        self._keep_templates(learn_correction(templates, image, dice, values, in_order=in_order))

    def set_mains(self, mains_hz: int) -> None:
        self._mains_hz = mains_hz

    def take_notices(self) -> list[Note]:
        notices, self._notices = self._notices, []
        return notices

    def close(self) -> None:
        self._worker.shutdown()
        self._take_profile()

    @property
    def pauses_game(self) -> bool:
        """Whether the dice in the tray are there for setting up, and are not to be scored."""
        return self.teaching or self.recalibrating

    @property
    def in_use(self) -> Calibration:
        """The stored calibration, without its profile if that does not fit the picture now."""
        return replace(self._cache.calibration, profile=self._profile)

    @property
    def recalibrating(self) -> bool:
        return self._recalibrating

    def recalibrate(self) -> None:
        """Measure the rig from the next throws. The old profile is used until that succeeds."""
        self._recalibrating, self._attended_s = True, self._now_s
        self._collector, self._measuring, self._failure = ThrowCollector(), None, None

    def cancel_recalibrating(self) -> None:
        if self._recalibrating:
            self._recalibrating, self._collector, self._measuring = False, ThrowCollector(), None

    def reset(self) -> None:
        self._cache.clear()
        self._collector, self._recalibrating = ThrowCollector(), False
        self._monitor = self._teaching = self._measuring = self._failure = None

    @property
    def area(self) -> tuple[Point, ...] | None:
        area = profile.area if (profile := self._profile) else self._drawn_area
        return area.outline if area else None

    def set_area(self, corners: Sequence[Point] | None) -> None:
        """Correct the playing area, or with None go back to the one found."""
        frame, profile = self._sampler.frame, self._profile
        if frame is None:
            raise CalibrationError("no_picture")
        size = size_of(frame.image)
        area = None if corners is None else drawn_area(corners, size, profile.die_px if profile else None)
        if area and profile is None:
            self._store(drawn=DrawnArea(area, size))
        else:
            stored = self._cache.calibration.profile
            self._store(profile=stored and replace(stored, drawn_area=area), drawn=None)
            self._check(frame)

    @property
    def teaching(self) -> bool:
        return self._teaching is not None

    def start_teaching(self) -> None:
        self._teaching, self._attended_s = Teaching(), self._now_s

    def teach(self, face: int, image: Image) -> int:
        """Take the dice in `image` as templates of `face`, and return how many."""
        teaching, self._attended_s = self._lesson(), self._now_s
        return teaching.show(face, image, *survey_shown(self._calibrated_reader(), image))

    def finish_teaching(self) -> Note:
        lesson = self._lesson().finish(self._cache.calibration.templates)
        self._store(templates=lesson.templates)
        self._teaching = None
        return lesson.summary

    def cancel_teaching(self) -> None:
        self._teaching = None

    def status(self) -> dict[str, Any]:
        """For the Set up page. Whatever is for people to read is a Note."""
        profile, teaching, collector = self._profile, self._teaching, self._collector
        frame = self._sampler.frame
        report, area = self._report_on(profile), self.area
        stage = "learning" if self._collecting else "calibrated" if profile else "uncalibrated"
        return {
            "stage": "teaching" if teaching else stage,
            "message": teaching.prompt if teaching else self._message(),
            "recalibrating": self._recalibrating,
            "stale": note("stale", change=self._stale) if self._stale else None,
            "throws": len(collector.samples),
            "throws_wanted": collector.throws_wanted,
            "findings": list(report.findings) if report else [],
            "advice": list(report.advice) if report else [],
            "area": [list(corner) for corner in area] if area else None,
            "area_by_user": self._drawn_area is not None,
            "frame": list(size_of(frame.image)) if frame else None,
            "face": teaching.face if teaching else None,
            "shown": [teaching.count(face) if teaching else 0 for face in FACES],
            "taught": len(self._cache.calibration.templates.accepted),
        }

    @property
    def _profile(self) -> RigProfile | None:
        """The profile in use."""
        monitor = self._monitor
        return monitor.profile if monitor and monitor.fits else None

    @property
    def _stale(self) -> Change | None:
        return monitor.stale if (monitor := self._monitor) else None

    @property
    def _drawn_area(self) -> Area | None:
        """The area in use, if a user drew it. It still applies after a change of light or of dice."""
        stored, frame = self._cache.calibration, self._sampler.frame
        if profile := self._profile:
            return profile.drawn_area
        in_place = stored.profile if self._stale in (Change.LIGHT, Change.DICE) else None
        drawn = stored.drawn_for(size_of(frame.image)) if frame else None
        return drawn or (in_place.drawn_area if in_place else None)

    @property
    def _collecting(self) -> bool:
        learns = self._self_calibrate or (self._live and self._monitor is not None)
        return self._recalibrating or (learns and self._profile is None)

    def _check(self, frame: CameraFrame) -> None:
        stored, monitor = self._cache.calibration.profile, self._monitor
        if stored is not (monitor.profile if monitor else None):
            monitor = ProfileMonitor(stored) if stored else None
            self._lock = None  # `dicecam calibrate` may have changed the camera's settings.
        if monitor:
            monitor.see(frame.image, frame.time_s)
        self._monitor = monitor
        if self._stale and self._stale is not self._told_stale:
            self._notify(self._stale_note(self._stale))
        self._told_stale = self._stale
        # An area that was drawn while the profile did not fit goes into the profile once it does.
        if (profile := self._profile) and self._cache.calibration.drawn:
            self._adopt(profile)
            self._check(frame)
        if not self._collecting:
            self._collector.samples = []

    def _hold_camera(self) -> None:
        monitor = self._monitor
        if monitor and not (monitor.fits or monitor.stale or self._recalibrating):
            return  # An arm may be in the way, so the camera is left as it is for now.
        profile = None if self._recalibrating else self._profile
        # The profile may have been measured while the settings gave the other mains frequency.
        if profile and not is_flicker_free(profile.camera, self._mains_hz):
            profile = replace(profile, camera=settings_to_lock([profile.camera], self._mains_hz))
        lock = profile.camera if profile else CameraSettings()
        if self._lock_camera and lock != self._lock:
            self._lock_camera(lock)
        self._lock = lock

    def _fit(self, tracker: Tracker) -> None:
        profile, drawn, templates = self._profile, self._drawn_area, self._cache.calibration.templates
        if (profile, drawn, templates) == self._fitted:
            return
        self._fitted = profile, drawn, templates
        reader = self._calibrated_reader()
        if profile is None:
            tracker.refit(reader, drawn.outline if drawn else None)
        else:
            outline = None if profile.area.shape == "open" else profile.area.outline
            tracker.refit(reader, outline, profile.die_px)

    def _calibrated_reader(self) -> CalibratedReader:
        return CalibratedReader(
            self._reader, self._profile, self._cache.calibration.templates, self._drawn_area
        )

    def _take_profile(self) -> None:
        if not (self._measuring and self._measuring.done()):
            return
        measuring, samples, asked = self._measuring, self._collector.samples, self._recalibrating
        self._measuring, self._collector, self._recalibrating = None, ThrowCollector(), False
        try:
            profile = measuring.result()
        except CalibrationError as error:
            failure = note("failed", cause=error.note)
            if failure != self._failure:  # It tries again every few throws, but says so only once.
                self._notify(failure)
            self._failure = failure
            return
        self._failure = None
        if samples:  # They were dropped if the old profile came to fit again meanwhile.
            self._adopt(profile, [sample.image for sample in samples])
        if asked:
            self._notify(note("learned_on_request"))

    def _adopt(self, profile: RigProfile, images: Sequence[Image] = ()) -> None:
        self._cache.refresh()
        calibration, dropped = with_profile(self._cache.calibration, profile, images)
        self._cache.keep(calibration)
        if dropped:
            self._notify(note("area_dropped"))

    def _keep_templates(self, templates: TemplateSet) -> None:
        if templates is not self._cache.calibration.templates:
            self._store(templates=templates)

    def _store(self, **parts: Any) -> None:
        self._cache.refresh()
        self._cache.keep(replace(self._cache.calibration, **parts))

    def _lesson(self) -> Teaching:
        if self._teaching is None:
            raise CalibrationError("no_lesson")
        return self._teaching

    def _report_on(self, profile: RigProfile | None) -> CalibrationReport | None:
        if profile is None:
            return None
        if (known := self._report) is None or known[0] is not profile:
            known = self._report = profile, report_on(profile)
        return known[1]

    def _message(self) -> Note:
        if self._recalibrating:
            return note("throw_to_calibrate")
        if self._failure:
            return self._failure
        if self._stale:
            return self._stale_note(self._stale)
        return note("learning" if self._collecting else "calibrated" if self._profile else "uncalibrated")

    def _stale_note(self, change: Change) -> Note:
        return note("stale_learning" if self._collecting else "stale_unused", change=change)

    def _notify(self, notice: Note) -> None:
        self._notices.append(notice)
