"""What stands on the table before any die is thrown: tray, camera and light.

The world is measured in die widths from the middle of the tray's floor: x to the right, y away from the
viewer, z up. Colours are BGR, 0 to 255.
"""

import colorsys
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Colour = tuple[float, float, float]
Shape = Literal["square", "round", "bare"]
SHAPES: tuple[Shape, ...] = ("square", "round", "bare")
SKINS: tuple[Colour, ...] = ((150, 176, 226), (122, 156, 208), (86, 120, 172), (56, 78, 120))


@dataclass(frozen=True)
class SimTray:
    """The playing area. A bare table has one too, but nothing shows where it ends."""

    shape: Shape = "square"
    half_width: float = 7.0
    half_depth: float = 5.2  # a round tray has this radius
    wall_height: float = 0.9
    wall_width: float = 0.65
    felt: Colour = (78, 112, 34)
    wood: Colour = (62, 104, 156)
    table: Colour = (158, 186, 208)

    def distance(self, x: Any, y: Any) -> Any:
        """How far a point is outside the wall's inner side; negative within the tray."""
        if self.shape == "round":
            return np.sqrt(x * x + y * y) - self.half_depth
        corner = 0.6
        dx, dy = np.abs(x) - (self.half_width - corner), np.abs(y) - (self.half_depth - corner)
        beyond = np.sqrt(np.maximum(dx, 0) ** 2 + np.maximum(dy, 0) ** 2)
        return beyond + np.minimum(np.maximum(dx, dy), 0) - corner

    def edge(self, angle: float, beyond: float = 0.0) -> Array:
        """The point `beyond` the wall's inner side, in the direction `angle` from the middle."""
        way = np.array([np.cos(angle), np.sin(angle)])
        reach = self.half_depth
        for _ in range(8):
            reach -= self.distance(*(way * reach)) - beyond
        return np.asarray(way * reach)


@dataclass(frozen=True)
class Rig:
    """One household's set-up. The default is a handsome one; `random_rig` gives all the others."""

    width: int = 640
    height: int = 480
    fps: float = 30.0
    tray: SimTray = field(default_factory=SimTray)
    fill: float = 0.94  # the share of the picture that the tray spans
    distance: float = 22.0  # from lens to tray; about 12 with a wide lens
    barrel: float = 0.0  # a wide lens has about 0.15
    tilt_deg: float = 9.0
    roll_deg: float = 0.0
    aim: tuple[float, float] = (0.0, 0.0)  # the point that the camera looks at
    lamp: tuple[float, float, float] = (-0.42, 0.38, 0.82)  # the direction to the light
    brightness: float = 1.0
    tint: Colour = (1.0, 1.0, 1.0)
    glare: float = 0.0  # 0 to 1: the lamp's reflection in the tray
    noise: float = 2.0  # standard deviation, in grey levels
    shutter_s: float = 0.012
    dropped: float = 0.0  # the share of frames that never arrive
    decoys: int = 0  # screws, holes and print that look like pips
    printed_dice: int = 0  # Faces that are printed on the floor, twice a die's size, as on a game board.
    skin: Colour = SKINS[0]
    seed: int = 0  # of textures and decoys


def random_colour(
    rng: np.random.Generator, saturation: tuple[float, float], value: tuple[float, float]
) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), rng.uniform(*value))
    return blue * 255, green * 255, red * 255


def random_rig(seed: int, **fixed: Any) -> Rig:
    """A rig that someone might build, with the fields in `fixed` as given."""
    rng = np.random.default_rng([seed, 1])
    wide = rng.random() < 0.3
    bearing, slant = rng.uniform(0, 2 * np.pi), rng.uniform(0.25, 0.75)
    warmth = rng.uniform(-0.08, 0.14)
    rig = Rig(
        tray=_random_tray(rng),
        fill=rng.uniform(0.86, 0.98),
        distance=rng.uniform(12, 14) if wide else rng.uniform(19, 28),
        barrel=rng.uniform(0.08, 0.2) if wide else 0.0,
        tilt_deg=rng.uniform(0, 30),
        roll_deg=rng.uniform(-7, 7) + 180 * int(rng.integers(2)),
        aim=(rng.uniform(-0.4, 0.4), rng.uniform(-0.3, 0.3)),
        lamp=(slant * np.cos(bearing), slant * np.sin(bearing), np.sqrt(1 - slant**2)),
        brightness=rng.uniform(0.65, 1.08),
        tint=(1 - warmth, 1.0, 1 + warmth / 2),
        noise=rng.uniform(1, 4),
        shutter_s=rng.uniform(0.006, 0.02),
        decoys=int(rng.choice([0, 0, 3, 6])),
        skin=SKINS[rng.integers(len(SKINS))],
        seed=seed,
    )
    return replace(rig, **fixed)


def _random_tray(rng: np.random.Generator) -> SimTray:
    def timber() -> Colour:
        red = rng.uniform(90, 215)
        return red * rng.uniform(0.38, 0.62), red * rng.uniform(0.66, 0.8), red

    depth = rng.uniform(4.4, 5.4)
    return SimTray(
        shape=SHAPES[rng.choice(3, p=[0.5, 0.35, 0.15])],
        half_width=depth * rng.uniform(1, 1.35),
        half_depth=depth,
        wall_height=rng.uniform(0.6, 1.2),
        wall_width=rng.uniform(0.35, 0.8),
        felt=random_colour(rng, (0.1, 0.85), (0.2, 0.7)),
        wood=timber() if rng.random() < 0.7 else random_colour(rng, (0, 0.6), (0.15, 0.8)),
        table=timber() if rng.random() < 0.6 else random_colour(rng, (0, 0.25), (0.4, 0.9)),
    )
