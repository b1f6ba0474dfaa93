"""Watch every frame, cheaply, for movement, and remember the last few seconds of it."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading import Image, Point
from vision.tracking.glance import Glance, glance_size, shrink, tones, warped
from vision.tracking.shake import Landmarks

REMEMBERED = 90  # glances with movement: three seconds of it or more, in 13 MB
GAP_S = 0.45  # longer than a few dropped frames at 10 a second
FAINTEST_TONES = 7.0
PEEK_LEVELS = 22
SHAKY_S, UNSTEADY_S = 1.5, 8.0  # since the camera last moved
PROBE_EVERY_S = 0.8


class Watch:
    """Follows one run of frames of one size."""

    def __init__(self, image: Image, time_s: float) -> None:
        self.frame_shape = image.shape
        self._size = glance_size(image)
        self.scale: float = image.shape[1] / self._size[0]  # frame pixels in one glance pixel
        colour = shrink(image, self._size)
        self.first = self.now = Glance(time_s, colour, tones(colour), np.eye(3))
        self.landmarks = Landmarks(self.now)
        self.history = deque([self.now], maxlen=REMEMBERED)
        self.moved_s = time_s
        self.noise = 0.0  # the usual change of a still pixel, in tones
        self.frozen = False  # the picture stopped dead at speed: a camera repeating a frame
        self._second: Glance | None = None
        self._area: Image | None = None
        self._peek: Image | None = None
        self._shaken_s = self._probed_s = self._peeked_s = -math.inf
        self._moved_px = deque([0, 0], maxlen=8)

    def fit(self, area: Sequence[Point] | None, noise: float | None) -> None:
        """Ignore movement outside `area`, given in frame pixels."""
        self._area = None
        if area:
            self._area = np.zeros(self.now.tone.shape, np.uint8)
            outline = np.array([self.to_glance(point) for point in area]).round().astype(np.int32)
            cv2.fillPoly(self._area, [outline], (255,))
            self._area = cv2.dilate(self._area, np.ones((5, 5), np.uint8))
        if noise and not self.noise:
            self.noise = noise / 2  # a glance averages four pixels

    def to_glance(self, point: Point) -> Point:
        return (point[0] + 0.5) / self.scale - 0.5, (point[1] + 0.5) / self.scale - 0.5

    def in_area(self, point: Point) -> bool:
        return self._area is None or bool(self._area[self.now.window(point, 0)].any())

    @property
    def quiet_s(self) -> float:
        return self.now.time_s - self.moved_s

    @property
    def moved_px(self) -> int:
        return self._moved_px[-1]

    @property
    def grew_px(self) -> int:
        """By how much the last step's movement exceeds twice that of the step before."""
        return self._moved_px[-1] - 2 * self._moved_px[-2]

    @property
    def shaky(self) -> bool:
        return self.now.time_s - self._shaken_s < SHAKY_S

    @property
    def began_moving(self) -> bool:
        """The film starts in the middle of something."""
        return self._second is not None and self._second.motion is not None

    def since(self, time_s: float) -> list[Glance]:
        """The glances with movement after `time_s`, oldest first."""
        return [glance for glance in self.history if glance.time_s > time_s]

    def take(self, image: Image, time_s: float, grey: Image | None = None) -> None:
        before = self.now
        if self._plainly_still(image if grey is None else grey, time_s):
            self.now = Glance(time_s, before.colour, before.tone, before.pose)
            return
        colour = shrink(image, self._size)
        now = self.now = Glance(time_s, colour, tones(colour), before.pose)
        self._second = self._second or now
        now.after_gap = time_s - before.time_s > GAP_S
        motion = self._motion(before.tone)
        if self.shaky or (motion is not None and self._may_be_shake(motion)):
            motion = self._steadied(before, motion)
        now.motion, now.shaky = motion, self.shaky
        self._moved_px.append(0 if motion is None else cv2.countNonZero(motion))
        if motion is not None:
            self.history.append(now)
            self.moved_s, self.frozen = time_s, False
        elif self._moved_px[-2] > 0.6 * max(self._moved_px):
            self.frozen = cv2.norm(before.tone, now.tone, cv2.NORM_L1) < 0.03 * now.tone.size

    def _plainly_still(self, picture: Image, time_s: float) -> bool:
        """While all is at rest, a peek at a few thousand pixels saves most of the glances."""
        if self.quiet_s < 0.2 or self.shaky:
            self._peek = None
            return False
        peek = cv2.resize(picture, (self._size[0] // 3, self._size[1] // 3), interpolation=cv2.INTER_NEAREST)
        last = self._peek if time_s - self._peeked_s < GAP_S else None
        if last is not None and last.shape == peek.shape and cv2.norm(peek, last, cv2.NORM_INF) < PEEK_LEVELS:
            return True
        self._peek, self._peeked_s = peek, time_s
        return False

    def _motion(self, before: Image) -> Image | None:
        after = self.now.tone
        step = cv2.absdiff(before, after)
        floor = FAINTEST_TONES + 4 * self.noise
        if cv2.minMaxLoc(step)[1] <= floor:
            self.noise += 0.2 * (cv2.mean(step)[0] - self.noise)
            return None
        # Flicker, a lamp and soft shadows change wide patches alike; things that move change detail.
        signed = cv2.subtract(after, before, dtype=cv2.CV_16S)
        detail = cv2.convertScaleAbs(cv2.subtract(signed, cv2.blur(signed, (13, 13))))
        sample = np.sort(detail[3::7, 3::7], axis=None)
        self.noise += 0.2 * (min(2.0 * sample[len(sample) // 3], self.noise + 2) - self.noise)
        # An edge may tremble by half a pixel, and by more in a hand-held film.
        slack = 0.35 if self.shaky else 0.22
        bar = cv2.convertScaleAbs(self.now.edges, alpha=slack, beta=floor)
        motion = cv2.compare(cv2.min(step, detail), bar, cv2.CMP_GT)
        if self._area is not None:
            motion = cv2.bitwise_and(motion, self._area)
        crowd = cv2.boxFilter(motion, cv2.CV_16U, (3, 3), normalize=False)
        return motion if cv2.minMaxLoc(crowd)[1] >= 3 * 255 else None

    def _may_be_shake(self, motion: Image) -> bool:
        """Measuring the camera's move costs three frames' watching, so a fixed rig seldom pays for it."""
        now_s = self.now.time_s
        sudden = cv2.countNonZero(motion) > 100 + 4 * max(self._moved_px)
        unsteady = now_s - self._shaken_s < UNSTEADY_S or now_s - self.first.time_s < PROBE_EVERY_S
        return sudden or unsteady or now_s - self._probed_s > PROBE_EVERY_S

    def _steadied(self, before: Glance, motion: Image | None) -> Image | None:
        """The `motion` that is left once the camera's own is taken out."""
        now = self.now
        self._probed_s = now.time_s
        pose = self.landmarks.pose_of(now, self.shaky)
        if pose is None:
            return motion
        self._shaken_s, now.pose = now.time_s, pose
        if motion is None:
            return None
        steady = self._motion(warped(before.tone, now.pose @ np.linalg.inv(before.pose), now.tone))
        return steady if steady is None or cv2.countNonZero(steady) < cv2.countNonZero(motion) else motion
