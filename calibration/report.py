"""What a calibration found and what to improve, in plain words and as a picture."""

from dataclasses import dataclass
from math import dist

import cv2
import numpy as np

from calibration.background import find_glare, find_marks
from calibration.camera import CameraSettings
from calibration.profile import RigProfile
from calibration.reader import is_distorted
from calibration.sampling import THROWS_WANTED
from scoring.message import joined, msg
from vision.pictures import size_of
from vision.reading import Image, Point

GOOD_DIE_PX = 28
PICTURE_PX = 900
_AREA, _DIE, _MARK, _GLARE = (90, 255, 90), (255, 255, 255), (0, 170, 255), (255, 90, 255)


@dataclass(frozen=True)
class CalibrationReport:
    findings: tuple[str, ...]
    advice: tuple[str, ...]  # empty when there is nothing to improve
    marks: tuple[Point, ...]
    glare: Point | None


def report_on(profile: RigProfile) -> CalibrationReport:
    place = (profile.background, profile.frame, profile.area, profile.die_px)
    marks = _one_each([*profile.false_dice, *find_marks(*place)], profile.die_px)
    glare = find_glare(*place)
    findings = [
        _area_words(profile),
        _size_words(profile),
        _geometry_words(profile),
        _camera_words(profile.camera),
    ]
    if profile.noise is not None:
        findings.append(msg("The picture's noise is {noise:.1f} grey levels.", noise=profile.noise))
    if marks:
        findings.append(msg("Fixed marks that look like pips, and are ignored: {count}.", count=len(marks)))
    return CalibrationReport(tuple(findings), tuple(_advice(profile, glare)), marks, glare)


def _one_each(spots: list[Point], apart_px: float) -> tuple[Point, ...]:
    """A row of holes or a printed word is one mark."""
    kept: list[Point] = []
    for spot in spots:
        if all(dist(spot, other) > apart_px for other in kept):
            kept.append(spot)
    return tuple(kept)


def _area_words(profile: RigProfile) -> str:
    if profile.area.shape == "open":
        return msg("No edge of a tray shows, so the whole picture is the playing area.")
    what = {
        "drawn": msg("the one you drew"),
        "round": msg("a round tray"),
        "rectangular": msg("a rectangular tray"),
    }[profile.area.shape]
    return msg("The playing area is {what}. Dice and movement outside it are ignored.", what=what)


def _size_words(profile: RigProfile) -> str:
    smallest, largest = profile.die_px_range
    if largest <= 1.12 * smallest:
        return msg("Dice are {size} px wide.", size=round(profile.die_px))
    return msg(
        "Dice are {size} px wide, from {least} to {most} across the area.",
        size=round(profile.die_px),
        least=round(smallest),
        most=round(largest),
    )


def _geometry_words(profile: RigProfile) -> str:
    if profile.doubted > len(profile.rests) / 2:
        return msg("The camera's tilt is measured from pips, and too few were read to tell it.")
    tilt = 5 * round(profile.geometry.tilt_deg / 5)
    words = (
        msg("The camera looks nearly straight down")
        if tilt < 10
        else msg("The camera is tilted about {tilt} degrees", tilt=tilt)
    )
    if profile.geometry.barrel > 0.09:
        words = msg("{view}, through a wide lens", view=words)
    return (
        msg("{view}; reading allows for that.", view=words)
        if is_distorted(profile)
        else joined([words, "."], "")
    )


def _camera_words(camera: CameraSettings) -> str:
    held = [
        words
        for words, value in (
            (msg("focus"), camera.lens_position),
            (msg("white balance"), camera.colour_gains),
            (
                msg("a flicker-free exposure of {ms:.1f} ms", ms=(camera.exposure_us or 0) / 1000),
                camera.exposure_us,
            ),
        )
        if value is not None
    ]
    return (
        msg("Locked: {settings}.", settings=joined(held, ", "))
        if held
        else msg("This source has no camera settings to lock.")
    )


def _advice(profile: RigProfile, glare: Point | None) -> list[str]:
    smallest, _ = profile.die_px_range
    inside = profile.area.mask(profile.frame, size_of(profile.background)) > 0
    brightest = max(np.percentile(profile.background[inside], 90), np.max(profile.dice_colours))
    tips = [
        (
            smallest < GOOD_DIE_PX,
            msg("Dice are as small as {size} px: lower the camera.", size=round(smallest)),
        ),
        (
            profile.geometry.tilt_deg > 32,
            msg("The dice's sides show plainly: point the camera more nearly straight down."),
        ),
        (brightest < 100, msg("The tray is dim: add light.")),
        ((profile.noise or 0) > 6, msg("The picture is grainy: add light.")),
        (
            glare is not None,
            msg(
                "There is glare {where} of the picture: move the lamp, or shade it.",
                where=_where(glare or (0, 0), profile),
            ),
        ),
        (
            profile.doubted > 0.15 * len(profile.rests),
            msg(
                "{hard} of {seen} dice were hard to read: check the focus, or teach these dice.",
                hard=profile.doubted,
                seen=len(profile.rests),
            ),
        ),
        (
            profile.throws < THROWS_WANTED - 1 and profile.area.shape in ("round", "rectangular"),
            msg("From so few throws the area is on the large side: calibrate with more to tighten it."),
        ),
    ]
    return [words for applies, words in tips if applies]


def _where(point: Point, profile: RigProfile) -> str:
    column, row = (min(int(3 * at / size), 2) for at, size in zip(point, profile.frame, strict=True))
    return (
        (msg("at the top left"), msg("at the top"), msg("at the top right")),
        (msg("at the left"), msg("in the middle"), msg("at the right")),
        (msg("at the bottom left"), msg("at the bottom"), msg("at the bottom right")),
    )[row][column]


def draw_report(profile: RigProfile, report: CalibrationReport) -> Image:
    """The empty tray with what was found, over a pixel scale from which to read corners for `--area`."""
    zoom = PICTURE_PX / max(profile.frame)
    size = round(profile.frame[0] * zoom), round(profile.frame[1] * zoom)
    picture = np.asarray(cv2.resize(profile.background, size, interpolation=cv2.INTER_CUBIC))
    picture[profile.area.mask(profile.frame, size) == 0] //= 2

    def at(point: Point) -> tuple[int, int]:
        return round(point[0] * zoom), round(point[1] * zoom)

    cv2.polylines(picture, [np.array([at(p) for p in profile.area.outline])], True, _AREA, 2, cv2.LINE_AA)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    for middle in profile.geometry.flatten(profile.rests):
        corners = np.array([at(corner) for corner in profile.geometry.unflatten(middle + square).tolist()])
        cv2.polylines(picture, [corners], True, _DIE, 1, cv2.LINE_AA)
    for mark in report.marks:
        cv2.circle(picture, at(mark), round(0.7 * profile.die_px * zoom), _MARK, 2, cv2.LINE_AA)
    if report.glare:
        cv2.circle(picture, at(report.glare), round(1.5 * profile.die_px * zoom), _GLARE, 2, cv2.LINE_AA)
    return _framed(picture, profile.frame, zoom, report)


def _framed(picture: Image, frame: tuple[int, int], zoom: float, report: CalibrationReport) -> Image:
    left, top = 48, 26
    keys = [("playing area", _AREA), ("where dice landed", _DIE)]
    keys += [("fixed marks", _MARK)] * bool(report.marks) + [("glare", _GLARE)] * bool(report.glare)
    right = max(16, 560 - left - picture.shape[1])
    sheet = np.asarray(
        cv2.copyMakeBorder(picture, top, 36, left, right, cv2.BORDER_CONSTANT, value=(32, 30, 28))
    )

    def write(text: str, x: float, y: float, colour: tuple[int, int, int] = (190, 190, 190)) -> None:
        cv2.putText(sheet, text, (round(x), round(y)), cv2.FONT_HERSHEY_SIMPLEX, 0.48, colour, 1, cv2.LINE_AA)

    step = 100 * (max(frame) // 1100 + 1)
    for x in range(0, frame[0], step):
        cv2.line(sheet, (left + round(x * zoom), top - 10), (left + round(x * zoom), top), (190, 190, 190))
        write(str(x), left + x * zoom + 3, top - 8)
    for y in range(step, frame[1], step):
        cv2.line(sheet, (left - 10, top + round(y * zoom)), (left, top + round(y * zoom)), (190, 190, 190))
        write(str(y), 4, top + y * zoom - 4)
    x = left
    for words, colour in keys:
        write(words, x, sheet.shape[0] - 13, colour)
        x += 9 * len(words) + 18
    return sheet
