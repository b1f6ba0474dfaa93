"""Draws a reading over its picture, so that a person can check it."""

import textwrap

import cv2

from vision.reading import Die, Image, Reading

SURE_BGR, DOUBT_BGR, PIP_BGR, BLACK = (90, 230, 90), (0, 180, 255), (255, 80, 255), (0, 0, 0)
FONT = cv2.FONT_HERSHEY_SIMPLEX


def _write(
    picture: Image, text: str, left: float, bottom: float, zoom: float, colour: tuple[int, ...]
) -> None:
    weight = max(round(zoom * 2), 1)
    (width, height), drop = cv2.getTextSize(text, FONT, zoom, weight)
    x = round(max(min(left, picture.shape[1] - width - 2), 2))
    y = round(max(bottom - drop, height + 3))
    cv2.rectangle(picture, (x - 2, y - height - 3), (x + width + 2, y + drop), BLACK, -1)
    cv2.putText(picture, text, (x, y), FONT, zoom, colour, weight, cv2.LINE_AA)


def _mark(picture: Image, die: Die, label: str) -> None:
    colour = DOUBT_BGR if die.doubt else SURE_BGR
    x, y, size = die.x, die.y, die.size
    pen = max(round(size / 40), 1)
    cv2.circle(picture, (round(x), round(y)), round(size * 0.66), colour, pen, cv2.LINE_AA)
    for pip_x, pip_y in die.pips:
        centre = round(pip_x), round(pip_y)
        cv2.circle(picture, centre, max(round(size * 0.11), 2), PIP_BGR, pen, cv2.LINE_AA)
    _write(picture, label, x - size * 0.55, y - size * 0.55, min(max(size / 130, 0.35), 1.5), colour)


def draw(image: Image, reading: Reading) -> Image:
    """A copy of the picture with each die ringed: green if sure, amber if not."""
    picture = image.copy()
    for die in reading.dice:
        _mark(picture, die, f"{die.value}{'?' if die.doubt else ''} {int(die.confidence * 100)}%")
    for die in reading.possible_dice:
        _mark(picture, die, "?")
    if reading.reason:
        zoom = max(picture.shape[1] / 1300, 0.3)
        lines = textwrap.wrap(reading.reason, max(int(picture.shape[1] / zoom / 18), 10))
        for row, line in enumerate(reversed(lines)):
            _write(picture, line, 0, picture.shape[0] - row * 36 * zoom, zoom, DOUBT_BGR)
    return picture
