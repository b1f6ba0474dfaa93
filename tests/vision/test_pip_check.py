"""The pip check by itself, on a drawn face: it is the second opinion when the network's value is wrong."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from vision.reader.crops import CROP_PX, Crop
from vision.reader.faces import PIP_MAP_PX
from vision.reader.pips import find_pips

DIAGONAL, OTHER_DIAGONAL, MIDDLE, SIDES = [(1, 1), (-1, -1)], [(1, -1), (-1, 1)], [(0, 0)], [(1, 0), (-1, 0)]
CORNERS = DIAGONAL + OTHER_DIAGONAL


def prediction_of(face):
    crop = np.full((CROP_PX, CROP_PX, 3), 230, np.uint8)
    pip_map = np.zeros((PIP_MAP_PX, PIP_MAP_PX), np.float32)
    for place in face:
        x, y = (CROP_PX // 2 + 8 * step for step in place)
        cv2.circle(crop, (x, y), 3, (20, 20, 20), cv2.FILLED)
        pip_map[y * PIP_MAP_PX // CROP_PX, x * PIP_MAP_PX // CROP_PX] = 1
    return SimpleNamespace(crop=Crop(crop, np.zeros(2), np.eye(2)), pip_map=pip_map)


@pytest.mark.parametrize(
    "face", [MIDDLE, DIAGONAL, DIAGONAL + MIDDLE, CORNERS, CORNERS + MIDDLE, CORNERS + SIDES]
)
def test_a_face_passes_for_its_own_value_and_no_other(face):
    assert [value for value in range(1, 7) if find_pips(prediction_of(face), value)] == [len(face)]
