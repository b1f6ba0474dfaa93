"""A whole frame with its glance, and ways to look for a die in it without reading it."""

import math
from dataclasses import dataclass, replace

from vision.reading import Die, Image
from vision.tracking.eyes import face, resemblance
from vision.tracking.glance import Glance
from vision.tracking.piece import Piece


@dataclass(frozen=True, eq=False)
class Shot:
    image: Image
    glance: Glance

    def die_of(self, piece: Piece) -> Die:
        """The piece's die, where this frame would show it."""
        spot, die, scale = piece.spot, piece.die, self.image.shape[1] / self.glance.tone.shape[1]
        x, y = self.glance.place(spot.centre, spot.glance)
        return replace(die, x=die.x + (x - spot.centre[0]) * scale, y=die.y + (y - spot.centre[1]) * scale)

    def likeness_of(self, piece: Piece) -> float:
        return resemblance(piece.face, self.image, self.die_of(piece), margin_px=3)

    def has_marks_of(self, piece: Piece, image: Image) -> bool:
        """Whether it shows the marks that `image` does there. A die beside them makes no difference."""
        # When dice slide together over a bare table, the camera only seems to move.
        unmoved = Shot(self.image, replace(self.glance, pose=piece.spot.glance.pose))
        moved = math.dist(piece.spot.centre, self.glance.place(piece.spot.centre, piece.spot.glance)) > 1
        return self._has_marks(piece, image) or (moved and unmoved._has_marks(piece, image))

    def _has_marks(self, piece: Piece, image: Image) -> bool:
        now, then = (replace(die, size=0.75 * die.size) for die in (piece.die, self.die_of(piece)))
        exact = now.value == 1 and not (now.doubt or piece.spot.glance.shaky)  # one dot is much like another
        alike = resemblance(face(image, now), self.image, then, margin_px=1 if exact else 3)
        return alike > 0.6 if now.doubt else alike > 0.8 and piece.spot.same_colour_in(self.glance)
