"""A dice tower that stands at one side of the tray, with its mouth over the wall."""

import cv2
import numpy as np

from lab.soak.world.table import PhysicsTable
from vision.simulator.rig import Array
from vision.simulator.sprite import Sprite, blur

WIDTH, HEIGHT = 3.6, 7.0  # 6 by 11 cm


def build_tower(table: PhysicsTable, bearing: float = 0.0) -> None:
    """Stand it there for good; a bearing of 0 or pi is to the right or left."""
    table.tower_bearing = bearing
    cover = np.zeros((table.rig.height, table.rig.width), np.uint8)
    paint = np.zeros((*cover.shape, 3), np.uint8)
    foot = _square(table, WIDTH, mouth(table)[2] + 0.6)
    top, opening = _square(table, WIDTH, HEIGHT), _square(table, WIDTH - 0.7, HEIGHT)
    for points, shade in ((np.vstack([foot, top]), 0.6), (top, 1.0), (opening, 0.25)):
        outline = cv2.convexHull(np.rint(table.stage.lens.project(points)).astype(np.int32))
        cv2.fillConvexPoly(cover, outline, (255,))
        cv2.fillConvexPoly(paint, outline, tuple(shade * part for part in table.rig.tray.wood))
    left, upper, width, height = cv2.boundingRect(cv2.dilate(cover, np.ones((7, 7), np.uint8)))
    if width:
        part = np.s_[upper : upper + height, left : left + width]
        table.stage.tower = Sprite.of(left, upper, blur(cover, 0.8)[part] / 255, blur(paint, 0.8)[part])


def mouth(table: PhysicsTable) -> Array:
    """Where dice leave it."""
    tray = table.rig.tray
    assert table.tower_bearing is not None
    floor = 0 if tray.shape == "bare" else tray.wall_height
    return np.append(tray.edge(table.tower_bearing, 0.6), floor + 1.1)


def opening(table: PhysicsTable) -> Array:
    """Where dice are dropped in."""
    return np.asarray(_square(table, WIDTH, HEIGHT).mean(axis=0))


def _square(table: PhysicsTable, width: float, height: float) -> Array:
    assert table.tower_bearing is not None
    x, y = table.rig.tray.edge(table.tower_bearing, 0.1 + WIDTH / 2)
    return np.array([(x + dx * width / 2, y + dy * width / 2, height) for dx in (-1, 1) for dy in (-1, 1)])
