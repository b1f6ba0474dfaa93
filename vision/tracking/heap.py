"""Notice when the reader is misled by dice that touch: it overlooks one, or takes a stack for a row."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading import Point
from vision.tracking.glance import Glance, Shade, changes
from vision.tracking.journey import Spot
from vision.tracking.piece import Piece

BODY_TONES = 35  # how far a die's colour may be from that of its fellows
FILLED = 0.5  # the share of a face that must be new and of that colour
# In die widths. Two dice that lie flat are further apart than the first, even in a steep view.
STACKED, CROWDED = 0.72, 0.9


def is_stacked(piece: Piece, others: Sequence[Piece]) -> bool:
    """The upper die's side may pass for a plain top. The lower one's then lies beyond it, doubtful."""
    close = [one for one in others if one.widths_to(piece) < CROWDED]
    return any(
        one.plain and (one.widths_to(piece) < STACKED or not all(two.plain for two in close)) for one in close
    )


def overlooked(dice: Sequence[tuple[Spot, Point | None]], backdrop: Glance) -> Spot | None:
    """A place beside these dice, given with their slants, that has newly taken their colour."""
    if not dice:
        return None
    now, width = dice[0][0].glance, dice[0][0].width
    faces = [now.soft[now.window(die.centre, 0.3 * width)].reshape(-1, 3) for die, _ in dice]
    body = np.median(np.vstack(faces), axis=0)
    new = changes(now, backdrop.aligned(now), shadows=Shade.NONE)
    new &= cv2.inRange(now.soft, body - BODY_TONES, body + BODY_TONES)
    for die, slant in dice:
        for depth in (0, 0.5, 1):  # from the top face, down its sides
            x, y = np.rint(die.centre - depth * width * np.array(slant or (0, 0))).astype(int).tolist()
            cv2.circle(new, (x, y), round(0.7 * width), (0,), cv2.FILLED)
    _, most, _, (x, y) = cv2.minMaxLoc(cv2.blur(new, (max(round(0.7 * width), 3),) * 2))
    beside = any(math.dist((x, y), die.centre) < 1.8 * width for die, _ in dice)
    return Spot(now, (x, y), width) if beside and most > FILLED * 255 else None
