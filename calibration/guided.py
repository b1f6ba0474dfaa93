"""The two guided procedures of `dicecam calibrate`: sampling throws, and teaching faces."""

from collections.abc import Callable, Iterable

import cv2

from calibration.camera import CameraFrame
from calibration.errors import CalibrationError, Note, note
from calibration.file import Calibration
from calibration.photos import reader_for
from calibration.sampling import ThrowCollector, ThrowSample, ThrowSampler
from calibration.teaching import Teaching, survey_shown
from vision.pictures import shrink
from vision.reader import Reader
from vision.tracking import Event
from vision.tracking.tracker import Tracker
from vision.tray.thumbnail import SHADE_TONES, Thumbnail, motion

TIMEOUT_S = 120.0  # After this long with no progress, nobody is there.
STILL_S = 1.0
_THUMB = (192, 144)  # All thumbnails have one size, though a folder's pictures may not.
_MOTION_PX = 12  # Noise, flicker and a hunting focus change fewer pixels than this.


def watch_throws(
    frames: Iterable[CameraFrame], tracker: Tracker, on_throw: Callable[[ThrowCollector], None], *, live: bool
) -> list[ThrowSample]:
    """Samples of throws, until there are enough or the frames end."""
    sampler, collector = ThrowSampler(), ThrowCollector()

    def take(event: Event | None) -> bool:
        sample = sampler.sample(event)
        if taken := sample is not None and collector.add(sample):
            on_throw(collector)
        return taken

    progress_s = None
    for frame in frames:
        sampler.see(frame)
        if take(tracker.see(frame.image, frame.time_s, frame.grey)) or progress_s is None:
            progress_s = frame.time_s
        if collector.enough or (live and frame.time_s - progress_s > TIMEOUT_S):
            return collector.samples
    take(tracker.finish())
    return collector.samples


def watch_lesson(
    frames: Iterable[CameraFrame],
    reader: Reader,
    stored: Calibration,
    teaching: Teaching,
    tell: Callable[[Note], None],
) -> None:
    """Lead through `teaching` with no key to press: dice are taken once they are left alone."""
    tell(said := teaching.prompt)
    for frame in _after_each_change(frames):
        reading, proposals = survey_shown(reader_for(frame.image, reader, stored), frame.image)
        if teaching.face is None or not (reading.dice or reading.possible_dice):
            continue
        try:
            count = teaching.show(teaching.face, frame.image, reading, proposals, strict=True)
        except CalibrationError as error:
            news = error.note
        else:
            news = note("got", count=count, prompt=teaching.prompt)
        if news != said:
            tell(said := news)
        if teaching.face is None:
            return


def _after_each_change(frames: Iterable[CameraFrame]) -> Iterable[CameraFrame]:
    """The frame at which the picture has been still for a while, once for each such time."""
    held: Thumbnail | None = None
    since_s, given = 0.0, False
    for frame in frames:
        thumb = Thumbnail(shrink(frame.image, _THUMB))
        if held is None or _changed(thumb, held):
            held, since_s, given = thumb, frame.time_s, False
        elif not given and frame.time_s - since_s >= STILL_S:
            given = True
            yield frame
        elif frame.time_s - since_s > TIMEOUT_S:
            return


def _changed(now: Thumbnail, held: Thumbnail) -> bool:
    """Motion, or a change of light, which may reveal dice that were too dark to see."""
    relit = abs(float(now.tone.mean() - held.tone.mean())) > SHADE_TONES
    return relit or cv2.countNonZero(motion(now, held, shaky=True)) > _MOTION_PX
