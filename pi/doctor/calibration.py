"""Whether the stored calibration fits what the camera sees now."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from calibration.errors import note
from pi.doctor.check import Finding, failure_from, ok, skip, warn
from pi.errors import DicecamError
from pi.language.calibration import worded, worded_errors
from scoring.message import joined, msg

if TYPE_CHECKING:
    from vision.reading import Image, Reading

LEARN_AGAIN = msg("Throw the dice a few times during a game, and the tray is learned again.")


def read_as_in_a_game(folder: Path | None, image: Image) -> Reading:
    """With the playing area and the dice that were taught."""
    from calibration.photos import PhotoReader
    from vision.reader import Reader

    return (PhotoReader(folder, Reader()) if folder else Reader()).read(image)


def fit(folder: Path | None, image: Image | None) -> Finding:
    from calibration.change import Change, RigCheck, other_dice
    from calibration.file import load

    try:
        with worded_errors():
            profile = load(folder).profile if folder else None
    except DicecamError as error:
        return failure_from(error, msg("Until then dice are read without it."), "warn")
    if profile is None:
        return ok(msg("There is none yet, and none is needed: the service makes one during the first game."))
    size, (width, height) = round(profile.die_px), profile.frame
    found = msg(
        "It is for dice {size} px wide in a {width}x{height} picture.", size=size, width=width, height=height
    )
    if image is None:
        return skip(joined([found, msg("With no picture, there is no telling whether it still fits.")]))
    change = RigCheck(profile).change(image)
    if change is None and other_dice(profile, image, read_as_in_a_game(folder, image).dice):
        change = Change.DICE
    if change:
        return stale(worded(note("stale", change=change)))
    return ok(joined([found, msg("It still fits.")]))


def stale(why: str) -> Finding:
    return warn(why, LEARN_AGAIN)
