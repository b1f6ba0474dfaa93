"""What a calibration found and what to improve, as codes and as a picture."""

from dataclasses import dataclass
from math import dist

import cv2
import numpy as np

from calibration.background import find_glare, find_marks
from calibration.errors import Note, note
from calibration.profile import RigProfile
from calibration.sampling import THROWS_WANTED
from vision.pictures import size_of
from vision.reading import Image, Point

GOOD_DIE_PX = 28
PICTURE_PX = 900
_AREA, _DIE, _MARK, _GLARE = (90, 255, 90), (255, 255, 255), (0, 170, 255), (255, 90, 255)


@dataclass(frozen=True)
class CalibrationReport:
    findings: tuple[Note, ...]
    advice: tuple[Note, ...]  # It is empty when there is nothing to improve.
    marks: tuple[Point, ...]
    glare: Point | None


def report_on(profile: RigProfile) -> CalibrationReport:
    place = (profile.background, profile.frame, profile.area, profile.die_px)
    marks = _one_each([*profile.false_dice, *find_marks(*place)], profile.die_px)
    glare = find_glare(*place)
    findings = [
        note("area", shape=profile.area.shape),
        _size_finding(profile),
        _view_finding(profile),
        note("camera", held=profile.camera),
    ]
    if profile.noise is not None:
        findings.append(note("noise", noise=profile.noise))
    if marks:
        findings.append(note("marks", count=len(marks)))
    return CalibrationReport(tuple(findings), tuple(_advice(profile, glare)), marks, glare)


def _one_each(spots: list[Point], apart_px: float) -> tuple[Point, ...]:
    """A row of holes or a printed word is one mark."""
    kept: list[Point] = []
    for spot in spots:
        if all(dist(spot, other) > apart_px for other in kept):
            kept.append(spot)
    return tuple(kept)


def _size_finding(profile: RigProfile) -> Note:
    smallest, largest = profile.die_px_range
    if largest <= 1.12 * smallest:
        return note("size", size=round(profile.die_px))
    return note("sizes", size=round(profile.die_px), least=round(smallest), most=round(largest))


def _view_finding(profile: RigProfile) -> Note:
    if profile.doubted > len(profile.rests) / 2:
        return note("view_unknown")
    tilt, wide = 5 * round(profile.geometry.tilt_deg / 5), profile.geometry.barrel > 0.09
    return note("view", tilt=tilt, wide=wide, distorted=profile.is_distorted)


def _advice(profile: RigProfile, glare: Point | None) -> list[Note]:
    smallest, _ = profile.die_px_range
    inside = profile.area.mask(profile.frame, size_of(profile.background)) > 0
    brightest = max(np.percentile(profile.background[inside], 90), np.max(profile.dice_colours))
    # The place of the glare is given as one of three columns and three rows.
    column, row = (
        min(int(3 * at / size), 2) for at, size in zip(glare or (0, 0), profile.frame, strict=True)
    )
    seen, has_walls = len(profile.rests), profile.area.shape in ("round", "rectangular")
    tips = [
        (smallest < GOOD_DIE_PX, note("small_dice", size=round(smallest))),
        (profile.geometry.tilt_deg > 32, note("steep")),
        (brightest < 100, note("dim")),
        ((profile.noise or 0) > 6, note("grainy")),
        (glare is not None, note("glare", column=column, row=row)),
        (profile.doubted > 0.15 * seen, note("hard_to_read", hard=profile.doubted, seen=seen)),
        (profile.throws < THROWS_WANTED - 1 and has_walls, note("few_throws")),
    ]
    return [tip for applies, tip in tips if applies]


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
