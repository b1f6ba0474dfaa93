"""A small picture with soft edges, ready to be laid over a frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.simulator.rig import Array

Window = tuple[slice, slice]  # rows and columns


@dataclass(frozen=True)
class Sprite:
    left: int
    top: int
    keep: Array  # uint8 (h, w, 3): how much of what lies beneath still shows
    paint: Array | None = None  # uint8 (h, w, 3), added to that; a shadow has none

    @classmethod
    def of(cls, left: int, top: int, cover: Array, paint: Array | None = None) -> "Sprite":
        """From float arrays: `cover` (h, w) of 0 to 1, and `paint` already multiplied by it."""
        keep = cv2.cvtColor(cv2.convertScaleAbs(cover, alpha=-255, beta=255), cv2.COLOR_GRAY2BGR)
        return cls(left, top, keep, None if paint is None else cv2.convertScaleAbs(paint))

    def moved(self, dx: float, dy: float) -> "Sprite":
        return Sprite(self.left + round(dx), self.top + round(dy), self.keep, self.paint)

    def draw(self, frame: Array, dx: float = 0, dy: float = 0) -> None:
        """Lay it over `frame`, in place."""
        left, top = self.left + round(dx), self.top + round(dy)
        x0, x1 = max(left, 0), min(left + self.keep.shape[1], frame.shape[1])
        y0, y1 = max(top, 0), min(top + self.keep.shape[0], frame.shape[0])
        if x0 >= x1 or y0 >= y1:
            return
        part, target = np.s_[y0 - top : y1 - top, x0 - left : x1 - left], frame[y0:y1, x0:x1]
        cv2.multiply(target, self.keep[part], dst=target, scale=1 / 255)
        if self.paint is not None:
            cv2.add(target, self.paint[part], dst=target)


def bounds(sprites: Sequence[Sprite]) -> Window:
    """The part of a frame that holds all of them."""
    tops, lefts = [sprite.top for sprite in sprites], [sprite.left for sprite in sprites]
    bottom = max([0, *(sprite.top + sprite.keep.shape[0] for sprite in sprites)])
    right = max([0, *(sprite.left + sprite.keep.shape[1] for sprite in sprites)])
    return slice(max(min(tops, default=0), 0), bottom), slice(max(min(lefts, default=0), 0), right)


def blur(picture: Array, sigma_px: float) -> Array:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma_px))


def pixel_grid(left: float, top: float, columns: int, rows: int, step: float = 1.0) -> tuple[Array, Array]:
    """Flat x and y of the middles of a grid's cells, each `step` pixels wide."""
    x = left - 0.5 + (np.arange(columns, dtype=np.float32) + 0.5) * step
    y = top - 0.5 + (np.arange(rows, dtype=np.float32) + 0.5) * step
    return np.tile(x, rows), np.repeat(y, columns)
