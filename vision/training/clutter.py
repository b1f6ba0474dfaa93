"""Things that are not dice: coins, screws, holes, keys, labels, pencils, cables and hands."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from vision.reading import Image
from vision.training import materials
from vision.training.floors import SIDE, surface
from vision.training.rng import Colour, Rng, hsv, ink, mix

Spot = tuple[int, int]
BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


class Sheet:
    """A transparent sheet on which one thing is drawn, upright around its middle."""

    def __init__(self, rng: Rng, size: int) -> None:
        self.rng, self.size = rng, size
        self.pixels = np.zeros((SIDE, SIDE, 4), np.uint8)

    def _at(self, x: float, y: float) -> Spot:
        return round(SIDE / 2 + x * self.size), round(SIDE / 2 + y * self.size)

    def oval(
        self, x: float, y: float, a: float, b: float, colour: Colour, turn: float = 0, pen: int = -1
    ) -> None:
        axes = max(round(a * self.size), 1), max(round(b * self.size), 1)
        cv2.ellipse(self.pixels, self._at(x, y), axes, turn, 0, 360, (*ink(colour), 255), pen, cv2.LINE_AA)

    def stroke(self, points: list[tuple[float, float]], width: float, colour: Colour) -> None:
        path = np.array([self._at(*point) for point in points], np.int32)
        cv2.polylines(
            self.pixels, [path], False, (*ink(colour), 255), max(round(width * self.size), 1), cv2.LINE_AA
        )

    def tube(self, points: list[tuple[float, float]], width: float, colour: Colour) -> None:
        """A stroke shaded to look round."""
        for share, light in ((1, 0.6), (0.85, 0.78), (0.62, 0.92), (0.3, 1)):
            self.stroke(points, width * share, mix(BLACK, colour, light))

    def box(self, x: float, y: float, a: float, b: float, colour: Colour, corner: float = 0) -> None:
        a, b = a - corner, b - corner
        cv2.rectangle(self.pixels, self._at(x - a, y - b), self._at(x + a, y + b), (*ink(colour), 255), -1)
        if corner:
            outline = [(x - a, y - b), (x + a, y - b), (x + a, y + b), (x - a, y + b), (x - a, y - b)]
            self.stroke(outline, 2 * corner, colour)

    def paste(self, x: float, y: float, picture: Image) -> None:
        """Lay premultiplied BGRA over the sheet, with its middle at this place."""
        left, top = np.subtract(self._at(x, y), (picture.shape[1] // 2, picture.shape[0] // 2)).tolist()
        under = self.pixels[max(top, 0) :, max(left, 0) :]
        picture = picture[max(-top, 0) :, max(-left, 0) :][: under.shape[0], : under.shape[1]]
        under = under[: picture.shape[0], : picture.shape[1]]
        under[:] = np.minimum(under * (1 - picture[..., 3:] / np.float32(255)) + picture, 255)

    def text(self, x: float, y: float, text: str, height: float, colour: Colour) -> None:
        coverage = materials.lettering(self.rng, text, height * self.size * 1.3)
        self.paste(x, y, coverage[..., None] * np.array([*colour, 1], np.float32))


def _coin(sheet: Sheet, rng: Rng) -> None:
    """Also washers, buttons, caps and lenses: round things with a middle."""
    colour, radius = rng.paint(), rng.uniform(0.35, 0.8)
    for _ in range(rng.randint(1, 4)):
        sheet.oval(0, 0, radius, radius, colour)
        colour, radius = (
            mix(colour, rng.paint(), rng.uniform(0.2, 1)),
            radius * rng.uniform(0.3, 0.92),
        )
    if rng.odds(0.4):
        sheet.text(0, 0, rng.words(2), rng.uniform(0.15, 0.4), rng.paint())
    elif rng.odds(0.25):
        for x, y in ((1, 1), (-1, -1), (1, -1), (-1, 1))[: rng.choice((2, 4))]:
            sheet.oval(x * 0.09, y * 0.09, 0.045, 0.045, rng.dark())


def _screw(sheet: Sheet, rng: Rng) -> None:
    """A hole or screw head, alone or near the corner of a plate: the phantom one."""
    radius = rng.uniform(0.07, 0.3)
    if rng.odds(0.5):
        a, b = rng.uniform(1, 3), rng.uniform(0.4, 2.5)
        sheet.box(a - rng.uniform(0.35, 0.7), b - rng.uniform(0.35, 0.7), a, b, rng.paint(), 0.15)
    sheet.oval(0, 0, radius, radius, rng.paint())
    if rng.odds(0.5):
        sheet.stroke(
            [(-radius * 0.7, 0), (radius * 0.7, 0), (0, 0), (0, radius * 0.7), (0, -radius * 0.7)],
            0.04,
            BLACK,
        )


def _spots(sheet: Sheet, rng: Rng) -> None:
    colour, radius = rng.paint(), rng.uniform(0.04, 0.14)
    for _ in range(rng.randint(1, 12)):
        r = radius * rng.uniform(0.6, 1.4)
        sheet.oval(rng.gauss(0, 0.6), rng.gauss(0, 0.6), r, r * rng.uniform(0.6, 1), colour)


def _grille(sheet: Sheet, rng: Rng) -> None:
    pitch, columns, rows = rng.scale(0.12, 0.45), rng.randint(4, 14), rng.randint(1, 8)
    if rng.odds(0.7):
        sheet.box(0, 0, (columns + 1) * pitch / 2, (rows + 1) * pitch / 2, rng.paint(), 0.05)
    colour, radius, long = (
        rng.paint(),
        pitch * rng.uniform(0.2, 0.42),
        1 if rows > 1 else rng.scale(1, 4),
    )
    for x in range(columns):
        for y in range(rows):
            sheet.oval(
                (x - (columns - 1) / 2) * pitch, (y - (rows - 1) / 2) * pitch, radius, radius * long, colour
            )


def _keyboard(sheet: Sheet, rng: Rng) -> None:
    key, letters = rng.choice(((rng.dark(), rng.pale()), (rng.pale(), rng.dark())))
    half, corner, height = rng.uniform(0.42, 0.52), rng.uniform(0, 0.12), rng.uniform(0.12, 0.4)
    shift = rng.maybe(0.5, -0.2, 0.2)
    sheet.box(0, 0, 3, 1.8, rng.paint())
    for row in (-1.1, 0, 1.1):
        for column in range(-2, 3):
            x = column * 1.1 + row * 0.3
            sheet.box(x, row, half, half, key, corner)
            legend = rng.choice((rng.words(1), rng.words(3), f"{rng.words(1)}\n{rng.words(1)}"))
            legend = legend.replace(".", "-").replace(":", "=")  # a key with one dot would be a die
            sheet.text(x + shift, row + shift, legend, height / len(legend) ** 0.5, letters)


def _label(sheet: Sheet, rng: Rng) -> None:
    """Packets, batteries and stickers, with small print, a logo, a code or a patch of pattern."""
    a, b = rng.scale(0.45, 1.8), rng.uniform(0.35, 0.75)
    paper, colour = rng.sample((rng.pale(), rng.dark(), rng.paint()), 2)
    if rng.odds(0.75):
        sheet.box(0, 0, a, b, paper, rng.maybe(0.4, 0.03, 0.2))
    kind = rng.randrange(5)
    if kind == 0:
        height = rng.scale(0.08, 0.3)
        lines = (rng.words(int(2.2 * a / height)) for _ in range(max(int(b / height), 1)))
        sheet.text(0, 0, "\n".join(lines), height, colour)
    elif kind == 1:
        sheet.text(0, 0, rng.words(max(int(3 * a / b), 3)), b * 0.6, colour)
    elif kind < 4:  # bars, or a square code
        reach, cells = b * rng.uniform(0.6, 0.9), rng.randint(7, 25)
        code = rng.arrays.random((cells, cells) if kind == 2 else (1, 2 * cells), np.float32).round()
        shape = round(2 * sheet.size * (reach if kind == 2 else a * 0.85)), round(2 * sheet.size * reach)
        coverage = cv2.resize(code, shape, interpolation=cv2.INTER_AREA) * 255
        sheet.paste(0, 0, coverage[..., None] * np.array([*colour, 1], np.float32))
    else:
        inside = sheet.pixels[..., 3] == 255
        sheet.pixels[inside, :3] = surface(rng, photo_share=0.5)[inside]


def _cut_out(sheet: Sheet, rng: Rng) -> None:
    picture = rng.choice(materials.cut_outs())
    zoom = sheet.size * rng.scale(1, 6) / max(picture.shape[:2])
    shape = max(round(picture.shape[1] * zoom), 1), max(round(picture.shape[0] * zoom), 1)
    sheet.paste(
        0, 0, cv2.resize(picture, shape, interpolation=cv2.INTER_AREA if zoom < 0.5 else cv2.INTER_LINEAR)
    )


def _binding(sheet: Sheet, rng: Rng) -> None:
    """The spiral of a notebook, a zip or a row of stitches."""
    pitch, wire, hole = rng.scale(0.2, 0.7), rng.paint(), rng.dark()
    sheet.box(0, -1.3, 3, 1.5, rng.pale())
    radius, slope, length = pitch * rng.uniform(0.15, 0.35), rng.gauss(0, 0.1), rng.uniform(0.3, 0.9)
    for x in np.arange(-2.8, 2.8, pitch).tolist():
        sheet.oval(x, 0, radius, radius, hole)
        sheet.stroke([(x, 0), (x + slope, length)], radius, wire)
        sheet.oval(x + slope, length, radius, radius, hole)


def _flower(sheet: Sheet, rng: Rng) -> None:
    colour, petals, reach = rng.paint(), rng.randint(3, 9), rng.uniform(0.25, 1.2)
    pen = rng.choice((-1, -1, 2))
    for petal in range(petals):
        turn = math.tau * petal / petals + rng.gauss(0, 0.15)
        x, y = reach * math.cos(turn), reach * math.sin(turn)
        sheet.oval(x, y, reach * 0.6, reach * rng.uniform(0.15, 0.35), colour, math.degrees(turn), pen)
    sheet.oval(0, 0, reach / 4, reach / 4, rng.paint())


def _writing(sheet: Sheet, rng: Rng) -> None:
    sheet.text(0, 0, rng.words(rng.randint(1, 7)), rng.scale(0.2, 1.3), rng.paint())


def _cable(sheet: Sheet, rng: Rng) -> None:
    bend, wave = rng.uniform(0, 1.2), rng.uniform(0.3, 1.5)
    sheet.tube(
        [(x / 4, bend * math.sin(wave * x / 4)) for x in range(-14, 15)],
        rng.scale(0.04, 0.3),
        rng.paint(),
    )


def _pencil(sheet: Sheet, rng: Rng) -> None:
    width, ends = rng.uniform(0.3, 0.9), sorted(rng.uniform(-2.6, 2.6) for _ in range(3))
    for start, end in zip([-2.8, *ends], [*ends, 2.8], strict=True):
        sheet.tube([(start, 0), (end, 0)], width, rng.paint())
    for _ in range(rng.randint(0, 5)):
        sheet.oval(rng.uniform(-2, 2), rng.gauss(0, 0.08), rng.scale(0.04, 0.3), 0.05, WHITE)


def _hand(sheet: Sheet, rng: Rng) -> None:
    skin = hsv(rng.uniform(0.01, 0.09), rng.uniform(0.2, 0.6), rng.uniform(0.3, 1))
    sheet.tube([(0, 2.8), (0, 6)], 4, skin)
    for finger in range(-2, rng.randint(0, 3)):
        x, y = finger * rng.uniform(0.95, 1.3), rng.uniform(-1.8, 0.3)
        sheet.tube([(finger * 0.8, 2.2), (x, y)], rng.uniform(0.8, 1.05), skin)
        sheet.oval(x, y, 0.26, 0.32, rng.paint() if rng.odds(0.1) else mix(skin, WHITE, 0.25))


Thing = Callable[[Sheet, Rng], None]
LYING: tuple[Thing, ...] = (
    *(_coin, _coin, _screw, _screw, _spots, _grille, _keyboard, _label, _label),
    *(_label, _flower, _writing, _writing, _cable, _pencil, _hand, _binding, *(_cut_out,) * 8),
)
COVERING: tuple[Thing, ...] = (_hand, _hand, _pencil, _cut_out)


def bowl(rng: Rng, picture: Image, centre: Image, die_px: float) -> None:
    """Draw the rings of a cup or a saucer around a die, which must not pass for a larger die."""
    radius, colour = die_px * rng.uniform(1.2, 2.2), rng.paint()
    x, y = (centre + rng.arrays.normal(0, die_px / 6, 2)).astype(int).tolist()
    while radius > die_px * 0.85:
        cv2.circle(picture, (x, y), int(radius), ink(mix(colour, rng.paint(), 0.4)), -1, cv2.LINE_AA)
        radius *= rng.uniform(0.75, 0.95)


def scatter(rng: Rng, picture: Image, things: tuple[Thing, ...], count: int, die_px: float) -> Image:
    """Draw things with their shadows on the 8-bit `picture`. Returns the mask of what they cover."""
    covered = np.zeros((SIDE, SIDE), bool)
    for _ in range(count):
        sheet = Sheet(rng, round(min(die_px, 48) * rng.scale(0.7, 1.4)))
        rng.choice(things)(sheet, rng)
        matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(0, 360), 1)
        matrix[:, 2] += np.array([rng.uniform(-110, 110), rng.uniform(-110, 110)])
        placed = cv2.warpAffine(sheet.pixels, matrix, (SIDE, SIDE))
        alpha = cv2.extractChannel(placed, 3)
        blur = rng.randint(3, 13)
        shadow = np.roll(cv2.blur(alpha, (blur, blur)), (rng.randint(-5, 5), rng.randint(-5, 5)), (0, 1))
        kept = 255 - cv2.max(alpha, cv2.convertScaleAbs(shadow, alpha=rng.maybe(0.7, 0.1, 0.7)))
        under = cv2.multiply(picture, cv2.merge([kept] * 3), scale=1 / 255)
        cv2.add(under, cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), picture)
        covered |= alpha > 128
    return covered
