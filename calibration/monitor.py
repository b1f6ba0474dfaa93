"""Decides, frame by frame, whether a stored profile may be used."""

from collections.abc import Sequence

from calibration.change import Change, RigCheck, other_dice
from calibration.profile import RigProfile
from vision.pictures import size_of
from vision.reading import Die, Doubt, Image

CHECK_EVERY_S, RECHECK_S = 0.4, 0.15
# A change counts once it has lasted this long. Reading without the profile is safe, so these are only as
# long as an arm takes to pass.
DEBOUNCE_S = {Change.RESOLUTION: 0.0, Change.MOVED: 0.3, Change.LIGHT: 1.0, Change.HIDDEN: 1.5}
STALE_AFTER_S = 5.0


class ProfileMonitor:
    """A profile `fits` from the first picture that matches it, for as long as pictures go on matching."""

    def __init__(self, profile: RigProfile) -> None:
        self.profile = profile
        self.fits = False
        self.stale: Change | None = None  # It is set once a change has lasted, and the user should know.
        self._check = RigCheck(profile)
        self._checked_s = float("-inf")
        self._changed_s: float | None = None
        self._odd_throws = 0

    def see(self, image: Image, time_s: float) -> None:
        # No picture can show that these two changes are over. The unlocked camera makes up for the light,
        # and the picture of the empty tray says nothing about the dice.
        if self.stale in (Change.LIGHT, Change.DICE):
            return
        changing = self.fits and self._changed_s is not None
        resized = self.fits and size_of(image) != self.profile.frame
        if 0 <= time_s - self._checked_s < (RECHECK_S if changing else CHECK_EVERY_S) and not resized:
            return
        self._checked_s = time_s
        if (change := self._check.change(image)) is None:
            self.fits, self.stale, self._changed_s = True, None, None
            return
        self._changed_s = min(time_s, time_s if self._changed_s is None else self._changed_s)
        if time_s - self._changed_s >= DEBOUNCE_S[change]:
            self.fits = False
        if time_s - self._changed_s >= STALE_AFTER_S or change is Change.RESOLUTION:
            self.stale = self.stale or change

    def see_throw(self, image: Image, dice: Sequence[Die]) -> None:
        """It takes two throws in a row of other dice: in one, a shadow may have changed their colour."""
        dice = [die for die in dice if die.doubt in (None, Doubt.UNKNOWN_FACE)]  # Others may be no dice.
        if self.fits and dice:
            self._odd_throws = self._odd_throws + 1 if other_dice(self.profile, image, dice) else 0
            if self._odd_throws >= 2:
                self.fits, self.stale = False, Change.DICE
