"""Measure how the camera moved between two glances: it may be held in a hand, or its table knocked."""

import cv2
import numpy as np

from vision.reading import Image
from vision.tracking.glance import warped

STILL_PX = 0.1
FEWEST_CORNERS = 6
CELLS = 8


def camera_move(before: Image, after: Image, shaky: bool) -> Image | None:
    """The 3x3 warp from one tone picture to the next, or None if the camera stayed or it can't be told.

    Once the camera is known to be `shaky`, less proof is needed.
    """
    corners = cv2.goodFeaturesToTrack(before, maxCorners=48, qualityLevel=0.002, minDistance=10)
    if corners is None or len(corners) < FEWEST_CORNERS:
        return None
    ends, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, corners.copy(), winSize=(11, 11), maxLevel=2, minEigThreshold=5e-5
    )
    starts, ends = corners[found == 1], ends[found == 1]
    if len(starts) < FEWEST_CORNERS or np.mean(np.linalg.norm(ends - starts, axis=1) < STILL_PX) >= 0.4:
        return None
    warp, agree = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=0.35, maxIters=100)
    if warp is None or agree.sum() < (FEWEST_CORNERS - 2 if shaky else FEWEST_CORNERS):
        return None
    return np.vstack([warp, (0, 0, 1)]) if _fits_all_over(before, after, warp, shaky) else None


def _fits_all_over(before: Image, after: Image, warp: Image, shaky: bool) -> bool:
    """A hand has more corners than a plain tray, and they move together too. But then the rest fits worse."""
    before, after = cv2.blur(before, (3, 3)), cv2.blur(after, (3, 3))
    plain, steadied = (
        cv2.resize(
            cv2.absdiff(picture, after).astype(np.float32), (CELLS, CELLS), interpolation=cv2.INTER_AREA
        )
        for picture in (before, warped(before, warp, before))
    )
    better, worse = steadied < 0.8 * plain - 0.03, plain < 0.8 * steadied - 0.03
    (rows, columns), misfits = np.nonzero(better), int(worse.sum())
    if shaky:
        return len(rows) > 1.5 * misfits
    if len(rows) < max(4 * misfits, FEWEST_CORNERS):
        return False
    return bool(min(np.ptp(rows), np.ptp(columns)) >= CELLS / 2)
