"""The guided lesson: "show me all the ones, now the twos". It ends by checking itself."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

from calibration.errors import CalibrationError, Note, note
from calibration.faces import Face, FaceBank
from calibration.reader import CalibratedReader
from calibration.sampling import fits_a_tray
from calibration.taught import COUNTED, recognise, with_taught_faces
from calibration.templates import FACES, VOTES_NEEDED, Template, TemplateSet
from vision.reading import Die, Doubt, Image, Reading

DICE_WANTED = 3  # With fewer dice than this, each face is shown more than once.
MAX_DICE = 12  # No more dice than this are taken from one picture.


@dataclass(frozen=True)
class Lesson:
    """What a finished lesson achieved. The counts are by face, from the one to the six."""

    templates: TemplateSet
    shown: tuple[int, ...]
    read_back: tuple[int, ...]  # So many of the dice shown are now read right, with no question.
    learned: tuple[int, ...]  # These faces passed the test, and were kept.
    left_out: int  # So many dice looked unlike the others of their showing.

    @property
    def summary(self) -> Note:
        counts = [(face, self.read_back[face - 1], self.shown[face - 1]) for face in FACES]
        return note(
            "lesson_over",
            faces=self.learned,
            count=sum(self.shown[face - 1] for face in self.learned),
            left_out=self.left_out,
            checks=[
                note("read_back", face=face, read=read, shown=shown)
                if face in self.learned
                else note("not_learned", face=face)
                for face, read, shown in counts
                if read < shown or (shown and face not in self.learned)
            ],
        )


class Teaching:
    """One lesson in progress. Nothing is learned until `finish`."""

    def __init__(self, faces: Sequence[int] = FACES) -> None:
        self._faces = tuple(faces)
        self._shown: dict[Template, Die] = {}  # Each template is kept with its die as the reader gave it.
        self._left_out = 0

    def count(self, face: int) -> int:
        return sum(template.value == face for template in self._shown)

    @property
    def face(self) -> int | None:
        """The face to show next; None when there are enough of all."""
        return next((face for face in self._faces if self.count(face) < DICE_WANTED), None)

    @property
    def prompt(self) -> Note:
        if self.face is None:
            return note("all_shown")
        return note("show_again" if self.count(self.face) else "show", face=self.face)

    def show(
        self,
        face: int,
        image: Image,
        reading: Reading,
        proposals: Sequence[Die] = (),
        *,
        strict: bool = False,
    ) -> int:
        """Take the dice of `reading` as templates of `face`, and return how many.

        Dice that look unlike the rest are left out. If it is `strict`, two of them refuse the whole showing.
        """
        if face not in FACES:
            raise CalibrationError("no_such_face", face=face)
        found = [die for die in reading.dice + reading.possible_dice if die.doubt is not Doubt.CUT_OFF]
        found = sorted(found, key=lambda die: die.doubt is Doubt.MAYBE_DIE)[:MAX_DICE]
        if not found:
            raise CalibrationError("no_dice")
        group = {_template(face, image, die): die for die in _largest_alike(image, found)}
        if len(found) < MAX_DICE:
            group |= _missed(face, image, group, reading, proposals)
        plain = [die for die in found if die.doubt is not Doubt.MAYBE_DIE]
        unlike = sum(not any(_near(die, taken, 0.5) for taken in group.values()) for die in plain)
        if unlike >= len(group) or (strict and unlike > 1):
            raise CalibrationError("mixed_faces", face=face)
        self._refuse_another_face(face, group)
        places = [die for template, die in self._shown.items() if template.value == face]
        fresh = {new: die for new, die in group.items() if not any(_near(die, old, 0.12) for old in places)}
        if not fresh:
            raise CalibrationError("seen_already", face=face)
        self._shown |= fresh
        self._left_out += unlike
        return len(fresh)

    def finish(self, known: TemplateSet) -> Lesson:
        """Add this lesson to what is `known`, without any face that can't be read back."""
        shown = tuple(self.count(face) for face in FACES)
        if max(shown) < VOTES_NEEDED:
            raise CalibrationError("too_few_shown")
        templates = self._added(known, [face for face in FACES if self.count(face) >= VOTES_NEEDED])
        right = {face: self._read_back(templates, face) for face in FACES}
        # A face that is read rightly but with a doubt is worth keeping: the question then offers its value.
        passed = tuple(face for face in FACES if VOTES_NEEDED <= self.count(face) < 2 * len(right[face]))
        if not passed:
            raise CalibrationError("lesson_failed", read=sum(map(len, right.values())), shown=sum(shown))
        if any(template.value not in passed for template in self._shown):
            templates = self._added(known, passed)
        sure = tuple(sum(not die.doubt for die in right[face]) for face in FACES)
        return Lesson(templates, shown, sure, passed, self._left_out)

    def _added(self, known: TemplateSet, faces: Sequence[int]) -> TemplateSet:
        if (templates := known.with_shown([each for each in self._shown if each.value in faces])) is None:
            raise CalibrationError("lesson_harms")
        return templates

    def _read_back(self, templates: TemplateSet, face: int) -> list[Die]:
        """The dice shown as `face` that a game would now read so, each without its own template's help."""
        # A value needs two votes, so of only two dice each must be allowed to vote for itself.
        spare = self.count(face) > VOTES_NEEDED
        read = (
            recognise(templates, die, template.face, template if spare else None) or die
            for template, die in self._shown.items()
            if template.value == face
        )
        return [die for die in read if die.value == face and die.confidence >= COUNTED]

    def _refuse_another_face(self, face: int, group: dict[Template, Die]) -> None:
        so_far, seen = TemplateSet(tuple(self._shown)), []
        for template, die in group.items():
            match = so_far.classify(template.face)
            # A face that merely resembles an earlier one, as a numeral 6 does a 5, must still be teachable.
            if match and match.probability > 0.9:
                seen.append(match.value)
            elif die.doubt is None:
                seen.append(die.value)
        for other in FACES:
            if other != face and seen.count(other) > len(group) / 2:
                raise CalibrationError("other_face", seen=other, face=face)


def survey_shown(reader: CalibratedReader, image: Image) -> tuple[Reading, list[Die]]:
    """The dice that are being shown. If the reader takes the tray for one die, likelier sizes are tried."""
    reading, proposals = reader.survey(image)
    if all(fits_a_tray(die, image) for die in reading.dice + reading.possible_dice):
        return reading, proposals

    def plain_dice(survey: tuple[Reading, list[Die]]) -> int:
        return sum(die.doubt is not Doubt.MAYBE_DIE for die in survey[0].dice + survey[0].possible_dice)

    sizes = (min(image.shape[:2]) / across for across in (6, 9, 13, 19))
    return max((reader.survey(image, size) for size in sizes), key=plain_dice)


def _template(face: int, image: Image, die: Die) -> Template:
    patch = Face.of(image, die).patch
    return Template(face, patch, zlib.crc32(patch.tobytes()), shown=True)


def _largest_alike(image: Image, dice: Sequence[Die]) -> list[Die]:
    """The largest group that is alike to one of its dice, and then any other that is alike to two of them."""
    faces = [Face.of(image, die) for die in dice]
    bank = FaceBank(faces)
    alike = [{each.index for each in bank.nearest(face) if each.log_odds > 0} for face in faces]
    group = max(({own, *others} for own, others in enumerate(alike)), key=len)
    return [die for own, die in enumerate(dice) if own in group or len(alike[own] & group) >= VOTES_NEEDED]


def _missed(
    face: int, image: Image, group: dict[Template, Die], reading: Reading, proposals: Sequence[Die]
) -> dict[Template, Die]:
    """The dice that the networks dismissed or misplaced, but that look like those of the `group`."""
    dice = with_taught_faces(TemplateSet(tuple(group)), image, reading, proposals).dice
    places = {(die.x, die.y) for die in dice if die.value == face and not die.doubt}
    missed = (each for each in proposals if (each.x, each.y) in places)
    apart = (each for each in missed if not any(_near(each, die, 0.5) for die in group.values()))
    return {_template(face, image, die): die for die in apart}


def _near(die: Die, other: Die, die_widths: float) -> bool:
    return dist((die.x, die.y), (other.x, other.y)) < die_widths * die.size
