"""A reader that also knows the faces that a user has taught."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.faces import cut_face
from calibration.lessons import Lessons
from vision.reading import Box, DiceReader, Die, Doubt, Image, Reading

# Knowing the face does not make such a die a fair roll.
_STANDING_DOUBTS = (Doubt.LEANING, Doubt.CUT_OFF)
OVERRULING_WITNESSES = 3


class TaughtReader:
    def __init__(self, reader: DiceReader, lessons: Lessons) -> None:
        self._reader, self._lessons = reader, lessons

    def read(self, image: Image, size: float | None = None, boxes: Sequence[Box] | None = None) -> Reading:
        reading = self._reader.read(image, size, boxes)
        dice = [self._recognised(image, die) or die for die in reading.dice]
        possible_dice = []
        for maybe in reading.possible_dice:
            if known := self._recognised(image, maybe):
                dice.append(known)
            else:
                possible_dice.append(maybe)
        return replace(reading, dice=tuple(dice), possible_dice=tuple(possible_dice))

    def _recognised(self, image: Image, die: Die) -> Die | None:
        verdict = self._lessons.verdict(cut_face(image, die))
        if verdict is None or (die.doubt is None and verdict.value == die.value):
            return None
        if die.doubt is None and verdict.witnesses < OVERRULING_WITNESSES:
            return replace(die, doubt=Doubt.UNCLEAR)
        doubt = die.doubt if die.doubt in _STANDING_DOUBTS else None
        pips = die.pips if verdict.value == die.value else ()
        return replace(die, value=verdict.value, confidence=verdict.correlation, doubt=doubt, pips=pips)


def with_lessons(reader: DiceReader, lessons: Lessons) -> DiceReader:
    return TaughtReader(reader, lessons) if lessons.examples else reader
