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
from calibration.drawn import AREA_DROPPED, AreaReader, with_profile
from calibration.errors import CalibrationError
from calibration.file import Calibration, DrawnArea
from calibration.measuring import measure
from calibration.monitor import ProfileMonitor
from calibration.profile import RigProfile
from calibration.reader import RigReader
from calibration.report import CalibrationReport, report_on
from calibration.sampling import ThrowCollector, ThrowSampler
from calibration.taught import with_templates
from calibration.teaching import FACES, Teaching, read_shown
from calibration.templates import TemplateSet
from scoring.message import joined, msg
from vision.pictures import size_of
from vision.reader import Reader
from vision.reading import DiceReader, Die, Image, Point
from vision.tracking import Event, Throw
from vision.tracking.tracker import Tracker

REFRESH_S = 1.0
IDLE_S = 600.0  # a lesson or calibration left open on a phone must not stop the scoring for good


class Calibrator:
    """Used from the loop's thread; only `status` and the properties are safe from any other.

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
        self._notices: list[str] = []
        self._failure: str | None = None  # why the last calibration failed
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
            self._notify(msg("Setting up was left unfinished, and has been cancelled. The game goes on."))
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

    def take_notices(self) -> list[str]:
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
            raise CalibrationError(msg("There is no picture yet to draw an area on: check the camera."))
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
        return teaching.show(face, image, read_shown(self._rig_reader(), image))

    def finish_teaching(self) -> str:
        teaching = self._lesson()
        self._store(templates=teaching.finish(self._cache.calibration.templates))
        self._teaching = None
        return teaching.summary

    def cancel_teaching(self) -> None:
        self._teaching = None

    def status(self) -> dict[str, Any]:
        profile, teaching, collector, frame = (
            self._profile,
            self._teaching,
            self._collector,
            self._sampler.frame,
        )
        report, area = self._report_on(profile), self.area
        stage = "learning" if self._collecting else "calibrated" if profile else "uncalibrated"
        return {
            "stage": "teaching" if teaching else stage,
            "message": teaching.prompt if teaching else self._message(),
            "recalibrating": self._recalibrating,
            "stale": f"{stale.value} since the calibration." if (stale := self._stale) else None,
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
            self._lock = None  # `dicecam calibrate` may have changed it
        if monitor:
            monitor.see(frame.image, frame.time_s)
        self._monitor = monitor
        if self._stale and self._stale is not self._told_stale:
            self._notify(self._stale_words(self._stale))
        self._told_stale = self._stale
        if (
            profile := self._profile
        ) and self._cache.calibration.drawn:  # drawn while the profile did not fit
            self._adopt(profile)
            self._check(frame)
        if not self._collecting:
            self._collector.samples = []

    def _hold_camera(self) -> None:
        monitor = self._monitor
        if monitor and not (monitor.fits or monitor.stale or self._recalibrating):
            return  # an arm may be in the way: wait and see
        profile = None if self._recalibrating else self._profile
        if profile and not is_flicker_free(
            profile.camera, self._mains_hz
        ):  # it was learned for the other mains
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
        reader = with_templates(self._rig_reader(), templates)
        if profile is None:
            tracker.refit(reader, drawn.outline if drawn else None)
        else:
            outline = None if profile.area.shape == "open" else profile.area.outline
            tracker.refit(reader, outline, profile.die_px)

    def _rig_reader(self) -> DiceReader:
        if profile := self._profile:
            return RigReader(self._reader, profile, self._cache.calibration.templates)
        return AreaReader(self._reader, drawn) if (drawn := self._drawn_area) else self._reader

    def _take_profile(self) -> None:
        if not (self._measuring and self._measuring.done()):
            return
        measuring, samples, asked = self._measuring, self._collector.samples, self._recalibrating
        self._measuring, self._collector, self._recalibrating = None, ThrowCollector(), False
        try:
            profile = measuring.result()
        except CalibrationError as error:
            failure = joined([msg("Calibration failed."), str(error)])
            if failure != self._failure:  # it tries again by itself every few throws
                self._notify(failure)
            self._failure = failure
            return
        self._failure = None
        if samples:  # with none, the old profile fits again and is kept
            self._adopt(profile, [sample.image for sample in samples])
        if asked:
            self._notify(msg("The tray is learned. The game goes on."))

    def _adopt(self, profile: RigProfile, images: Sequence[Image] = ()) -> None:
        self._cache.refresh()
        calibration, dropped = with_profile(self._cache.calibration, profile, images)
        self._cache.keep(calibration)
        if dropped:
            self._notify(AREA_DROPPED)

    def _keep_templates(self, templates: TemplateSet) -> None:
        if templates is not self._cache.calibration.templates:
            self._store(templates=templates)

    def _store(self, **parts: Any) -> None:
        self._cache.refresh()
        self._cache.keep(replace(self._cache.calibration, **parts))

    def _lesson(self) -> Teaching:
        if self._teaching is None:
            raise CalibrationError(msg("No lesson is going on: start teaching first."))
        return self._teaching

    def _report_on(self, profile: RigProfile | None) -> CalibrationReport | None:
        if profile is None:
            return None
        if (known := self._report) is None or known[0] is not profile:
            known = self._report = profile, report_on(profile)
        return known[1]

    def _message(self) -> str:
        if self._recalibrating:
            return msg(
                "Throw the dice a few times, into different parts of the tray. These throws are not scored."
            )
        if self._failure:
            return self._failure
        if stale := self._stale:
            return self._stale_words(stale)
        if self._collecting:
            return msg("Just play: the tray is learned from the next few throws.")
        return msg("The tray is learned.") if self._profile else msg("Reading without a calibration.")

    def _stale_words(self, change: Change) -> str:
        if self._collecting:
            return msg(
                "{change} since the calibration, so I am learning the tray again.", change=change.value
            )
        return msg(
            "{change} since the calibration, so I am not using it: calibrate again.", change=change.value
        )

    def _notify(self, words: str) -> None:
        self._notices.append(words)
