"""The guided lesson: "show me all the ones, now the twos"."""

import zlib
from collections.abc import Sequence

from calibration.errors import CalibrationError
from calibration.faces import FaceBank, cut_face
from calibration.sampling import fits_a_tray
from calibration.templates import VOTES_NEEDED, Template, TemplateSet, alike
from scoring.message import joined, msg
from vision.reading import DiceReader, Die, Doubt, Image, Reading

FACES = (1, 2, 3, 4, 5, 6)
FACE_NAMES = {
    1: msg("ones"),
    2: msg("twos"),
    3: msg("threes"),
    4: msg("fours"),
    5: msg("fives"),
    6: msg("sixes"),
}
DICE_WANTED = 3  # of each face: with fewer dice, a face is shown more than once
MAX_DICE = 12  # in one showing


class Teaching:
    """One lesson in progress. Nothing is learned until `finish`."""

    def __init__(self, faces: Sequence[int] = FACES) -> None:
        self._faces = tuple(faces)
        self._shown: list[Template] = []
        self._places: dict[int, list[Die]] = {}

    def count(self, face: int) -> int:
        return sum(template.value == face for template in self._shown)

    @property
    def face(self) -> int | None:
        """The face to show next; None when there are enough of all."""
        return next((face for face in self._faces if self.count(face) < DICE_WANTED), None)

    @property
    def prompt(self) -> str:
        if self.face is None:
            return msg("That is every face.")
        name = FACE_NAMES[self.face]
        if self.count(self.face):
            return msg("Show me the {faces} once more, in other places in the tray.", faces=name)
        return msg(
            "Show me all the {faces}: lay the dice apart in the tray, and take your hand away.", faces=name
        )

    @property
    def summary(self) -> str:
        *others, last = [FACE_NAMES[face] for face in FACES if self.count(face) >= VOTES_NEEDED] or [
            msg("nothing")
        ]
        faces = msg("{most} and {last}", most=joined(others, ", "), last=last) if others else last
        return msg("Learned the {faces} from {count} dice.", faces=faces, count=len(self._shown))

    def show(self, face: int, image: Image, reading: Reading, *, all_alike: bool = False) -> int:
        """Take the dice of `reading` as templates of `face`, and return how many.

        A die that looks unlike the rest is left out, or with `all_alike` refuses the whole showing.
        """
        if face not in FACES:
            raise CalibrationError(f"A die has no face {face}: choose 1 to 6.")
        name = FACE_NAMES[face]
        found = [die for die in reading.dice + reading.possible_dice if die.doubt is not Doubt.CUT_OFF][
            :MAX_DICE
        ]
        if not found:
            raise CalibrationError(
                msg("I see no dice: lay them apart in the tray, in good light.", code="no_dice")
            )
        group = _largest_alike([(die, cut_face(image, die)) for die in found])
        plain_dice = sum(die.doubt is not Doubt.MAYBE_DIE for die in found)
        if len(group) <= plain_dice / 2 or (all_alike and len(group) < plain_dice - 1):
            raise CalibrationError(
                msg(
                    "These dice don't all show the same face: turn them all to {faces}.",
                    code="mixed_faces",
                    faces=name,
                )
            )
        self._refuse_another_face(face, group)
        places = self._places.setdefault(face, [])
        fresh = [(die, patch) for die, patch in group if not any(_same_place(die, old) for old in places)]
        if not fresh:
            raise CalibrationError(
                msg(
                    "I have seen these {faces} already: move them to other places.",
                    code="seen_already",
                    faces=name,
                )
            )
        places += [die for die, _ in fresh]
        self._shown += [Template(face, patch, zlib.crc32(patch.tobytes()), shown=True) for _, patch in fresh]
        return len(fresh)

    def finish(self, templates: TemplateSet) -> TemplateSet:
        """`templates` with those of this lesson added."""
        shown = [template for template in self._shown if self.count(template.value) >= VOTES_NEEDED]
        if not shown:
            raise CalibrationError(
                msg("Nothing was learned: show at least two dice with the same face.", code="too_few_shown")
            )
        if (learned := templates.with_shown(shown)) is None:
            raise CalibrationError(
                msg(
                    "This lesson would make me read the dice I know worse, so I kept what I knew. "
                    "Teach again, or forget the calibration and start afresh.",
                    code="lesson_harms",
                )
            )
        return learned

    def _refuse_another_face(self, face: int, group: Sequence[tuple[Die, Image]]) -> None:
        so_far = TemplateSet(tuple(self._shown))
        seen = []
        for die, patch in group:
            matches = so_far.matches(patch)
            seen.append(matches[0][0].value if matches else die.value if die.doubt is None else None)
        for other in FACES:
            if other != face and seen.count(other) > len(group) / 2:
                raise CalibrationError(
                    msg(
                        "These look like {seen}: show me the {faces}.",
                        code="other_face",
                        seen=FACE_NAMES[other],
                        faces=FACE_NAMES[face],
                    )
                )


def read_shown(reader: DiceReader, image: Image) -> Reading:
    """The dice of a showing. With faces it does not know, the reader may take the tray for one die."""
    reading = reader.read(image)
    if all(fits_a_tray(die, image) for die in reading.dice + reading.possible_dice):
        return reading
    tries = (reader.read(image, min(image.shape[:2]) / across) for across in (6, 9, 13, 19))
    return max(
        tries, key=lambda each: sum(d.doubt is not Doubt.MAYBE_DIE for d in each.dice + each.possible_dice)
    )


def _largest_alike(faces: Sequence[tuple[Die, Image]]) -> list[tuple[Die, Image]]:
    bank = FaceBank([patch for _, patch in faces])
    groups = [
        {own, *(e.index for e in bank.nearest(patch) if alike(e))} for own, (_, patch) in enumerate(faces)
    ]
    largest = max(groups, key=len)
    return [face for index, face in enumerate(faces) if index in largest]


def _same_place(die: Die, other: Die) -> bool:
    return abs(die.x - other.x) + abs(die.y - other.y) < 0.15 * die.size
