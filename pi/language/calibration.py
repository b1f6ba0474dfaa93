"""Calibration's findings, prompts, notices and errors, in words for players."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from calibration.errors import CalibrationError, Note
from pi.errors import DicecamError
from scoring.message import Message, joined, msg, plural

if TYPE_CHECKING:
    from calibration.camera import CameraSettings

_FACES = {1: msg("ones"), 2: msg("twos"), 3: msg("threes"), 4: msg("fours"), 5: msg("fives"), 6: msg("sixes")}
_CHANGES = {
    "resolution": msg("The camera's picture has changed size"),
    "moved": msg("The tray or the camera has moved"),
    "hidden": msg("The tray's look has changed"),
    "light": msg("The light or the tray's colour has changed"),
    "dice": msg("The dice have changed"),
}
_SHAPES = {
    "drawn": msg("the one you drew"),
    "round": msg("a round tray"),
    "rectangular": msg("a rectangular tray"),
}
_PLACES = (
    (msg("at the top left"), msg("at the top"), msg("at the top right")),
    (msg("at the left"), msg("in the middle"), msg("at the right")),
    (msg("at the bottom left"), msg("at the bottom"), msg("at the bottom right")),
)


def worded(note: Note) -> Message:
    """The message has the note's code."""
    words = _WORDS[note.code]
    message = words if isinstance(words, Message) else words(**note.details)
    return Message(message.template, message.many, message.arguments, note.code)


def worded_all(status: Mapping[str, Any]) -> dict[str, Any]:
    """`status`, with each note and each list of notes in words."""

    def convert(value: object) -> object:
        if isinstance(value, list):
            return list(map(convert, value))
        return worded(value) if isinstance(value, Note) else value

    return {name: convert(value) for name, value in status.items()}


@contextmanager
def worded_errors() -> Iterator[None]:
    try:
        yield
    except CalibrationError as error:
        raise DicecamError(worded(error.note)) from error


def _area(shape: str) -> Message:
    if shape == "open":
        return msg("No edge of a tray shows, so the whole picture is the playing area.")
    return msg("The playing area is {what}. Dice and movement outside it are ignored.", what=_SHAPES[shape])


def _view(tilt: int, wide: bool, distorted: bool) -> Message:
    view = msg("The camera looks nearly straight down")
    if tilt >= 10:
        view = msg("The camera is tilted about {tilt} degrees", tilt=tilt)
    if wide:
        view = msg("{view}, through a wide lens", view=view)
    return msg("{view}; reading allows for that.", view=view) if distorted else joined([view, "."], "")


def _camera(held: CameraSettings) -> Message:
    exposure = msg("a flicker-free exposure of {ms:.1f} ms", ms=(held.exposure_us or 0) / 1000)
    values = held.lens_position, held.colour_gains, held.exposure_us
    names = msg("focus"), msg("white balance"), exposure
    if locked := [name for name, value in zip(names, values, strict=True) if value is not None]:
        return msg("Locked: {settings}.", settings=joined(locked, ", "))
    return msg("This source has no camera settings to lock.")


def _lesson_over(faces: Sequence[int], count: int, left_out: int, checks: Sequence[Note]) -> Message:
    *others, last = (_FACES[face] for face in faces)
    names = msg("{most} and {last}", most=joined(others, ", "), last=last) if others else last
    parts = [msg("Learned the {faces} from {count} dice.", faces=names, count=count), *map(worded, checks)]
    if left_out:
        parts.append(
            plural(
                "{n} die looked unlike the others, and was left out.",
                "{n} dice looked unlike the others, and were left out.",
                left_out,
            )
        )
    return joined([*parts, _TEACH_AGAIN if checks else ""])


_TEACH_AGAIN = msg("Add light or lower the camera, and teach again with more dice.")

_FINDINGS: dict[str, Message | Callable[..., Message]] = {
    "area": _area,
    "size": lambda size: msg("Dice are {size} px wide.", size=size),
    "sizes": lambda **sizes: msg("Dice are {size} px wide, from {least} to {most} across the area.", **sizes),
    "view": _view,
    "view_unknown": msg("The camera's tilt is measured from pips, and too few were read to tell it."),
    "camera": _camera,
    "noise": lambda noise: msg("The picture's noise is {noise:.1f} grey levels.", noise=noise),
    "marks": lambda count: msg("Fixed marks that look like pips, and are ignored: {count}.", count=count),
    "small_dice": lambda size: msg("Dice are as small as {size} px: lower the camera.", size=size),
    "steep": msg("The dice's sides show plainly: point the camera more nearly straight down."),
    "dim": msg("The tray is dim: add light."),
    "grainy": msg("The picture is grainy: add light."),
    "glare": lambda column, row: msg(
        "There is glare {where} of the picture: move the lamp, or shade it.", where=_PLACES[row][column]
    ),
    "hard_to_read": lambda **counts: msg(
        "{hard} of {seen} dice were hard to read: check the focus, or teach these dice.", **counts
    ),
    "few_throws": msg("From so few throws the area is on the large side: calibrate with more to tighten it."),
}
_PROGRESS: dict[str, Message | Callable[..., Message]] = {
    "throw_to_calibrate": msg(
        "Throw the dice a few times, into different parts of the tray. These throws are not scored."
    ),
    "learning": msg("Just play: the tray is learned from the next few throws."),
    "calibrated": msg("The tray is learned."),
    "learned_on_request": msg("The tray is learned. The game goes on."),
    "uncalibrated": msg("Reading without a calibration."),
    "abandoned": msg("Setting up was left unfinished, and has been cancelled. The game goes on."),
    "stale": lambda change: msg("{change} since the calibration.", change=_CHANGES[change.value]),
    "stale_learning": lambda change: msg(
        "{change} since the calibration, so I am learning the tray again.", change=_CHANGES[change.value]
    ),
    "stale_unused": lambda change: msg(
        "{change} since the calibration, so I am not using it: calibrate again.",
        change=_CHANGES[change.value],
    ),
    "failed": lambda cause: joined([msg("Calibration failed."), worded(cause)]),
    "no_throw": msg(
        "No throw was seen: throw the dice where the camera sees them, and let them lie for a second."
    ),
    "dice_too_small": lambda size: msg("The dice are only {size} px wide: lower the camera.", size=size),
    "no_picture": msg("There is no picture yet to draw an area on: check the camera."),
    "area_corners": lambda most: msg(
        "An area takes 3 to {most} corners, each an x and a y in pixels.", most=most
    ),
    "area_not_finite": msg("An area's corners must be ordinary numbers: give them in pixels."),
    "area_too_small": lambda **frame: msg(
        "That area has no room for a throw: make it larger. The picture is {width} by {height} px.", **frame
    ),
    "area_dropped": msg(
        "The playing area that you drew no longer fits the tray, so I have found it by myself."
    ),
}
_TEACHING: dict[str, Message | Callable[..., Message]] = {
    "show": lambda face: msg(
        "Show me all the {faces}: lay the dice apart in the tray, and take your hand away.",
        faces=_FACES[face],
    ),
    "show_again": lambda face: msg(
        "Show me the {faces} once more, in other places in the tray.", faces=_FACES[face]
    ),
    "got": lambda count, prompt: joined([msg("Got {count}.", count=count), worded(prompt)]),
    "all_shown": msg("That is every face."),
    "no_lesson": msg("No lesson is going on: start teaching first."),
    "no_such_face": lambda face: msg("A die has no face {face}: choose 1 to 6.", face=face),
    "no_dice": msg("I see no dice: lay them apart in the tray, in good light."),
    "mixed_faces": lambda face: msg(
        "These dice don't all show the same face: turn them all to {faces}.", faces=_FACES[face]
    ),
    "other_face": lambda seen, face: msg(
        "These look like {seen}: show me the {faces}.", seen=_FACES[seen], faces=_FACES[face]
    ),
    "seen_already": lambda face: msg(
        "I have seen these {faces} already: move them to other places.", faces=_FACES[face]
    ),
    "too_few_shown": msg("Nothing was learned: show at least two dice with the same face."),
    "lesson_over": _lesson_over,
    "read_back": lambda face, **counts: msg(
        "In a test I was sure of {read} of these {shown} {faces}, so I may still ask about some.",
        faces=_FACES[face],
        **counts,
    ),
    "not_learned": lambda face: msg("I could not learn the {faces}.", faces=_FACES[face]),
    "lesson_failed": lambda **counts: joined(
        [
            msg("The lesson failed: in a test I read only {read} of the {shown} dice shown.", **counts),
            _TEACH_AGAIN,
        ]
    ),
    "lesson_harms": msg(
        "This lesson would make me read the dice I know worse, so I kept what I knew. "
        "Teach again, or forget the calibration and start afresh."
    ),
}
_FILE: dict[str, Message | Callable[..., Message]] = {
    "damaged_file": lambda path: msg("{path} is damaged: calibrate again to replace it.", path=path),
    "newer_file": lambda path: msg(
        "{path} is from a newer dicecam: upgrade, or reset the calibration.", path=path
    ),
    "unreadable_file": lambda **file: msg("Can't read {path} ({why}): check its permissions.", **file),
    "unwritable_file": lambda **file: msg(
        "Can't write {path} ({why}): free some space, or check its permissions.", **file
    ),
    "undeletable_file": lambda **file: msg("Can't delete {path} ({why}): check its permissions.", **file),
    "not_loaded": lambda cause: msg("{cause} Reading without it.", cause=worded(cause)),
    "not_saved": lambda cause: msg(
        "{cause} What was learned lasts until dicecam stops.", cause=worded(cause)
    ),
}
_WORDS = _FINDINGS | _PROGRESS | _TEACHING | _FILE
