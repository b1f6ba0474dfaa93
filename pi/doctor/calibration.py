"""Whether the stored calibration fits what the camera sees now."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from calibration.errors import CalibrationError
from pi.doctor.check import Finding, failure_from, ok, skip, warn

if TYPE_CHECKING:
    from vision.reading import Image, Reading

LEARN_AGAIN = "Throw the dice a few times during a game, and the tray is learned again."


def read_as_in_a_game(folder: Path | None, image: Image) -> Reading:
    """With the playing area and the dice that were taught."""
    from calibration.photos import PhotoReader
    from vision.reader import Reader

    return (PhotoReader(folder, Reader()) if folder else Reader()).read(image)


def fit(folder: Path | None, image: Image | None) -> Finding:
    from calibration.change import Change, RigCheck, other_dice
    from calibration.file import load

    try:
        profile = load(folder).profile if folder else None
    except CalibrationError as error:
        return failure_from(error, "Until then dice are read without it.", "warn")
    if profile is None:
        return ok("There is none yet, and none is needed: the service makes one during the first game.")
    found = f"It is for dice {profile.die_px:.0f} px wide in a {profile.frame[0]}x{profile.frame[1]} picture."
    if image is None:
        return skip(f"{found} With no picture, there is no telling whether it still fits.")
    change = RigCheck(profile).change(image)
    if change is None and other_dice(profile, image, read_as_in_a_game(folder, image).dice):
        change = Change.DICE
    return stale(f"{change.value} since the calibration.") if change else ok(f"{found} It still fits.")


def stale(why: str) -> Finding:
    return warn(why, LEARN_AGAIN)
