"""Finds dice that do not lie flat, by comparing each face's slant with the others'."""

import math

import cv2
import numpy as np

from vision.reader.finder import Proposal
from vision.reading import Array, Image

# Slants are sines of the tilt from the line of sight.
LEAN = 0.36  # a difference from the floor's slant that is not the reader's error
STEEP = 0.56  # from here a die is doubted even if nothing is seen to hold it up
LENSES = np.linspace(0, 2.7, 10)  # change of slant across the picture's diagonal
ON_A_DIE = 1.15, 1.55  # die widths from a leaning face to the top of the die that holds it
PROP_LEVELS = 45  # how much a wall or another die differs from the open floor


def tilts(places: Array, slants: Array, diagonal: float) -> Array:
    """Each face's slant relative to the floor, given that perspective tilts outer dice outwards.

    Tries each lens with each die as the level one, and keeps the pair that explains most.
    """
    level = slants - LENSES[:, None, None] * places / diagonal
    gaps = np.linalg.norm(level[:, :, None] - level[:, None], axis=3)
    # Between equal explanations, prefer a narrow lens and a die that faces the camera.
    costs = np.minimum(gaps, LEAN).sum(axis=2) + 0.1 * LENSES[:, None] + 0.05 * np.linalg.norm(slants, axis=1)
    lens, reference = np.unravel_index(costs.argmin(), costs.shape)
    return np.asarray(level[lens] - level[lens, gaps[lens, reference] < LEAN].mean(axis=0))


def _may_be_propped(place: Array, tilt: Array, others: Array, size: float) -> bool:
    """Places are measured from the middle of the picture, towards which a wall tips a die.

    A tilt outwards is a wide lens's doing. A die that lies flat against another is closer to it than one
    that leans on it, and seems to lean because the reader takes the other for its side.
    """
    way = tilt / (np.linalg.norm(tilt) + 1e-9)
    gaps = np.linalg.norm(place - others, axis=1)
    if np.any((gaps > 0) & (gaps < ON_A_DIE[0] * size)):
        return False
    on_a_die = np.any(((place - others) @ way > 0.7 * gaps) & (gaps < ON_A_DIE[1] * size))
    return bool(on_a_die or way @ place <= 0.4 * np.linalg.norm(place))


def _shows_prop(image: Image, proposal: Proposal, tilt: Array) -> bool:
    """A leaning face looks away from what holds it up, so the floor differs before and behind it."""
    step = tilt / np.linalg.norm(tilt) * proposal.size
    side = max(round(proposal.size / 3), 1)
    before, behind = (
        cv2.mean(
            cv2.getRectSubPix(
                image, (side, side), (proposal.x + reach * step[0], proposal.y + reach * step[1])
            )
        )
        for reach in (1.1, -1.2)
    )
    return math.dist(before, behind) > PROP_LEVELS


def leaning(image: Image, proposals: list[Proposal], slants: list[Array]) -> list[bool]:
    if not proposals:
        return []
    height, width = image.shape[:2]
    places = np.array([(proposal.x - width / 2, proposal.y - height / 2) for proposal in proposals])
    found = tilts(places, np.array(slants), math.hypot(width, height))
    return [
        math.hypot(*tilt) > LEAN
        and _may_be_propped(place, tilt, places, proposal.size)
        and (math.hypot(*slant) > STEEP or _shows_prop(image, proposal, tilt))
        for proposal, slant, place, tilt in zip(proposals, slants, places, found, strict=True)
    ]
