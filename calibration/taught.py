"""A reader that also knows the faces that a user has taught."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.confidence import probability
from calibration.faces import cut_face
from calibration.templates import FaceMatch, TemplateSet
from vision.reading import Box, DiceReader, Die, Doubt, Image, Reading

COUNTED, SURE = 0.5, 0.9  # the probabilities from which a match is a die, and needs no question
# To overrule the networks when they are sure. Four pips of a real six have matched a four at 0.94.
VOTES_TO_OVERRULE, CORRELATION_TO_OVERRULE = 3, 0.96
# Knowing the face does not make such a die a fair roll.
_STANDING_DOUBTS = (Doubt.LEANING, Doubt.CUT_OFF)


class TaughtReader:
    def __init__(self, reader: DiceReader, templates: TemplateSet) -> None:
        self._reader, self._templates = reader, templates

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        reading = self._reader.read(image, size, boxes)
        dice = [recognise(self._templates, image, die) or die for die in reading.dice]
        possible_dice = []
        for possible in reading.possible_dice:
            if known := recognise(self._templates, image, possible):
                dice.append(known)
            else:
                possible_dice.append(possible)
        return replace(reading, dice=tuple(dice), possible_dice=tuple(possible_dice))


def recognise(templates: TemplateSet, image: Image, die: Die) -> Die | None:
    """`die` as the templates read it, or None if they add nothing to what the networks said."""
    match = templates.classify(patch := cut_face(image, die))
    if match is None or (die.doubt is None and match.value == die.value):
        return None
    confidence = probability(die, patch, match)
    if confidence < (COUNTED if die.doubt else SURE):
        return None
    if is_dispute(die, match):
        return replace(die, confidence=0.5, doubt=die.doubt or Doubt.UNCLEAR)
    doubt = None if confidence >= SURE else Doubt.UNCLEAR
    if die.doubt in _STANDING_DOUBTS:  # only the networks can judge whether it lies flat and whole
        confidence, doubt = min(confidence, die.confidence), die.doubt
    pips = die.pips if match.value == die.value else ()
    return replace(die, value=match.value, confidence=confidence, doubt=doubt, pips=pips)


def is_dispute(die: Die, match: FaceMatch) -> bool:
    """Whether the networks are confident of another value, and the match is too weak to overrule them."""
    overrules = len(match.voters) >= VOTES_TO_OVERRULE and match.correlation >= CORRELATION_TO_OVERRULE
    return match.value != die.value and (die.doubt is None or die.confidence >= SURE) and not overrules


def with_templates(reader: DiceReader, templates: TemplateSet) -> DiceReader:
    return TaughtReader(reader, templates) if templates.accepted else reader
