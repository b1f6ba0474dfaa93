"""A roll's picture as it is stored: a JPEG, with notes of where each die lies in it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from pi.storage import Store
from vision.reading import Die, Image

# This is enough to check pips by eye and to learn from, and is quick to write on a Pi.
LONGEST_SIDE_PX = 1280
JPEG_QUALITY = 88


def save_picture(store: Store, image: Image, dice: Sequence[Die], questioned: bool) -> str | None:
    """`dice` are in the order of the roll's values."""
    scale = min(1.0, LONGEST_SIDE_PX / max(image.shape[:2]))
    width, height = round(image.shape[1] * scale), round(image.shape[0] * scale)

    def encode() -> bytes:
        # Averaging over areas takes ten times as long, and shows only if pixels would be skipped.
        how = cv2.INTER_AREA if scale < 1 / 2 else cv2.INTER_LINEAR
        small = cv2.resize(image, (width, height), interpolation=how) if scale < 1 else image
        return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()

    places = [
        {
            "value": int(die.value),
            **{key: round(float(getattr(die, key)) * scale, 1) for key in ("x", "y", "size")},
        }
        for die in dice
    ]
    notes = {"width": width, "height": height, "dice": places}
    return store.pictures.save_soon(store.game_id, encode, questioned, notes)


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
