"""The players' animals. A player's stored colour picks theirs."""

import zlib
from collections.abc import Mapping

from pi.storage.players import PALETTE
from scoring.message import msg

ANIMAL_NAMES = {
    "fox": msg("Fox"),
    "whale": msg("Whale"),
    "frog": msg("Frog"),
    "pig": msg("Piglet"),
    "cat": msg("Cat"),
    "owl": msg("Owl"),
    "rabbit": msg("Rabbit"),
    "crab": msg("Crab"),
    "panda": msg("Panda"),
    "bear": msg("Bear"),
    "mouse": msg("Mouse"),
    "turtle": msg("Turtle"),
}
ANIMALS = tuple(ANIMAL_NAMES)
COLOUR_OF = dict(zip(ANIMALS, PALETTE, strict=False))
_ANIMAL_OF = {colour: animal for animal, colour in COLOUR_OF.items()}


def animal_of(colour: str) -> str:
    return _ANIMAL_OF.get(colour) or ANIMALS[zlib.crc32(colour.encode()) % len(ANIMALS)]


def animals_of(colours: Mapping[str, str]) -> dict[str, str]:
    return {name: animal_of(colour) for name, colour in colours.items()}
