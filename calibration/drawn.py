"""A playing area that a user drew: it is carried from each calibration into the next."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.change import Change, RigCheck
from calibration.file import Calibration
from calibration.profile import RigProfile
from vision.reading import Image


def with_profile(
    stored: Calibration, profile: RigProfile, images: Sequence[Image] = ()
) -> tuple[Calibration, bool]:
    """`stored` with `profile`, which `images` show, and whether a drawn area had to be dropped.

    A drawn area is kept while most dice land inside it: one may always bounce out.
    """
    old = stored.profile
    area = stored.drawn_for(profile.frame)
    if area is None and old and old.drawn_area:
        check = RigCheck(old)
        in_place = old is profile or any(check.change(image) in (None, Change.LIGHT) for image in images[-2:])
        area = old.drawn_area if in_place else None
    fits = area is not None and 2 * sum(area.holds(*rest) for rest in profile.rests) > len(profile.rests)
    dropped = not fits and bool(stored.drawn or (old and old.drawn_area))
    profile = replace(profile, drawn_area=area) if fits else profile
    return replace(stored, profile=profile, drawn=None), dropped
