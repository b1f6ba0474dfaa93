"""The empty rig as the camera sees it: table, tray, and the fixed things that look like pips."""

import cv2
import numpy as np

from vision.simulator.lens import SimLens
from vision.simulator.rig import Array, Colour, Rig
from vision.simulator.sprite import Sprite, blur, pixel_grid

TEXELS = 40  # to a die width
SHEET_PX = 768


class Backdrop:
    """Two layers, so that a knock can move the tray over the table."""

    def __init__(self, rig: Rig, lens: SimLens) -> None:
        self._rig, self._lens = rig, lens
        self._rng = np.random.default_rng([rig.seed, 3])
        rays = lens.rays(*pixel_grid(0, 0, rig.width, rig.height))
        self._floor = lens.meet(rays, 0).reshape(2, rig.height, rig.width)
        self._rim = lens.meet(rays, rig.tray.wall_height).reshape(2, rig.height, rig.width)
        self.decoys: list[Array] = [self._decoy_place() for _ in range(rig.decoys)]
        self._light = self._lamplight()
        table = self._wood(rig.tray.table, grain=0.07)
        bare = rig.tray.shape == "bare"
        self._table = cv2.convertScaleAbs(
            _look_up(self._with_decoys(table) if bare else table, self._floor) * self._light
        )
        self._tray = None if bare else self._draw_tray()
        del self._floor, self._rim, self._light

    def draw(self, shift_px: Array) -> Array:
        picture = self._table.copy()
        if self._tray:
            self._tray.draw(picture, *shift_px)
        return picture

    def _lamplight(self) -> Array:
        x, y = self._floor
        lamp_x, lamp_y, _ = (3 * float(part) for part in self._rig.lamp)
        squared = (x - lamp_x) ** 2 + (y - lamp_y) ** 2
        return np.asarray(0.62 + 0.44 / (1 + squared / 110))[..., None]

    def _draw_tray(self) -> Sprite:
        tray, sharp = self._rig.tray, np.float32(self._lens.die_px * 0.7)
        at_floor, at_rim = tray.distance(*self._floor), tray.distance(*self._rim)
        lamp = np.array(self._rig.lamp, np.float32)
        sunward = tray.distance(*(self._floor + (lamp[:2] / lamp[2] * tray.wall_height)[:, None, None]))

        shade = (1 - 0.36 * _ramp(sunward, 2.5)) * (1 - 0.35 * np.exp(np.minimum(at_floor, 0) * 3))
        picture = _look_up(self._with_decoys(self._felt(tray.felt)), self._floor) * shade[..., None]
        wood = _look_up(self._wood(tray.wood, grain=0.13), self._rim)
        # The walls' sides are darker than their top, which is rounded off at both edges.
        across = at_rim / tray.wall_width
        top = _ramp(at_rim, sharp) * _ramp(tray.wall_width - at_rim, sharp)
        side = 0.62 - 0.2 * _ramp(sunward - at_floor, 2)
        lit = side + top * (1.08 - 0.3 * np.clip(2 * across - 1, -1, 1) ** 4 - side)
        walled = np.maximum(_ramp(at_floor, sharp), _ramp(at_rim, sharp))
        picture += (wood * lit[..., None] - picture) * walled[..., None]

        cover = _ramp(tray.wall_width - np.minimum(at_floor, at_rim), sharp)
        shadow = 0.45 * _ramp(tray.wall_width + 0.15 - np.minimum(sunward, at_floor), 1.6)
        return Sprite.of(0, 0, cover + (1 - cover) * shadow, picture * (cover[..., None] * self._light))

    def _mottle(self, columns: int, rows: int) -> Array:
        coarse = self._rng.standard_normal((rows, columns), np.float32)
        return np.asarray(cv2.resize(coarse, (SHEET_PX, SHEET_PX), interpolation=cv2.INTER_CUBIC))

    def _felt(self, colour: Colour) -> Array:
        return _dye(1 + 0.035 * self._mottle(400, 400) + 0.014 * self._mottle(24, 24), colour)

    def _wood(self, colour: Colour, grain: float) -> Array:
        rings = np.sin(np.arange(SHEET_PX, dtype=np.float32)[:, None] * 0.33 + 3.5 * self._mottle(4, 14))
        return _dye(
            1 + grain * (0.4 * rings + 0.4 * self._mottle(14, 380) + 0.4 * self._mottle(3, 20)), colour
        )

    def _decoy_place(self) -> Array:
        edge = self._rig.tray.edge(self._rng.uniform(0, 2 * np.pi), -0.7)
        return np.asarray(edge * self._rng.uniform(0.3, 1))

    def _with_decoys(self, sheet: Array) -> Array:
        for index, (x, y) in enumerate(self.decoys):
            middle = (round(SHEET_PX / 2 + x * TEXELS), round(SHEET_PX / 2 - y * TEXELS))
            _DECOYS[(index + self._rig.seed) % len(_DECOYS)](sheet, *middle)
        for index in range(self._rig.printed_dice):
            x, y = self._rig.tray.edge(2 * np.pi * index / self._rig.printed_dice, -2)
            _printed_die(
                sheet, round(SHEET_PX / 2 + x * TEXELS), round(SHEET_PX / 2 - y * TEXELS), 5 - index % 3
            )
        return blur(sheet, 0.7)


def _ramp(distance: Array, steepness: float | np.float32) -> Array:
    return np.asarray(np.clip(distance * steepness + 0.5, 0, 1))


def _dye(shade: Array, colour: Colour) -> Array:
    return np.asarray(cv2.merge([cv2.convertScaleAbs(shade, alpha=channel) for channel in colour]))


def _look_up(sheet: Array, places: Array) -> Array:
    x, y = SHEET_PX / 2 + places[0] * TEXELS, SHEET_PX / 2 - places[1] * TEXELS
    return np.asarray(cv2.remap(sheet, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT), np.float32)


def _screw(sheet: Array, x: int, y: int) -> None:
    cv2.circle(sheet, (x, y), 9, (50, 50, 52), -1, cv2.LINE_AA)
    cv2.circle(sheet, (x, y), 7, (185, 182, 178), -1, cv2.LINE_AA)
    cv2.line(sheet, (x - 4, y - 3), (x + 4, y + 3), (60, 60, 60), 2, cv2.LINE_AA)


def _holes(sheet: Array, x: int, y: int) -> None:
    for step in (-11, 0, 11):
        cv2.circle(sheet, (x + step, y + step), 4, (14, 14, 16), -1, cv2.LINE_AA)


def _sticker(sheet: Array, x: int, y: int) -> None:
    """A pale square label with one dot: the classic phantom one."""
    cv2.rectangle(sheet, (x - 19, y - 19), (x + 19, y + 19), (214, 222, 226), -1)
    cv2.circle(sheet, (x, y), 4, (30, 30, 30), -1, cv2.LINE_AA)


def _print(sheet: Array, x: int, y: int) -> None:
    cv2.putText(
        sheet, "No: 8", (x - 36, y + 9), cv2.FONT_HERSHEY_DUPLEX, 0.8, (150, 205, 225), 2, cv2.LINE_AA
    )


def _printed_die(sheet: Array, x: int, y: int, value: int) -> None:
    """A three, a four or a five."""
    cv2.rectangle(sheet, (x - TEXELS, y - TEXELS), (x + TEXELS, y + TEXELS), (228, 234, 238), -1)
    pips = [(-1, -1), (1, 1), *[(-1, 1), (1, -1)] * (value > 3), *[(0, 0)] * (value % 2)]
    for right, down in pips:
        cv2.circle(sheet, (x + 21 * right, y + 21 * down), 8, (30, 30, 30), -1, cv2.LINE_AA)


_DECOYS = (_screw, _holes, _print, _sticker)
