"""Keep a picture of the tray without a hand, for the surveys to compare with."""

from vision.tracking.shake import Landmarks
from vision.tracking.survey import STILL_S, Survey, survey
from vision.tracking.watch import Watch

HAND_STAYS_S = 2.0  # a "hand" that stays so long, and pauses, may be a moved tray or another scene
RESTLESS_S = 6.0  # no die spins so long: it is a blinking light, or something beside the tray


class Backdrop:
    def __init__(self, watch: Watch) -> None:
        self.glance = self._older = watch.now
        self.handless_s = self._calm_s = watch.now.time_s
        self._watch = watch

    @property
    def stale(self) -> bool:
        watch = self._watch
        return watch.quiet_s >= 2 * STILL_S and watch.now.time_s - self.handless_s >= HAND_STAYS_S

    def survey(self, die_px: float) -> Survey:
        watch = self._watch
        if self.stale:
            self.glance = watch.now
        found = survey(watch, self.glance, die_px)
        # What passes for a still hand may be the place of a cup that was taken into the backdrop.
        if found.hands and watch.quiet_s >= STILL_S:
            older = survey(watch, self._older, die_px)
            if not older.hands:
                self.glance, found = self._older, older
        if not found.hands:
            self.handless_s = watch.now.time_s
        return found

    def renew(self) -> None:
        """The newest glance shows no hand. But if anything moves in it, one may be just coming in."""
        now = self._watch.now
        if now.motion is None:
            self._calm_s = now.time_s
        if now.motion is None or now.time_s - self._calm_s > RESTLESS_S:
            self._older, self.glance = self.glance, now
            self._watch.landmarks = Landmarks(now)
