"""Measures the rig from a few throws."""

from collections.abc import Sequence

import numpy as np

from calibration.area import find_area
from calibration.background import empty_tray
from calibration.camera import settings_to_lock
from calibration.errors import CalibrationError
from calibration.geometry import fit_geometry
from calibration.profile import RigProfile
from calibration.sampling import UNRELIABLE, ThrowSample, among
from vision.colour import body_colour
from vision.pictures import size_of
from vision.reading import Die, Image
from vision.tray.fixtures import is_fixture

SMALLEST_DIE_PX = 12


def measure(samples: Sequence[ThrowSample], mains_hz: int = 50) -> RigProfile:
    """Everything about the rig that `samples` show. It uses no reader, so any thread may call it."""
    if not samples:
        raise CalibrationError("no_throw")
    thrown = [die for sample in samples for die in sample.thrown]
    flat = [(sample.image, die) for sample in samples for die in sample.thrown if die.doubt not in UNRELIABLE]
    die_px = float(np.median([die.size for _, die in flat]))
    if die_px < SMALLEST_DIE_PX:
        raise CalibrationError("dice_too_small", size=round(die_px))
    geometry = fit_geometry(size_of(samples[0].image), [die for _, die in flat])
    # A dead die left lying is in later pictures too, and is no part of the tray.
    loose = [[*s.thrown, *(die for die in s.everything if among(die, thrown))] for s in samples]
    background = empty_tray([(s.image, dice) for s, dice in zip(samples, loose, strict=True)], die_px)
    rests = tuple((round(die.x, 1), round(die.y, 1)) for die in thrown)
    noises = [sample.noise for sample in samples if sample.noise is not None]
    return RigProfile(
        geometry=geometry,
        found_area=find_area(background, geometry, rests),
        background=background,
        die_px=die_px,
        dice_colours=tuple(body_colour(image, die) for image, die in flat),
        noise=float(np.median(noises)) if noises else None,
        camera=settings_to_lock([sample.camera for sample in samples if sample.camera], mains_hz),
        throws=len(samples),
        rests=rests,
        doubted=sum(die.doubt is not None for _, die in flat),
        false_dice=tuple((round(die.x, 1), round(die.y, 1)) for die in _false_dice(samples, background)),
    )


def _false_dice(samples: Sequence[ThrowSample], background: Image) -> list[Die]:
    found: list[Die] = []
    for sample in samples:
        fresh = [die for die in sample.everything if not among(die, found)]
        found += [die for die in fresh if is_fixture(die, sample.image, background)]
    return found
