"""The simulated camera's geometry: from the world to pixels and back."""

from typing import Any

import cv2
import numpy as np

from vision.simulator.rig import Array, Rig


def rotation(axis: Any, angle: float) -> Array:
    """The 3x3 matrix that turns by `angle` radians about `axis`."""
    return np.asarray(cv2.Rodrigues(np.asarray(axis, float) * (angle / np.linalg.norm(axis)))[0])


class SimLens:
    """A pinhole with barrel distortion, zoomed so that the tray fills the picture as the rig says."""

    def __init__(self, rig: Rig) -> None:
        tilt = rotation((1, 0, 0), np.radians(rig.tilt_deg))
        # Columns: the picture's right, the picture's down, and the line of sight.
        self._axes = tilt @ rotation((0, 0, 1), np.radians(rig.roll_deg)) @ np.diag([1.0, -1.0, -1.0])
        self.position: Array = np.array([*rig.aim, 0.0]) - self._axes[:, 2] * rig.distance
        self._middle = np.array([rig.width - 1, rig.height - 1]) / 2
        self._barrel = rig.barrel / float(self._middle @ self._middle)
        self._focal_px = float(rig.height)
        tray = rig.tray
        rim = [(*tray.edge(angle, tray.wall_width), tray.wall_height) for angle in np.arange(0, 6.28, 0.13)]
        for _ in range(6):
            self._focal_px *= rig.fill / np.abs(self.project(rim) / self._middle - 1).max()
        self.die_px: float = self._focal_px / (rig.distance - 1)

    def project(self, points: Any) -> Array:
        """Pixels (..., 2) of world points (..., 3)."""
        seen = (np.asarray(points) - self.position) @ self._axes
        flat = seen[..., :2] / np.maximum(seen[..., 2:], 0.5) * self._focal_px
        squared = (flat * flat).sum(axis=-1, keepdims=True)
        return np.asarray(self._middle + flat * 2 / (1 + np.sqrt(1 + 4 * self._barrel * squared)))

    def rays(self, x_px: Array, y_px: Array) -> Array:
        """Unit directions (3, n), float32, of the rays through n pixels."""
        x, y = (x_px - self._middle[0]).astype(np.float32), (y_px - self._middle[1]).astype(np.float32)
        ahead = np.float32(self._focal_px) * np.maximum(1 - np.float32(self._barrel) * (x * x + y * y), 0.3)
        return np.asarray(
            self._axes.astype(np.float32) @ (np.stack([x, y, ahead]) / np.sqrt(x * x + y * y + ahead * ahead))
        )

    def meet(self, rays: Array, height: float) -> Array:
        """Where rays (3, n) meet the level plane at `height`, as (2, n)."""
        reach = np.float32(height - self.position[2]) / np.minimum(rays[2], -0.1)
        return np.asarray(self.position[:2, None].astype(np.float32) + rays[:2] * reach)

    def unproject(self, pixel: Array, height: float) -> Array:
        """The world point at `height` that one pixel shows."""
        return np.array([*self.meet(self.rays(pixel[:1], pixel[1:]), height)[:, 0], height])
