"""Turns everything that has been scripted into the picture at one moment."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any

import cv2
import numpy as np

from vision.simulator.backdrop import Backdrop
from vision.simulator.cube import Pose, draw_die, draw_shadow
from vision.simulator.hand import HandPose, draw_hand
from vision.simulator.lens import SimLens
from vision.simulator.rig import Array, Rig
from vision.simulator.sprite import Sprite, Window, blur, bounds
from vision.simulator.styles import DiceStyle
from vision.simulator.timeline import Timeline

NOISE_OFFSETS = 100_000
MOST_LEDS = 6


@dataclass(eq=False)
class SimDie:
    """One die, from entering the picture to leaving it. Its pose is None while it is away."""

    style: DiceStyle
    track: Timeline[Pose | None] = field(default_factory=lambda: Timeline(None))


class Stage:
    """The tracks that a script writes to, and the camera that films them."""

    def __init__(self, rig: Rig, seed: int) -> None:
        self.rig, self.lens = rig, SimLens(rig)
        self.backdrop = Backdrop(rig, self.lens)
        self.dice: list[SimDie] = []
        self.tower: Sprite | None = None  # it stands in front of the dice
        self.hand: Timeline[HandPose | None] = Timeline(None)
        self.tray_shift: Timeline[Array] = Timeline(np.zeros(3))
        self.exposure = Timeline(1.0)
        self.side_lamp = Timeline(False)
        self.flicker = Timeline(0.0)  # the depth of its bands
        self.defocus_px = Timeline(0.0)
        self.leds = Timeline(0)
        self.sway = Timeline(0.0)  # of a hand-held camera, in die widths
        self._seed = seed
        grain = np.random.default_rng([seed, 4]).standard_normal(
            rig.width * rig.height * 3 + NOISE_OFFSETS, np.float32
        )
        self._noise = np.clip(grain * rig.noise + 128.5, 0, 255).astype(np.uint8)
        self._hand_sprite = lru_cache(maxsize=16)(partial(draw_hand, rig, self.lens.die_px))
        self._lying_sprites = lru_cache(maxsize=64)(self._sprites)
        self._scene_key: object = None
        self._scene = self._lit_scene = np.zeros(0)

    def picture(self, time_s: float, take: int = 0) -> Array:
        """The BGR frame at `time_s`, as a new array. Each `take` of one moment has its own noise."""
        shift = self.tray_shift.at(time_s)
        shift_px = np.rint(self.lens.project(shift) - self.lens.project(np.zeros(3)))
        present = [(die, pose) for die in self.dice if (pose := die.track.at(time_s))]
        present.sort(key=lambda pair: -float(np.linalg.norm(pair[1].centre - self.lens.position)))
        lying = [(die.style, pose) for die, pose in present if not die.track.moving(time_s)]
        lights = self.side_lamp.at(time_s), self.leds.at(time_s)
        if (key := (lying, tuple(shift_px), lights, id(self.tower))) != self._scene_key:
            self._scene_key, self._scene = key, self.backdrop.draw(shift_px)
            for sprite in _in_layers([self._lying_sprites(*each) for each in lying], shift_px):
                sprite.draw(self._scene)
            if self.tower:
                self.tower.draw(self._scene)
            self._lit_scene = self._scene.copy()
            self._light(self._lit_scene, np.s_[0:, 0:], *lights)
        moving = [
            self._sprites(die.style, pose, die.track.at(time_s - self.rig.shutter_s) or pose)
            for die, pose in present
            if die.track.moving(time_s) and self._in_view(pose)
        ]
        sprites = _in_layers(moving, shift_px)
        if sprites and self.tower:
            sprites.append(self.tower)
        if hand := self.hand.at(time_s):
            sprites.append(self._hand_sprite(hand.seat, hand.grip, hand.size).moved(*hand.at_px))
        frame = self._lit_scene.copy()
        if frame[window := bounds(sprites)].size:  # only where something moves is drawn and lit again
            frame[window] = self._scene[window]
            for sprite in sprites:
                sprite.draw(frame)
            self._light(frame, window, *lights)
        return self._film(frame, time_s, take)

    def hand_covers(self, points_px: Array, time_s: float) -> bool:
        """Whether the hand or its cup, and not just their shadow, hides any of these pixels."""
        if not (hand := self.hand.at(time_s)):
            return False
        sprite = self._hand_sprite(hand.seat, hand.grip, hand.size)
        x, y = np.rint(points_px - hand.at_px - (sprite.left, sprite.top)).astype(int).T
        within = (x >= 0) & (y >= 0) & (x < sprite.keep.shape[1]) & (y < sprite.keep.shape[0])
        return bool((sprite.keep[y[within], x[within]] < 128).any())

    def forget(self, before_s: float) -> None:
        self.dice = [die for die in self.dice if die.track.end_s > before_s or die.track.at(before_s)]
        tracks: list[Timeline[Any]] = [
            self.exposure,
            self.side_lamp,
            self.flicker,
            self.defocus_px,
            self.leds,
        ]
        tracks += [self.hand, self.tray_shift, self.sway, *(die.track for die in self.dice)]
        for track in tracks:
            track.forget(before_s)

    def _in_view(self, pose: Pose) -> bool:
        x, y = self.lens.project(pose.centre)
        margin = 2 * self.lens.die_px
        return bool(-margin < x < self.rig.width + margin and -margin < y < self.rig.height + margin)

    def _sprites(self, style: DiceStyle, pose: Pose, before: Pose | None = None) -> tuple[Sprite, Sprite]:
        return draw_shadow(self.rig, self.lens, pose), draw_die(self.rig, self.lens, style, pose, before)

    def _light(self, frame: Array, window: Window, side_lamp: bool, leds: int) -> None:
        rig, part, top, left = self.rig, frame[window], window[0].start, window[1].start
        if rig.tint != (1, 1, 1):
            cv2.multiply(part, self._tint[window], dst=part, scale=1 / 128)
        if side_lamp:
            cv2.multiply(part, self._side_light[window], dst=part, scale=1 / 128)
        if rig.glare:
            self._glare.draw(part, -left, -top)
        for glow in self._led_glows[:leds]:
            glow.draw(part, -left, -top)

    def _film(self, frame: Array, time_s: float, take: int) -> Array:
        if depth := self.flicker.at(time_s):
            bands = 1 + depth * np.sin(np.linspace(0, 14, self.rig.height) + time_s * 2 * np.pi * 7.3)
            gains = np.repeat((bands * 128).astype(np.uint8), self.rig.width * 3).reshape(frame.shape)
            cv2.multiply(frame, gains, dst=frame, scale=1 / 128)
        if (defocus_px := self.defocus_px.at(time_s)) > 0.3:
            frame = blur(frame, defocus_px)
        if sway := self.sway.at(time_s):
            frame = self._swayed(frame, sway, time_s)
        # A frame's noise goes by its time alone, so a scene stays the same whichever frames are skipped.
        start = (hash((self._seed, round(time_s * 1000))) + 7919 * take) % NOISE_OFFSETS
        noise = self._noise[start : start + frame.size].reshape(frame.shape)
        gain = self.rig.brightness * self.exposure.at(time_s)
        return np.asarray(cv2.addWeighted(frame, gain, noise, 1, -128, dst=frame))

    def _swayed(self, frame: Array, sway: float, time_s: float) -> Array:
        """A slow wander and a slight tremor, sideways and about the lens's axis."""
        rates = np.array([[2.1, 7.0, 31.0], [1.7, 8.3, 27.0], [1.3, 5.9, 23.0]])
        x, y, turn = np.sin(rates * time_s) @ (1, 0.4, 0.1) * sway
        size = self.rig.width, self.rig.height
        warp = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), 3 * turn, 1)
        warp[:, 2] += np.array([x, y]) * self.lens.die_px
        return np.asarray(cv2.warpAffine(frame, warp, size, borderMode=cv2.BORDER_REFLECT))

    @cached_property
    def _tint(self) -> Array:
        return np.full((self.rig.height, self.rig.width, 3), np.array(self.rig.tint) * 128, np.uint8)

    @cached_property
    def _side_light(self) -> Array:
        """A warm lamp beside the tray, as gains times 128."""
        corners = np.array([[[150, 172, 190], [132, 140, 148]], [[142, 160, 174], [128, 133, 138]]], np.uint8)
        return np.asarray(cv2.resize(corners, (self.rig.width, self.rig.height)))

    @cached_property
    def _glare(self) -> Sprite:
        x, y = self.lens.project([self.rig.lamp[0] * 5, self.rig.lamp[1] * 5, 0])
        return _glow(x, y, self.lens.die_px * 1.3, 1.6 * self.rig.glare, (255, 255, 255))

    @cached_property
    def _led_glows(self) -> list[Sprite]:
        tray, glow = self.rig.tray, _glow(0, 0, self.lens.die_px * 0.5, 0.7, (60, 60, 255))
        spots = [tray.edge(np.pi / 2 + 0.2 * (2 - led), tray.wall_width / 2) for led in range(MOST_LEDS)]
        return [glow.moved(*self.lens.project([*spot, tray.wall_height])) for spot in spots]


def _in_layers(dice: list[tuple[Sprite, Sprite]], shift_px: Array) -> list[Sprite]:
    """All the shadows, then all the dice."""
    return [sprite.moved(*shift_px) for layer in zip(*dice, strict=True) for sprite in layer]


def _glow(x: float, y: float, sigma_px: float, strength: float, colour: tuple[int, int, int]) -> Sprite:
    reach = round(3.5 * sigma_px)
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma_px) ** 2)
    cover = np.minimum(np.outer(bell, bell) * strength, 1)
    return Sprite.of(round(x) - reach, round(y) - reach, cover, cover[..., None] * colour)
