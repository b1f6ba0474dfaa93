"""Keep a survey of the tray up to date, and tell from it when a frame is worth reading."""

import math

import cv2

from vision.reading import Image, Point
from vision.tracking.backdrop import HAND_STAYS_S, RESTLESS_S, Backdrop
from vision.tracking.glance import EDGE_TONES, SQUARE, Glance, Shade, above, changes
from vision.tracking.journey import Spot, Way, arrival
from vision.tracking.survey import STILL_S, Blob, Survey, survey
from vision.tracking.watch import Watch

CALM_S = 0.3  # with nothing landed, a pause this long is worth a look
HAND_MOTION = 15  # die faces that change in one step: more than five dice manage
WAITING_S = 0.35  # that a die lies unread while others tumble
BLIND_S = 1.5  # the longest time without a look while things move


class Scene:
    def __init__(self, watch: Watch) -> None:
        self.found = Survey()
        self.looked = watch.now  # the last glance whose dice are accounted for
        self.tumbled_s = self._neared_hand_s = self._hand_s = -math.inf
        self._last_chance = False  # a hand is coming for dice that are not yet read
        self.last_tumbler: Spot | None = None  # where something last seemed to tumble
        self._watch = watch
        self.backdrop = Backdrop(watch)
        self._surveyed_s = watch.now.time_s
        self._restless: list[tuple[Point, float, float]] = []  # a place, and when it first and last stirred

    @property
    def tumbling(self) -> bool:
        """Something like a die is moving, or has just stopped and is not yet read."""
        unread = self.tumbled_s > max(self.looked.time_s, self._watch.now.time_s - CALM_S)
        return unread or any(not blob.at_edge for blob in self.found.tumbling)

    @property
    def busy(self) -> bool:
        """A hand is in view, or something has landed that is yet to be read."""
        return bool(self.found.hands or self._fresh(self.found.landed))

    @property
    def stirred(self) -> bool:
        """Anything has moved that the last look may not have seen at rest."""
        return self._watch.moved_s > self.looked.time_s - STILL_S

    def hand_may_hide(self, rest_s: float) -> bool:
        """Whether a die of a throw that ended then may have rolled under a hand that is still there."""
        return self._neared_hand_s > max(self.backdrop.handless_s, rest_s - 0.5)

    def follow(self, die_px: float, needed: bool = False) -> None:
        """Survey the newest glance if that could tell anything new, or if it is `needed` for a read."""
        watch = self._watch
        since_s = watch.now.time_s - self._surveyed_s
        came_to_rest = watch.quiet_s >= STILL_S > self._surveyed_s - watch.moved_s
        hand = watch.moved_px > HAND_MOTION * die_px**2 or (self.found.hands and not self.found.landed)
        dull = (hand and watch.now.time_s - self.tumbled_s > CALM_S) or watch.quiet_s > since_s + STILL_S
        every_s = HAND_STAYS_S if not self.stirred else 2 * STILL_S if dull else STILL_S
        if (
            came_to_rest
            or since_s >= every_s
            or (needed and watch.now.motion is not None)
            or self.backdrop.stale
        ):
            self.resurvey(die_px)

    def resurvey(self, die_px: float) -> None:
        watch = self._watch
        now_s = self._surveyed_s = watch.now.time_s
        found = self.found = self._survey(die_px)
        reaching = bool(found.hands) or any(blob.at_edge for blob in found.tumbling)
        # Dice only ever calm down, so more movement is a hand too.
        coming = reaching or (bool(found.landed) and watch.grew_px > die_px**2)
        unread = self.tumbled_s > max(self.looked.time_s, now_s - 2 * CALM_S)
        self._last_chance = coming and unread and now_s - self._hand_s > CALM_S
        if reaching:
            self._hand_s = now_s
        self._restless = [entry for entry in self._restless if now_s - entry[2] < 2.0]
        stirring, found.tumbling = found.tumbling, []
        for blob in stirring:
            lasted_s = self._stirring_for(blob, die_px)
            if watch.shaky and lasted_s > STILL_S and self._only_trembles(blob):
                found.landed.append(blob)
            elif lasted_s < RESTLESS_S:
                found.tumbling.append(blob)
        if any(not blob.at_edge for blob in found.tumbling):
            self.tumbled_s = now_s
            self.last_tumbler = self.spot(max(found.tumbling, key=lambda blob: not blob.at_edge))
        if any(found.touches_hand(blob.centre, 3.5 * die_px) for blob in found.tumbling):
            self._neared_hand_s = now_s

    def look_due(self) -> bool:
        watch, found = self._watch, self.found
        if not self.stirred or self._surveyed_s < watch.now.time_s:
            return False
        if self._last_chance:
            return True
        unseen_s = watch.now.time_s - self.looked.time_s
        if any(not blob.at_edge for blob in found.tumbling):
            # A hand may come for the first dice before the last has stopped, and a sleeve can seem to tumble.
            return self._blind or (unseen_s >= WAITING_S and self._landed_for(WAITING_S))
        if self._landed_for(0) if found.hands else self._fresh(found.landed):
            return True
        if watch.quiet_s >= (2 * CALM_S if found.hands else STILL_S if found.emptied else CALM_S):
            return True
        return self._blind

    @property
    def _blind(self) -> bool:
        moving = self._watch.since(self.looked.time_s)
        return bool(moving) and self._watch.moved_s - moving[0].time_s >= BLIND_S

    def only_emptied(self) -> bool:
        """A hand that only passed, or only took things away, leaves nothing to read."""
        found, now = self.found, self._watch.now
        if found.tumbling or self.busy:
            return False
        before = self.looked.aligned(now)
        mask, gained = changes(now, before), _gained(now, before)
        for blob in found.emptied:
            window = now.window(blob.centre, blob.width)
            mask[window] &= gained[window]
        return cv2.countNonZero(mask) < 12

    def landed(self, die_px: float) -> list[Blob]:
        """What has come to rest since the last look. It may be far smaller than the dice so far."""
        fresh = self._fresh(self.found.landed)
        if fresh or self.found.hands:
            return fresh
        return self._fresh(survey(self._watch, self.backdrop.glance, die_px / 3).landed)

    def spot(self, blob: Blob) -> Spot:
        """A blob is wider than its die, by a shadow and a margin."""
        return Spot(self._watch.now, blob.centre, max(0.7 * blob.width, 3))

    def mark_looked(self) -> None:
        self.looked = self._watch.now
        if not self.found.hands:
            self.backdrop.renew()

    def _survey(self, die_px: float) -> Survey:
        """What passes for a hand may be a change of light, which hides the dice that land in it."""
        watch, found = self._watch, self.backdrop.survey(die_px)
        hidden = found.hands and watch.moved_px <= HAND_MOTION * die_px**2 and not found.tumbling
        if hidden and self.looked is not self.backdrop.glance and not self._fresh(found.landed):
            since_look = survey(watch, self.looked, die_px)
            if not since_look.hands:
                found.landed, found.tumbling = since_look.landed, since_look.tumbling
        return found

    def _fresh(self, blobs: list[Blob]) -> list[Blob]:
        """Those with something new since the last look. A large one may be mostly dice that were read."""
        now = self._watch.now
        if not blobs or self.looked is now:
            return []
        mask = changes(now, self.looked.aligned(now), shadows=Shade.NONE)
        changed = (cv2.countNonZero(mask[now.window(blob.centre, 0.7 * blob.width)]) for blob in blobs)
        return [blob for blob, px in zip(blobs, changed, strict=True) if px > min(0.2 * blob.width**2, 20)]

    def _landed_for(self, seconds: float) -> bool:
        """Whether something that rolled in has lain unread for so long."""
        watch = self._watch
        journeys = (arrival(self.spot(blob), watch) for blob in self._fresh(self.found.landed))
        return any(one.way is Way.FREE and watch.now.time_s - one.time_s >= seconds for one in journeys)

    def _stirring_for(self, blob: Blob, die_px: float) -> float:
        now_s = self._watch.now.time_s
        for index, (place, first_s, _) in enumerate(self._restless):
            if math.dist(place, blob.centre) < die_px:
                self._restless[index] = place, first_s, now_s
                return now_s - first_s
        self._restless.append((blob.centre, now_s, now_s))
        return 0.0

    def _only_trembles(self, blob: Blob) -> bool:
        """On a plain table the camera's shake is measured badly, so dice seem to drift."""
        watch = self._watch
        earlier = [glance for glance in watch.history if glance.time_s <= watch.now.time_s - STILL_S]
        return bool(earlier) and self.spot(blob).likeness_in(earlier[-1], drift_px=2) > 0.93


def _gained(now: Glance, before: Glance) -> Image:
    """A mask of the edges that are new."""
    return above(cv2.subtract(now.edges, cv2.dilate(before.edges, SQUARE)), EDGE_TONES)
