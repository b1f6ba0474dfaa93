"""A roll's picture as it is stored: a JPEG, with notes of where each die lies in it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from pi.storage import Store
from vision.reading import Die, Image

LONGEST_SIDE_PX = 1280  # enough to check pips by eye and to learn from, and quick to write on a Pi
JPEG_QUALITY = 88


def save_picture(store: Store, image: Image, dice: Sequence[Die], questioned: bool) -> str | None:
    """`dice` are in the order of the roll's values."""
    scale = min(1.0, LONGEST_SIDE_PX / max(image.shape[:2]))
    if scale < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    encoded, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    if not encoded:
        return None
    places = [
        {
            "value": int(die.value),
            **{key: round(float(getattr(die, key)) * scale, 1) for key in ("x", "y", "size")},
        }
        for die in dice
    ]
    notes = {"width": image.shape[1], "height": image.shape[0], "dice": places}
    return store.pictures.save(store.game_id, jpeg.tobytes(), questioned, notes)


def load_picture(store: Store, name: str | None) -> tuple[Image, tuple[Die, ...]] | None:
    jpeg = store.pictures.load(name)
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    try:
        places = store.pictures.notes(name)["dice"]
        dice = tuple(Die(place["value"], place["x"], place["y"], place["size"], 1.0) for place in places)
    except (KeyError, TypeError):
        return None
    return None if image is None else (image, dice)


def in_order_of(values: Sequence[int], dice: Sequence[Die]) -> list[Die]:
    """Pair typed values with the dice in question. Sure dice choose first, and the rest take what is left."""
    if len(values) != len(dice):
        return []
    placed: dict[int, Die] = {}
    unplaced = []
    for die in sorted(dice, key=lambda die: die.doubt is not None):
        place = next((i for i, value in enumerate(values) if value == die.value and i not in placed), None)
        if place is None:
            unplaced.append(die)
        else:
            placed[place] = die
    return [placed.get(i) or replace(unplaced.pop(0), value=value) for i, value in enumerate(values)]
