"""A reader that also knows the faces that a user has taught."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.faces import cut_face
from calibration.templates import TemplateSet
from vision.reading import Box, DiceReader, Die, Doubt, Image, Reading

# Knowing the face does not make such a die a fair roll.
_STANDING_DOUBTS = (Doubt.LEANING, Doubt.CUT_OFF)
VOTES_TO_OVERRULE = 3


class TaughtReader:
    def __init__(self, reader: DiceReader, templates: TemplateSet) -> None:
        self._reader, self._templates = reader, templates

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        reading = self._reader.read(image, size, boxes)
        dice = [self._recognised(image, die) or die for die in reading.dice]
        possible_dice = []
        for possible in reading.possible_dice:
            if known := self._recognised(image, possible):
                dice.append(known)
            else:
                possible_dice.append(possible)
        return replace(reading, dice=tuple(dice), possible_dice=tuple(possible_dice))

    def _recognised(self, image: Image, die: Die) -> Die | None:
        match = self._templates.classify(cut_face(image, die))
        if match is None or (die.doubt is None and match.value == die.value):
            return None
        if die.doubt is None and match.votes < VOTES_TO_OVERRULE:
            return replace(die, doubt=Doubt.UNCLEAR)
        doubt = die.doubt if die.doubt in _STANDING_DOUBTS else None
        pips = die.pips if match.value == die.value else ()
        return replace(die, value=match.value, confidence=match.correlation, doubt=doubt, pips=pips)


def with_templates(reader: DiceReader, templates: TemplateSet) -> DiceReader:
    return TaughtReader(reader, templates) if templates.accepted else reader
