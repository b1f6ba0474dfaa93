"""What happens to the light, the tray and the camera. None of it moves `table.now_s` on."""

import numpy as np

from vision.simulator.motion import ease
from vision.simulator.table import SimTable


def switch_lamp(table: SimTable) -> None:
    """Switch a second lamp on or off; the camera then makes up for part of the change."""
    on = not table.stage.side_lamp.at(table.now_s)
    table.stage.side_lamp.set(table.now_s, on)
    with table.meanwhile(after_s=0.2):
        expose(table, 0.88 if on else 1.0)


def expose(table: SimTable, gain: float, seconds: float = 0.6) -> None:
    """Let the exposure drift to `gain` times the rig's own."""
    start = table.stage.exposure.at(table.now_s)
    table.stage.exposure.move(table.now_s, seconds, lambda share: start + (gain - start) * ease(share))


def flicker(table: SimTable, seconds: float = 2.0, depth: float = 0.08) -> None:
    """Roll the bands of mains flicker down the picture."""
    table.stage.flicker.set(table.now_s, depth)
    table.stage.flicker.set(table.now_s + seconds, 0.0)


def refocus(table: SimTable, seconds: float = 0.8) -> None:
    """Let the focus hunt and come back."""
    worst_px = table.stage.lens.die_px * 0.09
    table.stage.defocus_px.move(table.now_s, seconds, lambda share: worst_px * float(np.sin(np.pi * share)))


def hunt_focus(table: SimTable, seconds: float, period_s: float = 1.2, worst: float = 0.05) -> None:
    """An autofocus that never settles. `worst` is the blur's standard deviation, in die widths."""
    worst_px, swings = table.stage.lens.die_px * worst, max(round(seconds / period_s), 1)
    table.stage.defocus_px.move(
        table.now_s, seconds, lambda share: worst_px * float(np.sin(np.pi * swings * share)) ** 2
    )


def knock(table: SimTable, distance: float = 0.3) -> None:
    """Jolt the tray, with its dice, to a place `distance` die widths from its first one."""
    start, bearing = table.stage.tray_shift.at(table.now_s), table.rng.uniform(0, 2 * np.pi)
    end = distance * np.array([np.cos(bearing), np.sin(bearing), 0])
    table.stage.tray_shift.move(
        table.now_s, 0.25, lambda share: end + (start - end) * (1 - share) ** 2 * np.cos(9 * share)
    )


def hold_camera(table: SimTable, sway: float = 0.2) -> None:
    """From now on the camera is held in a hand, and wanders by about `sway` die widths."""
    table.stage.sway.set(table.now_s, sway)


def light_leds(table: SimTable, count: int) -> None:
    """Let so many LEDs on the rim shine into the picture."""
    table.stage.leds.set(table.now_s, count)


def stall(table: SimTable, seconds: float) -> None:
    """The camera gives no frames for so long, while play goes on."""
    table.stalls.append((table.now_s, table.now_s + seconds))
