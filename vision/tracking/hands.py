"""Tells a hand from other large changes: new light, a moved wall, a heap of dice, or where a hand was."""

import math
from collections import deque

from vision.tracking import tuning
from vision.tracking.blobs import Blob
from vision.tracking.movement import MovementMap
from vision.tray.thumbnail import Thumbnail, above, difference

# A still hand is at least this thick in die widths, and this large in die faces. A sleeve's edge is less.
THICKNESS, AREA = 0.9, 15
# A large thing that lies still for longer is no hand, and joins the background.
HOLD_S = 6.0
# A thing has surely come if its outline is this many times stronger than before, and gone if as much weaker.
SURE_OUTLINE = 2.0
# Dice and their shadows change less than this share of a large blob.
CHANGED_SHARE = 0.3
# Edges of this many tones cover three quarters of a crowd of dice, and under half of a hand.
BOLD_EDGE_TONES = 25
VIEWS_KEPT = 4


class HandFinder:
    def __init__(self, first: Thumbnail, movement: MovementMap, time_s: float) -> None:
        self.moved_s = -math.inf  # When a hand last moved.
        self._movement = movement
        self._absent_s = self._viewed_s = time_s
        self._paused = False
        # These are pictures of the calm tray, one from after each of the last few visits of a hand.
        self._views = deque([first], maxlen=VIEWS_KEPT)
        # These are pictures, with their times, from whenever something that seemed a hand came to a stop.
        self._pauses = deque[tuple[float, Thumbnail]](maxlen=VIEWS_KEPT)

    def among(
        self, rests: dict[Blob, float], now: Thumbnail, model: Thumbnail, width: float, time_s: float
    ) -> list[Blob]:
        """The blobs that are hands. Each comes with when it last moved, and `width` is a die's."""
        hands = [
            blob
            for blob, rest_s in rests.items()
            if blob.large
            and (
                time_s - rest_s < tuning.STILL_S
                or (self._could_be_held(blob, rest_s, width, time_s) and self._is_new(blob, now, model))
            )
        ]
        self.moved_s = max([self.moved_s, *(rests[blob] for blob in hands)])
        was_paused, self._paused = self._paused, time_s - self.moved_s > tuning.CALM_S
        if hands and self._paused and not was_paused:
            self._pauses.append((time_s, now))
        return hands

    def saw_none(self, time_s: float) -> None:
        self._absent_s = time_s

    def saw_calm(self, now: Thumbnail, time_s: float) -> None:
        """Nothing in this picture differs from the background."""
        if self._viewed_s < self.moved_s:
            self._views.append(now)
            self._viewed_s = time_s

    def _could_be_held(self, blob: Blob, rest_s: float, width: float, time_s: float) -> bool:
        """A hand takes a while to come, where a lamp changes the picture at once."""
        came_slowly = rest_s - self._absent_s >= tuning.CALM_S
        solid = blob.area > AREA * width**2 and blob.thickness > THICKNESS * width
        return came_slowly and solid and time_s - rest_s <= HOLD_S

    def _is_new(self, blob: Blob, now: Thumbnail, model: Thumbnail) -> bool:
        """Whether a large, still blob is a thing that has come, and not dice, light or an emptied place."""
        if not blob.at_edge and 2 * blob.count(above(now.edges, BOLD_EDGE_TONES)) > blob.area:
            return False
        outline = blob.outline(now, model)
        if outline > SURE_OUTLINE:
            return True
        if outline < 1 / SURE_OUTLINE or not blob.at_edge:  # With no arm, it is dice that came and went.
            return False
        # The outline does not tell, so look for an earlier picture in which this place was the same. If the
        # calm tray was, a resting hand had joined the background and has now left. If it was so at a pause,
        # and something has since swept over it, it is a patch of light: no hand comes back just as it was.
        swept = (
            view for at_s, view in self._pauses if 2 * blob.count(self._movement.since(at_s)) > blob.area
        )
        changes = (difference(now, view) for view in (*self._views, *swept))
        return all(blob.count(things | shade) > CHANGED_SHARE * blob.area for things, shade in changes)
