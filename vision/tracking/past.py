"""Keep a few pictures from before this throw. What they show too is old, or part of the tray."""

from collections import deque

import cv2
import numpy as np

from vision.reading import Image
from vision.tracking.glance import TONES
from vision.tracking.journey import Spot
from vision.tracking.piece import Piece
from vision.tracking.shot import Shot

WALL_TONES = 22


class Past:
    def __init__(self, first: Shot) -> None:
        self.first = self.closed = first
        self._calm: deque[Shot] = deque(maxlen=2)  # the last looks with no hand in view
        self._trays = deque([first.glance], maxlen=2)  # as each of the last rolls left it

    def note_calm(self, shot: Shot) -> None:
        self._calm.append(shot)

    def note_closed(self, shot: Shot) -> None:
        self.closed = shot
        self._trays.append(shot.glance)

    def before(self, time_s: float) -> list[Shot]:
        return [self.first, *(shot for shot in (self.closed, *self._calm) if shot.glance.time_s < time_s)]

    def seen_bare(self, spot: Spot) -> bool:
        """Whether one of the last looks without a hand found nothing there."""
        return any(spot.bare_in(shot.glance) for shot in self._calm)

    def wall_behind(self, piece: Piece, way: Image) -> bool:
        """Whether an edge that outlasts a throw lies within a die's width of the piece, in this direction."""
        along = way * piece.spot.width / 8
        across = along[::-1] * (1, -1)
        for tray in self._trays:
            corner = tray.place(piece.spot.centre, piece.spot.glance) - 4 * (along + across)
            strip = cv2.warpAffine(
                cv2.LUT(tray.colour, TONES),
                np.column_stack([along, across, corner]),
                (13, 9),
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                borderMode=cv2.BORDER_REPLICATE,
            )
            profile = np.median(strip, axis=0)
            if np.abs(profile - profile[0]).max() < WALL_TONES:
                return False
        return True
