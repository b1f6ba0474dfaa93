"""Decides, frame by frame, whether a stored setup may be used."""

from collections.abc import Sequence

from calibration.change import Change, RigCheck, other_dice
from calibration.profile import RigProfile
from vision.pictures import size_of
from vision.reading import Die, Doubt, Image

CHECK_EVERY_S, RECHECK_S = 0.4, 0.15
# Reading without the setup is always safe, so it is dropped soon; only a passing arm is waited out.
PATIENCE_S = {Change.RESOLUTION: 0.0, Change.MOVED: 0.3, Change.LIGHT: 1.0, Change.HIDDEN: 1.5}
STALE_AFTER_S = 5.0


class ProfileMonitor:
    """A setup is not `trusted` until a picture has matched it, and only while pictures go on matching."""

    def __init__(self, profile: RigProfile) -> None:
        self.profile = profile
        self.fits = False
        self.stale: Change | None = None  # why, once the change has lasted and the user should know
        self._check = RigCheck(profile)
        self._checked_s = float("-inf")
        self._changed_s: float | None = None
        self._odd_throws = 0

    def see(self, image: Image, time_s: float) -> None:
        # Unlocking the exposure hides a change of light, so that verdict stands, as does that on the dice.
        if self.stale in (Change.LIGHT, Change.DICE):
            return
        doubting = self.fits and self._changed_s is not None
        resized = self.fits and size_of(image) != self.profile.frame
        if 0 <= time_s - self._checked_s < (RECHECK_S if doubting else CHECK_EVERY_S) and not resized:
            return
        self._checked_s = time_s
        if (change := self._check.change(image)) is None:
            self.fits, self.stale, self._changed_s = True, None, None
            return
        self._changed_s = min(time_s, time_s if self._changed_s is None else self._changed_s)
        if time_s - self._changed_s >= PATIENCE_S[change]:
            self.fits = False
        if time_s - self._changed_s >= STALE_AFTER_S or change is Change.RESOLUTION:
            self.stale = self.stale or change

    def see_throw(self, image: Image, dice: Sequence[Die]) -> None:
        """Two throws running of unknown dice are a change; one may be a shadow."""
        dice = [die for die in dice if die.doubt in (None, Doubt.UNKNOWN_FACE)]  # the rest may be no dice
        if self.fits and dice:
            self._odd_throws = self._odd_throws + 1 if other_dice(self.profile, image, dice) else 0
            if self._odd_throws >= 2:
                self.fits, self.stale = False, Change.DICE
