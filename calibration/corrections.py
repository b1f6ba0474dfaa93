"""Turns a player's correction of a roll into templates."""

import zlib
from collections import Counter
from collections.abc import Sequence

from calibration.patches import cut_face
from calibration.taught import STANDING_DOUBTS
from calibration.templates import Template, TemplateSet
from vision.reading import Die, Doubt, Image


def learn_correction(
    templates: TemplateSet, image: Image, dice: Sequence[Die], values: Sequence[int], *, in_order: bool
) -> TemplateSet:
    """`templates`, with the faces whose value follows for certain from `values`.

    With `in_order`, values[i] is what dice[i] showed, and only changed dice teach: the player may not have
    come to the others yet. Otherwise the values were typed in any order.
    """
    if len(dice) != len(values) or not all(1 <= value <= 6 for value in values):
        return templates
    sample = _sample_id(dice)
    labels = _changed(dice, values) if in_order else _by_elimination(dice, values)
    if in_order:  # A die that was mended and then mended back has nothing to teach.
        templates = templates.without(sample, [index for index in range(len(dice)) if index not in labels])
    for index, value in labels.items():
        if dice[index].doubt not in STANDING_DOUBTS:
            templates = templates.with_correction(
                Template(value, cut_face(image, dice[index]), sample, index)
            )
    return templates


def learn_acceptance(templates: TemplateSet, image: Image, dice: Sequence[Die]) -> TemplateSet:
    """After Continue on a question. Children press it blindly, so it can dispute a template but adds none."""
    for index, die in enumerate(dice):
        if die.doubt is Doubt.UNCLEAR and die.pips:
            templates = templates.with_objection(
                Template(die.value, cut_face(image, die), _sample_id(dice), index)
            )
    return templates


def _sample_id(dice: Sequence[Die]) -> int:
    """The same for every correction of one roll."""
    return zlib.crc32(repr(sorted((round(die.x), round(die.y)) for die in dice)).encode())


def _changed(dice: Sequence[Die], values: Sequence[int]) -> dict[int, int]:
    return {index: value for index, value in enumerate(values) if value != dice[index].value}


def _by_elimination(dice: Sequence[Die], values: Sequence[int]) -> dict[int, int]:
    """The doubtful dice's value, if the sure dice account for all the other values typed."""
    left = Counter(values)
    left.subtract(die.value for die in dice if die.doubt is None)
    if min(left.values(), default=-1) < 0 or len(+left) != 1:
        return {}
    (value,) = +left
    return {index: value for index, die in enumerate(dice) if die.doubt}
