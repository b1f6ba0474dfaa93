"""Stabilise and segment: split each frame into background, hands, dice in flight and settled regions.

The background model is the tray as it last lay still, dice and all. A blob that differs from it and stops
is handed on to be read and joins the background, so each change is read once. Nothing here waits for a read.
"""

import math
from collections import deque

import cv2
import numpy as np

from vision.boxes import overlap
from vision.reader.verdict import DARK_LEVEL
from vision.reading import Box, Image
from vision.tracking import tuning
from vision.tracking.blobs import Blob, find_blobs
from vision.tracking.observation import Observation, Region
from vision.tray.camera_motion import Stabiliser
from vision.tray.thumbnail import (
    EDGE_TONES,
    NoiseMap,
    Thumbnail,
    above,
    despeckled,
    difference,
    grown,
    motion,
)


def is_black(image: Image) -> bool:
    """With the light out, or before the camera has found its exposure."""
    step = len(image) // tuning.BLACK_ROWS + 1
    return bool(image[::step, ::step].max() < DARK_LEVEL)


class Segmenter:
    """Follows one run of frames of one size. `die_px` and `area` are in frame pixels."""

    def __init__(self, image: Image, time_s: float) -> None:
        self.die_px: float | None = None
        self.area: Box | None = None
        self._now = self._model = Thumbnail.of(image)
        self._views = deque([self._now], maxlen=tuning.VIEWS_KEPT)
        self._pauses = deque[tuple[float, Thumbnail]](maxlen=tuning.VIEWS_KEPT)  # of what seemed a hand
        tone = self._now.tone
        self.seen = Observation(time_s, time_s, image.shape[1] / tone.shape[1], (image, image), image)
        self.seen.regions.append(Region((0, 0, image.shape[1], image.shape[0]), time_s))
        self.image = image
        self._stabiliser, self._noise = Stabiliser(tone, time_s), NoiseMap(self._now)
        self._last_moved = np.full(tone.shape, -1, np.float32)  # in seconds from the first frame
        self._unread = np.zeros_like(tone)  # what has moved since it was last handed on
        self._moved_s = self._changed_s = self._viewed_s = self._handless_s = self._beside_hand_s = time_s
        self._hand_s, self._calm_s, self._moved_px = -math.inf, time_s, 0
        self._sample: Image | None = None

    @property
    def thumbnail(self) -> Image:
        return self._now.colour

    def wants(self, time_s: float) -> bool:
        only_hand = self.seen.hand is not None and not self.seen.unsettled
        busy_step_s = tuning.HAND_STEP_S if only_hand else tuning.ACTIVE_STEP_S
        return time_s - self.seen.time_s >= (tuning.IDLE_STEP_S if self._idle else busy_step_s)

    def observe(self, image: Image, time_s: float, grey: Image | None = None) -> Observation | None:
        """None for a frame that tells nothing: a black one, or a repeat."""
        last, images = self.seen, (image, self.image)
        seen = Observation(time_s, last.began_s, last.scale, images, last.calm_image)
        seen.after_gap, seen.hand_still_s = time_s - last.time_s > tuning.GAP_S, time_s - self._hand_s
        picture = image if grey is None else grey
        if seen.after_gap or not self._plainly_still(picture):
            now = Thumbnail.of(image)
            at_speed = self._moved_px > tuning.FAST_PX and time_s - last.time_s < tuning.REPEAT_S
            step = cv2.norm(now.tone, self._now.tone, cv2.NORM_L1) / now.tone.size
            if is_black(now.colour) or (at_speed and step < tuning.REPEAT_TONES):
                return None
            self._find_motion(now, seen)
            self._segment(seen)
            busy = self._stabiliser.shaky or self._moved_px or (seen.hidden is not None and seen.hidden.any())
            self._sample = None if busy or seen.hand is not None else self._sampled(picture)
        stale = self._calm_s < max(self._changed_s, time_s - tuning.CALM_IMAGE_S)
        if stale and seen.changed is None and time_s - self._changed_s > tuning.CALM_S:
            seen.calm_image, self._calm_s = image, time_s
        self.seen, self.image = seen, image
        return seen

    @property
    def _idle(self) -> bool:
        return self.seen.time_s - self._changed_s > tuning.HAND_WAIT_S and not self._stabiliser.shaky

    @property
    def _width(self) -> float:
        """A die's, in thumbnail pixels."""
        usual = min(self._unread.shape) / tuning.USUAL_DICE_ACROSS
        return self.die_px / self.seen.scale if self.die_px else usual

    def _sampled(self, picture: Image) -> Image:
        size = [side // tuning.SAMPLE_STEP_PX for side in self._unread.shape[::-1]]
        return cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST)

    def _plainly_still(self, picture: Image) -> bool:
        """While all is at rest, a sample of a few thousand pixels saves making a thumbnail."""
        if self._sample is None or (self._idle and self._model is not self._now):
            return False
        sample = self._sampled(picture)
        comparable = sample.shape == self._sample.shape  # a camera's grey copy may come and go
        return comparable and cv2.norm(sample, self._sample, cv2.NORM_INF) < tuning.WAKE_LEVELS

    def _find_motion(self, now: Thumbnail, seen: Observation) -> None:
        """Note what moved, less the camera's own motion, which the model then follows."""
        before = self._now
        moved = None if self._stabiliser.shaky else motion(now, before, False, self._noise.slack)
        jolted = moved is not None and cv2.countNonZero(moved) > tuning.JOLT_PX + tuning.JOLT * self._moved_px
        if (warp := self._stabiliser.step(now.tone, seen.time_s, jolted)) is not None:
            before, self._model = before.warped(warp, now), self._model.warped(warp, now)
            zoom = np.diag([seen.scale, seen.scale, 1])
            seen.warp, moved = zoom @ warp @ np.linalg.inv(zoom), None
        moved = motion(now, before, True, self._noise.slack) if moved is None else moved
        self._noise.learn(now, before)
        self._now, self._moved_px = now, cv2.countNonZero(moved)
        if self._moved_px:
            np.putmask(self._last_moved, moved, seen.time_s - seen.began_s)
            self._unread |= grown(moved, 1)
            self._moved_s = seen.time_s

    def _segment(self, seen: Observation) -> None:
        now, width, now_s = self._now, self._width, seen.time_s
        things, shade = difference(now, self._model, self._stabiliser.shaky, self._noise.slack)
        detail = things & above(now.edges, EDGE_TONES)
        if now_s - self._moved_s < tuning.SHADE_S:
            things |= shade & grown(self._moved_since(now_s - tuning.SHADE_S), tuning.SHADE_REACH_PX)
        if self.seen.hand is not None and seen.hand_still_s < tuning.FAINT_HAND_S:
            things |= shade & self.seen.hand
        rests = {blob: self._rest_s(blob) for blob in find_blobs(despeckled(things), width)}
        hands = [blob for blob in rests if blob.large and self._is_hand(blob, rests[blob], now_s)]
        self._hand_s = max([self._hand_s, *(rests[blob] for blob in hands)])
        seen.hand_still_s = now_s - self._hand_s
        if hands and seen.hand_still_s > tuning.CALM_S >= self.seen.hand_still_s:
            self._pauses.append((now_s, now))
        if not rests:
            self._handless_s = now_s
            shaded = cv2.countNonZero(shade) > tuning.LARGE_SHARE * shade.size  # it may be a faint, slow hand
            if now_s - self._moved_s >= (tuning.FAINT_HAND_S if shaded else tuning.STILL_S):
                self._follow_light()
            return
        # A hand of the table's colour shows only in pieces. A die has bare floor all round it.
        hand_near = seen.hand_still_s < (tuning.HELD_WAIT_S if hands else tuning.CALM_S)
        changed, hidden, hand, settled = (np.zeros_like(things) for _ in range(4))
        for blob, rest_s in rests.items():
            box = blob.box(seen.scale)
            in_area = self.area is None or overlap(box, self.area)
            landing = any(overlap(box, other) for other in self.seen.flying)  # its read starts a frame early
            seen.moving |= in_area and now_s - rest_s < tuning.CALM_S
            changed[blob.window] |= blob.mask
            if blob not in hands and hand_near and blob.thickness < tuning.LEAST_THICKNESS * width:
                hidden[blob.window] |= blob.mask
            elif blob in hands or (hand_near and not blob.stands_alone(shade, width)):
                hand[blob.window] |= blob.mask
                seen.hand_in_area |= in_area
            elif now_s - rest_s >= (tuning.ACTIVE_STEP_S if landing else tuning.STILL_S):
                settled[blob.window] |= grown(blob.mask, 1)
                if in_area and blob.count(detail) > tuning.LEAST_AREA * width**2:
                    seen.regions.append(self._region(blob))
            else:
                hidden[blob.window] |= blob.mask
                seen.unsettled |= in_area
                if (
                    in_area
                    and now_s - rest_s < tuning.ROUNDING_S
                    and blob.may_be_flying(width)
                    and self._arrived(blob)
                ):
                    seen.flying.append(box)
        if cv2.hasNonZero(hand):
            seen.regions += self._beside_hand(hand, detail, seen)
            seen.hand, hidden = hand, hidden | (hand & self._unread)
        else:
            self._handless_s = now_s
        seen.changed, seen.hidden, self._changed_s = changed, hidden, now_s
        if seen.warp is not None:  # warping blurs the model, so renew all that agrees with it
            settled |= ~grown(changed | despeckled(shade), 2)
        if cv2.hasNonZero(settled):
            self._model = Thumbnail(cv2.copyTo(now.colour, settled, self._model.colour.copy()))
            self._unread &= ~settled

    def _follow_light(self) -> None:
        """Nothing differs from the model, so the frame becomes the model."""
        if self._stabiliser.keyframe_s < self._changed_s:
            self._stabiliser.set_keyframe(self._now.tone, self.seen.time_s)
        if self._viewed_s < self._hand_s:
            self._views.append(self._now)
            self._viewed_s = self.seen.time_s
        self._model = self._now
        self._unread[:] = 0

    def _is_hand(self, blob: Blob, rest_s: float, now_s: float) -> bool:
        """A large blob that has stopped may also be new light, a moved wall, or where a hand used to be."""
        if now_s - rest_s < tuning.STILL_S:
            return True
        came_at_once = rest_s - self._handless_s < tuning.IDLE_STEP_S + tuning.STILL_S
        width = self._width
        solid = (
            blob.thickness > tuning.HAND_THICKNESS * width and blob.area > tuning.HAND_AREA_STILL * width**2
        )
        if came_at_once or not solid or now_s - rest_s > tuning.HAND_HOLD_S:
            return False
        outline = blob.outline(self._now, self._model)
        if outline > tuning.PLAIN_OUTLINE:
            return True
        if outline < tuning.GHOST_OUTLINE or not blob.at_edge:  # with no arm, it is dice that came and went
            return False
        # If the tray has looked so with no hand about, this is where the model had taken in a resting hand.
        # If it looked so before something swept over it, it is a glow: no hand comes back just as it was.
        swept = (view for at_s, view in self._pauses if 2 * blob.count(self._moved_since(at_s)) > blob.area)
        changes = (blob.count(np.bitwise_or(*difference(self._now, view))) for view in (*self._views, *swept))
        return all(change > tuning.CHANGED_SHARE * blob.area for change in changes)

    def _beside_hand(self, hand: Image, detail: Image, seen: Observation) -> list[Region]:
        """The still, detailed parts of a hand's blob: dice that its shadow or a finger touches."""
        if seen.time_s - self._beside_hand_s < tuning.STILL_S:
            return []
        self._beside_hand_s, width, regions = seen.time_s, self._width, []
        stirring = self._moved_since(seen.time_s - tuning.BESIDE_HAND_S)
        if self.die_px:
            hand = hand & detail & self._unread & ~grown(stirring, tuning.JOINED * width)
        elif seen.hand_still_s < tuning.BESIDE_HAND_S:
            return []  # with no size known, the whole blob may be large dice, to be read once still
        for blob in find_blobs(hand, width):
            if blob.thickness > tuning.LEAST_THICKNESS * width and blob.count(self._unread):
                regions.append(self._region(blob, beside_hand=bool(self.die_px)))
                self._unread[blob.window] &= stirring[blob.window]
        return regions

    def _region(self, blob: Blob, beside_hand: bool = False) -> Region:
        width = blob.thickness * self.seen.scale if self._arrived(blob) else None
        return Region(blob.box(self.seen.scale), self._rest_s(blob), width, beside_hand, self.seen.calm_image)

    def _arrived(self, blob: Blob) -> bool:
        return blob.outline(self._now, self._model) > tuning.ARRIVED_OUTLINE

    def _moved_since(self, time_s: float) -> Image:
        return np.asarray(self._last_moved > time_s - self.seen.began_s).view(np.uint8) * np.uint8(255)

    def _rest_s(self, blob: Blob) -> float:
        return self.seen.began_s + cv2.minMaxLoc(self._last_moved[blob.window], blob.mask)[1]
