"""A playing area that a user drew: in use before there is a calibration, and carried into each new one."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.area import Area
from calibration.change import Change, RigCheck
from calibration.file import Calibration
from calibration.profile import RigProfile
from scoring.message import msg
from vision.reading import Box, DiceReader, Die, Image, Reading

AREA_DROPPED = msg("The playing area that you drew no longer fits the tray, so I have found it by myself.")


class AreaReader:
    """Leaves out the dice that lie outside `area`."""

    def __init__(self, reader: DiceReader, area: Area) -> None:
        self._reader, self._area = reader, area

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        reading = self._reader.read(image, size, boxes)
        return replace(
            reading, dice=self._inside(reading.dice), possible_dice=self._inside(reading.possible_dice)
        )

    def _inside(self, dice: Sequence[Die]) -> tuple[Die, ...]:
        return tuple(die for die in dice if self._area.holds(die.x, die.y))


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
    return replace(
        stored, profile=replace(profile, drawn_area=area) if fits else profile, drawn=None
    ), dropped
