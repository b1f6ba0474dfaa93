"""Things that are not dice: coins, screws, holes, keys, labels, pencils, cables and hands."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from vision.reading import Image
from vision.training import materials
from vision.training.chance import Chance, Colour, hsv, ink, mix
from vision.training.floors import SIDE, surface

Spot = tuple[int, int]
BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


class Sheet:
    """A transparent sheet on which one thing is drawn, upright around its middle."""

    def __init__(self, chance: Chance, size: int) -> None:
        self.chance, self.size = chance, size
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
        coverage = materials.lettering(self.chance, text, height * self.size * 1.3)
        self.paste(x, y, coverage[..., None] * np.array([*colour, 1], np.float32))


def _coin(sheet: Sheet, chance: Chance) -> None:
    """Also washers, buttons, caps and lenses: round things with a middle."""
    colour, radius = chance.paint(), chance.uniform(0.35, 0.8)
    for _ in range(chance.randint(1, 4)):
        sheet.oval(0, 0, radius, radius, colour)
        colour, radius = (
            mix(colour, chance.paint(), chance.uniform(0.2, 1)),
            radius * chance.uniform(0.3, 0.92),
        )
    if chance.odds(0.4):
        sheet.text(0, 0, chance.words(2), chance.uniform(0.15, 0.4), chance.paint())
    elif chance.odds(0.25):
        for x, y in ((1, 1), (-1, -1), (1, -1), (-1, 1))[: chance.choice((2, 4))]:
            sheet.oval(x * 0.09, y * 0.09, 0.045, 0.045, chance.dark())


def _screw(sheet: Sheet, chance: Chance) -> None:
    """A hole or screw head, alone or near the corner of a plate: the phantom one."""
    radius = chance.uniform(0.07, 0.3)
    if chance.odds(0.5):
        a, b = chance.uniform(1, 3), chance.uniform(0.4, 2.5)
        sheet.box(a - chance.uniform(0.35, 0.7), b - chance.uniform(0.35, 0.7), a, b, chance.paint(), 0.15)
    sheet.oval(0, 0, radius, radius, chance.paint())
    if chance.odds(0.5):
        sheet.stroke(
            [(-radius * 0.7, 0), (radius * 0.7, 0), (0, 0), (0, radius * 0.7), (0, -radius * 0.7)],
            0.04,
            BLACK,
        )


def _spots(sheet: Sheet, chance: Chance) -> None:
    colour, radius = chance.paint(), chance.uniform(0.04, 0.14)
    for _ in range(chance.randint(1, 12)):
        r = radius * chance.uniform(0.6, 1.4)
        sheet.oval(chance.gauss(0, 0.6), chance.gauss(0, 0.6), r, r * chance.uniform(0.6, 1), colour)


def _grille(sheet: Sheet, chance: Chance) -> None:
    pitch, columns, rows = chance.scale(0.12, 0.45), chance.randint(4, 14), chance.randint(1, 8)
    if chance.odds(0.7):
        sheet.box(0, 0, (columns + 1) * pitch / 2, (rows + 1) * pitch / 2, chance.paint(), 0.05)
    colour, radius, long = (
        chance.paint(),
        pitch * chance.uniform(0.2, 0.42),
        1 if rows > 1 else chance.scale(1, 4),
    )
    for x in range(columns):
        for y in range(rows):
            sheet.oval(
                (x - (columns - 1) / 2) * pitch, (y - (rows - 1) / 2) * pitch, radius, radius * long, colour
            )


def _keyboard(sheet: Sheet, chance: Chance) -> None:
    key, letters = chance.choice(((chance.dark(), chance.pale()), (chance.pale(), chance.dark())))
    half, corner, height = chance.uniform(0.42, 0.52), chance.uniform(0, 0.12), chance.uniform(0.12, 0.4)
    shift = chance.maybe(0.5, -0.2, 0.2)
    sheet.box(0, 0, 3, 1.8, chance.paint())
    for row in (-1.1, 0, 1.1):
        for column in range(-2, 3):
            x = column * 1.1 + row * 0.3
            sheet.box(x, row, half, half, key, corner)
            legend = chance.choice(
                (chance.words(1), chance.words(3), f"{chance.words(1)}\n{chance.words(1)}")
            )
            legend = legend.replace(".", "-").replace(":", "=")  # a key with one dot would be a die
            sheet.text(x + shift, row + shift, legend, height / len(legend) ** 0.5, letters)


def _label(sheet: Sheet, chance: Chance) -> None:
    """Packets, batteries and stickers, with small print, a logo, a code or a patch of pattern."""
    a, b = chance.scale(0.45, 1.8), chance.uniform(0.35, 0.75)
    paper, colour = chance.sample((chance.pale(), chance.dark(), chance.paint()), 2)
    if chance.odds(0.75):
        sheet.box(0, 0, a, b, paper, chance.maybe(0.4, 0.03, 0.2))
    kind = chance.randrange(5)
    if kind == 0:
        height = chance.scale(0.08, 0.3)
        lines = (chance.words(int(2.2 * a / height)) for _ in range(max(int(b / height), 1)))
        sheet.text(0, 0, "\n".join(lines), height, colour)
    elif kind == 1:
        sheet.text(0, 0, chance.words(max(int(3 * a / b), 3)), b * 0.6, colour)
    elif kind < 4:  # bars, or a square code
        reach, cells = b * chance.uniform(0.6, 0.9), chance.randint(7, 25)
        code = chance.arrays.random((cells, cells) if kind == 2 else (1, 2 * cells), np.float32).round()
        shape = round(2 * sheet.size * (reach if kind == 2 else a * 0.85)), round(2 * sheet.size * reach)
        coverage = cv2.resize(code, shape, interpolation=cv2.INTER_AREA) * 255
        sheet.paste(0, 0, coverage[..., None] * np.array([*colour, 1], np.float32))
    else:
        inside = sheet.pixels[..., 3] == 255
        sheet.pixels[inside, :3] = surface(chance, photo_share=0.5)[inside]


def _cut_out(sheet: Sheet, chance: Chance) -> None:
    picture = chance.choice(materials.cut_outs())
    zoom = sheet.size * chance.scale(1, 6) / max(picture.shape[:2])
    shape = max(round(picture.shape[1] * zoom), 1), max(round(picture.shape[0] * zoom), 1)
    sheet.paste(
        0, 0, cv2.resize(picture, shape, interpolation=cv2.INTER_AREA if zoom < 0.5 else cv2.INTER_LINEAR)
    )


def _binding(sheet: Sheet, chance: Chance) -> None:
    """The spiral of a notebook, a zip or a row of stitches."""
    pitch, wire, hole = chance.scale(0.2, 0.7), chance.paint(), chance.dark()
    sheet.box(0, -1.3, 3, 1.5, chance.pale())
    radius, slope, length = pitch * chance.uniform(0.15, 0.35), chance.gauss(0, 0.1), chance.uniform(0.3, 0.9)
    for x in np.arange(-2.8, 2.8, pitch).tolist():
        sheet.oval(x, 0, radius, radius, hole)
        sheet.stroke([(x, 0), (x + slope, length)], radius, wire)
        sheet.oval(x + slope, length, radius, radius, hole)


def _flower(sheet: Sheet, chance: Chance) -> None:
    colour, petals, reach = chance.paint(), chance.randint(3, 9), chance.uniform(0.25, 1.2)
    pen = chance.choice((-1, -1, 2))
    for petal in range(petals):
        turn = math.tau * petal / petals + chance.gauss(0, 0.15)
        x, y = reach * math.cos(turn), reach * math.sin(turn)
        sheet.oval(x, y, reach * 0.6, reach * chance.uniform(0.15, 0.35), colour, math.degrees(turn), pen)
    sheet.oval(0, 0, reach / 4, reach / 4, chance.paint())


def _writing(sheet: Sheet, chance: Chance) -> None:
    sheet.text(0, 0, chance.words(chance.randint(1, 7)), chance.scale(0.2, 1.3), chance.paint())


def _cable(sheet: Sheet, chance: Chance) -> None:
    bend, wave = chance.uniform(0, 1.2), chance.uniform(0.3, 1.5)
    sheet.tube(
        [(x / 4, bend * math.sin(wave * x / 4)) for x in range(-14, 15)],
        chance.scale(0.04, 0.3),
        chance.paint(),
    )


def _pencil(sheet: Sheet, chance: Chance) -> None:
    width, ends = chance.uniform(0.3, 0.9), sorted(chance.uniform(-2.6, 2.6) for _ in range(3))
    for start, end in zip([-2.8, *ends], [*ends, 2.8], strict=True):
        sheet.tube([(start, 0), (end, 0)], width, chance.paint())
    for _ in range(chance.randint(0, 5)):
        sheet.oval(chance.uniform(-2, 2), chance.gauss(0, 0.08), chance.scale(0.04, 0.3), 0.05, WHITE)


def _hand(sheet: Sheet, chance: Chance) -> None:
    skin = hsv(chance.uniform(0.01, 0.09), chance.uniform(0.2, 0.6), chance.uniform(0.3, 1))
    sheet.tube([(0, 2.8), (0, 6)], 4, skin)
    for finger in range(-2, chance.randint(0, 3)):
        x, y = finger * chance.uniform(0.95, 1.3), chance.uniform(-1.8, 0.3)
        sheet.tube([(finger * 0.8, 2.2), (x, y)], chance.uniform(0.8, 1.05), skin)
        sheet.oval(x, y, 0.26, 0.32, chance.paint() if chance.odds(0.1) else mix(skin, WHITE, 0.25))


Thing = Callable[[Sheet, Chance], None]
LYING: tuple[Thing, ...] = (
    *(_coin, _coin, _screw, _screw, _spots, _grille, _keyboard, _label, _label),
    *(_label, _flower, _writing, _writing, _cable, _pencil, _hand, _binding, *(_cut_out,) * 8),
)
COVERING: tuple[Thing, ...] = (_hand, _hand, _pencil, _cut_out)


def bowl(chance: Chance, picture: Image, centre: Image, die_px: float) -> None:
    """Draw the rings of a cup or a saucer around a die, which must not pass for a larger die."""
    radius, colour = die_px * chance.uniform(1.2, 2.2), chance.paint()
    x, y = (centre + chance.arrays.normal(0, die_px / 6, 2)).astype(int).tolist()
    while radius > die_px * 0.85:
        cv2.circle(picture, (x, y), int(radius), ink(mix(colour, chance.paint(), 0.4)), -1, cv2.LINE_AA)
        radius *= chance.uniform(0.75, 0.95)


def scatter(chance: Chance, picture: Image, things: tuple[Thing, ...], count: int, die_px: float) -> Image:
    """Draw things with their shadows on the 8-bit `picture`. Returns the mask of what they cover."""
    covered = np.zeros((SIDE, SIDE), bool)
    for _ in range(count):
        sheet = Sheet(chance, round(min(die_px, 48) * chance.scale(0.7, 1.4)))
        chance.choice(things)(sheet, chance)
        matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), chance.uniform(0, 360), 1)
        matrix[:, 2] += np.array([chance.uniform(-110, 110), chance.uniform(-110, 110)])
        placed = cv2.warpAffine(sheet.pixels, matrix, (SIDE, SIDE))
        alpha = cv2.extractChannel(placed, 3)
        blur = chance.randint(3, 13)
        shadow = np.roll(
            cv2.blur(alpha, (blur, blur)), (chance.randint(-5, 5), chance.randint(-5, 5)), (0, 1)
        )
        kept = 255 - cv2.max(alpha, cv2.convertScaleAbs(shadow, alpha=chance.maybe(0.7, 0.1, 0.7)))
        under = cv2.multiply(picture, cv2.merge([kept] * 3), scale=1 / 255)
        cv2.add(under, cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), picture)
        covered |= alpha > 128
    return covered
