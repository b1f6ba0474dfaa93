"""Simulated throws, filmed beforehand and shown as by a Pi camera that waits for no one.

Raw frames would not fit a small Pi, and decoding would take the CPU that is being measured. So the file
holds only the tiles that changed, and showing a frame costs about what a camera's own copy of it does.
"""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from hardware.frames import Frame, FrameSource, Image

SHAPES = (864, 1536, 3), (288, 512, 1)  # Camera Module 3's colour stream and its grey one
FPS = 30
TILE_PX = 32
FACES = (1, 3, 4, 6)  # None of these dies in Drop Dead, so five dice are always due.
LOOK_S, EMPTY_S = 0.8, 0.4  # The dice lie for the first, and the tray is then empty for the second.
# Noise that is spread evenly over seven grey levels has a standard deviation of two.
NOISE_LEVELS, NOISE_SHIFTS = 7, 4096


def film_throws(folder: Path, count: int) -> None:
    """The film begins and ends with the empty tray, so it can be shown over and over."""
    from vision.simulator import Rig, SimTable, habits
    from vision.simulator.hand import Grip

    table = SimTable(Rig(width=SHAPES[0][1], height=SHAPES[0][0], fps=FPS, noise=0), seed=1)
    canvases = [np.zeros(shape, np.uint8) for shape in SHAPES]
    changes: list[float] = []
    throws = []

    def film_and_wait(seconds: float) -> None:
        still_s = table.now_s + 2 / FPS
        table.wait(seconds)
        for image, time_s in table.frames(lambda time_s: time_s < still_s):
            grey = cv2.resize(
                cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), SHAPES[1][1::-1], None, 0, 0, cv2.INTER_AREA
            )
            for canvas, picture in zip(canvases, (image, grey), strict=True):
                _write_change(file, canvas, picture.reshape(canvas.shape))
            changes.append(time_s)

    with (folder / "tiles").open("wb") as file:
        film_and_wait(EMPTY_S)
        for _ in range(count):
            thrown = habits.throw(table, table.rng.choice(FACES, 5).tolist())
            throws.append((thrown.start_s, thrown.rest_s, sorted(thrown.values)))
            film_and_wait(LOOK_S)
            middle_px = table.stage.lens.project(np.zeros(3))
            arm = habits.Arm(table, middle_px)
            arm.go(middle_px, 0.25, Grip.OPEN)
            arm.leave(0.25, Grip.FIST, table.dice)
            film_and_wait(EMPTY_S)
    script = {"seconds": table.now_s, "changes": changes, "throws": throws}
    (folder / "script.json").write_text(json.dumps(script))


def _tiles(picture: Image) -> Image:
    """A view by row and column of tiles."""
    return picture.reshape(len(picture) // TILE_PX, TILE_PX, -1, TILE_PX * picture.shape[2]).swapaxes(1, 2)


def _write_change(file: BinaryIO, canvas: Image, picture: Image) -> None:
    changed = _tiles(canvas != picture).any(axis=(2, 3))
    file.write(changed.tobytes() + _tiles(picture)[changed].tobytes())
    canvas[:] = picture


def _read_change(file: BinaryIO, canvas: Image) -> None:
    tiles = _tiles(canvas)
    changed = np.frombuffer(file.read(tiles[..., 0, 0].size), bool).reshape(tiles.shape[:2])
    pixels = file.read(int(changed.sum()) * tiles[0, 0].size)
    tiles[changed] = np.frombuffer(pixels, np.uint8).reshape(-1, *tiles.shape[2:])


class LiveFilm(FrameSource):
    """Shows the film over and over for `count` throws, on a clock `pace` times as fast as the wall's."""

    name = "simulated camera"
    live = True

    def __init__(self, folder: Path, count: int, pace: float) -> None:
        script = json.loads((folder / "script.json").read_text())
        self._path, self._pace, self._began_s = folder / "tiles", pace, 0.0
        self._changes: list[float] = script["changes"]
        self._lap_s: float = script["seconds"]
        laps = (
            (lap * self._lap_s + start_s, lap * self._lap_s + rest_s, values)
            for lap in range(count)
            for start_s, rest_s, values in script["throws"]
        )
        # Each throw has the times at which it starts and rests, and its values.
        self.throws: list[tuple[float, float, list[int]]] = list(laps)[:count]
        self.seconds = self.throws[-1][1] + LOOK_S + 0.5 + EMPTY_S
        self.shown = 0  # This counts the frames that were waited for, whether wanted or not.
        self._canvases = [np.zeros(shape, np.uint8) for shape in SHAPES]
        size = self._canvases[0].size + NOISE_SHIFTS
        self._noise = np.random.default_rng(1).integers(NOISE_LEVELS, size=size, dtype=np.uint8)
        self.own_mb = sum(array.nbytes for array in (*self._canvases, self._noise)) / 1024**2

    def now_s(self) -> float:
        return (time.monotonic() - self._began_s) * self._pace

    def frames(self) -> Iterator[Frame]:
        with self._path.open("rb") as file:
            changes = self._each_change(file)
            next(changes)
            due_s = next(changes)
            self._began_s = time.monotonic()
            while (index := int(self.now_s() * FPS) + 1) < self.seconds * FPS:
                while due_s < (index + 0.5) / FPS:
                    due_s = next(changes)
                frame = self._frame(index) if self._is_wanted(index / FPS) else None
                time.sleep(max(index / FPS - self.now_s(), 0) / self._pace)
                self.shown += 1
                if frame:
                    yield frame

    def _frame(self, index: int) -> Frame:
        image, grey = (self._exposed(canvas, index) for canvas in self._canvases)
        return Frame(index, index / FPS, image, grey)

    def _each_change(self, file: BinaryIO) -> Iterator[float]:
        """Yield the time of a change, and make it when asked for the next."""
        lap_began_s = 0.0
        while True:
            file.seek(0)
            for time_s in self._changes:
                yield lap_began_s + time_s
                for canvas in self._canvases:
                    _read_change(file, canvas)
            lap_began_s += self._lap_s

    def _exposed(self, canvas: Image, index: int) -> Image:
        noise = self._noise[index * 997 % NOISE_SHIFTS :][: canvas.size]
        return cv2.add(canvas, noise.reshape(canvas.shape))
