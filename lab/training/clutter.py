"""Things that are not dice: coins, screws, holes, keys, labels, pencils, cables and hands."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from lab.training.floors import SIDE, X, Y, surface
from lab.training.rng import Colour, Rng, hsv, ink, mix
from vision.reading import Array, Image

BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


class Layer:
    """A transparent layer on which one thing is drawn, upright around its middle."""

    def __init__(self, rng: Rng, size: int) -> None:
        self.rng, self.size = rng, size
        self.pixels = np.zeros((SIDE, SIDE, 4), np.uint8)

    def _at(self, x: float, y: float) -> tuple[int, int]:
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
        """Lay premultiplied BGRA over the layer, with its middle at this place."""
        left, top = np.subtract(self._at(x, y), (picture.shape[1] // 2, picture.shape[0] // 2)).tolist()
        under = self.pixels[max(top, 0) :, max(left, 0) :]
        picture = picture[max(-top, 0) :, max(-left, 0) :][: under.shape[0], : under.shape[1]]
        under = under[: picture.shape[0], : picture.shape[1]]
        under[:] = np.minimum(under * (1 - picture[..., 3:] / np.float32(255)) + picture, 255)

    def text(self, x: float, y: float, text: str, height: float, colour: Colour) -> None:
        self.stamp(x, y, self.rng.lettering(text, height * self.size * 1.3), colour)

    def stamp(self, x: float, y: float, coverage: Image, colour: Colour) -> None:
        self.paste(x, y, coverage[..., None] * np.array([*colour, 1], np.float32))


def _coin(layer: Layer, rng: Rng) -> None:
    """Also washers, buttons, caps and lenses: round things with a middle."""
    colour, radius = rng.paint(), rng.uniform(0.35, 0.8)
    for _ in range(rng.randint(1, 4)):
        layer.oval(0, 0, radius, radius, colour)
        colour, radius = (
            mix(colour, rng.paint(), rng.uniform(0.2, 1)),
            radius * rng.uniform(0.3, 0.92),
        )
    # A plain disc with one dot is left out: from above, a round-cornered die with a one looks just so.
    if rng.chance(0.8):
        layer.text(0, 0, rng.words(2).strip(" .:") or "5", rng.uniform(0.25, 0.6), rng.paint())
    elif rng.chance(0.5):
        for x, y in ((1, 1), (-1, -1), (1, -1), (-1, 1))[: rng.choice((2, 4))]:
            layer.oval(x * 0.09, y * 0.09, 0.045, 0.045, rng.dark())


def _token(layer: Layer, rng: Rng) -> None:
    """Counters and chips of board games: a number over a row of dots, or a notched rim."""
    radius, (card, colour) = rng.uniform(0.4, 0.9), rng.sample((rng.pale(), rng.dark(), rng.paint()), 2)
    layer.oval(0, 0, radius, radius, card)
    layer.text(0, -0.1 * radius, str(rng.randint(1, 12)), radius * rng.uniform(0.5, 1.1), colour)
    if rng.chance(0.6):
        dots = rng.randint(1, 5)
        for dot in range(dots):
            layer.oval((dot - dots / 2 + 0.5) * radius / 5, 0.55 * radius, radius / 16, radius / 16, colour)
    else:
        for turn in np.linspace(0, math.tau, rng.randint(7, 13)).tolist():
            x, y = math.cos(turn) * radius, math.sin(turn) * radius
            layer.stroke([(0.8 * x, 0.8 * y), (0.92 * x, 0.92 * y)], radius / 6, colour)


def _logos(layer: Layer, rng: Rng) -> None:
    """Letters and pictograms in squares and frames, as on packets, remote controls and game boards."""
    half, (paper, colour) = rng.log_uniform(0.25, 0.75), rng.sample((rng.pale(), rng.dark(), rng.paint()), 2)
    corner, pitch, count = rng.maybe(0.6, 0.05, 0.9) * half, half * rng.uniform(2.1, 3.2), rng.randint(1, 3)
    if rng.chance(0.3):
        layer.box(0, 0, 2.6, half * rng.uniform(1.1, 2), colour)
    for x in ((np.arange(count) - count / 2 + 0.5) * pitch).tolist():
        if rng.chance(0.4):
            layer.box(x, 0, half * 1.12, half * 1.12, colour, corner)
        layer.box(x, 0, half * rng.choice((1, 1, rng.uniform(0.7, 1.3))), half, paper, corner * 0.7)
        letters = rng.words(rng.randint(1, 3)).strip(" .:") or "R"
        if rng.chance(0.5):
            layer.text(x, 0, letters, half * rng.uniform(0.9, 1.6) / len(letters) ** 0.6, colour)
        else:
            layer.stamp(x, 0, rng.symbols(1, half * layer.size * rng.uniform(0.8, 1.7)), colour)


def _screw(layer: Layer, rng: Rng) -> None:
    """A hole or screw head, alone or near the corner of a plate: the phantom one."""
    radius = rng.uniform(0.07, 0.3)
    if rng.chance(0.5):
        a, b = rng.uniform(1, 3), rng.uniform(0.4, 2.5)
        layer.box(a - rng.uniform(0.35, 0.7), b - rng.uniform(0.35, 0.7), a, b, rng.paint(), 0.15)
    layer.oval(0, 0, radius, radius, rng.paint())
    if rng.chance(0.5):
        layer.stroke(
            [(-radius * 0.7, 0), (radius * 0.7, 0), (0, 0), (0, radius * 0.7), (0, -radius * 0.7)],
            0.04,
            BLACK,
        )


def _spots(layer: Layer, rng: Rng) -> None:
    colour, radius = rng.paint(), rng.uniform(0.04, 0.14)
    if rng.chance(0.25):
        for dot in range(rng.randint(2, 4)):
            layer.oval(dot * radius * 3.5, 0, radius, radius, colour)
        return
    for _ in range(rng.randint(1, 12)):
        r = radius * rng.uniform(0.6, 1.4)
        layer.oval(rng.gauss(0, 0.6), rng.gauss(0, 0.6), r, r * rng.uniform(0.6, 1), colour)


def _grille(layer: Layer, rng: Rng) -> None:
    pitch, columns, rows = rng.log_uniform(0.12, 0.45), rng.randint(4, 14), rng.randint(1, 8)
    if rng.chance(0.7):
        layer.box(0, 0, (columns + 1) * pitch / 2, (rows + 1) * pitch / 2, rng.paint(), 0.05)
    colour, radius, long = (
        rng.paint(),
        pitch * rng.uniform(0.2, 0.42),
        1 if rows > 1 else rng.log_uniform(1, 4),
    )
    for x in range(columns):
        for y in range(rows):
            layer.oval(
                (x - (columns - 1) / 2) * pitch, (y - (rows - 1) / 2) * pitch, radius, radius * long, colour
            )


def _keyboard(layer: Layer, rng: Rng) -> None:
    key, letters = rng.choice(((rng.dark(), rng.pale()), (rng.pale(), rng.dark())))
    half, corner, height = rng.uniform(0.42, 0.52), rng.uniform(0, 0.12), rng.uniform(0.12, 0.4)
    key = rng.paint() if rng.chance(0.15) else key
    shift = rng.maybe(0.5, -0.2, 0.2)
    layer.box(0, 0, 3, 1.8, rng.paint())
    for row in (-1.1, 0, 1.1):
        for column in range(-2, 3):
            x = column * 1.1 + row * 0.3
            layer.box(x, row, half, half, key, corner)
            legend = rng.choice((rng.words(1), rng.words(3), f"{rng.words(1)}\n{rng.words(1)}"))
            legend = legend.replace(".", "-").replace(":", "=")  # a key with one dot would be a die
            layer.text(x + shift, row + shift, legend, height / len(legend) ** 0.5, letters)
            if rng.chance(0.25):
                layer.stamp(x + 0.22, row - 0.22, rng.symbols(1, 0.22 * layer.size), letters)


def _label(layer: Layer, rng: Rng) -> None:
    """Packets, batteries and stickers, with small print, a logo, a code or a patch of pattern."""
    a, b = rng.log_uniform(0.45, 1.8), rng.uniform(0.35, 0.75)
    paper, colour = rng.sample((rng.pale(), rng.dark(), rng.paint()), 2)
    if rng.chance(0.75):
        layer.box(0, 0, a, b, paper, rng.maybe(0.4, 0.03, 0.2))
    kind = rng.randrange(5)
    if kind == 0:
        height = rng.log_uniform(0.08, 0.3)
        lines = (rng.words(int(2.2 * a / height)) for _ in range(max(int(b / height), 1)))
        layer.text(0, 0, "\n".join(lines), height, colour)
    elif kind == 1:
        layer.text(0, 0, rng.words(max(int(3 * a / b), 3)), b * 0.6, colour)
    elif kind < 4:  # bars, or a square code
        reach, cells = b * rng.uniform(0.6, 0.9), rng.randint(7, 25)
        code = rng.arrays.random((cells, cells) if kind == 2 else (1, 2 * cells), np.float32).round()
        shape = round(2 * layer.size * (reach if kind == 2 else a * 0.85)), round(2 * layer.size * reach)
        coverage = cv2.resize(code, shape, interpolation=cv2.INTER_AREA) * 255
        layer.stamp(0, 0, coverage, colour)
    else:
        inside = layer.pixels[..., 3] == 255
        layer.pixels[inside, :3] = surface(rng, photo_share=0.5)[inside]


def _cut_out(layer: Layer, rng: Rng) -> None:
    picture = rng.cut_out()
    if rng.chance(0.35):  # in other colours, or in black plastic
        picture[..., :3] = picture[..., rng.sample(range(3), 3)] * rng.log_uniform(0.15, 1)
    zoom = layer.size * rng.log_uniform(0.8, 6) / max(picture.shape[:2])
    shape = max(round(picture.shape[1] * zoom), 1), max(round(picture.shape[0] * zoom), 1)
    layer.paste(
        0, 0, cv2.resize(picture, shape, interpolation=cv2.INTER_AREA if zoom < 0.5 else cv2.INTER_LINEAR)
    )


def _plug(layer: Layer, rng: Rng) -> None:
    """Plugs, ferrites and remote controls: moulded plastic with a few glints."""
    a, b, colour = (
        rng.uniform(0.5, 1.3),
        rng.uniform(0.3, 0.65),
        rng.choice((rng.dark, rng.dark, rng.paint))(),
    )
    layer.tube([(-3, rng.gauss(0, 1)), (-a - 0.3, 0), (a + rng.maybe(0.5, 0, 2), 0)], b * 0.45, colour)
    for share, light in ((1, 0.6), (0.9, 0.85), (0.6, 1)):
        layer.box(
            0, 0, a - b * (1 - share), b * share, mix(BLACK, colour, light), b * share * rng.random() * 0.8
        )
    for _ in range(rng.randint(0, 6)):
        x, y = rng.uniform(-a, a) * 0.85, rng.uniform(-b, b) * 0.8
        shine = mix(colour, WHITE, rng.log_uniform(0.08, 0.9))
        layer.oval(x, y, rng.log_uniform(0.03, 0.25), rng.log_uniform(0.02, 0.07), shine, rng.choice((0, 90)))


def _binding(layer: Layer, rng: Rng) -> None:
    """The spiral of a notebook, a zip or a row of stitches."""
    pitch, wire, hole = rng.log_uniform(0.2, 0.7), rng.paint(), rng.dark()
    layer.box(0, -1.3, 3, 1.5, rng.pale())
    radius, slope, length = pitch * rng.uniform(0.15, 0.35), rng.gauss(0, 0.1), rng.uniform(0.3, 0.9)
    for x in np.arange(-2.8, 2.8, pitch).tolist():
        layer.oval(x, 0, radius, radius, hole)
        layer.stroke([(x, 0), (x + slope, length)], radius, wire)
        layer.oval(x + slope, length, radius, radius, hole)


def _flower(layer: Layer, rng: Rng) -> None:
    colour, petals, reach = rng.paint(), rng.randint(3, 9), rng.uniform(0.25, 1.2)
    pen = rng.choice((-1, -1, 2))
    for petal in range(petals):
        turn = math.tau * petal / petals + rng.gauss(0, 0.15)
        x, y = reach * math.cos(turn), reach * math.sin(turn)
        layer.oval(x, y, reach * 0.6, reach * rng.uniform(0.15, 0.35), colour, math.degrees(turn), pen)
    layer.oval(0, 0, reach / 4, reach / 4, rng.paint())


def _writing(layer: Layer, rng: Rng) -> None:
    height = rng.log_uniform(0.2, 1.5)
    if rng.chance(0.25):
        layer.stamp(0, 0, rng.symbols(rng.randint(1, 5), height * layer.size), rng.paint())
    else:
        layer.text(0, 0, rng.words(rng.randint(1, 9)), height, rng.paint())


def _cable(layer: Layer, rng: Rng) -> None:
    bend, wave = rng.uniform(0, 1.2), rng.uniform(0.3, 1.5)
    layer.tube(
        [(x / 4, bend * math.sin(wave * x / 4)) for x in range(-14, 15)],
        rng.log_uniform(0.04, 0.3),
        rng.paint(),
    )


def _pencil(layer: Layer, rng: Rng) -> None:
    width, ends = rng.uniform(0.3, 0.9), sorted(rng.uniform(-2.6, 2.6) for _ in range(3))
    for start, end in zip([-2.8, *ends], [*ends, 2.8], strict=True):
        layer.tube([(start, 0), (end, 0)], width, rng.paint())
    for _ in range(rng.randint(0, 5)):
        layer.oval(rng.uniform(-2, 2), rng.gauss(0, 0.08), rng.log_uniform(0.04, 0.3), 0.05, WHITE)


def _hand(layer: Layer, rng: Rng) -> None:
    skin = hsv(rng.uniform(0.01, 0.09), rng.uniform(0.2, 0.6), rng.uniform(0.3, 1))
    layer.tube([(0, 2.8), (0, 6)], 4, skin)
    for finger in range(-2, rng.randint(0, 3)):
        x, y = finger * rng.uniform(0.95, 1.3), rng.uniform(-1.8, 0.3)
        layer.tube([(finger * 0.8, 2.2), (x, y)], rng.uniform(0.8, 1.05), skin)
        layer.oval(x, y, 0.26, 0.32, rng.paint() if rng.chance(0.1) else mix(skin, WHITE, 0.25))


def _home_base(layer: Layer, rng: Rng) -> None:
    """The corner of a Ludo board: four fields on a disc or a square, with a path of more fields round it."""
    half, line, colour = rng.uniform(0.7, 1.3), rng.dark(), hsv(rng.random(), rng.uniform(0.5, 1), 0.85)
    paper, field = rng.sample((rng.pale(), colour), 2)
    layer.box(0, 0, 2.5, 2.5, rng.choice((rng.pale, rng.paint))())
    if rng.chance(0.5):
        layer.oval(0, 0, half, half, paper)
        layer.oval(0, 0, half, half, line, pen=rng.randint(1, 2))
    else:
        layer.box(0, 0, half * 0.92, half * 0.92, line)
        layer.box(0, 0, half * 0.88, half * 0.88, paper)
    spread = half * rng.uniform(0.3, 0.42)
    radius = spread * rng.uniform(0.6, 0.95)
    home = [(x * spread, y * spread) for x in (-1, 1) for y in (-1, 1)]
    steps = (np.arange(-4, 5) * radius * rng.uniform(2.2, 2.8)).tolist()
    path = [place for step in steps for place in ((step, half + 2 * radius), (half + 2 * radius, step))]
    for x, y in home + path:
        layer.oval(x, y, radius, radius, field if (x, y) in home or rng.chance(0.3) else WHITE)
        layer.oval(x, y, radius, radius, line, pen=1)


Thing = Callable[[Layer, Rng], None]
PRINTED: tuple[Thing, ...] = (_logos, _logos, _label, _label, _writing, _writing, _token, _cut_out, _cut_out)
LYING: tuple[Thing, ...] = (
    *(_coin, _token, _screw, _screw, _spots, _grille, _keyboard, _keyboard, _label, _label, _logos),
    *(_plug, _plug, _flower, _writing, _cable, _pencil, _hand, _binding, *(_cut_out,) * 11),
)
BOARD: tuple[Thing, ...] = (_home_base,)
COVERING: tuple[Thing, ...] = (_hand, _hand, _pencil, _cut_out)


def bowl(rng: Rng, picture: Image, centre: Array, die_px: float) -> None:
    """Draw the rings of a cup or a saucer around a die, which must not pass for a larger die."""
    radius, colour, spread = die_px * rng.uniform(0.9, 2.2), rng.paint(), rng.log_uniform(0.05, 0.6)
    x, y = (centre + rng.arrays.normal(0, die_px / 12, 2)).astype(int).tolist()
    outermost = radius
    while radius > die_px * 0.68:
        cv2.circle(picture, (x, y), int(radius), ink(mix(colour, rng.paint(), spread)), -1, cv2.LINE_AA)
        if rng.chance(0.1):  # the slots of a strainer
            for turn in np.linspace(0, math.tau, rng.randint(10, 30)).tolist():
                slot = round(x + 0.85 * radius * math.cos(turn)), round(y + 0.85 * radius * math.sin(turn))
                cv2.circle(picture, slot, round(radius / 12), ink(mix(colour, BLACK, 0.8)), -1, cv2.LINE_AA)
        radius *= rng.uniform(0.75, 0.96)
    if rng.chance(0.25):
        _strainer(rng, picture, (x, y), outermost * rng.uniform(0.5, 0.9), die_px)


def _strainer(rng: Rng, picture: Image, centre: tuple[int, int], radius: float, die_px: float) -> None:
    """A round grating, whose bars are bolder than the die that lies on it."""
    turn, pitch = rng.angle(), die_px * rng.uniform(0.15, 0.4)
    along, across = X * math.cos(turn) + Y * math.sin(turn), Y * math.cos(turn) - X * math.sin(turn)
    bars = (along % pitch < pitch * 0.3) | (across % (pitch * rng.uniform(1, 3)) < pitch * 0.3)
    inside = np.hypot(X - centre[0], Y - centre[1]) < radius
    picture[inside] = np.where(bars[inside, None], ink(rng.paint()), ink(rng.paint()))


def scatter(rng: Rng, picture: Image, things: tuple[Thing, ...], count: int, die_px: float) -> Image:
    """Draw things on the 8-bit `picture`, with shadows unless they are print. Returns what they cover."""
    covered, foreshortening = np.zeros((SIDE, SIDE), bool), 1 - rng.maybe(0.3, 0, 0.5)
    for _ in range(count):
        layer = Layer(rng, round(min(die_px, 48) * rng.log_uniform(0.7, 1.4)))
        rng.choice(things)(layer, rng)
        matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(0, 360), 1)
        matrix[1] *= foreshortening
        matrix[1, 2] += SIDE / 2 * (1 - foreshortening)
        matrix[:, 2] += np.array([rng.uniform(-110, 110), rng.uniform(-110, 110)])
        placed = cv2.warpAffine(layer.pixels, matrix, (SIDE, SIDE))
        alpha = cv2.extractChannel(placed, 3)
        blur = rng.randint(3, 13)
        shadow = np.roll(cv2.blur(alpha, (blur, blur)), (rng.randint(-5, 5), rng.randint(-5, 5)), (0, 1))
        kept = 255 - cv2.max(
            alpha,
            cv2.convertScaleAbs(shadow, alpha=rng.maybe(0.7 * (things not in (PRINTED, BOARD)), 0.1, 0.7)),
        )
        under = cv2.multiply(picture, cv2.merge([kept] * 3), scale=1 / 255)
        cv2.add(under, cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), picture)
        covered |= alpha > 128
    return covered
