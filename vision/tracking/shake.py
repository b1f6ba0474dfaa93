"""Measure how the camera moved between two glances: it may be held in a hand, or its table knocked."""

import cv2
import numpy as np

from vision.reading import Image

STILL_PX = 0.12
FEWEST_CORNERS = 6


def camera_move(before: Image, after: Image) -> Image | None:
    """The 3x3 warp from one tone picture to the next, or None if the camera stayed or it can't be told."""
    corners = cv2.goodFeaturesToTrack(before, maxCorners=36, qualityLevel=0.002, minDistance=14)
    if corners is None or len(corners) < FEWEST_CORNERS:
        return None
    ends, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, corners.copy(), winSize=(11, 11), maxLevel=2, minEigThreshold=2e-4
    )
    starts, ends = corners[found == 1], ends[found == 1]
    if len(starts) < FEWEST_CORNERS:
        return None
    # A hand has more corners than a plain tray, so a few that stay put outvote many that move together.
    if np.mean(np.linalg.norm(ends - starts, axis=1) < STILL_PX) >= 0.25:
        return None
    warp, agree = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=0.5, maxIters=60)
    if warp is None or agree.sum() < max(FEWEST_CORNERS, 0.4 * len(starts)):
        return None
    spread = np.ptp(starts[agree[:, 0] == 1], axis=0) / before.shape[::-1]
    return np.vstack([warp, (0, 0, 1)]) if spread.min() > 0.4 else None
