"""Stabilise and segment: split each frame into background, hands, dice in flight and settled regions.

The background model is the tray as it last lay still, dice and all. A blob that differs from it and stops
is handed on to be read and joins the background, so each change is read once. Nothing here waits for a read.
Lengths are in thumbnail pixels, unless they say otherwise.
"""

from collections.abc import Iterable
from enum import Enum, auto

import cv2
import numpy as np

from vision.boxes import overlap
from vision.reader.verdict import BLACK
from vision.reading import Box, Image
from vision.tracking import tuning
from vision.tracking.blobs import JOINED, LEAST_AREA, Blob, find_blobs
from vision.tracking.hands import HandFinder
from vision.tracking.movement import MovementMap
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

# The least time between two looks is shortest while dice may be in flight, longer while only a hand moves,
# and longest at rest. That gives 30, 15 and 10 looks a second. No throw fits into a tenth of a second.
FLIGHT_STEP_S, HAND_STEP_S, IDLE_STEP_S = 0.02, 0.058, 0.09
# A gap longer than a few dropped frames at 10 a second means that the camera stalled.
GAP_S = 0.45
# A still tray is only sampled, and a change of this many grey levels in the sample is worth a look.
WAKE_LEVELS = 22
# A picture in which this many pixels moved, and which then changes by less than any noise, is a repeat.
FAST_PX, REPEAT_TONES = 40, 0.03
# Motion that jumps by this many pixels, and this many times over, may be the camera's.
JOLT_PX, JOLT = 100, 4
# The picture of the calm tray is renewed this often. Each one that is still in use costs a frame's memory.
CALM_IMAGE_S = 4.0
# Until a die has been measured, this many are taken to span the picture's short side.
USUAL_DICE_ACROSS = 13
# A change of brightness alone is taken for part of a thing for this long after a movement, and this near it.
SHADE_S, SHADE_REACH_PX = 0.4, 3
# Shade over this share of the picture may be a faint, slow hand, until it has been still for this long.
FAINT_HAND_SHARE, FAINT_HAND_S = 0.03, 1.2
# Something has arrived if its outline has this share of the strength that it has in the background.
ARRIVED_OUTLINE = 0.8


class Part(Enum):
    """What a blob is taken for."""

    HAND = auto()
    SLIVER = auto()  # It is too thin for a die, and a hand is about: a piece of that hand's outline.
    MOVING = auto()
    SETTLED = auto()


def is_black(image: Image) -> bool:
    """As with the light out, or before the camera has found its exposure. A sparse sample tells."""
    sample = cv2.resize(image, (48, 32), interpolation=cv2.INTER_NEAREST)
    return cv2.norm(sample, cv2.NORM_INF) < BLACK


class Segmenter:
    """Follows one run of frames of one size. `die_px` and `area` are in frame pixels."""

    def __init__(self, image: Image, time_s: float) -> None:
        self.die_px: float | None = None
        self.area: Box | None = None
        self._now = self._model = Thumbnail.of(image)
        tone = self._now.tone
        self.seen = Observation(time_s, time_s, image.shape[1] / tone.shape[1], (image, image), image)
        self.seen.regions.append(Region((0, 0, image.shape[1], image.shape[0]), time_s))
        self.image = image
        self._stabiliser, self._noise = Stabiliser(tone, time_s), NoiseMap(self._now)
        self._movement = MovementMap(tone.shape, time_s)
        self._hands = HandFinder(self._now, self._movement, time_s)
        self._changed_s = self._beside_hand_s = self._calm_s = time_s
        self._sample: Image | None = None  # Of the latest picture, if all in it lay still.
        self._next_look_s = time_s + FLIGHT_STEP_S

    @property
    def thumbnail(self) -> Image:
        return self._now.colour

    def wants(self, time_s: float) -> bool:
        """Whether a frame of this time is worth a look. Any thread may ask."""
        return time_s >= self._next_look_s

    def observe(self, image: Image, time_s: float, grey: Image | None = None) -> Observation | None:
        """None for a frame that tells nothing: a black one, or a repeat."""
        last, picture = self.seen, image if grey is None else grey
        seen = Observation(time_s, last.began_s, last.scale, (image, self.image), last.calm_image)
        seen.after_gap, seen.hand_still_s = time_s - last.time_s > GAP_S, time_s - self._hands.moved_s
        if seen.after_gap or not self._plainly_still(picture):
            now = Thumbnail.of(image)
            if is_black(now.colour) or self._is_repeat(now, time_s):
                return None
            self._find_motion(now, seen)
            self._segment(seen)
            self._sample = None if self._is_busy(seen) else self._sampled(picture)
        stale = self._calm_s < max(self._changed_s, time_s - CALM_IMAGE_S)
        if stale and seen.changed is None and time_s - self._changed_s > tuning.CALM_S:
            seen.calm_image, self._calm_s = image, time_s
        self.seen, self.image = seen, image
        only_hand = seen.hand is not None and not seen.unsettled
        self._next_look_s = time_s + (
            IDLE_STEP_S if self._idle else HAND_STEP_S if only_hand else FLIGHT_STEP_S
        )
        return seen

    @property
    def _idle(self) -> bool:
        return self.seen.time_s - self._changed_s > tuning.HAND_WAIT_S and not self._stabiliser.shaky

    @property
    def _die_width(self) -> float:
        return self.die_px / self.seen.scale if self.die_px else min(self._now.tone.shape) / USUAL_DICE_ACROSS

    def _is_busy(self, seen: Observation) -> bool:
        hidden = seen.hidden is not None and cv2.hasNonZero(seen.hidden)
        return self._stabiliser.shaky or self._movement.count > 0 or hidden or seen.hand is not None

    def _sampled(self, picture: Image) -> Image:
        height, width = self._now.tone.shape
        return cv2.resize(picture, (width // 3, height // 3), interpolation=cv2.INTER_NEAREST)

    def _plainly_still(self, picture: Image) -> bool:
        """While all is at rest, a sample of a few thousand pixels saves making a thumbnail."""
        if self._sample is None or (self._idle and self._model is not self._now):
            return False
        sample = self._sampled(picture)
        comparable = sample.shape == self._sample.shape  # A camera's grey copy may come and go.
        return comparable and cv2.norm(sample, self._sample, cv2.NORM_INF) < WAKE_LEVELS

    def _is_repeat(self, now: Thumbnail, time_s: float) -> bool:
        """A frame that a camera sends twice would make flying dice seem to have stopped."""
        at_speed = self._movement.count > FAST_PX and time_s - self.seen.time_s < tuning.REPEAT_S
        return at_speed and cv2.norm(now.tone, self._now.tone, cv2.NORM_L1) < REPEAT_TONES * now.tone.size

    def _find_motion(self, now: Thumbnail, seen: Observation) -> None:
        """Note what moved, less the camera's own motion, which the model then follows."""
        before = self._now
        moved = None if self._stabiliser.shaky else motion(now, before, False, self._noise.slack)
        jolted = moved is not None and cv2.countNonZero(moved) > JOLT_PX + JOLT * self._movement.count
        if (warp := self._stabiliser.step(now.tone, seen.time_s, jolted)) is not None:
            before, self._model = before.warped(warp, now), self._model.warped(warp, now)
            zoom = np.diag([seen.scale, seen.scale, 1])
            seen.warp, moved = zoom @ warp @ np.linalg.inv(zoom), None
        moved = motion(now, before, True, self._noise.slack) if moved is None else moved
        self._noise.learn(now, before)
        self._movement.add(moved, seen.time_s)
        self._now = now

    def _segment(self, seen: Observation) -> None:
        things, shade = difference(self._now, self._model, self._stabiliser.shaky, self._noise.slack)
        blobs = find_blobs(despeckled(self._with_their_shade(things, shade, seen)), self._die_width)
        rests = {blob: self._movement.rest_s(blob) for blob in blobs}
        hands = self._hands.among(rests, self._now, self._model, self._die_width, seen.time_s)
        seen.hand_still_s = seen.time_s - self._hands.moved_s
        if not blobs:
            self._hands.saw_none(seen.time_s)
            self._follow_light(shade, seen.time_s)
            return
        parts = {blob: self._part(blob, rests[blob], hands, shade, seen) for blob in blobs}
        seen.changed, self._changed_s = self._mask(blobs), seen.time_s
        self._note_movement(parts, rests, seen)
        self._hand_on(parts, things, seen)
        self._absorb(_taken_for(parts, Part.SETTLED), seen.changed, shade, seen.warp is not None)

    def _note_movement(self, parts: dict[Blob, Part], rests: dict[Blob, float], seen: Observation) -> None:
        """Say what is going on in the playing area. `rests` tells when each blob last moved."""
        in_area = {blob: part for blob, part in parts.items() if self._in_area(blob)}
        seen.moving = any(seen.time_s - rests[blob] < tuning.CALM_S for blob in in_area)
        seen.hand_in_area, seen.unsettled = Part.HAND in in_area.values(), Part.MOVING in in_area.values()
        seen.flying = [
            blob.box(seen.scale)
            for blob in _taken_for(in_area, Part.MOVING)
            if rests[blob] == seen.time_s and blob.may_be_flying(self._die_width) and self._arrived(blob)
        ]

    def _hand_on(self, parts: dict[Blob, Part], things: Image, seen: Observation) -> None:
        """Give the reader each settled blob that has any detail, and mark what can't be read yet."""
        settled = filter(self._in_area, _taken_for(parts, Part.SETTLED))
        seen.hidden = self._mask(_taken_for(parts, Part.SLIVER, Part.MOVING))
        detail, least = things & above(self._now.edges, EDGE_TONES), LEAST_AREA * self._die_width**2
        seen.regions = [self._region(blob) for blob in settled if blob.count(detail) > least]
        if hand := _taken_for(parts, Part.HAND):
            seen.hand = self._mask(hand)
            seen.regions += self._beside_hand(seen.hand, detail, seen)
            seen.hidden |= seen.hand & self._movement.unread
        else:
            self._hands.saw_none(seen.time_s)

    def _with_their_shade(self, things: Image, shade: Image, seen: Observation) -> Image:
        """A hand or a die of the floor's colour may show only as shade."""
        if seen.time_s - self._movement.moved_s < SHADE_S:
            things = things | (shade & grown(self._movement.since(seen.time_s - SHADE_S), SHADE_REACH_PX))
        if self.seen.hand is not None and seen.hand_still_s < FAINT_HAND_S:
            things = things | (shade & self.seen.hand)
        return things

    def _part(self, blob: Blob, rest_s: float, hands: list[Blob], shade: Image, seen: Observation) -> Part:
        if blob in hands:
            return Part.HAND
        # A hand of the table's colour shows only in pieces. A die has bare floor all round it.
        if seen.hand_still_s < (tuning.HELD_WAIT_S if hands else tuning.CALM_S):
            if blob.is_thin(self._die_width):
                return Part.SLIVER
            if not blob.stands_alone(shade, self._die_width):
                return Part.HAND
        # What was seen to fly is read at its first still frame, since the score is waiting for it.
        landing = any(overlap(blob.box(seen.scale), box) for box in self.seen.flying)
        still = seen.time_s - rest_s >= (FLIGHT_STEP_S if landing else tuning.STILL_S)
        return Part.SETTLED if still else Part.MOVING

    def _absorb(self, settled: list[Blob], changed: Image, shade: Image, warped: bool) -> None:
        """Settled blobs join the model. Warping blurs it, so all that agrees with it is then renewed."""
        if not (settled or warped):
            return
        renewed = self._mask(())
        for blob in settled:
            renewed[blob.window] |= grown(blob.mask, 1)
        if warped:
            renewed |= ~grown(changed | despeckled(shade), 2)
        self._model = Thumbnail(cv2.copyTo(self._now.colour, renewed, self._model.colour.copy()))
        self._movement.unread &= ~renewed

    def _follow_light(self, shade: Image, time_s: float) -> None:
        """No thing differs from the model, so once all is still the frame becomes the model."""
        shaded = cv2.countNonZero(shade) > FAINT_HAND_SHARE * shade.size
        if time_s - self._movement.moved_s < (FAINT_HAND_S if shaded else tuning.STILL_S):
            return
        if self._stabiliser.reference_s < self._changed_s:
            self._stabiliser.set_reference(self._now.tone, self.seen.time_s)
        self._hands.saw_calm(self._now, self.seen.time_s)
        self._model = self._now
        self._movement.unread[:] = 0

    def _beside_hand(self, hand: Image, detail: Image, seen: Observation) -> list[Region]:
        """The still, detailed parts of a hand's blob: dice that its shadow or a finger touches."""
        if seen.time_s - self._beside_hand_s < tuning.STILL_S:
            return []
        self._beside_hand_s, width, unread, regions = seen.time_s, self._die_width, self._movement.unread, []
        stirring = self._movement.since(seen.time_s - 2 * tuning.STILL_S)
        if self.die_px:
            hand = hand & detail & unread & ~grown(stirring, JOINED * width)
        elif seen.hand_still_s < 2 * tuning.STILL_S:
            return []  # With no size known, the whole blob may be large dice, to be read once still.
        for blob in find_blobs(hand, width):
            if not blob.is_thin(width) and blob.count(unread):
                regions.append(self._region(blob, beside_hand=bool(self.die_px)))
                unread[blob.window] &= stirring[blob.window]
        return regions

    def _region(self, blob: Blob, beside_hand: bool = False) -> Region:
        scale, rest_s = self.seen.scale, self._movement.rest_s(blob)
        width = blob.thickness * scale if self._arrived(blob) else None
        return Region(blob.box(scale), rest_s, width, beside_hand, self.seen.calm_image)

    def _arrived(self, blob: Blob) -> bool:
        return blob.outline(self._now, self._model) > ARRIVED_OUTLINE

    def _in_area(self, blob: Blob) -> bool:
        return self.area is None or overlap(blob.box(self.seen.scale), self.area)

    def _mask(self, blobs: Iterable[Blob]) -> Image:
        mask = np.zeros(self._now.tone.shape, np.uint8)
        for blob in blobs:
            mask[blob.window] |= blob.mask
        return mask


def _taken_for(parts: dict[Blob, Part], *wanted: Part) -> list[Blob]:
    return [blob for blob, part in parts.items() if part in wanted]
