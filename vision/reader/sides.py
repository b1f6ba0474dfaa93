"""Tells the side of a die from the top of another. A side shows beside its top, towards the lens.

Which way that is comes from the top's own slant, or from the camera's place once a calibration knows it.
"""

import math

import numpy as np

from vision.reader.candidates import Candidate
from vision.reader.faces import Kind
from vision.reading import Array

SIDES_SHOW_DEG = 33  # from here a side is wide enough to be taken for a die


def looks_like_side(side: Candidate, top: Candidate) -> bool:
    """Whether `side` is another face of the same die: right below it, and weaker or looking another way."""
    below = (
        np.array([top.proposal.x - side.proposal.x, top.proposal.y - side.proposal.y]) @ top.slant
        > 0.2 * top.proposal.size
    )
    lesser = side.proposal.score < top.proposal.score and side.kinds[Kind.HIDDEN] < 0.5
    # Two faces of one die are at most 0.71 edges apart. A plain one much further off is a neighbour's top.
    distance = side.proposal.distance(top.proposal)
    unlike = side.is_die < 0.98 or (math.dist(side.slant, top.slant) > 0.7 and distance < 0.82)
    return bool(distance < 0.95 and below and lesser and unlike)


def lies_at_side(offset: Array, slope: Array) -> bool:
    """Whether a side shows at `offset` from a top, in die widths as seen from straight above.

    `slope` is the run of the line of sight to that top, for each unit of its fall.
    """
    # A side's middle is half a die lower than the top, and half a die out from it towards the lens.
    out = offset + slope / 2
    steep = np.hypot(*slope) > np.tan(np.radians(SIDES_SHOW_DEG))
    return bool(steep and 0.25 < np.hypot(*out) < 0.7 and out @ slope < -0.2 * np.hypot(*slope))
