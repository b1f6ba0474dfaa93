"""Keep a survey of the tray up to date, and tell from it when a frame is worth reading."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading import Image, Point
from vision.tracking.glance import EDGE_TONES, SQUARE, Glance, Shade, above, changes
from vision.tracking.journey import Spot, Way, arrival
from vision.tracking.shake import Landmarks
from vision.tracking.survey import STILL_S, Blob, Survey, survey
from vision.tracking.watch import Watch

CALM_S = 0.3  # with nothing landed, a pause this long is worth a look
HAND_STAYS_S = 2.0  # a "hand" that stays so long, and pauses, may be a moved tray or another scene
HAND_MOTION = 15  # die faces that change in one step: more than five dice manage
WAITING_S = 0.35  # that a die lies unread while others tumble
BLIND_S = 1.5  # the longest time without a look while things move
RESTLESS_S = 6.0  # no die spins so long: it is a blinking light, or something beside the tray


class Scene:
    def __init__(self, watch: Watch) -> None:
        self.found = Survey()
        self.looked = watch.now  # the last glance whose dice are accounted for
        self.tumbled_s = self._neared_hand_s = -math.inf
        self.last_tumbler: Spot | None = None  # where something last seemed to tumble
        self._watch = watch
        self.backdrop = self._older_backdrop = watch.now
        self._surveyed_s = self._handless_s = self._calm_s = watch.now.time_s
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
        return self._neared_hand_s > max(self._handless_s, rest_s - 0.5)

    def follow(self, die_px: float) -> None:
        """Survey the newest glance if that could tell anything new."""
        watch = self._watch
        since_s = watch.now.time_s - self._surveyed_s
        came_to_rest = watch.quiet_s >= STILL_S > self._surveyed_s - watch.moved_s
        hand = watch.moved_px > HAND_MOTION * die_px**2 or (self.found.hands and not self.found.landed)
        dull = (hand and watch.now.time_s - self.tumbled_s > CALM_S) or watch.quiet_s > since_s + STILL_S
        every_s = HAND_STAYS_S if not self.stirred else 2 * STILL_S if dull else STILL_S
        if came_to_rest or since_s >= every_s or self._hand_stays:
            self.resurvey(die_px)

    def resurvey(self, die_px: float) -> None:
        watch = self._watch
        now_s = self._surveyed_s = watch.now.time_s
        if self._hand_stays:
            self.backdrop = watch.now
        found = self.found = self._survey(die_px)
        if not found.hands:
            self._handless_s = now_s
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

    @property
    def _hand_stays(self) -> bool:
        watch = self._watch
        return watch.quiet_s >= 2 * STILL_S and watch.now.time_s - self._handless_s >= HAND_STAYS_S

    def look_due(self) -> bool:
        watch, found = self._watch, self.found
        if not self.stirred or self._surveyed_s < watch.now.time_s:
            return False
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
        return self._fresh(survey(self._watch, self.backdrop, die_px / 3).landed)

    def crowded(self, dice: Sequence[tuple[Spot, Point | None]]) -> Spot | None:
        """A place with as much new detail as a die, beside these dice with their slants."""
        now = self._watch.now
        if not dice or self.found.hands:
            return None
        width, before = dice[0][0].width, self.backdrop.aligned(now)
        new = changes(now, before, shadows=Shade.NONE) & cv2.dilate(_gained(now, before), SQUARE)
        for die, slant in dice:
            for depth in (0, 0.5, 1):  # from the top face, down its sides
                x, y = (
                    np.rint(die.centre - depth * die.width * np.array(slant or (0, 0))).astype(int).tolist()
                )
                cv2.circle(new, (x, y), round(0.85 * die.width), (0,), cv2.FILLED)
        _, most, _, (x, y) = cv2.minMaxLoc(cv2.blur(new, (max(round(0.8 * width), 3),) * 2))
        beside = any(math.dist((x, y), die.centre) < 1.8 * width for die, _ in dice)
        return Spot(now, (x, y), width) if beside and most > 0.7 * 255 else None

    def spot(self, blob: Blob) -> Spot:
        """A blob is wider than its die, by a shadow and a margin."""
        return Spot(self._watch.now, blob.centre, max(0.7 * blob.width, 3))

    def mark_looked(self) -> None:
        self.looked = self._watch.now
        # A hand that is just coming in may not show as one yet.
        if self.looked.motion is None:
            self._calm_s = self.looked.time_s
        if not self.found.hands and not 0 < self.looked.time_s - self._calm_s < RESTLESS_S:
            self._older_backdrop, self.backdrop = self.backdrop, self.looked
            self._watch.landmarks = Landmarks(self.looked)

    def _survey(self, die_px: float) -> Survey:
        """What passes for a hand may be a change of light, or the place of a cup that was in the backdrop."""
        watch = self._watch
        found = survey(watch, self.backdrop, die_px)
        if not found.hands or watch.moved_px > HAND_MOTION * die_px**2:
            return found
        if watch.quiet_s >= STILL_S and not (older := survey(watch, self._older_backdrop, die_px)).hands:
            self.backdrop = self._older_backdrop
            return older
        if self.looked is not self.backdrop and not self._fresh(found.landed) + found.tumbling:
            since_look = survey(watch, self.looked, die_px)
            if not since_look.hands:
                found.landed, found.tumbling = since_look.landed, since_look.tumbling
        return found

    def _fresh(self, blobs: list[Blob]) -> list[Blob]:
        now = self._watch.now
        return [blob for blob in blobs if not Spot(now, blob.centre, blob.width).shows_in(self.looked)]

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
        """On a bare table there is too little to measure the camera's shake by, so dice seem to drift."""
        watch = self._watch
        earlier = [glance for glance in watch.history if glance.time_s <= watch.now.time_s - STILL_S]
        return bool(earlier) and self.spot(blob).likeness_in(earlier[-1], drift_px=2) > 0.93


def _gained(now: Glance, before: Glance) -> Image:
    """A mask of the edges that are new."""
    return above(cv2.subtract(now.edges, cv2.dilate(before.edges, SQUARE)), EDGE_TONES)
