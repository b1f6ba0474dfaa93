"""`dicecam calibrate`: learn the tray from a few throws, correct its area, teach dice, or forget it all."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from calibration.errors import CalibrationError
from calibration.errors import note as coded
from hardware.frames import FrameSource
from hardware.sources import is_live, open_source
from pi.assembly import frames_until_signal
from pi.cli.common import SOURCES_HELP, data_option, json_option
from pi.errors import DicecamError
from pi.language.calibration import worded, worded_errors
from pi.outputs.printing import note, print_json
from pi.settings import Settings, load_settings
from pi.system.paths import data_folder

if TYPE_CHECKING:
    from calibration.file import Calibration
    from calibration.profile import RigProfile
    from calibration.sampling import ThrowCollector

PICTURE_NAME = "calibration.png"
EXAMPLES = """\b
Examples:
  dicecam calibrate
  dicecam calibrate --source throws.mp4 --data ~/dice
  dicecam calibrate --area 80,40,880,680
  dicecam calibrate --teach
  dicecam calibrate --teach --face 1
  dicecam calibrate --reset
"""


@click.command(epilog=EXAMPLES)
@click.option("--source", metavar="SOURCE", help=f"{SOURCES_HELP}. The default is in the settings.")
@click.option("--teach", is_flag=True, help="Teach dice with numerals, a logo or other marks.")
@click.option(
    "--face",
    "faces",
    type=click.IntRange(1, 6),
    multiple=True,
    help="With --teach: only this face. Repeatable.",
)
@click.option(
    "--area",
    metavar="CORNERS",
    help="Set the playing area in pixels: LEFT,TOP,RIGHT,BOTTOM, or X,Y of three or more corners, or 'auto'.",
)
@click.option("--show", is_flag=True, help="Report on the stored calibration.")
@click.option("--reset", is_flag=True, help="Forget the tray and the dice that were taught.")
@data_option
@json_option
@worded_errors()
def command(
    source: str | None,
    teach: bool,
    faces: tuple[int, ...],
    area: str | None,
    show: bool,
    reset: bool,
    data: Path | None,
    as_json: bool,
) -> None:
    """Learn the tray, the camera and the dice from a few throws.

    There is nothing to tune, and `dicecam serve` does the same by itself during the first game.
    It works while `serve` runs, which scores nothing meanwhile.
    """
    teach = teach or bool(faces)
    if teach + (area is not None) + show + reset > 1:
        raise click.UsageError("Give only one of --teach, --area, --show and --reset")
    corners = _corners(area) if area is not None else None
    folder = data_folder(data, live=source is None or is_live(source))
    if folder is None:
        raise click.UsageError("Give --data DIR, to say where the calibration from a file is kept")
    if reset:
        _reset(folder, as_json)
    elif show:
        _report(_stored_profile(folder), folder, as_json)
    elif area is not None:
        _report(_correct_area(folder, corners), folder, as_json)
    else:
        settings = load_settings(folder)
        with open_source(source or settings.source, settings.camera, folder, pause_game=True) as camera:
            if teach:
                _teach(camera, folder, sorted(set(faces)), as_json)
            else:
                _report(_calibrate(camera, settings, folder), folder, as_json)


def _calibrate(camera: FrameSource, settings: Settings, folder: Path) -> RigProfile:
    from calibration import file
    from calibration.camera import CameraSettings
    from calibration.drawn import with_profile
    from calibration.guided import watch_throws
    from calibration.measuring import measure
    from pi.assembly.calibrator import lock_camera
    from vision.reader import Reader
    from vision.tracking.tracker import Tracker

    profile = old = _stored(folder).profile
    lock_camera(camera, CameraSettings())
    try:
        if camera.live:
            note("Throw the dice a few times, into different parts of the tray. Ctrl-C stops early.")
        with frames_until_signal(camera) as frames:
            samples = watch_throws(
                frames, Tracker(Reader(), settings.accept_placed), _count, live=camera.live
            )
        try:
            new = measure(samples, settings.mains_hz)
        except CalibrationError as error:
            kept = " The old calibration is kept." if old else ""
            raise DicecamError(worded(error.note) + kept) from error
        stored, dropped = with_profile(_stored(folder, quiet=True), new, [sample.image for sample in samples])
        file.save(folder, stored)
        if dropped:
            note(worded(coded("area_dropped")))
        profile = stored.profile
        assert profile
        return profile
    finally:
        lock_camera(camera, profile.camera if profile else CameraSettings())


def _count(collector: ThrowCollector) -> None:
    throws, dice = len(collector.samples), len(collector.samples[-1].thrown)
    note(f"Throw {throws} of {collector.throws_wanted}: {dice} {'die' if dice == 1 else 'dice'}.")


def _teach(camera: FrameSource, folder: Path, faces: list[int], as_json: bool) -> None:
    from calibration import file
    from calibration.guided import watch_lesson
    from calibration.teaching import Teaching
    from calibration.templates import FACES
    from vision.reader import Reader

    stored, teaching = _stored(folder), Teaching(faces or FACES)
    with frames_until_signal(camera) as frames:
        watch_lesson(frames, Reader(), stored, teaching, lambda news: note(worded(news)))
    stored = _stored(folder, quiet=True)  # The service may have changed it meanwhile.
    lesson = teaching.finish(stored.templates)
    file.save(folder, replace(stored, templates=lesson.templates))
    if as_json:
        print_json({"event": "taught", "shown": lesson.shown, "read_back": lesson.read_back})
    (note if as_json else click.echo)(worded(lesson.summary))


def _correct_area(folder: Path, corners: list[tuple[float, float]] | None) -> RigProfile:
    from calibration import file
    from calibration.area import drawn_area

    profile = _stored_profile(folder)
    profile = replace(
        profile, drawn_area=drawn_area(corners, profile.frame, profile.die_px) if corners else None
    )
    file.save(folder, replace(file.load(folder), profile=profile, drawn=None))
    return profile


def _reset(folder: Path, as_json: bool) -> None:
    from calibration import file

    forgot = file.forget(folder)
    (folder / PICTURE_NAME).unlink(missing_ok=True)
    if as_json:
        print_json({"event": "reset", "forgot": forgot})
    else:
        click.echo(
            "Forgot the tray and the dice that were taught." if forgot else "There was nothing to forget."
        )


def _report(profile: RigProfile, folder: Path, as_json: bool) -> None:
    import cv2

    from calibration.report import draw_report, report_on

    report, picture = report_on(profile), folder / PICTURE_NAME
    findings, advice = (list(map(worded, notes)) for notes in (report.findings, report.advice))
    try:
        picture.unlink(missing_ok=True)  # Another user may own it, and then it can't be overwritten.
        picture.write_bytes(cv2.imencode(".png", draw_report(profile, report))[1].tobytes())
    except OSError as error:
        note(f"Can't write the picture {picture} ({error.strerror}).")
    if as_json:
        print_json(
            {
                "event": "calibrated",
                "throws": profile.throws,
                "frame": profile.frame,
                "shape": profile.area.shape,
                "area": profile.area.outline,
                "die_size": round(profile.die_px, 1),
                "tilt": round(profile.geometry.tilt_deg),
                "findings": findings,
                "advice": advice,
                "picture": str(picture) if picture.exists() else None,
            }
        )
        return
    click.echo(f"Calibrated from {profile.throws} {'throw' if profile.throws == 1 else 'throws'}.")
    click.echo("".join(f"  {line}\n" for line in findings))
    click.echo("To improve:" if advice else "There is nothing to improve.")
    click.echo("".join(f"  {line}\n" for line in advice))
    if picture.exists():
        click.echo(f"See {picture}. If the green outline is wrong, correct it with --area.")


def _stored(folder: Path, quiet: bool = False) -> Calibration:
    """The stored calibration. A damaged file counts as empty, but a newer dicecam's is an error."""
    from calibration import file

    try:
        return file.load(folder)
    except file.DamagedFileError:
        if not quiet:
            note("The stored calibration is damaged, and will be replaced.")
        return file.Calibration()


def _stored_profile(folder: Path) -> RigProfile:
    from calibration import file

    if profile := file.load(folder).profile:
        return profile
    raise DicecamError(f"No tray has been learned in {folder} yet: run 'dicecam calibrate' first.")


def _corners(text: str) -> list[tuple[float, float]] | None:
    if text.strip().lower() == "auto":
        return None
    try:
        numbers = [float(part) for part in re.split(r"[\s,;()\[\]]+", text) if part]
    except ValueError:
        numbers = []
    if len(numbers) < 4 or len(numbers) % 2:
        raise click.UsageError(
            "--area takes LEFT,TOP,RIGHT,BOTTOM such as 80,40,880,680, X,Y corners, or auto"
        )
    if len(numbers) == 4:
        return [(x, y) for x in numbers[::2] for y in numbers[1::2]]
    return list(zip(numbers[::2], numbers[1::2], strict=True))
